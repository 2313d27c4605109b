# The look that the examples share: bloom, a vignette, a film-like shoulder and grain.
prism: 1
output: grain
nodes:
  in:       {type: input}
  bloom:    {type: glow, in: in, radius: 140, threshold: 1, intensity: 0.5, layers: 4}
  clear:    {type: expression, in: in, rgb: 0, a: 0}
  middle:   {type: radial, in: clear, radius: [1050, 720], softness: 0.75}
  vignette: {type: exposure, in: bloom, stops: -0.7, mask: middle, invert_mask: true}
  tone:     {type: curves, in: vignette, master: [[0, 0], [0.05, 0.042], [0.18, 0.19], [0.5, 0.55], [1, 0.83], [2, 0.97], [4, 1]], extrapolation: hold}
  grain:    {type: grain, in: tone, amount: 0.018, size: 1.3}
