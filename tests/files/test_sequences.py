"""Sequences, missing frames, and files that cannot be read or written."""

import ctypes
import os
import resource
import signal
import struct

import numpy as np
import pytest

from files import exr
from files.exr import Part, noise
from support.harness import node
from support.picture import flat, load


def save_frames(folder, frames, name="in.{:04}.exr"):
    for frame in frames:
        flat([frame, 0, 0, 1], (0, 0, 3, 2)).save(folder / name.format(frame))


def frames_in(folder):
    """The frame that each file was made from."""
    return {path.name: load(path).pixels[0, 0, 0] for path in folder.iterdir()}


def copy(source, target="out/#.exr", **keys):
    return node("write", node("read", file=source, **keys), file=target)


@pytest.mark.parametrize("token", ["####", "@@@@", "%04d", "$F4", "${frame:04}"])
def test_the_range_comes_from_the_disk(tmp_path, token):
    save_frames(tmp_path, [-1, 0, 1], "plan é.{:04}.EXR")
    save_frames(tmp_path, [7], "plan é.{}.EXR")
    exr.run(tmp_path, [copy(f"plan é.{token}.EXR", f"out/{token}.exr")])
    assert frames_in(tmp_path / "out") == {"-001.exr": -1, "0000.exr": 0, "0001.exr": 1}


def test_a_gap_fails_by_name(tmp_path):
    save_frames(tmp_path, [1001, 1002, 1004])
    said = exr.run(tmp_path, [copy("in.####.exr")], "--keep-going", status=1)
    assert "in.1003.exr: frame 1003 is missing; the frames on disk are 1001-1002,1004" in said
    assert frames_in(tmp_path / "out") == {"1001.exr": 1001, "1002.exr": 1002, "1004.exr": 1004}


def listings_of(folder, work):
    """How often the folder itself is opened during `work`, as inotify tells."""
    libc, opened, closed = (
        ctypes.CDLL(None),
        0x20,
        0x10,
    )  # without the second, repeats of the first would merge
    with os.fdopen(libc.inotify_init1(os.O_NONBLOCK), "rb", buffering=0) as watch:
        assert libc.inotify_add_watch(watch.fileno(), bytes(folder), opened | closed) >= 0
        work()
        events, count = watch.readall(), 0
    while events:
        _, mask, _, name_size = struct.unpack_from("iIII", events)
        count += mask & opened != 0 and name_size == 0
        events = events[16 + name_size :]
    return count


@pytest.mark.parametrize("after", [None, "frame_blend"])
@pytest.mark.parametrize("missing", ["hold", "nearest"])
def test_a_longer_render_lists_the_folder_no_more_often(tmp_path, missing, after):
    (tmp_path / "in").mkdir()
    save_frames(tmp_path / "in", range(1, 40, 2))
    plate = node("read", file="in/in.####.exr", missing=missing)
    out = node("write", node(after, plate) if after else plate, file="out/#.exr")
    few = listings_of(tmp_path / "in", lambda: exr.run(tmp_path, [out], frames="1-4"))
    many = listings_of(tmp_path / "in", lambda: exr.run(tmp_path, [out], frames="1-39"))
    assert 0 < few == many


@pytest.mark.parametrize(
    ("missing", "expected"),
    [("hold", [2, 2, 2, 2, 2, 6, 6]), ("nearest", [2, 2, 2, 2, 6, 6, 6]), ("black", [0, 2, 0, 0, 0, 6, 0])],
)
def test_a_gap_follows_missing(tmp_path, missing, expected):
    save_frames(tmp_path, [2, 6])
    exr.run(tmp_path, [copy("in.####.exr", missing=missing)], frames="1-7")
    assert frames_in(tmp_path / "out") == {f"{frame}.exr": it for frame, it in enumerate(expected, 1)}
    assert load(tmp_path / "out/4.exr").size == (3, 2)


