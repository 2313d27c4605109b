"""Defocus, erode, dilate, sharpen, glow and light wrap, against their formulas in float64."""

import json
import math

import numpy as np
import pytest

from support import reference
from support.harness import HALF, Case, cases, node, render_all
from support.picture import Picture, assert_same, flat, grow, intersection, speckle, union

PLATE = speckle((0, 0, 40, 30))
ELEMENT = speckle((-3, 5, 14, 20), (40, 30), seed=1)
WIDE = speckle((4, 4, 20, 26), (24, 30), seed=2, aspect=2)
DOT = flat((3, -1, 0.5, 1), (7, 9, 8, 10), (40, 30))
NOTHING = node("crop", PLATE, box=[0, 0, 0, 0])
BLANK = Picture(np.zeros((0, 0, 4)), size=(40, 30))
HALVES = speckle((0, 0, 600, 9), dtype=np.float16)
EXACT = (0, 0)


def surroundings(picture, growth, reach, edge="hold"):
    """A filter's data window, and the pixels within `reach` of it."""
    bounds = union(picture.window, picture.display) if edge == "hold" else grow(picture.window, 999, 999)
    window = intersection(grow(picture.window, *growth), bounds)
    wanted = grow(window, *reach)
    known = intersection(wanted, bounds)
    before, after = np.subtract(known, wanted)[1::-1], np.subtract(wanted, known)[:1:-1]
    return window, np.pad(picture.on(known), [*zip(before, after, strict=True), (0, 0)], "edge")


def convolved(picture, kernel, edge="hold"):
    reach = kernel.shape[1] // 2, kernel.shape[0] // 2
    window, pixels = surroundings(picture, reach, reach, edge)
    spectrum = np.fft.rfft2(pixels, axes=(0, 1)) * np.fft.rfft2(kernel, pixels.shape[:2])[..., None]
    whole = np.fft.irfft2(spectrum, pixels.shape[:2], (0, 1))
    return picture.having(whole[2 * reach[1] :, 2 * reach[0] :], window)


def disc(x, y):
    """How much of an ellipse lies on each pixel, from thin upright slices."""
    reach_x, reach_y, slices = math.ceil(x - 0.5), math.ceil(y - 0.5), 1000
    xs = (np.arange((2 * reach_x + 1) * slices) + 0.5) / slices - reach_x - 0.5
    heights = y * np.sqrt(np.maximum(1 - (xs / x) ** 2, 0))
    edges = np.arange(-reach_y, reach_y + 2)[:, None] - 0.5
    areas = np.diff(np.clip(edges, -heights, heights), axis=0).reshape(2 * reach_y + 1, -1, slices).sum(-1)
    return areas / areas.sum()


def field(value, size=(150, 120)):
    """0.5, but for one pixel at (70, 60)."""
    picture = flat(0.5, (0, 0, *size))
    picture.pixels[60, 70] = value
    return picture


def distances(picture, x=70, y=60):
    x0, y0, x1, y1 = picture.window
    return np.hypot(*np.meshgrid(np.arange(x0, x1) - x, np.arange(y0, y1) - y))


def untouched_beyond(distance, spoiled=None):
    def check(got):
        np.testing.assert_allclose(got.pixels[distances(got) > distance], 0.5, rtol=1e-5)
        assert spoiled is None or not (abs(got.pixels[distances(got) <= spoiled]) < 1e6).any()

    return check


def flat_disc(radius):
    def check(got):
        far, share = distances(got, 7, 9) / radius, got.pixels[..., 3] * np.pi * radius**2
        np.testing.assert_allclose(share[far < 0.88], 1, rtol=1e-4)
        np.testing.assert_allclose(share[far > 1.12], 0, atol=1e-9)
        assert share[far < 0.985].min() > 0.5 > share[far > 1.015].max()
        np.testing.assert_allclose(got.pixels.sum((0, 1)), DOT.pixels[0, 0], rtol=1e-4)

    return check


def defocus(picture, radius, **keys):
    return node("defocus", picture, radius=radius, **keys)


test_defocus = cases(
    Case("plate", defocus(PLATE, 4.3), convolved(PLATE, disc(4.3, 4.3))),
    Case("element", defocus(ELEMENT, 7), convolved(ELEMENT, disc(7, 7))),
    Case("black edge", defocus(ELEMENT, [2, 9.6], edge="black"), convolved(ELEMENT, disc(2, 9.6), "black")),
    Case("one pixel", defocus(DOT, 32, edge="black"), convolved(DOT, disc(32, 32), "black"), (1e-7, 1e-4)),
    Case("small", defocus(ELEMENT, 0.7), convolved(ELEMENT, disc(0.7, 0.7))),
    Case("one axis", defocus(ELEMENT, [6, 0]), convolved(ELEMENT, disc(6, 0.5))),
    Case("pixel aspect", defocus(WIDE, 6), convolved(WIDE, disc(3, 6))),
    Case("half", defocus(HALVES, 11), convolved(HALVES, disc(11, 11)), HALF),
    Case("no radius", defocus(ELEMENT, 0.5), ELEMENT, EXACT),
    Case("empty", defocus(NOTHING, 50), BLANK),
    Case(
        "masked",
        defocus(PLATE, 3, mask=ELEMENT),
        reference.fade(PLATE, convolved(PLATE, disc(3, 3)), mask=ELEMENT),
    ),
    Case("a NaN", defocus(field(np.nan), 12), untouched_beyond(12.71, spoiled=12)),
    Case("a sun", defocus(field(1e30), 12), untouched_beyond(12.71, spoiled=12)),
    Case("large, a NaN", defocus(field(np.nan), 40), lambda got: assert_same(got, field(0.5), (2e-4, 0))),
    Case("large, a point", defocus(DOT, 100, edge="black"), flat_disc(100)),
    Case("large, a plate", defocus(PLATE, 45), convolved(PLATE, disc(45, 45)), (0.004, 0)),
    Case("huge", defocus(field(0.5), 10000), field(0.5)),
)


