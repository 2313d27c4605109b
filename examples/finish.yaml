# A finished shot: CG and a green-screen element go into a hand-held plate. Track the plate first:
#
#     prism track footage/handheld.####.exr --reference 1012 --size 96 --point 512,392 --point 840,330 --output out/ridges.json
prism: 1
size: [1280, 720]
nodes:
  plate:  {type: read, file: footage/handheld.####.exr}
  clean:  {type: denoise, in: plate, noise: 0.004, response: 1, size: 1.5}

  # A soft shape rides on the track, and warms the mist under the sun.
  mist:
    type: roto
    track: out/ridges.json
    shapes:
      - feather: 110
        falloff: smooth
        points:
          - {at: [170, 440], in: [0, 30], out: [0, -30]}
          - {at: [380, 385], in: [-90, 0], out: [90, 0]}
          - {at: [620, 450], in: [0, -30], out: [0, 30]}
          - {at: [390, 490], in: [110, 0], out: [-110, 0]}
  warm:   {type: grade, in: clean, gain: [1.4, 1.15, 0.95], mask: mist}

  # The balloons take the camera's motion, and are blurred along their own.
  cg:     {type: read, file: footage/balloons.####.exr}
  hazy:   {type: grade, in: cg, lift: [0.022, 0.014, 0.02], unpremult: true}
  placed: {type: transform, in: hazy, scale: 0.62, center: [0, 0], translate: [-60, 10], track: out/ridges.json, motion_blur: true}
  scene:  {type: blend, a: placed, b: warm}

  # The ground comes nearer towards the bottom of the frame. The focus is on the dandelion.
  depth:  {type: expression, in: plate, r: "y < 400 ? 1000 : 1000 / (1 + (y - 400))"}
  lens:   {type: depth_defocus, in: scene, depth: depth, focus: 1, radius: 2.5, blades: 7}

  # The screen is unevenly lit, so the dandelion is keyed against a clean plate. A shape takes the light stand out.
  screen: {type: read, file: footage/dandelion.exr}
  stand:  {type: roto, shapes: [{feather: 12, points: [{at: [-20, -20]}, {at: [95, -20]}, {at: [95, 740]}, {at: [-20, 740]}]}]}
  empty:  {type: clean_plate, in: screen, holdout: stand, screen: [0.044, 0.31, 0.064], radius: 300}
  key:    {type: chroma_key, in: screen, clean_plate: empty, outside: stand, clip_black: 0.02, clip_white: 0.95}
  spill:  {type: despill, in: key, balance: 0.7, replace: 0.5}
  lit:    {type: grade, in: spill, gain: [1.3, 1.02, 0.85]}
  swayed: {type: transform, in: lit, scale: 0.8, center: [800, 730], translate: [170, 20], rotate: {expr: "1.5 * sin(frame / 6)"}, track: out/ridges.json, motion_blur: true}
  wrap:   {type: light_wrap, a: swayed, b: lens, radius: 14, intensity: 0.5}
  merged: {type: blend, a: wrap, b: lens}
  seated: {type: edge_blur, in: merged, matte: swayed, radius: 1.2}

  framed: {type: crop, in: seated}
  barrel: {type: lens_distort, in: framed, k1: 0.02, edge: hold}
  look:   {type: include, file: look.yaml, in: barrel}
  out:    {type: write, in: look, file: out/finish.####.png, alpha: false}
