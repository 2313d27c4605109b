"""Writing EXR files: compressions, depth, layers, keep and metadata."""

import struct
import zlib

import numpy as np
import pytest

from files import exr
from files.exr import Part, layer, noise
from support.harness import node
from support.picture import Picture, speckle

PLATE = speckle((0, 0, 7, 5), dtype=np.float16)


def channels_of(picture, prefix="", dtype=None):
    return {
        prefix + name: picture.pixels[..., i].astype(dtype or picture.pixels.dtype)
        for i, name in enumerate("RGBA")
    }


def grainy(width, height):
    y, x = np.mgrid[:height, :width]
    pixels = np.ones((height, width, 4))
    grain = np.random.default_rng(1).normal(1, 0.02, (height, width, 3))
    pixels[..., :3] = (1.2 + np.sin(x / 40) * np.cos(y / 30))[..., None] * grain * [1, 0.7, 0.4]
    return Picture(pixels.astype(np.float16), (-3, -5), (width, height))


def test_every_compression_opens_in_openimageio(tmp_path):
    half = grainy(151, 263)
    errors = {
        "pxr24": (0, 2**-15),
        "b44": (0.03, 0),
        "b44a": (0.03, 0),
        "dwaa": (0.1, 0.1),
        "dwab": (0.1, 0.1),
    }
    sources = half, half.having(half.pixels.astype(np.float32) * np.float32(1.001))
    kinds = [(name, index) for name in exr.COMPRESSIONS for index in (0, 1)]
    exr.run(
        tmp_path, [node("write", sources[i], file=f"{name}{i}.exr", compression=name) for name, i in kinds]
    )
    for name, index in kinds:
        path, expected = tmp_path / f"{name}{index}.exr", sources[index].pixels
        (got,) = exr.load(path)
        assert (exr.compression(path), got.origin, got.channels["G"].dtype) == (
            name,
            (-3, -5),
            expected.dtype,
        )
        np.testing.assert_allclose(got.rgba(), expected, rtol=errors.get(name, (0, 0))[index], err_msg=name)


def test_zip_is_about_as_small_as_openimageio_makes_it(tmp_path):
    grain = grainy(640, 64)
    gray = grain.having(grain.pixels[..., [0, 0, 0, 3]])
    tiled = grain.having(np.tile(grain.pixels[:, :64], (1, 10, 1)))
    pictures = {"grain": (grain, 1.05), "gray": (gray, 1.15), "tiled": (tiled, 1.3)}
    writes = [
        node("write", picture, file=f"{name}{quality}.exr", quality=quality)
        for name, (picture, _) in pictures.items()
        for quality in (None, 100)
    ]
    exr.run(tmp_path, writes)
    for name, (picture, bound) in pictures.items():
        theirs = picture.save(tmp_path / "theirs.exr").stat().st_size
        for quality, most in (None, bound), (100, 1):
            path = tmp_path / f"{name}{quality}.exr"
            exr.assert_same_bits(exr.load(path)[0].channels, channels_of(picture))
            assert path.stat().st_size < most * theirs, path.name


def test_depth_follows_the_picture_unless_it_is_set(tmp_path):
    wide = Picture(np.array([[[1e6, 1 / 3, -1e6, 1]]], np.float32))
    writes = [
        node("write", node("grade", PLATE, gain=2), file="half.exr"),
        node("write", PLATE, file="widened.exr", depth="float"),
        node("write", wide, file="float.exr"),
        node("write", wide, file="narrowed.exr", depth="half", alpha=False),
    ]
    exr.run(tmp_path, writes)
    got = {it.keys["file"]: exr.load(tmp_path / it.keys["file"])[0].channels for it in writes}
    assert got["half.exr"]["R"].dtype == np.float16
    exr.assert_same_bits(got["widened.exr"], channels_of(PLATE, dtype=np.float32))
    exr.assert_same_bits(got["float.exr"], channels_of(wide))
    saturated = {"R": 65504, "G": 1 / 3, "B": -65504}
    exr.assert_same_bits(
        got["narrowed.exr"], {k: np.full((1, 1), v, np.float16) for k, v in saturated.items()}
    )


