"""Blend modes, and the other nodes that put pictures together."""

import numpy as np

from color.standards import run
from support import reference
from support.harness import Case, cases, node
from support.picture import flat, intersection, speckle

SIZE = (48, 32)
FRONT = speckle((-3, 4, 37, 21), SIZE)
BACK = speckle((10, 0, 48, 30), SIZE, seed=1)
DOT = speckle((12, 9, 13, 10), SIZE, seed=2)
NOTHING = node("crop", FRONT, box=[100, 100, 100, 100])


def quotient(top, bottom):
    return np.where(bottom == 0, 0, top / np.where(bottom == 0, 1, bottom))


def multiply(x, y):
    return np.where((x < 0) & (y < 0), x, x * y)


def screen(x, y):
    return np.where((x > 1) | (y > 1), np.maximum(x, y), x + y - x * y)


# Of the colours and alphas in front (x, a) and behind (y, b).
MODES = {
    "over": lambda x, y, a, b: x + y * (1 - a),
    "under": lambda x, y, a, b: x * (1 - b) + y,
    "add": lambda x, y, a, b: x + y,
    "subtract": lambda x, y, a, b: x - y,
    "multiply": lambda x, y, a, b: multiply(x, y),
    "divide": lambda x, y, a, b: np.where((x < 0) & (y < 0), 0, quotient(x, y)),
    "screen": lambda x, y, a, b: screen(x, y),
    "overlay": lambda x, y, a, b: np.where(y <= 0.5, multiply(x, 2 * y), screen(x, 2 * y - 1)),
    "min": lambda x, y, a, b: np.minimum(x, y),
    "max": lambda x, y, a, b: np.maximum(x, y),
    "difference": lambda x, y, a, b: abs(x - y),
    "average": lambda x, y, a, b: (x + y) / 2,
    "in": lambda x, y, a, b: x * b,
    "out": lambda x, y, a, b: x * (1 - b),
    "atop": lambda x, y, a, b: x * b + y * (1 - a),
    "xor": lambda x, y, a, b: x * (1 - b) + y * (1 - a),
    "mask": lambda x, y, a, b: y * a,
    "stencil": lambda x, y, a, b: y * (1 - a),
    "matte": lambda x, y, a, b: x * a + y * (1 - a),
    "copy": lambda x, y, a, b: x,
    "disjoint_over": lambda x, y, a, b: x + y * np.where(b == 0, 1 - a, np.minimum(quotient(1 - a, b), 1)),
    "conjoint_over": lambda x, y, a, b: x + y * np.where(b == 0, 1 - a, np.maximum(1 - quotient(a, b), 0)),
}


def blended(front, back, mode="over", window=None):
    return reference.combine(front, back, lambda x, y: MODES[mode](x, y, x[..., 3:], y[..., 3:]), window)


def with_alpha(function):
    def both(x, y):
        return np.concatenate([(x + y)[..., :3], function(x[..., 3:], y[..., 3:])], -1)

    return reference.combine(FRONT, BACK, both)


def added(**keys):
    return node("blend", a=FRONT, b=BACK, mode="add", **keys)


test_blend = cases(
    *(Case(mode, node("blend", a=FRONT, b=BACK, mode=mode), blended(FRONT, BACK, mode)) for mode in MODES),
    Case("alpha of a", added(alpha="a"), with_alpha(lambda a, b: a)),
    Case("alpha of b", added(alpha="b"), with_alpha(lambda a, b: b)),
    Case("alpha of both", added(alpha="union"), with_alpha(lambda a, b: a + b - a * b)),
    Case("window of a", added(bbox="a"), blended(FRONT, BACK, "add", FRONT.window)),
    Case("window of b", added(bbox="b"), blended(FRONT, BACK, "add", BACK.window)),
    Case(
        "window of both",
        added(bbox="intersection"),
        blended(FRONT, BACK, "add", intersection(FRONT.window, BACK.window)),
    ),
    Case("mix fades to b", added(mix=0.25), reference.fade(BACK, blended(FRONT, BACK, "add"), 0.25)),
    Case("one pixel", node("blend", a=DOT, b=BACK), blended(DOT, BACK)),
    Case("nothing in front", node("blend", a=NOTHING, b=BACK), BACK, (0, 0)),
    Case("nothing behind", node("blend", a=FRONT, b=NOTHING), FRONT, (0, 0)),
    Case("divided by nothing", node("blend", a=FRONT, b=NOTHING, mode="divide"), FRONT.map(np.zeros_like)),
)

MISSING = node("read", file="absent.exr")
FRONT_DEPTH = speckle(FRONT.window, SIZE, seed=3, low=1, high=9)
BACK_DEPTH = speckle(BACK.window, SIZE, seed=4, low=1, high=9)
DEPTHS = {"a": FRONT, "b": BACK, "a_depth": FRONT_DEPTH, "b_depth": BACK_DEPTH}


def by_depth(is_nearer):
    over, under = blended(FRONT, BACK), blended(FRONT, BACK, "under")
    nearer = is_nearer(FRONT_DEPTH.on(over.window)[..., :1], BACK_DEPTH.on(over.window)[..., :1])
    return over.having(np.where(nearer, over.pixels, under.pixels))


test_choices = cases(
    Case("dissolve", node("dissolve", [FRONT, BACK, MISSING], which=0.25), reference.fade(FRONT, BACK, 0.25)),
    Case("dissolve's end", node("dissolve", [MISSING, FRONT], which=1), FRONT, (0, 0)),
    Case("dissolve to nothing", node("dissolve", [DOT, NOTHING], which=0.5), DOT.map(lambda p: p / 2)),
    Case("switch reads one branch", node("switch", [MISSING, BACK, MISSING], which=1), BACK, (0, 0)),
    Case("depth", node("depth_merge", **DEPTHS), by_depth(np.less_equal)),
    Case("inverse depth", node("depth_merge", **DEPTHS, inverse=True), by_depth(np.greater_equal)),
    Case(
        "no depth is the farthest",
        node("depth_merge", a=FRONT, b=BACK, a_depth=NOTHING, b_depth=flat(1e6, (-5, -5, 60, 60), SIZE)),
        blended(FRONT, BACK, "under"),
    ),
)


def test_unequal_pixel_aspects_get_a_warning(tmp_path):
    def said(kind, aspect, **keys):
        merged = node(kind, a=flat(1, (0, 0, 4, 4), aspect=aspect), b=flat(1, (0, 0, 4, 4)), **keys)
        return run(tmp_path, [node("write", merged, file="out.exr")])

    depths = dict.fromkeys(["a_depth", "b_depth"], flat(1, (0, 0, 4, 4)))
    assert "'a' has the pixel aspect 2 and 'b' has 1" in said("blend", 2)
    assert "'a' has the pixel aspect 2 and 'b' has 1" in said("depth_merge", 2, **depths)
    assert not said("blend", 1.0001)
