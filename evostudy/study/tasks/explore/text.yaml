en:
  assigned: "Goal: {ranges}"
  score_goal: different patterns in the goal
  score_own: different patterns that fit
  progress: Progress of the search
  spending: "{count} of {budget} tried · {left} left"
  spent: All {budget} tried. Look around, then finish.
  start: Start
  pause: Pause
  resume: Resume
  finish: Finish
  sliders: Look for
  match_goal: Set to goal
  reset: Reset
  goal_mark: goal
  any: any
  range: "{low} to {high}"
  at_least: "{name}, at least"
  at_most: "{name}, at most"
  volume: Area covered
  volume_least: sparse
  volume_most: full
  brightness: Brightness
  brightness_least: dark
  brightness_most: light
  coarseness: Coarseness
  coarseness_least: fine
  coarseness_most: coarse
  contrast: Contrast
  contrast_least: soft
  contrast_most: stark
  directionality: Alignment
  directionality_least: loose
  directionality_most: aligned
  matches: "Fit your sliders: {count}"
  older: Older
  newer: Newer
  nothing: Nothing fits these sliders yet. Let the search run, or widen them.
  hint: Select a pattern for a closer look.
  hint_goal: ✓ marks a pattern inside the goal. Select a pattern for a closer look.
  pattern: Pattern {number}
  pattern_in_goal: Pattern {number}, inside the goal
  star_pattern: "Favourite: pattern {number}"
  star: ☆ Add to favourites
  unstar: ★ Remove from favourites
  favourites: Favourites
  no_favourites: Open a pattern that you like, and add it.
  too_many_favourites: Your favourites are full. Remove one to add another.
  map: Everything found
  map_help: Similar textures lie close together. Select a dot to see its pattern.
  map_keys: Map of everything found. Arrow keys move between patterns, and Enter opens one.
  legend_fits: fits
  legend_other: other
  legend_newest: newest
  close: Close
  replay: Grow again
  growth: Moment of growth
  parameters: Parameters

es:
  assigned: "Meta: {ranges}"
  score_goal: patrones distintos en la meta
  score_own: patrones distintos que encajan
  progress: Avance de la búsqueda
  spending: "{count} de {budget} probados · quedan {left}"
  spent: Ya se probaron los {budget}. Echa un vistazo y termina.
  start: Empezar
  pause: Pausar
  resume: Seguir
  finish: Terminar
  sliders: Buscar
  match_goal: Ir a la meta
  reset: Borrar
  goal_mark: meta
  any: cualquiera
  range: "de {low} a {high}"
  at_least: "{name}, como mínimo"
  at_most: "{name}, como máximo"
  volume: Área cubierta
  volume_least: escasa
  volume_most: llena
  brightness: Brillo
  brightness_least: oscuro
  brightness_most: claro
  coarseness: Grosor
  coarseness_least: fino
  coarseness_most: grueso
  contrast: Contraste
  contrast_least: suave
  contrast_most: fuerte
  directionality: Alineación
  directionality_least: libre
  directionality_most: alineado
  matches: "Encajan: {count}"
  older: Anteriores
  newer: Recientes
  nothing: Todavía no encaja ninguno. Deja correr la búsqueda o amplía los controles.
  hint: Selecciona un patrón para verlo de cerca.
  hint_goal: ✓ marca un patrón dentro de la meta. Selecciona un patrón para verlo de cerca.
  pattern: Patrón {number}
  pattern_in_goal: Patrón {number}, dentro de la meta
  star_pattern: "Favorito: patrón {number}"
  star: ☆ Añadir a favoritos
  unstar: ★ Quitar de favoritos
  favourites: Favoritos
  no_favourites: Abre un patrón que te guste y añádelo.
  too_many_favourites: Tus favoritos están llenos. Quita uno para añadir otro.
  map: Todo lo encontrado
  map_help: Las texturas parecidas quedan cerca. Selecciona un punto para ver su patrón.
  map_keys: Mapa de todo lo encontrado. Las flechas pasan de un patrón a otro, e Intro lo abre.
  legend_fits: encaja
  legend_other: otro
  legend_newest: reciente
  close: Cerrar
  replay: Repetir
  growth: Momento del crecimiento
  parameters: Parámetros
