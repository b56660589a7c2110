# Standard questionnaires. A value under `en` and `es` is chosen by the study's language.

# The questions of Tejeda-Ocampo, López-Cuevas and Terashima-Marin (2021): two per version, three on both.
styleie:
  - id: success
    label: Self-rated success
    type: likert
    each_version: true
    text: {en: How successful were you in the task?, es: "¿Cuánto éxito tuviste en la tarea?"}
    labels: {en: [Not at all, Completely], es: [Ninguno, Total]}
  - id: usefulness
    label: Perceived usefulness
    type: likert
    each_version: true
    text:
      en: How useful is this version for artistic and creative expression?
      es: "¿Qué tan útil es esta versión para la expresión artística y creativa?"
    labels: {en: [Not useful, Very useful], es: [Nada útil, Muy útil]}
  - id: preference
    type: preference
    text: {en: Which version do you consider better?, es: "¿Qué versión consideras mejor?"}
  - {id: preference_reason, type: text, text: {en: Why?, es: "¿Por qué?"}}
  - id: strategy
    type: text
    text:
      en: Did you follow a strategy to reach the goal? Please explain.
      es: "¿Seguiste alguna estrategia para lograr el objetivo? Explícala."
  - id: observations
    type: text
    text:
      en: Do you have any observations about the creative process?
      es: "¿Tienes alguna observación sobre el proceso creativo?"

# The System Usability Scale (Brooke, 1996). The Spanish is our own and has not been validated.
sus:
  - &positive
    id: sus_1
    type: likert
    scale: sus
    labels: {en: [Strongly disagree, Strongly agree], es: [Totalmente en desacuerdo, Totalmente de acuerdo]}
    text:
      en: I think that I would like to use this system frequently.
      es: Creo que me gustaría usar este sistema con frecuencia.
  - &negative
    <<: *positive
    id: sus_2
    reversed: true
    text: {en: I found the system unnecessarily complex., es: El sistema me pareció innecesariamente complejo.}
  - <<: *positive
    id: sus_3
    text: {en: I thought the system was easy to use., es: El sistema me pareció fácil de usar.}
  - <<: *negative
    id: sus_4
    text:
      en: I think that I would need the support of a technical person to be able to use this system.
      es: Creo que necesitaría el apoyo de una persona técnica para poder usar este sistema.
  - <<: *positive
    id: sus_5
    text:
      en: I found the various functions in this system were well integrated.
      es: Las distintas funciones del sistema me parecieron bien integradas.
  - <<: *negative
    id: sus_6
    text:
      en: I thought there was too much inconsistency in this system.
      es: Me pareció que había demasiadas incoherencias en este sistema.
  - <<: *positive
    id: sus_7
    text:
      en: I would imagine that most people would learn to use this system very quickly.
      es: Imagino que la mayoría de la gente aprendería a usar este sistema muy rápido.
  - <<: *negative
    id: sus_8
    text: {en: I found the system very cumbersome to use., es: El sistema me pareció muy engorroso de usar.}
  - <<: *positive
    id: sus_9
    text: {en: I felt very confident using the system., es: Sentí mucha confianza al usar el sistema.}
  - <<: *negative
    id: sus_10
    text:
      en: I needed to learn a lot of things before I could get going with this system.
      es: Tuve que aprender muchas cosas antes de poder empezar con este sistema.

# The NASA Task Load Index (Hart and Staveland, 1988), unweighted. The Spanish is our own.
nasa_tlx:
  - &load
    id: tlx_mental
    type: slider
    scale: tlx
    step: 5
    labels: {en: [Very low, Very high], es: [Muy poco, Mucho]}
    text: {en: How mentally demanding was the task?, es: "¿Cuánto esfuerzo mental exigió la tarea?"}
  - <<: *load
    id: tlx_physical
    text: {en: How physically demanding was the task?, es: "¿Cuánto esfuerzo físico exigió la tarea?"}
  - <<: *load
    id: tlx_temporal
    text: {en: How hurried or rushed was the pace of the task?, es: "¿Cuánta prisa impuso el ritmo de la tarea?"}
  - <<: *load
    id: tlx_performance
    labels: {en: [Perfect, Failure], es: [Éxito total, Fracaso]}
    text:
      en: How successful were you in accomplishing what you were asked to do?
      es: "¿Cuánto éxito tuviste en lo que se te pidió?"
  - <<: *load
    id: tlx_effort
    text:
      en: How hard did you have to work to accomplish your level of performance?
      es: "¿Cuánto tuviste que esforzarte para lograr tu resultado?"
  - <<: *load
    id: tlx_frustration
    text:
      en: How insecure, discouraged, irritated, stressed, and annoyed were you?
      es: "¿Cuánta inseguridad, desánimo, irritación, estrés o molestia sentiste?"
