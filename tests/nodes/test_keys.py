"""Keys and despill."""

import numpy as np

from support.harness import Case, cases, node
from support.picture import flat, speckle

SIZE = (48, 32)
ELEMENT = speckle((-3, 4, 37, 21), SIZE)
DOT = speckle((7, 9, 8, 10), SIZE, seed=2, low=0.2, high=0.6)
NOTHING, EMPTY = node("crop", ELEMENT, box=[100, 100, 100, 100]), flat(0, (0, 0, 0, 0), SIZE)
REC709 = np.array([0.2126, 0.7152, 0.0722])


def luma(pixels, ends, levels=(0, 1)):
    return np.interp(pixels[..., :3] @ REC709, ends, levels)[..., None]


def despilled(pixels, channel=1, balance=0.5, replace=0):
    others = np.sort(np.delete(pixels[..., :3], channel, -1), -1)
    spill = np.maximum(pixels[..., channel] - others @ [1 - balance, balance], 0)[..., None]
    return pixels + spill * (np.array([1, 1, 1, 0]) * replace * REC709[channel] - np.identity(4)[channel])


test_luma_key = cases(
    Case(
        "cut out", node("luma_key", ELEMENT, range=[0.2, 1.4]), ELEMENT.map(lambda p: p * luma(p, [0.2, 1.4]))
    ),
    Case(
        "a band, inverted",
        node("luma_key", ELEMENT, range=[0, 0.5, 1, 1.5], output="matte", invert=True),
        ELEMENT.map(lambda p: np.repeat(luma(p, [0, 0.5, 1, 1.5], [1, 0, 0, 1]), 4, -1)),
    ),
    Case(
        "as alpha",
        node("luma_key", DOT, output="alpha"),
        DOT.map(lambda p: np.concatenate([p[..., :3], luma(p, [0, 1])], -1)),
    ),
    Case("of nothing", node("luma_key", NOTHING), EMPTY),
)

test_despill = cases(
    Case("green", node("despill", ELEMENT), ELEMENT.map(despilled)),
    Case(
        "blue, restored",
        node("despill", ELEMENT, screen="blue", balance=0.8, replace=1),
        ELEMENT.map(lambda p: despilled(p, 2, 0.8, 1)),
    ),
    Case("one pixel", node("despill", DOT), DOT.map(despilled)),
    Case("of nothing", node("despill", NOTHING), EMPTY),
)

SCREEN = np.array([0.05, 0.5, 0.1, 1])


def subject(pixels):
    """Premultiplied, and no greener than the mean of its red and blue: what a key can get back exactly."""
    red, blue = abs(pixels[..., 0]), abs(pixels[..., 2])
    return np.stack([red, (red + blue) / 2, blue, np.ones_like(red)], -1) * pixels[..., 3:]


def before_screen(picture):
    return picture.map(lambda p: p + SCREEN * (1 - p[..., 3:]))


def keyed(picture, **keys):
    return node("chroma_key", picture, screen=SCREEN[:3].tolist(), **keys)


SUBJECT = ELEMENT.map(subject)
SHOT = before_screen(SUBJECT)
HOLE = flat(1, (5, 5, 15, 15), SIZE)
ALPHA, IN_HOLE = SUBJECT.pixels[..., 3:] * np.ones(4), HOLE.on(SHOT.window)

test_chroma_key = cases(
    Case("gets the subject back", keyed(SHOT), SUBJECT),
    Case("one pixel", keyed(before_screen(DOT.map(subject))), DOT.map(subject)),
    Case("of nothing", keyed(NOTHING), EMPTY),
    Case(
        "clipped",
        keyed(SHOT, clip_black=0.2, clip_white=0.7, output="matte"),
        SHOT.having(np.interp(ALPHA, [0.2, 0.7], [0, 1])),
    ),
    Case("gain", keyed(SHOT, gain=2, output="matte"), SHOT.having((2 * ALPHA - 1).clip(0))),
    Case("garbage", keyed(SHOT, outside=HOLE), SUBJECT.map(lambda p: p * (1 - IN_HOLE))),
    Case("core", keyed(SHOT, inside=HOLE, output="matte"), SHOT.having(np.maximum(ALPHA, IN_HOLE))),
)
