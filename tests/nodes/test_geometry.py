"""The nodes that move pixels, against a resampler in float64."""

import json
from dataclasses import replace

import numpy as np
import OpenImageIO as oiio
import pytest

from support import reference
from support.harness import HALF, Case, cases, node, prism, render, write_comp
from support.picture import Picture, assert_same, flat, grow, intersection, speckle
from support.warping import about, centers, homography, move, rotation, sample, scaling, warp

# Places are floats, and noise changes by 2 from one pixel to the next.
PLACED = (1e-4, 1e-4)
EXACT = (0, 0)

PLATE = speckle((0, 0, 32, 24))
ELEMENT = speckle((-3, 5, 14, 20), (32, 24), seed=1)
WIDE = speckle((0, 0, 16, 24), seed=2, aspect=2)
DOT = flat((3, -1, 0.5, 1), (7, 9, 8, 10), (32, 24))
NOTHING = node("crop", PLATE, box=[0, 0, 0, 0])
BLANK = Picture(np.zeros((0, 0, 4)), size=(32, 24))
MIDDLE = (16, 12)
CORNERS = [[0, 0], [32, 0], [32, 24], [0, 24]]
QUAD = [[3, 2], [29, 6], [27, 17], [1.5, 25]]


def moved(picture, *matrices, name="cubic", slack=0):
    """Checks the mean of the warps, and that the data window is within `slack` of the pixels that are lit."""

    def check(got):
        rect = grow(got.window, 3, 3)
        pixels = sum(warp(picture, matrix, rect, name) for matrix in matrices) / len(matrices)
        assert_same(got, replace(picture.having(pixels, rect), size=got.size), PLACED, windows=False)
        ys, xs = np.nonzero(abs(pixels).max(-1) > 1e-13)
        lit = np.array([xs.min(), ys.min(), xs.max() + 1, ys.max() + 1]) + rect[:2] * 2
        assert abs(lit - got.window).max() <= slack

    return check


def resized(picture, place, size, name="cubic", window=None):
    width, height = picture.size
    matrix = move(*place[:2]) @ scaling((place[2] - place[0]) / width, (place[3] - place[1]) / height)
    window = window or place
    return Picture(warp(picture, matrix, window, name, hold=True), window[:2], size)


def transform(picture, **keys):
    return node("transform", picture, **keys)


def shifted(picture, x, y):
    return replace(picture, origin=(picture.origin[0] + x, picture.origin[1] + y))


def keeps_light(picture, scale):
    def check(got):
        assert got.window[2] - got.window[0] <= 12
        np.testing.assert_allclose(got.pixels.sum((0, 1)), picture.pixels.sum((0, 1)) * scale**2, rtol=0.01)

    return check


TURN = about(MIDDLE, rotation(25) @ scaling(1.3, 0.6))
SHEAR = np.array([[1, 0.4, 0], [-0.2, 1, 0], [0, 0, 1]])
LARGE = speckle((0, 0, 300, 200), seed=3, low=0)
POISONED = ELEMENT.map(lambda p: np.where(p > 1.9, np.nan, np.where(p < -0.2, np.inf, p)))

