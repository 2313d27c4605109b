# One pass of three balloons. In the last, each has a channel of its own.
prism: 1
vars: {pass: null}
output: all
nodes:
  frame: {type: constant}
  empty: {type: crop, in: frame, box: [0, 0, 0, 0]}
  far:
    type: include
    file: balloon.yaml
    vars: {pass: "${pass}", id: [0, 0, 1], x: 520, y: 176, scale: 0.085, cloth: [0.8, 0.4, 0.04], stripe: [0.6, 0.05, 0.03], band: [0.75, 0.7, 0.6]}
  middle:
    type: include
    file: balloon.yaml
    vars: {pass: "${pass}", id: [0, 1, 0], x: 650, y: 272, scale: 0.175, cloth: [0.03, 0.25, 0.45], stripe: [0.75, 0.7, 0.6], band: [0.8, 0.25, 0.03]}
  hero:
    type: include
    file: balloon.yaml
    vars: {pass: "${pass}", id: [1, 0, 0], x: 955, y: 208, scale: 0.54, cloth: [0.7, 0.04, 0.025], stripe: [0.85, 0.42, 0.03], band: [0.8, 0.72, 0.58]}
  one: {type: blend, a: far, b: empty}
  two: {type: blend, a: middle, b: one}
  all: {type: blend, a: hero, b: two}
