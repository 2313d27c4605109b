"""The shape node: sharp shapes against areas found along fine scanlines, and feathers against distances."""

import numpy as np
import pytest

from support.harness import Case, cases, node, prism, render, write_comp
from support.picture import flat

SIZE = (64, 32)
FRAME = (0, 0, *SIZE)
X, Y = np.meshgrid(np.arange(SIZE[0]) + 0.5, np.arange(SIZE[1]) + 0.5)
LINES = 1000  # for each row; level sides lie between two of them
HEIGHTS = (np.arange(SIZE[1] * LINES) + 0.5) / LINES

SLIVER = [[4, 10.5], [60, 10], [60, 11]]
TRIANGLE = [[4.5, 3.2], [44.5, 3.2], [14.5, 28.2]]
RANDOM = np.random.default_rng(0).uniform((-5, -5), (70, 37), (40, 2))


def shape(picture=None, **keys):
    return node("shape", picture, **({} if picture else {"size": SIZE}), **keys)


def cover_between(crossings):
    """`crossings` has, for each scanline, where the outline meets it, and Inf for the rest."""
    ordered = np.sort(crossings, 1)[:, : np.isfinite(crossings).sum(1).max()]
    lengths = sum((-1) ** i * (X[0] + 0.5 - xs[:, None]).clip(0, 1) for i, xs in enumerate(ordered.T))
    return lengths.reshape(-1, LINES, SIZE[0]).mean(1)


def polygon_cover(points, rows=SIZE[1]):
    (x0, y0), (x1, y1), y = np.transpose(points), np.roll(points, 1, 0).T, HEIGHTS[: rows * LINES, None]
    with np.errstate(all="ignore"):
        return cover_between(np.where((y0 < y) != (y1 < y), x0 + (x1 - x0) * (y - y0) / (y1 - y0), np.inf))


def rounded_cover(box, across, down):
    left, top, right, bottom = box
    depth = np.minimum(HEIGHTS - top, bottom - HEIGHTS)
    inset = across * (1 - np.sqrt(1 - (1 - depth / down).clip(0, 1) ** 2))
    return cover_between(np.where(depth[:, None] > 0, np.transpose([left + inset, right - inset]), np.inf))


def covers(cover, *arguments, area=None):
    """Pixels that are wholly inside or outside must be exactly 1 or 0."""

    def check(got):
        alpha, expected = got.on(FRAME)[..., 3], cover(*arguments)
        np.testing.assert_allclose(alpha, expected, atol=3e-4)
        for whole in (0, 1):
            plain = abs(expected - whole) < 1e-12
            for shift in ((0, 1), (0, -1), (1, 0), (-1, 0)):  # a scanline may miss a tip
                plain &= np.roll(abs(expected - whole) < 1e-12, shift, (0, 1))
            assert (alpha[plain] == whole).all()
        assert area is None or got.pixels[..., 3].sum() == pytest.approx(area, 1e-4)

    return check


def polygon(name, points, area=None, **keys):
    points = np.array(points, float)
    return Case(name, shape(points=points.tolist(), **keys), covers(polygon_cover, points, area=area))


def ellipse(name, box):
    across, down = (box[2] - box[0]) / 2, (box[3] - box[1]) / 2
    check = covers(rounded_cover, box, across, down, area=np.pi * across * down)
    return Case(name, shape(shape="ellipse", box=box), check)


def rectangle(name, box, radius=0, aspect=1):
    area = (box[2] - box[0]) * (box[3] - box[1]) - (4 - np.pi) * radius**2 / aspect
    check = covers(rounded_cover, box, radius / aspect, radius or 1, area=area)
    return Case(name, shape(box=box, corner_radius=radius, pixel_aspect=aspect), check)


def far_corners(got):
    np.testing.assert_allclose(got.on(FRAME)[..., 3], (0.5 + X - Y).clip(0, 1), atol=1e-4)


