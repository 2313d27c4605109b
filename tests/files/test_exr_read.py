"""Reading EXR files: compressions, tiles, types, windows, layers and views."""

import itertools
import struct

import numpy as np
import pytest

from files import exr
from files.exr import Part, layer, noise
from support.harness import linked, node, render, render_all
from support.picture import Picture, assert_same

EXACT = (0, 0)


def read_all(folder, path, *choices):
    return [
        it.pixels for it in render_all(folder, [node("read", file=path, **keys) for keys in choices], "cpu")
    ]


def ramps(size, dtype):
    """Smooth enough for every compression to shrink it."""
    y, x = np.mgrid[: size[1], : size[0]]
    return {name: (1 + (x // 3 + y // 2 * index) / 64).astype(dtype) for index, name in enumerate("RGBA")}


def test_every_compression_tiling_and_type(tmp_path):
    kinds = list(itertools.product(exr.COMPRESSIONS, [(0, 0), (16, 24)], [np.float16, np.float32]))
    files = [
        exr.save(
            tmp_path / f"{i}.exr",
            Part(ramps((37, 270), dtype), (-3, -5), (0, 0, 30, 260), {"compression": name}, tile),
        )
        for i, (name, tile, dtype) in enumerate(kinds)
    ]
    pictures = render_all(tmp_path, [node("read", file=path) for path in files], "cpu")
    for kind, path, got in zip(kinds, files, pictures, strict=True):
        assert exr.compression(path) == kind[0]
        expected = Picture(exr.load(path)[0].rgba(), (-3, -5), (30, 260))
        assert_same(got, expected, (0, 2e-3) if "dwa" in kind[0] else EXACT)


def test_mixed_types_and_integers_keep_their_values(tmp_path):
    mixed = Part(noise("R", "B") | noise("G", dtype=np.float32))
    ids = Part({"id": np.arange(35, dtype=np.uint32).reshape(5, 7) * 100003})
    files = [exr.save(tmp_path / "mixed.exr", mixed), exr.save(tmp_path / "ids.exr", ids)]
    got = render_all(tmp_path, [node("read", file=path) for path in files], "cpu")
    np.testing.assert_array_equal(got[0].pixels, mixed.rgba("R", "G", "B", 1))
    np.testing.assert_array_equal(got[1].pixels, ids.rgba("id", "id", "id", 1))


WINDOWS = {
    "inside": ((10, 10), (0, 0, 32, 32)),
    "larger": ((-2, -1), (0, 0, 3, 3)),
    "outside": ((100, -50), (0, 0, 8, 8)),
    "display window elsewhere": ((-38, 21), (-40, 20, 12, 9)),
}


def test_windows_survive_a_round_trip(tmp_path):
    parts = {name: Part(noise(*"RGBA"), *it, {"PixelAspectRatio": 1.5}) for name, it in WINDOWS.items()}
    reads = {name: node("read", file=exr.save(tmp_path / f"{name}.exr", it)) for name, it in parts.items()}
    exr.run(
        tmp_path,
        [node("write", node("grade", it, gain=2), file=f"out/{name}.exr") for name, it in reads.items()],
    )
    for name, part in parts.items():
        (got,) = exr.load(tmp_path / "out" / f"{name}.exr")
        assert (got.origin, got.display, got.attributes["PixelAspectRatio"]) == (*WINDOWS[name], 1.5)
        np.testing.assert_array_equal(got.rgba(), part.rgba() * [2, 2, 2, 1])


def test_coordinates_start_at_the_display_window(tmp_path):
    part = Part(noise(*"RGBA"), *WINDOWS["display window elsewhere"])
    read = node("read", file=exr.save(tmp_path / "in.exr", part))
    got = render(tmp_path, node("blend", a=read, b=Picture(np.zeros((9, 12, 4)))), "cpu")
    assert_same(got, Picture(part.rgba(), (2, 1), (12, 9)), EXACT, windows=False)


def test_nothing_shows_around_the_data_after_a_bright_frame(tmp_path, backend):
    bright = {name: np.full((32, 32), 500, np.float16) for name in "RGBA"}
    small = Part(noise(*"RGBA", size=(4, 4)), (10, 10), (0, 0, 32, 32))
    for frame, part in enumerate([Part(bright), Part(bright), small], 1):
        exr.save(tmp_path / f"in.{frame}.exr", part)
    soft = node("blur", node("grade", node("read", file="in.#.exr"), lift=0.1), radius=2)
    over = node("blend", a=soft, b=Picture(np.zeros((32, 32, 4), np.float16)))
    exr.run(tmp_path, [node("write", over, file="out.#.exr")], "--threads", 1, backend=backend)
    got = exr.load(tmp_path / "out.3.exr")[0].rgba()
    assert got.shape == (32, 32, 4) and got[10:14, 10:14].all()
    got[8:16, 8:16] = 0
    assert not got.any()


def test_layers_and_channels(tmp_path):
    part = Part(
        noise("R", "G", "B", "A", "Z")
        | layer("diffuse", "RGB")
        | layer("coat", ["red", "green", "blue", "alpha"])
        | layer("N", "XYZ")
        | layer("mask", "Y")
    )
    wanted = [
        ({}, "RGBA"),
        ({"layer": "diffuse"}, ["diffuse.R", "diffuse.G", "diffuse.B", "A"]),
        ({"layer": "coat"}, ["coat.red", "coat.green", "coat.blue", "coat.alpha"]),
        ({"layer": "N"}, ["N.X", "N.Y", "N.Z", "A"]),
        ({"layer": "mask"}, ["mask.Y"] * 3 + ["A"]),
        ({"channels": "Z"}, "ZZZZ"),
        ({"channels": ["coat.R", "N.Y"]}, ["coat.red", "N.Y", 0, 1]),
        (
            {"layer": "diffuse", "channels": ["B", "G", "R", "Z"]},
            ["diffuse.B", "diffuse.G", "diffuse.R", "Z"],
        ),
    ]
    got = read_all(tmp_path, exr.save(tmp_path / "in.exr", part), *(keys for keys, _ in wanted))
    for pixels, (keys, names) in zip(got, wanted, strict=True):
        np.testing.assert_array_equal(pixels, part.rgba(*names), str(keys))


def test_the_only_colour_layer_is_the_default(tmp_path):
    combined = layer("ViewLayer.Combined")
    part = Part(combined | layer("ViewLayer.Depth", "Z"))
    (got,) = read_all(tmp_path, exr.save(tmp_path / "in.exr", part), {})
    np.testing.assert_array_equal(got, part.rgba(*combined))


def test_views_in_one_part(tmp_path):
    part = Part(noise(*"RGBA") | layer("right") | layer("spec.left", "RGB") | layer("spec.right", "RGB"))
    spec = part.spec()
    spec.attribute("multiView", "string[2]", ("left", "right"))
    part.spec = lambda: spec
    path = exr.save(tmp_path / "in.exr", part)
    got = read_all(
        tmp_path, path, {}, {"view": "right"}, {"layer": "spec"}, {"layer": "spec", "view": "right"}
    )
    wanted = [
        "RGBA",
        layer("right"),
        [*layer("spec.left", "RGB"), "A"],
        [*layer("spec.right", "RGB"), "right.A"],
    ]
    for pixels, names in zip(got, wanted, strict=True):
        np.testing.assert_array_equal(pixels, part.rgba(*names))


def test_parts_by_name_with_their_own_windows(tmp_path):
    display = (0, 0, 20, 20)
    first = Part(noise("Z", dtype=np.float32), (1, 2), display, {"name": "depth"})
    second = Part(noise(*"RGB", size=(3, 9)), (8, 4), display, {"name": "beauty"})
    path = exr.save(tmp_path / "in.exr", first, second)
    got = render_all(tmp_path, [node("read", file=path), node("read", file=path, layer="depth")], "cpu")
    assert_same(got[0], Picture(second.rgba(*"RGB", 1), (8, 4), (20, 20)), EXACT)
    assert_same(got[1], Picture(first.rgba(*"ZZZ", 1), (1, 2), (20, 20)), EXACT)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({}, "set `layer` to one of diffuse, specular"),
        ({"layer": "difuse"}, "no layer 'difuse' among diffuse, specular; did you mean 'diffuse'?"),
        ({"layer": "diffuse", "view": "left"}, "no view 'left'"),
        ({"channels": ["diffuse.Q"]}, "no channel 'diffuse.Q'"),
        ({"layer": "diffuse", "mip": 1}, "no mip level 1"),
    ],
)
def test_what_is_not_there_is_an_error_and_never_black(tmp_path, keys, words):
    path = exr.save(tmp_path / "in.exr", Part(layer("diffuse") | layer("specular")))
    said = exr.run(tmp_path, [node("write", node("read", file=path, **keys), file="out.exr")], status=1)
    assert words in said and "in.exr" in said and "comp.json:" in said
    assert not (tmp_path / "out.exr").exists()


def test_fix_nan_and_channels_of_a_png(tmp_path, backend):
    pixels = np.array([[[np.nan, np.inf, -np.inf, 0.5], [1, -2, 65504, np.nan]]])
    codes = Picture(np.array([[[0.2, 0.4, 0.6, 1]]]))
    exr.convert(codes.save(tmp_path / "codes.exr"), tmp_path / "codes.png", "write:colorspace=raw")
    reads = [
        node("read", file=Picture(pixels).save(tmp_path / "nan.exr"), fix_nan=True),
        node("read", file=tmp_path / "codes.png", colorspace="raw", channels=["B", "red"]),
        node("read", file=tmp_path / "codes.png", colorspace="raw", channels="G"),
    ]
    fixed, two, one = render_all(tmp_path, reads, backend, precision="float")
    assert_same(fixed, Picture(np.array([[[0, 0, 0, 0.5], [1, -2, 65504, 0]]])), EXACT)
    assert_same(two, Picture(np.array([[[0.6, 0.2, 0, 1]]])))
    assert_same(one, Picture(np.full((1, 1, 4), 0.4)))


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("dataWindow", struct.pack("<4i", 0, 0, 131072, 0), "past the limit of 131072 pixels a side"),
        ("displayWindow", struct.pack("<4i", 0, 0, 99999, 99999), "past the limit"),
        ("dataWindow", struct.pack("<4i", 2**31 - 9, 0, 2**31 - 1, 0), "past the limit"),
        ("dataWindow", struct.pack("<4i", 5, 5, 0, 0), "has no pixels"),
        ("dataWindow", struct.pack("<4i", 0, 0, 40000, 40000), "cut short"),
        ("compression", b"\x40", "compression number 64 is unknown"),
        (
            "channels",
            b"".join(b"c%d\0" % i + struct.pack("<4i", 1, 0, 1, 1) for i in range(4097)) + b"\0",
            "limit of 4096 channels",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_limits(tmp_path, name, value, words):
    path = exr.patch(exr.save(tmp_path / "in.exr", Part(noise(*"RGB"))), name, value)
    assert words in exr.convert(path, tmp_path / "out.png", status=1)


def test_htj2k_is_read_or_refused_with_the_version_that_it_needs(tmp_path):
    part = Part(ramps((37, 70), np.float16), attributes={"compression": "htj2k32"})
    path = exr.save(tmp_path / "in.exr", part)
    if linked("OpenEXR") < (3, 4):
        assert "needs OpenEXR 3.4" in exr.convert(path, tmp_path / "out.exr", status=1)
        plain = exr.save(tmp_path / "plain.exr", Part(part.channels))
        assert "needs OpenEXR 3.4" in exr.convert(plain, "out.exr", "write:compression=htj2k32", status=2)
        return
    exr.convert(path, tmp_path / "out.exr", "write:compression=zip")
    exr.assert_same_parts(exr.load(tmp_path / "out.exr"), exr.load(path))
    data = path.read_bytes()
    path.write_bytes(data.replace(b"\xff\x4f\xff\x51", bytes(4)))  # the start of each codestream
    said = exr.convert(path, tmp_path / "out.png", status=1)
    assert said.splitlines()[-1].endswith("in.exr: the pixels from line 0 on are damaged")