def test_layers_share_the_union_of_their_windows(tmp_path, backend):
    diffuse = speckle((-4, 20, 3, 61), (7, 5), 1, dtype=np.float16)
    depth = Picture(np.full((2, 2, 4), [100000, 1, 2, 3], np.float32), (9, 3), (7, 5))
    layers = {"diffuse": diffuse, "depth": {"in": depth, "channels": ["Z"]}}
    exr.run(tmp_path, [node("write", PLATE, file="out.exr", layers=layers, depth="half")], backend=backend)
    (got,) = exr.load(tmp_path / "out.exr")
    window = (-4, 0, 11, 61)
    expected = {"depth.Z": depth.on(window)[..., 0].astype(np.float32)}
    for prefix, picture in ("", PLATE), ("diffuse.", diffuse):
        expected |= channels_of(Picture(picture.on(window)), prefix, np.float16)
    assert (got.origin, got.display) == (window[:2], (0, 0, 7, 5))
    exr.assert_same_bits(got.channels, expected)


def test_a_tall_frame_is_the_same_in_strips(tmp_path):
    tall, short = grainy(300, 1500), speckle((5, 700, 40, 777), (300, 1500), dtype=np.float16)
    soft = node("blur", node("read", file=tall.save(tmp_path / "tall.exr")), radius=2)
    write = node("write", soft, layers={"short": short}, file="${name}.exr")
    exr.run(tmp_path, [write], vars={"name": "whole"})
    exr.run(tmp_path, [write], "--memory", "2M", vars={"name": "strips"})
    assert (tmp_path / "strips.exr").read_bytes() == (tmp_path / "whole.exr").read_bytes()


def test_keep_copies_what_is_not_written(tmp_path):
    channels = (
        noise(*"RGBA") | {"Z": np.full((5, 7), 100000, np.float32)} | layer("spec", ["red", "green", "blue"])
    )
    first = Part(channels, (2, 3), (-1, -1, 20, 20), {"name": "beauty", "owner": "lighting"})
    second = Part(
        {"id": np.arange(6, dtype=np.uint32).reshape(2, 3) + 2**31}, (9, 9), first.display, {"name": "ids"}
    )
    path = exr.save(tmp_path / "in.exr", first, second)
    read, spec = node("read", file=path), node("read", file=path, layer="spec")
    layers = {"spec": {"in": node("grade", spec, gain=4), "channels": ["R", "G", "B"]}}
    writes = [
        node("write", node("grade", read, gain=2), keep=read, file="graded.exr"),
        node("write", layers=layers, keep=read, file="layer.exr"),
        node("write", node("blur", read, radius=2), keep=read, file="grown.exr"),
    ]
    exr.run(tmp_path, writes)
    for name, scaled, factor in ("graded", "RGB", 2), ("layer", ["spec.red", "spec.green", "spec.blue"], 4):
        changed = Part(channels | {it: channels[it] * factor for it in scaled}, first.origin, first.display)
        got = exr.load(tmp_path / f"{name}.exr")
        exr.assert_same_parts(got, [changed, second])
        assert got[0].attributes["Copyright"] == "lighting"
    grown = exr.load(tmp_path / "grown.exr")[0]
    assert grown.origin == (0, 1)
    np.testing.assert_array_equal(grown.channels["Z"], np.pad(channels["Z"], 2))


@pytest.mark.parametrize(
    ("name", "dtype", "compression"),
    [("Z", np.float32, "pxr24"), ("depth.Z", np.float16, "b44"), ("CryptoObject00.R", np.float32, "dwab")],
)
def test_ids_and_depth_are_never_compressed_lossily(tmp_path, name, dtype, compression):
    data = noise(name, size=(64, 64), dtype=dtype)
    path = exr.save(tmp_path / "in.exr", Part(noise(*"RGB", size=(64, 64)) | data))
    said = exr.convert(path, tmp_path / "out.exr", f"write:compression={compression},depth=half")
    assert f"'{name}' holds IDs or depth" in said
    exr.assert_same_bits({name: exr.load(tmp_path / "out.exr")[0].channels[name]}, data)


def test_metadata_passes_through_and_is_added_with_its_types(tmp_path):
    plate = Picture(PLATE.pixels, metadata={"lens": "35mm", "take": 3, "shot": "old"})
    added = {
        "shot": "010 ${meta:lens} ${frame:03} é",
        "timeCode": "01:02:03:04",
        "framesPerSecond": "23.976",
        "focus": 2.5,
        "pivot": [1, 2, 3],
        "a name that is longer than thirty-one bytes": "x",
    }
    exr.run(tmp_path, [node("write", node("grade", plate, gain=2), file="out.exr", metadata=added)], frames=7)
    expected = {
        "take": ("int", struct.pack("<i", 3)),
        "shot": ("string", "010 35mm 007 é".encode()),
        "timeCode": ("timecode", struct.pack("<2I", 0x01020304, 0)),
        "framesPerSecond": ("rational", struct.pack("<2i", 24000, 1001)),
        "focus": ("float", struct.pack("<f", 2.5)),
        "pivot": ("v3f", struct.pack("<3f", 1, 2, 3)),
    }
    assert expected.items() <= exr.headers(tmp_path / "out.exr")[0].items()
    assert exr.load(tmp_path / "out.exr")[0].attributes[list(added)[-1]] == "x"


