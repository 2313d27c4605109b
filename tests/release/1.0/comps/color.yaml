# The colour nodes, at their defaults and with their parameters set.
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
  grade_default: {type: grade, in: plate}
  grade_default_out: {<<: *out, in: grade_default, file: out/grade_default.exr}
  cdl_default: {type: cdl, in: plate}
  cdl_default_out: {<<: *out, in: cdl_default, file: out/cdl_default.exr}
  clamp_default: {type: clamp, in: plate}
  clamp_default_out: {<<: *out, in: clamp_default, file: out/clamp_default.exr}
  color_matrix_default: {type: color_matrix, in: plate}
  color_matrix_default_out: {<<: *out, in: color_matrix_default, file: out/color_matrix_default.exr}
  colorspace_default: {type: colorspace, in: plate}
  colorspace_default_out: {<<: *out, in: colorspace_default, file: out/colorspace_default.exr}
  curves_default: {type: curves, in: plate}
  curves_default_out: {<<: *out, in: curves_default, file: out/curves_default.exr}
  exposure_default: {type: exposure, in: plate}
  exposure_default_out: {<<: *out, in: exposure_default, file: out/exposure_default.exr}
  expression_default: {type: expression, in: plate}
  expression_default_out: {<<: *out, in: expression_default, file: out/expression_default.exr}
  grain_default: {type: grain, in: plate}
  grain_default_out: {<<: *out, in: grain_default, file: out/grain_default.exr}
  hue_default: {type: hue, in: plate}
  hue_default_out: {<<: *out, in: hue_default, file: out/hue_default.exr}
  invert_default: {type: invert, in: plate}
  invert_default_out: {<<: *out, in: invert_default, file: out/invert_default.exr}
  premult_default: {type: premult, in: plate}
  premult_default_out: {<<: *out, in: premult_default, file: out/premult_default.exr}
  unpremult_default: {type: unpremult, in: plate}
  unpremult_default_out: {<<: *out, in: unpremult_default, file: out/unpremult_default.exr}
  saturation_default: {type: saturation, in: plate}
  saturation_default_out: {<<: *out, in: saturation_default, file: out/saturation_default.exr}
  shuffle_default: {type: shuffle, in: plate}
  shuffle_default_out: {<<: *out, in: shuffle_default, file: out/shuffle_default.exr}
  grade_set: {type: grade, in: plate, blackpoint: 0.05, whitepoint: [1.1, 1, 0.9], lift: 0.02, gain: [1.2, 1, 0.8, 0.9], multiply: 1.1, offset: 0.01, gamma: 0.8, clamp_black: true, clamp_white: true}
  grade_set_out: {<<: *out, in: grade_set, file: out/grade_set.exr}
  grade_masked: {type: grade, in: plate, gain: 2, lift: 0.1, unpremult: true, mask: matte, mask_channel: g, invert_mask: true, mix: 0.75}
  grade_masked_out: {<<: *out, in: grade_masked, file: out/grade_masked.exr}
  grade_mask_alpha: {type: grade, in: element, offset: 0.25, mask: matte}
  grade_mask_alpha_out: {<<: *out, in: grade_mask_alpha, file: out/grade_mask_alpha.exr}
  grade_bypassed: {type: grade, in: element, gain: 2, bypass: true}
  grade_bypassed_out: {<<: *out, in: grade_bypassed, file: out/grade_bypassed.exr}
  cdl_set: {type: cdl, in: plate, slope: [1.2, 1, 0.8], offset: 0.02, power: 1.2, saturation: 0.7, clamp: true}
  cdl_set_out: {<<: *out, in: cdl_set, file: out/cdl_set.exr}
  cdl_file: {type: cdl, in: soft, file: in/grades.ccc, id: sh010, colorspace: acescct}
  cdl_file_out: {<<: *out, in: cdl_file, file: out/cdl_file.exr}
  cdl_inverse: {type: cdl, in: soft, file: in/grades.ccc, id: 0, inverse: true}
  cdl_inverse_out: {<<: *out, in: cdl_inverse, file: out/cdl_inverse.exr}
  clamp_set: {type: clamp, in: plate, minimum: 0.25, maximum: 0.75, clamp_white: false, channels: rgb}
  clamp_set_out: {<<: *out, in: clamp_set, file: out/clamp_set.exr}
  clamp_green: {type: clamp, in: plate, maximum: 0.5, clamp_black: false, channels: g}
  clamp_green_out: {<<: *out, in: clamp_green, file: out/clamp_green.exr}
  matrix_set: {type: color_matrix, in: element, matrix: [[0.8, 0.1, 0.1], [0.2, 0.7, 0], [0, 0.3, 0.9]], offset: [0.1, 0, -0.1]}
  matrix_set_out: {<<: *out, in: matrix_set, file: out/matrix_set.exr}
  matrix_inverse: {type: color_matrix, in: element, matrix: [[0.8, 0.1, 0.1], [0.2, 0.7, 0], [0, 0.3, 0.9]], offset: [0.1, 0, -0.1], invert: true}
  matrix_inverse_out: {<<: *out, in: matrix_inverse, file: out/matrix_inverse.exr}
  to_srgb: {type: colorspace, in: element, to: srgb}
  to_srgb_out: {<<: *out, in: to_srgb, file: out/to_srgb.exr}
  to_rec709: {type: colorspace, in: element, to: rec709}
  to_rec709_out: {<<: *out, in: to_rec709, file: out/to_rec709.exr}
  to_display_p3: {type: colorspace, in: element, to: display_p3}
  to_display_p3_out: {<<: *out, in: to_display_p3, file: out/to_display_p3.exr}
  to_lin_p3: {type: colorspace, in: element, to: lin_p3}
  to_lin_p3_out: {<<: *out, in: to_lin_p3, file: out/to_lin_p3.exr}
  to_lin_rec2020: {type: colorspace, in: element, to: lin_rec2020}
  to_lin_rec2020_out: {<<: *out, in: to_lin_rec2020, file: out/to_lin_rec2020.exr}
  to_acescg: {type: colorspace, in: element, to: acescg}
  to_acescg_out: {<<: *out, in: to_acescg, file: out/to_acescg.exr}
  to_aces2065-1: {type: colorspace, in: element, to: aces2065-1}
  to_aces2065-1_out: {<<: *out, in: to_aces2065-1, file: out/to_aces2065-1.exr}
  to_acescct: {type: colorspace, in: element, to: acescct}
  to_acescct_out: {<<: *out, in: to_acescct, file: out/to_acescct.exr}
  from_srgb: {type: colorspace, in: element, from: srgb, to: acescg, unpremult: true}
  from_srgb_out: {<<: *out, in: from_srgb, file: out/from_srgb.exr}
  curves_smooth: {type: curves, in: plate, master: [[0, 0], [0.4, 0.6], [1, 1]], r: [[0, 0.1], [1, 0.9]], a: [[0, 0], [1, 0.5]]}
  curves_smooth_out: {<<: *out, in: curves_smooth, file: out/curves_smooth.exr}
  curves_linear: {type: curves, in: plate, g: [[0, 0], [0.4, 0.6], [1, 1]], b: [[0, 1], [1, 0]], interpolation: linear, extrapolation: hold}
  curves_linear_out: {<<: *out, in: curves_linear, file: out/curves_linear.exr}
  display_default: {type: display, in: soft}
  display_default_out: {<<: *out, in: display_default, file: out/display_default.exr}
  display_set: {type: display, in: soft, display: display_p3, view: standard, from: lin_p3}
  display_set_out: {<<: *out, in: display_set, file: out/display_set.exr}
  display_raw: {type: display, in: element, view: raw}
  display_raw_out: {<<: *out, in: display_raw, file: out/display_raw.exr}
  exposure_set: {type: exposure, in: element, stops: [1, -0.5, 0.25, -1]}
  exposure_set_out: {<<: *out, in: exposure_set, file: out/exposure_set.exr}
  expression_set: {type: expression, in: plate, in2: element, rgb: "c * c2 + a2", g: "x / width + y / height", a: "r > 0.5 ? frame / 4 : time"}
  expression_set_out: {<<: *out, in: expression_set, file: out/expression_set.exr}
  expression_alone: {type: expression, size: [6, 4], pixel_aspect: 2, r: "sin(x) * cos(y) + pixel_aspect", b: "smoothstep(0, fps, x * y) + mod(-x, 4) + hypot(x, y)"}
  expression_alone_out: {<<: *out, in: expression_alone, file: out/expression_alone.exr}
  grain_set: {type: grain, in: element, amount: [0.2, 0.1, 0.3], black: 0.05, size: 2.5, saturation: 1, seed: 7, animate: false}
  grain_set_out: {<<: *out, in: grain_set, file: out/grain_set.exr}
  hue_set: {type: hue, in: element, rotate: 50}
  hue_set_out: {<<: *out, in: hue_set, file: out/hue_set.exr}
  hue_average: {type: hue, in: element, rotate: -120, luminance: average}
  hue_average_out: {<<: *out, in: hue_average, file: out/hue_average.exr}
  invert_colors: {type: invert, in: element, channels: rgb, unpremult: true}
  invert_colors_out: {<<: *out, in: invert_colors, file: out/invert_colors.exr}
  lut_1d: {type: lut, in: plate, file: in/curve.cube}
  lut_1d_out: {<<: *out, in: lut_1d, file: out/lut_1d.exr}
  lut_3d: {type: lut, in: soft, file: in/look.cube, colorspace: acescct, result_colorspace: rec709}
  lut_3d_out: {<<: *out, in: lut_3d, file: out/lut_3d.exr}
  saturation_set: {type: saturation, in: element, saturation: 1.5}
  saturation_set_out: {<<: *out, in: saturation_set, file: out/saturation_set.exr}
  saturation_rec2020: {type: saturation, in: element, saturation: 0.25, luminance: rec2020}
  saturation_rec2020_out: {<<: *out, in: saturation_rec2020, file: out/saturation_rec2020.exr}
  saturation_acescg: {type: saturation, in: element, saturation: 0.25, luminance: acescg}
  saturation_acescg_out: {<<: *out, in: saturation_acescg, file: out/saturation_acescg.exr}
  shuffle_set: {type: shuffle, in: element, in2: matte, r: b2, g: a, b: "0", a: r2}
  shuffle_set_out: {<<: *out, in: shuffle_set, file: out/shuffle_set.exr}
  shuffle_one: {type: shuffle, in: element, r: g, a: "1"}
  shuffle_one_out: {<<: *out, in: shuffle_one, file: out/shuffle_one.exr}
