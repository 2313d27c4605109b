"""Timecode goes from source to movie."""

import json

import pytest

from formats.through import ffprobe, raw, run
from movies.footage import counter, timecode_of
from support.harness import node, prism
from support.picture import flat

SLATE = flat([0, 0, 0, 1], (0, 0, 128, 16))

# The timecodes of frames 0, 1 and 4. Frame 0 is before the movie.
RATES = {
    "24000/1001": ("00:59:59:23", "01:00:00:00", "01:00:00:03"),
    "25": ("23:59:59:24", "00:00:00:00", "00:00:00:03"),
    "30000/1001": ("00:08:59;27", "00:08:59;28", "00:09:00;03"),
    "30": ("00:08:59:27", "00:08:59:28", "00:09:00:01"),
    "48": ("10:00:00:45", "10:00:00:46", "10:00:01:01"),
    "50": ("09:59:59:49", "10:00:00:00", "10:00:00:03"),
    "60000/1001": ("00:00:59;59", "00:01:00;04", "00:01:00;07"),
    "120": ("01:00:00:115", "01:00:00:116", "01:00:00:119"),
}


@pytest.mark.parametrize("rate", RATES)
def test_timecode_survives_a_cut_and_a_slate_is_one_frame_earlier(rate, tmp_path):
    before, first, fourth = RATES[rate]
    plate = raw(counter(tmp_path / "in.mov", "-c:v", "prores", "-timecode", first, rate=rate, count=6))
    thumbnail = node("frame_hold", plate, frame=5)
    switched = node("switch", [SLATE, plate], which={"expr": "frame > 0"})
    writes = {
        "cut": node("write", plate, file="cut.mp4", frames="4-6"),
        "joined": node("write", node("join", [thumbnail, plate]), file="joined.mov"),
        "token": node("write", switched, file="token.mov", timecode="${meta:timeCode}"),
    }
    run(tmp_path, writes, fps="source", frames="0-6")
    assert [timecode_of(tmp_path / it) for it in ("cut.mp4", "joined.mov", "token.mov")] == [
        fourth,
        before,
        before,
    ]


def test_timecode_goes_through_stills_and_into_mxf(tmp_path):
    for rate, second, third in (
        ("30000/1001", "00:08:59;29", "00:09:00;02"),
        ("50/1", "10:00:00:49", "10:00:01:00"),
    ):
        first = second[:-2] + f"{int(second[-2:]) - 1}"
        path = counter(tmp_path / "a.mxf", "-timecode", first, rate=rate, count=4, size=(256, 128))
        prism("convert", path, tmp_path / "#.exr", "--frames", "2-4", "--backend", "cpu")
        metadata = json.loads(prism("info", tmp_path / "2.exr", "--json").stdout)["parts"][0]["metadata"]
        assert metadata["timeCodeText" if rate == "50/1" else "timeCode"] == second
        prism("convert", tmp_path / "#.exr", tmp_path / "b.mxf", "--frames", "3-4", "--backend", "cpu")
        assert (ffprobe(tmp_path / "b.mxf")[0]["r_frame_rate"], timecode_of(tmp_path / "b.mxf")) == (
            rate,
            third,
        )


def test_timecode_is_kept_as_nearly_as_another_rate_allows(tmp_path):
    path = counter(
        tmp_path / "a.mov", "-c:v", "prores", "-timecode", "01:02:03;27", rate="30000/1001", count=2
    )
    prism("convert", path, tmp_path / "b.mov", "--fps", 24, "--backend", "cpu")
    assert timecode_of(tmp_path / "b.mov") == "01:02:03:23"


def test_the_source_token_is_the_inputs_timecode_or_else_the_frames(tmp_path):
    plate = raw(counter(tmp_path / "in.mov", "-c:v", "prores", "-timecode", "10:00:00:00", count=30))
    writes = {
        name: node("write", it, file=f"{name}.exr", metadata={"note": "${timecode:source}"})
        for name, it in (("plate", plate), ("render", SLATE))
    }
    run(tmp_path, writes, frames=26)
    assert "note: 10:00:01:01" in prism("info", tmp_path / "plate.exr").stdout
    assert "note: 00:00:01:02" in prism("info", tmp_path / "render.exr").stdout


def test_a_timecode_that_no_frame_has_is_an_error(tmp_path):
    out = node("write", SLATE, file="a.mov", timecode="${meta:timeCode}")
    assert (
        "timecode: the input has no metadata 'timeCode'"
        in run(tmp_path, {"out": out}, frames="1-5", status=1).stderr
    )
    assert "no metadata 'timeCode'" in prism("check", tmp_path / "comp.json", status=1).stderr
