title: A short study
consent: May we record your choices?
task:
  name: select
  medium: biomorph
  method: dawkins
  population: 4
  generations: 3
  targets: 2
conditions:
  near: {mutation: 0.2}
  far: {mutation: 0.8}
practice: false
questionnaires:
  after:
    - {id: comment, type: text, text: 'Any comment?'}
