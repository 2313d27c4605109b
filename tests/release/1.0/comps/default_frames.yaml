# A comp that states no frames takes those of its sequences, as the time nodes move them.
prism: 1
size: [10, 6]
nodes:
  moving: {type: read, file: in/moving.#.exr}
  delayed: {type: time_offset, in: moving, offset: 10}
  out: {type: write, in: delayed, file: out/delayed.####.exr}
