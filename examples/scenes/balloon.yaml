# One pass of a hot-air balloon, shaded from its normals: 0 sky, 1 sun, 2 sheen, 3 burner, 4 the flat colour `id`.
prism: 1
vars: {pass: null, id: null, cloth: null, stripe: null, band: null, x: null, y: null, scale: null}
output: flying
nodes:
  # Red runs across and green down, in radii of the envelope; blue is its half width there.
  place:   {type: expression, size: &size [560, 790], r: "(x - 280) / 270", g: "(y - 280) / 270"}
  profile: {type: expression, in: place, b: "g < 0.62 ? sqrt(max(1 - g * g, 1e-6)) : max(1.2745 - 0.79 * g, 0.01)"}
  # Red counts the gores, green the panels, and blue is the longitude.
  around:  {type: expression, in: profile, r: "asin(clamp(r / b, -1, 1))"}
  panels:  {type: expression, in: around, r: "r * 10 / pi + 0.3", g: "(g + 0.16 * b * cos(r)) * 7", b: r}
  normal:
    type: expression
    in: panels
    in2: profile
    r: "sin(b + 0.5 * (fract(r) - 0.5)) * max(b2, g2 > 0 ? 0.78 : 0)"
    g: "min(g2, 0.62)"
    b: "cos(b + 0.5 * (fract(r) - 0.5)) * max(b2, g2 > 0 ? 0.78 : 0)"

  plain:   {type: constant, size: *size, color: "${cloth}"}
  stripes: {type: expression, in: panels, a: "floor(g) + abs(floor(r) % 4 - 2) < -1 || abs(floor(g) + abs(floor(r) % 4 - 2) - 3.5) < 1"}
  striped: {type: constant, in: plain, color: "${stripe}", mask: stripes}
  bands:   {type: expression, in: panels, a: "abs(floor(g) + abs(floor(r) % 4 - 2) - 1.5) < 1"}
  banded:  {type: constant, in: striped, color: "${band}", mask: bands}
  albedo:
    type: expression
    in: banded
    in2: panels
    rgb: "c * (1 - 0.55 * (2 * fract(r2) - 1) ^ 12) * (1 - 0.2 * (2 * fract(g2) - 1) ^ 12) * (g2 < 9 ? 1 : 0.15)"

  facing_sun: {type: expression, in: normal, rgb: "-0.95 * r + 0.05 * g - 0.15 * b"}
  skylight:   {type: expression, in: normal, r: "0.14 + 0.03 * g - 0.06 * r", g: "0.105 - 0.05 * g", b: "0.18 - 0.12 * g"}
  sunlight:   {type: expression, in: facing_sun, rgb: "1.1 * max(c + 0.12, 0) + 0.5 * (0.5 + 0.5 * c) ^ 2"}
  sunny:      {type: grade, in: sunlight, gain: [1.6, 0.85, 0.42]}
  grazing:    {type: expression, in: facing_sun, in2: normal, rgb: "(1 - clamp(b2)) ^ 3 * (0.06 + max(c, 0))"}
  flamelight: {type: expression, in: profile, rgb: "3 * exp(-3.4 * hypot(1.3 * r, g - 1.12))"}
  fiery:      {type: grade, in: flamelight, gain: [2.4, 1.1, 0.3]}

  sky:    {type: blend, a: skylight, b: albedo, mode: multiply}
  sun:    {type: blend, a: sunny, b: albedo, mode: multiply}
  sheen:  {type: grade, in: grazing, gain: [0.8, 0.45, 0.22]}
  burner: {type: blend, a: fiery, b: albedo, mode: multiply}
  id:     {type: constant, size: *size, color: "${id}"}
  shaded: {type: switch, in: [sky, sun, sheen, burner, id], which: "${pass}"}
  outline: {type: expression, in: profile, a: "clamp((b - abs(r)) * 200) * (g > -1) * clamp((1.4 - g - 0.16 * sqrt(max(b * b - r * r, 0))) * 270)"}
  envelope: {type: blend, a: outline, b: shaded, mode: mask}

  rope1:  {type: shape, points: [[235, 640], [238, 640], [260, 725], [257, 725]]}
  rope2:  {type: shape, in: rope1, points: [[325, 640], [322, 640], [300, 725], [303, 725]]}
  gas:    {type: shape, in: rope2, box: [253, 694, 307, 701]}
  basket: {type: shape, in: gas, box: [253, 722, 307, 768], corner_radius: 8}
  sky_on_rig: {type: constant, size: *size, color: [0.022, 0.012, 0.012]}
  sun_on_rig: {type: ramp, size: *size, p0: [250, 0], p1: [272, 0], color0: [0.45, 0.15, 0.03], color1: [0.02, 0.007, 0.002]}
  unlit:  {type: constant, size: *size}
  wicker: {type: switch, in: [sky_on_rig, sun_on_rig, unlit, unlit, id], which: "${pass}"}
  rig:    {type: blend, a: basket, b: wicker, mode: mask, bbox: a}
  whole:  {type: blend, a: rig, b: envelope, mode: under}
  # The flame is light with no alpha.
  flame:  {type: shape, in: whole, shape: ellipse, box: [275, 648, 285, 692], feather: 7, color: [9, 3.2, 0.5, 0], mix: {expr: "${pass} == 3"}}
  flying:
    type: transform
    in: flame
    center: [280, 280]
    filter: mitchell
    clamp: true
    scale: "${scale}"
    translate: [{expr: "${x} - 280 - 2 * ${scale} * (frame - 1012)"}, {expr: "${y} - 280 - 1.2 * ${scale} * (frame - 1012)"}]
