"""Movies made by ffmpeg, each frame of which shows its own number."""

import json
import os
import shutil

import numpy as np
import pytest

from formats.through import ffmpeg, ffprobe, raw, refusal, run, saved
from movies.footage import COUNT, GROUPS, H264, counter, shown
from support.harness import environment, node, prism

HEVC = [
    "-c:v",
    "libx265",
    "-preset",
    "ultrafast",
    "-pix_fmt",
    "yuv420p10le",
    "-x265-params",
    f"{GROUPS}:log-level=none",
]
DNXHR = ["-c:v", "dnxhd", "-profile:v", "dnxhr_lb", "-pix_fmt", "yuv422p"]
QUICK = ["-g", 12, "-cpu-used", 8, "-pix_fmt", "yuv420p"]
MOVIES = {
    "open groups.MP4": (H264, "30000/1001"),
    "uneven late.mkv": ([*H264, "-vf", "setpts=(N*N/8+N+200)/24/TB", "-fps_mode", "passthrough"], 24),
    "open groups.mxf": (H264, 25),
    "closed groups.mxf": ([*H264, "-x264-params", GROUPS], "24000/1001"),
    "no key but the first.mov": ([*H264, "-x264-params", "keyint=12:intra-refresh=1:bframes=0"], 24),
    "hevc.mp4": (HEVC, 50),
    "prores.mov": (["-c:v", "prores"], "24000/1001"),
    "prores.mxf": (["-c:v", "prores"], 24),
    "dnxhr.mov": (DNXHR, 25),
    "dnxhr.mxf": (DNXHR, "60000/1001"),
    "mpeg2.mxf": (["-c:v", "mpeg2video", "-g", 10, "-bf", 2], 25),
    "vp9.webm": (["-c:v", "libvpx-vp9", "-deadline", "realtime", *QUICK], 30),
    "av1.mp4": (["-c:v", "libaom-av1", "-usage", "realtime", *QUICK], 24),
    "ffv1.mkv": (["-c:v", "ffv1"], "24000/1001"),
    "jpeg.mov": (["-c:v", "mjpeg"], 24),
}


def in_order(path, frames):
    return node("frame_hold", raw(path), frame={"keys": dict(enumerate(frames, 1)), "interpolation": "step"})


@pytest.mark.parametrize("name", MOVIES)
def test_each_frame_is_the_one_asked_for_in_any_order(name, tmp_path):
    options, rate = MOVIES[name]
    size = (256, 128) if "dnxhr" in name else (128, 32)
    path = counter(tmp_path / name, *options, rate=rate, count=160, size=size)
    leaps = [3, 48, 85, 122, 160]  # each is too far from the last to be reached without a seek
    frames = [*leaps, *range(159, 150, -1), 1, 2, *map(int, np.random.default_rng(3).integers(1, 161, 12))]
    got = shown(path, "--threads", 4, frames=f"1-{len(frames)}", read=in_order(path, frames))
    assert got == [it - 1 for it in frames]


def test_reordered_frames_in_mxf_are_right_alone_and_all_together(tmp_path):
    path = counter(tmp_path / "a.mxf", *H264, rate=25)
    assert [shown(path, "--frames", it) for it in (3, 12, 24, 36)] == [[2], [11], [23], [35]]
    assert shown(path, "--threads", 4) == list(range(COUNT))


def wrapped(folder, script):
    """An environment whose ffmpeg runs that script, in which $real is the real one."""
    real = shutil.which("ffmpeg", path=environment()["PATH"])
    (folder / "bin").mkdir()
    (folder / "bin/ffmpeg").write_text(f"#!/bin/bash\nreal='{real}'\n{script}\n")
    (folder / "bin/ffmpeg").chmod(0o755)
    return {"PATH": os.pathsep.join([str(folder / "bin"), environment()["PATH"]])}


@pytest.mark.parametrize("name", ["a.mp4", "a.mxf"])
def test_a_seek_that_lands_too_late_is_noticed(name, tmp_path):
    path = counter(tmp_path / name, *H264, rate=25, count=100)
    late = wrapped(
        tmp_path, 'for a; do shift; [[ $a == *0us ]] && a=3.5; set -- "$@" "$a"; done; exec "$real" "$@"'
    )
    assert shown(path, "--frames", 50, env=late) == [49]


def test_a_frame_that_the_decoder_drops_is_an_error(tmp_path):
    path = counter(tmp_path / "a.mp4", *H264)
    drop = (
        'for a; do shift; [[ $a == setpts* ]] && a="select=n-5,$a"; set -- "$@" "$a"; done; exec "$real" "$@"'
    )
    done = prism(
        "convert", path, tmp_path / "##.exr", "--backend", "cpu", env=wrapped(tmp_path, drop), status=1
    )
    assert "a.mp4: cannot decode frame 6" in done.stderr and not (tmp_path / "06.exr").exists()


