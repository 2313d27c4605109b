"""The built-in colour spaces, and the colour and alpha of files."""

import numpy as np
import pytest

from color.standards import (
    GREY,
    HDR_SPACES,
    SPACES,
    conversion,
    light_to_srgb,
    refusal,
    run,
    save_codes,
    srgb_to_light,
)
from support import reference
from support.harness import Case, cases, node, render, render_all
from support.picture import Picture, assert_same, flat, load, speckle

LIGHT = speckle((-3, 2, 30, 19), (24, 20), high=4)
CODES = speckle((0, 0, 33, 17), low=0, high=1, seed=1)
PRIMARIES = Picture(np.array([[[1, 0, 0, 1], [0, 1, 0, 1], [0, 0, 1, 1]]], np.float32))

# Where a wide gamut's channels nearly cancel, a curve that is steep at 0 magnifies their rounding.
CURVED = (1e-4, 5e-5)

# Near its peak, PQ magnifies the rounding of its first power 700 times.
STEEP = (1e-6, 3e-4)


def colorspace(picture, source=None, target=None, **keys):
    return node("colorspace", picture, **{"from": source, "to": target}, **keys)


def columns(*rows):
    """What a matrix, as its standard prints it, makes of the primaries."""
    return Picture(np.concatenate([np.transpose(rows), np.ones((3, 1))], -1)[None])


test_conversions = cases(
    *(
        Case(f"to {name}", colorspace(LIGHT, target=name), LIGHT.map(conversion("lin_rec709", name)), CURVED)
        for name in SPACES
    ),
    *(
        Case(f"from {name}", colorspace(CODES, name), CODES.map(conversion(name, "lin_rec709")), CURVED)
        for name in SPACES
    ),
    *(
        Case(f"to {name}", colorspace(CODES, target=name), CODES.map(conversion("lin_rec709", name)), CURVED)
        for name in HDR_SPACES
    ),
    *(
        Case(
            f"from {name}",
            colorspace(CODES, name, "lin_rec2020"),
            CODES.map(conversion(name, "lin_rec2020")),
            STEEP,
        )
        for name in HDR_SPACES
    ),
    Case(
        "reference white as in BT.2408",
        colorspace(colorspace(flat([0.75, 0.75, 0.75, 1], (0, 0, 2, 2)), "rec2100_hlg"), target="rec2100_pq"),
        flat([0.58, 0.58, 0.58, 1], (0, 0, 2, 2)),
        (1e-3, 0),
    ),
    Case(
        "AP0 to AP1 as in ACES S-2014-004",
        colorspace(PRIMARIES, "aces2065-1", "ACEScg"),
        columns(
            [1.4514393161, -0.2365107469, -0.2149285693],
            [-0.0765537734, 1.1762296998, -0.0996759264],
            [0.0083161484, -0.0060324498, 0.9977163014],
        ),
        (2e-7, 0),
    ),
    Case(
        "709 to 2020 as in BT.2087",
        colorspace(PRIMARIES, target="lin_rec2020"),
        columns([0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.0880, 0.8956]),
        (5e-5, 0),
    ),
    Case("raw", colorspace(LIGHT, "raw", "srgb"), LIGHT, (0, 0)),
    Case(
        "unpremult",
        colorspace(LIGHT, target="acescct", unpremult=True),
        LIGHT.map(reference.unpremultiplied(conversion("lin_rec709", "acescct"))),
        CURVED,
    ),
    Case("display", node("display", LIGHT), LIGHT.map(conversion("lin_rec709", "srgb"))),
    Case(
        "display named",
        node("display", LIGHT, display="Display_P3", **{"from": "acescg"}),
        LIGHT.map(conversion("acescg", "display_p3")),
        CURVED,
    ),
    Case("raw view", node("display", LIGHT, view="raw"), LIGHT, (0, 0)),
)


def test_a_straight_png_has_no_dark_edge(tmp_path, backend):
    white = node(
        "read", file=save_codes(tmp_path / "white.png", np.array([[[255, 255, 255, 128]]], np.uint8))
    )
    over = node("blend", a=white, b=flat((0, 0, 0, 1), (0, 0, 1, 1)))
    assert render(tmp_path, over, backend).pixels[0, 0] == pytest.approx([0.502] * 3 + [1], abs=5e-4)
    run(tmp_path, [node("write", over, file="over.png")])
    assert list(np.round(load(tmp_path / "over.png").pixels[0, 0] * 255)) == [188, 188, 188, 255]


