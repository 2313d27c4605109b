"""The pictures and the checks that the tests of the geometry nodes share."""

from dataclasses import replace

import numpy as np

from support.harness import node, prism, write_comp
from support.picture import Picture, assert_same, flat, grow, intersection, speckle
from support.warping import about, move, rotation, scaling, warp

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
TURN = about(MIDDLE, rotation(25) @ scaling(1.3, 0.6))
OVERSCAN = speckle((-16, -16, 48, 48), (32, 32), seed=4)
POISONED = ELEMENT.map(lambda p: np.where(p > 1.9, np.nan, np.where(p < -0.2, np.inf, p)))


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


def reformat(picture, **keys):
    return node("reformat", picture, **keys)


def cropped(picture, box):
    box = intersection(box, picture.window)
    return picture.having(picture.on(box), box)


def assert_refused(folder, wrong, message):
    comp = write_comp(folder, {"wrong": wrong, "out": node("write", wrong, file="out.exr")})
    said = prism("render", comp, "--backend", "cpu", status=2).stderr
    assert message in said and "node 'wrong'" in said
