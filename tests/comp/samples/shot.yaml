#warm.gain=[1.5, 1, 0.5, 1]
# A comp with a little of everything, which reads no file. The line above is for the fuzzer.
prism: 1
frames: 1001-1002
fps: 24000/1001
size: [8, 4]
vars: {shot: sh010, self: none, amount: 0.25, home: {env: PRISM_SAMPLE_HOME, default: out}}
x-look: &look {type: grade, gamma: 1.0, unpremult: true}
nodes:
  plate: {type: constant, color: [0.25, 0.5, 0.125, 1]}
  soft:
    type: blur
    in: plate
    radius:
      keys: {1001: 0, 1050: [30, 10]}
      interpolation: smooth
  warm:
    <<: *look
    in: soft
    gain:
      - 2
      - 1   # green stays
      - 0.5
    offset: "${amount}"
  comp: {type: blend, a: warm, b: plate, mode: over, mix: {expr: "clamp((frame - 1000) / 2, 0, 1)"}}
  out:
    type: write
    in: comp
    file: "${home}/${shot} é.####.exr"
    layers: {plate: plate, soft: {in: soft, channels: [Z], depth: float}}
    metadata:
      note: |
        Frame ${frame:04} costs $$5
