en:
  target: Target
  enlarge_target: Enlarge the target
  generation: Generation {number} of {count}
  prompt: Select one or more pictures to breed from.
  last_prompt: This is the last generation. Select any that you like, then finish.
  keys: Arrow keys move, Space selects, Z enlarges, N goes on.
  grid: This generation
  picture: Picture {number}
  enlarge: Enlarge picture {number}
  selected: "Selected: {count}"
  mutation: Variation
  mutation_help: How much the new pictures may differ from those that you select.
  foreigners: Random newcomers
  foreigners_help: Unrelated pictures, mixed in for fresh ideas.
  next: Next generation
  finish: Finish
  finish_title: Finish this part?
  finish_text: Next you will choose the best of all the pictures that you selected. You cannot breed more after that.
  finish_now: Yes, finish
  keep_going: Keep going
  select_one: Select at least one picture first.
  picks: Your earlier picks
  from_generation: Pick {number}, from generation {generation}
  final_title: Choose your best picture
  final_prompt: These are all the pictures that you selected.
  choose: This is my best picture
  back: Go back
  back_at: Back at generation {shown} ({number} of {count} used)
  star: Star picture {number}
  stars_help: A starred picture counts three times.
  stars_key: S stars.
  save: Keep picture {number} for later
  saving_help: A bookmark keeps a picture for later generations.
  saving_key: K keeps.
  saved: Kept for later
  too_many: Select no more pictures than a generation has.
  locks: Do not change
  composition: Composition
  shapes: Shapes
  colour: Colour
es:
  target: Objetivo
  enlarge_target: Ampliar el objetivo
  generation: Generación {number} de {count}
  prompt: Selecciona una o más imágenes para cruzarlas.
  last_prompt: Esta es la última generación. Selecciona las que te gusten y termina.
  keys: Las flechas mueven, Espacio selecciona, Z amplía y N continúa.
  grid: Esta generación
  picture: Imagen {number}
  enlarge: Ampliar la imagen {number}
  selected: "Seleccionadas: {count}"
  mutation: Variación
  mutation_help: Cuánto pueden diferir las nuevas imágenes de las que selecciones.
  foreigners: Imágenes al azar
  foreigners_help: Imágenes sin parentesco, añadidas para aportar ideas nuevas.
  next: Siguiente generación
  finish: Terminar
  finish_title: ¿Terminar esta parte?
  finish_text: A continuación elegirás la mejor de todas las imágenes que seleccionaste. Después no podrás generar más.
  finish_now: Sí, terminar
  keep_going: Seguir
  select_one: Primero selecciona al menos una imagen.
  picks: Tus selecciones anteriores
  from_generation: Selección {number}, de la generación {generation}
  final_title: Elige tu mejor imagen
  final_prompt: Estas son todas las imágenes que seleccionaste.
  choose: Esta es mi mejor imagen
  back: Volver
  back_at: De vuelta en la generación {shown} ({number} de {count} usadas)
  star: Destacar la imagen {number}
  stars_help: Una imagen con estrella cuenta tres veces.
  stars_key: S destaca.
  save: Guardar la imagen {number} para después
  saving_help: El marcador guarda una imagen para generaciones posteriores.
  saving_key: K guarda.
  saved: Guardadas para después
  too_many: No selecciones más imágenes de las que tiene una generación.
  locks: No cambiar
  composition: Composición
  shapes: Formas
  colour: Color
