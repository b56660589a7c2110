# DeepIE against StyleIE in an AB/BA crossover, on the built-in generator. It needs no download.
title: Evolve a painting

consent:
  version: 1
  text: |
    In this study you will steer two versions of a program that makes small paintings, and then tell us
    what you thought of them. It takes about 15 minutes.

    We record the pictures that you choose, how long you take, your answers, the size of your window and
    whether you use a mouse, touch or a keyboard. We do not record your name or IP address.

    Taking part is voluntary. **Withdraw**, at the foot of every page, erases your data at any time.

instructions: |
  You will see a **target** and twenty paintings. Try to get as close to the target as you can.

  1. Select the paintings that are most like the target in some way: colour, shapes or mood.
  2. Press **Next generation**. The new paintings are bred from those that you selected.
  3. Repeat until you are satisfied, then press **Finish** and choose your best painting.

  You will do this twice, with two versions of the program. A close likeness is enough; an exact copy is not expected.

task:
  name: select
  model: builtin
  goal: Make a painting that resembles the target.
  targets: 8
  generations: 20

conditions:
  deep_ie: {method: deep_ie}
  style_ie: {method: style_ie}

questionnaires:
  after: [styleie]

debrief: |
  One version blended whole paintings. The other could also blend composition, shapes and colour separately.
  We are comparing how well each helps people to reach a picture that they have in mind.

quota: 40
analysis:
  primary: success
  secondary: [usefulness, generation_ratio, target_distance]
