# The time nodes, missing frames, keys, expressions and variables.
prism: 1
frames: 3
size: [10, 6]
precision: float
fps: 25
vars: {level: 0.75, shot: {env: SHOT}}
x-out: &out {type: write, depth: float}
nodes:
  moving: {type: read, file: in/moving.#.exr}
  time_offset_default: {type: time_offset, in: moving}
  time_offset_default_out: {<<: *out, in: time_offset_default, file: out/time_offset_default.exr}
  frame_blend_default: {type: frame_blend, in: moving}
  frame_blend_default_out: {<<: *out, in: frame_blend_default, file: out/frame_blend_default.exr}
  delayed: {type: time_offset, in: moving, offset: 2}
  delayed_out: {<<: *out, in: delayed, file: out/delayed.exr}
  held: {type: frame_hold, in: moving, frame: 5}
  held_out: {<<: *out, in: held, file: out/held.exr}
  stepped: {type: frame_hold, in: moving, frame: 0, increment: 2}
  stepped_out: {<<: *out, in: stepped, file: out/stepped.exr}
  blended: {type: frame_blend, in: moving, before: 4, after: 0, mix: 0.5}
  blended_out: {<<: *out, in: blended, file: out/blended.exr}
  missing_hold: {type: read, file: in/gaps.#.exr, missing: hold}
  missing_hold_out: {<<: *out, in: missing_hold, file: out/missing_hold.exr}
  missing_black: {type: read, file: in/gaps.#.exr, missing: black}
  missing_black_out: {<<: *out, in: missing_black, file: out/missing_black.exr}
  nearest: {type: read, file: in/gaps.%d.exr, missing: nearest}
  missing_nearest: {type: time_offset, in: nearest, offset: -1}
  missing_nearest_out: {<<: *out, in: missing_nearest, file: out/missing_nearest.exr}
  keyed: {type: constant, size: 1, color: [{keys: {1: 0, 9: 1}}, {keys: {1: 0, 4: 1, 9: 3}, interpolation: smooth}, {keys: {1: 0.25, 9: 1}, interpolation: step}, {keys: {5: 0.5, 9: 1}}]}
  keyed_now: {type: input, in: keyed}
  keyed_now_out: {<<: *out, in: keyed_now, file: out/keyed_now.exr}
  keyed_later: {type: time_offset, in: keyed, offset: -3}
  keyed_later_out: {<<: *out, in: keyed_later, file: out/keyed_later.exr}
  formulas: {type: constant, size: 1, color: [{expr: "time * fps + sin(pi / frame) ^ 2"}, {expr: "lerp(1, 2, fract(frame / 4)) + round(-2.5) % 2"}, {expr: "frame > 2 && !(frame == 4) ? atan2(1, frame) : 0"}, "${level}"]}
  formulas_out: {<<: *out, in: formulas, file: out/formulas.exr}
  tokens: {type: write, in: keyed, file: "out/${shot}.${frame:03}.exr", metadata: {note: "${timecode} $$"}}
  padded: {type: write, in: keyed, file: out/padded.$F4.exr}
  at_signs: {type: write, in: keyed, file: out/at_signs.@@.exr}
  not_now: {type: write, in: keyed, frames: 4-9, file: out/not_now.#.exr}