@pytest.mark.parametrize(
    ("reader", "most"),
    [
        (lambda read: node("frame_hold", read, frame={"expr": "61 - frame"}), 2),
        (lambda read: node("frame_blend", read, before=6, after=6), 4),
    ],
    ids=["backwards", "looking back"],
)
def test_going_back_does_not_start_a_decoder_for_each_frame(reader, most, tmp_path):
    path = counter(tmp_path / "a.mp4", *H264, count=60)
    counting = wrapped(tmp_path, f'echo >>"{tmp_path}/starts"; exec "$real" "$@"')
    assert len(shown(path, "--threads", 4, frames="1-60", read=reader(raw(path)), env=counting)) == 60
    assert 1 <= len((tmp_path / "starts").read_text()) <= most


def test_frames_that_an_edit_hides_are_not_counted(tmp_path):
    ffmpeg(
        "-ss", 17 / 25, "-i", counter(tmp_path / "a.mp4", *H264, rate=25), "-c", "copy", tmp_path / "cut.mp4"
    )
    assert shown(tmp_path / "cut.mp4") == list(range(17, COUNT))
    assert shown(tmp_path / "cut.mp4", "--frames", 20) == [36]


def test_frames_past_the_ends_follow_missing(tmp_path):
    path = counter(tmp_path / "a.mp4", *H264)
    assert shown(path, "--frames", "0,39,45", read=raw(path, missing="hold")) == [0, 38, 39]
    done = prism("convert", path, tmp_path / "a.exr", "--frames", 41, "--backend", "cpu", status=1)
    assert "frame 41 is missing; it has frames 1-40" in done.stderr


def rate_of(path):
    return json.loads(prism("info", path, "--json").stdout)["parts"][0]["metadata"]["framesPerSecond"]


def test_jittering_timestamps_keep_the_movies_length(tmp_path):
    jitter = [
        "-vf",
        "settb=1/600,setpts=20*N+5*mod(N*N\\,3)",
        "-fps_mode",
        "passthrough",
        "-enc_time_base",
        "1/600",
    ]
    path = counter(tmp_path / "phone.mp4", *H264, *jitter, rate=30, count=60)
    assert ffprobe(path)[0]["r_frame_rate"] == "120/1"
    prism("convert", path, tmp_path / "out.mov", "--backend", "cpu")
    assert [ffprobe(tmp_path / "out.mov")[0][key] for key in ("r_frame_rate", "duration")] == [
        "30/1",
        "2.000000",
    ]


@pytest.mark.parametrize("rate", ["24000/1001", "60000/1001", "25/2"])
def test_a_rate_survives_timestamps_in_milliseconds(rate, tmp_path):
    assert rate_of(counter(tmp_path / "a.mkv", "-c:v", "ffv1", rate=rate)) == rate


def test_a_comp_without_a_rate_warns_and_source_takes_the_inputs(tmp_path):
    path = counter(tmp_path / "in.mov", "-c:v", "prores", rate=25, count=3)
    for fps, rate, warns in ((None, "24/1", True), (24, "24/1", False), ("source", "25/1", False)):
        said = run(tmp_path, {"out": node("write", raw(path), file="a.mov")}, fps=fps).stderr
        assert ffprobe(tmp_path / "a.mov")[0]["r_frame_rate"] == rate
        assert ("25 frames a second, but the movie gets 24" in said) == warns
    clock = node("frame_hold", raw(path), frame={"expr": "fps - 23"})
    assert shown(path, frames=1, fps="source", read=clock) == [1]


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.mxf"])
def test_a_movie_cut_short_is_refused(name, tmp_path):
    options = {"a.mp4": ["-movflags", "faststart"], "a.mkv": [], "a.mxf": []}[name]
    data = counter(tmp_path / name, *options, rate=25).read_bytes()
    last_frame = data.rfind(bytes.fromhex("060e2b34010201010d010301")) if name == "a.mxf" else len(data) // 2
    for size in (100, last_frame, len(data) - 1):
        assert "cut short" in refusal(saved(tmp_path / f"cut-{name}", data[:size]))


@pytest.mark.parametrize("name", ["a.mxf", "a.mov", "a.mkv", "faststart.mp4"])
def test_a_movie_whose_second_half_is_zeros_fails(name, tmp_path):
    options = ["-movflags", "faststart"] if "fast" in name else []
    data = counter(tmp_path / name, "-vf", "noise=alls=40:allf=t", *options, rate=25, count=8).read_bytes()
    path = saved(tmp_path / f"holed-{name}", data[: len(data) // 2].ljust(len(data), b"\0"))
    done = prism("convert", path, tmp_path / "out.mov", "--backend", "cpu", status=1)
    assert str(path) in done.stderr and not (tmp_path / "out.mov").exists()


def test_what_ffmpeg_cannot_give_is_an_error(tmp_path):
    data = bytearray(counter(tmp_path / "a.mov", "-c:v", "prores").read_bytes())
    at = data.rindex(b"icpf")
    data[at : at + 4] = b"????"
    path = saved(tmp_path / "damaged.mov", data)
    done = prism("convert", path, tmp_path / "##.exr", "--backend", "cpu", status=1)
    assert "damaged.mov" in done.stderr and not (tmp_path / f"{COUNT}.exr").exists()
    done = prism("info", path, env={"PATH": tmp_path}, status=1)
    assert "movies need the program ffprobe on PATH" in done.stderr
    ffmpeg("-f", "lavfi", "-i", "sine=d=0.1", tmp_path / "sound.mp4")
    assert "no moving pictures" in refusal(tmp_path / "sound.mp4")
