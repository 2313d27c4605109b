"""Seeded damage to PIZ and DWA chunks. The device's codecs must come to the host's verdict, and its pixels.

PRISM_SEEDS=20 draws twenty sets of damaged files in place of one.
"""

import os

import numpy as np
import pytest

from device_codecs import devices
from files import exr
from support.harness import node

SEEDS = range(int(os.environ.get("PRISM_SEEDS", "1")))
COPIES = 30


def damaged(data, start, random):
    """Changes a bit or a byte from `start` on; half of the time early, among the sizes and tables."""
    copy = bytearray(data)
    at = random.integers(start, len(data) if random.random() < 0.5 else start + 160)
    copy[at] ^= 1 << random.integers(8) if random.random() < 0.7 else random.integers(1, 256)
    return copy


@pytest.mark.parametrize("seed", SEEDS)
def test_the_device_comes_to_the_hosts_verdict(seed, tmp_path):
    random, paths = np.random.default_rng(seed), []
    for compression, tile in ("piz", (0, 0)), ("dwaa", (0, 0)), ("dwaa", (96, 32)):
        channels = devices.scene(random.choice(["grain", "eight bits"]), (91, 27))
        part = exr.Part(channels, attributes={"compression": compression}, tile=tile)
        path = exr.save(tmp_path / "sound.exr", part)
        attributes = exr.headers(path)[0].items()
        header = 9 + sum(len(name) + len(kind) + 6 + len(value) for name, (kind, value) in attributes)
        offset_and_leader = 8 + (20 if tile[0] else 8)  # of the only chunk
        for _ in range(COPIES):
            paths.append(tmp_path / f"in.{len(paths) + 1}.exr")
            paths[-1].write_bytes(damaged(path.read_bytes(), header + offset_and_leader, random))

    read = node("read", file=tmp_path / "in.#.exr", colorspace="raw")
    write = node("write", read, file="#.exr", compression="none")
    options = ["--frames", f"1-{len(paths)}", "--keep-going"]
    host, _ = devices.render(tmp_path, [write], "host", *options, status=1)
    device, said = devices.render(tmp_path, [write], "device", *options, status=1)
    assert [it["status"] for it in device["frames"]] == [it["status"] for it in host["frames"]]
    assert 0 < devices.on_device(device)[0] < len(paths)
    for frame, path in enumerate(paths, 1):
        got, expected = (tmp_path / codecs / f"{frame}.exr" for codecs in ("device", "host"))
        assert got.exists() == expected.exists() == (path.name not in said)
        if got.exists():
            tolerance = {"atol": 0.002, "rtol": 0.006} if frame > COPIES else {"rtol": 0}
            np.testing.assert_allclose(exr.load(got)[0].rgba(), exr.load(expected)[0].rgba(), **tolerance)
