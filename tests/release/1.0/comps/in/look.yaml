# A comp that others include.
prism: 1
vars: {warmth: 1.5}
output: both
nodes:
  in: {type: input}
  extra: {type: input, optional: true}
  logo: {type: read, file: element.exr}
  under: {type: input, in: logo, optional: true}
  warm: {type: grade, in: in, gain: ["${warmth}", 1, 0.75]}
  more: {type: blend, a: extra, b: warm}
  both: {type: blend, a: under, b: more, mode: under}
