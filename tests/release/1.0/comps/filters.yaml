# The filters and the matte nodes, at their defaults and with their parameters set.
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
  screen: {type: read, file: in/screen.exr}
  blur_default: {type: blur, in: element}
  blur_default_out: {<<: *out, in: blur_default, file: out/blur_default.exr}
  defocus_default: {type: defocus, in: element}
  defocus_default_out: {<<: *out, in: defocus_default, file: out/defocus_default.exr}
  sharpen_default: {type: sharpen, in: element}
  sharpen_default_out: {<<: *out, in: sharpen_default, file: out/sharpen_default.exr}
  erode_default: {type: erode, in: element}
  erode_default_out: {<<: *out, in: erode_default, file: out/erode_default.exr}
  dilate_default: {type: dilate, in: element}
  dilate_default_out: {<<: *out, in: dilate_default, file: out/dilate_default.exr}
  luma_key_default: {type: luma_key, in: element}
  luma_key_default_out: {<<: *out, in: luma_key_default, file: out/luma_key_default.exr}
  blur_set: {type: blur, in: plate, radius: [2.5, 1]}
  blur_set_out: {<<: *out, in: blur_set, file: out/blur_set.exr}
  blur_black: {type: blur, in: element, radius: 2, edge: black}
  blur_black_out: {<<: *out, in: blur_black, file: out/blur_black.exr}
  blur_masked: {type: blur, in: plate, radius: 2, mask: matte, mask_channel: g, invert_mask: true, mix: 0.75}
  blur_masked_out: {<<: *out, in: blur_masked, file: out/blur_masked.exr}
  blur_large: {type: blur, in: plate, radius: 80}
  blur_large_out: {<<: *out, in: blur_large, file: out/blur_large.exr}
  defocus_set: {type: defocus, in: plate, radius: [2.5, 1.5]}
  defocus_set_out: {<<: *out, in: defocus_set, file: out/defocus_set.exr}
  defocus_black: {type: defocus, in: element, radius: 1.5, edge: black}
  defocus_black_out: {<<: *out, in: defocus_black, file: out/defocus_black.exr}
  defocus_wide: {type: defocus, in: wide, radius: 2}
  defocus_wide_out: {<<: *out, in: defocus_wide, file: out/defocus_wide.exr}
  glow_default: {type: glow, in: plate}
  glow_default_out: {<<: *out, in: glow_default, file: out/glow_default.exr}
  glow_set: {type: glow, in: plate, radius: 4, intensity: 0.5, threshold: 0.8, tint: [1, 0.5, 0.25], layers: 2, effect_only: true}
  glow_set_out: {<<: *out, in: glow_set, file: out/glow_set.exr}
  wrap_default: {type: light_wrap, a: element, b: plate}
  wrap_default_out: {<<: *out, in: wrap_default, file: out/wrap_default.exr}
  wrap_set: {type: light_wrap, a: element, b: plate, radius: 3, intensity: 2, threshold: 0.25, tint: [1, 0.5, 0.25], effect_only: true}
  wrap_set_out: {<<: *out, in: wrap_set, file: out/wrap_set.exr}
  sharpen_set: {type: sharpen, in: plate, radius: [2, 1], amount: 1.5, clamp: false}
  sharpen_set_out: {<<: *out, in: sharpen_set, file: out/sharpen_set.exr}
  erode_set: {type: erode, in: soft, radius: [1.5, 0.5], edge: black}
  erode_set_out: {<<: *out, in: erode_set, file: out/erode_set.exr}
  erode_alpha: {type: erode, in: plate, radius: -1, channels: alpha}
  erode_alpha_out: {<<: *out, in: erode_alpha, file: out/erode_alpha.exr}
  dilate_set: {type: dilate, in: element, radius: [2, 0.25], channels: alpha, edge: black}
  dilate_set_out: {<<: *out, in: dilate_set, file: out/dilate_set.exr}
  luma_set: {type: luma_key, in: plate, range: [0.1, 0.5, 0.8, 1.4], invert: true, luminance: average, output: matte}
  luma_set_out: {<<: *out, in: luma_set, file: out/luma_set.exr}
  luma_alpha: {type: luma_key, in: element, output: alpha}
  luma_alpha_out: {<<: *out, in: luma_alpha, file: out/luma_alpha.exr}
  chroma_default: {type: chroma_key, in: screen, screen: [0.1, 0.8, 0.15]}
  chroma_default_out: {<<: *out, in: chroma_default, file: out/chroma_default.exr}
  chroma_set: {type: chroma_key, in: screen, inside: element, outside: matte, screen: [0.1, 0.8, 0.15], gain: 1.2, balance: 0.8, clip_black: 0.1, clip_white: 0.9, replace: [0.4, 0.3, 0.2], matte_channel: r}
  chroma_set_out: {<<: *out, in: chroma_set, file: out/chroma_set.exr}
  chroma_alpha: {type: chroma_key, in: screen, screen: [0.1, 0.2, 0.7], output: alpha}
  chroma_alpha_out: {<<: *out, in: chroma_alpha, file: out/chroma_alpha.exr}
  chroma_matte: {type: chroma_key, in: screen, screen: [0.1, 0.2, 0.7], output: matte}
  chroma_matte_out: {<<: *out, in: chroma_matte, file: out/chroma_matte.exr}
  despill_default: {type: despill, in: screen}
  despill_default_out: {<<: *out, in: despill_default, file: out/despill_default.exr}
  despill_set: {type: despill, in: element, screen: blue, balance: 0.2, replace: [1, 0.8, 0.6], luminance: acescg}
  despill_set_out: {<<: *out, in: despill_set, file: out/despill_set.exr}
  despill_red: {type: despill, in: element, screen: red}
  despill_red_out: {<<: *out, in: despill_red, file: out/despill_red.exr}
