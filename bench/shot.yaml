# The `shot` workload: a keyed actor and four CG layers with moving data windows, over a plate.
prism: 1
vars: {footage: null, output: null}
nodes:
  plate:   {type: read, file: "${footage}/plate.####.exr"}
  screen:  {type: read, file: "${footage}/screen.####.exr"}
  cg1:     {type: read, file: "${footage}/cg1.####.exr"}
  cg2:     {type: read, file: "${footage}/cg2.####.exr"}
  cg3:     {type: read, file: "${footage}/cg3.####.exr"}
  cg4:     {type: read, file: "${footage}/cg4.####.exr"}

  cool:    {type: grade, in: plate, gain: [0.9, 0.95, 1.1], gamma: 0.95}
  faded:   {type: saturation, in: cool, saturation: 0.85}

  hazy:    {type: grade, in: cg1, lift: 0.02, unpremult: true}
  distant: {type: defocus, in: hazy, radius: 12}
  first:   {type: blend, a: distant, b: faded}

  warm:    {type: grade, in: cg2, gain: [1.2, 1, 0.8], gamma: 1.05, unpremult: true}
  tracked: {type: transform, in: warm, rotate: {keys: {1: 3, 100: 12}}, scale: 1.1, translate: [-40.5, 22.25]}
  second:  {type: blend, a: tracked, b: first}

  hot:     {type: exposure, in: cg3, stops: 1.5}
  halo:    {type: glow, in: hot, radius: 100}
  third:   {type: blend, a: halo, b: second, mode: screen}

  key:     {type: chroma_key, in: screen, screen: [0.05, 0.5, 0.08], clip_black: 0.05, clip_white: 0.95}
  despill: {type: despill, in: key}
  matched: {type: grade, in: despill, gain: [1.05, 1, 0.95], lift: 0.005, unpremult: true}
  wrap:    {type: light_wrap, a: matched, b: third, radius: 40, intensity: 0.5}
  actor:   {type: blend, a: wrap, b: third}

  tinted:  {type: hue, in: cg4, rotate: 20}
  soft:    {type: blur, in: tinted, radius: 4}
  fourth:  {type: blend, a: soft, b: actor}

  middle:  {type: radial, size: [3840, 2160], radius: [3000, 2000]}
  corners: {type: exposure, in: fourth, stops: -0.7, mask: middle, invert_mask: true}
  look:    {type: lut, in: corners, file: "${footage}/look.cube", colorspace: acescct}
  title:   {type: text, in: look, text: sh010_comp_v003, background: [0, 0, 0, 0.5]}
  counter: {type: text, in: title, text: "${timecode}  ${frame:04}", align: right, valign: bottom}
  out:     {type: write, in: counter, file: "${output}", depth: half}
