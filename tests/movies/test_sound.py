"""Sound goes from source to movie, cut to the frames that are rendered."""

import numpy as np
import pytest

from formats.through import ffmpeg, ffprobe, raw, run
from movies.footage import H264, counter, heard, noise, played, sound
from support.harness import node, prism
from support.picture import flat

GRAY = flat([0.18, 0.18, 0.18, 1], (0, 0, 128, 16))
PCM = ["-c:v", "prores", "-c:a", "pcm_s16le"]


def talkie(path, *options, rate=25, count=40, channels=2, seed=0, first=0):
    """A counter with noise. Gives the noise."""
    samples = noise(path.with_suffix(".wav"), count / 23, channels, seed)
    counter(path, "-i", path.with_suffix(".wav"), *(options or PCM), rate=rate, count=count, first=first)
    return samples


@pytest.mark.parametrize(("rate", "per_frame"), [(25, 1920), ("24000/1001", 2002), ("30000/1001", 1601.6)])
def test_a_conversion_keeps_the_sound_of_its_frames(rate, per_frame, tmp_path):
    samples = talkie(tmp_path / "in.mov", rate=rate, count=60)
    for first, last in ((1, 60), (46, 55)):
        prism(
            "convert",
            tmp_path / "in.mov",
            tmp_path / "a.mov",
            "--frames",
            f"{first}-{last}",
            "--backend",
            "cpu",
        )
        assert np.array_equal(
            heard(tmp_path / "a.mov"), samples[round((first - 1) * per_frame) : round(last * per_frame)]
        )


def test_mono_tracks_become_channels_and_reordered_frames_keep_their_sound(tmp_path):
    split = ["-filter_complex", "[1:a]channelsplit[l][r]", "-map", "0:v", "-map", "[l]", "-map", "[r]"]
    samples = talkie(tmp_path / "in.mxf", *split, *H264)
    prism("convert", tmp_path / "in.mxf", tmp_path / "a.mov", "--frames", "31-35", "--backend", "cpu")
    assert np.array_equal(heard(tmp_path / "a.mov"), samples[30 * 1920 : 35 * 1920])


def test_sound_that_starts_late_stays_in_step(tmp_path):
    samples = noise(tmp_path / "a.wav", 1)
    counter(
        tmp_path / "in.mkv",
        "-itsoffset",
        0.2,
        "-i",
        tmp_path / "a.wav",
        "-c:v",
        "ffv1",
        "-c:a",
        "flac",
        "-output_ts_offset",
        7,
        rate=25,
    )
    prism("convert", tmp_path / "in.mkv", tmp_path / "a.mov", "--frames", "3-10", "--backend", "cpu")
    assert np.array_equal(heard(tmp_path / "a.mov"), np.r_[np.zeros((3 * 1920, 1)), samples[: 5 * 1920]])


def click_at(samples):
    return abs(samples[:, 0].astype(int)).argmax() / 48000


def test_compressed_sound_of_another_rate_and_a_change_of_speed_stay_in_step(tmp_path):
    time = np.arange(3 * 44100)[:, None] / 44100
    sound(tmp_path / "a.wav", 20000 * np.exp(-(((time - 2.5) * 4000) ** 2)), 44100)
    path = counter(tmp_path / "in.mp4", "-i", tmp_path / "a.wav", *H264, rate=25, count=75)
    for fps in (25, 24):
        run(tmp_path, {"out": node("write", raw(path), file="a.mov")}, fps=fps, frames="41-70")
        samples = heard(tmp_path / "a.mov")
        assert len(samples) == 30 * 48000 // fps
        assert click_at(samples) == pytest.approx((2.5 * 25 - 40) / fps, abs=1e-4)


