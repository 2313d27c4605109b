# A dandelion is keyed off its green screen and set before a valley that is out of focus.
prism: 1
size: [1280, 720]
nodes:
  screen:  {type: read, file: footage/dandelion.exr}
  plate:   {type: read, file: footage/valley.exr}

  stand:   {type: shape, box: [-20, -20, 95, 740], feather: 10}
  key:     {type: chroma_key, in: screen, outside: stand, screen: [0.044, 0.31, 0.064], clip_black: 0.03, clip_white: 0.95}
  despill: {type: despill, in: key, balance: 0.7, replace: 0.5}
  sunrise: {type: grade, in: despill, gain: [1.5, 1.2, 1]}

  closer:  {type: transform, in: plate, scale: 1.25, center: [420, 690]}
  lens:    {type: defocus, in: closer, radius: 22}
  dusky:   {type: exposure, in: lens, stops: -0.7}
  wrap:    {type: light_wrap, a: sunrise, b: dusky, radius: 16, intensity: 0.6}
  comp:    {type: blend, a: wrap, b: dusky}

  look:    {type: include, file: look.yaml, in: comp}
  out:     {type: write, in: look, file: out/green_screen.png, alpha: false}
