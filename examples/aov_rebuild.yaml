# The render is put together again from its lights, to turn sunrise into dusk. A Cryptomatte picks the
# distant balloons for a grade of their own.
prism: 1
frames: 1012
size: [1280, 720]
nodes:
  render: {type: read, file: footage/balloons.####.exr}
  sky:    {type: layer, in: render, pick: sky}
  sun:    {type: layer, in: render, pick: sun}
  sheen:  {type: layer, in: render, pick: sheen}
  burner: {type: layer, in: render, pick: burner}

  # With these three bypassed, `rebuilt` is the render's own picture.
  cooler:   {type: grade, in: sky, gain: [0.35, 0.45, 0.7]}
  lower:    {type: exposure, in: sun, stops: [-2, -2.6, -2.4]}
  brighter: {type: exposure, in: burner, stops: 0.8}
  daylight: {type: blend, a: lower, b: cooler, mode: add, alpha: b}
  shiny:    {type: blend, a: sheen, b: daylight, mode: add, alpha: b}
  rebuilt:  {type: blend, a: brighter, b: shiny, mode: add, alpha: b}

  # Two of the three balloons, by name and by wildcard.
  others:   {type: cryptomatte, in: render, names: [balloon_mid, "*_far"]}
  distant:  {type: grade, in: rebuilt, gain: [0.45, 0.4, 0.55], lift: [0.03, 0.018, 0.04], unpremult: true, mask: others}

  plate: {type: read, file: footage/valley.exr}
  dusk:  {type: grade, in: plate, gain: [0.36, 0.27, 0.48]}
  hazy:  {type: grade, in: distant, lift: [0.007, 0.005, 0.012], unpremult: true}
  comp:  {type: blend, a: hazy, b: dusk}
  look:  {type: include, file: look.yaml, in: comp}
  out:   {type: write, in: look, file: out/aov_rebuild.png, alpha: false}
