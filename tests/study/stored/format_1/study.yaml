# Stored beside its data, which simulated participants made through the ordinary link. Never edit either.
title: Stored in format 1
consent: Please take part.
task: {}
conditions:
  bred: {name: select, medium: biomorph, method: dawkins, population: 4, generations: 2, targets: 1}
  rated: {name: rate, medium: biomorph, method: iga_t, population: 3, max_generations: 2}
  judged: {name: judge, figure_limit: 4, ahead: 4}
  explored: {name: explore, medium: gray_scott, initial: 10, samples: 14, batch: 4, batch_seconds: 0.05}
practice: false
questionnaires:
  before:
    - {id: age, type: number, text: Age, minimum: 18, maximum: 90, step: 1}
    - {id: media, type: multiple, text: Media, options: [oil, ink]}
  period:
    - {id: fun, type: likert, text: Fun}
  after:
    - {id: better, type: preference, text: Which was best?}
    - {id: note, type: text, text: Notes}
