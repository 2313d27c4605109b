# A daily: a slate, and then the shot with its CDL, the show's view, an aspect mask and burn-ins. It needs ffmpeg.
#
#     prism render daily.yaml --var shot=sh020 --var note="Less haze"
#     prism render daily.yaml --shots shots.csv --skip-existing
#
# With an ACES config in $OCIO, add --var display="Rec.1886 Rec.709 - Display".
prism: 1
fps: source
size: [1920, 1080]
vars:
  show: Valley
  shot: sh010
  version: "003"
  artist: Comp team
  note: ""        # it is not wrapped, so break long ones into lines
  first: 1001     # a movie's first frame is 1
  last: 1024
  plate: footage/${shot}.####.exr
  colorspace: ""  # the plate's own; set it for one without a tag
  audio: ""       # a file that starts with the plate; a movie brings its own
  mask: 2.39      # the aspect ratio of the release
  display: rec709
  view: ""        # the display's first
  codec: prores_422
  extension: mov  # or mxf with dnxhr_hq, or mp4 with h264
nodes:
  plate:  {type: read, file: "${plate}", colorspace: "${colorspace}", audio: "${audio}"}
  fitted: {type: reformat, in: plate, mode: letterbox}
  graded: {type: cdl, in: fitted, file: grades.ccc, id: "${shot}", colorspace: acescct}
  shown:  {type: display, in: graded, display: "${display}", view: "${view}"}

  # From here on, values are the display's codes.
  frame:  {type: shape, box: [0, {expr: "round(540 - 960 / (${mask}))"}, 1920, {expr: "round(540 + 960 / (${mask}))"}]}
  masked: {type: grade, in: shown, gain: 0.35, mask: frame, invert_mask: true}
  name:   &burn {type: text, in: masked, text: "${shot}_comp_v${version}", font: monospace, font_size: 28, margin: 30, color: 0.85}
  title:  {<<: *burn, in: name, text: "${show}", align: right}
  by:     {<<: *burn, in: title, text: "${artist}", valign: bottom}
  count:  {<<: *burn, in: by, text: "${timecode:source}  ${frame:04}", align: right, valign: bottom}

  # The slate.
  still:  {type: frame_hold, in: shown, frame: {expr: "floor((${first} + ${last}) / 2)"}}
  small:  {type: transform, in: still, scale: 0.4, center: [0, 0], translate: [1032, 348]}
  card:   {type: constant, color: [0.09, 0.09, 0.1]}
  rule:   {type: shape, in: card, box: [120, 296, 1800, 300], color: [0.85, 0.55, 0.2]}
  thumb:  {type: blend, a: small, b: rule}
  head:   {type: text, in: thumb, text: "${show}  ${shot}", font_size: 84, bold: true, position: [120, 170], color: 0.92}
  labels: &field {type: text, in: head, text: "Version\nFrames\nArtist\nMask\nDisplay", font_size: 36, line_spacing: 1.9, position: [120, 330], color: 0.5}
  fields: {<<: *field, in: labels, text: "v${version}\n${first}-${last}\n${artist}\n${mask}\n${display}", position: [340, 330], color: 0.92}
  slate:  {<<: *field, in: fields, text: "${note}", line_spacing: 1.2, position: [120, 840], color: 0.92}

  # The slate comes one frame, and one timecode, before the shot.
  cut:    {type: join, in: [slate, count], frames: ["1", "${first}-${last}"]}
  movie:  {type: write, in: cut, file: "out/${shot}_comp_v${version}.${extension}", codec: "${codec}", colorspace: "${display}", convert: false}