def test_standard_attributes_keep_their_types_through_a_png(tmp_path):
    added = {"tStop": 2.8, "imageCounter": 7, "timeCode": "01:02:03:04", "captureRate": "24000/1001"}
    added |= {"originalDataWindow": [0, 0, 9, 4], "cameraCCTSetting": "daylight"}
    exr.run(tmp_path, [node("write", PLATE, file="first.exr", metadata=added)])
    exr.convert(tmp_path / "first.exr", tmp_path / "between.png")
    exr.convert(tmp_path / "between.png", tmp_path / "second.exr")
    expected = {
        "tStop": ("float", struct.pack("<f", 2.8)),
        "imageCounter": ("int", struct.pack("<i", 7)),
        "timeCode": ("timecode", struct.pack("<2I", 0x01020304, 0)),
        "captureRate": ("rational", struct.pack("<2i", 24000, 1001)),
        "screenWindowWidth": ("float", struct.pack("<f", 1)),
        "cameraCCTSetting": ("string", b"daylight"),
    }
    window = {"originalDataWindow": ("box2i", struct.pack("<4i", 0, 0, 9, 4))}
    assert (expected | window).items() <= exr.headers(tmp_path / "first.exr")[0].items()
    assert expected.items() <= exr.headers(tmp_path / "second.exr")[0].items()


@pytest.mark.parametrize("text", ["wide", "-1"])
def test_a_pngs_text_cannot_spoil_a_required_attribute(tmp_path, text):
    exr.run(tmp_path, [node("write", PLATE, file="in.png", metadata={"screenWindowWidtH": text})])
    data = (tmp_path / "in.png").read_bytes()
    start = data.index(b"screenWindowWidtH") - 4
    end = start + 4 + int.from_bytes(data[start - 4 : start], "big")
    chunk = data[start:end].replace(b"WidtH", b"Width")
    (tmp_path / "in.png").write_bytes(
        data[:start] + chunk + struct.pack(">I", zlib.crc32(chunk)) + data[end + 4 :]
    )
    exr.convert(tmp_path / "in.png", tmp_path / "out.exr")
    assert exr.load(tmp_path / "out.exr")[0].attributes["screenWindowWidth"] == 1


def test_a_colour_space_is_tagged_with_its_chromaticities(tmp_path):
    exr.run(tmp_path, [node("write", PLATE, file="out.exr", colorspace="acescg", convert=False)])
    (got,) = exr.load(tmp_path / "out.exr")
    ap1 = [0.713, 0.293, 0.165, 0.83, 0.128, 0.044, 0.32168, 0.33767]
    np.testing.assert_allclose(got.attributes["chromaticities"], ap1, rtol=1e-6)
    exr.assert_same_bits(got.channels, channels_of(PLATE))


def test_an_empty_picture_is_one_clear_pixel(tmp_path):
    nothing = node("read", file="absent.exr", missing="black")
    exr.run(tmp_path, [node("write", nothing, file="out.exr")], size=[8, 6])
    (got,) = exr.load(tmp_path / "out.exr")
    assert got.display == (0, 0, 8, 6) and got.rgba().tolist() == [[[0, 0, 0, 0]]]


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"file": "out.xyz"}, "the extension must be one of exr"),
        ({"compression": "lzw"}, "no compression 'lzw'; it has none, rle"),
        ({"depth": 8}, "no depth '8'; it has half, float"),
        ({"in": None}, "the input 'in' is missing"),
        ({"keep": node("grade", PLATE)}, "keep: expected a read node, found the grade node"),
        ({"keep": speckle((0, 0, 9, 9))}, "the image is 7x5, but the channels to keep"),
        ({"file": "out.png", "layers": {"more": PLATE}}, "need EXR"),
        ({"layers": {"z": {"in": PLATE, "chanels": ["Z"]}}}, "did you mean 'channels'?"),
        ({"layers": {"z": {"in": PLATE, "channels": ["Z", "Z"]}}}, "'z.Z' is written twice"),
        ({"metadata": {"dataWindow": "1"}}, "metadata: dataWindow: this says how a file is stored"),
        ({"metadata": {"timeCode": "noon"}}, "expected a timecode"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_wrong_settings(tmp_path, keys, words):
    write = node("write", **{"in": PLATE, "file": "out.exr"} | keys)
    assert words in exr.run(tmp_path, [write], status=2)
    assert not list(tmp_path.glob("out*"))