def extreme(picture, radius, edge="hold"):
    """A positive radius dilates."""
    for axis, signed in enumerate(np.broadcast_to(radius, 2)):
        whole, along = int(abs(signed)), np.eye(2, dtype=int)[axis]
        window, pixels = surroundings(picture, along * max(math.ceil(signed), 0), along * (whole + 1), edge)
        runs = np.lib.stride_tricks.sliding_window_view(pixels, 2 * whole + 3, 1 - axis)
        reduce, fraction = (np.fmax if signed > 0 else np.fmin).reduce, abs(signed) - whole
        inner = reduce(runs[..., 1:-1], -1)
        picture = picture.having(inner + (reduce(runs, -1) - inner) * fraction, window)
    return picture


def with_alpha_of(picture, matte):
    return reference.combine(picture, matte, lambda color, alpha: np.dstack([color[..., :3], alpha[..., 3]]))


# Over a long way, noise would have the same extremes everywhere.
WALK = speckle((0, 0, 700, 3), seed=3, low=-1, high=1).map(lambda p: p.cumsum(1).astype(np.float32))
TOWER = Picture(WALK.pixels.swapaxes(0, 1), (2, 30), (9, 800))

test_erode_and_dilate = cases(
    Case("erode", node("erode", ELEMENT, radius=2), extreme(ELEMENT, -2), EXACT),
    Case("dilate", node("dilate", ELEMENT, radius=[8, 3]), extreme(ELEMENT, (8, 3)), EXACT),
    Case("fractions", node("dilate", ELEMENT, radius=[0.3, 10.6]), extreme(ELEMENT, (0.3, 10.6))),
    Case("negative", node("erode", PLATE, radius=[-2.5, 1]), extreme(PLATE, (2.5, -1))),
    Case("black edge", node("erode", PLATE, radius=1.5, edge="black"), extreme(PLATE, -1.5, "black")),
    Case("one pixel", node("dilate", DOT, radius=12, edge="black"), extreme(DOT, 12, "black"), EXACT),
    Case("pixel aspect", node("dilate", WIDE, radius=4), extreme(WIDE, (2, 4)), EXACT),
    *(
        Case(f"along {r}", node("erode", WALK, radius=[r, 0]), extreme(WALK, (-r, 0)), EXACT)
        for r in (9, 100, 144, 145)
    ),
    Case("down", node("dilate", TOWER, radius=[0, 200.25]), extreme(TOWER, (0, 200.25))),
    Case(
        "alpha", node("erode", ELEMENT, channels="alpha"), with_alpha_of(ELEMENT, extreme(ELEMENT, -1)), EXACT
    ),
    Case("a NaN", node("dilate", field(np.nan), radius=20), field(0.5), EXACT),
    Case("no radius", node("erode", ELEMENT, radius=0), ELEMENT, EXACT),
    Case("empty", node("dilate", NOTHING, radius=20, channels="alpha"), BLANK),
    Case(
        "masked", node("erode", PLATE, mask=ELEMENT), reference.fade(PLATE, extreme(PLATE, -1), mask=ELEMENT)
    ),
)


def sharpened(picture, radius=3, amount=1, clamp=True):
    pixels = picture.on(picture.window)
    sharp = pixels + amount * (pixels - reference.blur(picture, radius).on(picture.window))
    if clamp:
        sharp = np.maximum(sharp, np.minimum(pixels, 0))
        sharp[..., 3] = np.minimum(sharp[..., 3], 1)
    return picture.having(sharp)


test_sharpen = cases(
    Case("plate", node("sharpen", PLATE), sharpened(PLATE)),
    Case(
        "ringing",
        node("sharpen", ELEMENT, radius=[2, 5], amount=2.5, clamp=False),
        sharpened(ELEMENT, (2, 5), 2.5, False),
    ),
    Case("one pixel", node("sharpen", DOT), sharpened(DOT)),
    Case("no amount", node("sharpen", ELEMENT, amount=0), ELEMENT, EXACT),
    Case("empty", node("sharpen", NOTHING), BLANK),
)


