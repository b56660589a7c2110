en:
  generation: Round {number}
  score_prompt: Score each pattern from 0 (dislike) to 100 (love). Select a picture to enlarge it.
  interval_prompt: Drag along each bar from the lowest to the highest score that you might give, from 0 to 100.
  one_prompt: Rate the marked pattern. The computer has predicted the others.
  correct_prompt: These are the scores that the computer expects of you. Correct any that are wrong.
  keys: Type a number or use the arrow keys. Enter moves on, Z enlarges, N starts the next round.
  pattern: Pattern {number}
  enlarge: Enlarge pattern {number}
  score: "{label}: score"
  lowest: "{label}: lowest score"
  highest: "{label}: highest score"
  unrated: Not rated yet
  predicted: Predicted
  rate_this: Rate this one
  undo: Undo correction
  progress: Ratings in this round
  tally: "{count} of {needed} rated"
  corrections: "Corrections: {count}"
  total: "In all: {count} of at most {limit}"
  assist: Let the computer predict my ratings
  next: Next round
  stop: I am satisfied
  incomplete: Please rate the marked patterns first.
  too_many: That is more ratings than are left. Undo one.
  not_now: That is not possible on this screen.
  final_title: Choose your final design
  final_prompt: Pick the one that you like most, then score it.
  limit_prompt: That was the last round. Pick the one that you like most, then score it.
  recent: From the last round
  earlier: Your earlier favourites
  pick_one: Your choice will appear here.
  final_design: Your final design
  enlarge_final: Enlarge your final design
  final_score: How much do you like it, from 0 to 100?
  choose: This is my design
  resume: Keep rating
es:
  generation: Ronda {number}
  score_prompt: Puntúa cada diseño de 0 (no me gusta) a 100 (me encanta). Selecciona una imagen para ampliarla.
  interval_prompt: Arrastra en cada barra desde la puntuación más baja hasta la más alta que darías, de 0 a 100.
  one_prompt: Puntúa el diseño marcado. El programa ha predicho los demás.
  correct_prompt: Estas son las puntuaciones que el programa espera de ti. Corrige las que estén mal.
  keys: Escribe un número o usa las flechas. Intro avanza, Z amplía, N inicia la siguiente ronda.
  pattern: Diseño {number}
  enlarge: Ampliar el diseño {number}
  score: "{label}: puntuación"
  lowest: "{label}: puntuación más baja"
  highest: "{label}: puntuación más alta"
  unrated: Sin puntuar
  predicted: Predicción
  rate_this: Puntúa este
  undo: Deshacer corrección
  progress: Puntuaciones de esta ronda
  tally: "{count} de {needed} puntuados"
  corrections: "Correcciones: {count}"
  total: "En total: {count} de hasta {limit}"
  assist: Dejar que el programa prediga mis puntuaciones
  next: Siguiente ronda
  stop: Ya me gusta uno
  incomplete: Puntúa primero los diseños marcados.
  too_many: No quedan tantas puntuaciones. Deshaz una.
  not_now: Eso no es posible en esta pantalla.
  final_title: Elige tu diseño final
  final_prompt: Elige el que más te guste y puntúalo.
  limit_prompt: Esa fue la última ronda. Elige el que más te guste y puntúalo.
  recent: De la última ronda
  earlier: Tus favoritos anteriores
  pick_one: Tu elección aparecerá aquí.
  final_design: Tu diseño final
  enlarge_final: Ampliar tu diseño final
  final_score: ¿Cuánto te gusta, de 0 a 100?
  choose: Este es mi diseño
  resume: Seguir puntuando
