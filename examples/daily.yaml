# The slap comp as a movie for review, with a mask and a burn-in. It needs ffmpeg.
prism: 1
size: [1280, 720]
vars: {shot: sh010, version: "003", note: First pass at haze and burners}
nodes:
  comp:   {type: include, file: slap_comp.yaml}
  scope:  {type: shape, box: [0, 40, 1280, 680]}
  masked: {type: exposure, in: comp, stops: -4, mask: scope, invert_mask: true}

  name:   &label {type: text, in: masked, text: "${shot}_comp_v${version}", font: monospace, font_size: 18, margin: 10, color: 0.75}
  size:   {<<: *label, in: name, text: "1280 × 720 · sRGB", align: right}
  note:   {<<: *label, in: size, text: "${note}", valign: bottom}
  count:  {<<: *label, in: note, text: "${timecode}  ${frame:04}", align: right, valign: bottom}

  movie:  {type: write, in: count, file: "out/${shot}_comp_v${version}.mp4"}
