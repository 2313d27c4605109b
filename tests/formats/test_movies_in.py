"""Movies made by ffmpeg, each frame of which shows its own number."""

import json

import numpy as np
import pytest

from formats.through import assert_near, ffmpeg, ffprobe, pictures, raw, refusal, run, saved, srgb_decode
from support.harness import node, prism
from support.picture import load

COUNT = 40
H264 = [
    "-c:v",
    "libx264",
    "-x264-params",
    "keyint=12:min-keyint=12:scenecut=0:bframes=3:b-adapt=0:open-gop=1",
]


def make(path, planes, layout, size, *options, rate=24):
    source = ["-f", "rawvideo", "-pix_fmt", layout, "-s", size, "-framerate", rate, "-i", "-"]
    ffmpeg(*source, *options, path, data=planes.tobytes())
    return path


def counter(path, *options, rate=24):
    """Six bars, black or white, are the bits of the frame's index."""
    bits = np.arange(COUNT)[:, None] >> np.arange(6) & 1
    frames = np.repeat(np.repeat(255 * bits, 16, axis=1)[:, None], 16, axis=1)
    return make(path, frames.astype(np.uint8), "gray", "96x16", *options, rate=rate)


def index_of(picture):
    return int(np.round(picture.pixels[8, 8::16, 1]) @ (1 << np.arange(6)))


def shown(path, *arguments, read=None):
    folder = path.parent / f"out{len(list(path.parent.iterdir()))}"
    run(path.parent, {"out": node("write", read or raw(path), file=folder / "###.exr")}, *arguments)
    return [index_of(load(file)) for file in sorted(folder.iterdir())]


MOVIES = {
    "open groups.MP4": ([*H264, "-pix_fmt", "yuv420p"], "30000/1001"),
    "uneven late.mkv": ([*H264, "-vf", "setpts=(N*N/8+N+200)/24/TB", "-fps_mode", "passthrough"], 24),
    "prores.mov": (["-c:v", "prores"], "24000/1001"),
    "mpeg2.mxf": (["-c:v", "mpeg2video", "-g", "10", "-bf", "2"], 25),
}


@pytest.mark.parametrize("name", MOVIES)
def test_frames_are_exact_from_the_start_and_after_a_seek(name, tmp_path):
    options, rate = MOVIES[name]
    path = counter(tmp_path / name, *options, rate=rate)
    assert shown(path, "--threads", 4) == list(range(COUNT))
    for first in (24, 31):
        assert shown(path, "--frames", f"{first}-{COUNT}x3") == list(range(first - 1, COUNT, 3))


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


def test_frames_are_exact_backwards(tmp_path):
    path = counter(tmp_path / "a.mp4", *H264)
    backwards = node("frame_hold", raw(path), frame={"expr": "44 - 7 * frame"})
    assert shown(path, "--frames", "1-6", read=backwards) == [36, 29, 22, 15, 8, 1]


