title: Stripes
consent: You will compare pairs of striped flags. We record your choices and how long they take.
task: {name: duel, goal: Click the flag that you like better.}
conditions:
  small_steps: {step: 15}
  large_steps: {step: 80}
analysis: {primary: switches}
