# Reading and writing each file format. The JPEG and the movies are flat, so that every codec agrees.
prism: 1
frames: 3
size: [10, 6]
precision: float
x-out: &out {type: write, depth: float}
nodes:
  element: {type: read, file: in/element.exr}
  soft: {type: read, file: in/soft.exr}
  read_rgba8_png: {type: read, file: in/rgba8.png}
  read_rgba8_png_out: {<<: *out, in: read_rgba8_png, file: out/read_rgba8_png.exr}
  read_rgb16_png: {type: read, file: in/rgb16.png}
  read_rgb16_png_out: {<<: *out, in: read_rgb16_png, file: out/read_rgb16_png.exr}
  read_grey8_png: {type: read, file: in/grey8.png}
  read_grey8_png_out: {<<: *out, in: read_grey8_png, file: out/read_grey8_png.exr}
  read_rgb8_tif: {type: read, file: in/rgb8.tif}
  read_rgb8_tif_out: {<<: *out, in: read_rgb8_tif, file: out/read_rgb8_tif.exr}
  read_rgba16_tif: {type: read, file: in/rgba16.tif}
  read_rgba16_tif_out: {<<: *out, in: read_rgba16_tif, file: out/read_rgba16_tif.exr}
  read_float_tif: {type: read, file: in/float.tif}
  read_float_tif_out: {<<: *out, in: read_float_tif, file: out/read_float_tif.exr}
  read_rgb10_dpx: {type: read, file: in/rgb10.dpx}
  read_rgb10_dpx_out: {<<: *out, in: read_rgb10_dpx, file: out/read_rgb10_dpx.exr}
  read_rgb16_dpx: {type: read, file: in/rgb16.dpx}
  read_rgb16_dpx_out: {<<: *out, in: read_rgb16_dpx, file: out/read_rgb16_dpx.exr}
  read_light_hdr: {type: read, file: in/light.hdr}
  read_light_hdr_out: {<<: *out, in: read_light_hdr, file: out/read_light_hdr.exr}
  read_blocks_jpg: {type: read, file: in/blocks.jpg}
  read_blocks_jpg_out: {<<: *out, in: read_blocks_jpg, file: out/read_blocks_jpg.exr}
  read_cube_ktx: {type: read, file: in/cube.ktx}
  read_cube_ktx_out: {<<: *out, in: read_cube_ktx, file: out/read_cube_ktx.exr}
  read_raw: {type: read, file: in/rgb16.png, colorspace: raw}
  read_raw_out: {<<: *out, in: read_raw, file: out/read_raw.exr}
  read_as_acescg: {type: read, file: in/element.exr, colorspace: acescg}
  read_as_acescg_out: {<<: *out, in: read_as_acescg, file: out/read_as_acescg.exr}
  read_as_acescct: {type: read, file: in/rgb10.dpx, colorspace: acescct}
  read_as_acescct_out: {<<: *out, in: read_as_acescct, file: out/read_as_acescct.exr}
  read_face: {type: read, file: in/cube.ktx, face: 4, mip: 1}
  read_face_out: {<<: *out, in: read_face, file: out/read_face.exr}
  read_array: {type: read, file: in/array.ktx, layer: 1}
  read_array_out: {<<: *out, in: read_array, file: out/read_array.exr}
  read_movie: {type: read, file: in/clip.mov, colorspace: srgb}
  read_movie_out: {<<: *out, in: read_movie, file: out/read_movie.exr}
  picture: {type: read, file: in/float.exr}
  exr_none: {type: write, in: element, compression: none, file: out/exr_none.exr}
  exr_rle: {type: write, in: element, compression: rle, file: out/exr_rle.exr}
  exr_zips: {type: write, in: element, compression: zips, file: out/exr_zips.exr}
  exr_piz: {type: write, in: element, compression: piz, file: out/exr_piz.exr}
  exr_half: {type: write, in: picture, depth: half, quality: 90, file: out/exr_half.exr}
  exr_rgb: {type: write, in: element, alpha: false, file: out/exr_rgb.exr}
  exr_acescg: {type: write, in: element, colorspace: acescg, file: out/exr_acescg.exr}
  exr_tagged: {type: write, in: element, colorspace: aces2065-1, convert: false, file: out/exr_tagged.exr}
  png: {type: write, in: element, file: out/default.png}
  png_16: {type: write, in: soft, file: out/16.png, depth: 16, alpha: false, colorspace: display_p3}
  png_encoded: {type: write, in: soft, file: out/encoded.png, colorspace: srgb, convert: false}
  tif: {type: write, in: picture, file: out/default.tif}
  tif_8: {type: write, in: soft, file: out/8.tif, depth: 8, compression: lzw}
  tif_16: {type: write, in: soft, file: out/16.tif, depth: 16, compression: none, colorspace: raw}
  tif_half: {type: write, in: picture, file: out/half.tif, depth: half, compression: packbits}
  dpx: {type: write, in: soft, file: out/default.dpx}
  dpx_16: {type: write, in: soft, file: out/16.dpx, depth: 16, colorspace: rec709}
  ktx: {type: write, in: soft, file: out/default.ktx2}
  ktx_8: {type: write, in: soft, file: out/8.ktx2, depth: 8, compression: zstd}
  flat: {type: constant, color: 0.18, size: 16}
  jpg: {type: write, in: flat, file: out/default.jpg}
  jpg_80: {type: write, in: flat, file: out/80.jpg, quality: 80}
  mov: {type: write, in: flat, file: out/default.mov}
  mov_set: {type: write, in: flat, file: out/set.mov, codec: prores_422, colorspace: rec709, timecode: "01:00:00:00", ffmpeg_args: [-metadata, title=a]}
