"""Renders the same comp with the device's codecs and with the host's, and makes pictures that suit both."""

import json
import struct

import numpy as np

from support.harness import prism, write_comp


def render(folder, writes, codecs, *arguments, status=0, env=None, **top):
    """Renders write nodes into a folder that is named after `codecs`. Gives the report and the log."""
    (folder / codecs).mkdir(exist_ok=True)
    comp = write_comp(folder / codecs, {f"out{index}": it for index, it in enumerate(writes)}, **top)
    report = folder / codecs / "report.json"
    options = ["--backend", "compute", "--codecs", codecs, "--quiet", "--report", report, *arguments]
    said = prism("render", comp, *options, status=status, env=env).stderr
    return json.loads(report.read_text(encoding="utf-8")), said


def on_device(report):
    """How many loads and how many outputs the device took."""
    return tuple(
        sum(it[key] for it in report["frames"]) for key in ("decoded_on_device", "encoded_on_device")
    )


def chunk_places(data):
    """Where the chunks of a file of one scanline part start, after their leaders, and their sizes."""
    at = 8
    while data[at]:
        at = data.index(0, data.index(0, at) + 1) + 1
        at += 4 + struct.unpack_from("<i", data, at)[0]
    (first,) = struct.unpack_from("<Q", data, at + 1)
    offsets = struct.unpack_from(f"<{(first - at) // 8}Q", data, at + 1)
    return [(offset + 8, struct.unpack_from("<i", data, offset + 4)[0]) for offset in offsets]


def chunks(path):
    data = path.read_bytes()
    return [data[at : at + size] for at, size in chunk_places(data)]


def any_bits(size, dtype, seed=0):
    """Random bits, so NaNs and subnormals too. Half of the rows repeat, so that the chunks shrink."""
    random, dtype = np.random.default_rng(seed), np.dtype(dtype)
    plane = random.integers(0, 256, (size[1], size[0] * dtype.itemsize), np.uint8).view(dtype)
    plane[1::2] = plane[0]
    return plane


def scene(kind, size, dtype=np.float16):
    """RGBA channels of one of the kinds of picture that codecs treat differently."""
    y, x = np.mgrid[: size[1], : size[0]].astype(np.float64)
    random = np.random.default_rng(list(kind.encode()))
    planes = []
    for lean in 1, 0.8, 0.55:
        smooth = lean * (0.4 + 0.3 * np.sin(x / 310 + lean) * np.cos(y / 170) + x / 9000)
        planes.append(
            {
                "grain": smooth * random.normal(1, 0.02, x.shape),
                "smooth": smooth,
                "ramp": lean * x / size[0],
                "flat": np.where(np.hypot(x - size[0] / 2, y) < size[0] / 3, lean, 0.18),
                "checker": lean * ((x // 24 + y // 24) % 2),
                "texture": np.tile(random.uniform(0, 1, (5, 150)), (size[1], size[0] // 150 + 1))[
                    : size[1], : size[0]
                ],
                "eight bits": (np.round(smooth * 255 + random.normal(0, 0.6, x.shape)) / 255) ** 2.2,
            }[kind]
        )
    return {name: plane.astype(dtype) for name, plane in zip("RGBA", [*planes, np.ones_like(x)], strict=True)}


SCENES = ["grain", "smooth", "ramp", "flat", "checker", "texture", "eight bits"]
