"""Clean plates, keys against them and the treatment of edges, on pictures whose true matte is known."""

import numpy as np
from scipy import ndimage

from support import reference
from support.comps import OUT, comp, refusal
from support.harness import Case, cases, node, render_report
from support.picture import Picture, assert_same, flat, load, speckle

Y, X = np.mgrid[:90, :140]
TYPICAL = [0.06, 0.4, 0.1]
DISTANCE = np.hypot(X - 70, Y - 45)
HAIR = (X == 110) & (Y > 20) & (Y < 70)
ALPHA = np.maximum(np.clip((24 - DISTANCE) / 4, 0, 1), 0.3 * HAIR)[..., None]
SKIN = np.where(
    HAIR[..., None], [0.01, 0.01, 0.01, 1], [0.5, 0.35, 0.2, 1]
)  # neither has any excess of green


def opaque(rgb):
    return np.dstack([rgb[..., :3], np.ones(X.shape)])


def picture(pixels, **others):
    return Picture(pixels.astype(np.float32), **others)


SCREEN = opaque(np.multiply.outer(0.6 + X / 200 + Y / 400, TYPICAL))
SHOT = picture(SKIN * ALPHA + SCREEN * (1 - ALPHA))
CLEAN = node("clean_plate", SHOT, screen=TYPICAL, erode=3)
SUBJECT = picture(SKIN * ALPHA)
BLUE = [0, 2, 1, 3]
CORE, GARBAGE = flat(1, (0, 0, 20, 90), (140, 90)), flat(1, (10, 0, 60, 90), (140, 90))
SPOILED = picture(np.where(((X == 8) & (Y == 8))[..., None], np.nan, SHOT.pixels))


def is_the_screen(got):
    open_screen = (DISTANCE > 35) & (abs(X - 110) > 8)
    np.testing.assert_allclose(got.pixels[open_screen], SCREEN[open_screen], rtol=1e-5)
    np.testing.assert_allclose(got.pixels[DISTANCE > 18], SCREEN[DISTANCE > 18], rtol=0.06)
    np.testing.assert_allclose(got.pixels, SCREEN, rtol=0.1)


def has_the_mattes(got):
    np.testing.assert_allclose(got.pixels[:, :10, 3], 1)
    assert not got.pixels[:, 10:60].any()
    np.testing.assert_allclose(got.pixels[:, 60:], SUBJECT.pixels[:, 60:], atol=1e-5)


test_clean_plate = cases(
    Case("the subject is painted out", CLEAN, is_the_screen),
    Case("a NaN is too", node("clean_plate", SPOILED, screen=TYPICAL, erode=3), picture(SCREEN), (0, 0.1)),
    Case(
        "far from any screen",
        node("clean_plate", SHOT, screen=TYPICAL, holdout=flat(1, SHOT.window)),
        flat((*TYPICAL, 1), SHOT.window),
    ),
    Case("a key against it", node("chroma_key", SHOT, clean_plate=CLEAN), SUBJECT, (0.05, 0)),
    Case("a key against the true screen", node("chroma_key", SHOT, clean_plate=picture(SCREEN)), SUBJECT),
    Case(
        "a blue one",
        node("chroma_key", picture(SHOT.pixels[..., BLUE]), clean_plate=picture(SCREEN[..., BLUE])),
        picture(SUBJECT.pixels[..., BLUE]),
    ),
    Case(
        "with mattes",
        node("chroma_key", SHOT, clean_plate=picture(SCREEN), inside=CORE, outside=GARBAGE),
        has_the_mattes,
    ),
    Case(
        "a grey plate takes nothing out", node("chroma_key", SHOT, clean_plate=flat(0.3, SHOT.window)), SHOT
    ),
)


def test_a_key_needs_a_screen_or_a_plate(tmp_path):
    said = refusal(tmp_path, comp("it: {type: chroma_key, in: plate}", OUT))
    assert said == "c.yaml:5: node 'it': 'screen' is missing"


def test_a_grey_screen_has_no_clean_plate(tmp_path):
    assert "stands out" in refusal(tmp_path, comp("it: {type: clean_plate, in: plate, screen: 0.5}", OUT))