@pytest.mark.parametrize("seconds", [0.1, 1], ids=["short", "long"])
def test_a_sound_file_is_cut_or_filled_up_to_the_pictures(seconds, tmp_path):
    samples = noise(tmp_path / "a.wav", seconds)
    wide = flat([0.18, 0.18, 0.18, 1], (0, 0, 256, 120))
    writes = {kind: node("write", wide, file=f"a.{kind}", audio="a.wav") for kind in ("mov", "mxf", "mp4")}
    run(tmp_path, writes, frames="1-6")
    for kind in ("mov", "mxf"):
        assert np.array_equal(heard(tmp_path / f"a.{kind}"), np.r_[samples, np.zeros((12000, 1))][:12000])
    video, track = ffprobe(tmp_path / "a.mp4")
    assert (video["nb_frames"], track["codec_name"]) == ("6", "aac")
    assert abs(float(track["duration"]) - 0.25) < 0.025
    assert not list(tmp_path.glob(".*"))


def test_a_sound_file_starts_with_the_input_and_not_with_the_render(tmp_path):
    samples = noise(tmp_path / "a.wav", 1)
    for frame in range(1001, 1021):
        GRAY.save(tmp_path / f"in.{frame}.exr")
    plate = node("read", file="in.####.exr")
    writes = {
        "write": node("write", plate, file="write.mov", audio="a.wav"),
        "read": node("write", node("read", file="in.####.exr", audio="a.wav"), file="read.mov"),
        "handles": node("write", plate, file="handles.mov", audio="a.wav", audio_start=1018),
    }
    run(tmp_path, writes, "--frames", "1016-1020", fps=25)
    for name in ("write", "read"):
        assert np.array_equal(heard(tmp_path / f"{name}.mov"), samples[28800:38400])  # 0.6 to 0.8 s
    assert np.array_equal(heard(tmp_path / "handles.mov"), np.r_[np.zeros((3840, 1)), samples[:5760]])
    run(tmp_path, {"out": node("write", GRAY, file="a.mov", audio="a.wav")}, "--frames", "16-20", fps=25)
    assert np.array_equal(heard(tmp_path / "a.mov"), samples[28800:38400])


def test_frames_long_before_or_after_the_sound_are_silent(tmp_path):
    noise(tmp_path / "a.wav", 0.5)
    writes = {
        f"n{start}": node("write", GRAY, file=f"{start}.mov", audio="a.wav", audio_start=start)
        for start in (0, 90000)
    }
    run(tmp_path, writes, frames="1001-1002")
    for start in (0, 90000):
        assert np.array_equal(heard(tmp_path / f"{start}.mov"), np.zeros((4000, 1)))


def test_sound_follows_the_picture_through_time_nodes_and_merges(tmp_path):
    samples = talkie(tmp_path / "in.mov")
    movie = raw(tmp_path / "in.mov", missing="hold")
    over_a_still = node("blend", a=movie, b=node("frame_hold", movie, frame=9))
    writes = {
        "late": node("write", node("time_offset", over_a_still, offset=2), file="late.mov"),
        "gaps": node("write", movie, file="gaps.mov", frames="1-2,5-6"),
        "back": node("write", node("frame_hold", movie, frame={"expr": "9 - frame"}), file="back.mov"),
        "mute": node("write", movie, file="mute.mov", ffmpeg_args=["-an"]),
    }
    said = run(tmp_path, writes, frames="1-6", fps=25).stderr
    assert np.array_equal(heard(tmp_path / "late.mov"), np.r_[np.zeros((3840, 2)), samples[:7680]])
    assert np.array_equal(heard(tmp_path / "gaps.mov"), np.r_[samples[:3840], samples[7680:11520]])
    assert heard(tmp_path / "back.mov") is None and "'back': the movie gets no sound" in said
    assert heard(tmp_path / "mute.mov") is None


def test_joined_clips_bring_their_sound(tmp_path):
    first = talkie(tmp_path / "a.mov", count=5)
    second = talkie(tmp_path / "b.mov", count=30, seed=1, first=100)
    counter(tmp_path / "silent.mov", "-c:v", "prores", rate=25, count=2, first=200)
    clips = [
        flat([0, 0, 0, 1], (0, 0, 128, 16)),
        *(raw(tmp_path / f"{it}.mov") for it in ("a", "silent", "b")),
    ]
    cut = node("join", clips, frames=["1-2", "all", "all", "11-13"])
    run(tmp_path, {"out": node("write", cut, file="cut.mov")}, fps="source")
    assert played(tmp_path / "cut.mov") == [0, 0, 0, 1, 2, 3, 4, 200, 201, 110, 111, 112]
    pause = np.zeros((2 * 1920, 2))
    assert np.array_equal(heard(tmp_path / "cut.mov"), np.r_[pause, first[:9600], pause, second[19200:24960]])


