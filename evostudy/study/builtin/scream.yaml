# Experiment 2 of Tejeda-Ocampo, López-Cuevas and Terashima-Marin (2021), on a public model of artworks.
# The model is a 357 MB download and wants a GPU. To try the study without it: --set model=builtin
title: Evolve The Scream

consent:
  version: 1
  text: |
    In this study you will steer two versions of a program that makes paintings, and then tell us
    what you thought of them. It takes about 20 minutes.

    We record the pictures that you choose, how long you take, your answers, the size of your window and
    whether you use a mouse, touch or a keyboard. We do not record your name or IP address.

    Taking part is voluntary. **Withdraw**, at the foot of every page, erases your data at any time.

instructions: |
  You will see Edvard Munch's *The Scream* and twenty paintings. Try to get as close to it as you can.

  1. Select the paintings that are most like the target in some way: colour, shapes or mood.
  2. Press **Next generation**. The new paintings are bred from those that you selected.
  3. Repeat until you are satisfied, then press **Finish** and choose your best painting.

  You will do this twice, with two versions of the program. A close likeness is enough; an exact copy is not expected.

task:
  name: select
  model: hf://ludusc/stylegan2-omniart@7e39ff3a6327719448a2bc784c63acd11d8c9064/network-snapshot-007000.pkl
  truncation: 0.7
  goal: Make a painting that resembles *The Scream*.
  # Fetched once. A file works too: --set targets=scream.jpg
  targets: https://commons.wikimedia.org/wiki/Special:FilePath/The_Scream.jpg?width=960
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
