"""How far each back end is from the exact result, where a small value comes of large ones."""

import numpy as np

from support import reference
from support.harness import HALF, node, render_all
from support.picture import Picture, flat, speckle

FRAME = (0, 0, 48, 16)
BRIGHTEST = 100
PLATE = Picture(flat([BRIGHTEST] * 3 + [1], FRAME).pixels.astype(np.float16))
GRAIN = speckle(FRAME, low=99, high=BRIGHTEST, dtype=np.float16)
CARD = Picture(flat([0.2, 0.2, 0.2, 1], (8, -20, 40, 36)).pixels.astype(np.float16), (8, -20), FRAME[2:])


def results():
    edge = node("blend", a=node("blur", CARD, radius=12), b=PLATE, bbox="b")
    detail = node("blend", a=node("blur", GRAIN, radius=3), b=GRAIN, mode="difference", bbox="b")
    return [edge, detail]


def exact():
    edge = reference.over(reference.blur(CARD, 12), PLATE).on(FRAME)
    return [edge, abs(reference.blur(GRAIN, 3).on(FRAME) - GRAIN.on(FRAME))]


def test_in_half_the_bound_follows_the_largest_value_that_goes_in(backend, tmp_path):
    """Each back end keeps within half the bound of the exact result, and so within it of the others."""
    bound = HALF[0] + HALF[1] * BRIGHTEST
    for got, expected in zip(render_all(tmp_path, results(), backend), exact(), strict=True):
        assert abs(got.on(FRAME) - expected)[..., :3].max() < bound / 2


def test_in_float_it_follows_the_result(backend, tmp_path):
    for got, expected in zip(
        render_all(tmp_path, results(), backend, precision="float"), exact(), strict=True
    ):
        np.testing.assert_allclose(got.on(FRAME)[..., :3], expected[..., :3], HALF[1] / 2, HALF[0] / 2)
