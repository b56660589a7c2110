en:
  accept: Accept
  reject: Reject
  undo: Undo
  figure: Figure {number}
  ruled_out: "{share} of all figures ruled out"
  goal: "Goal: {share}"
  judged: "{count} of {total} judged"
  progress: Progress
  keys: "Keys: ← or F rejects, → or J accepts, Backspace undoes."
  swipe: Swipe left to reject, right to accept.
  loading: Loading the next figure…
  done: That is all for this part.
  done_hint: You can still take back your last answer.
  finish: Continue
  unfinished: There are figures left to judge.
  out_of_step: That answer did not match the figure on screen, so it was not counted. Please go on from here.
es:
  accept: Aceptar
  reject: Rechazar
  undo: Deshacer
  figure: Figura {number}
  ruled_out: "{share} de las figuras descartado"
  goal: "Meta: {share}"
  judged: "{count} de {total} valoradas"
  progress: Progreso
  keys: "Teclas: ← o F rechaza, → o J acepta, Retroceso deshace."
  swipe: Desliza a la izquierda para rechazar y a la derecha para aceptar.
  loading: Cargando la siguiente figura…
  done: Esta parte ha terminado.
  done_hint: Aún puedes deshacer tu última respuesta.
  finish: Continuar
  unfinished: Quedan figuras por valorar.
  out_of_step: Esa respuesta no correspondía a la figura en pantalla y no se contó. Continúa desde aquí.
