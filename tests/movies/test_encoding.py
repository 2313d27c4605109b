"""Movies that Prism writes, as ffprobe describes them and ffmpeg decodes them."""

import contextlib
import json
import os
import signal
import subprocess
import time

import numpy as np
import pytest

from color import standards
from formats.through import assert_near, ffmpeg, ffprobe, pictures, raw, run, srgb_encode
from movies.footage import REC709, REC2020, make, matrix_of, noise
from support.harness import BUILD, environment, node, prism, processes_with, wait_until, write_comp
from support.picture import Picture, flat, load

# Bars of 32 pixels. The coloured ones show a wrong matrix, and black and white a wrong range.
COLORS = np.array([[0.18] * 3, [0] * 3, [1] * 3, [0.8, 0.05, 0.05], [0.05, 0.6, 0.1], [0.04, 0.1, 0.9]])
COLORS = np.concatenate([COLORS, [[0.5, 0.5, 0.02], [0.03, 0.4, 0.4]]])
BARS = Picture(np.tile(np.repeat(np.c_[COLORS, np.ones(8)], 32, axis=0), (128, 1, 1)))
GRAY = flat([0.18, 0.18, 0.18, 1], (0, 0, 64, 32))


def decoded(path, layout="rgb24", width=256, height=128):
    data = ffmpeg(
        "-i",
        f"file:{path}",
        "-sws_flags",
        "accurate_rnd+full_chroma_int",
        "-pix_fmt",
        layout,
        "-f",
        "rawvideo",
        "-",
    )
    return (
        np.frombuffer(data, np.uint8).reshape(-1, height, width, 4 if layout == "rgba" else 3).astype(float)
    )


CODECS = {
    "default.MOV": ({}, "prores", "HQ", "yuv422p10le"),
    "proxy.mov": ({"codec": "prores_proxy"}, "prores", "Proxy", "yuv422p10le"),
    "lt.mov": ({"codec": "prores_lt"}, "prores", "LT", "yuv422p10le"),
    "422.mov": ({"codec": "ProRes_422"}, "prores", "Standard", "yuv422p10le"),
    "4444.mov": ({"codec": "prores_4444"}, "prores", "4444", "yuva444p12le"),
    "xq.mov": ({"codec": "prores_4444xq", "alpha": False}, "prores", "XQ", "yuv444p12le"),
    "default.mxf": ({}, "dnxhd", "DNXHR HQ", "yuv422p"),
    "lb.mov": ({"codec": "dnxhr_lb"}, "dnxhd", "DNXHR LB", "yuv422p"),
    "sq.mov": ({"codec": "dnxhr_sq"}, "dnxhd", "DNXHR SQ", "yuv422p"),
    "hqx.mov": ({"codec": "dnxhr_hqx"}, "dnxhd", "DNXHR HQX", "yuv422p10le"),
    "444.mov": ({"codec": "dnxhr_444"}, "dnxhd", "DNXHR 444", "yuv444p10le"),
    "default.mp4": ({}, "h264", "High", "yuv420p"),
    "deep.mov": ({"codec": "h264", "depth": 10, "quality": 90}, "h264", "High 10", "yuv420p10le"),
}


@pytest.mark.parametrize("name", CODECS)
def test_each_codec_keeps_colours_and_has_its_rate_timecode_and_tags(name, tmp_path):
    keys, *kind = CODECS[name]
    out = node("write", BARS, file=name, timecode="01:02:03:04", **keys)
    run(tmp_path, {"out": out}, frames="1-2", fps="24000/1001")
    stream, *others = ffprobe(tmp_path / name)
    assert [stream[key] for key in ("codec_name", "profile", "pix_fmt")] == kind
    assert stream["r_frame_rate"] == "24000/1001"
    tags = [stream.get(f"color_{key}") for key in ("range", "space", "primaries", "transfer")]
    video = name.endswith("mxf")  # which has no tag for the sRGB curve
    assert tags == ["tv", "bt709", "bt709", "bt709" if video else "iec61966-2-1"]
    if video:
        assert "timeCode: 01:02:03:04" in prism("info", tmp_path / name).stdout
    else:
        assert others[0]["tags"]["timecode"] == "01:02:03:04"
    bars = decoded(tmp_path / name)[:, 64, 16::32]
    assert_near(bars, np.stack([255 * (COLORS ** (1 / 2.4) if video else srgb_encode(COLORS))] * 2), 2.5)
    assert abs(bars[:, 0] - (125 if video else 118)).max() <= 2
    (back,) = pictures(tmp_path, [raw(tmp_path / name)], frames=2)
    step = 1 / 219 if kind[2] in {"yuv420p", "yuv422p"} else 1 / 876
    assert_near(back.pixels[64, 16::32, :3], COLORS ** (1 / 2.4) if video else srgb_encode(COLORS), 2 * step)


