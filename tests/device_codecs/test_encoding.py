"""Files that the device encodes: OpenImageIO must read back the very bits, from small enough files."""

import zlib

import numpy as np
import OpenImageIO as oiio
import pytest

from device_codecs import devices
from files import exr
from support.harness import node


def copy(path, name, **keys):
    return node("write", node("read", file=path, colorspace="raw"), file=name, **keys)


def stored(tmp_path, parts):
    """In a compression that the host decodes, so that only encoding is tested."""
    return [
        exr.save(
            tmp_path / f"{index}.exr", exr.Part(channels, (-3, 7), (0, 0, 50, 50), {"compression": "rle"})
        )
        for index, channels in enumerate(parts)
    ]


def count_non_finite(channels):
    return int((~np.isfinite(np.stack(list(channels.values())))).any(0).sum())


def zlib_size(channels):
    """Of the ZIP chunks, had zlib made them at level 4."""
    lines, size = np.stack([channels[name] for name in sorted(channels)], 1), 0
    for y in range(0, len(lines), 16):
        planes = np.ascontiguousarray(lines[y : y + 16]).view(np.uint8).reshape(-1, 2).T.flatten()
        planes[1:] = np.diff(planes) + np.uint8(128)
        size += len(zlib.compress(planes.tobytes(), 4))
    return size


def test_every_bit_is_written_and_non_finite_pixels_are_counted(tmp_path):
    parts = [
        {name: devices.any_bits(size, dtype, seed) for seed, name in enumerate("RGBA")}
        for dtype in (np.float16, np.float32)
        for size in ((1, 1), (131, 17), (64, 3))
    ]
    cases = [(index, compression) for index in range(len(parts)) for compression in ("none", "zips", "zip")]
    paths = stored(tmp_path, parts)
    writes = [
        copy(paths[index], f"{index}{compression}.exr", compression=compression)
        for index, compression in cases
    ]
    report, _ = devices.render(tmp_path, writes, "device")
    assert devices.on_device(report) == (0, len(cases))
    assert report["frames"][0]["non_finite_pixels"] == 3 * sum(map(count_non_finite, parts)) > 0
    for index, compression in cases:
        (part,) = exr.load(tmp_path / "device" / f"{index}{compression}.exr")
        exr.assert_same_bits(part.channels, parts[index])


def test_files_are_about_as_small_as_zlibs_and_the_same_every_time(tmp_path):
    parts = [devices.scene(kind, (960, 16)) for kind in devices.SCENES]
    writes = [
        copy(path, f"{index}.####.exr", compression="zip")
        for index, path in enumerate(stored(tmp_path, parts))
    ]
    report, _ = devices.render(tmp_path, writes, "device", "--frames", "1-2")
    assert devices.on_device(report) == (0, 2 * len(parts))
    for index, (kind, channels) in enumerate(zip(devices.SCENES, parts, strict=True)):
        first, second = (tmp_path / "device" / f"{index}.{frame:04}.exr" for frame in (1, 2))
        exr.assert_same_bits(exr.load(first)[0].channels, channels)
        assert first.read_bytes() == second.read_bytes(), kind
        assert sum(map(len, devices.chunks(first))) <= 1.15 * zlib_size(channels), kind


def test_a_smoother_chunk_is_searched_only_in_a_smooth_picture(tmp_path):
    """A chunk's bytes show which deflater took it."""
    grain, smooth = devices.scene("grain", (960, 16)), devices.scene("smooth", (960, 16))
    mixed = {name: np.hstack([grain[name][:, :300], smooth[name][:, 300:]]) for name in "RGBA"}
    parts = [{name: np.vstack([mixed[name], *[it[name]] * 3]) for name in "RGBA"} for it in (grain, smooth)]
    writes = [copy(path, f"{i}.exr", compression="zip") for i, path in enumerate(stored(tmp_path, parts))]
    devices.render(tmp_path, writes, "device")
    files = [tmp_path / "device" / f"{index}.exr" for index in range(2)]
    for file, channels in zip(files, parts, strict=True):
        exr.assert_same_bits(exr.load(file)[0].channels, channels)
    in_grain, in_smooth = (len(devices.chunks(file)[0]) for file in files)
    assert in_grain > in_smooth


def test_layers_and_kept_parts_are_as_the_host_writes_them(tmp_path):
    main, other = exr.Part(exr.noise(*"RGBA", size=(33, 20))), exr.Part(exr.layer("spec", size=(33, 20)))
    main.attributes, other.attributes = {"name": "rgba"}, {"name": "spec"}
    read = node("read", file=exr.save(tmp_path / "in.exr", main, other))
    graded = node("exposure", read, stops=1)
    layers = {"depth": {"in": read, "channels": ["Z"], "depth": "float"}, "glow": graded}
    writes = [
        node("write", graded, file="layers.exr", layers=layers, compression="none"),
        node("write", graded, file="parts.exr", keep=read, compression="none"),
    ]
    assert devices.on_device(devices.render(tmp_path, writes, "device")[0]) == (1, 2)
    devices.render(tmp_path, writes, "host")
    for name in "layers.exr", "parts.exr":
        assert (tmp_path / "device" / name).read_bytes() == (tmp_path / "host" / name).read_bytes()


@pytest.mark.parametrize("endian", ["big", "little"])
def test_dpx_files_are_the_hosts(endian, tmp_path):
    writes, random = [], np.random.default_rng(5)
    for bits in 10, 12, 16:
        for channels in 1, 3, 4:
            image = oiio.ImageBuf(random.integers(0, 65536, (9, 70, channels), np.uint16))
            image.specmod()["oiio:BitsPerSample"], image.specmod()["oiio:Endian"] = bits, endian
            path = tmp_path / f"{bits}-{channels}.dpx"
            assert image.write(str(path))
            part = node("crop", node("read", file=path, colorspace="raw"), box=[3, 2, 68, 9])
            writes.append(
                node("write", part, file=path.name, depth=bits, colorspace="raw", alpha=channels == 4)
            )
    assert devices.on_device(devices.render(tmp_path, writes, "device")[0]) == (len(writes), len(writes))
    devices.render(tmp_path, writes, "host")
    for write in writes:
        name = write.keys["file"]
        assert (tmp_path / "device" / name).read_bytes() == (tmp_path / "host" / name).read_bytes(), name
