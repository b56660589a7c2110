# Chao and Forrest's aesthetic immune system (2002): train a filter, come back days later, and test it.
title: Which figures do you like?

consent:
  version: "1"
  text: |
    In this study you look at small line drawings and say which ones you dislike. It has **two visits**: about
    ten minutes today, and about five minutes in two days or later.

    We record your answers, how long each took, and the size and kind of your screen. We do not record your name
    or your IP address. Your answers in the first visit also help to choose the figures that a few other
    participants see; they are not told who you are.

    Taking part is voluntary. You can stop at any time, and withdraw your data.

instructions: |
  You will see one figure at a time. **Reject** it if you dislike it, and otherwise **accept** it.

  Accept a figure that is only so-so: reject the ones that you would rather not see. There are no right answers,
  and your first impression is enough.

design: interleaved
task:
  name: judge
  medium: biomorph
  mode: test
  figures: 50    # per condition
  coverage: 0.5  # where training ends
  goal: Reject what you dislike. Accept the rest.
conditions:
  unfiltered: {stream: unfiltered}
  own: {stream: own}
  group: {stream: group}

groups:
  size: 7
  wait_hours: 72
visits:
  - periods: 0
    task: {mode: train}
    instructions: |
      Each figure that you reject also rules out the ones that resemble it. This visit ends when about half of all
      possible figures are ruled out, which usually takes about 300 answers.
  - gap_hours: 48
    instructions: |
      Welcome back. Judge these figures as you did last time: **reject** the ones that you dislike, and
      **accept** the rest.

debrief: |
  Thank you. The figures in the second visit were a shuffled mix of three kinds: random ones, ones unlike those
  that you rejected in the first visit, and ones unlike those that anyone in your group rejected. We are testing
  whether remembering what people dislike is enough to find figures that a whole group accepts.

analysis:
  primary: rejection_rate