@pytest.mark.parametrize(
    ("space", "weights", "bits", "more"),
    [("rec709", REC709, 8, []), ("lin_rec2020", REC2020, 10, ["--memory", "2M"])],
)
def test_the_codes_are_those_of_the_arithmetic(space, weights, bits, more, tmp_path, backend):
    values = np.random.default_rng(5).uniform(-0.1, 1.1, (301, 255, 4))
    keys = {"colorspace": space, "convert": False, "depth": bits, "ffmpeg_args": ["-x264-params", "qp=0"]}
    run(tmp_path, {"out": node("write", Picture(values), file="a.mp4", **keys)}, *more, backend=backend)
    data = ffmpeg("-i", tmp_path / "a.mp4", "-f", "rawvideo", "-")
    luma, cb, cr = np.split(
        np.frombuffer(data, "u1" if bits == 8 else "<u2"), [302 * 256, 302 * 256 * 5 // 4]
    )
    codes = (values[..., :3].clip(0, 1) @ matrix_of(weights).T * [219, 224, 224] + [16, 128, 128]) * 2 ** (
        bits - 8
    )
    codes = np.pad(codes, [(1, 2), (1, 1), (0, 0)], "edge")
    assert_near(luma.reshape(302, 256), codes[1:-1, 1:, 0], 0.501)
    across = (codes[:, 0:-2:2] + 2 * codes[:, 1:-1:2] + codes[:, 2::2]) / 4  # centred on the left pixel
    chroma = (across[0:-3:2] + 3 * across[1:-2:2] + 3 * across[2:-1:2] + across[3::2]) / 8
    assert_near(np.dstack([cb.reshape(151, 128), cr.reshape(151, 128)]), chroma[..., 1:], 0.501)


def test_frames_keep_their_order_and_middle_gray_its_code(tmp_path, backend):
    ramp = node("grade", GRAY, gain={"expr": "frame / 8"})
    run(tmp_path, {"out": node("write", ramp, file="a.mp4")}, "--threads", 4, frames="1-24", backend=backend)
    codes = decoded(tmp_path / "a.mp4", width=64, height=32)[:, 16, 32, 1]
    assert_near(codes, 255 * srgb_encode(0.18 * np.arange(1, 25) / 8), 2)


def test_other_spaces_are_encoded_and_tagged(tmp_path):
    spaces = {
        "rec709": (["bt709", "bt709", "bt709"], 0.18 ** (1 / 2.4)),
        "display_p3": (["bt709", "smpte432", "iec61966-2-1"], srgb_encode(0.18)),
        "lin_rec2020": (["bt2020nc", "bt2020", "linear"], 0.18),
        "rec2100_pq": (["bt2020nc", "bt2020", "smpte2084"], standards.light_to_pq(0.18)),
        "raw": (["bt709", "bt709", "bt709"], 0.18),
    }
    run(tmp_path, {name: node("write", GRAY, file=f"{name}.mov", colorspace=name) for name in spaces})
    for name, (tags, value) in spaces.items():
        (stream,) = ffprobe(tmp_path / f"{name}.mov")
        assert [stream[f"color_{key}"] for key in ("space", "primaries", "transfer")] == tags
        assert abs(decoded(tmp_path / f"{name}.mov", width=64, height=32) - 255 * value).max() <= 2


def test_a_space_that_has_no_tag_is_warned_of(tmp_path):
    said = run(tmp_path, {"out": node("write", GRAY, file="a.mov", colorspace="acescct")}).stderr
    assert "no tag for this colour space" in said


def test_alpha_is_straight_or_else_over_black_and_comes_back(tmp_path):
    half = flat([0.25, 0.1, 0.4, 0.5], (0, 0, 33, 17))
    writes = {
        "a": node("write", half, file="a.mov", codec="prores_4444"),
        "b": node("write", half, file="b.mov"),
    }
    run(tmp_path, writes)
    straight = [*255 * srgb_encode(np.array([0.5, 0.2, 0.8])), 127.5]
    assert abs(decoded(tmp_path / "a.mov", "rgba", 33, 17) - straight).max() <= 2
    over_black = 255 * srgb_encode(np.array([0.25, 0.1, 0.4]))
    assert abs(decoded(tmp_path / "b.mov", "rgb24", 34, 17) - over_black).max() <= 2
    prism("convert", tmp_path / "a.mov", tmp_path / "back.exr", "--backend", "cpu")
    assert_near(load(tmp_path / "back.exr").pixels, half.pixels, 0.002)


def test_odd_sizes_are_padded_with_the_edge_and_the_pixel_aspect_is_kept(tmp_path):
    run(tmp_path, {"out": node("write", flat([0.18, 0.18, 0.18, 1], (0, 0, 33, 17), aspect=2), file="a.mp4")})
    (stream,) = ffprobe(tmp_path / "a.mp4")
    assert (stream["width"], stream["height"], stream["sample_aspect_ratio"]) == (34, 18, "2:1")
    assert abs(decoded(tmp_path / "a.mp4", width=34, height=18) - 118).max() <= 2


def test_mxf_keeps_the_pixel_aspect(tmp_path):
    run(tmp_path, {"out": node("write", flat([0, 0, 0, 1], (0, 0, 256, 120), aspect=2), file="a.mxf")})
    assert ffprobe(tmp_path / "a.mxf")[0]["sample_aspect_ratio"] == "2:1"


def test_a_plain_conversion_keeps_the_curve_and_says_which_it_is(tmp_path):
    run(tmp_path, {"a": node("write", GRAY, file="a.mov", colorspace="rec2100_hlg")})
    make(tmp_path / "b.png", np.full((32, 64, 3), 118, np.uint8), "rgb24", "64x32")
    for source, curve in (("a.mov", "arib-std-b67"), ("b.png", "iec61966-2-1")):
        prism("convert", tmp_path / source, tmp_path / "copy.mp4", "--backend", "cpu")
        assert ffprobe(tmp_path / "copy.mp4")[0]["color_transfer"] == curve


def test_a_resume_lengthens_a_movie_and_never_shortens_it(tmp_path):
    for frames, count in (("1-2", "2"), ("1-4", "4"), ("1-3", "4")):
        run(tmp_path, {"out": node("write", GRAY, file="a.mov")}, "--skip-existing", frames=frames)
        assert ffprobe(tmp_path / "a.mov")[0]["nb_frames"] == count


def test_further_arguments_override_and_filters_leave_the_colours_right(tmp_path):
    more = ["-vf", "hflip", "-pix_fmt", "yuv444p", "-metadata:s:v", "handler_name=$(a) 'b'; c"]
    run(tmp_path, {"out": node("write", BARS, file="a.mp4", ffmpeg_args=more)})
    (stream,) = ffprobe(tmp_path / "a.mp4")
    assert (stream["pix_fmt"], stream["tags"]["handler_name"]) == ("yuv444p", "$(a) 'b'; c")
    assert_near(decoded(tmp_path / "a.mp4")[0, 64, 16::32], 255 * srgb_encode(COLORS[::-1]), 2.5)


@pytest.mark.parametrize(
    "more", [["-vf", "format=rgb48"], ["-pix_fmt", "nv12"]], ids=["through RGB", "packed"]
)
def test_colours_survive_a_conversion_that_the_user_asks_of_ffmpeg(more, tmp_path):
    run(tmp_path, {"out": node("write", BARS, file="a.mp4", ffmpeg_args=more)})
    assert_near(decoded(tmp_path / "a.mp4")[0, 64, 16::32], 255 * srgb_encode(COLORS), 3.5)


def test_paths_stay_text(tmp_path):
    names = ["-i x.wav", "concat:é 'a' \"b\";`c` [0],|.mov", "pipe:1.exr"]
    noise(tmp_path / names[0], 0.01)
    GRAY.save(tmp_path / "gray.exr")
    here = {"cwd": tmp_path}
    prism("convert", "gray.exr", names[1], f"write:audio={names[0]}", "--backend", "cpu", **here)
    prism("convert", names[1], names[2], "--backend", "cpu", **here)
    assert sorted(os.listdir(tmp_path)) == sorted([*names, "gray.exr"])
    assert_near(load(tmp_path / names[2]).pixels, GRAY.pixels, 0.002)


@pytest.mark.parametrize(
    ("keys", "status", "message"),
    [
        ({"codec": "prores"}, 2, "no codec 'prores'; it has prores_proxy, prores_lt, prores_422"),
        ({"file": "out/a.mp4", "codec": "prores_hq"}, 2, "a .mp4 file has no codec 'prores_hq'; it has h264"),
        ({"depth": 16}, 2, "prores_hq has no depth '16'; it has 10"),
        ({"quality": 50}, 2, "prores_hq takes no `quality`"),
        ({"timecode": "1 hour"}, 2, "expected one such as 01:00:00:00"),
        ({"timecode": "01:00:00:24"}, 2, "no timecode 01:00:00:24 at 24/1"),
        ({"timecode": "01:00:00;00"}, 2, "no timecode 01:00:00;00 at 24/1"),
        ({"file": "out/a.####.mov"}, 2, "one movie for all frames"),
        ({"audio": "none.wav"}, 1, "none.wav"),
        ({"ffmpeg_args": ["-no_such_option", "1"]}, 1, "no_such_option"),
        ({"codec": "dnxhr_hq"}, 1, "256x120"),
    ],
)
def test_mistakes_are_named_and_leave_no_file(keys, status, message, tmp_path):
    done = run(tmp_path, {"out": node("write", GRAY, **{"file": "out/a.mov"} | keys)}, status=status)
    assert message in done.stderr
    assert not list(tmp_path.glob("out/*"))


def stand_in(folder, script):
    """An environment whose ffmpeg is that script."""
    (folder / "bin").mkdir()
    (folder / "bin/ffmpeg").write_text(f"#!/bin/sh\n{script}\n")
    (folder / "bin/ffmpeg").chmod(0o755)
    return {"PATH": f"{folder / 'bin'}:{os.environ['PATH']}"}


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("head -c 999 >/dev/null; kill -KILL $$", "ffmpeg was ended by signal 9"),
        ("cat >/dev/null; echo No space left >&2; exit 1", "ffmpeg failed: No space left"),
        ("head -c 999 >/dev/null", "ffmpeg ended before it had every frame"),
        ("cat >/dev/null", "ffmpeg wrote nothing"),
    ],
)
def test_a_failing_ffmpeg_leaves_the_earlier_movie_as_it_was(script, message, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/a.mov").write_text("earlier")
    writes = {"out": node("write", BARS, file="out/a.mov")}
    assert message in run(tmp_path, writes, frames="1-4", status=1, env=stand_in(tmp_path, script)).stderr
    assert [it.read_text() for it in tmp_path.glob("out/*")] == ["earlier"]


def test_only_movies_need_ffmpeg(tmp_path):
    bare = {"PATH": tmp_path}
    run(tmp_path, {"out": node("write", GRAY, file="a.png")}, env=bare)
    done = run(tmp_path, {"out": node("write", GRAY, file="out/a.mov")}, env=bare, status=1)
    assert "movies need the program ffmpeg on PATH" in done.stderr
    assert not list(tmp_path.glob("out/*"))


def test_a_missing_frame_leaves_no_movie(tmp_path):
    for frame in (1, 2, 4):
        GRAY.save(tmp_path / f"in.{frame}.exr")
    writes = {"out": node("write", node("read", file="in.#.exr"), file="out/a.mov")}
    assert "in.3.exr" in run(tmp_path, writes, "--keep-going", status=1).stderr
    assert not list(tmp_path.glob("out/*"))


def test_an_interrupted_render_leaves_no_movie(tmp_path):
    comp = write_comp(tmp_path, {"out": node("write", BARS, file="out/a.mp4")}, frames="1-100000")
    command = [BUILD / "prism", "render", comp, "--backend", "cpu", "--quiet"]
    with subprocess.Popen(command, env=environment()) as process:
        while process.poll() is None and not any(it.stat().st_size for it in tmp_path.glob("out/*")):
            time.sleep(0.01)
        process.terminate()
        assert process.wait(300) == -signal.SIGTERM
    assert not list(tmp_path.glob("out/*"))


@pytest.mark.parametrize("everyone", [False, True], ids=["its group", "every process"])
def test_an_interrupt_for_ffmpeg_too_is_a_cancellation(everyone, tmp_path):
    """A terminal signals the process group, and a farm every process of the job."""
    comp = write_comp(tmp_path, {"out": node("write", BARS, file="out/a.mp4")}, frames="1-20000")
    command = [
        BUILD / "prism",
        "render",
        comp,
        "--backend",
        "cpu",
        "--quiet",
        "--report",
        tmp_path / "r.json",
    ]
    with subprocess.Popen(command, env=environment(), start_new_session=True) as process:
        wait_until(lambda: any(it.stat().st_size for it in tmp_path.glob("out/*")), "the first frames")
        children = processes_with("PPid", process.pid)
        assert children
        os.killpg(process.pid, signal.SIGINT)
        for child in children if everyone else []:
            with contextlib.suppress(ProcessLookupError):
                os.kill(child, signal.SIGINT)
        assert process.wait(300) == -signal.SIGINT
    report = json.loads((tmp_path / "r.json").read_text())
    assert report["status"] == "canceled" and "failed" not in {it["status"] for it in report["frames"]}
    assert not list(tmp_path.glob("out/*"))


def test_a_curve_that_mxf_cannot_tag_is_refused(tmp_path):
    said = run(tmp_path, {"out": node("write", BARS, file="a.mxf", colorspace="srgb")}, status=2).stderr
    assert "colorspace: rec709" in said and not list(tmp_path.glob("*.mxf"))
