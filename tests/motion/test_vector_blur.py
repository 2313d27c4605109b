"""vector_blur, against the mean of a scene at many moments."""

import numpy as np
import pytest

from files import exr
from support import harness
from support.geometry import assert_refused
from support.harness import node, render_all
from support.picture import Picture, speckle

SIZE = (64, 48)
Y, X = np.mgrid[: SIZE[1], : SIZE[0]]
BOX = (abs(X - 29.5) < 6) & (abs(Y - 23.5) < 6)
GRAIN = speckle((0, 0, *SIZE), low=0, high=1).pixels.astype(float)


def box_during(way, first, last):
    """How much of each pixel the box covers on average, while it goes from `first` to `last` times `way`."""
    times = np.linspace(first, last, 401)[:, None, None]
    across, down = (
        np.clip(6.5 - abs(at - times * step), 0, 1)
        for at, step in zip((X - 29.5, Y - 23.5), way, strict=True)
    )
    return (across * down).mean(0)


def rendered(folder, name, values, letters, picture=None, **more):
    """A render of the box, with a layer that has those values inside it; or those planes."""
    picture = np.dstack([BOX] * 4) if picture is None else picture
    planes = dict(zip("RGBA", np.moveaxis(picture, -1, 0), strict=True)) | more
    planes |= {
        f"{name}.{it}": value * BOX if np.isscalar(value) else value
        for it, value in zip(letters, values, strict=True)
    }
    path = folder / f"render{len(list(folder.iterdir()))}.exr"
    return node("read", file=exr.save(path, exr.Part({key: np.float32(it) for key, it in planes.items()})))


# The box goes 16 right and 8 down in the next frame. In Cycles' file, it came from 6 above.
CONVENTIONS = {
    "prism": ("motion", (16, 8, 0, -6), "XYZW"),
    "cycles": ("ViewLayer.Vector", (0, 6, -16, 8), "XYZW"),
    "nuke": ("forward", (16, -8), "uv"),
    "arnold": ("motionvector", (8, -4, 0), "RGB"),
    "vray": ("velocity", (0.5 + 16 * BOX, 0.5 - 8 * BOX, 0.5 + 0 * X), "XYZ"),
    "redshift": ("MotionVectors", (16, -8, 0, 1), "RGBA"),
    "unity": ("flow", (16 / 64, -8 / 48), "XY"),
}


def graphs(folder):
    def blur(picture, **keys):
        return node("vector_blur", picture, **{"shutter": 1} | keys)

    renders = {name: rendered(folder, *layer) for name, layer in CONVENTIONS.items()}
    over_grain = np.where(BOX[..., None], 2, GRAIN)
    return {name: blur(it, shutter_offset="start") for name, it in renders.items()} | {
        "unity": blur(renders["unity"], shutter_offset="start", convention="unity", layer="flow"),
        "cycles, before": blur(renders["cycles"], shutter_offset="end"),
        "centred": blur(renders["nuke"], shutter=0.5),
        "shortened": blur(rendered(folder, "forward", (400, 0), "uv"), reach=5),
        "from another input": blur(
            Picture(np.float32(np.dstack([BOX] * 4))), vectors=renders["nuke"], scale=[1, 0]
        ),
        "over grain": blur(rendered(folder, "forward", (16, 0), "uv", over_grain)),
        "behind": blur(
            rendered(folder, "forward", (12 * ~BOX, 0), "uv", Z=np.where(BOX, 1, 5)), depth_layer="depth"
        ),
        "not a number": blur(rendered(folder, "forward", (np.where(BOX, np.nan, 0), 0), "uv", GRAIN)),
    }


@pytest.fixture(scope="module", params=harness.BACKENDS)
def got(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("blur")
    results = graphs(folder)
    pictures = render_all(folder, list(results.values()), request.param)
    return {name: picture.on(picture.display) for name, picture in zip(results, pictures, strict=True)}


def assert_covers(pixels, cover):
    """A sample for each pixel travelled comes this close to the mean of all moments."""
    assert abs(pixels - cover[..., None]).max() < 0.03
    assert pixels[..., 3].sum() == pytest.approx(BOX.sum(), rel=0.005)


@pytest.mark.parametrize("name", CONVENTIONS)
def test_conventions(got, name):
    assert_covers(got[name], box_during((16, 8), 0, 1))


def test_the_last_channel_of_cycles_is_not_alpha(got):
    assert_covers(got["cycles, before"], box_during((0, 6), -1, 0))


def test_shutters_and_reach(got):
    assert_covers(got["centred"], box_during((16, 8), -0.25, 0.25))
    assert_covers(got["shortened"], box_during((10, 0), -0.5, 0.5))
    assert_covers(got["from another input"], box_during((16, 0), -0.5, 0.5))


def test_the_background_shows_through_sharp(got):
    cover = box_during((16, 0), -0.5, 0.5)[..., None]
    beside, untouched = abs(X - 29.5) > 7, (abs(X - 29.5) > 15) | (abs(Y - 23.5) > 7)
    assert (
        abs(got["over grain"] - (2 * cover + GRAIN * (1 - cover)))[beside & BOX.any(1)[:, None]].max() < 0.1
    )
    assert np.array_equal(got["over grain"][untouched], GRAIN[untouched])


def test_a_still_thing_in_front_stays_sharp_and_leaves_no_trail(got):
    assert abs(got["behind"] - BOX[..., None]).max() < 1e-6


def test_a_vector_that_is_not_a_number_is_none(got):
    assert np.array_equal(got["not a number"], GRAIN)


def test_vectors_keep_all_four_channels_from_file_to_file(tmp_path):
    moved = node("transform", rendered(tmp_path, *CONVENTIONS["cycles"]), translate=[2, 0])
    exr.run(tmp_path, [node("write", moved, file="out.exr", carry="all")], backend="cpu")
    planes = exr.load(tmp_path / "out.exr")[0].channels
    assert [planes[f"ViewLayer.Vector.{it}"][24, 30] for it in "XYZW"] == [0, 6, -16, 8]


def test_mistakes(tmp_path):
    unknown = rendered(tmp_path, *CONVENTIONS["unity"])
    assert_refused(tmp_path, node("vector_blur", unknown), "it needs motion vectors")
    assert_refused(tmp_path, node("vector_blur", unknown, layer="flow"), "set `convention`")
    known = rendered(tmp_path, *CONVENTIONS["nuke"])
    assert_refused(tmp_path, node("vector_blur", known, depth_layer="depth"), "depth_layer: ")
