# The participant page's own words. A study file replaces any of them under `text:`.
en:
  progress: Progress through the study
  part: Part {number} of {count}
  page: Page {number} of {count}
  trial: Preview
  waiting: One moment…
  trouble: The connection was lost. What you did is kept, and we are trying again…
  moved_on: The study had already moved on, perhaps in another tab. This is where you are now.
  not_allowed: That could not be accepted. Please try again.
  too_large: That is too large to send.
  too_early: The next visit is not open yet.
  continue: Continue
  back: Back
  close: Close
  start: Start
  start_again: Start again
  zoom: Enlarged picture
  participant_id: "Your id: {id}"
  pause: Continue later
  pause_text: Your progress is saved. This link brings you back to it, on any device. Keep it to yourself.
  your_link: Your personal link
  withdraw: Withdraw
  withdraw_title: Withdraw from the study?
  withdraw_text: Your answers and pictures will be erased for good, and you will not be able to go on.
  stay: Stay in the study
  erase: Erase my data
  consent_title: Before you begin
  agree: I agree to take part
  decline: I do not agree
  instructions_title: How it works
  practice: Practice
  practice_intro: First, a short round to try the controls. It does not count.
  version_intro: This is version {number} of {count}. Start when you are ready.
  task: Your task
  task_intro: Start when you are ready.
  version_1: First version
  version_2: Second version
  version_3: Third version
  version_4: Fourth version
  version_n: Version {number}
  questions_title: A few questions
  optional: (optional)
  answer_required: Please answer this question.
  no_preference: No preference
  your_picture: The picture that you made with this version
  reread: Read the instructions again
  try_again: Not every answer was right. Please read the instructions again and have another try.
  visit_done_title: That is all for today
  visit_done: Thank you. Your next visit opens by {time}. Save this link, and use it to come back.
  visit_open_title: Welcome to the next visit
  visit_open: You can go on now, or come back with this link.
  menu_title: What would you like to try?
  menu_select: Select and breed
  menu_rate: Rate
  menu_judge: Accept or reject
  menu_explore: Steer a search
  menu_paint: Paint
  leave: Back to the menu
  end_title: Thank you
  end: You have finished, and your answers are saved.
  exit_title: The study ends here
  exit_screening: This study is not a match for you. Thank you for your interest.
  exit_attention: One of your answers did not pass an attention check. Thank you for your time.
  exit_comprehension: Your answers did not match the instructions. Thank you for your time.
  completion_code: Your completion code
  copy: Copy
  copied: Copied
  way_back: Return to the recruitment site
  your_pictures: Your pictures
  picture_n: Picture {number}
  family_tree: "{picture}: family tree"
  download: Download {format}
  next_participant: Start the next participant
  invitation_code: Invitation code
  declined_title: You have not been enrolled
  declined: Nothing about you has been stored. You can close this page.
  withdrawn_title: You have withdrawn
  withdrawn: Your answers and pictures have been erased.
  full_title: The study is full
  full: All places are taken for now. If one becomes free, this page will let you in.
  busy_title: You are in the waiting room
  busy: Many people are taking part right now. Keep this page open, and it will let you in.
  paused_title: The study is paused
  paused: It is not taking new participants right now. Please try again later.
  closed_title: The study is closed
  closed: It is no longer taking participants. Thank you for your interest.
  small_screen_title: This window is too small
  small_screen: The study needs at least {width} × {height} pixels. Enlarge the window, or use a larger screen.
  bad_link_title: This link does not work
  bad_link: Please open the study from the place where you were invited, without changing the link.
  accept_hit_title: This is a preview
  accept_hit: Accept the HIT to take part.
  needs_code_title: This study is by invitation
  needs_code: Please enter your invitation code.
  wrong_code_title: That code is not known
  wrong_code: Please check your invitation code, and enter it again.
  wrong_key_title: This preview link is not valid
  wrong_key: Use the preview link that the server printed.
