# A picture, and a copy of it that is turned and scaled about the middle.
prism: 1
vars: {rotate: null, scale: 1}
output: both
nodes:
  in:   {type: input}
  copy: {type: transform, in: in, rotate: "${rotate}", scale: "${scale}", filter: linear}
  both: {type: blend, a: copy, b: in}
