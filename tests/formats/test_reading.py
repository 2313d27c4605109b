"""Files built here, byte by byte, in each variant of PNG, JPEG, TIFF, DPX and Radiance."""

import itertools
import json
import struct
import zlib

import numpy as np
import pytest

from formats import makers
from formats.makers import bit_row, codes
from formats.through import (
    check,
    in_colour,
    raw,
    refusal,
    rgba,
    saved,
    srgb_decode,
    stored,
    through_openimageio,
    unit,
    upright,
)
from support.harness import node, prism

P3_TO_REC709 = np.array([[1.22494, -0.22494, 0], [-0.04206, 1.04206, 0], [-0.01964, -0.07864, 1.09827]])


def test_png_of_every_type_and_depth(tmp_path, backend):
    files = {}
    for channels, bits in [(1, 1), (1, 2), (1, 4), *itertools.product((1, 2, 3, 4), (8, 16))]:
        values = codes(5, 7, channels, bits)
        files[f"{channels}x{bits}.PNG"] = makers.png(values, bits), rgba(unit(values, bits), straight=True)
    palette, indices = codes(1, 16, 4, 8)[0], codes(5, 7, 1, 4)
    chunks = [(b"PLTE", bit_row(palette[:, :3], 8)), (b"tRNS", bit_row(palette[:, 3], 8))]
    files["palette.png"] = (
        makers.png(indices, 4, 3, chunks),
        rgba(palette[indices[..., 0]] / 255, straight=True),
    )
    keyed = makers.png(indices, 4, chunks=[(b"tRNS", b"\0\x0f")])
    files["keyed.png"] = keyed, rgba(np.c_[indices / 15, indices != 15], straight=True)
    check(tmp_path, files, backend=backend)


def test_png_colour_chunks_in_their_order_of_precedence(tmp_path):
    values = codes(4, 6, 3, 8)
    srgb, p3 = srgb_decode(values / 255), srgb_decode(values / 255) @ P3_TO_REC709.T
    gamma, marked = (b"gAMA", struct.pack(">I", 55556)), (b"sRGB", b"\0")
    primaries = (b"cHRM", struct.pack(">8I", 31270, 32900, 68000, 32000, 26500, 69000, 15000, 6000))
    profile = (b"iCCP", b"p3\0\0" + zlib.compress(makers.icc(makers.P3_COLUMNS, makers.SRGB_CURVE)))
    kinds = {
        "untagged": ([], srgb),
        "gamma": ([gamma], (values / 255) ** 1.8),
        "gamma for srgb": ([(b"gAMA", struct.pack(">I", 45455))], srgb),
        "primaries": ([primaries], p3),
        "srgb first": ([gamma, primaries, marked], srgb),
        "profile first": ([gamma, profile], p3),
        "code points first": ([(b"cICP", bytes([1, 8, 0, 1])), profile], values / 255),
    }
    files = {
        name: (makers.png(values, chunks=chunks), rgba(light)) for name, (chunks, light) in kinds.items()
    }
    check(tmp_path, files, 3e-4, in_colour)


def test_a_curve_that_is_not_built_in_gives_a_warning(tmp_path):
    path = saved(tmp_path / "a.png", makers.png(codes(2, 2, 3, 8), chunks=[(b"cICP", bytes([9, 99, 0, 1]))]))
    assert "an unknown curve" in prism("convert", path, tmp_path / "a.exr", "--backend", "cpu").stderr


def test_png_text_and_exif_after_the_pixels(tmp_path):
    values, packed = codes(3, 5, 3, 8), zlib.compress(b"sh010")
    late = [
        (b"tEXt", b"plain\0caf\xe9"),
        (b"prVt", b"?"),
        (b"zTXt", b"shot\0\0" + packed),
        (b"eXIf", makers.exif(6)),
    ]
    data = makers.png(
        values, chunks=[(b"tEXt", b"early\0yes")], after=[*late, (b"iTXt", "wide\0\0\0\0\0雪".encode())]
    )
    check(tmp_path, {"a.png": (data, upright(rgba(values / 255), 6))})
    notes = json.loads(prism("info", tmp_path / "a.png", "--json").stdout)["parts"][0]["metadata"]
    assert notes == {
        "early": "yes",
        "plain": "café",
        "shot": "sh010",
        "wide": "雪",
        "cameraModel": "Pinhole",
        "aperture": "2.8",
    }