def spread(picture, radius, layers=1, threshold=0.0, holdout=None):
    color = np.maximum(picture.on(picture.window), 0) * [1, 1, 1, 0]
    peak = color.max(-1, keepdims=True)
    light = color * np.maximum(peak - threshold, 0) / np.where(peak > 0, peak, 1)
    if holdout:
        light *= 1 - holdout.on(picture.window)[..., 3:]

    def gaussian(radius, layer):
        reach = math.ceil(1.5 * radius)
        weights = np.exp(-0.5 * (np.arange(-reach, reach + 1) * 3 * 2**layer / radius) ** 2)
        return weights / weights.sum()

    kernels = [np.outer(gaussian(radius, i), gaussian(radius / picture.aspect, i)) for i in range(layers)]
    return convolved(picture.having(light), np.mean(kernels, 0))


def glowing(picture, radius, layers=3, threshold=0.5, gain=1):
    return reference.combine(
        spread(picture, radius, layers, threshold), picture, lambda light, p: p + light * gain
    )


def halo(radius, layers):
    """Of a single pixel, at each of its places among the pixels of the smaller sizes."""
    spot = flat((9, 0, 0, 1), (150 + layers, 150 + radius % 7, 151 + layers, 151 + radius % 7), (300, 300))

    def check(got):
        expected = spread(spot, radius, layers)
        assert_same(got, expected, (0.04 * expected.pixels.max(), 0))
        assert got.pixels.sum() == pytest.approx(9, rel=1e-3)

    keys = {"radius": radius, "layers": layers, "threshold": 0, "effect_only": True}
    return Case(f"halo of {radius} in {layers}", node("glow", spot, **keys), check)


def only_one_nan(got):
    assert np.isnan(got.pixels).any(-1).sum() == 1


test_glow = cases(
    Case("plate", node("glow", PLATE, radius=10), glowing(PLATE, 10), (1e-4, 0)),
    Case(
        "element",
        node("glow", ELEMENT, radius=6, layers=2, threshold=1.2, intensity=2, tint=[1, 0.5, 0]),
        glowing(ELEMENT, 6, 2, 1.2, np.array([2, 1, 0, 0])),
        (1e-4, 0),
    ),
    Case("pixel aspect", node("glow", WIDE, radius=8, layers=1), glowing(WIDE, 8, 1), (1e-4, 0)),
    Case("large, a plate", node("glow", PLATE, radius=100), glowing(PLATE, 100), (0.004, 0)),
    *(halo(*it) for it in [(18, 1), (27, 1), (45, 1), (36, 2), (50, 3), (72, 3), (100, 1)]),
    Case(
        "huge",
        node("glow", field(0.5), radius=10000, threshold=0),
        field(0.5).map(lambda p: p * [2, 2, 2, 1]),
    ),
    Case("no radius", node("glow", DOT, radius=0, threshold=0), DOT.map(lambda p: p * [2, 1, 2, 1])),
    Case("a NaN", node("glow", field(np.nan), threshold=0), only_one_nan),
    Case("empty", node("glow", NOTHING), BLANK),
    Case(
        "masked",
        node("glow", PLATE, radius=5, mask=ELEMENT),
        reference.fade(PLATE, glowing(PLATE, 5), mask=ELEMENT),
        (1e-4, 0),
    ),
)


def wrap(a, b, radius, threshold=0.0):
    light = spread(b, radius, 1, threshold, holdout=a).on(a.window)
    return a.having(light * a.pixels[..., 3:])


def wrapped(a, b, radius, gain=1):
    return a.having(a.pixels + wrap(a, b, radius).pixels * gain)


test_light_wrap = cases(
    Case(
        "near",
        node("light_wrap", a=ELEMENT, b=PLATE, radius=5, intensity=2),
        wrapped(ELEMENT, PLATE, 5, 2),
        (1e-4, 0),
    ),
    Case("far", node("light_wrap", a=ELEMENT, b=PLATE), wrapped(ELEMENT, PLATE, 20), (0.01, 0)),
    Case("one pixel", node("light_wrap", a=DOT, b=ELEMENT, radius=4), wrapped(DOT, ELEMENT, 4), (1e-4, 0)),
    Case(
        "alone",
        node("light_wrap", a=PLATE, b=ELEMENT, radius=7, threshold=1, effect_only=True),
        wrap(PLATE, ELEMENT, 7, 1),
        (1e-4, 0),
    ),
    Case("no background", node("light_wrap", a=ELEMENT, b=NOTHING), ELEMENT, EXACT),
    Case("no element", node("light_wrap", a=NOTHING, b=PLATE), BLANK),
)


def test_strips_change_nothing(tmp_path, backend):
    plate = speckle((0, 0, 200, 500), dtype=np.float16)
    results = [
        defocus(node("transform", plate, rotate=3), 5),
        defocus(plate, 35),
        node("glow", node("erode", plate, radius=10.5), radius=30, threshold=0),
    ]
    whole = render_all(tmp_path, results, backend)
    strips = render_all(tmp_path, results, backend, "--memory", "2M", "--report", tmp_path / "report.json")
    assert json.loads((tmp_path / "report.json").read_text())["peak_texture_bytes"] <= 2 << 20
    for got, expected in zip(strips, whole, strict=True):
        assert_same(got, expected, EXACT)
