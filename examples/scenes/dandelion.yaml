# A dandelion clock that sheds seeds before a badly lit green screen.
prism: 1
output: shot
nodes:
  # One seed points up from the middle. Red is the distance from its tuft, and green the angle there.
  polar: {type: expression, size: [900, 900], r: "hypot(x - 450, (y - 125) * 1.25)", g: "atan2(x - 450, (125 - y) * 1.25)"}
  hairs:
    type: expression
    in: polar
    rgb: 1
    a: "clamp(1.1 - abs(sin(g * 15)) * r / 15) * clamp((62 + 9 * sin(g * 47) - r) / 45) * smoothstep(1.9, 1.3, abs(g))"
  tuft:  {type: premult, in: hairs}
  near:  {type: crop, in: tuft, box: [375, 60, 525, 160]}
  stalk: {type: shape, in: near, box: [449.2, 125, 450.8, 350], color: [0.42, 0.38, 0.3, 0.55]}
  seed:  {type: shape, in: stalk, shape: ellipse, box: [445, 335, 455, 415], color: [0.1, 0.055, 0.025]}

  # Turns by multiples of the golden angle spread the seeds evenly.
  x2:   {type: include, file: twice.yaml, in: seed, vars: {rotate: 137.5, scale: 0.97}}
  x4:   {type: include, file: twice.yaml, in: x2, vars: {rotate: 275}}
  x8:   {type: include, file: twice.yaml, in: x4, vars: {rotate: 190, scale: 0.95}}
  x16:  {type: include, file: twice.yaml, in: x8, vars: {rotate: 20.1}}
  x32:  {type: include, file: twice.yaml, in: x16, vars: {rotate: 40.2, scale: 0.99}}
  x64:  {type: include, file: twice.yaml, in: x32, vars: {rotate: 80.5, scale: 0.9}}
  heart: {type: radial, in: x64, radius: 52, softness: 0.45, color1: [0.1, 0.06, 0.03]}

  # The tufts that point at the camera are stars, and form a spiral.
  around: {type: expression, size: [900, 900], r: "hypot(x - 450, y - 175)", g: "atan2(x - 450, 175 - y)"}
  rays:
    type: expression
    in: around
    rgb: 1
    a: "0.6 * clamp(1.1 - abs(sin(g * 12)) * r / 12) * clamp((56 + 9 * sin(g * 37) - r) / 50)"
  star: {type: premult, in: rays}
  s1:   {type: crop, in: star, box: [380, 105, 520, 245]}
  s2:   {type: transform, in: s1, translate: [0, 60]}
  s3:   {type: transform, in: s1, translate: [0, 135]}
  s4:   {type: transform, in: s1, translate: [0, 205]}
  out1: {type: include, file: twice.yaml, in: s1, vars: {rotate: 167, scale: 0.93}}
  out2: {type: include, file: twice.yaml, in: s2, vars: {rotate: 201, scale: 0.9}}
  out3: {type: blend, a: out1, b: out2}
  out4: {type: include, file: twice.yaml, in: out3, vars: {rotate: 88, scale: 0.97}}
  out5: {type: blend, a: s3, b: out4}
  out6: {type: include, file: twice.yaml, in: out5, vars: {rotate: 47, scale: 1.04}}
  out7: {type: blend, a: s4, b: out6}
  out8: {type: include, file: twice.yaml, in: out7, vars: {rotate: 112, scale: 0.95}}
  down: {type: include, file: twice.yaml, in: out8, vars: {rotate: 203, scale: 0.98}}
  clock: {type: blend, a: down, b: heart}

  # Red runs across the stem, from -1 to 1.
  stem: {type: expression, size: [900, 1400], r: "(x - 450 - 0.00012 * (y - 450) ^ 2) / (8 + y / 300)"}
  shaded:
    type: expression
    in: stem
    r: 0.07 + 0.2 * clamp(-r) ^ 2
    g: 0.045 + 0.12 * clamp(-r) ^ 2
    b: 0.02 + 0.04 * clamp(-r) ^ 2
    a: clamp((1 - abs(r)) * 6) * (y > 450)
  straw: {type: premult, in: shaded}
  plant: {type: blend, a: clock, b: straw}
  leaning: {type: transform, in: plant, center: [450, 1400], translate: [420, -520], scale: 0.58, rotate: 3, filter: linear}

  loose1: {type: transform, in: seed, center: [450, 200], scale: 0.45, rotate: 28, translate: [70, 20]}
  loose2: {type: transform, in: seed, center: [450, 200], scale: 0.36, rotate: 38, translate: [-110, -95]}
  loose3: {type: transform, in: seed, center: [450, 200], scale: 0.3, rotate: 15, translate: [-270, -40]}
  with1:  {type: blend, a: loose1, b: leaning}
  with2:  {type: blend, a: loose2, b: with1}
  with3:  {type: blend, a: loose3, b: with2}
  spill:  {type: grade, in: with3, gain: [0.8, 0.84, 0.7]}

  cloth:  {type: noise, scale: [240, 900], octaves: 3, color0: [0.042, 0.3, 0.06], color1: [0.05, 0.36, 0.075]}
  lamp:   {type: radial, center: [760, 330], radius: [1500, 1100]}
  screen: {type: exposure, in: cloth, stops: -0.3, mask: lamp, invert_mask: true}
  stand:  {type: shape, in: screen, points: [[38, -9], [60, -9], [74, 730], [50, 730]], feather: 5, color: 0.012}
  set:    {type: blend, a: spill, b: stand}
  framed: {type: crop, in: set}
  shot:   {type: grain, in: framed, amount: 0.01}
