"""Damaged ZIP chunks get the host's verdict. PRISM_CORRUPTIONS says how many are tried."""

import os

import numpy as np

from device_codecs import devices
from files import exr
from support.harness import node

COUNT, BATCH = int(os.environ.get("PRISM_CORRUPTIONS", "120")), 2000


def damaged(data, random):
    """Changes bits or bytes of one chunk: anywhere in it, in its leader and first header, or near its end."""
    places, changed = devices.chunk_places(data), bytearray(data)
    at, size = places[random.integers(len(places))]
    first, end = [(at, at + size), (at - 8, at + min(size, 40)), (at + size - 6, at + size)][
        random.integers(3)
    ]
    for place in random.integers(first, end, random.choice([1, 1, 1, 2, 9])):
        changed[place] ^= random.choice([1 << random.integers(8), random.integers(1, 256)])
    return changed


def test_damaged_chunks_get_the_hosts_verdict(tmp_path):
    sound = [
        exr.save(
            tmp_path / "sound.exr", exr.Part(devices.scene(kind, (40, 17)), attributes={"compression": "zip"})
        ).read_bytes()
        for kind in devices.SCENES
    ]
    writes = [node("write", node("read", file=tmp_path / "in.#.exr"), file="#.exr", compression="rle")]
    frames = []
    for start in range(0, COUNT, BATCH):
        batch = range(start + 1, min(start + BATCH, COUNT) + 1)
        for frame in batch:
            data = damaged(sound[frame % len(sound)], np.random.default_rng(frame))
            (tmp_path / f"in.{frame}.exr").write_bytes(data)
        options = ["--keep-going", "--frames", f"{batch[0]}-{batch[-1]}"]
        ours, theirs = (
            devices.render(tmp_path, writes, it, *options, status=1)[0] for it in ("device", "host")
        )
        frames += zip(ours["frames"], theirs["frames"], strict=True)
    for ours, theirs in frames:
        name, error = f"{ours['frame']}.exr", ours.get("error", "").replace("/device/", "/host/")
        assert (ours["status"], error) == (theirs["status"], theirs.get("error", ""))
        if ours["status"] == "written":
            assert (tmp_path / "device" / name).read_bytes() == (tmp_path / "host" / name).read_bytes()
        else:
            assert f"in.{name}" in error
    assert 0 < sum(ours["decoded_on_device"] for ours, _ in frames) < COUNT / 2
