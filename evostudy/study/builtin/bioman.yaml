# CreativeBioMan (IEEE SMC Magazine, 2020): a draft is repainted in a style that EEG or the person picks.
title: Turn your drawing into a painting

consent:
  version: "1"
  text: |
    In this study you draw or upload a picture, and a program repaints it in the style of another. It takes
    about five minutes.

    We keep the pictures that you draw or upload, without their camera and location details, with your
    paintings, your answers and how long each step took. Only you and the researchers can see them. If you upload
    EEG recordings, we keep the style read from them and how accurate the reading was, and not the recordings.
    We do not record your name or your IP address.

    Taking part is voluntary. You can stop at any time, and withdraw: your pictures and answers are then erased.

instructions: |
  1. **Pick a style**, and a work to borrow it from. You can add works of your own. The examples on offer were
     made by this program, not by an artist. If you have EEG recordings, they can pick the style for you.
  2. **Draw a draft**, or upload a drawing or a photograph.
  3. **Say how you feel.** A good mood makes the colours warmer, and a bad one colder.

  You can paint several times, and keep the painting that you like best.

task:
  name: paint
  goal: Make a painting that you would like to keep.
conditions:
  bioman:

questionnaires:
  period:
    - id: style_match
      label: Style match
      type: likert
      text: How well does your painting match the style of the work that you picked?
      labels: [Not at all, Completely]
    - id: draft_kept
      label: Draft recognised
      type: likert
      text: How well can you recognise your draft in it?
      labels: [Not at all, Completely]

debrief: |
  Thank you. The program laid in your draft with the colours of the work that you picked, then rebuilt it from
  small pieces of that work's brushwork. We are studying whether such paintings feel like their makers' own.

analysis:
  primary: style_match
  secondary: [draft_kept]
