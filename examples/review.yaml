# The dailies of shots.csv, without their slates, as one movie for review. Their sound comes along.
prism: 1
fps: source
nodes:
  sh010: {type: read, file: out/sh010_comp_v003.mov}
  sh020: {type: read, file: out/sh020_comp_v001.mov}
  cut:   {type: join, in: [sh010, sh020], frames: [2-25, 2-13], start: 1}
  movie: {type: write, in: cut, file: out/review.mp4, colorspace: rec709}