test_transform = cases(
    *(
        Case(
            name,
            transform(ELEMENT, rotate=25, scale=[1.3, 0.6], filter=name),
            moved(ELEMENT, TURN, name=name, slack=2),
        )
        for name in ("linear", "cubic", "mitchell", "lanczos")
    ),
    Case(
        "nearest",
        transform(ELEMENT, scale=1.5, center=0, filter="nearest"),
        moved(ELEMENT, scaling(1.5, 1.5), name="nearest"),
    ),
    Case("fraction", transform(ELEMENT, translate=[2.25, 3]), moved(ELEMENT, move(2.25, 3))),
    Case("mirrored", transform(PLATE, scale=[-0.4, 2.2]), moved(PLATE, about(MIDDLE, scaling(-0.4, 2.2)))),
    Case(
        "order",
        transform(ELEMENT, translate=[3, -2], rotate=-100, scale=[2, 1], skew=[0.4, -0.2], center=[4, 9]),
        moved(ELEMENT, move(3, -2) @ about((4, 9), rotation(-100) @ SHEAR @ scaling(2, 1)), slack=2),
    ),
    Case(
        "invert",
        transform(ELEMENT, rotate=25, scale=[1.3, 0.6], invert=True),
        moved(ELEMENT, np.linalg.inv(TURN), slack=2),
    ),
    Case(
        "pixel aspect",
        transform(WIDE, rotate=30, skew=[0.4, -0.2]),
        moved(WIDE, about((8, 12), scaling(0.5, 1) @ rotation(30) @ SHEAR @ scaling(2, 1)), slack=2),
    ),
    Case("one pixel", transform(DOT, scale=3, center=0), moved(DOT, scaling(3, 3), slack=1)),
    Case("empty", transform(NOTHING, rotate=10), BLANK),
    Case("no size", transform(PLATE, scale=[0, 1]), BLANK),
    Case("far away", transform(PLATE, translate=1e30), BLANK),
    Case("tiny", transform(LARGE, scale=0.02, rotate=10), keeps_light(LARGE, 0.02)),
    Case(
        "whole pixels",
        transform(POISONED, translate=[-5, 7], filter="mitchell"),
        shifted(POISONED, -5, 7),
        EXACT,
    ),
    Case(
        "right angle",
        transform(PLATE, rotate=90, filter="lanczos"),
        Picture(np.rot90(PLATE.pixels), (4, -4), PLATE.size),
        EXACT,
    ),
    Case(
        "edge held",
        transform(PLATE, translate=[4.5, 0], edge="hold"),
        PLATE.having(warp(PLATE, move(4.5, 0), (0, 0, 37, 24), hold=True)),
        PLACED,
    ),
    Case(
        "masked",
        transform(PLATE, translate=[3, 1], mask=ELEMENT, mix=0.5),
        reference.fade(PLATE, shifted(PLATE, 3, 1), 0.5, ELEMENT),
    ),
)

SWEEP = {"keys": {0: [-20, 0], 2: [20, 0]}}
SPIN = {"expr": "frame * 40"}


def moments(count, opens=-0.25):
    return opens + (np.arange(count) + 0.5) / count * 0.5


test_motion_blur = cases(
    Case(
        "a sample for each pixel",
        transform(ELEMENT, translate=SWEEP, motion_blur=True),
        moved(ELEMENT, *(move(20 * t, 0) for t in moments(10))),
    ),
    Case(
        "opens at the frame",
        transform(ELEMENT, rotate=SPIN, motion_blur=True, samples=4, shutter_offset="start"),
        moved(ELEMENT, *(about(MIDDLE, rotation(40 + 40 * t)) for t in moments(4, 0)), slack=2),
    ),
    Case(
        "joined",
        transform(
            transform(transform(DOT, scale=1.5), translate=SWEEP, motion_blur=True, samples=4), rotate=20
        ),
        moved(
            DOT,
            *(about(MIDDLE, rotation(20) @ move(20 * t, 0) @ scaling(1.5, 1.5)) for t in moments(4)),
            slack=2,
        ),
    ),
    Case(
        "at rest",
        transform(ELEMENT, translate={"keys": {5: 2, 9: 40}}, motion_blur=True),
        shifted(ELEMENT, 2, 2),
        EXACT,
    ),
    Case("off", transform(ELEMENT, translate=SWEEP), ELEMENT, EXACT),
)

