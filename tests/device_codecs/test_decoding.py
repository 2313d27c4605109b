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


def test_the_host_inflates_the_first_of_66_chunks_and_sees_their_damage(tmp_path):
    part = exr.Part(devices.scene("ramp", (31, 66 * 16)), attributes={"compression": "zip"})
    path = exr.save(tmp_path / "in.exr", part)
    assert devices.on_device(devices.render(tmp_path, copies([path]), "device")[0]) == (1, 0)
    exr.assert_same_bits(exr.load(tmp_path / "device" / "0.exr")[0].channels, part.channels)
    data = bytearray(path.read_bytes())
    at, size = devices.chunk_places(data)[1]
    data[at + size - 1] ^= 1
    path.write_bytes(data)
    assert str(path) in devices.render(tmp_path, copies([path]), "device", status=1)[1]


@pytest.mark.filterwarnings("ignore:invalid value")
def test_layers_of_every_type_share_one_decode(tmp_path):
    size = (37, 20)
    ids = devices.any_bits(size, np.uint32)
    ids[0, :6] = 0, 2**24 + 1, 2**24 + 3, 2**25 + 2, 2**32 - 1, 2**32 - 129
    channels = exr.noise(*"RGB", size=size) | {"A": devices.any_bits(size, np.float32), "id": ids}
    channels |= exr.layer("spec", "RGB", size=size) | {"mixed.R": devices.any_bits(size, np.float16)}
    channels |= {"mixed.G": devices.any_bits(size, np.float32, 1)}
    path = exr.save(tmp_path / "in.exr", exr.Part(channels, attributes={"compression": "zip"}))
    reads = {
        name: node("read", file=path, layer=name, colorspace="raw")
        for name in ("rgba", "id", "spec", "mixed")
    }
    reads["corner"] = node("crop", reads["spec"], box=[30, 17, 35, 19])
    writes = [
        node("write", read, file=f"{name}.exr", depth="float", compression="rle")
        for name, read in reads.items()
    ]
    assert devices.on_device(devices.render(tmp_path, writes, "device")[0]) == (1, 0)
    devices.render(tmp_path, writes, "host")
    for name in reads:
        assert (tmp_path / "device" / f"{name}.exr").read_bytes() == (
            tmp_path / "host" / f"{name}.exr"
        ).read_bytes(), name


def test_the_host_takes_over_where_memory_is_short(tmp_path):
    part = exr.Part(devices.scene("grain", (300, 200)), attributes={"compression": "zip"})
    writes = [node("write", node("read", file=exr.save(tmp_path / "in.exr", part)), file="out.exr")]
    report, said = devices.render(tmp_path, writes, "device", "--memory", "2M")
    assert (devices.on_device(report), report["frames"][0]["tiles"], said) == ((0, 0), 1, "")
    exr.assert_same_bits(exr.load(tmp_path / "device" / "out.exr")[0].channels, part.channels)


@pytest.mark.slow
def test_every_file_of_the_corpus_is_the_hosts(corpus, tmp_path):
    """Each file is a frame. DWA is decoded within a tolerance, and has a test of its own."""
    found = [path for path in sorted(corpus.rglob("*.exr")) if not path.read_bytes()[5] & 0x08]  # not deep
    paths = [path for path in found if not exr.compression(path).startswith("dwa")]
    for frame, path in enumerate(paths):
        (tmp_path / f"in.{frame}.exr").symlink_to(path)
    read = node("read", file=tmp_path / "in.#.exr", colorspace="raw")
    writes = [node("write", read, file="#.exr", compression="rle")]
    options = ["--keep-going", "--frames", f"0-{len(paths)}"]  # one more, so that some frame is sure to fail
    ours, theirs = (devices.render(tmp_path, writes, it, *options, status=1)[0] for it in ("device", "host"))
    assert [it["status"] for it in ours["frames"]] == [it["status"] for it in theirs["frames"]]
    taken = 0
    for frame in ours["frames"]:
        if frame["status"] == "written":
            name = f"{frame['frame']}.exr"
            same = (tmp_path / "device" / name).read_bytes() == (tmp_path / "host" / name).read_bytes()
            assert same, paths[frame["frame"]]
            taken += frame["decoded_on_device"] > 0
    print(f"the device decoded {taken} of {len(paths)} files")
    assert taken >= 0.8 * sum(exr.compression(path) in COMPRESSIONS for path in paths)
