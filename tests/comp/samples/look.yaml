# A look to include. Given itself as `self`, it is a loop.
prism: 1
vars: {self: missing.yaml, gain: [2, 1, 1]}
output: warm
nodes:
  in: {type: input}
  matte: {type: input, optional: true}
  again: {type: include, file: "${self}", in: in, vars: {gain: 3}}
  warm: {type: grade, in: again, mask: matte, gain: "${gain}"}
