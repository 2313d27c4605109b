"""Plates that move by known amounts."""

import numpy as np
from scipy import ndimage

from support.harness import node
from support.picture import Picture

SIZE = (160, 112)
MARGIN = 64
Y, X = np.mgrid[: SIZE[1], : SIZE[0]].astype(float)


def scenery(seed):
    """Detail at every scale, and some hard edges. Gives a function from places to pixels."""
    random = np.random.default_rng(seed)
    shape = (SIZE[1] + 2 * MARGIN, SIZE[0] + 2 * MARGIN)
    fine, middle, broad, patches = (
        ndimage.gaussian_filter(random.standard_normal(shape), sigma) * sigma for sigma in (1.2, 3, 8, 6)
    )
    stops = 1.2 * fine + 1.5 * middle + 2 * broad + ndimage.gaussian_filter(1.0 * (patches > 0.1), 0.8)
    spline = ndimage.spline_filter(0.15 * np.exp2(stops))

    def at(x, y):
        gray = ndimage.map_coordinates(spline, [y + MARGIN, x + MARGIN], prefilter=False)
        return np.stack([gray, 0.9 * gray, 0.7 * gray, np.ones_like(gray)], -1)

    return at


BACK, FRONT = scenery(1), scenery(2)


def square(left, top=36, side=40):
    return (left <= X) & (left + side > X) & (top <= Y) & (top + side > Y)


def with_square(left):
    """A brighter square, with its own detail, over a background that is still."""
    return np.where(square(left)[..., None], FRONT(X - left, Y) * [2.5, 2, 3, 1], BACK(X, Y))


def grainy(pixels, seed):
    return pixels * (1 + 0.02 * np.random.default_rng(seed).standard_normal(pixels.shape) * [1, 1, 1, 0])


def clip(folder, name, frames, first=1, **others):
    """Saves pixels as a sequence, and gives its read."""
    for frame, pixels in enumerate(frames, first):
        Picture(pixels.astype(np.float32), **others).save(folder / f"{name}.{frame}.exr")
    return node("read", file=folder / f"{name}.#.exr")


def psnr(got, expected):
    return -10 * np.log10(np.mean((got - expected)[..., :3] ** 2) / expected[..., :3].max() ** 2)
