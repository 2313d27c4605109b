"""EXR files that the device decodes, against OpenImageIO and against the host."""

import numpy as np
import pytest

from device_codecs import devices
from files import exr
from support.harness import node

COMPRESSIONS = ["none", "zips", "zip", "piz"]


def copies(paths, **keys):
    return [
        node(
            "write", node("read", file=path, colorspace="raw", **keys), file=f"{index}.exr", compression="rle"
        )
        for index, path in enumerate(paths)
    ]


@pytest.mark.parametrize("compression", COMPRESSIONS)
def test_every_bit_arrives_from_lines_and_tiles(compression, tmp_path):
    parts = [
        exr.Part(
            {name: devices.any_bits(size, dtype, seed) for seed, name in enumerate("RGBA")},
            (-3, 7),
            (0, 0, 50, 50),
            {"compression": compression},
            tile,
        )
        for dtype in (np.float16, np.float32)
        for size, tile in (((1, 1), (0, 0)), ((301, 37), (0, 0)), ((75, 50), (32, 16)))
    ]
    parts += [
        exr.Part(devices.scene(kind, (700, 19)), attributes={"compression": compression})
        for kind in devices.SCENES
    ]
    paths = [exr.save(tmp_path / f"{index}.exr", part) for index, part in enumerate(parts)]
    report, _ = devices.render(tmp_path, copies(paths), "device")
    assert devices.on_device(report) == (len(parts), 0)
    for index, part in enumerate(parts):
        exr.assert_same_bits(exr.load(tmp_path / "device" / f"{index}.exr")[0].channels, part.channels)
