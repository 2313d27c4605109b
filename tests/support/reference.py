"""The formulas of the first nodes in float64, for tests to build on."""

import math

import numpy as np

from support.picture import grow, intersection, union


def gaussian(radius):
    reach = math.ceil(radius)
    weights = np.exp(-0.5 * (np.arange(-reach, reach + 1) * 3 / radius) ** 2) if radius else np.ones(1)
    return weights / weights.sum()


def blur(picture, radius, edge="hold"):
    radii = np.broadcast_to(radius, 2)
    x, y = (math.ceil(value) for value in radii)
    window = grow(picture.window, x, y)
    bounds = union(picture.window, picture.display) if edge == "hold" else window
    window = intersection(window, bounds)
    pixels = np.pad(picture.on(window), ((y, y), (x, x), (0, 0)), "edge")
    for weights in map(gaussian, radii):
        width = pixels.shape[1] - len(weights) + 1
        pixels = sum(weight * pixels[:, tap : tap + width] for tap, weight in enumerate(weights)).swapaxes(
            0, 1
        )
    return picture.having(pixels, window)


def color(value, alpha):
    """A colour parameter as four numbers."""
    return np.array([*np.broadcast_to(value, 3), alpha] if np.size(value) < 4 else value, float)


def grade_pixels(pixels, blackpoint=0, whitepoint=1, lift=0, gain=1, multiply=1, offset=0, gamma=1):
    black, lift = color(blackpoint, 0), color(lift, 0)
    slope = color(multiply, 1) * (color(gain, 1) - lift) / (color(whitepoint, 1) - black)
    line = slope * (pixels - black) + lift + color(offset, 0)
    return np.where(line > 0, np.abs(line) ** (1 / color(gamma, 1)), line)


def unpremultiplied(function):
    """`function` of pixels as `unpremult: true` applies it."""

    def applied(pixels):
        clear = pixels[..., 3:] == 0
        straight = pixels.copy()
        straight[..., :3] /= np.where(clear, 1, pixels[..., 3:])
        result = function(straight)
        again = np.concatenate([result[..., :3] * result[..., 3:], result[..., 3:]], -1)
        return np.where(clear, result - function(np.zeros_like(pixels)), again)

    return applied


def grade(picture, unpremult=False, **keys):
    def function(pixels):
        return grade_pixels(pixels, **keys)

    return picture.map(unpremultiplied(function) if unpremult else function)


def combine(a, b, function, window=None):
    window = window or union(a.window, b.window)
    return b.having(function(a.on(window), b.on(window)), window)


def over(a, b):
    return combine(a, b, lambda front, back: front + back * (1 - front[..., 3:]))


def fade(before, after, mix=1.0, mask=None, channel=3, invert=False):
    window = union(before.window, after.window)
    amount = mask.on(window)[..., [channel]] if mask else 1
    amount = mix * (1 - amount if invert else amount)
    return combine(after, before, lambda to, start: start * (1 - amount) + to * amount)
