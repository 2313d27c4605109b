"""Makes photograph-like half footage, as sequences in any codec, and keeps it for the next run."""

import functools
import json
import math
import os
import zlib
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import OpenImageIO as oiio
from numpy.typing import NDArray

Pixels = NDArray[np.float32]  # (height, width, 4)

CORES = len(os.sched_getaffinity(0))
GRAIN = 0.02


def extension(codec: str) -> str:
    return "dpx" if codec == "dpx" else "exr"


@dataclass(frozen=True)
class Clip:
    name: str
    seed: int
    backing: tuple[float, float, float, float] | None = (0, 0, 0, 0)  # around the subject, if there is one
    window: tuple[float, float, float, float] = (0, 0, 1, 1)  # x, y, width and height, as parts of the frame
    sway: float = 0  # how far the window wanders, likewise
    layers: tuple[str, ...] = ()  # it holds these RGB layers, in one part, in place of RGBA
    codec: str = "zip"  # an EXR compression, or "dpx" for 10-bit DPX

    def pattern(self) -> str:
        return f"{self.name}{'' if self.codec == 'zip' else '-' + self.codec}.%04d.{extension(self.codec)}"

    def file(self, folder: Path, frame: int) -> Path:
        return folder / (self.pattern() % frame)


def stretch(plane: Pixels, width: int, height: int) -> Pixels:
    roi = oiio.ROI(0, width, 0, height, 0, 1, 0, 1)
    return np.asarray(oiio.ImageBufAlgo.resample(oiio.ImageBuf(plane), roi=roi).get_pixels())[..., 0]


def clouds(random: np.random.Generator, width: int, height: int, octaves: int) -> Pixels:
    """One channel of zero mean and unit deviation, whose detail falls off with scale as a scene's does."""
    total = np.zeros((3, 5), np.float32)
    for octave in range(octaves):
        total = stretch(total, 5 << octave, 3 << octave)
        total += 0.6**octave * random.standard_normal(total.shape, np.float32)
    return stretch((total - float(total.mean())) / float(total.std()), width, height)


def scenery(size: tuple[int, int], clip: Clip) -> Pixels:
    """Several stops of light with some hard edges. An element has solid, soft and empty parts."""
    width, height = (max(2, round(part * whole)) for part, whole in zip(clip.window[2:], size, strict=True))
    random = np.random.default_rng(clip.seed)
    light, tint, cover = (clouds(random, width, height, octaves) for octaves in (8, 3, 4))
    stops = np.float32(0.9) * light + (tint > 0.5)
    pixels = np.ones((height, width, 4), np.float32)
    for channel, lean in enumerate((0.2, 0, -0.25)):
        pixels[..., channel] = 0.18 * np.exp2(stops + lean * tint)
    if clip.backing:
        alpha = np.clip(0.7 + 0.5 * cover, 0, 1)[..., None]
        pixels = pixels * alpha + np.array(clip.backing, np.float32) * (1 - alpha)
    return pixels


def save(
    path: Path,
    pixels: Pixels,
    origin: tuple[int, int],
    size: tuple[int, int],
    kind: str,
    layers: Iterable[str] = (),
    codec: str = "zip",
) -> None:
    spec = oiio.ImageSpec(pixels.shape[1], pixels.shape[0], pixels.shape[2], kind)
    if layers:
        spec.channelnames = [f"{layer}.{channel}" for layer in layers for channel in "RGB"]
        spec.alpha_channel = -1
    spec.x, spec.y = origin
    spec.full_width, spec.full_height = size
    if codec == "dpx":
        spec.set_format("uint16")
        spec.attribute("oiio:BitsPerSample", 10)
    else:
        spec.attribute("compression", codec)
    partial = path.with_name(f".{path.name}")
    output = oiio.ImageOutput.create(str(partial))
    if not (output and output.open(str(partial), spec) and output.write_image(pixels) and output.close()):
        raise OSError(f"cannot write {path}: {output.geterror() if output else oiio.geterror()}")
    partial.rename(path)


def load(path: Path) -> Pixels:
    """The display window."""
    image = oiio.ImageBuf(str(path))
    pixels = image.get_pixels(oiio.FLOAT, image.roi_full)
    if image.has_error:
        raise OSError(image.geterror())
    return np.asarray(pixels, np.float32)


