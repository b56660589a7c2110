# Guided evolution against StyleIE in an AB/BA crossover, on the built-in generator. It needs no download.
title: Paint towards a target

consent:
  version: 1
  text: |
    In this study you will steer two versions of a program that makes small paintings, and then tell us
    what you thought of them. It takes about 12 minutes.

    We record the pictures that you choose, how long you take, your answers, the size of your window and
    whether you use a mouse, touch or a keyboard. We do not record your name or IP address.

    Taking part is voluntary. **Withdraw**, at the foot of every page, erases your data at any time.

instructions: |
  You will see a **target** and twenty paintings. You have ten generations to get as close to it as you can.

  1. Select the two to four paintings that are most like the target.
  2. Press **Next generation** for twenty new ones.
  3. After the tenth generation, press **Finish** and choose your best painting.

  You will do this twice, with two versions of the program. A close likeness is enough; an exact copy is not expected.

task:
  name: select
  model: builtin
  goal: Make a painting that resembles the target.
  targets: 8
  generations: 10
  minimum_generations: 10
  # With simulated choosers, both methods do about their best here.
  mutation: 0.3
  foreigners: 0
  # saving: true        keep a picture for later
  # stars: true         weigh a parent more
  # going_back: true    return to the generation before
  # locks: true         hold composition, shapes or colour fixed

conditions:
  guided: {method: guided}
  style_ie: {method: style_ie}

# Less of `guided` can be rendered ahead, so without this the wait would tell the versions apart.
minimum_wait_ms: 300

questionnaires:
  after: [styleie]

debrief: |
  One version blended the paintings that you selected. The other also learnt from those that you passed over,
  and tried to predict what you would like. We are comparing how close each gets in ten generations.

quota: 40
analysis:
  primary: target_distance
  secondary: [success, usefulness, generation_ratio]
