# Sunrise over misty ridges, in scene-linear light: the sun is far above 1.
prism: 1
output: valley
nodes:
  height: {type: ramp, p0: [0, 440], p1: [0, 0], color0: 0}
  sky:
    type: curves
    in: height
    r: [[0, 1.15], [0.2, 0.85], [0.5, 0.27], [1, 0.035]]
    g: [[0, 0.46], [0.2, 0.40], [0.5, 0.24], [1, 0.085]]
    b: [[0, 0.17], [0.2, 0.22], [0.5, 0.32], [1, 0.220]]
  sunward: {type: expression, r: "hypot(x - 372, y - 352)", g: "hypot((x - 372) / 2.2, y - 352)"}

  # A flat layer of cloud, seen in perspective.
  vapor: {type: noise, size: [700, 700], scale: [105, 60], octaves: 6, gain: 0.56, seed: 4}
  ceiling:
    type: expression
    r: "0.5 + (x - 500 + 0.5 * y) / max(520 - y, 90) / 17"
    g: "100 / max(520 - y, 90) - 0.15"
  overhead: {type: stmap, in: vapor, map: ceiling, filter: linear}
  cover: {type: expression, in: overhead, a: "0.85 * smoothstep(0.46, 0.7, r) * smoothstep(400, 240, y)"}
  lit:   {type: radial, center: [372, 352], radius: [1300, 430], color0: [0.36, 0.2, 0.27], color1: [1.7, 0.66, 0.3]}
  cloudy: {type: blend, a: lit, b: sky, mask: cover}
  sun:   {type: shape, in: cloudy, shape: ellipse, box: [356, 336, 388, 368], feather: 2, color: [40, 26, 11]}

  ridge1: {type: include, file: ridge.yaml, in: sun, vars: {seed: 3, foot: 445, rise: 120, span: 420, rock: [0.42, 0.24, 0.26], mist: [0.85, 0.42, 0.27]}}
  ridge2: {type: include, file: ridge.yaml, in: ridge1, vars: {seed: 8, foot: 490, rise: 115, span: 520, rock: [0.2, 0.135, 0.2], mist: [0.62, 0.33, 0.28]}}
  ridge3: {type: include, file: ridge.yaml, in: ridge2, vars: {seed: 5, foot: 555, rise: 130, span: 640, trees: 2, rock: [0.075, 0.07, 0.135], mist: [0.38, 0.23, 0.26]}}
  ridge4: {type: include, file: ridge.yaml, in: ridge3, vars: {seed: 12, foot: 640, rise: 140, span: 800, trees: 5, rock: [0.022, 0.032, 0.07], mist: [0.17, 0.135, 0.2]}}
  ridge5: {type: include, file: ridge.yaml, in: ridge4, vars: {seed: 21, foot: 760, rise: 170, span: 1100, trees: 13, rock: [0.004, 0.009, 0.02], mist: [0.03, 0.04, 0.075]}}

  # Haze scatters the sun's light in front of everything.
  valley:
    type: expression
    in: ridge5
    in2: sunward
    r: "r + 1.3 * exp(-r2 / 45) + 0.55 * exp(-g2 / 75)"
    g: "g + 0.7 * exp(-r2 / 45) + 0.22 * exp(-g2 / 75)"
    b: "b + 0.2 * exp(-r2 / 45) + 0.04 * exp(-g2 / 75)"