test_corner_pin = cases(
    Case("perspective", node("corner_pin", PLATE, to=QUAD), moved(PLATE, homography(CORNERS, QUAD), slack=2)),
    Case(
        "from",
        node("corner_pin", ELEMENT, filter="linear", **{"from": QUAD}),
        moved(ELEMENT, homography(QUAD, CORNERS), name="linear", slack=2),
    ),
    Case(
        "there and back",
        node("corner_pin", node("corner_pin", ELEMENT, to=QUAD), to=QUAD, invert=True),
        ELEMENT,
        EXACT,
    ),
    Case(
        "mirrored",
        node("corner_pin", PLATE, to=[[32, 0], [0, 0], [0, 24], [32, 24]]),
        PLATE.map(np.fliplr),
        EXACT,
    ),
    Case("in line", node("corner_pin", PLATE, to=[[0, 0], [1, 1], [2, 2], [3, 3]]), BLANK),
)

OVERSCAN = speckle((-16, -16, 48, 48), (32, 32), seed=4)
STAR = flat((0.1, 0.1, 0.1, 1), (0, 0, 32, 32))
STAR.pixels[15, 15, :3] = 1000


def no_ringing(got):
    assert got.window == (0, 0, 16, 16)
    assert got.pixels.min() >= np.float32(0.1) and got.pixels.max() > 100


def halved_by_oiio(picture):
    """Away from the border, which OpenImageIO treats in its own way."""

    def check(got):
        half = oiio.ROI(0, 16, 0, 12, 0, 1, 0, 4)
        other = oiio.ImageBufAlgo.resize(oiio.ImageBuf(picture.pixels), filtername="lanczos3", roi=half)
        np.testing.assert_allclose(got.pixels[3:-3, 3:-3], other.get_pixels()[3:-3, 3:-3], atol=1e-4)

    return check


def reformat(picture, **keys):
    return node("reformat", picture, **keys)


test_reformat = cases(
    Case(
        "overscan",
        reformat(OVERSCAN, scale=0.5),
        resized(OVERSCAN, (0, 0, 16, 16), (16, 16), window=(-8, -8, 24, 24)),
    ),
    Case("clamp", reformat(STAR, scale=0.5, filter="lanczos", clamp=True), no_ringing),
    Case("lanczos", reformat(PLATE, size=[16, 0], filter="lanczos"), halved_by_oiio(PLATE)),
    Case(
        "anamorphic",
        reformat(flat((2, 1, -1, 1), (0, 0, 100, 100), aspect=2), size=200),
        flat((2, 1, -1, 1), (0, 50, 200, 150), (200, 200)),
    ),
    Case("fit", reformat(PLATE, size=[40, 15]), resized(PLATE, (10, 0, 30, 15), (40, 15)), PLACED),
    Case(
        "fill", reformat(PLATE, size=[40, 16], mode="fill"), resized(PLATE, (0, -7, 40, 23), (40, 16)), PLACED
    ),
    Case(
        "distort",
        reformat(PLATE, size=[9, 50], mode="distort"),
        resized(PLATE, (0, 0, 9, 50), (9, 50)),
        PLACED,
    ),
    Case(
        "none",
        reformat(ELEMENT, size=[40, 20], mode="none"),
        replace(shifted(ELEMENT, 4, -2), size=(40, 20)),
        EXACT,
    ),
    Case(
        "letterbox",
        reformat(OVERSCAN, size=[16, 20], mode="letterbox"),
        reference.over(resized(OVERSCAN, (0, 2, 16, 18), (16, 20)), flat((0, 0, 0, 1), (0, 0, 16, 20))),
    ),
    Case(
        "keeps its aspect",
        reformat(WIDE, scale=0.5),
        replace(resized(WIDE, (0, 0, 8, 12), (8, 12)), aspect=2),
    ),
    Case(
        "to an aspect",
        reformat(PLATE, size=[0, 24], pixel_aspect=2),
        replace(resized(PLATE, (0, 0, 16, 24), (16, 24)), aspect=2),
    ),
    Case("element", reformat(DOT, scale=2), resized(DOT, (0, 0, 64, 48), (64, 48), window=(11, 15, 19, 23))),
    Case("thumbnail", reformat(flat(0.5, (0, 0, 300, 200)), size=[3, 2]), flat(0.5, (0, 0, 3, 2))),
    Case("empty", reformat(NOTHING, size=[8, 6]), replace(BLANK, size=(8, 6))),
)


