# Guided exploration of Lenia. Each person steers one search that heeds their sliders (NRAB) and one that
# does not (NRA), from the same random samples, with the same budget and at the same pace.
title: Explore a world of patterns

consent: |
  This study compares two ways of searching for patterns with a computer. It takes about 15 minutes.
  We record how you set the controls, the patterns that you mark, your timing and your answers.
  We do not ask for your name. You can stop at any time, and ask for your data to be deleted.

instructions:
  - |
    ## Patterns that grow by themselves
    A few simple rules can grow spots, stripes and mazes. The computer tries one set of rules after another,
    and shows you what grew.

    You get a **goal**, such as patterns that cover 60% to 70% of the picture.
    Try to collect **as many different patterns inside the goal** as you can.
  - |
    ## How to steer
    - The **sliders** say what you are looking for. Move them at any time, also while the search runs.
    - The **gallery** shows the newest patterns that fit your sliders. The **map** shows everything found.
    - Select a pattern to watch it grow, and star the ones that you like.

    Only patterns inside the goal count, however wide you set the sliders.
    After a short practice you will try two versions. Each runs for about three minutes, and you can pause it.

debrief: |
  Thank you. One version aimed half of its tries at your sliders. In the other, the sliders only filtered
  the gallery. We will compare how many different patterns each found, and how steering them felt.

design: crossover
start: matched

task:
  name: explore
  medium: lenia           # or gray_scott, or biomorph
  goal: Find as many different patterns inside the goal as you can.
  initial: 250
  samples: 1000
  batch: 8
  batch_seconds: 2
  goal_regions:
    - {volume: [0.6, 0.7]}
    - {volume: [0.3, 0.4]}

conditions:
  nrab: {policy: nrab}
  nra: {policy: nra}
  # screened: {policy: screened}

questionnaires:
  period:
    - id: control
      type: likert
      text: How much did the search follow your sliders?
      labels: [Not at all, Completely]
    - id: satisfaction
      type: likert
      text: How satisfied are you with the patterns that you found?
      labels: [Not at all, Completely]
  after:
    - {id: preference, type: preference, text: "Which version would you use again?"}
    - {id: strategy, type: text, text: "Did you follow a strategy? Please explain."}

analysis:
  primary: constrained_diversity
  secondary: [acceptance, global_diversity, seconds_per_inlier]
