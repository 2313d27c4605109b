# The default precision, under which the inputs decide between half and float.
prism: 1
frames: 3
size: [10, 6]
x-out: &out {type: write}
nodes:
  element: {type: read, file: in/element.exr}
  soft: {type: read, file: in/soft.exr}
  crypto: {type: read, file: in/crypto.exr}
  soft_edge: {type: blur, in: element, radius: 2}
  warm: {type: grade, in: soft_edge, gain: [1.2, 1, 0.8], gamma: 1.1, unpremult: true}
  slap: {type: blend, a: warm, b: soft}
  slap_out: {<<: *out, in: slap, file: out/slap.exr}
  floats: {type: read, file: in/float.exr}
  from_float: {type: grade, in: floats, gain: 2}
  from_float_out: {<<: *out, in: from_float, file: out/from_float.exr}
  generated: {type: ramp}
  generated_out: {<<: *out, in: generated, file: out/generated.exr}
  places: {type: expression, r: x / width}
  places_out: {<<: *out, in: places, file: out/places.exr}
  from_png: {type: read, file: in/rgba8.png}
  from_png_out: {<<: *out, in: from_png, file: out/from_png.exr}
  from_16_bits: {type: read, file: in/rgb16.png}
  from_16_bits_out: {<<: *out, in: from_16_bits, file: out/from_16_bits.exr}
  matte_of_tree: {type: cryptomatte, in: crypto, names: tree1}
  matte_of_tree_out: {<<: *out, in: matte_of_tree, file: out/matte_of_tree.exr}