def cropped(picture, box):
    box = intersection(box, picture.window)
    return picture.having(picture.on(box), box)


test_crop_and_flip = cases(
    Case("box", node("crop", ELEMENT, box=[2.4, 0, 9.6, 12]), cropped(ELEMENT, (2, 0, 10, 12)), EXACT),
    Case("to the display window", node("crop", OVERSCAN), cropped(OVERSCAN, OVERSCAN.display), EXACT),
    Case("beside", node("crop", DOT, box=[8, 0, 20, 20]), BLANK),
    Case(
        "reformat",
        node("crop", ELEMENT, box=[4, 2, 24, 12], reformat=True),
        replace(shifted(cropped(ELEMENT, (4, 2, 24, 12)), -4, -2), size=(20, 10)),
        EXACT,
    ),
    Case("vertical", node("flip", POISONED), Picture(POISONED.pixels[::-1], (-3, 4), (32, 24)), EXACT),
    Case("horizontal", node("flip", DOT, direction="horizontal"), shifted(DOT, 17, 0), EXACT),
    Case("both", node("flip", WIDE, direction="both"), WIDE.map(lambda p: p[::-1, ::-1]), EXACT),
)

ROW = transform(node("flip", transform(reformat(PLATE, scale=2), rotate=25)), scale=0.4, filter="linear")
ROW_MATRIX = about((32, 24), scaling(0.4, -0.4) @ rotation(25)) @ scaling(2, 2)
HALF_WAY = PLATE.having(warp(PLATE, move(0.5, 0), (-1, 0, 34, 24)), (-1, 0))

test_consecutive = cases(
    Case(
        "two halves",
        transform(transform(ELEMENT, translate=0.5), translate=0.5),
        shifted(ELEMENT, 1, 1),
        EXACT,
    ),
    Case(
        "down and up", transform(transform(PLATE, scale=0.1, rotate=33), scale=10, rotate=-33), PLATE, EXACT
    ),
    Case("a row", ROW, moved(PLATE, ROW_MATRIX, name="linear", slack=2)),
    Case(
        "a pin, then far away",
        transform(node("corner_pin", PLATE, to=QUAD), translate=[90, 50]),
        moved(PLATE, move(90, 50) @ homography(CORNERS, QUAD), slack=2),
    ),
    Case(
        "flip, then reformat",
        reformat(node("flip", PLATE), scale=0.5),
        resized(PLATE.map(np.flipud), (0, 0, 16, 12), (16, 12)),
    ),
    Case(
        "reformat, then flip",
        node("flip", reformat(PLATE, scale=0.5, filter="mitchell")),
        resized(PLATE, (0, 0, 16, 12), (16, 12), "mitchell").map(np.flipud),
    ),
    Case(
        "black stays black",
        reformat(transform(PLATE, scale=0.5), scale=2),
        moved(PLATE, move(16, 12)),
    ),
    Case(
        "a crop between",
        transform(node("crop", transform(PLATE, translate=[0.5, 0]), box=[4, 4, 20, 20]), translate=[0.5, 0]),
        moved(cropped(HALF_WAY, (4, 4, 20, 20)), move(0.5, 0)),
    ),
    Case(
        "a mask between",
        transform(transform(PLATE, translate=[0.5, 0], mask=ELEMENT), translate=[3, 0]),
        shifted(reference.fade(PLATE, HALF_WAY, mask=ELEMENT), 3, 0),
    ),
)


def test_consecutive_transforms_are_one_pass(tmp_path, backend):
    render(tmp_path, ROW, backend, "--report", tmp_path / "report.json")
    passes = json.loads((tmp_path / "report.json").read_text())["passes"]
    assert sum("resample" in it["name"] for it in passes) == 1


def st_map(rect, size, matrix, **others):
    """The map that does to a 32x24 picture what `matrix` does."""
    x, y = centers(rect)
    u, v, _ = np.tensordot(np.linalg.inv(matrix), [x, y, np.ones_like(x)], 1)
    return Picture(np.stack([u / 32, 1 - v / 24, 0 * u, 0 * u + 1], -1), rect[:2], size, **others)