DISC = np.clip((24 - DISTANCE) / 4, 0, 1)[..., None]
TWO_TONES = np.where(X[..., None] < 70, [0.8, 0.1, 0.1, 1], [0.1, 0.1, 0.8, 1])
FRINGED = np.where(DISC == 1, TWO_TONES, [0, 1, 0, 1])
AWAY = abs(X - 70) > 14  # from where the two tones meet


def has_the_cores_colour(got):
    np.testing.assert_allclose(got.pixels[..., 3:], DISC, atol=1e-6)
    np.testing.assert_allclose(got.pixels[AWAY], (TWO_TONES * DISC)[AWAY], atol=0.01)
    np.testing.assert_allclose(got.pixels[DISTANCE < 18], TWO_TONES[DISTANCE < 18], atol=1e-6)


def reaches(across, down):
    """Of a small white card, in a frame of 100 by 100."""

    def check(got):
        pixels = got.on((0, 0, 100, 100))
        assert pixels[..., 3].sum() == 400
        for line, radius in ((pixels[50, 60:, 0], across), (pixels[60:, 50, 0], down)):
            assert line[: radius * 3 // 4].min() > 0.9 and line[3 * radius :].max() < 0.05

    return check


def card(aspect):
    source = flat(1, (40, 40, 60, 60), (100, 100), aspect=aspect)
    return node("edge_extend", source, radius=8, erode=0, premultiplied=False)


LOOSE = picture(
    np.where((X > 135)[..., None], [0, 0.2, 0, 0.2], [0.3, 0, 0, 0]) * (DISTANCE > 20)[..., None]
    + (DISTANCE <= 20)[..., None]
)

test_edge_extend = cases(
    Case("a green fringe", node("edge_extend", picture(FRINGED * DISC)), has_the_cores_colour),
    Case("loose hair and glows stay", node("edge_extend", LOOSE, radius=5), LOOSE),
    Case("beyond the alpha", card(1), reaches(8, 8)),
    Case("with wide pixels", card(2), reaches(4, 8)),
)

PLATE = speckle((0, 0, 60, 40))
MATTE = speckle((15, 10, 45, 30), (60, 40)).map(lambda it: np.full_like(it, 0.6))


def edge_of(matte, width):
    mean, squares = (reference.blur(matte.map(lambda it, n=n: it**n), width).on(PLATE.window) for n in (1, 2))
    edge = np.clip(16 * (squares - mean**2), 0, 1)
    return edge**2 * (3 - 2 * edge)


def softened(got):
    edge = edge_of(MATTE, 6)
    assert_same(
        got, PLATE.having(PLATE.pixels * (1 - edge) + reference.blur(PLATE, 4).pixels * edge), (1e-4, 0)
    )
    for untouched in (np.s_[17:23, 22:38], np.s_[:4]):
        np.testing.assert_allclose(got.pixels[untouched], PLATE.pixels[untouched], atol=1e-6)


test_edge_blur = cases(
    Case("only along the edge", node("edge_blur", PLATE, matte=MATTE, radius=4), softened),
    Case(
        "the edge itself",
        node("edge_blur", MATTE, width=3, output="edge"),
        Picture(edge_of(MATTE, 3)),
        windows=False,
    ),
    Case("the frame is no edge", node("edge_blur", PLATE, matte=flat(1, PLATE.window)), PLATE),
)


def test_tiles_give_the_same_pixels(tmp_path):
    shot = Picture(np.tile(ndimage.gaussian_filter(SHOT.pixels, (1, 1, 0)), (3, 7, 1)).astype(np.float16))
    keyed = node("chroma_key", shot, clean_plate=node("clean_plate", shot, screen=TYPICAL, radius=8))
    for memory in ("1G", "4M"):
        nodes = {"out": node("write", node("edge_extend", keyed, radius=3), file=f"{memory}.exr")}
        report = render_report(tmp_path, nodes, "cpu", "--memory", memory)
    assert report["frames"][0]["tiles"] > 1
    assert_same(load(tmp_path / "4M.exr"), load(tmp_path / "1G.exr"), (0, 0))