def shoot(clip: Clip, folder: Path, size: tuple[int, int], still: Pixels, frame: int) -> None:
    """The scenery drifts, and each frame has its own grain. Each layer sees the scenery from elsewhere."""
    pixels = np.roll(still, 7 * frame, axis=1)
    if clip.layers:
        pixels = np.dstack([np.roll(pixels[..., :3], 97 * i, axis=0) for i in range(len(clip.layers))])
    random = np.random.default_rng([clip.seed, frame])
    for band in np.array_split(pixels, math.ceil(len(pixels) / 32)):  # stays in the cache
        grain = 1 + GRAIN * random.standard_normal(band.shape, np.float32)
        if not clip.layers:
            grain[..., 3] = 1
        band *= grain
    angle = clip.seed + frame / 8
    x, y = clip.window[0] + clip.sway * math.cos(angle), clip.window[1] + clip.sway * math.sin(angle)
    if clip.codec == "dpx" and not clip.backing:  # a scanned plate has no alpha
        pixels = pixels[..., :3]
    origin = (round(x * size[0]), round(y * size[1]))
    save(clip.file(folder, frame), pixels, origin, size, "half", clip.layers, clip.codec)


def save_look(path: Path) -> None:
    """A LUT of the usual size, which adds contrast and mixes the channels."""
    steps = np.linspace(0, 1, 33)
    colors = np.stack(np.meshgrid(steps, steps, steps, indexing="ij")[::-1], -1).reshape(-1, 3)
    mixed = 0.9 * colors + 0.1 * colors.mean(1, keepdims=True)
    np.savetxt(path, mixed - 0.03 * np.sin(2 * np.pi * mixed), "%.6f", header="LUT_3D_SIZE 33", comments="")


def save_track(path: Path, size: tuple[int, int]) -> None:
    """The corners of a screen that drifts and turns."""
    corners = [(0.55, 0.2), (0.85, 0.25), (0.83, 0.55), (0.56, 0.52)]
    points = [
        {"plane": 0, "keys": {n: [x * size[0] + 3 * n, y * size[1] + i * n / 4] for n in range(1, 101)}}
        for i, (x, y) in enumerate(corners)
    ]
    path.write_text(json.dumps({"points": points}), encoding="utf-8")


def make(clips: Iterable[Clip], folder: Path, size: tuple[int, int], frames: range) -> None:
    """Writes those of the frames that the folder lacks."""
    folder.mkdir(parents=True, exist_ok=True)
    save_look(folder / "look.cube")
    save_track(folder / "screen.json", size)
    with ThreadPoolExecutor(CORES) as sets, ThreadPoolExecutor(CORES) as cameras:

        def film(clip: Clip) -> None:
            if missing := [frame for frame in frames if not clip.file(folder, frame).exists()]:
                list(cameras.map(functools.partial(shoot, clip, folder, size, scenery(size, clip)), missing))

        list(sets.map(film, clips))


def link(clips: Iterable[Clip], folder: Path, distinct: range, into: Path, frames: range) -> None:
    """Makes longer sequences out of hard links to the distinct frames. Prism reuses nothing between them."""
    into.mkdir()
    for name in ("look.cube", "screen.json"):
        os.link(folder / name, into / name)
    for clip in set(clips):
        for index, frame in enumerate(frames):
            os.link(clip.file(folder, distinct[index % len(distinct)]), clip.file(into, frame))


def zlib_size(path: Path, rows: int) -> int:
    """The bytes of a half file's ZIP chunks of so many rows, had zlib made them at level 4."""
    pixels = np.asarray(oiio.ImageBuf(str(path)).get_pixels(oiio.HALF))

    def chunk(y: int) -> int:
        lines = np.ascontiguousarray(pixels[y : y + rows, :, ::-1].transpose(0, 2, 1))
        planes = lines.view(np.uint8).reshape(-1, 2).T.ravel()
        planes[1:] = np.diff(planes) + np.uint8(128)
        return len(zlib.compress(planes.tobytes(), 4))

    with ThreadPoolExecutor(CORES) as pool:
        return sum(pool.map(chunk, range(0, len(pixels), rows)))
