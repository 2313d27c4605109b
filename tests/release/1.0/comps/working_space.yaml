# A working space other than the default.
prism: 1
frames: 3
size: [10, 6]
precision: float
working_space: acescg
x-out: &out {type: write, depth: float}
nodes:
  soft: {type: read, file: in/soft.exr}
  read_png: {type: read, file: in/rgb16.png}
  read_png_out: {<<: *out, in: read_png, file: out/read_png.exr}
  read_exr: {type: read, file: in/element.exr}
  read_exr_out: {<<: *out, in: read_exr, file: out/read_exr.exr}
  write_png: {type: write, in: soft, file: out/srgb.png}