test_cover_is_area = cases(
    Case("whole pixels", shape(box=[-4, 3, 20, 9]), flat(1, (-4, 3, 20, 9), SIZE), (0, 0)),
    Case("one pixel", shape(box=[5, 5, 6, 6]), flat(1, (5, 5, 6, 6), SIZE), (0, 0)),
    Case("no area", shape(box=[5, 5, 5, 9]), flat(0, (0, 0, 0, 0), SIZE)),
    rectangle("rectangle", [3.25, 4.5, 40.75, 27]),
    rectangle("speck", [5.2, 5.9, 5.5, 6.3]),
    rectangle("rounded, on wide pixels", [3.25, 4.5, 40.75, 27], 6, aspect=2),
    ellipse("ellipse", [4, 5, 44, 28]),
    ellipse("thin ellipse", [4, 9.8, 60, 10.4]),
    ellipse("dot", [7.6, 7.6, 8.2, 8.2]),
    polygon("sliver", SLIVER, 28),
    polygon("sliver, the other way round", SLIVER[::-1], 28, pixel_aspect=2),
    polygon("slanted hair", [[3, 2], [3.2, 2], [50.2, 30], [50, 30]], 5.6),
    polygon("triangle", TRIANGLE, 500),
    polygon("bow tie", [[4.5, 4.5], [40.5, 26.5], [40.5, 4.5], [4.5, 26.5]], 396),
    polygon("scribble", RANDOM),
    polygon("corners on a grid", np.round(RANDOM / 9) * 9),
    polygon("retraced side", [[3, 1], [33, 22], [6, 3.1], [43, 29], [13, 8], [23, 15], [50, 3]]),
    polygon("three times round", TRIANGLE * 3, 500),
    Case(
        "far corners",
        node("crop", shape(points=[[-1e6, -1e6], [1e6, 1e6], [1e6, -1e6]]), box=FRAME),
        far_corners,
    ),
)


def faded(outside, feather):
    straight = (0.5 - outside / (1 + feather)).clip(0, 1)
    return straight + (straight**2 * (3 - 2 * straight) - straight) * feather / (1 + feather)


def distance_outside(points):
    places, nearest, inside = X + 1j * Y, np.inf, False
    corners = np.array(points) @ [1, 1j]
    for a, b in zip(corners, np.roll(corners, 1), strict=True):
        along = (places - a) / (b - a)
        nearest = np.minimum(nearest, abs(along - along.real.clip(0, 1)) * abs(b - a))
        inside = inside ^ (((a.imag <= Y) != (b.imag <= Y)) & (along.imag * (b - a).imag > 0))
    return np.where(inside, -nearest, nearest)


def feathered(name, points, feather, thickness=np.inf):
    def check(got):
        outside = distance_outside(points)
        expected = faded(outside, feather) - faded(outside + thickness, feather)
        if feather < 1:
            expected = feather * expected + (1 - feather) * polygon_cover(np.array(points))
        np.testing.assert_allclose(got.on(FRAME)[..., 3], expected, atol=1e-4)

    return Case(name, shape(points=points, feather=feather), check)


def is_feathered(got):
    row = got.on(FRAME)[16, :, 3]
    assert not row[:6].any() and (row[15:33] == 1).all()
    assert (np.diff(row[5:16]) >= 0).all() and abs(row[9] + row[10] - 1) < 1e-5


test_feathers = cases(
    Case("rectangle", shape(box=[10, 2, 38, 30], feather=8), is_feathered),
    feathered("triangle", TRIANGLE, 5),
    feathered("scribble", RANDOM.tolist(), 2),
    feathered("under a pixel", TRIANGLE, 0.25),
    feathered("slanted hair", [[10, 4], [38, 25], [37.7, 25.4], [9.7, 4.4]], 4, thickness=0.5),
)


def test_outlines_do_not_fuse_past_the_loops_of_software_vulkan(tmp_path):
    """Each lies in one row, and has some 25,000 pieces."""
    picture, area = None, 0
    for seed in range(3):
        points = np.random.default_rng(seed).uniform(0, (8, 1), (330, 2))
        picture = shape(picture, points=points.tolist(), color=[1, 0, 0, 0])
        area += polygon_cover(points, rows=1).sum()
    assert render(tmp_path, picture, "compute", precision="float").pixels[..., 0].sum() == pytest.approx(
        area, 2e-3
    )


def test_an_outline_that_crosses_itself_past_the_limit_is_refused(tmp_path):
    points = np.random.default_rng(0).uniform(0, 1, (700, 2)).tolist()
    comp = write_comp(tmp_path, {"out": node("write", shape(points=points), file="out.exr")})
    assert "the limit is 32768" in prism("render", comp, "--backend=cpu", status=1).stderr
