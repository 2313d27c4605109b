# Reading and writing the layers, parts, views and metadata of EXR files, and Cryptomattes.
prism: 1
frames: 3
size: [10, 6]
precision: float
x-out: &out {type: write, depth: float}
nodes:
  element: {type: read, file: in/element.exr}
  matte: {type: read, file: in/matte.exr}
  layers: {type: read, file: in/layers.exr}
  parts: {type: read, file: in/parts.exr}
  crypto: {type: read, file: in/crypto.exr}
  two_cryptos: {type: read, file: in/two_cryptos.exr}
  main: {type: write, in: layers, file: out/main.exr}
  graded: {type: grade, in: layers, gain: 2}
  only_main_goes_through: {type: write, in: graded, file: out/only_main_goes_through.exr}
  diffuse: {type: read, file: in/layers.exr, layer: diffuse}
  diffuse_out: {<<: *out, in: diffuse, file: out/diffuse.exr}
  lifted_read: {type: read, file: in/layers.exr, layer: diffuse}
  lifted: {type: grade, in: lifted_read, lift: 0.05, unpremult: true}
  lifted_out: {<<: *out, in: lifted, file: out/lifted.exr}
  spec: {type: read, file: in/layers.exr, layer: spec}
  spec_out: {<<: *out, in: spec, file: out/spec.exr}
  normals: {type: read, file: in/layers.exr, layer: N}
  normals_out: {<<: *out, in: normals, file: out/normals.exr}
  z: {type: read, file: in/layers.exr, channels: [Z]}
  z_out: {<<: *out, in: z, file: out/z.exr}
  picked: {type: read, file: in/layers.exr, channels: [spec.B, Z, R]}
  picked_out: {<<: *out, in: picked, file: out/picked.exr}
  picked_in_layer: {type: read, file: in/layers.exr, layer: spec, channels: [B, G, R, A]}
  picked_in_layer_out: {<<: *out, in: picked_in_layer, file: out/picked_in_layer.exr}
  first_part: {type: write, in: parts, file: out/first_part.exr}
  part_diffuse: {type: read, file: in/parts.exr, layer: diffuse}
  part_diffuse_out: {<<: *out, in: part_diffuse, file: out/part_diffuse.exr}
  part_depth: {type: read, file: in/parts.exr, layer: depth}
  part_depth_out: {<<: *out, in: part_depth, file: out/part_depth.exr}
  part_ids: {type: read, file: in/parts.exr, layer: id}
  part_ids_out: {<<: *out, in: part_ids, file: out/part_ids.exr}
  one_layer: {type: read, file: in/one_layer.exr}
  one_layer_out: {<<: *out, in: one_layer, file: out/one_layer.exr}
  grey: {type: read, file: in/grey.exr}
  grey_out: {<<: *out, in: grey, file: out/grey.exr}
  moved: {type: read, file: in/moved.exr}
  moved_out: {<<: *out, in: moved, file: out/moved.exr}
  views: {type: read, file: in/views.exr}
  views_out: {<<: *out, in: views, file: out/views.exr}
  view_parts: {type: read, file: in/view_parts.exr}
  view_parts_out: {<<: *out, in: view_parts, file: out/view_parts.exr}
  piz: {type: read, file: in/piz.exr}
  piz_out: {<<: *out, in: piz, file: out/piz.exr}
  pxr24: {type: read, file: in/pxr24.exr}
  pxr24_out: {<<: *out, in: pxr24, file: out/pxr24.exr}
  b44: {type: read, file: in/b44.exr}
  b44_out: {<<: *out, in: b44, file: out/b44.exr}
  mips: {type: read, file: in/mips.exr}
  mips_out: {<<: *out, in: mips, file: out/mips.exr}
  right: {type: read, file: in/views.exr, view: right}
  right_out: {<<: *out, in: right, file: out/right.exr}
  right_spec: {type: read, file: in/views.exr, view: right, layer: spec}
  right_spec_out: {<<: *out, in: right_spec, file: out/right_spec.exr}
  right_part: {type: read, file: in/view_parts.exr, view: right}
  right_part_out: {<<: *out, in: right_part, file: out/right_part.exr}
  mip_1: {type: read, file: in/mips.exr, mip: 1}
  mip_1_out: {<<: *out, in: mip_1, file: out/mip_1.exr}
  fixed: {type: read, file: in/nan.exr, fix_nan: true}
  fixed_out: {<<: *out, in: fixed, file: out/fixed.exr}
  more_layers: {type: write, in: element, depth: half, layers: {light: diffuse, depth: {in: z, channels: [Z], depth: float}, three: {in: matte, channels: [R, G, B]}}, file: out/more_layers.exr}
  only_layers: {type: write, layers: {light: spec}, file: out/only_layers.exr}
  copied: {type: write, keep: layers, file: out/copied.exr}
  copied_parts: {type: write, keep: parts, file: out/copied_parts.exr}
  kept: {type: write, in: graded, keep: layers, file: out/kept.exr}
  kept_but_spec: {type: write, keep: layers, layers: {spec: graded}, file: out/kept_but_spec.exr}
  graded_part: {type: grade, in: parts, gain: 2}
  kept_parts: {type: write, in: graded_part, keep: parts, compression: zips, file: out/kept_parts.exr}
  kept_crypto: {type: write, keep: crypto, file: out/kept_crypto.exr}
  tagged: {type: write, in: graded, metadata: {shot: sh020, owner: me, timeCode: "01:00:00:00", pivot: [1, 2, 3], was: "${meta:shot}"}, file: out/tagged.exr}
  merged: {type: blend, a: element, b: layers}
  metadata_of_b: {type: write, in: merged, file: out/metadata_of_b.exr}
  tree: {type: cryptomatte, in: crypto, names: tree1}
  tree_out: {<<: *out, in: tree, file: out/tree.exr}
  trees_and_rock: {type: cryptomatte, in: crypto, names: ["tree*", rock, nothing], unmatched: ignore}
  trees_and_rock_out: {<<: *out, in: trees_and_rock, file: out/trees_and_rock.exr}
  material: {type: cryptomatte, in: two_cryptos, layer: CryptoMaterial, names: ["s?y"]}
  material_out: {<<: *out, in: material, file: out/material.exr}
