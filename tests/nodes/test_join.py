"""The join node."""

import pytest

from support.harness import node, prism, write_comp
from support.picture import flat, load


def clip(folder, name, first, count):
    """Each frame's red is its own number."""
    for frame in range(first, first + count):
        flat([frame, 0, 0, 1], (0, 0, 4, 4)).save(folder / f"{name}.{frame:04}.exr")
    return node("read", file=f"{name}.####.exr")


def rendered(folder, result, *arguments, status=0):
    comp = write_comp(folder, {"out": node("write", result, file="out/%d.exr")}, size=[4, 4])
    done = prism("render", comp, "--backend", "cpu", *arguments, status=status)
    return done.stderr if status else {int(it.stem): load(it).pixels[0, 0, 0] for it in folder.glob("out/*")}


SLATE = node("constant", color=[-1, 0, 0, 1])


def test_the_first_clip_that_moves_keeps_its_numbers(tmp_path):
    cut = node("join", [SLATE, clip(tmp_path, "a", 1001, 3), clip(tmp_path, "b", 7, 2), SLATE])
    assert rendered(tmp_path, cut) == {
        1000: -1,
        1001: 1001,
        1002: 1002,
        1003: 1003,
        1004: 7,
        1005: 8,
        1006: -1,
    }


def test_frames_trims_each_clip_and_start_numbers_the_result(tmp_path):
    plate = clip(tmp_path, "a", 1001, 6)
    cut = node("join", [SLATE, plate, plate], frames=["1-2", "1005-1006", "1002"], start=1)
    assert rendered(tmp_path, cut) == {1: -1, 2: -1, 3: 1005, 4: 1006, 5: 1002}


def test_animation_stays_with_its_clip_and_joins_nest(tmp_path):
    counting = node("constant", color=[{"expr": "frame"}, 0, 0, 1])
    inner = node("join", [SLATE, node("time_offset", clip(tmp_path, "a", 11, 2), offset=10)])
    cut = node("join", [inner, counting], frames=["all", "101-102"])
    assert rendered(tmp_path, cut) == {20: -1, 21: 11, 22: 12, 23: 101, 24: 102}


@pytest.mark.parametrize(
    ("frames", "status", "message"),
    [
        (["all", "all", "all"], 2, "3 ranges for 2 inputs"),
        (["1-9x2"], 2, "'1-9x2' has gaps"),
        (["first"], 2, "frames: "),
        (["all", "2-4"], 1, "frame 4 is missing"),
    ],
)
def test_mistakes_are_named(frames, status, message, tmp_path):
    cut = node("join", [SLATE, clip(tmp_path, "a", 1, 3)], frames=frames)
    assert message in rendered(tmp_path, cut, status=status)