def test_a_mono_clip_is_heard_on_both_sides_of_a_stereo_movie(tmp_path):
    mono = talkie(tmp_path / "a.mov", count=3, channels=1)
    stereo = talkie(tmp_path / "b.mov", count=3, seed=1)
    cut = node("join", [raw(tmp_path / "a.mov"), raw(tmp_path / "b.mov")])
    run(tmp_path, {"out": node("write", cut, file="cut.mov")}, fps="source")
    samples = heard(tmp_path / "cut.mov")
    assert abs(samples[:5760] - mono[:5760] * 0.5**0.5).max() <= 1.5  # half the power on each
    assert np.array_equal(samples[5760:], stereo[:5760])


def four_tracks(path, each):
    splits = "".join(f"[{name}]{each}[{name}{name}];" for name in "abcd")
    graph = f"[1:a]channelmap=0|1|2|3:quad,channelsplit=quad[a][b][c][d];{splits[:-1]}"
    tracks = [word for name in "abcd" for word in ("-map", f"[{name}{name}]")]
    return talkie(path, "-filter_complex", graph, "-map", "0:v", *tracks, *PCM, count=3, channels=4)[:5760]


def test_tracks_for_speakers_keep_their_samples(tmp_path):
    samples = four_tracks(tmp_path / "a.mov", "anull")
    prism("convert", tmp_path / "a.mov", tmp_path / "b.mov", "--backend", "cpu")
    assert np.array_equal(heard(tmp_path / "b.mov"), samples)


def test_many_mono_tracks_are_mixed_to_stereo_for_review(tmp_path):
    samples = four_tracks(tmp_path / "a.mov", "pan=mono|c0=c0")
    talkie(tmp_path / "b.mov", count=3)
    a, b = raw(tmp_path / "a.mov"), raw(tmp_path / "b.mov")
    writes = {
        "own": node("write", a, file="own.mov", frames="1-3"),
        "aac": node("write", a, file="aac.mp4", frames="1-3"),
        "cut": node("write", node("join", [a, b]), file="cut.mov"),
    }
    run(tmp_path, writes, fps="source")
    assert np.array_equal(heard(tmp_path / "own.mov"), samples)
    assert heard(tmp_path / "aac.mp4").shape[1] == 2
    assert abs(heard(tmp_path / "cut.mov")[:5760] - samples[:, :2] - samples[:, 2:]).max() <= 1


def test_an_uneven_rate_is_warned_of(tmp_path):
    talkie(tmp_path / "a.mkv", "-vf", "setpts=(N+max(N-20\\,0))/25/TB", "-fps_mode", "passthrough", *PCM)
    said = prism("convert", tmp_path / "a.mkv", tmp_path / "b.mov", "--backend", "cpu").stderr
    assert "a.mkv has an uneven rate" in said


def test_a_check_finds_missing_sound_and_an_empty_name_is_none(tmp_path):
    GRAY.save(tmp_path / "a.exr")
    plate = node("read", file="a.exr", audio="${audio}", colorspace="")
    run(tmp_path, {"out": node("write", plate, file="a.mov", codec="", timecode="")}, vars={"audio": ""})
    assert heard(tmp_path / "a.mov") is None
    assert "none.wav" in prism("check", tmp_path / "comp.json", "--var", "audio=none.wav", status=1).stderr


def test_a_file_without_sound_is_named(tmp_path):
    ffmpeg("-f", "lavfi", "-i", "color=d=0.1:s=16x16", tmp_path / "mute.mp4")
    (tmp_path / "notes.wav").write_text("to come")
    for name, message in (("mute.mp4", "mute.mp4 holds no sound"), ("notes.wav", "notes.wav")):
        done = run(tmp_path, {"out": node("write", GRAY, file="out/a.mov", audio=name)}, status=1)
        assert message in done.stderr and not list(tmp_path.glob("out/*"))
