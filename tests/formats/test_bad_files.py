"""Files that are cut short, or whose headers promise too much."""

import json
import os
import struct
import subprocess

import pytest

from formats import makers
from formats.through import raw, run, saved
from support.harness import BUILD, ROOT, environment, node

SEEDS = sorted(
    it
    for it in (ROOT / "tests/fuzz/seeds").iterdir()
    if it.suffix in (".png", ".jpg", ".tif", ".dpx", ".hdr", ".tga", ".ktx", ".ktx2")
)


def assert_only_the_whole_file_is_read(data, folder):
    """Frame N is the first N bytes. Only one pixel is needed of it, so no decoder has to reach the end."""
    for size in range(len(data) + 1):
        saved(folder / f"cut.{size}", data[:size])
    corner = node("crop", raw("cut.#"), box=[0, 0, 1, 1])
    arguments = ("--keep-going", "--report", folder / "report.json")
    run(folder, {"out": node("write", corner, file="out/#.exr")}, *arguments, status=1)
    assert os.listdir(folder / "out") == [f"{len(data)}.exr"]
    frames = json.loads((folder / "report.json").read_text())["frames"]
    assert [f"cut.{size}: " in it["error"] for size, it in enumerate(frames[:-1])] == [True] * len(data)


@pytest.mark.parametrize("seed", SEEDS, ids=lambda it: it.name)
def test_every_truncation_is_an_error(seed, tmp_path):
    assert_only_the_whole_file_is_read(seed.read_bytes(), tmp_path)


@pytest.mark.parametrize("extension", ["png", "jpg", "tif", "ktx2"])
def test_every_truncation_of_a_written_file_is_an_error(extension, tmp_path):
    picture = raw(saved(tmp_path / "in.png", makers.png(makers.codes(20, 2, 3, 8))))
    run(
        tmp_path,
        {"out": node("write", picture, file=f"a.{extension}", depth=8, metadata={"owner": "a studio"})},
    )
    assert_only_the_whole_file_is_read((tmp_path / f"a.{extension}").read_bytes(), tmp_path)


def claiming(width, height):
    """Files of a few bytes whose headers state this size."""
    pixel = makers.codes(1, 1, 3, 8)
    files = {
        "png": makers.png(pixel, size=(width, height)),
        "tiff": makers.tiff(bytes(4), width, height, 3, 8, 2),
        "dpx": makers.dpx({50: pixel}, 8, fields=[(772, "II", width, height)]),
        "radiance": makers.radiance(bytes(4), f"-Y {height} +X {width}"),
        "ktx1": makers.ktx1([bytes(4)], (0x1401, 1, 0x1908, 0x8058), (width, height)),
        "ktx2": makers.ktx2([bytes(4)], 37, (width, height), scheme=2),
    }
    if max(width, height) <= 65500:
        jpeg = (ROOT / "tests/fuzz/seeds/progressive.jpg").read_bytes()
        at = jpeg.index(b"\xff\xc2") + 5
        files["targa"] = makers.targa(bytes(4), (width, height), 10, 24)
        files["jpeg"] = jpeg[:at] + struct.pack(">HH", height, width) + jpeg[at + 4 :]
    return files


def refusal_and_peak_bytes(path):
    command = [BUILD / "prism", "convert", path, path.with_suffix(".exr"), "--backend", "cpu"]
    with subprocess.Popen(command, env=environment(), stderr=subprocess.PIPE, text=True) as process:
        said = process.stderr.read()
        _, ending, usage = os.wait4(process.pid, 0)
    assert os.waitstatus_to_exitcode(ending) == 1, said
    return said, usage.ru_maxrss << 10


@pytest.mark.parametrize("size", [(131073, 1), (1, 2**31 - 1), (65000, 65000)], ids=str)
def test_sizes_past_the_limits_are_refused_before_memory_is_taken(size, tmp_path):
    _, usual = refusal_and_peak_bytes(saved(tmp_path / "empty", b""))
    for name, data in claiming(*size).items():
        said, peak = refusal_and_peak_bytes(saved(tmp_path / name, data))
        assert "past the limit" in said and peak < usual + (32 << 20), (name, said)


def test_a_size_that_the_file_cannot_fill_is_an_error(tmp_path):
    for name, data in claiming(3000, 3000).items():
        said, _ = refusal_and_peak_bytes(saved(tmp_path / name, data))
        assert name in said and not (tmp_path / f"{name}.exr").exists()


def test_too_many_samples_are_refused(tmp_path):
    said, _ = refusal_and_peak_bytes(saved(tmp_path / "a", makers.tiff(bytes(65), 1, 1, 65, 8, 2)))
    assert "65 samples a pixel are past the limit of 64" in said
