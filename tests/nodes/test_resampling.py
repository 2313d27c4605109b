"""Clamped filters where taps fall on their zeros, and wide filters beyond a held edge."""

import numpy as np

from support.geometry import CORNERS, MIDDLE, PLACED, PLATE, reformat, transform
from support.harness import Case, cases, node
from support.picture import Picture, assert_same, speckle
from support.warping import about, centers, homography, move, rotation, scaling, warp

OVERSCAN = speckle((-3, -2, 36, 27), (33, 25))
RINGING = ("keys", "mitchell", "lanczos")


def held(title, result, picture, matrix, **sampling):
    """Compares the display window."""

    def check(got):
        expected = Picture(warp(picture, matrix, got.display, hold=True, **sampling), size=got.size)
        assert_same(Picture(got.on(got.display)), expected, PLACED)

    return Case(title, result, check)


def clamped(name):
    keys, sampling = {"filter": name, "clamp": True}, {"name": name, "clamp": True}
    fill = reformat(OVERSCAN, size=[38, 34], mode="fill", **keys)
    yield held(f"{name} fill", fill, OVERSCAN, move(-3, 0) @ scaling(45 / 33, 34 / 25), **sampling)
    sevenths = reformat(OVERSCAN, size=[77, 175], mode="distort", **keys)
    yield held(f"{name} sevenths", sevenths, OVERSCAN, scaling(7 / 3, 7), **sampling)
    degrees = np.degrees(np.arctan2(3, 4))  # every place is a whole number of fifths
    turn = transform(OVERSCAN, rotate=degrees, edge="hold", **keys)
    yield held(f"{name} turn", turn, OVERSCAN, about((16.5, 12.5), rotation(degrees)), **sampling)


test_a_clamp_does_not_depend_on_rounding = cases(*(case for name in RINGING for case in clamped(name)))

SMALL_QUAD = [[13, 9], [18, 10], [18.2, 14], [12.9, 13.2]]
X, Y = centers(PLATE.window)
WIDE_MAP = Picture(np.dstack([(X * 5 - 64) / 32, (Y * 5 - 48) / 24, X * 0, X * 0]))

test_a_held_edge_around_a_shrunk_picture = cases(
    held(
        "turned",
        transform(PLATE, scale=0.1, rotate=30, edge="hold"),
        PLATE,
        about(MIDDLE, rotation(30) @ scaling(0.1, 0.1)),
    ),
    held(
        "upright and clamped",
        transform(PLATE, scale=[0.2, 0.4], edge="hold", filter="lanczos", clamp=True),
        PLATE,
        about(MIDDLE, scaling(0.2, 0.4)),
        name="lanczos",
        clamp=True,
    ),
    held(
        "pinned",
        node("corner_pin", PLATE, to=SMALL_QUAD, edge="hold"),
        PLATE,
        homography(CORNERS, SMALL_QUAD),
    ),
    held(
        "mapped",
        node("stmap", PLATE, map=WIDE_MAP, origin="top_left", edge="hold"),
        PLATE,
        about(MIDDLE, scaling(0.2, 0.2)),
    ),
)
