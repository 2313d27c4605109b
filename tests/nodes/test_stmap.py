"""The stmap node, against a resampler in float64."""

import numpy as np

from support.geometry import (
    BLANK,
    ELEMENT,
    NOTHING,
    PLACED,
    PLATE,
    TURN,
)
from support.harness import HALF, Case, cases, node
from support.picture import Picture, flat, speckle
from support.warping import centers, sample, warp


def st_map(rect, size, matrix, **others):
    """The map that does to a 32x24 picture what `matrix` does."""
    x, y = centers(rect)
    u, v, _ = np.tensordot(np.linalg.inv(matrix), [x, y, np.ones_like(x)], 1)
    return Picture(np.stack([u / 32, 1 - v / 24, 0 * u, 0 * u + 1], -1), rect[:2], size, **others)


SCATTER = speckle((2, 1, 12, 9), (20, 10), seed=5, low=-0.2, high=1.2)
SCATTERED = SCATTER.pixels[..., 0] * 32, SCATTER.pixels[..., 1] * 24
STRIPES = speckle((0, 0, 1000, 1), dtype=np.float16)
COLUMNS = Picture(np.dstack([centers(STRIPES.window)[0]] * 4).astype(np.float16))

test_stmap = cases(
    Case(
        "turned and shrunk",
        node("stmap", ELEMENT, map=st_map((-2, 0, 30, 28), (30, 28), TURN, aspect=2)),
        Picture(warp(ELEMENT, TURN, (-2, 0, 30, 28)), (-2, 0), (30, 28), 2),
        PLACED,
    ),
    Case(
        "from the top, held",
        node("stmap", PLATE, map=SCATTER, origin="top_left", edge="hold", filter="nearest"),
        SCATTER.having(sample(PLATE, *SCATTERED, name="nearest", hold=True)),
    ),
    Case("not a place", node("stmap", PLATE, map=flat(np.nan, (0, 0, 32, 24))), BLANK),
    Case("empty map", node("stmap", PLATE, map=NOTHING), BLANK),
    Case("empty input", node("stmap", NOTHING, map=PLATE), BLANK),
    Case(
        "a map made from half",
        node(
            "stmap",
            STRIPES,
            map=node("grade", COLUMNS, gain=[0.001, 0, 0], offset=[0, 0.5, 0]),
            filter="linear",
        ),
        STRIPES,
        HALF,
    ),
)
