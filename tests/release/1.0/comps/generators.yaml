# The generators. The letters of the font are blocks on whole pixels, so every rasterizer draws them alike.
prism: 1
frames: 3
size: [10, 6]
precision: float
x-out: &out {type: write, depth: float}
nodes:
  plate: {type: read, file: in/plate.exr}
  element: {type: read, file: in/element.exr}
  matte: {type: read, file: in/matte.exr}
  constant_default: {type: constant}
  constant_default_out: {<<: *out, in: constant_default, file: out/constant_default.exr}
  checker_default: {type: checker}
  checker_default_out: {<<: *out, in: checker_default, file: out/checker_default.exr}
  noise_default: {type: noise}
  noise_default_out: {<<: *out, in: noise_default, file: out/noise_default.exr}
  radial_default: {type: radial}
  radial_default_out: {<<: *out, in: radial_default, file: out/radial_default.exr}
  ramp_default: {type: ramp}
  ramp_default_out: {<<: *out, in: ramp_default, file: out/ramp_default.exr}
  shape_default: {type: shape}
  shape_default_out: {<<: *out, in: shape_default, file: out/shape_default.exr}
  constant_set: {type: constant, color: [0.1, 0.2, 0.3, 0.5], size: [6, 4], pixel_aspect: 2}
  constant_set_out: {<<: *out, in: constant_set, file: out/constant_set.exr}
  constant_over: {type: constant, in: plate, color: [0.1, 0.2, 0.3, 0.5], mask: matte, mask_channel: g, invert_mask: true, mix: 0.75}
  constant_over_out: {<<: *out, in: constant_over, file: out/constant_over.exr}
  checker_set: {type: checker, boxsize: [2.5, 1.5], offset: [0.5, 1], color0: [0.1, 0.2, 0.3, 0.5], color1: [1, 0.5, 0.25], size: [6, 4], pixel_aspect: 2}
  checker_set_out: {<<: *out, in: checker_set, file: out/checker_set.exr}
  noise_fine: {type: noise, scale: 8}
  noise_fine_out: {<<: *out, in: noise_fine, file: out/noise_fine.exr}
  noise_set: {type: noise, mode: turbulence, scale: [12, 9], offset: [3, -2], z: 0.4, octaves: 2, lacunarity: 2.5, gain: 0.7, seed: 5, color0: [0.1, 0.2, 0.3, 0.5], color1: [1, 0.5, 0.25], size: [6, 4], pixel_aspect: 2}
  noise_set_out: {<<: *out, in: noise_set, file: out/noise_set.exr}
  radial_set: {type: radial, center: [2, 1.5], radius: [5, 2], softness: 0.6, falloff: linear, color0: [0.1, 0.2, 0.3, 0.5], color1: [1, 0.5, 0.25], size: [6, 4], pixel_aspect: 2}
  radial_set_out: {<<: *out, in: radial_set, file: out/radial_set.exr}
  ramp_set: {type: ramp, p0: [1, 0], p1: [5, 3], falloff: smooth, color0: [0.1, 0.2, 0.3, 0.5], color1: [1, 0.5, 0.25], size: [6, 4], pixel_aspect: 2}
  ramp_set_out: {<<: *out, in: ramp_set, file: out/ramp_set.exr}
  ramp_over: {type: ramp, in: element, mix: 0.5}
  ramp_over_out: {<<: *out, in: ramp_over, file: out/ramp_over.exr}
  checker_over: {type: checker, in: element, mix: 0.5}
  checker_over_out: {<<: *out, in: checker_over, file: out/checker_over.exr}
  radial_over: {type: radial, in: element, mix: 0.5}
  radial_over_out: {<<: *out, in: radial_over, file: out/radial_over.exr}
  noise_over: {type: noise, in: element, mix: 0.5}
  noise_over_out: {<<: *out, in: noise_over, file: out/noise_over.exr}
  rectangle: {type: shape, box: [-1, 1, 4, 3], color: [0.4, 0.2, 0.1, 0.5], size: [6, 4], pixel_aspect: 2}
  rectangle_out: {<<: *out, in: rectangle, file: out/rectangle.exr}
  rounded: {type: shape, box: [1, 1, 9, 5], corner_radius: 1.5, feather: 2}
  rounded_out: {<<: *out, in: rounded, file: out/rounded.exr}
  ellipse: {type: shape, in: plate, shape: ellipse, box: [2, 0, 8, 6], feather: 3}
  ellipse_out: {<<: *out, in: ellipse, file: out/ellipse.exr}
  polygon: {type: shape, points: [[1, 1], [8, 1], [8, 3], [4, 3], [4, 5], [1, 5]]}
  polygon_out: {<<: *out, in: polygon, file: out/polygon.exr}
  text_default: {type: text, text: L, font_file: in/blocks.ttf, size: [64, 80]}
  text_default_out: {<<: *out, in: text_default, file: out/text_default.exr}
  text_set: {type: text, text: "L${frame}\nI", font_file: in/blocks.ttf, font_size: 4, line_spacing: 1.5, align: right, valign: bottom, margin: 1, color: [1, 0.5, 0.25], background: [0, 0, 0.25, 0.5], padding: 1, size: [12, 12]}
  text_set_out: {<<: *out, in: text_set, file: out/text_set.exr}
  text_over: {type: text, in: plate, text: "I${meta:take}", font_file: in/blocks.ttf, font_size: 4, align: center, valign: center, position: [5, 3]}
  text_over_out: {<<: *out, in: text_over, file: out/text_over.exr}
  text_wide: {type: text, text: L, font_file: in/blocks.ttf, font_size: 8, position: [1, 0], size: [6, 8], pixel_aspect: 2}
  text_wide_out: {<<: *out, in: text_wide, file: out/text_wide.exr}