es:
  progress: Avance en el estudio
  part: Parte {number} de {count}
  page: Página {number} de {count}
  trial: Vista previa
  waiting: Un momento…
  trouble: Se perdió la conexión. Lo que hiciste se conserva y lo estamos intentando de nuevo…
  moved_on: El estudio ya había avanzado, quizá en otra pestaña. Aquí es donde estás ahora.
  not_allowed: No se pudo aceptar. Inténtalo de nuevo.
  too_large: Es demasiado grande para enviarlo.
  too_early: La siguiente visita aún no está abierta.
  continue: Continuar
  back: Atrás
  close: Cerrar
  start: Empezar
  start_again: Empezar de nuevo
  zoom: Imagen ampliada
  participant_id: "Tu identificador: {id}"
  pause: Continuar más tarde
  pause_text: Tu avance está guardado. Este enlace te trae de vuelta desde cualquier dispositivo. No lo compartas.
  your_link: Tu enlace personal
  withdraw: Retirarme
  withdraw_title: ¿Quieres retirarte del estudio?
  withdraw_text: Tus respuestas e imágenes se borrarán para siempre y no podrás continuar.
  stay: Seguir en el estudio
  erase: Borrar mis datos
  consent_title: Antes de empezar
  agree: Acepto participar
  decline: No acepto
  instructions_title: Cómo funciona
  practice: Práctica
  practice_intro: Primero, una ronda breve para probar los controles. No cuenta.
  version_intro: Esta es la versión {number} de {count}. Empieza cuando quieras.
  task: Tu tarea
  task_intro: Empieza cuando quieras.
  version_1: Primera versión
  version_2: Segunda versión
  version_3: Tercera versión
  version_4: Cuarta versión
  version_n: Versión {number}
  questions_title: Algunas preguntas
  optional: (opcional)
  answer_required: Responde a esta pregunta, por favor.
  no_preference: Sin preferencia
  your_picture: La imagen que creaste con esta versión
  reread: Volver a leer las instrucciones
  try_again: No todas las respuestas fueron correctas. Lee de nuevo las instrucciones e inténtalo otra vez.
  visit_done_title: Eso es todo por hoy
  visit_done: Gracias. Tu siguiente visita se abre a más tardar el {time}. Guarda este enlace para volver.
  visit_open_title: Te damos la bienvenida a la siguiente visita
  visit_open: Puedes continuar ahora o volver con este enlace.
  menu_title: ¿Qué quieres probar?
  menu_select: Seleccionar y cruzar
  menu_rate: Puntuar
  menu_judge: Aceptar o rechazar
  menu_explore: Dirigir una búsqueda
  menu_paint: Pintar
  leave: Volver al menú
  end_title: Gracias
  end: Has terminado y tus respuestas están guardadas.
  exit_title: El estudio termina aquí
  exit_screening: Este estudio no corresponde a tu perfil. Gracias por tu interés.
  exit_attention: Una de tus respuestas no superó un control de atención. Gracias por tu tiempo.
  exit_comprehension: Tus respuestas no coinciden con las instrucciones. Gracias por tu tiempo.
  completion_code: Tu código de finalización
  copy: Copiar
  copied: Copiado
  way_back: Volver a la plataforma de reclutamiento
  your_pictures: Tus imágenes
  picture_n: Imagen {number}
  family_tree: "{picture}: árbol genealógico"
  download: Descargar {format}
  next_participant: Empezar con la siguiente persona
  invitation_code: Código de invitación
  declined_title: No te hemos inscrito
  declined: No se ha guardado nada sobre ti. Puedes cerrar esta página.
  withdrawn_title: Te has retirado
  withdrawn: Tus respuestas e imágenes se han borrado.
  full_title: El estudio está completo
  full: Por ahora no quedan plazas. Si se libera alguna, esta página te dejará entrar.
  busy_title: Estás en la sala de espera
  busy: Hay muchas personas participando. Mantén abierta esta página y te dejará entrar.
  paused_title: El estudio está en pausa
  paused: Por ahora no admite nuevos participantes. Inténtalo más tarde.
  closed_title: El estudio está cerrado
  closed: Ya no admite participantes. Gracias por tu interés.
  small_screen_title: Esta ventana es demasiado pequeña
  small_screen: El estudio necesita al menos {width} × {height} píxeles. Amplía la ventana o usa una pantalla mayor.
  bad_link_title: Este enlace no funciona
  bad_link: Abre el estudio desde el lugar donde te invitaron, sin cambiar el enlace.
  accept_hit_title: Esto es una vista previa
  accept_hit: Acepta el HIT para participar.
  needs_code_title: Este estudio es por invitación
  needs_code: Escribe tu código de invitación.
  wrong_code_title: No conocemos ese código
  wrong_code: Revisa tu código de invitación y escríbelo de nuevo.
  wrong_key_title: Este enlace de vista previa no es válido
  wrong_key: Usa el enlace de vista previa que mostró el servidor.
