"""A render that resumes trusts only sound files, and clears what dead renders left."""

import ctypes
import json
import os
import struct
import time

import pytest

from support.harness import node, prism, write_comp
from support.picture import speckle

DAMAGES = {
    "empty": lambda data: b"",
    "zeros": lambda data: bytes(len(data)),
    "short": lambda data: data[: len(data) * 2 // 3],
    "hole": lambda data: (
        data[: len(data) // 2] + bytes(len(data) // 4) + data[len(data) // 2 + len(data) // 4 :]
    ),
}


def render(folder, name, *arguments, **keys):
    noise = node("noise")
    comp = write_comp(folder, {"out": node("write", noise, file=name, **keys)}, size=[96, 64])
    done = prism("render", comp, "--backend=cpu", "--quiet", "--report", folder / "report.json", *arguments)
    return [it["status"] for it in json.loads((folder / "report.json").read_text())["frames"]], done.stderr


@pytest.mark.parametrize("extension", ["exr", "png", "tif", "dpx", "jpg", "ktx2"])
def test_damaged_frames_are_rendered_again(tmp_path, extension):
    damages = [it for name, it in DAMAGES.items() if name != "hole" or extension in ("exr", "png", "tif")]
    arguments = [f"#.{extension}", f"--frames=0-{len(damages)}"]
    render(tmp_path, *arguments)
    sound = {file: file.read_bytes() for file in sorted(tmp_path.glob(f"*.{extension}"))}
    for file, damage in zip(sound, damages, strict=False):
        file.write_bytes(damage(sound[file]))
    statuses, said = render(tmp_path, *arguments, "--skip-existing")
    assert statuses == ["written"] * len(damages) + ["skipped"]
    assert said.count("rendering it again") == len(damages)
    assert sound == {file: file.read_bytes() for file in sound}


def test_a_finished_movie_is_examined_once_and_not_for_each_frame(tmp_path):
    """It counts the opens with inotify. Closes are watched too, or equal events would be merged."""
    opened, closed = 0x20, 0x10
    render(tmp_path, "a.mov", "--frames=1-8")
    libc = ctypes.CDLL(None)
    with open(libc.inotify_init1(os.O_NONBLOCK), "rb", buffering=0) as events:
        libc.inotify_add_watch(events.fileno(), bytes(tmp_path / "a.mov"), opened | closed)
        counts = []
        for count in (1, 8):
            assert (
                render(tmp_path, "a.mov", f"--frames=1-{count}", "--skip-existing")[0] == ["skipped"] * count
            )
            counts.append([it[1] for it in struct.iter_unpack("iIII", events.read(1 << 16))].count(opened))
    assert counts[0] == counts[1] > 0


def test_a_damaged_part_that_is_not_the_main_one(tmp_path):
    keys = {"layers": {"other": node("noise", seed=2)}, "parts": "layers"}
    render(tmp_path, "a.exr", **keys)
    data = (tmp_path / "a.exr").read_bytes()
    (tmp_path / "a.exr").write_bytes(data[:-200] + bytes(200))
    assert render(tmp_path, "a.exr", "--skip-existing", **keys)[0] == ["written"]


def test_a_movie_that_is_cut_short_is_rendered_again(tmp_path):
    render(tmp_path, "a.mov", "--frames=1-2")
    assert render(tmp_path, "a.mov", "--frames=1-2", "--skip-existing")[0] == ["skipped"] * 2
    (tmp_path / "a.mov").write_bytes(DAMAGES["short"]((tmp_path / "a.mov").read_bytes()))
    assert render(tmp_path, "a.mov", "--frames=1-2", "--skip-existing")[0] == ["written"] * 2


def test_another_hosts_temporary_file_stays_for_a_day(tmp_path):
    names = [".prism-00000000000000000000000a.exr", ".prism-00000000000000000000000b.exr", ".prism-notes"]
    for name, hours in zip(names, (25, 23, 25), strict=True):
        speckle((0, 0, 4, 4)).save(tmp_path / "a.exr").rename(tmp_path / name)
        os.utime(tmp_path / name, (time.time() - hours * 3600,) * 2)
    render(tmp_path, "a.exr")
    assert sorted(it.name for it in tmp_path.glob(".*")) == names[1:]
