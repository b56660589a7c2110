en:
  set: Set {number} of {count}
  prompt: Which one did the machine make? If you cannot tell, guess.
  picture: Picture {number}
  enlarge: Enlarge
  enlarge_picture: Enlarge picture {number}
  confirm: This one is the machine's
  keys: Number keys select, Enter confirms.
  stand_ins: "A demonstration: the originals are stand-ins drawn by a program, not by artists."
  out_of_turn: That set has already been answered.
es:
  set: Serie {number} de {count}
  prompt: ¿Cuál hizo la máquina? Si no lo sabes, adivina.
  picture: Imagen {number}
  enlarge: Ampliar
  enlarge_picture: Ampliar la imagen {number}
  confirm: Esta es la de la máquina
  keys: Las teclas numéricas seleccionan e Intro confirma.
  stand_ins: "Una demostración: los originales son sustitutos dibujados por un programa, no por artistas."
  out_of_turn: Esa serie ya tiene respuesta.
