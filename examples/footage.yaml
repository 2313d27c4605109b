# Paints the footage that the other examples read.
prism: 1
frames: 1001-1024
size: [1280, 720]
nodes:
  valley: {type: include, file: scenes/valley.yaml}
  plate:  {type: write, in: valley, file: footage/valley.exr, depth: half, frames: 1012}

  sky:    {type: include, file: scenes/flight.yaml, vars: {pass: 0}}
  sun:    {type: include, file: scenes/flight.yaml, vars: {pass: 1}}
  sheen:  {type: include, file: scenes/flight.yaml, vars: {pass: 2}}
  burner: {type: include, file: scenes/flight.yaml, vars: {pass: 3}}
  ids:    {type: include, file: scenes/flight.yaml, vars: {pass: 4}}
  lit:    {type: blend, a: sun, b: sky, mode: add, alpha: b}
  shiny:  {type: blend, a: sheen, b: lit, mode: add, alpha: b}
  beauty: {type: blend, a: burner, b: shiny, mode: add, alpha: b}

  # A Cryptomatte holds pairs of ID and coverage. An ID is the MurmurHash3 of a name, read as a float.
  # The balloons never overlap, so one pair is enough.
  ranks:
    type: expression
    in: ids
    r: "r > 0 ? 8.85905347e+34 : g > 0 ? -2.52155602e+30 : b > 0 ? 8.10359198e+23 : 0"
    g: "max(r, g, b, 0)"
    b: 0
    a: 0
  cg:
    type: write
    in: beauty
    file: footage/balloons.####.exr
    depth: half
    layers: {sky: sky, sun: sun, sheen: sheen, burner: burner, CryptoObject00: {in: ranks, depth: float}}
    metadata:
      cryptomatte/3ae39a5/name: CryptoObject
      cryptomatte/3ae39a5/hash: MurmurHash3_32
      cryptomatte/3ae39a5/conversion: uint32_to_float32
      cryptomatte/3ae39a5/manifest: '{"balloon_hero": "79887ece", "balloon_mid": "f1fe9cb2", "balloon_far": "672b99a9"}'

  # Two finished shots, for the daily.
  wide:   {type: blend, a: beauty, b: valley}
  sh010:  {type: write, in: wide, file: footage/sh010.####.exr, depth: half}
  closer: {type: crop, in: wide, box: [480, 45, 1280, 495], reformat: true}
  sh020:  {type: write, in: closer, file: footage/sh020.####.exr, depth: half, frames: 1007-1018}

  # The valley through a hand-held camera, for tracking.
  shaken:   {type: transform, in: valley, scale: 1.08, rotate: {expr: "0.5 * sin(frame / 5)"}, translate: [{expr: "14 * sin(frame / 7)"}, {expr: "8 * cos(frame / 4)"}]}
  noisy:    {type: grain, in: shaken, amount: 0.02}
  framed:   {type: crop, in: noisy}
  handheld: {type: write, in: framed, file: footage/handheld.####.exr, depth: half}

  dandelion: {type: include, file: scenes/dandelion.yaml}
  screen:    {type: write, in: dandelion, file: footage/dandelion.exr, depth: half, frames: 1012}
