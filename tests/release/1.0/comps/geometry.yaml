# The nodes that move pixels, at their defaults and with their parameters set.
prism: 1
frames: 3
size: [10, 6]
precision: float
x-out: &out {type: write, depth: float}
nodes:
  plate: {type: read, file: in/plate.exr}
  element: {type: read, file: in/element.exr}
  matte: {type: read, file: in/matte.exr}
  soft: {type: read, file: in/soft.exr}
  wide: {type: read, file: in/wide.exr}
  moving: {type: read, file: in/moving.#.exr}
  transform_default: {type: transform, in: plate}
  transform_default_out: {<<: *out, in: transform_default, file: out/transform_default.exr}
  corner_pin_default: {type: corner_pin, in: plate}
  corner_pin_default_out: {<<: *out, in: corner_pin_default, file: out/corner_pin_default.exr}
  crop_default: {type: crop, in: plate}
  crop_default_out: {<<: *out, in: crop_default, file: out/crop_default.exr}
  flip_default: {type: flip, in: plate}
  flip_default_out: {<<: *out, in: flip_default, file: out/flip_default.exr}
  reformat_default: {type: reformat, in: plate}
  reformat_default_out: {<<: *out, in: reformat_default, file: out/reformat_default.exr}
  transform_set: {type: transform, in: element, translate: [0.5, 1.25], rotate: 20, scale: [1.2, 0.9], skew: [0.1, 0], center: [5, 2]}
  transform_set_out: {<<: *out, in: transform_set, file: out/transform_set.exr}
  transform_inverse: {type: transform, in: element, translate: [1, 0.5], rotate: -10, scale: 1.5, invert: true}
  transform_inverse_out: {<<: *out, in: transform_inverse, file: out/transform_inverse.exr}
  filter_nearest: {type: transform, in: element, translate: [0.3, 0.6], filter: nearest}
  filter_nearest_out: {<<: *out, in: filter_nearest, file: out/filter_nearest.exr}
  filter_linear: {type: transform, in: element, translate: [0.3, 0.6], filter: linear}
  filter_linear_out: {<<: *out, in: filter_linear, file: out/filter_linear.exr}
  filter_keys: {type: transform, in: element, translate: [0.3, 0.6], filter: keys}
  filter_keys_out: {<<: *out, in: filter_keys, file: out/filter_keys.exr}
  filter_mitchell: {type: transform, in: element, translate: [0.3, 0.6], filter: mitchell}
  filter_mitchell_out: {<<: *out, in: filter_mitchell, file: out/filter_mitchell.exr}
  filter_lanczos: {type: transform, in: element, translate: [0.3, 0.6], filter: lanczos}
  filter_lanczos_out: {<<: *out, in: filter_lanczos, file: out/filter_lanczos.exr}
  transform_clamped: {type: transform, in: element, translate: [0.3, 0.6], filter: lanczos, clamp: true}
  transform_clamped_out: {<<: *out, in: transform_clamped, file: out/transform_clamped.exr}
  transform_held: {type: transform, in: soft, translate: [1.5, -0.5], edge: hold}
  transform_held_out: {<<: *out, in: transform_held, file: out/transform_held.exr}
  transform_masked: {type: transform, in: plate, translate: [2, 0], mask: matte, mask_channel: g, invert_mask: true, mix: 0.75}
  transform_masked_out: {<<: *out, in: transform_masked, file: out/transform_masked.exr}
  streak_default: {type: transform, in: element, translate: [{expr: 6 * (frame - 3)}, 0], motion_blur: true}
  streak_default_out: {<<: *out, in: streak_default, file: out/streak_default.exr}
  streak_set: {type: transform, in: element, translate: [{expr: 6 * (frame - 3)}, 0], motion_blur: true, shutter: 1, shutter_offset: start, samples: 3}
  streak_set_out: {<<: *out, in: streak_set, file: out/streak_set.exr}
  half_way: {type: transform, in: element, translate: [0.5, 0]}
  joined: {type: transform, in: half_way, translate: [0.5, 1]}
  joined_out: {<<: *out, in: joined, file: out/joined.exr}
  pin_set: {type: corner_pin, in: soft, to: [[1, 0.5], [9, 1], [8.5, 5], [0.5, 6]]}
  pin_set_out: {<<: *out, in: pin_set, file: out/pin_set.exr}
  pin_inverse: {type: corner_pin, in: element, to: [[3, 0], [9, 0], [9, 4], [3, 4]], from: [[2, 1], [9, 0], [8, 5], [3, 4]], invert: true, filter: linear, clamp: true, edge: hold}
  pin_inverse_out: {<<: *out, in: pin_inverse, file: out/pin_inverse.exr}
  pin_streak: {type: corner_pin, in: element, to: [[{expr: 4 * frame - 12}, 0], [{expr: 4 * frame - 2}, 0], [{expr: 4 * frame - 2}, 6], [{expr: 4 * frame - 12}, 6]], motion_blur: true, shutter: 0.75, shutter_offset: end, samples: 2}
  pin_streak_out: {<<: *out, in: pin_streak, file: out/pin_streak.exr}
  crop_set: {type: crop, in: plate, box: [2, 0, 7, 4]}
  crop_set_out: {<<: *out, in: crop_set, file: out/crop_set.exr}
  crop_reformat: {type: crop, in: plate, box: [2, 0, 7, 4], reformat: true}
  crop_reformat_out: {<<: *out, in: crop_reformat, file: out/crop_reformat.exr}
  flip_horizontal: {type: flip, in: element, direction: horizontal}
  flip_horizontal_out: {<<: *out, in: flip_horizontal, file: out/flip_horizontal.exr}
  flip_both: {type: flip, in: element, direction: both}
  flip_both_out: {<<: *out, in: flip_both, file: out/flip_both.exr}
  reformat_fit: {type: reformat, in: plate, size: [6, 6], mode: fit}
  reformat_fit_out: {<<: *out, in: reformat_fit, file: out/reformat_fit.exr}
  reformat_fill: {type: reformat, in: plate, size: [6, 6], mode: fill}
  reformat_fill_out: {<<: *out, in: reformat_fill, file: out/reformat_fill.exr}
  reformat_distort: {type: reformat, in: plate, size: [6, 6], mode: distort}
  reformat_distort_out: {<<: *out, in: reformat_distort, file: out/reformat_distort.exr}
  reformat_letterbox: {type: reformat, in: plate, size: [6, 6], mode: letterbox}
  reformat_letterbox_out: {<<: *out, in: reformat_letterbox, file: out/reformat_letterbox.exr}
  reformat_none: {type: reformat, in: plate, size: [6, 6], mode: none}
  reformat_none_out: {<<: *out, in: reformat_none, file: out/reformat_none.exr}
  reformat_scale: {type: reformat, in: wide, scale: 0.5, filter: mitchell}
  reformat_scale_out: {<<: *out, in: reformat_scale, file: out/reformat_scale.exr}
  reformat_aspect: {type: reformat, in: wide, size: [8, 0], pixel_aspect: 1, filter: linear, clamp: true}
  reformat_aspect_out: {<<: *out, in: reformat_aspect, file: out/reformat_aspect.exr}
  places: {type: expression, r: "0.8 * x / width + 0.13", g: "0.9 * y / height + 0.02 * x / width", b: "0"}
  stmap_default: {type: stmap, in: plate, map: places}
  stmap_default_out: {<<: *out, in: stmap_default, file: out/stmap_default.exr}
  stmap_set: {type: stmap, in: plate, map: places, origin: top_left, filter: keys, clamp: true, edge: hold}
  stmap_set_out: {<<: *out, in: stmap_set, file: out/stmap_set.exr}
  sheet_default: {type: contact_sheet, in: [soft, plate]}
  sheet_default_out: {<<: *out, in: sheet_default, file: out/sheet_default.exr}
  sheet_set: {type: contact_sheet, in: [moving], size: [13, 9], columns: 2, rows: 2, gap: 1, frames: 1-5x2, filter: linear, clamp: true}
  sheet_set_out: {<<: *out, in: sheet_set, file: out/sheet_set.exr}
