"""ACES 2.0, from the studio config that is built into OpenColorIO 2.5, against the opencolorio wheel."""

import numpy as np
import PyOpenColorIO as ocio
import pytest

from color.standards import GREY, by_ocio, run, srgb_to_light
from support.harness import needs, node, render, render_all
from support.picture import Picture, assert_same, load, speckle

STUDIO = "ocio://studio-config-v4.0.0_aces-v2.0_ocio-v2.5"
CONFIG = ocio.Config.CreateFromFile(STUDIO)
ACESCG = {"colorInteropID": "lin_ap1_scene"}  # or the config's file rule would take the files as ACES2065-1

# From deep shadows to 4 stops over white, in all hues. The colours stay off the edge of the display's gamut,
# where its power curve would turn float noise into whole codes.
LIGHT = speckle((0, 0, 48, 24), low=0.2, high=2, metadata=ACESCG).map(lambda p: p ** [4, 4, 4, 1])
LIGHT = LIGHT.map(lambda p: p * [0.6, 0.6, 0.6, 1] + 0.4 * p[..., :3].mean(2)[..., None] * [1, 1, 1, 0])

# A fifth of a 10-bit code, as for the older transforms.
CLOSE = (2e-4, 2e-4)


@pytest.fixture(autouse=True)
def current_library():
    needs("OpenColorIO", 2, 5)


def test_middle_grey_through_the_default_config(tmp_path, backend):
    grey = node("constant", color=[0.18, 0.18, 0.18, 1])
    shown = render(tmp_path, node("display", grey), backend, env={"OCIO": "ocio://default"}, size=[2, 2])
    assert shown.pixels[0, 0] == pytest.approx([0.3492, 0.3492, 0.3492, 1], abs=1e-4)


@pytest.mark.parametrize("display", list(CONFIG.getDisplays()))
def test_every_view(tmp_path, backend, display):
    views = list(CONFIG.getViews(display))
    shown = [node("display", LIGHT, display=display, view=view) for view in views]
    for view, got in zip(views, render_all(tmp_path, shown, backend, ocio=STUDIO), strict=True):
        print(view)
        expected = by_ocio(CONFIG.getProcessor("ACEScg", display, view, ocio.TRANSFORM_DIR_FORWARD))
        assert_same(got, LIGHT.map(expected), CLOSE)


@pytest.mark.parametrize("display", ["Display P3 HDR - Display", "sRGB - Display"])
def test_colours_at_and_beyond_the_edge_of_the_gamut(tmp_path, backend, display):
    """The results are compared as light, since a power curve is infinitely steep at the gamut's edge."""
    random = np.random.default_rng(7)
    pixels = np.ones((64, 256, 4))
    pixels[..., :3] = (random.uniform(-0.2, 1, (64, 256, 3)) ** 3 - 0.002) * 2 ** random.uniform(
        -10, 11, (64, 256, 1)
    )
    wild, view = Picture(pixels.astype(np.float32), metadata=ACESCG), CONFIG.getDefaultView(display)
    got = render(tmp_path, node("display", wild, display=display, view=view), backend, ocio=STUDIO)
    expected = wild.map(by_ocio(CONFIG.getProcessor("ACEScg", display, view, ocio.TRANSFORM_DIR_FORWARD)))
    light, wanted = (srgb_to_light(it.pixels[..., :3]) for it in (got, expected))
    assert (abs(light - wanted) <= 1e-6 + 4e-4 * wanted.max(2, keepdims=True)).all()


def test_a_hue_of_exactly_90_degrees(tmp_path, backend):
    """Red crosses that hue in the finest steps that a float has, so some pixel is on it."""
    pixels = np.full((1, 512, 4), [0.085327148, 0.075866699, 0.029830933, 1], np.float32)
    pixels[0, :, 0] += np.arange(-256, 256) * np.spacing(pixels[0, 0, 0])
    olive = Picture(pixels, metadata=ACESCG)
    got = render(tmp_path, node("display", olive), backend, ocio=STUDIO)
    display = CONFIG.getDefaultDisplay()
    processor = CONFIG.getProcessor(
        "ACEScg", display, CONFIG.getDefaultView(display), ocio.TRANSFORM_DIR_FORWARD
    )
    assert_same(got, olive.map(by_ocio(processor)), CLOSE)


def test_black_and_values_that_are_no_numbers_spoil_no_other_pixel(tmp_path, backend):
    pixels = np.full((1, 5, 4), [0.18, 0.18, 0.18, 1], np.float32)
    pixels[0, 1:, :3] = np.array([0, np.nan, np.inf, -np.inf])[:, None]
    got = render(tmp_path, node("display", Picture(pixels, metadata=ACESCG)), backend, ocio=STUDIO)
    assert got.pixels[0, :2, 0] == pytest.approx([0.3492, 0], abs=1e-4)


def test_an_untagged_exr_is_aces2065_1_and_prisms_own_is_not(tmp_path):
    plate = speckle((0, 0, 8, 8))
    assert not run(tmp_path, [node("write", plate, file="once.exr")], ocio=STUDIO)
    assert not run(tmp_path, [node("write", node("read", file="once.exr"), file="twice.exr")], ocio=STUDIO)
    expected = plate.map(by_ocio(CONFIG.getProcessor("ACES2065-1", "ACEScg")))
    assert_same(load(tmp_path / "once.exr"), expected)
    assert_same(load(tmp_path / "twice.exr"), expected)


def test_a_space_that_is_not_built_in_gets_the_configs_interop_id(tmp_path):
    run(tmp_path, [node("write", GREY, file="log.exr", colorspace="ARRI LogC4")], ocio=STUDIO)
    assert load(tmp_path / "log.exr").metadata["colorInteropID"] == "ocio:arrilogc4_awg4_scene"
    again = [node("write", node("read", file="log.exr"), file="out.exr")]
    assert "say ocio:arrilogc4_awg4_scene" in run(tmp_path, again, ocio=STUDIO)
    assert not run(tmp_path, again, ocio=STUDIO, working_space="ARRI LogC4")