def test_a_still_may_have_a_name_that_looks_like_a_pattern(tmp_path):
    save_frames(tmp_path, [5], "take#2.exr")
    exr.run(tmp_path, [copy("take#2.exr")], frames="1-2")
    assert frames_in(tmp_path / "out") == {"1.exr": 5, "2.exr": 5}


def test_a_mark_of_density_counts_no_frames(tmp_path):
    save_frames(tmp_path, [1, 2], "walk.{:04}@2x.exr")
    exr.run(
        tmp_path, [copy("walk.####@2x.exr", "out/@@@@@.%d@1.5x.exr"), copy("walk.0001@2x.exr", "out/@.exr")]
    )
    exr.run(tmp_path, [copy("walk.0002@2x.exr", "out/logo@2x.exr")])
    names = {"@@@@@.1@1.5x.exr": 1, "@@@@@.2@1.5x.exr": 2, "1.exr": 1, "2.exr": 1, "logo@2x.exr": 2}
    assert frames_in(tmp_path / "out") == names


def test_one_name_takes_one_frame(tmp_path):
    save_frames(tmp_path, [1, 2, 3])
    write = copy("in.####.exr", "out/thumbnail.exr")
    assert "3 frames would overwrite one another" in exr.run(tmp_path, [write], status=2)
    write.keys["frames"] = 2
    exr.run(tmp_path, [write, node("write", write, file="out/#.exr")])
    assert frames_in(tmp_path / "out") == {"thumbnail.exr": 2, "1.exr": 1, "2.exr": 2, "3.exr": 3}


def damage(data):
    return data[:-900] + bytes(40) + data[-860:]


@pytest.mark.parametrize("steps", [["write:compression=zips"], ["grade:gain=2"]], ids=["kept", "graded"])
@pytest.mark.parametrize(
    ("change", "words"),
    [
        (None, "No such file"),
        (lambda data: b"", "the file is empty"),
        (lambda data: b"Not a picture at all.", "not a file of a format that Prism reads"),
        (lambda data: data[:100], "cut short"),
        (lambda data: data[:-1], "cut short"),
        (damage, "damaged"),
    ],
    ids=["missing", "empty", "text", "header", "last byte", "pixels"],
)
def test_a_bad_input_gives_one_line_and_leaves_the_old_output(tmp_path, steps, change, words):
    source, target = tmp_path / "in.exr", tmp_path / "out" / "old.exr"
    old = exr.save(target, Part(noise(*"RGB", size=(64, 64)))).read_bytes()
    if change:
        source.write_bytes(change(old))
    said = exr.convert(source, target, *steps, status=1)
    assert words in said and str(source) in said and said.count("\n") == 1
    assert "old.exr" not in said
    assert list(target.parent.iterdir()) == [target] and target.read_bytes() == old


def test_a_pattern_that_matches_nothing(tmp_path):
    assert "no file matches" in exr.run(tmp_path, [copy("in.####.exr")], status=1)


@pytest.mark.parametrize(
    ("target", "words"), [("in.exr/out.exr", "Not a directory"), ("dir.exr", "Is a directory")]
)
def test_an_unwritable_output(tmp_path, target, words):
    save_frames(tmp_path, [1], "in.exr")
    (tmp_path / "dir.exr").mkdir()
    said = exr.convert(tmp_path / "in.exr", tmp_path / target, status=1)
    assert f"cannot write {tmp_path / target}: {words}" in said
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["dir.exr", "in.exr"]


def test_running_out_of_room_leaves_nothing(tmp_path):
    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (50000, 50000))

    source = exr.save(tmp_path / "in.exr", Part(noise(*"RGB", size=(64, 256), dtype=np.float32)))
    said = exr.convert(source, tmp_path / "out.exr", "grade:gain=2", status=1, preexec_fn=limit_files)
    assert "out.exr: File too large" in said
    assert list(tmp_path.iterdir()) == [source]
