# A comp saved for release 1.0. Every later release must render it the same, so never change it.
prism: 1
frames: 1001-1003x2
fps: 24000/1001
size: [48, 32]
precision: float
vars: {shot: "010", show: {env: SHOW}, plate: null, out: null}
nodes:
  plate:  {type: read, file: "${plate}", missing: error, fix_nan: true, colorspace: raw}
  card:   {type: shape, box: [8, 6, 30, 20], color: [0.4, 0.2, 0.1, 0.5]}
  moved:  {type: transform, in: card, translate: [{keys: {1001: 0, 1005: 8}, interpolation: linear}, 3]}
  soft:   {type: blur, in: moved, radius: [3, 2], edge: black}
  warm:   &warm {type: Grade, in: soft, gain: [1.2, 1, 0.8], lift: 0.01, gamma: 1.05}
  unused: {<<: *warm, bypass: true}
  comp:   {type: blend, a: warm, b: plate, mode: over, mix: {expr: "clamp((frame - 1000) / 4, 0, 1)"}}
  out:
    type: write
    in: comp
    file: "${out}/${show}_${shot}.####.exr"
    depth: float
    compression: zips
    metadata: {note: "$$${frame:05}"}
