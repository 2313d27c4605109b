# Every way to put pictures together, and includes.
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
  screen: {type: read, file: in/screen.exr}
  blend_default: {type: blend, a: element, b: plate}
  blend_default_out: {<<: *out, in: blend_default, file: out/blend_default.exr}
  blend_under: {type: blend, a: element, b: matte, mode: under}
  blend_under_out: {<<: *out, in: blend_under, file: out/blend_under.exr}
  blend_add: {type: blend, a: element, b: matte, mode: add}
  blend_add_out: {<<: *out, in: blend_add, file: out/blend_add.exr}
  blend_subtract: {type: blend, a: element, b: matte, mode: subtract}
  blend_subtract_out: {<<: *out, in: blend_subtract, file: out/blend_subtract.exr}
  blend_multiply: {type: blend, a: element, b: matte, mode: multiply}
  blend_multiply_out: {<<: *out, in: blend_multiply, file: out/blend_multiply.exr}
  blend_divide: {type: blend, a: element, b: matte, mode: divide}
  blend_divide_out: {<<: *out, in: blend_divide, file: out/blend_divide.exr}
  blend_screen: {type: blend, a: element, b: matte, mode: screen}
  blend_screen_out: {<<: *out, in: blend_screen, file: out/blend_screen.exr}
  blend_overlay: {type: blend, a: element, b: matte, mode: overlay}
  blend_overlay_out: {<<: *out, in: blend_overlay, file: out/blend_overlay.exr}
  blend_min: {type: blend, a: element, b: matte, mode: min}
  blend_min_out: {<<: *out, in: blend_min, file: out/blend_min.exr}
  blend_max: {type: blend, a: element, b: matte, mode: max}
  blend_max_out: {<<: *out, in: blend_max, file: out/blend_max.exr}
  blend_difference: {type: blend, a: element, b: matte, mode: difference}
  blend_difference_out: {<<: *out, in: blend_difference, file: out/blend_difference.exr}
  blend_average: {type: blend, a: element, b: matte, mode: average}
  blend_average_out: {<<: *out, in: blend_average, file: out/blend_average.exr}
  blend_in: {type: blend, a: element, b: matte, mode: in}
  blend_in_out: {<<: *out, in: blend_in, file: out/blend_in.exr}
  blend_out: {type: blend, a: element, b: matte, mode: out}
  blend_out_out: {<<: *out, in: blend_out, file: out/blend_out.exr}
  blend_atop: {type: blend, a: element, b: matte, mode: atop}
  blend_atop_out: {<<: *out, in: blend_atop, file: out/blend_atop.exr}
  blend_xor: {type: blend, a: element, b: matte, mode: xor}
  blend_xor_out: {<<: *out, in: blend_xor, file: out/blend_xor.exr}
  blend_mask: {type: blend, a: element, b: matte, mode: mask}
  blend_mask_out: {<<: *out, in: blend_mask, file: out/blend_mask.exr}
  blend_stencil: {type: blend, a: element, b: matte, mode: stencil}
  blend_stencil_out: {<<: *out, in: blend_stencil, file: out/blend_stencil.exr}
  blend_matte: {type: blend, a: element, b: matte, mode: matte}
  blend_matte_out: {<<: *out, in: blend_matte, file: out/blend_matte.exr}
  blend_copy: {type: blend, a: element, b: matte, mode: copy}
  blend_copy_out: {<<: *out, in: blend_copy, file: out/blend_copy.exr}
  blend_disjoint_over: {type: blend, a: element, b: matte, mode: disjoint_over}
  blend_disjoint_over_out: {<<: *out, in: blend_disjoint_over, file: out/blend_disjoint_over.exr}
  blend_conjoint_over: {type: blend, a: element, b: matte, mode: conjoint_over}
  blend_conjoint_over_out: {<<: *out, in: blend_conjoint_over, file: out/blend_conjoint_over.exr}
  blend_a: {type: blend, a: element, b: plate, mode: add, alpha: a, bbox: a}
  blend_a_out: {<<: *out, in: blend_a, file: out/blend_a.exr}
  blend_b: {type: blend, a: element, b: plate, mode: add, alpha: b, bbox: b}
  blend_b_out: {<<: *out, in: blend_b, file: out/blend_b.exr}
  blend_both: {type: blend, a: element, b: plate, mode: add, alpha: union, bbox: intersection}
  blend_both_out: {<<: *out, in: blend_both, file: out/blend_both.exr}
  blend_masked: {type: blend, a: element, b: plate, mask: matte, mask_channel: g, invert_mask: true, mix: 0.75}
  blend_masked_out: {<<: *out, in: blend_masked, file: out/blend_masked.exr}
  depth_default: {type: depth_merge, a: element, b: plate, a_depth: matte, b_depth: soft}
  depth_default_out: {<<: *out, in: depth_default, file: out/depth_default.exr}
  depth_set: {type: depth_merge, a: element, b: plate, a_depth: matte, b_depth: soft, depth_channel: g, inverse: true, softness: 0.3}
  depth_set_out: {<<: *out, in: depth_set, file: out/depth_set.exr}
  dissolve_default: {type: dissolve, in: [element, plate]}
  dissolve_default_out: {<<: *out, in: dissolve_default, file: out/dissolve_default.exr}
  dissolve_set: {type: dissolve, in: [soft, element, plate], which: 1.25}
  dissolve_set_out: {<<: *out, in: dissolve_set, file: out/dissolve_set.exr}
  switch_default: {type: switch, in: [element, plate]}
  switch_default_out: {<<: *out, in: switch_default, file: out/switch_default.exr}
  absent: {type: read, file: in/absent.exr}
  switch_set: {type: switch, in: [absent, element, matte], which: {keys: {1: 0, 3: 2}, interpolation: step}}
  switch_set_out: {<<: *out, in: switch_set, file: out/switch_set.exr}
  include_default: {type: include, in: plate, file: in/look.yaml}
  include_default_out: {<<: *out, in: include_default, file: out/include_default.exr}
  include_set: {type: include, in: plate, extra: matte, under: soft, file: in/look.yaml, vars: {warmth: 0.5}}
  include_set_out: {<<: *out, in: include_set, file: out/include_set.exr}
  include_bypassed: {type: include, in: element, file: in/look.yaml, bypass: true}
  include_bypassed_out: {<<: *out, in: include_bypassed, file: out/include_bypassed.exr}
  input_alone: {type: input, in: element}
  input_alone_out: {<<: *out, in: input_alone, file: out/input_alone.exr}
