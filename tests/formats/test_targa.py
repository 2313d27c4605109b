"""Targa files from other programs, and built here from the standard."""

import itertools
import json

import numpy as np

from formats import makers
from formats.makers import bit_row, codes
from formats.through import (
    assert_near,
    check,
    ffmpeg,
    in_colour,
    raw,
    refusal,
    rgba,
    saved,
    srgb_decode,
    stored,
    through_openimageio,
)
from support.harness import node, prism

VALUES = codes(5, 7, 4, 8)
VALUES[1:3] = VALUES[1, 0]  # a run
BGRA = bit_row(VALUES[..., [2, 1, 0, 3]], 8)


def test_from_openimageio_and_ffmpeg(tmp_path):
    files, png = {}, saved(tmp_path / "in.png", makers.png(VALUES))
    for count, how in itertools.product((1, 2, 3, 4), ("none", "rle")):
        part, keys = VALUES[..., :count], {"compression": how, "oiio:UnassociatedAlpha": 1}
        files[f"{count}{how}"] = (
            through_openimageio(tmp_path / "a.tga", part.astype("u1"), **keys),
            rgba(part / 255, True),
        )
    for layout, runs in [("bgr24", 0), ("bgra", 1), ("gray", 0), ("rgb555le", 1), ("pal8", 1)]:
        ffmpeg("-i", png, "-pix_fmt", layout, "-rle", runs, tmp_path / "a.tga")
        values = np.frombuffer(
            ffmpeg("-i", tmp_path / "a.tga", "-pix_fmt", "rgba", "-f", "rawvideo", "-"), "u1"
        )
        values = values.reshape(5, 7, 4).astype(float)
        if layout == "rgb555le":  # which ffmpeg widens only roughly
            values[..., :3] = np.round(values[..., :3] // 8 * 255 / 31)
        files[f"{layout}{runs}"] = (tmp_path / "a.tga").read_bytes(), rgba(values / 255, True)
    check(tmp_path, files)
    parts = {name: (data, expected[2:4, 1:6]) for name, (data, expected) in files.items()}
    check(tmp_path, parts, read=lambda path: node("crop", raw(path), box=[1, 2, 6, 4]))


def test_each_direction_kind_of_alpha_and_curve(tmp_path):
    x = VALUES / 255
    light = np.c_[srgb_decode(x[..., :3]), x[..., 3:]]
    straight, linear = rgba(light, True), (478, "HH", 1, 1)
    kinds = {
        "upward": (0x08, None, straight[::-1]),
        "leftward": (0x38, None, straight[:, ::-1]),
        "no bits of alpha": (0x20, None, light),
        "rubbish": (0x28, [(494, "B", 1)], rgba(light[..., :3])),
        "premultiplied": (0x28, [(494, "B", 4), linear], x),
        "gamma": (0x28, [(478, "HH", 18, 10)], rgba(x[..., :3] ** 1.8)),
    }
    files = {
        name: (makers.targa(BGRA, (7, 5), 2, 32, flags, extension=fields), expected)
        for name, (flags, fields, expected) in kinds.items()
    }
    files["a run over two rows"] = (
        makers.targa(b"\x85" + BGRA[:3], (3, 2), 10, 24),
        rgba(np.tile(light[0, 0, :3], (2, 3, 1))),
    )
    indices = (np.arange(35) + 300).astype("<u2").tobytes()
    files["palette from 300"] = makers.targa(BGRA + indices, (7, 5), 1, 16, 0x28, (300, 35, 32)), straight
    check(tmp_path, files, 2e-5, in_colour)


def test_a_sequence_with_its_aspect_and_comments(tmp_path):
    fields = [(43, "81s81s", b"take 2", b"caf\xe9"), (474, "HH", 2, 1), (494, "B", 3)]
    for frame in (1, 2):
        saved(
            tmp_path / f"A.{frame:04}.TGA",
            makers.targa(BGRA[4 * frame :], (7, 4), 2, 32, 0x28, extension=fields),
        )
    prism("convert", tmp_path / "A.####.TGA", tmp_path / "b.#.png", "--backend", "cpu")
    for frame in (1, 2):
        assert_near(
            stored(tmp_path / f"b.{frame}.png")[0] * 255,
            VALUES.reshape(-1, 4)[frame:][:28].reshape(4, 7, 4),
            1e-4,
        )
    part = json.loads(prism("info", tmp_path / "b.1.png", "--json").stdout)["parts"][0]
    assert (part["pixel_aspect"], part["metadata"]) == (2, {"comments": "take 2\ncafé"})


def test_an_index_outside_the_palette_is_an_error(tmp_path):
    data = makers.targa(bytes(6) + b"\2", (1, 1), 1, 8, palette=(0, 2, 24))
    assert "outside its palette" in refusal(saved(tmp_path / "a.tga", data))
