"""The colour nodes that work pixel by pixel, against their formulas."""

import numpy as np

from support import reference
from support.harness import Case, cases, node
from support.picture import flat, speckle

SIZE = (48, 32)
ELEMENT = speckle((-3, 4, 37, 21), SIZE)
OTHER = speckle((20, 0, 55, 12), SIZE, seed=1)
DOT = speckle((7, 9, 8, 10), SIZE, seed=2)
NOTHING = node("crop", ELEMENT, box=[100, 100, 100, 100])
REC709 = np.array([0.2126, 0.7152, 0.0722])
MATRIX = np.array([[0.9, 0.3, -0.2], [0.1, 1.2, 0], [-0.4, 0.2, 0.7]])


def of_rgb(function):
    return lambda pixels: np.concatenate([function(pixels[..., :3], pixels[..., 3:]), pixels[..., 3:]], -1)


def saturated(amount, weights=REC709):
    return of_rgb(lambda rgb, _: (rgb @ weights)[..., None] * (1 - amount) + rgb * amount)


def turned(rgb, _):
    """By 120 degrees, which takes red to green; then grey restores the luminance."""
    rolled = np.roll(rgb, 1, -1)
    return rolled + ((rgb - rolled) @ REC709)[..., None]


def line_through(points):
    return lambda values: np.interp(values, *zip(*points, strict=True))


POINTS = [[0, 0.1], [0.4, 0.2], [1, 1.5]]
FORMULAS = {
    "premult": ("premult", {}, of_rgb(lambda rgb, a: rgb * a)),
    "unpremult": ("unpremult", {}, of_rgb(lambda rgb, a: rgb / np.where(a == 0, 1, a))),
    "saturation": ("saturation", {"saturation": 1.7}, saturated(1.7)),
    "grey": ("saturation", {"saturation": 0, "luminance": "average"}, saturated(0, np.full(3, 1 / 3))),
    "hue": ("hue", {"rotate": 120}, of_rgb(turned)),
    "exposure": ("exposure", {"stops": [1, -2, 0.5]}, lambda pixels: pixels * [2, 0.25, 2**0.5, 1]),
    "matrix": (
        "color_matrix",
        {"matrix": MATRIX.tolist(), "offset": [0.1, 0, -0.1]},
        of_rgb(lambda rgb, _: rgb @ MATRIX.T + [0.1, 0, -0.1]),
    ),
    "inverse matrix": (
        "color_matrix",
        {"matrix": MATRIX.tolist(), "offset": [0.1, 0, -0.1], "invert": True},
        of_rgb(lambda rgb, _: (rgb - [0.1, 0, -0.1]) @ np.linalg.inv(MATRIX).T),
    ),
    "clamp": ("clamp", {"minimum": 0.1, "maximum": 0.9}, lambda pixels: np.clip(pixels, 0.1, 0.9)),
    "clamp below": ("clamp", {"clamp_white": False, "channels": "rgb"}, of_rgb(lambda rgb, _: rgb.clip(0))),
    "curves": (
        "curves",
        {"master": POINTS, "interpolation": "linear", "extrapolation": "hold"},
        of_rgb(lambda rgb, _: line_through(POINTS)(rgb)),
    ),
    "curves go on": (
        "curves",
        {"master": [[0, 0], [1, 2]], "g": [[0, 1], [1, 0]]},
        lambda pixels: pixels * [2, -2, 2, 1] + [0, 1, 0, 0],
    ),
    "shuffle": ("shuffle", {"r": "a", "g": "0", "a": "b"}, lambda p: p[..., [3, 1, 2, 2]] * [1, 0, 1, 1]),
}


def on_every_window(name, kind, keys, function):
    yield Case(name, node(kind, ELEMENT, **keys), ELEMENT.map(function))
    yield Case(f"{name} of one pixel", node(kind, DOT, **keys), DOT.map(function))
    yield Case(f"{name} of nothing", node(kind, NOTHING, **keys), flat(0, (0, 0, 0, 0), SIZE))


test_formulas = cases(*(case for name, rest in FORMULAS.items() for case in on_every_window(name, *rest)))

WHOLE = (-3, 0, 48, 32)
STEPS = [[0, 0], [0.25, 0.05], [0.5, 0.9], [0.75, 0.9], [1, 1]]
SWEEP = flat(0, (0, 0, 101, 1)).having(np.linspace(0, 1, 101)[None, :, None] * np.ones(4))


def smooth_and_monotone(got):
    values = got.pixels[0, :, 0]
    np.testing.assert_allclose(values[::25], [point[1] for point in STEPS], atol=1e-6)
    np.testing.assert_allclose(values[50:76], 0.9, atol=1e-6)
    assert np.diff(values).min() > -1e-6
    assert np.abs(np.diff(values, 2)).max() < 0.01  # straight pieces would bend by 0.034


def infinity_moves(got):
    assert got.pixels[0, 0].tolist() == [1, np.inf, 2, 1]


def has_grain(got):
    noise = got.pixels[..., :3] / 0.5 - 1
    assert abs(noise.mean()) < 0.003 and abs(noise.std() - 0.1) < 0.01
    assert (got.pixels[..., 3] == 1).all()


INFINITE = flat([np.inf, 1, 2, 1], (0, 0, 2, 2))
GREY = flat([0.5, 0.5, 0.5, 1], (0, 0, 200, 200))
EMPTY_BOX = flat(0, (10, 10, 30, 20), SIZE)
PLATE = speckle((0, 0, *SIZE), seed=3)

test_particulars = cases(
    Case("invert fills the frame", node("invert", ELEMENT), ELEMENT.having(1 - ELEMENT.on(WHOLE), WHOLE)),
    Case("invert of nothing", node("invert", NOTHING), flat(1, (0, 0, *SIZE))),
    Case(
        "a negative",
        node("invert", ELEMENT, channels="rgb", unpremult=True),
        ELEMENT.map(reference.unpremultiplied(of_rgb(lambda rgb, _: 1 - rgb))),
        windows=False,
    ),
    Case(
        "shuffle of two",
        node("shuffle", ELEMENT, in2=OTHER, g="r2", a="a2"),
        reference.combine(
            OTHER,
            ELEMENT,
            lambda two, one: np.stack([one[..., 0], two[..., 0], one[..., 2], two[..., 3]], -1),
        ),
        (0, 0),
    ),
    Case("shuffle keeps infinity apart", node("shuffle", INFINITE, r="g", g="r"), infinity_moves),
    Case(
        "so does a matrix",
        node("color_matrix", INFINITE, matrix=[[0, 1, 0], [1, 0, 0], [0, 0, 1]]),
        infinity_moves,
    ),
    Case("smooth curves", node("curves", SWEEP, master=STEPS), smooth_and_monotone),
    Case("grain", node("grain", GREY, amount=0.1), has_grain),
    Case("no grain in the void", node("grain", EMPTY_BOX, amount=1, black=1), EMPTY_BOX, (0, 0)),
    Case(
        "a lift draws no box",
        node("blend", a=node("grade", EMPTY_BOX, lift=0.01, unpremult=True), b=PLATE),
        PLATE,
        (0, 0),
    ),
)
