# A first look at a render: CG balloons over their plate.
prism: 1
frames: 1012
size: [1280, 720]
output: look
nodes:
  plate: {type: read, file: footage/valley.exr}
  cg:    {type: read, file: footage/balloons.####.exr}

  # The haze lifts the balloons' blacks, and the sky's light creeps over their edges.
  hazy:  {type: grade, in: cg, lift: [0.022, 0.014, 0.02], unpremult: true}
  soft:  {type: blur, in: hazy, radius: 1.2}
  wrap:  {type: light_wrap, a: soft, b: plate, radius: 14, intensity: 0.4}
  comp:  {type: blend, a: wrap, b: plate, mode: over}

  look:  {type: include, file: look.yaml, in: comp}
  out:   {type: write, in: look, file: out/slap_comp.png, alpha: false}