def test_every_orientation_also_where_only_a_part_is_needed(tmp_path):
    values = codes(24, 40, 3, 8)
    jpeg = through_openimageio(tmp_path / "plain.jpg", values.astype("u1"))
    photo = stored(tmp_path / "plain.jpg")[0]
    files = {}
    for turn, order in zip(range(1, 9), itertools.cycle("<>")):
        exif, expected = makers.exif(turn, order), upright(rgba(values / 255), turn)
        segment = b"\xff\xe1" + struct.pack(">H", len(exif) + 8) + b"Exif\0\0" + exif
        at = jpeg.index(b"\xff\xdb")
        files[f"{turn}.JPG"] = jpeg[:2] + segment + jpeg[at:], upright(rgba(photo), turn)
        files[f"{turn}.png"] = makers.png(values, chunks=[(b"eXIf", exif)]), expected
        files[f"{turn}.TIF"] = (
            makers.tiff(bit_row(values, 8), 40, 24, 3, 8, 2, order, t274=("H", [turn])),
            expected,
        )
        field = (768, "H", [0, 1, 3, 2, 4, 5, 7, 6][turn - 1])
        files[f"{turn}.DPX"] = makers.dpx({50: values}, 8, order, fields=[field]), expected
    check(tmp_path, files)
    parts = {name: (data, expected[17:22, 3:20]) for name, (data, expected) in files.items()}
    check(tmp_path, parts, read=lambda path: node("crop", raw(path), box=[3, 17, 20, 22]))
    notes = json.loads(prism("info", tmp_path / "6.JPG", "--json").stdout)["parts"][0]["metadata"]
    assert (notes["cameraModel"], notes["aperture"]) == ("Pinhole", "2.8")


def test_tiff_of_every_depth_and_kind_of_colour(tmp_path):
    files = {}
    for bits in (1, 4, 8, 10, 12, 16, 32):
        values = codes(3, 5, 3, bits)
        data = b"".join(bit_row(row, bits) for row in values)
        files[f"{bits}.tif"] = makers.tiff(data, 5, 3, 3, bits, 2, ">"), rgba(unit(values, bits))
    four = codes(3, 5, 4, 8)
    data, value = bit_row(four, 8), four / 255
    files["premultiplied"] = makers.tiff(data, 5, 3, 4, 8, 2, t338=("H", [1])), value
    files["straight"] = makers.tiff(data, 5, 3, 4, 8, 2, t338=("H", [2])), rgba(value, straight=True)
    files["inks"] = makers.tiff(data, 5, 3, 4, 8, 5), rgba((1 - value[..., :3]) * (1 - value[..., 3:]))
    files["inverted"] = makers.tiff(bit_row(four[..., 0], 8), 5, 3, 1, 8, 0), rgba(1 - value[..., :1])
    palette = codes(1, 256, 3, 16)[0]
    indexed = makers.tiff(bit_row(four[..., 0], 8), 5, 3, 1, 8, 3, t320=("H", palette.T.ravel().tolist()))
    files["palette"] = indexed, rgba(palette[four[..., 0]] / 65535)
    for kind in ("<f2", ">f2", ">f4", "<f8"):
        floats = (value * 9 - 2).astype(kind)
        data = makers.tiff(floats.tobytes(), 5, 3, 4, 8 * floats.itemsize, 2, kind[0], t339=("H", [3] * 4))
        files[kind] = data, floats.astype(float)
    big = codes(37, 41, 3, 16).astype("u2")
    layouts = [{"tile": 16}, {"planarconfig": "separate"}, {"tiff:bigtiff": 1}, {"tiff:RowsPerStrip": 5}]
    for compression, layout in zip(["zip", "lzw", "packbits", "none"], layouts, strict=True):
        data = through_openimageio(tmp_path / "made.tif", big, compression=compression, **layout)
        files[compression] = data, rgba(big / 65535)
    check(tmp_path, files)


def test_integer_tiff_is_linearised_apart_from_its_alpha(tmp_path):
    files = {
        kind: (makers.tiff(bytes(pixel), 1, 1, 4, 8, 2, t338=("H", [extra])), np.full((1, 1, 4), 128 / 255))
        for kind, extra, pixel in [("straight", 2, [255, 255, 255, 128]), ("premultiplied", 1, [128] * 4)]
    }
    check(tmp_path, files, read=in_colour)


