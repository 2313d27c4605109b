# An OpenColorIO config: spaces, roles, aliases, views, looks and a context variable.
prism: 1
frames: 3
size: [10, 6]
precision: float
ocio: in/config.ocio
x-out: &out {type: write, depth: float}
nodes:
  soft: {type: read, file: in/soft.exr}
  wide: {type: read, file: in/wide.exr}
  untouched: {type: write, in: soft, file: out/untouched.exr}
  to_alias: {type: colorspace, in: soft, to: camera}
  to_alias_out: {<<: *out, in: to_alias, file: out/to_alias.exr}
  to_role: {type: colorspace, in: soft, to: color_timing}
  to_role_out: {<<: *out, in: to_role, file: out/to_role.exr}
  to_shot: {type: colorspace, in: soft, from: wide, to: shot}
  to_shot_out: {<<: *out, in: to_shot, file: out/to_shot.exr}
  to_data: {type: colorspace, in: soft, to: data}
  to_data_out: {<<: *out, in: to_data, file: out/to_data.exr}
  to_built_in: {type: colorspace, in: soft, from: wide, to: acescg}
  to_built_in_out: {<<: *out, in: to_built_in, file: out/to_built_in.exr}
  view_default: {type: display, in: soft}
  view_default_out: {<<: *out, in: view_default, file: out/view_default.exr}
  view_film: {type: display, in: soft, display: monitor, view: film}
  view_film_out: {<<: *out, in: view_film, file: out/view_film.exr}
  view_look: {type: display, in: soft, display: projector, look: warm, from: wide}
  view_look_out: {<<: *out, in: view_look, file: out/view_look.exr}
  read_log: {type: read, file: in/rgb10.dpx, colorspace: log}
  read_log_out: {<<: *out, in: read_log, file: out/read_log.exr}
  read_png: {type: read, file: in/rgb16.png}
  read_png_out: {<<: *out, in: read_png, file: out/read_png.exr}
  write_wide: {type: write, in: soft, colorspace: wide, depth: float, file: out/write_wide.exr}
  cdl_in_log: {type: cdl, in: soft, slope: 1.1, colorspace: log}
  cdl_in_log_out: {<<: *out, in: cdl_in_log, file: out/cdl_in_log.exr}
  lut_other: {type: lut, in: soft, file: in/sh010.spi1d}
  lut_other_out: {<<: *out, in: lut_other, file: out/lut_other.exr}
  lut_inverse: {type: lut, in: soft, file: in/curve.cube, inverse: true}
  lut_inverse_out: {<<: *out, in: lut_inverse, file: out/lut_inverse.exr}
