en:
  style_title: 1. Pick a style
  style: Style
  style_oil: Oil painting
  style_chinese: Chinese painting
  style_sketch: Sketch
  style_cartoon: Cartoon
  work: The work to borrow the style from
  source_own: Yours
  source_supplied: Provided
  source_example: Example
  examples_note: The examples were made by this program, not by an artist.
  no_works: There is no work in this style yet. Add one of your own.
  add_work: Add your own work
  remove_work: Remove this work
  use_eeg: Let EEG pick
  eeg_title: Let EEG pick the style
  eeg_intro: EDF, BDF or a headset's CSV export. We keep the result, and not the recordings.
  eeg_recordings: Labelled recordings
  eeg_recordings_help: Made while you imagined each style. Every style must be in at least two of the files.
  eeg_labels: Table of labels (optional)
  eeg_labels_help: Needed unless the recordings' own labels say oil, chinese, sketch and cartoon.
  eeg_imagined: The recording for this painting
  eeg_imagined_help: Made while you imagined the painting that you want now.
  eeg_read: Read my EEG
  eeg_cancel: Cancel
  eeg_picked: "Your EEG picked: {style}."
  eeg_at_chance: Reading your EEG was no better than chance, so please pick the style yourself.
  eeg_accuracy: In a test it was right on {accuracy} of {trials} trials (95% interval {low} to {high}; chance is {chance}).
  draft_title: 2. Draw or upload a draft
  sheet: Drawing area
  draw_here: Draw here. Closed shapes get coloured in.
  sheet_keys: "By keyboard: arrow keys move the pen, Space puts it down or lifts it."
  eraser: Eraser
  undo: Undo
  clear: Clear
  upload: Upload a picture
  paint_title: 3. Paint
  mood: How do you feel right now?
  mood_1: Very bad
  mood_2: Bad
  mood_3: Neutral
  mood_4: Good
  mood_5: Very good
  mood_recorded: Your mood comes from the valence in your recording.
  paint: Paint my draft
  paint_again: Paint again ({left} left)
  awaiting: Your painting will appear here.
  painted: Your painting is ready.
  painting: Painting {number}
  paintings: Your paintings
  enlarge: Enlarge your painting
  keep: Keep this painting and go on
  needs_draft: Draw or upload a draft first.
  needs_work: Pick a work in this style first, or add one.
  needs_mood: Say how you feel first.
  no_painting: Make a painting first.
  no_more_paintings: You have used all your paintings. Keep the one that you like best.
  no_more_eeg: EEG cannot be used now. Please pick the style yourself.
  too_many_works: You cannot add more works.
  too_many_uploads: You have reached the limit on uploads.
  too_many_recordings: Choose at most {recordings} labelled recordings.
  these_files: These files
  file_too_large: "{name}: over the limit of {limit} MB. Please use something smaller."
  file_unreadable: "{name}: could not be opened. Please choose again."
es:
  style_title: 1. Elige un estilo
  style: Estilo
  style_oil: Óleo
  style_chinese: Pintura china
  style_sketch: Boceto
  style_cartoon: Caricatura
  work: La obra de la que tomar el estilo
  source_own: Tuya
  source_supplied: Del estudio
  source_example: Ejemplo
  examples_note: Los ejemplos los hizo este programa, no un artista.
  no_works: Aún no hay obras de este estilo. Añade una tuya.
  add_work: Añadir una obra tuya
  remove_work: Quitar esta obra
  use_eeg: Elegir con EEG
  eeg_title: Elegir el estilo con EEG
  eeg_intro: EDF, BDF o el CSV que exporta un casco. Guardamos el resultado, no los registros.
  eeg_recordings: Registros etiquetados
  eeg_recordings_help: Hechos mientras imaginabas cada estilo. Cada estilo debe estar en al menos dos archivos.
  eeg_labels: Tabla de etiquetas (opcional)
  eeg_labels_help: Hace falta salvo que las etiquetas de los registros digan oil, chinese, sketch y cartoon.
  eeg_imagined: El registro para esta pintura
  eeg_imagined_help: Hecho mientras imaginabas la pintura que quieres ahora.
  eeg_read: Leer mi EEG
  eeg_cancel: Cancelar
  eeg_picked: "Tu EEG eligió: {style}."
  eeg_at_chance: La lectura de tu EEG no superó al azar, así que elige tú el estilo.
  eeg_accuracy: En una prueba acertó el {accuracy} de {trials} ensayos (intervalo del 95%, de {low} a {high}; el azar da {chance}).
  draft_title: 2. Dibuja o sube un borrador
  sheet: Zona de dibujo
  draw_here: Dibuja aquí. Las formas cerradas se colorean.
  sheet_keys: "Con el teclado: las flechas mueven el lápiz y Espacio lo apoya o lo levanta."
  eraser: Goma
  undo: Deshacer
  clear: Borrar todo
  upload: Subir una imagen
  paint_title: 3. Pinta
  mood: ¿Cómo te sientes ahora?
  mood_1: Muy mal
  mood_2: Mal
  mood_3: Neutral
  mood_4: Bien
  mood_5: Muy bien
  mood_recorded: Tu ánimo se toma de la valencia de tu registro.
  paint: Pintar mi borrador
  paint_again: Pintar otra vez (quedan {left})
  awaiting: Tu pintura aparecerá aquí.
  painted: Tu pintura está lista.
  painting: Pintura {number}
  paintings: Tus pinturas
  enlarge: Ampliar tu pintura
  keep: Guardar esta pintura y seguir
  needs_draft: Primero dibuja o sube un borrador.
  needs_work: Primero elige una obra de este estilo, o añade una.
  needs_mood: Primero di cómo te sientes.
  no_painting: Primero haz una pintura.
  no_more_paintings: Ya hiciste todas tus pinturas. Guarda la que más te guste.
  no_more_eeg: Ahora no se puede usar el EEG. Elige tú el estilo.
  too_many_works: No puedes añadir más obras.
  too_many_uploads: Alcanzaste el límite de subidas.
  too_many_recordings: Elige como máximo {recordings} registros etiquetados.
  these_files: Estos archivos
  file_too_large: "{name}: se supera el límite de {limit} MB. Usa algo más pequeño."
  file_unreadable: "{name}: no se pudo abrir. Vuelve a elegir."
