"""What is special to PIZ and DWA on the device, against OpenImageIO."""

import numpy as np
import pytest

from device_codecs import devices
from files import exr
from support.harness import node

DWA_TOLERANCE = {"atol": 0.002, "rtol": 0.006}


def copies(paths, compression="rle", **keys):
    reads = [node("read", file=path, colorspace="raw", **keys) for path in paths]
    return [node("write", it, file=f"{index}.exr", compression=compression) for index, it in enumerate(reads)]


def save_all(folder, parts):
    return [exr.save(folder / f"{index}.exr", part) for index, part in enumerate(parts)]


def piz_pictures():
    """Each number of levels, with odd rows and columns, and floats that need the wide wavelet."""
    pictures = [devices.scene(kind, (523, 39)) for kind in devices.SCENES]
    pictures += [devices.scene("grain", size) for size in ((900, 1), (1, 40), (2, 35), (7, 63), (130, 45))]
    pictures += [devices.scene(kind, (640, 32), np.float32) for kind in ("grain", "smooth", "checker")]
    return [*pictures, {name: np.zeros((33, 1200), np.float16) for name in "RGBA"}]


def test_piz_is_decoded_exactly_from_lines_and_from_tiles_of_any_size(tmp_path):
    parts = [exr.Part(it, attributes={"compression": "piz"}) for it in piz_pictures()]
    parts += [
        exr.Part(devices.scene("smooth", (150, 141), dtype), attributes={"compression": "piz"}, tile=tile)
        for dtype, tile in ((np.float16, (128, 128)), (np.float16, (45, 70)), (np.float32, (64, 64)))
    ]
    report, _ = devices.render(tmp_path, copies(save_all(tmp_path, parts)), "device")
    assert devices.on_device(report) == (len(parts), 0)
    for index, part in enumerate(parts):
        exr.assert_same_bits(exr.load(tmp_path / "device" / f"{index}.exr")[0].channels, part.channels)


def test_piz_is_encoded_exactly_and_about_as_small_as_by_openexr(tmp_path):
    pictures = piz_pictures()
    paths = save_all(tmp_path, [exr.Part(it, attributes={"compression": "piz"}) for it in pictures])
    report, _ = devices.render(tmp_path, copies(paths, "piz"), "device")
    assert devices.on_device(report) == (len(paths), len(paths))
    for path, channels in zip(paths, pictures, strict=True):
        written = tmp_path / "device" / path.name
        exr.assert_same_bits(exr.load(written)[0].channels, channels)
        assert written.stat().st_size <= 1.15 * path.stat().st_size


@pytest.mark.parametrize("compression", ["dwaa", "dwab:5"])
def test_dwa_is_decoded_as_by_openexr(compression, tmp_path):
    attributes = {"compression": compression}
    parts = [exr.Part(devices.scene(kind, (301, 43)), attributes=attributes) for kind in devices.SCENES]
    bright = {
        name: (plane - 0.3) * 300 for name, plane in devices.scene("grain", (150, 70), np.float32).items()
    }
    parts += [exr.Part(bright, attributes=attributes, tile=tile) for tile in ((0, 0), (64, 32), (45, 27))]
    paths = save_all(tmp_path, parts)
    report, _ = devices.render(tmp_path, copies(paths), "device")
    assert devices.on_device(report) == (len(parts), 0)
    for path in paths:
        got, expected = exr.load(tmp_path / "device" / path.name)[0], exr.load(path)[0]
        np.testing.assert_allclose(got.rgba(*"RGB"), expected.rgba(*"RGB"), **DWA_TOLERANCE)
        np.testing.assert_array_equal(got.channels["A"], expected.channels["A"])


def test_dwa_keeps_layers_lone_channels_and_lossless_ones_apart(tmp_path):
    planes = [
        it
        for kind in ("grain", "smooth", "checker")
        for it in devices.scene(kind, (93, 37), np.float32).values()
    ]
    names = ["R", "G", "B", "x.A", "x.R", "x.G", "x.B", "A", "y.R", "y.Y", "y.u", "y.v"]
    channels = {
        name: (plane / (1 + index)).astype(np.float16 if index % 3 else np.float32)
        for index, (name, plane) in enumerate(zip(names, planes, strict=True))
    }
    path = exr.save(tmp_path / "in.exr", exr.Part(channels, attributes={"compression": "dwaa"}))
    fours = [names[at : at + 4] for at in (0, 4, 8)]
    reads = [node("read", file=path, colorspace="raw", channels=it) for it in fours]
    writes = [
        node("write", it, file=f"{i}.exr", compression="rle", depth="float") for i, it in enumerate(reads)
    ]
    report, _ = devices.render(tmp_path, writes, "device")
    assert devices.on_device(report)[0] > 0
    expected = exr.load(path)[0]
    for index, four in enumerate(fours):
        got = exr.load(tmp_path / "device" / f"{index}.exr")[0].rgba()
        np.testing.assert_allclose(got, expected.rgba(*four), **DWA_TOLERANCE)