def test_dpx_of_every_depth_packing_and_byte_order(tmp_path):
    files = {}
    for bits, order, (descriptor, channels) in itertools.product(
        (8, 10, 12, 16), "<>", [(6, 1), (50, 3), (51, 4)]
    ):
        values = codes(3, 7, channels, bits)
        for packing in (0, 1, 2) if bits % 8 else (0,):
            name = f"{bits}{order}{descriptor}-{packing}.dpx"
            files[name] = makers.dpx({descriptor: values}, bits, order, packing), rgba(unit(values, bits))
    values = codes(3, 7, 4, 16)
    files["abgr"] = makers.dpx({52: values[..., ::-1]}, 16), values / 65535
    files["planes"] = makers.dpx({index + 1: values[..., [index]] for index in range(4)}, 16), values / 65535
    files["unpadded"] = makers.dpx({50: values[..., :3]}, 16, align=1), rgba(values[..., :3] / 65535)
    check(tmp_path, files)


def test_dpx_from_openimageio(tmp_path):
    files = {}
    for bits, order, channels in itertools.product((8, 10, 12, 16), ("little", "big"), (3, 4)):
        path = tmp_path / f"{bits}{order}{channels}.dpx"
        values = codes(4, 12, channels, 16).astype("u2")
        values = (values >> 8).astype("u1") if bits == 8 else values
        data = through_openimageio(path, values, **{"oiio:BitsPerSample": bits, "oiio:Endian": order})
        files[path.name] = data, rgba(stored(path)[0])
    check(tmp_path, files, 2e-5)


def test_radiance_in_each_coding_and_direction(tmp_path):
    values = codes(3, 9, 4, 8)
    values[..., 0] |= 128
    values[..., 3] = values[..., 3] % 16 + 120
    light = rgba(values[..., :3] * 2.0 ** (values[..., 3:] - 136))
    flat = bit_row(values, 8)
    coded = b"".join(b"\2\2\0\x09" + b"".join(b"\x09" + bit_row(it, 8) for it in row.T) for row in values)
    runs = b"\2\2\0\x09" + b"".join(bytes([137, code]) for code in values[0, 0])
    files = {
        "flat.HDR": (makers.radiance(flat, "-Y 3 +X 9"), light),
        "coded.hdr": (makers.radiance(coded, "-Y 3 +X 9"), light),
        "runs.hdr": (makers.radiance(runs, "-Y 1 +X 9"), light[:1, [0] * 9]),
        "old runs.hdr": (makers.radiance(flat[:4] + b"\1\1\1\x08", "-Y 1 +X 9"), light[:1, [0] * 9]),
        "upward.hdr": (makers.radiance(flat, "+Y 3 +X 9"), light[::-1]),
        "leftward.hdr": (makers.radiance(flat, "-Y 3 -X 9"), light[:, ::-1]),
        "columns.hdr": (makers.radiance(flat, "+X 3 -Y 9"), light.transpose(1, 0, 2)),
        "crlf.hdr": (b"#?RGBE\r\nFORMAT=32-bit_rle_rgbe\r\n\r\n-Y 3 +X 9\r\n" + flat, light),
    }
    check(tmp_path, files, 0, in_colour)


def test_radiance_states_its_pixel_aspect_and_primaries(tmp_path):
    header = "PIXASPECT=0.5\nPRIMARIES=0.708 0.292 0.170 0.797 0.131 0.046 0.3127 0.3290"
    path = saved(tmp_path / "a.hdr", makers.radiance(bytes(4), "-Y 1 +X 1", header))
    part = json.loads(prism("info", path, "--json").stdout)["parts"][0]
    assert (part["pixel_aspect"], part["colorspace"]) == (2, "lin_rec2020")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"GIF89a" + bytes(99), "not a file of a format that Prism reads"),
        (makers.dpx({9: codes(2, 2, 1, 8)}, 8), "DPX descriptor 9"),
        (makers.radiance(bytes(4), "-Y 1 +X 1", "FORMAT=32-bit_rle_xyze"), "only RGBE"),
        (makers.tiff(bytes(4), 2, 2, 1, 8, 32803), "photometric interpretation 32803"),
    ],
    ids=["gif", "dpx", "radiance", "tiff"],
)
def test_what_is_not_supported_is_named(data, message, tmp_path):
    assert message in refusal(saved(tmp_path / "file", data))
