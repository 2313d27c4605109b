"""Makes movies and sounds with ffmpeg, and listens to those that Prism writes."""

import wave

import numpy as np

from formats.through import ffmpeg, ffprobe, raw, run
from support.harness import node
from support.picture import load

REC601, REC709, REC2020 = (0.299, 0.114), (0.2126, 0.0722), (0.2627, 0.0593)  # the shares of red and blue
COUNT = 40
GROUPS = "keyint=12:min-keyint=12:scenecut=0:bframes=3:b-adapt=0"
H264 = ["-c:v", "libx264", "-pix_fmt", "yuv420p", "-x264-params", f"{GROUPS}:open-gop=1"]


def matrix_of(weights):
    """From R'G'B' to Y'CbCr."""
    if isinstance(weights, np.ndarray):
        return weights
    red, blue = weights
    matrix = np.array([[red, 1 - red - blue, blue]] * 3)
    matrix[1:] = ([[0, 0, 1], [1, 0, 0]] - matrix[1:]) / [[2 - 2 * blue], [2 - 2 * red]]
    return matrix


def make(path, planes, layout, size, *options, rate=24):
    source = ["-f", "rawvideo", "-pix_fmt", layout, "-s", size, "-framerate", rate, "-i", "-"]
    ffmpeg(*source, *options, path, data=planes.tobytes())
    return path


def counter(path, *options, rate=24, count=COUNT, first=0, size=(128, 16)):
    """Eight bars, black or white, are the bits of the frame's index."""
    bits = np.arange(first, first + count)[:, None] >> np.arange(8) & 1
    frames = np.repeat(np.repeat(255 * bits, size[0] // 8, axis=1)[:, None], size[1], axis=1)
    return make(path, frames.astype(np.uint8), "gray", "{}x{}".format(*size), *options, rate=rate)


def index_of(green):
    bar = green.shape[1] // 8
    return int(np.round(green[8, bar // 2 :: bar]) @ (1 << np.arange(8)))


def shown(path, *arguments, read=None, **options):
    """The indices that Prism finds in the frames of a counter."""
    folder = path.parent / f"out{len(list(path.parent.iterdir()))}"
    out = node("write", read or raw(path), file=folder / "####.exr", compression="none", depth="half")
    run(path.parent, {"out": out}, *arguments, **options)
    return [index_of(load(file).pixels[..., 1]) for file in sorted(folder.iterdir())]


def played(path):
    """The same, as ffmpeg finds them."""
    stream = ffprobe(path)[0]
    frames = np.frombuffer(ffmpeg("-i", path, "-pix_fmt", "gray", "-f", "rawvideo", "-"), np.uint8)
    return [index_of(it / 255) for it in frames.reshape(-1, stream["height"], stream["width"])]


def noise(path, seconds, channels=1, seed=0):
    """No stretch of it is like another."""
    samples = np.random.default_rng(seed).integers(-9000, 9000, (round(48000 * seconds), channels), "<i2")
    return sound(path, samples)


def sound(path, samples, rate=48000):
    with wave.open(str(path), "wb") as file:
        file.setparams((samples.shape[1], 2, rate, 0, "NONE", ""))
        file.writeframes(samples.astype("<i2").tobytes())
    return samples


def heard(path):
    """A row for each sample and a column for each channel; None for a silent movie."""
    streams = [it for it in ffprobe(path) if it["codec_type"] == "audio"]
    if not streams:
        return None
    return np.frombuffer(ffmpeg("-i", path, "-f", "s16le", "-"), "<i2").reshape(-1, streams[0]["channels"])


def timecode_of(path):
    tags = ffmpeg("-i", path, "-map_metadata", "0", "-f", "ffmetadata", "-").decode().replace("\\", "")
    found = [it.get("tags", {}).get("timecode") for it in ffprobe(path)]
    found += [line.removeprefix("timecode=") for line in tags.splitlines() if line.startswith("timecode=")]
    return next(filter(None, found), None)
