"""Nothing leaks around a small data window, through any node, from textures that a bright frame used."""

import json

from support.harness import node, prism, write_comp
from support.picture import flat, load

SMALL = node("read", file="in.#.exr")
CUBE = "LUT_1D_SIZE 2\n0.1 0.1 0.1\n1 1 1\n"

# Each type's keys, and how far it may spread the picture.
NODES = {
    "blur": ({"radius": 2}, 2),
    "cdl": ({"offset": 0.1}, 0),
    "chroma_key": ({"screen": [0, 1, 0]}, 0),
    "clamp": ({"minimum": 0.1}, 0),
    "color_matrix": ({"offset": [1, 1, 1]}, 0),
    "colorspace": ({"to": "acescct"}, 0),
    "corner_pin": ({"to": [[1, 0], [32, 1], [31, 32], [0, 31]]}, 2),
    "crop": ({"box": [2, 2, 30, 30]}, 0),
    "curves": ({"master": [[0, 0.5], [1, 1]]}, 0),
    "defocus": ({"radius": 2}, 2),
    "despill": ({}, 0),
    "dilate": ({"radius": 2}, 2),
    "display": ({}, 0),
    "erode": ({}, 0),
    "exposure": ({"stops": 1}, 0),
    "expression": ({"rgb": "c * c"}, 0),
    "flip": ({}, 8),
    "frame_blend": ({"before": 0, "after": 1}, 0),
    "frame_hold": ({"frame": 3}, 0),
    "glow": ({"radius": 2, "threshold": 0}, 3),
    "grade": ({"lift": 0.1}, 0),
    "grain": ({"black": 0.1}, 0),
    "hue": ({"rotate": 30}, 0),
    "luma_key": ({}, 0),
    "lut": ({"file": "lift.cube"}, 0),
    "premult": ({}, 0),
    "reformat": ({"size": [33, 33]}, 2),
    "saturation": ({"saturation": 2}, 0),
    "sharpen": ({}, 0),
    "shuffle": ({"r": "a"}, 0),
    "time_offset": ({"offset": 0}, 0),
    "transform": ({"translate": 0.5}, 1),
    "unpremult": ({}, 0),
}
MERGES = {
    "blend": node("blend", a=SMALL, b=SMALL),
    "depth_merge": node("depth_merge", a=SMALL, b=SMALL, a_depth=SMALL, b_depth=SMALL),
    "dissolve": node("dissolve", [SMALL, SMALL], which=0.5),
    "light_wrap": node("light_wrap", a=SMALL, b=SMALL, radius=2),
    "switch": node("switch", [SMALL]),
}


def test_exactly_zero_around_the_data(backend, tmp_path):
    (tmp_path / "lift.cube").write_text(CUBE)
    flat(1000, (0, 0, 32, 32)).save(tmp_path / "in.1.exr")
    for frame in (2, 3):
        flat(0.5, (10, 10, 14, 14), (32, 32)).save(tmp_path / f"in.{frame}.exr")
    results = {kind: node(kind, SMALL, **keys) for kind, (keys, _) in NODES.items()} | MERGES
    clear = flat(0, (0, 0, 32, 32))
    writes = {
        f"{kind}_out": node("write", node("blend", a=it, b=clear), file=f"{kind}.#.exr")
        for kind, it in results.items()
    }
    prism("render", write_comp(tmp_path, writes), "--backend", backend, "--frames=1-2")
    for kind in results:
        reach = NODES.get(kind, ({}, 0))[1]
        pixels = load(tmp_path / f"{kind}.2.exr").on((0, 0, 32, 32))
        assert pixels.any(), kind
        pixels[10 - reach : 14 + reach, 10 - reach : 14 + reach] = 0
        assert not pixels.any(), kind


def test_every_node_that_keeps_a_window_is_listed():
    fill_the_frame = {"checker", "constant", "noise", "radial", "ramp", "shape", "text", "invert"}
    of_their_own = {"read", "write", "include", "input", "kernel", "cryptomatte", "stmap", "contact_sheet"}
    schema = json.loads(prism("nodes", "--format=schema").stdout)
    types = {it["const"] for it in schema["definitions"]["node"]["properties"]["type"]["anyOf"][1:]}
    assert types == {*NODES, *MERGES, *fill_the_frame, *of_their_own}
