"""What a decoder needs besides its pixels counts towards --memory."""

import json
import re
import zlib

import numpy as np
import pytest

from formats import makers
from formats.through import run, saved, stored, through_openimageio
from support.harness import node

WIDTH, HEIGHT = 1536, 1024
Y, X = np.mgrid[:HEIGHT, :WIDTH]
VALUES = np.dstack([X, Y, X // 7 + Y // 5, X // 300 + 200]).astype("u1")  # 6 MiB


def convert(folder, data, memory, status=0, **options):
    write = node(
        "write", keep=node("read", file=saved(folder / "in", data)), file="out.tif", compression="none"
    )
    return run(
        folder,
        {"out": write},
        "--memory",
        memory,
        "--report",
        folder / "report.json",
        status=status,
        **options,
    )


def one_strip(data):
    return makers.tiff(data, WIDTH, HEIGHT, 4, 8, 2, t259=("H", [8]), t338=("H", [2]))


def texture(scheme):
    return makers.ktx2([VALUES.tobytes()], 43, (WIDTH, HEIGHT), scheme=scheme)


STREAMED = {
    "tiff": lambda: one_strip(zlib.compress(VALUES.tobytes(), 1)),
    "ktx": lambda: texture(0),
    "zstd": lambda: texture(2),
    "zlib": lambda: texture(3),
}


@pytest.mark.parametrize("kind", STREAMED)
def test_a_file_larger_than_the_budget_is_read_in_strips(kind, tmp_path):
    convert(tmp_path, STREAMED[kind](), "5M")
    assert json.loads((tmp_path / "report.json").read_text())["frames"][0]["tiles"] > 1
    assert np.array_equal(np.round(stored(tmp_path / "out.tif")[0] * 255), VALUES)


def progressive(folder):
    keys = {"jpeg:progressive": 1, "jpeg:subsampling": "4:4:4"}
    return through_openimageio(folder / "a.jpg", VALUES[..., :3].copy(), **keys)


# Each with the MiB that its decoder must hold at once.
WHOLE = {
    "progressive": (progressive, 9),
    "stored strip": (lambda _: one_strip(zlib.compress(VALUES.tobytes(), 0)), 6),
    "radiance": (lambda _: makers.radiance((VALUES | 128).tobytes(), f"-Y {HEIGHT} +X {WIDTH}"), 6),
}


@pytest.mark.parametrize("kind", WHOLE)
def test_a_decoder_that_cannot_fit_says_how_much_it_needs(kind, tmp_path):
    make, least = WHOLE[kind]
    data = make(tmp_path)
    needed = int(re.search(r"needs (\d+) MiB of memory", convert(tmp_path, data, "5M", status=1).stderr)[1])
    assert least <= needed < 2 * least
    convert(tmp_path, data, f"{needed + 2}M")