def test_alpha_is_applied_once_in_each_format(tmp_path):
    half = flat((0.5, 0.5, 0.5, 0.5), (0, 0, 8, 8))
    run(tmp_path, [node("write", half, file="a.jpg"), node("write", half, file="a.png")])
    assert load(tmp_path / "a.jpg").pixels[..., :3] * 255 == pytest.approx(188, abs=1)
    assert list(np.round(load(tmp_path / "a.png").pixels[0, 0] * 255)) == [255, 255, 255, 128]


def test_integer_files_are_multiplied_by_alpha_after_encoding(tmp_path):
    codes = np.array([[[30000, 20000, 1000, 40000], [0, 0, 0, 0], [5000, 0, 0, 0]]], np.uint16)
    values = codes / 65535
    files = [save_codes(tmp_path / f"{kind}.tif", codes, kind) for kind in (True, False)]
    straight, premultiplied = render_all(tmp_path, [node("read", file=it) for it in files], "cpu")
    decode = conversion("srgb", "lin_rec709")
    assert_same(straight, Picture(decode(values) * np.where([1, 1, 1, 0], values[..., 3:], 1)))
    assert_same(premultiplied, Picture(reference.unpremultiplied(decode)(values)))


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
def test_every_code_survives_the_working_space(tmp_path, backend, dtype):
    most = np.iinfo(dtype).max
    codes = np.arange(most + 1).reshape(-1, 256)
    codes = np.stack([codes, most - codes, codes, np.maximum(codes[::-1], 1)], -1).astype(dtype)
    read = node("read", file=save_codes(tmp_path / "in.png", codes))
    out = node("write", node("grade", read), file="out.png", depth=8 * codes.itemsize)
    render(tmp_path, out, backend)
    assert np.array_equal(np.round(load(tmp_path / "out.png").pixels * most), codes)


def test_files_meet_in_the_working_space(tmp_path):
    codes = np.array([[[200, 100, 50, 255]]], np.uint8)
    read = node("read", file=save_codes(tmp_path / "in.png", codes))
    writes = [
        node("write", read, file="working.exr", depth="float"),
        node("write", read, file="log.exr", depth="float", colorspace="acescct"),
        node("write", read, file="tagged.exr", depth="float", colorspace="lin_p3", convert=False),
    ]
    run(tmp_path, writes, working_space="acescg", precision="float")
    for name, space in [("working", "acescg"), ("log", "acescct"), ("tagged", "acescg")]:
        assert_same(load(tmp_path / f"{name}.exr"), Picture(conversion("srgb", space)(codes / 255)))
    assert load(tmp_path / "working.exr").metadata["chromaticities"][:2] == pytest.approx((0.713, 0.293))
    assert load(tmp_path / "tagged.exr").metadata["chromaticities"][:2] == pytest.approx((0.68, 0.32))


def test_a_float_file_that_says_otherwise_is_left_alone_with_a_warning(tmp_path):
    run(tmp_path, [node("write", GREY, file="ap0.exr", colorspace="aces2065-1")])
    said = run(tmp_path, [node("write", node("read", file="ap0.exr"), file="out.exr")])
    assert "chromaticities say aces2065-1" in said
    assert not run(tmp_path, [node("write", node("read", file="ap0.exr", colorspace="raw"), file="out.exr")])


def test_encoding_a_display_picture_again_is_pointed_out(tmp_path):
    shown = node("grade", node("display", GREY))
    assert "convert: false" in run(tmp_path, [node("write", shown, file="twice.png")])
    assert not run(tmp_path, [node("write", shown, file="once.png", convert=False)])
    assert load(tmp_path / "once.png").pixels[0, 0, 0] == pytest.approx(light_to_srgb(0.18), abs=0.5 / 255)


def test_encoded_values_are_not_rounded_to_half(tmp_path):
    halves = speckle((0, 0, 16, 16), low=0.5, high=1, dtype=np.float16)
    got = render(tmp_path, node("blur", colorspace(halves, target="srgb"), radius=0), "cpu")
    assert srgb_to_light(got.pixels[..., :3]) == pytest.approx(halves.pixels[..., :3].astype(float), rel=1e-5)


@pytest.mark.parametrize(
    ("result", "said"),
    [
        (colorspace(GREY, "acescgg"), "did you mean 'acescg'"),
        (node("display", GREY, display="monitor"), "'srgb', 'rec709', 'display_p3'"),
        (node("display", GREY, look="warm"), "a look needs an OpenColorIO config"),
    ],
)
def test_wrong_names_are_explained(tmp_path, result, said):
    assert said in refusal(tmp_path, result)
