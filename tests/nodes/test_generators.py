"""The nodes that draw patterns, against their formulas."""

import numpy as np

from support import reference
from support.harness import Case, cases, node, render
from support.picture import Picture, assert_same, flat, speckle

SIZE = (48, 32)
FRAME = (0, 0, *SIZE)
PLATE = speckle((-3, 4, 37, 21), SIZE)
LOW, HIGH = np.array([-0.5, 0, 0.25, 0.5]), np.array([4, 1, 0, 1])
COLORS = {"color0": LOW.tolist(), "color1": HIGH.tolist()}
MOVING_STOP = {"at": {"expr": "frame / 4"}, "color": [0, 3, 0, 0.5]}
EDGE_STOPS = [(1, 2), (0.5, 0), (0.5, 3), (0, 1)]
X, Y = np.meshgrid(np.arange(SIZE[0]) + 0.5, np.arange(SIZE[1]) + 0.5)


def drawn(kind, **keys):
    return node(kind, **({"size": SIZE} | keys))


def between(amount, aspect=1):
    return Picture(LOW + (HIGH - LOW) * amount.clip(0, 1)[..., None], aspect=aspect)


def through(amount, *stops):
    """Linear between the (place, colour) pairs, which are in order."""
    places, colors = zip(*stops, strict=True)
    return Picture(np.dstack([np.interp(amount, places, channel) for channel in np.transpose(colors)]))


def eased(amount):
    amount = amount.clip(0, 1)
    return amount * amount * (3 - 2 * amount)


def coverage(inside, samples=32):
    offsets = (np.arange(samples) + 0.5) / samples - 0.5
    return np.mean([inside(X + x, Y + y) for x in offsets for y in offsets], 0)


def is_odd(x, y):
    return (np.floor((x - 1.25) / 5.5) + np.floor((y + 2) / 4)) % 2


test_patterns = cases(
    Case("constant", drawn("constant", color=HIGH.tolist()), flat(HIGH, FRAME), (0, 0)),
    Case("one pixel", drawn("constant", color=-2, size=1), flat([-2, -2, -2, 1], (0, 0, 1, 1)), (0, 0)),
    Case(
        "over its input", node("constant", PLATE, color=LOW.tolist()), reference.over(flat(LOW, FRAME), PLATE)
    ),
    Case(
        "checker", drawn("checker", boxsize=[5.5, 4], offset=[1.25, -2], **COLORS), between(coverage(is_odd))
    ),
    Case(
        "ramp",
        drawn("ramp", p0=[4, 2], p1=[34, 22], **COLORS),
        between(((X - 4) * 30 + (Y - 2) * 20) / (30**2 + 20**2)),
    ),
    Case("smooth ramp", drawn("ramp", falloff="smooth", **COLORS), between(eased(X / SIZE[0]))),
    Case(
        "ramp with stops",
        drawn("ramp", p0=[4, 0], p1=[44, 0], stops=[{"at": 0.7, "color": 2}, MOVING_STOP], **COLORS),
        through((X - 4) / 40, (0, LOW), (0.25, [0, 3, 0, 0.5]), (0.7, [2, 2, 2, 1]), (1, HIGH)),
    ),
    Case(
        "stops at the ends and at one place",
        drawn("ramp", p1=[40, 0], stops=[{"at": at, "color": [it] * 4} for at, it in EDGE_STOPS], **COLORS),
        Picture(np.dstack([np.where(X < 20, 1 - X / 20, np.maximum(3 - (X - 20) / 20, 2))] * 4)),
    ),
    Case("radial", drawn("radial", **COLORS), between(eased(1 - np.hypot(X - 24, Y - 16) / 16))),
    Case(
        "radial is round as seen",
        drawn("radial", center=[10, 12], radius=30, softness=0.5, falloff="linear", pixel_aspect=2, **COLORS),
        between(2 - np.hypot(2 * (X - 10), Y - 12) / 15, aspect=2),
    ),
)


def test_noise_is_bounded_smooth_and_the_same_everywhere(backend, tmp_path):
    def clouds(where, **keys):
        return render(tmp_path, node("noise", size=256, scale=16, octaves=1, **keys), where)

    got = clouds(backend)
    values = got.pixels[..., 3]
    assert values.min() >= 0 and values.max() <= 1 and abs(values.mean() - 0.5) < 0.02
    assert 0 < np.diff(values).std() < values.std() / 4
    assert_same(got, clouds("cpu"), (1e-4, 0))
    assert abs(np.corrcoef(values.ravel(), clouds("cpu", seed=1).pixels[..., 3].ravel())[0, 1]) < 0.2
    np.testing.assert_allclose(clouds("cpu", offset=[7, 0]).pixels[:, 7:, 3], values[:, :-7], atol=1e-4)