def flat_movie(path, color, weights, *options, bits=8, full=False, size=(16, 16), chroma=(1, 1)):
    """Lossless Y'CbCr. Gives the R'G'B' that its codes stand for."""
    red, blue = weights
    matrix = np.array([[red, 1 - red - blue, blue]] * 3)
    matrix[1:] = ([[0, 0, 1], [1, 0, 0]] - matrix[1:]) / [[2 - 2 * blue], [2 - 2 * red]]
    scale = np.full(3, 2**bits - 1) if full else np.array([219, 224, 224]) << bits - 8
    zero = np.array([0 if full else 16, 128, 128]) << bits - 8
    codes = np.round(matrix @ color * scale + zero)
    counts = [size[0] * size[1]] + [-(-size[0] // chroma[0]) * -(-size[1] // chroma[1])] * 2
    layout = "yuv" + ("444" if chroma == (1, 1) else "420") + ("p" if bits == 8 else f"p{bits}le")
    planes = np.repeat(codes, counts).astype("u1" if bits == 8 else "<u2")
    make(path, planes, layout, "{}x{}".format(*size), "-c:v", "ffv1", *options)
    return np.linalg.solve(matrix, (codes - zero) / scale)


def test_the_matrix_and_range_are_the_tagged_ones_or_those_of_the_size(tmp_path):
    rec601, rec709, rec2020 = (0.299, 0.114), (0.2126, 0.0722), (0.2627, 0.0593)
    kinds = [
        (rec709, ["-colorspace", "bt709"], {"bits": 10}),
        (rec2020, ["-colorspace", "bt2020nc"], {"bits": 12}),
        (rec709, ["-colorspace", "bt709", "-vf", "setparams=range=pc"], {"full": True}),
        (rec709, ["-colorspace", "bt709"], {"size": (17, 9), "chroma": (2, 2), "bits": 10}),
        (rec601, [], {}),
        (rec709, [], {"size": (16, 720), "chroma": (2, 2)}),
    ]
    paths = [tmp_path / f"{index}.mkv" for index in range(len(kinds))]
    colors = [
        flat_movie(path, [0.9, 0.3, 0.1], a, *b, **c) for path, (a, b, c) in zip(paths, kinds, strict=True)
    ]
    for got, color, kind in zip(pictures(tmp_path, list(map(raw, paths))), colors, kinds, strict=True):
        assert abs(got.pixels - [*color, 1]).max() < (1e-4 if "bits" in kind[2] else 0.51 / 255), kind


def test_rgb_movies_keep_their_codes_and_tags_pick_the_curve(tmp_path):
    codes = np.random.default_rng(1).integers(0, 256, (8, 12, 4), np.uint8)
    plain = make(tmp_path / "a.mov", codes, "rgba", "12x8", "-c:v", "qtrle")
    tags = ["-color_trc", "bt709", "-color_primaries", "bt709"]
    tagged = make(tmp_path / "b.mkv", codes[..., 0], "gray", "12x8", "-c:v", "ffv1", *tags)
    first, second = pictures(tmp_path, [node("read", file=plain), node("read", file=tagged)])
    alpha = codes[..., 3:] / 255
    assert_near(first.pixels, np.c_[srgb_decode(codes[..., :3] / 255) * alpha, alpha], 2e-5)
    assert_near(second.pixels[..., :3], (codes[..., [0, 0, 0]] / 255) ** 2.4, 2e-5)


def test_a_turned_movie_is_read_upright(tmp_path):
    codes = np.random.default_rng(2).integers(0, 256, (8, 12, 3), np.uint8)
    data = make(tmp_path / "a.mov", codes, "rgb24", "12x8", "-c:v", "png").read_bytes()
    at = data.index(b"tkhd") + 44
    clockwise = np.array([0, 1 << 16, 0, -1 << 16, 0, 0, 8 << 16, 0, 1 << 30], ">i4").tobytes()
    (got,) = pictures(tmp_path, [raw(saved(tmp_path / "b.mov", data[:at] + clockwise + data[at + 36 :]))])
    assert_near(got.pixels[..., :3], np.rot90(codes, -1) / 255, 1e-6)


def test_rate_and_timecode_pass_through_a_conversion(tmp_path):
    path = counter(tmp_path / "a.mov", "-c:v", "prores", "-timecode", "00:08:59;28", rate="30000/1001")
    prism("convert", path, tmp_path / "#.exr", "--frames", "2-3", "--backend", "cpu")
    parts = [json.loads(prism("info", tmp_path / f"{it}.exr", "--json").stdout)["parts"][0] for it in (2, 3)]
    assert [it["metadata"]["timeCode"] for it in parts] == ["00:08:59;29", "00:09:00;02"]
    prism("convert", path, tmp_path / "b.mp4", "--frames", "4-9", "--backend", "cpu")
    video, _ = ffprobe(tmp_path / "b.mp4")
    assert (video["r_frame_rate"], video["tags"]["timecode"]) == ("30000/1001", "00:09:00;03")


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.mxf"])
def test_a_movie_cut_short_is_refused(name, tmp_path):
    options = {"a.mp4": ["-movflags", "faststart"], "a.mkv": [], "a.mxf": []}[name]
    data = counter(tmp_path / name, *options, rate=25).read_bytes()
    last_frame = data.rfind(bytes.fromhex("060e2b34010201010d010301")) if name == "a.mxf" else len(data) // 2
    for size in (100, last_frame, len(data) - 1):
        assert "cut short" in refusal(saved(tmp_path / f"cut-{name}", data[:size]))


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
