# The four interactive genetic algorithms of the batik paper. Each person tries all four, in a Williams design.
title: Design a batik cloth

consent: |
  This study compares ways of designing with a computer. You will design four batik cloths by rating patterns,
  which takes about 45 minutes. We record your ratings, how long they take, your designs and your answers.
  We do not ask for your name. You can stop at any time, and ask for your data to be deleted.

instructions:
  - |
    ## Batik
    The Miao people of Guizhou draw dragons, birds, fish and butterflies on cloth in hot wax, then dye it with
    indigo. What the wax covered stays white.

    You will see nine cloths at a time. **Rate each from 0 to 100** by how much you like it, and the next nine
    are made from your ratings. Select a cloth to see it larger. There are no right answers.
  - |
    ## Four versions
    You will try four versions of the program.

    - Some ask for **one score**. Others ask for **a range**, which you can widen when you are unsure.
    - After a few rounds, some offer to **predict your ratings**, so that you rate less.

    When you see a cloth that satisfies you, press **I am satisfied** and pick your final design.
    A version also ends by itself after 270 ratings.

debrief: |
  Thank you. The versions differed in how they turned your ratings into new cloths. We will compare how much
  rating each needed, and how much people liked the results.

design: crossover
start: fresh

task:
  name: rate
  medium: batik
  goal: Design a cloth that you would like to have on your own table.
  max_ratings: 270
  # fixed: {drum: sun}      keeps a module's motif the same throughout
  # motifs: my-motifs       a folder of your own pictures

conditions:
  iga_t: {method: iga_t}
  iga_iif: {method: iga_iif}
  iga_nnisf: {method: iga_nnisf}
  iga_bpfif: {method: iga_bpfif}
  # thompson: {method: thompson}

questionnaires:
  before:
    - id: design_experience
      type: likert
      text: How much experience do you have of designing patterns or textiles?
      labels: [None, A great deal]
  period:
    - id: satisfaction
      type: likert
      text: How satisfied are you with the cloth you just made?
      labels: [Not at all, Completely]
    - id: fatigue
      type: likert
      text: How tiring was this version?
      labels: [Not at all, Extremely]
  after:
    - {id: preference, type: preference, text: "Which version would you use again?"}
    - {id: observations, type: text, text: "Is there anything you would like to tell us?"}

analysis:
  primary: patterns_rated
  secondary: [final_rating, generations, patterns_searched]
