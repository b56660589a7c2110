# Free play: a menu of every working pair of method and medium. It has no arms and no questionnaire.
title: Try every method

consent: |
  Try any method on any kind of picture, and download what you make. We store your choices, how long they
  take, the size of your window and whether you use a mouse, touch or a keyboard, but not your name or IP
  address. **Withdraw**, at the foot of every page, erases them.

design: free
task: select

conditions:
  # select
  paintings_guided:
    name: select
    method: guided
    medium: stylegan
    button: Paintings
    goal: "**Guided.** The program learns from what you select and pass over."
    saving: true
    stars: true
    going_back: true
    generations: 50
    locks: true
  paintings_style_ie:
    name: select
    method: style_ie
    medium: stylegan
    button: Paintings
    goal: "**StyleIE.** Select paintings; their composition, shapes and colour are crossed."
    saving: true
    stars: true
    going_back: true
    generations: 50
    locks: true
  paintings_deep_ie:
    name: select
    method: deep_ie
    medium: stylegan
    button: Paintings
    goal: "**DeepIE.** Select paintings; they are blended whole."
    saving: true
    stars: true
    going_back: true
    generations: 50
  biomorphs_dawkins: &dawkins
    name: select
    method: dawkins
    medium: biomorph
    button: Biomorphs
    goal: "**Dawkins.** Select pictures; each child differs in one gene."
    saving: true
    stars: true
    going_back: true
    generations: 50
  batik_dawkins: {<<: *dawkins, medium: batik, button: Batik}
  gray_scott_dawkins: {<<: *dawkins, medium: gray_scott, button: Gray-Scott}
  lenia_dawkins: {<<: *dawkins, medium: lenia, button: Lenia}
  paintings_variations: &variations
    name: select
    method: variations
    medium: stylegan
    button: Paintings
    goal: "**Variations.** Select pictures; each child moves towards a random one."
    saving: true
    stars: true
    going_back: true
    generations: 50
  biomorphs_variations: {<<: *variations, medium: biomorph, button: Biomorphs}
  batik_variations: {<<: *variations, medium: batik, button: Batik}
  gray_scott_variations: {<<: *variations, medium: gray_scott, button: Gray-Scott}
  lenia_variations: {<<: *variations, medium: lenia, button: Lenia}

  # rate
  biomorphs_thompson: &thompson
    name: rate
    method: thompson
    medium: biomorph
    button: Biomorphs
    goal: "**Thompson.** Rate pictures; a model of your taste proposes the next."
  batik_thompson: {<<: *thompson, medium: batik, button: Batik}
  gray_scott_thompson: {<<: *thompson, medium: gray_scott, button: Gray-Scott}
  lenia_thompson: {<<: *thompson, medium: lenia, button: Lenia}
  biomorphs_iga_t: &iga_t
    name: rate
    method: iga_t
    medium: biomorph
    button: Biomorphs
    goal: "**IGA-T.** Give each picture a score."
  batik_iga_t: {<<: *iga_t, medium: batik, button: Batik}
  gray_scott_iga_t: {<<: *iga_t, medium: gray_scott, button: Gray-Scott}
  lenia_iga_t: {<<: *iga_t, medium: lenia, button: Lenia}
  biomorphs_iga_iif: &iga_iif
    name: rate
    method: iga_iif
    medium: biomorph
    button: Biomorphs
    goal: "**IGA-IIF.** Give each picture a range of scores."
  batik_iga_iif: {<<: *iga_iif, medium: batik, button: Batik}
  gray_scott_iga_iif: {<<: *iga_iif, medium: gray_scott, button: Gray-Scott}
  lenia_iga_iif: {<<: *iga_iif, medium: lenia, button: Lenia}
  biomorphs_iga_nnisf: &iga_nnisf
    name: rate
    method: iga_nnisf
    medium: biomorph
    button: Biomorphs
    goal: "**IGA-NNISF.** Rate pictures until a network can rate for you."
  batik_iga_nnisf: {<<: *iga_nnisf, medium: batik, button: Batik}
  gray_scott_iga_nnisf: {<<: *iga_nnisf, medium: gray_scott, button: Gray-Scott}
  lenia_iga_nnisf: {<<: *iga_nnisf, medium: lenia, button: Lenia}
  biomorphs_iga_bpfif: &iga_bpfif
    name: rate
    method: iga_bpfif
    medium: biomorph
    button: Biomorphs
    goal: "**IGA-BPFIF.** Rate pictures; hesitation counts, and a network can take over."
    # Only a batik cloth has a layout and a tone to measure.
    style_weight: 1
    layout_weight: 0
  batik_iga_bpfif:
    name: rate
    method: iga_bpfif
    medium: batik
    button: Batik
    goal: "**IGA-BPFIF.** Rate pictures; hesitation counts, and a network can take over."
  gray_scott_iga_bpfif: {<<: *iga_bpfif, medium: gray_scott, button: Gray-Scott}
  lenia_iga_bpfif: {<<: *iga_bpfif, medium: lenia, button: Lenia}

  # judge
  paintings_immune: &immune
    name: judge
    medium: stylegan
    button: Paintings
    goal: "**Immune filter.** Reject what you dislike, and see less of its kind."
  biomorphs_immune: {<<: *immune, medium: biomorph, button: Biomorphs}
  batik_immune: {<<: *immune, medium: batik, button: Batik}
  gray_scott_immune: {<<: *immune, medium: gray_scott, button: Gray-Scott}
  lenia_immune: {<<: *immune, medium: lenia, button: Lenia}

  # explore
  biomorphs_explore_screened: &screened
    name: explore
    policy: screened
    medium: biomorph
    button: Biomorphs
    goal: "**Screened.** Steer a search that predicts which samples will fit your sliders."
    goal_regions: []
    initial: 100
    samples: 500
  batik_explore_screened: {<<: *screened, medium: batik, button: Batik}
  gray_scott_explore_screened: {<<: *screened, medium: gray_scott, button: Gray-Scott}
  lenia_explore_screened: {<<: *screened, medium: lenia, button: Lenia}
  biomorphs_explore_nrab: &nrab
    name: explore
    policy: nrab
    medium: biomorph
    button: Biomorphs
    goal: "**NRAB.** Steer a search with sliders."
    goal_regions: []
    initial: 100
    samples: 500
  batik_explore_nrab: {<<: *nrab, medium: batik, button: Batik}
  gray_scott_explore_nrab: {<<: *nrab, medium: gray_scott, button: Gray-Scott}
  lenia_explore_nrab: {<<: *nrab, medium: lenia, button: Lenia}
  biomorphs_explore_nra: &nra
    name: explore
    policy: nra
    medium: biomorph
    button: Biomorphs
    goal: "**NRA.** Watch a search for novelty along a few axes at a time."
    goal_regions: []
    initial: 100
    samples: 500
  batik_explore_nra: {<<: *nra, medium: batik, button: Batik}
  gray_scott_explore_nra: {<<: *nra, medium: gray_scott, button: Gray-Scott}
  lenia_explore_nra: {<<: *nra, medium: lenia, button: Lenia}
  biomorphs_explore_n: &n
    name: explore
    policy: n
    medium: biomorph
    button: Biomorphs
    goal: "**N.** Watch a search for novelty."
    goal_regions: []
    initial: 100
    samples: 500
  batik_explore_n: {<<: *n, medium: batik, button: Batik}
  gray_scott_explore_n: {<<: *n, medium: gray_scott, button: Gray-Scott}
  lenia_explore_n: {<<: *n, medium: lenia, button: Lenia}
  biomorphs_explore_r: &r
    name: explore
    policy: r
    medium: biomorph
    button: Biomorphs
    goal: "**R.** Browse random samples."
    goal_regions: []
    initial: 100
    samples: 500
  batik_explore_r: {<<: *r, medium: batik, button: Batik}
  gray_scott_explore_r: {<<: *r, medium: gray_scott, button: Gray-Scott}
  lenia_explore_r: {<<: *r, medium: lenia, button: Lenia}