SCATTER = speckle((2, 1, 12, 9), (20, 10), seed=5, low=-0.2, high=1.2)
SCATTERED = SCATTER.pixels[..., 0] * 32, SCATTER.pixels[..., 1] * 24
STRIPES = speckle((0, 0, 1000, 1), dtype=np.float16)
COLUMNS = Picture(np.dstack([centers(STRIPES.window)[0]] * 4).astype(np.float16))

test_stmap = cases(
    Case(
        "turned and shrunk",
        node("stmap", ELEMENT, map=st_map((-2, 0, 30, 28), (30, 28), TURN, aspect=2)),
        Picture(warp(ELEMENT, TURN, (-2, 0, 30, 28)), (-2, 0), (30, 28), 2),
        PLACED,
    ),
    Case(
        "from the top, held",
        node("stmap", PLATE, map=SCATTER, origin="top_left", edge="hold", filter="nearest"),
        SCATTER.having(sample(PLATE, *SCATTERED, name="nearest", hold=True)),
    ),
    Case("not a place", node("stmap", PLATE, map=flat(np.nan, (0, 0, 32, 24))), BLANK),
    Case("empty map", node("stmap", PLATE, map=NOTHING), BLANK),
    Case("empty input", node("stmap", NOTHING, map=PLATE), BLANK),
    Case(
        "a map made from half",
        node(
            "stmap",
            STRIPES,
            map=node("grade", COLUMNS, gain=[0.001, 0, 0], offset=[0, 0.5, 0]),
            filter="linear",
        ),
        STRIPES,
        HALF,
    ),
)


def sheet(size, *cells):
    result = replace(BLANK, size=size)
    for picture, place in cells:
        result = reference.over(cropped(resized(picture, place, size), place), result)
    return result


test_contact_sheet = cases(
    Case(
        "grid",
        node("contact_sheet", [PLATE, OVERSCAN, WIDE], size=[38, 30], gap=2),
        sheet((38, 30), (PLATE, (2, 2, 18, 14)), (OVERSCAN, (22, 2, 34, 14)), (WIDE, (2, 16, 18, 28))),
        PLACED,
    ),
    Case(
        "frames",
        node(
            "contact_sheet",
            [NOTHING, transform(DOT, translate={"expr": "frame"})],
            frames="2-4x2",
            rows=1,
            size=[128, 24],
        ),
        reference.over(*(replace(shifted(DOT, x, y), size=(128, 24)) for x, y in [(66, 2), (100, 4)])),
    ),
)


@pytest.mark.parametrize(
    "wrong, message",
    [
        (node("corner_pin", DOT, to=[[0, 0], [9, 0], [0, 9], [9, 9]]), "'to' must go round a convex shape"),
        (reformat(DOT, size=8, scale=2), "either 'size' or 'scale'"),
        (reformat(DOT, size=0), "both 0"),
        (reformat(DOT, size=[0, 131072]), "174763x131072 is too large"),
        (node("crop", DOT, box=[0, 9, 9, 0]), "ends before it starts"),
        (node("crop", DOT, box=[4, 4, 4, 9], reformat=True), "an empty one"),
        (node("contact_sheet", [DOT] * 3, rows=1, columns=2), "3 pictures do not fit"),
        (node("contact_sheet", [DOT] * 3, size=30, gap=10), "no room"),
        (node("contact_sheet", [DOT], frames="1-5000"), "at most 1024 pictures"),
    ],
    ids=lambda it: it if isinstance(it, str) else it.keys["type"],
)
def test_wrong_settings_are_explained(tmp_path, wrong, message):
    comp = write_comp(tmp_path, {"wrong": wrong, "out": node("write", wrong, file="out.exr")})
    said = prism("render", comp, "--backend", "cpu", status=2).stderr
    assert message in said and "node 'wrong'" in said
