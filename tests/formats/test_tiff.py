"""TIFF's windows, extra samples and unusual depths."""

import numpy as np
import OpenImageIO as oiio
import pytest

from formats import makers
from formats.makers import bit_row, codes
from formats.through import (
    assert_near,
    check,
    in_colour,
    pictures,
    raw,
    rgba,
    saved,
    srgb_decode,
    stored,
    upright,
)
from support.harness import node, prism
from support.picture import Picture, assert_same


@pytest.mark.parametrize("extension", ["jpg", "png", "tif", "dpx"])
def test_an_unspecified_sample_leaves_the_colours_alone(extension, tmp_path):
    data = makers.tiff(bytes([200, 100, 50, 64]) * 64, 8, 8, 4, 8, 2, t338=("H", [0]))
    prism("convert", saved(tmp_path / "in.tif", data), tmp_path / f"a.{extension}", "--backend", "cpu")
    values, spec = stored(tmp_path / f"a.{extension}")
    assert_near(
        values[0, 0] * 255, np.array([200, 100, 50, 64][: spec.nchannels]), 1.01 * (extension == "jpg") + 1e-4
    )
    assert extension != "tif" or (spec.nchannels, spec.alpha_channel) == (4, -1)


def test_alpha_is_the_sample_that_is_called_so(tmp_path, backend):
    values = codes(3, 5, 5, 8)
    light, x = srgb_decode(values[..., :3] / 255), values / 255
    second = rgba(np.c_[light, x[..., 4:]], straight=True)
    planes = {"t273": ("I", [8 + 15 * it for it in range(5)]), "t279": ("I", [15] * 5), "t284": ("H", [2])}
    files = {
        "none": (
            makers.tiff(bit_row(values, 8), 5, 3, 5, 8, 2, t338=("H", [0, 0])),
            np.c_[light, x[..., 3:4]],
        ),
        "second": (makers.tiff(bit_row(values, 8), 5, 3, 5, 8, 2, t338=("H", [0, 2])), second),
        "planes": (
            makers.tiff(bit_row(values.transpose(2, 0, 1), 8), 5, 3, 5, 8, 2, t338=("H", [0, 2]), **planes),
            second,
        ),
        "grey": (
            makers.tiff(bit_row(values[..., :2], 8), 5, 3, 2, 8, 1, t338=("H", [0])),
            rgba(np.c_[light[..., :1], x[..., 1:2]]),
        ),
    }
    check(tmp_path, files, 2e-5, in_colour, backend=backend)


def test_both_windows(tmp_path, backend):
    values = codes(8, 16, 3, 8)
    placed = Picture(rgba(values / 255), (20, 10), (64, 48))
    spec = oiio.ImageSpec(16, 8, 3, "uint8")
    spec.x, spec.y, spec.full_width, spec.full_height = 20, 10, 64, 48
    file = oiio.ImageOutput.create("tif")
    assert file.open(str(tmp_path / "a.tif"), spec) and file.write_image(values.astype("u1")) and file.close()
    inches = {
        "t282": ("II", [300, 1]),
        "t283": ("II", [300, 1]),
        "t286": ("II", [1, 15]),
        "t287": ("II", [1, 30]),
    }
    frame = {"t33300": ("I", [64]), "t33301": ("I", [48])}
    scan, *turned = (
        saved(tmp_path / f"{turn}.tif", makers.tiff(bit_row(values, 8), 16, 8, 3, 8, 2, **inches, **tags))
        for turn, tags in enumerate([{}, *(frame | {"t274": ("H", [it])} for it in range(1, 9))])
    )
    reads = [raw("a.tif"), node("crop", raw("a.tif"), box=[23, 12, 64, 48]), raw(scan), *map(raw, turned)]
    whole, part, on_its_page, *others = pictures(tmp_path, reads, backend=backend)
    assert_same(whole, placed)
    assert_near(part.pixels[:6, :13], placed.pixels[2:, 3:], 1e-6)
    assert_same(on_its_page, Picture(placed.pixels))
    for turn, got in enumerate(others, 1):
        assert_near(got.on(got.display), upright(placed.on(placed.display), turn), 1e-6, turn)


def test_integers_of_any_depth_are_codes(tmp_path, backend):
    files = {}
    for bits in (20, 24, 32):
        values = codes(3, 4, 3, bits)
        files[f"{bits}"] = (
            makers.tiff(bit_row(values, bits), 4, 3, 3, bits, 2, ">"),
            rgba(srgb_decode(values / (2**bits - 1))),
        )
    values = codes(3, 4, 3, 24)
    little = values.astype("<u4").view("u1").reshape(-1, 4)[:, :3].tobytes()
    files["little"] = makers.tiff(little, 4, 3, 3, 24, 2), files["24"][1]
    signed = makers.tiff(bit_row(values >> 9, 16), 4, 3, 3, 16, 2, ">", t339=("H", [2] * 3))
    files["signed"] = signed, rgba(srgb_decode((values >> 9) / 32767))
    check(tmp_path, files, 2e-5, in_colour, backend=backend)


def test_floats_of_24_bits(tmp_path):
    words = {0x3F0000: 1, 0x408000: 3, 0xBE0001: -0.5 - 2.0**-17, 0: 0, 0x000001: 2.0**-78, 0x7E0000: 2.0**63}
    expected = rgba(np.reshape([*words.values()], (1, 2, 3)))
    files = {
        end: (
            makers.tiff(
                b"".join(it.to_bytes(3, end) for it in words), 2, 1, 3, 24, 2, order, t339=("H", [3] * 3)
            ),
            expected,
        )
        for order, end in [("<", "little"), (">", "big")]
    }
    check(tmp_path, files, 0, in_colour)
