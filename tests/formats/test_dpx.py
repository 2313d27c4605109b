"""DPX as scanners and recorders write it: floats, Y'CbCr, and rows that run on."""

import itertools
import struct

import numpy as np

from color.standards import D65, REC709, to_cones
from formats import makers
from formats.makers import codes
from formats.through import (
    assert_near,
    check,
    ffmpeg,
    in_colour,
    raw,
    rgba,
    saved,
    through_openimageio,
    to_rgb,
    upright,
)
from support.harness import node

TRANSFER, LEVELS = 801, 784


def halved(samples):
    """The samples of 4:2:2 as they are stored, and with their chroma interpolated to every pixel again."""
    width, filled = samples.shape[1], samples.astype(float)
    at = np.arange(0, width - 1, 2)
    for row, channel in itertools.product(filled, (1, 2)):
        row[:, channel] = np.interp(range(width), at, row[at, channel])
    chroma = samples[:, ::2, 1:3].reshape(len(samples), -1, 1)[:, :width]
    return np.c_[chroma, samples[..., :1], samples[..., 3:]], filled


def test_floats(tmp_path, backend):
    values, files = (codes(3, 7, 4, 16) / 4096 - 2).astype("f4"), {}
    for bits, (descriptor, count) in itertools.product((32, 64), [(6, 1), (50, 3), (51, 4)]):
        part = np.ascontiguousarray(values[..., :count], f"f{bits // 8}")
        files[f"little{bits}-{count}"] = through_openimageio(tmp_path / "made.dpx", part), rgba(part)
        files[f"big{bits}-{count}"] = makers.dpx({descriptor: part}, bits), rgba(part)
    files["signed"] = makers.dpx({51: values}, 32, fields=[(780, "I", 1)]), values
    check(tmp_path, files, 0, in_colour, backend=backend)


def test_luma_and_chroma(tmp_path, backend):
    files = {}
    for bits, count, width in [*itertools.product((8, 10, 12, 16), (3, 4), [8]), (10, 3, 7)]:
        samples = codes(3, width, count, bits)
        pairs, filled = halved(samples)
        name = f"{bits}-{count}-{width}"
        files[f"422-{name}"] = makers.dpx({97 + count: pairs}, bits), to_rgb(filled, bits)
        files[f"444-{name}"] = (
            makers.dpx({99 + count: samples[..., [1, 0, 2, 3][:count]]}, bits),
            to_rgb(samples, bits),
        )
    files["601"] = (
        makers.dpx({100: pairs}, 10, fields=[(TRANSFER, "BB", 7, 7)]),
        to_rgb(filled, 10, 0.299, 0.114),
    )
    files["full"] = (
        makers.dpx({100: pairs}, 10, "<", fields=[(LEVELS, "I4xI", 0, 1023)]),
        to_rgb(filled, 10, narrow=False),
    )
    for turn, width in itertools.product((2, 3, 6, 8), (7, 8)):
        pairs, filled = halved(codes(3, width, 3, 10))
        field = (768, "H", [0, 1, 3, 2, 4, 5, 7, 6][turn - 1])
        files[f"turned{turn}-{width}"] = (
            makers.dpx({100: pairs}, 10, fields=[field]),
            upright(to_rgb(filled, 10), turn),
        )
    check(tmp_path, files, 1e-4, backend=backend)


def test_ffmpeg_agrees_on_the_order_of_the_samples(tmp_path):
    samples = np.tile([120, 90, 170], (2, 8, 1))
    for descriptor, values in [(100, halved(samples)[0]), (102, samples[..., [1, 0, 2]])]:
        path = saved(tmp_path / "a.dpx", makers.dpx({descriptor: values}, 8))
        planes = np.frombuffer(ffmpeg("-i", path, "-pix_fmt", "yuv444p", "-f", "rawvideo", "-"), "u1")
        assert_near(planes.reshape(3, 2, 8).transpose(1, 2, 0), samples, 0)


def test_a_scanner_whose_rows_run_on(tmp_path):
    files = {}
    for (descriptor, count), name in zip(
        [(6, 1), (51, 4)], [(1556, "7s", b"Scanity"), (160, "18s", b"Lasergraphics Inc.")], strict=True
    ):
        values = codes(5, 7, count, 10)
        size = (772, "II", 7, 5)
        data = makers.dpx({descriptor: values.reshape(1, -1, count)}, 10, fields=[name, size])
        files[f"scan{count}"] = data, rgba(values / 1023)
        files[f"copy{count}"] = makers.dpx({descriptor: values}, 10, fields=[name]), rgba(values / 1023)
    check(tmp_path, files)
    parts = {name: (data, expected[2:4, 1:]) for name, (data, expected) in files.items()}
    check(tmp_path, parts, read=lambda path: node("crop", raw(path), box=[1, 2, 7, 4]))


def test_elements_of_two_depths_and_of_the_users_own(tmp_path):
    color, matte = codes(3, 4, 3, 10), codes(3, 4, 1, 8)
    first, second = makers.dpx({50: color}, 10), makers.dpx({4: matte}, 8)
    both = bytearray(first + second[2048:])
    both[771], both[852:924] = 2, second[780:852]
    struct.pack_into(">I", both, 880, len(first))
    two = makers.dpx({150: codes(3, 4, 2, 16)}, 16)
    check(
        tmp_path,
        {"both": (both, np.c_[color / 1023, matte / 255]), "two": (two, rgba(codes(3, 4, 2, 16) / 65535))},
    )


def test_the_header_names_a_video_standard_and_its_range(tmp_path, backend):
    values = codes(3, 4, 3, 10)
    pal = np.linalg.solve(to_cones(REC709), to_cones(((0.64, 0.33), (0.29, 0.60), (0.15, 0.06), D65)))
    legal = (values - 64) / 876
    kinds = {
        "274m": ([(TRANSFER, "BB", 5, 5)], (values / 1023) ** 2.4),
        "625 lines": ([(TRANSFER, "BB", 7, 7)], (values / 1023) ** 2.4 @ pal.T),
        "narrow": ([(TRANSFER, "BB", 6, 6), (LEVELS, "I4xI", 64, 940)], np.sign(legal) * abs(legal) ** 2.4),
    }
    files = {
        name: (makers.dpx({50: values}, 10, fields=it), rgba(light)) for name, (it, light) in kinds.items()
    }
    check(tmp_path, files, 5e-5, in_colour, backend=backend)
