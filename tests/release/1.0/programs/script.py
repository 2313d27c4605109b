"""A script written against the Python package of release 1.0. Its argument is a folder to write in."""

import json
import sys
from pathlib import Path

import numpy as np

import prism


def fails_with(kind, function, *arguments, **keywords):
    try:
        function(*arguments, **keywords)
    except kind:
        return True
    return False


folder = Path(sys.argv[1])
comp = prism.Comp(size=[4, 2])
comp.set(precision="float")
plate = comp.add("input", name="plate")
plate.feed(prism.Image(np.full((2, 3, 3), 0.25, np.float32), (1, 0), (4, 2), 2))
warm = comp.add("grade", plate, gain=[2, 1, {"keys": {1: 0, 5: 4}}])
out = comp.add("write", in_=warm, file=folder / "out.#.exr")
assert comp["plate"] == plate and (plate.name, plate.comp) == ("plate", comp)
assert warm.numbers("gain", 4) == (2, 1, 3, 1)
assert fails_with(prism.CompError, warm.set, gamma=-1) and fails_with(KeyError, comp.__getitem__, "nothing")

with prism.Renderer("cpu", threads=1) as renderer:
    image = renderer.evaluate(warm, frame=4)
    assert (image.origin, image.size, image.pixel_aspect) == ((1, 0), (4, 2), 2)
    assert image.pixels.shape == (2, 3, 4) and np.allclose(image.pixels, [0.5, 0.25, 0.75, 1])
    assert renderer.evaluate(warm, 4, np.uint8, (1, 0, 2, 1)).pixels.tolist() == [[[128, 64, 191, 255]]]

    told = []
    renderer.render(comp, "1-2", [out], report=folder / "report.json", progress=told.append)
    assert [(it.frames_ended, it.frames_failed, it.frame_count) for it in told] == [(1, 0, 2), (2, 0, 2)]
    assert json.loads((folder / "report.json").read_text())["status"] == "ok"

    (folder / "c.yaml").write_text("{vars: {name: null}, nodes: {back: {type: read, file: '${name}.#.exr'}}}")
    back = prism.Comp.load(folder / "c.yaml", {"name": "out"})["back"]
    assert np.allclose(renderer.evaluate(back, 2).pixels, [0.5, 0.25, 0.25, 1])
    assert fails_with(prism.FileError, renderer.evaluate, back, 3)

blur = prism.node_types()["blur"]
assert blur.ports["in"].required and blur.params["edge"].default == "hold"
assert "black" in blur.params["edge"].choices and blur.params["radius"].range[0] == 0
print("ok")
