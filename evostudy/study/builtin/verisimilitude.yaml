# The verisimilitude test of CreativeBioMan (IEEE SMC Magazine, 2020), for any generator's output.
# As it stands it shows stand-ins that this program made. For a real study, set `human` and `machine`, and
# reword the consent, the instructions and the debrief.
title: Which one is the imitation?

consent:
  version: "1"
  text: |
    In this study you look at sets of pictures and pick the one in each that a machine made in imitation of the
    others. It takes about three minutes.

    We record your answers, how long each took, and the size and kind of your screen. We do not record your name
    or your IP address.

    Taking part is voluntary. You can stop at any time, and withdraw your data.

instructions: |
  Each set holds several originals and **one imitation**, made by a machine that copies their style. Pick the
  imitation. If you cannot tell, guess.

  This is a demonstration: the originals are stand-ins, drawn stroke by stroke by a program and not by artists.

task:
  name: verisimilitude
  goal: Find the machine's imitation in each set.
  # Each of these holds one folder for each artist.
  # human: works/human
  # machine: works/machine
  set_size: 3
conditions:
  machine:

debrief: |
  Thank you. The imitations were made by style transfer from the stand-in originals. The more often judges miss
  an imitation, compared with blind guessing, the more convincing it is.

analysis:
  primary: life_like
