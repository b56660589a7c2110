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
    goal: The program learns from what you select and pass over.
    saving: true
    stars: true
    going_back: true
    generations: 50
    locks: true
  paintings_style_ie:
    name: select
    method: style_ie
    medium: stylegan
    goal: Select paintings; their composition, shapes and colour are crossed.
    saving: true
    stars: true
    going_back: true
    generations: 50
    locks: true
  paintings_deep_ie:
    name: select
    method: deep_ie
    medium: stylegan
    goal: Select paintings; they are blended whole.
    saving: true
    stars: true
    going_back: true
    generations: 50
  biomorphs_dawkins: &dawkins
    name: select
    method: dawkins
    medium: biomorph
    goal: Select pictures; each child differs in one gene.
    saving: true
    stars: true
    going_back: true
    generations: 50
  batik_dawkins: {<<: *dawkins, medium: batik}
  gray_scott_dawkins: {<<: *dawkins, medium: gray_scott}
  lenia_dawkins: {<<: *dawkins, medium: lenia}
  paintings_variations: &variations
    name: select
    method: variations
    medium: stylegan
    goal: Select pictures; each child moves towards a random one.
    saving: true
    stars: true
    going_back: true
    generations: 50
  biomorphs_variations: {<<: *variations, medium: biomorph}
  batik_variations: {<<: *variations, medium: batik}
  gray_scott_variations: {<<: *variations, medium: gray_scott}
  lenia_variations: {<<: *variations, medium: lenia}

  # rate
  biomorphs_thompson: &thompson
    name: rate
    method: thompson
    medium: biomorph
    goal: Rate pictures; a model of your taste proposes the next.
  batik_thompson: {<<: *thompson, medium: batik}
  gray_scott_thompson: {<<: *thompson, medium: gray_scott}
  lenia_thompson: {<<: *thompson, medium: lenia}
  biomorphs_iga_t: &iga_t
    name: rate
    method: iga_t
    medium: biomorph
    goal: Give each picture a score.
  batik_iga_t: {<<: *iga_t, medium: batik}
  gray_scott_iga_t: {<<: *iga_t, medium: gray_scott}
  lenia_iga_t: {<<: *iga_t, medium: lenia}
  biomorphs_iga_iif: &iga_iif
    name: rate
    method: iga_iif
    medium: biomorph
    goal: Give each picture a range of scores.
  batik_iga_iif: {<<: *iga_iif, medium: batik}
  gray_scott_iga_iif: {<<: *iga_iif, medium: gray_scott}
  lenia_iga_iif: {<<: *iga_iif, medium: lenia}
  biomorphs_iga_nnisf: &iga_nnisf
    name: rate
    method: iga_nnisf
    medium: biomorph
    goal: Rate pictures until a network can rate for you.
  batik_iga_nnisf: {<<: *iga_nnisf, medium: batik}
  gray_scott_iga_nnisf: {<<: *iga_nnisf, medium: gray_scott}
  lenia_iga_nnisf: {<<: *iga_nnisf, medium: lenia}
  biomorphs_iga_bpfif: &iga_bpfif
    name: rate
    method: iga_bpfif
    medium: biomorph
    goal: Rate pictures; hesitation counts, and a network can take over.
    # Only a batik cloth has a layout and a tone to measure.
    style_weight: 1
    layout_weight: 0
  batik_iga_bpfif:
    name: rate
    method: iga_bpfif
    medium: batik
    goal: Rate cloths; hesitation and layout count, and a network can take over.
  gray_scott_iga_bpfif: {<<: *iga_bpfif, medium: gray_scott}
  lenia_iga_bpfif: {<<: *iga_bpfif, medium: lenia}

  # judge
  paintings_immune: &immune
    name: judge
    medium: stylegan
    goal: Reject what you dislike, and see less of its kind.
  biomorphs_immune: {<<: *immune, medium: biomorph}
  batik_immune: {<<: *immune, medium: batik}
  gray_scott_immune: {<<: *immune, medium: gray_scott}
  lenia_immune: {<<: *immune, medium: lenia}

  # explore
  biomorphs_explore_screened: &screened
    name: explore
    policy: screened
    medium: biomorph
    goal: Steer a search that predicts which samples will fit your sliders.
    goal_regions: []
    initial: 100
    samples: 500
  batik_explore_screened: {<<: *screened, medium: batik}
  gray_scott_explore_screened: {<<: *screened, medium: gray_scott}
  lenia_explore_screened: {<<: *screened, medium: lenia}
  biomorphs_explore_nrab: &nrab
    name: explore
    policy: nrab
    medium: biomorph
    goal: Steer a search with sliders.
    goal_regions: []
    initial: 100
    samples: 500
  batik_explore_nrab: {<<: *nrab, medium: batik}
  gray_scott_explore_nrab: {<<: *nrab, medium: gray_scott}
  lenia_explore_nrab: {<<: *nrab, medium: lenia}
  biomorphs_explore_nra: &nra
    name: explore
    policy: nra
    medium: biomorph
    goal: Watch a search for novelty along a few axes at a time.
    goal_regions: []
    initial: 100
    samples: 500
  batik_explore_nra: {<<: *nra, medium: batik}
  gray_scott_explore_nra: {<<: *nra, medium: gray_scott}
  lenia_explore_nra: {<<: *nra, medium: lenia}
  biomorphs_explore_n: &n
    name: explore
    policy: n
    medium: biomorph
    goal: Watch a search for novelty.
    goal_regions: []
    initial: 100
    samples: 500
  batik_explore_n: {<<: *n, medium: batik}
  gray_scott_explore_n: {<<: *n, medium: gray_scott}
  lenia_explore_n: {<<: *n, medium: lenia}
  biomorphs_explore_r: &r
    name: explore
    policy: r
    medium: biomorph
    goal: Browse random samples.
    goal_regions: []
    initial: 100
    samples: 500
  batik_explore_r: {<<: *r, medium: batik}
  gray_scott_explore_r: {<<: *r, medium: gray_scott}
  lenia_explore_r: {<<: *r, medium: lenia}
