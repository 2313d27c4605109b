"""Which source frames retime shows, and which frames a comp then has."""

import numpy as np
import pytest
from scipy import integrate

from formats.through import ffprobe
from movies.footage import counter, heard, noise
from support.geometry import assert_refused
from support.harness import node, prism, render_all, write_comp
from support.picture import flat, load

PLATE = node("read", file="plate.#.exr")
CLOCK = node("constant", size=1, color={"expr": "frame"})


def shown(folder, result, frames):
    """Each frame of the plate is its own number, so a blend is the source frame."""
    for frame in frames:
        flat(frame, (0, 0, 1, 1)).save(folder / f"plate.{frame}.exr")
    out = node("write", result, file="out/#.exr", depth="float")
    prism("render", write_comp(folder, {"out": out}, precision="float"), "--backend", "cpu")
    return {int(file.stem): load(file).pixels[0, 0, 0] for file in (folder / "out").iterdir()}


@pytest.mark.parametrize(
    "keys, first, expected",
    [
        ({"speed": 0.5}, 11, [11, 11.5, 12, 12.5, 13, 13.5, 14]),
        ({"speed": 0.5, "method": "nearest"}, 11, [11, 12, 12, 13, 13, 14, 14]),
        ({"speed": 0.1 * 3}, 11, np.linspace(11, 14, 11)),
        ({"speed": 2}, 11, [11, 13]),
        ({"speed": -1.5}, 11, [14, 12.5, 11]),
        ({"speed": 0}, 1, [11]),
        ({"speed": 0.5, "start": 13}, 9, [11, 11.5, 12, 12.5, 13, 13.5, 14]),
        ({"speed": {"keys": {11: 1, 13: 0}}}, 11, [11, 11.75, 12]),
        ({"speed": {"keys": {11: 1, 12.5: 0.5}, "interpolation": "step"}}, 11, [11, 12, 12.75, 13.25, 13.75]),
        ({"frame": {"keys": {1: 14, 3: 13, 4: 11}}}, 1, [14, 13.5, 13, 11]),
        ({"frame": {"expr": "frame + 0.25"}}, 11, [11.25, 12.25, 13.25, 14]),
        ({"speed": 0.5, "bypass": True}, 11, [11, 12, 13, 14]),
    ],
)
def test_frames(tmp_path, keys, first, expected):
    got = shown(tmp_path, node("retime", PLATE, **keys), range(11, 15))
    assert got == pytest.approx(dict(enumerate(expected, first)))


def test_a_changing_speed_is_added_up(tmp_path):
    got = shown(tmp_path, node("retime", PLATE, speed={"keys": {1: 1, 11: 3}}), range(1, 26))
    assert got == pytest.approx({f: f + 0.1 * (f - 1) ** 2 for f in range(1, 12)} | {12: 24})
    assert got[11] == 21


def test_other_curves_are_added_up(tmp_path):
    def source(frame, speed):
        return node("frame_hold", node("retime", CLOCK, speed=speed), frame=frame)

    wave = integrate.quad(lambda frame: 1 + 0.5 * np.sin(frame / 4), 1, 30)[0]
    pictures = render_all(
        tmp_path,
        [
            source(4, 0.5),
            source(6, {"keys": {1: 1, 11: 3}, "interpolation": "smooth"}),
            source(-3, {"keys": {-1: 2, 1: 1}}),
            source(8, {"keys": {1: 0, 3: 2}, "extrapolation": "loop"}),
            source(30, {"expr": "1 + 0.5 * sin(frame / 4)"}),
        ],
        "cpu",
        precision="float",
    )
    eased = 20 * (0.5**3 - 0.5**4 / 2)
    assert [it.pixels[0, 0, 0] for it in pictures] == pytest.approx(
        [2.5, 6 + eased, -6, 7.5, 1 + wave], abs=1e-4
    )


def test_data_is_the_nearer_frames(tmp_path):
    layered = node("layer", CLOCK, add={"depth": {"in": CLOCK, "kind": "data"}})
    picked = node("layer", node("retime", layered, frame=3.7), pick="depth")
    assert render_all(tmp_path, [picked], "cpu")[0].pixels[0, 0, 0] == 4


def test_mistakes(tmp_path):
    assert_refused(tmp_path, node("retime", CLOCK, speed=2, frame=3), "`speed` or `frame`, not both")
    assert_refused(tmp_path, node("retime", CLOCK, frame=1.5, method="motion", layer="flow"), "layer: ")
    far = node("retime", CLOCK, speed={"expr": "sin(frame)"}, start=-5e8)
    assert_refused(tmp_path, far, "at most 1000000 frames")


def test_only_speed_one_has_sound(tmp_path):
    samples = noise(tmp_path / "a.wav", 1)
    counter(
        tmp_path / "in.mov",
        "-i",
        tmp_path / "a.wav",
        "-c:v",
        "prores",
        "-c:a",
        "pcm_s16le",
        rate=25,
        count=12,
    )
    movie = node("read", file="in.mov")
    clips = {
        "same": {},
        "later": {"frame": {"expr": "frame + 4"}},
        "slow": {"speed": 0.98, "method": "nearest"},
    }
    writes = {
        name: node("write", node("retime", movie, **keys), file=f"{name}.mov") for name, keys in clips.items()
    }
    prism("render", write_comp(tmp_path, writes, fps=25), "--backend=cpu", "--frames=1-6")
    assert np.array_equal(heard(tmp_path / "same.mov"), samples[: 6 * 1920])
    assert np.array_equal(heard(tmp_path / "later.mov"), samples[4 * 1920 : 10 * 1920])
    assert "audio" not in str(ffprobe(tmp_path / "slow.mov"))
