# Kernels, from a file and from text.
prism: 1
frames: 3
size: [10, 6]
precision: float
x-out: &out {type: write, depth: float}
nodes:
  plate: {type: read, file: in/plate.exr}
  element: {type: read, file: in/element.exr}
  matte: {type: read, file: in/matte.exr}
  from_file: {type: kernel, in: element, file: in/shift.slang, params: {shift: 0}}
  from_file_out: {<<: *out, in: from_file, file: out/from_file.exr}
  grown: {type: kernel, in: element, in2: matte, in3: plate, file: in/shift.slang, params: {amount: {expr: frame / 2}, shift: [0.5, -1]}, reach: [1, 2], bbox: grown}
  grown_out: {<<: *out, in: grown, file: out/grown.exr}
  from_code: {type: kernel, in: element, code: "float4 kernel(float2 at) { return in1.pixel(at).gbra + float4(at / in1.size, 0, 0); }", bbox: display}
  from_code_out: {<<: *out, in: from_code, file: out/from_code.exr}
