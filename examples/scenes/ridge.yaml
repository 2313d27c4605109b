# A mountain ridge whose foot is lost in mist, painted over what lies behind it.
prism: 1
vars: {seed: null, foot: null, rise: null, span: null, trees: 0, rock: null, mist: null}
output: ridge
nodes:
  in:    {type: input}
  peaks: {type: noise, size: [1280, 1], mode: turbulence, scale: ["${span}", 1e7], octaves: 7, gain: 0.46, seed: "${seed}"}
  firs:  {type: noise, size: [1280, 1], mode: turbulence, scale: [7, 1e7], octaves: 2, seed: "${seed}"}
  wisps: {type: noise, scale: [260, 45], octaves: 4, seed: "${seed}"}
  line:  {type: expression, in: peaks, in2: firs, rgb: "${foot} - ${rise} * (1 - r) + ${trees} * r2"}
  crest: {type: reformat, in: line, mode: distort, filter: nearest}
  solid: {type: expression, in: crest, a: "clamp((y - r) / 1.5 + 0.5)"}
  foggy:
    type: expression
    in: solid
    in2: wisps
    a: "a * clamp((y - ${foot}) / ${rise} * 0.6 + 0.5 + 1.1 * (r2 - 0.5)) ^ 2"
  rock:  {type: constant, in: in, color: "${rock}", mask: solid}
  ridge: {type: constant, in: rock, color: "${mist}", mask: foggy}
