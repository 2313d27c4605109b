"""A small render with a layer of each kind, and ways to look at what a comp makes of it."""

import numpy as np

from files import exr
from files.exr import Part, layer, noise
from support.harness import node

SIZE = (12, 8)
BIG_ID = 2**31 + 12345  # a float cannot hold it


def two_halves(left, right, dtype):
    return np.broadcast_to(np.where(np.arange(SIZE[0]) < SIZE[0] // 2, left, right), SIZE[::-1]).astype(dtype)


def channels(seed=0):
    sized = {"size": SIZE, "seed": seed}
    return (
        noise(*"RGBA", **sized)
        | layer("diffuse", "RGB", **sized)
        | layer("spec", ["red", "green", "blue"], **sized)
        | layer("N", "XYZ", dtype=np.float32, **sized)
        | layer("mattes", "RGB", **sized)
        | {
            "Z": two_halves(1.0001 + seed, 100000.5, np.float32),
            "id": two_halves(7, BIG_ID + seed, np.uint32),
        }
    )


def save(path, planes=None, **others):
    return exr.save_exactly(path, Part(planes or channels(), **others))


def written(folder, *pictures, backend="cpu", top=None, **keys):
    """The parts of each picture's file, written with `carry: all`."""
    keys = {"carry": "all"} | keys
    writes = [node("write", it, file=f"out{index}.exr", **keys) for index, it in enumerate(pictures)]
    exr.run(folder, writes, backend=backend, **(top or {}))
    return [exr.load(folder / f"out{index}.exr") for index in range(len(pictures))]


def rgb(planes, name, letters="RGB"):
    return np.stack([planes[f"{name}.{it}" if name else it] for it in letters], -1).astype(float)
