"""Whatever goes wrong, each file under a final name is whole, and the exit status and the report are true."""

import json
import os
import random
import shutil
import signal
import subprocess
import time

import numpy as np
import pytest

from support.harness import BUILD, environment, node, prism, processes_with, wait_until, write_comp
from support.picture import load, speckle

PLATE = speckle((0, 0, 320, 200), dtype=np.float16)
SEQUENCE = node("read", file="in.#.exr")


class Shot:
    """Frame N is the plate times N. Each output starts as an older, good file."""

    def __init__(self, folder, count, source=SEQUENCE):
        self.folder, self.frames, self.out = folder, range(1, count + 1), folder / "out"
        self.out.mkdir()
        plate = PLATE.save(folder / "plate.exr")
        self.older = speckle((0, 0, 4, 4)).save(folder / "older.exr").read_bytes()
        for frame in self.frames:
            (folder / f"in.{frame}.exr").symlink_to(plate)
            self.file(frame).write_bytes(self.older)
        graded = node("grade", source, gain={"expr": "frame"})
        comp = write_comp(folder, {"out": node("write", graded, file="out/#.exr")}, frames=f"1-{count}")
        self.arguments = ["render", comp, "--quiet", "--report", folder / "report.json"]

    def file(self, frame):
        return self.out / f"{frame}.exr"

    def start(self, *arguments, **env):
        command = [BUILD / "prism", *self.arguments, *arguments]
        return subprocess.Popen(command, env=environment(**env), stderr=subprocess.PIPE, text=True)

    def is_new(self, frame):
        return self.file(frame).stat().st_size != len(self.older)

    def written(self):
        """Fails unless every output is the older file, or else the whole new picture."""
        new = [frame for frame in self.frames if self.file(frame).read_bytes() != self.older]
        for frame in new:
            expected = PLATE.pixels.astype(float) * [frame, frame, frame, 1]
            assert np.allclose(load(self.file(frame)).pixels, expected, rtol=1e-3, atol=1e-4)
        assert {it.name for it in self.out.glob("[!.]*")} == {f"{frame}.exr" for frame in self.frames}
        return new

    def account(self):
        """The report, which must agree with a folder that has no leftovers."""
        report = json.loads((self.folder / "report.json").read_text())
        assert [it["frame"] for it in report["frames"] if it["status"] == "written"] == self.written()
        assert not list(self.out.glob(".*"))
        return report


def statuses(report):
    return [it["status"] for it in report["frames"]]


def test_sigkill_at_random_moments(tmp_path):
    shot, draw = Shot(tmp_path, 60), random.Random(1)
    (tmp_path / "report.json").write_text('{"status": "ok"}')
    for frame in range(1, 40, 4):
        with shot.start("--backend=cpu", f"--frames={frame}-60") as render:
            wait_until(lambda frame=frame: shot.is_new(frame), "a frame")
            time.sleep(draw.uniform(0, 0.01))
            render.kill()
        assert json.loads((tmp_path / "report.json").read_text())["status"] == "failed" or shot.is_new(60)
        for finished in shot.written():
            shot.file(finished).write_bytes(shot.older)
    prism(*shot.arguments, "--backend=cpu")
    assert statuses(shot.account()) == ["written"] * 60


def test_only_a_dead_renders_temporary_file_is_cleared(tmp_path):
    """The first frame of the movie is begun, and the second waits for its LUT, which is a pipe."""
    (tmp_path / "1.cube").write_text("LUT_1D_SIZE 2\n0 0 0\n1 1 1\n")
    os.mkfifo(tmp_path / "2.cube")
    movie = node("write", node("lut", PLATE, file="${frame}.cube"), file="a.mov")
    command = [
        BUILD / "prism",
        "render",
        write_comp(tmp_path, {"out": movie}),
        "--backend=cpu",
        "--frames=1-2",
    ]
    other = ["convert", PLATE.save(tmp_path / "plate.exr"), tmp_path / "b.exr", "--backend=cpu"]
    with subprocess.Popen(command, env=environment(), start_new_session=True) as render:
        wait_until(lambda: list(tmp_path.glob(".prism-*")), "the movie")
        prism(*other)
        survivors = list(tmp_path.glob(".prism-*"))
        os.killpg(render.pid, signal.SIGKILL)
    # The encoder has a process group of its own. If it is slow to start, it makes the file again.
    wait_until(lambda: not processes_with("NSsid", render.pid), "the encoder to end")
    prism(*other)
    assert len(survivors) == 1 and not list(tmp_path.glob(".prism-*"))


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_stops_it_cleanly(tmp_path, backend, number):
    shot = Shot(tmp_path, 1000)
    with shot.start("--backend", backend) as render:
        wait_until(lambda: shot.is_new(3), "a frame")
        render.send_signal(number)
        assert render.communicate()[1].endswith("canceled\n") and render.returncode == -number
    report = shot.account()
    assert report["status"] == "canceled" and statuses(report)[-1] == "not_rendered"


@pytest.mark.parametrize("name", ["a.exr", "a.png", "a.jpg", "a.tif", "a.dpx", "a.ktx2", "a.mov"])
def test_a_full_disk(tmp_path, name):
    """The disk is a tmpfs of four pages, in a mount namespace of the test's own."""
    if subprocess.run(["unshare", "-rm", "mount", "-t", "tmpfs", "none", tmp_path], check=False).returncode:
        pytest.skip("this system gives no mount namespace")
    (tmp_path / "disk").mkdir()
    comp = write_comp(tmp_path, {"out": node("write", PLATE, file=f"disk/{name}")})
    script = """mount -t tmpfs -o size=16k none disk; echo older >"disk/$1"; shift
        "$@"; status=$?; ls -A disk; cat disk/*; exit $status"""
    command = ["unshare", "-rm", "sh", "-c", script, "-", name, BUILD / "prism", "render", comp]
    command += ["--backend=cpu", "--quiet", "--report=report.json"]
    done = subprocess.run(
        command, cwd=tmp_path, env=environment(), capture_output=True, text=True, check=False
    )
    assert (done.returncode, done.stdout) == (1, f"{name}\nolder\n")
    assert "No space left on device" in done.stderr and done.stderr.count("\n") == 1
    assert json.loads((tmp_path / "report.json").read_text())["status"] == "failed"


@pytest.mark.parametrize("rewrites", [False, True])
def test_an_input_may_get_a_new_mode_or_link_but_no_new_pixels(tmp_path, rewrites):
    """The plate's header is read, and then the frame waits for its LUT, which is a pipe."""
    shot = Shot(tmp_path, 1, node("lut", SEQUENCE, file="a.cube", mix=1e-9))
    plate = tmp_path / "plate.exr"
    os.mkfifo(tmp_path / "a.cube")
    with shot.start("--backend=cpu") as render:
        with (tmp_path / "a.cube").open("w") as pipe:
            plate.chmod(0o640)
            os.link(plate, tmp_path / "twin.exr")
            if rewrites:
                plate.write_bytes(plate.read_bytes())
            pipe.write("LUT_1D_SIZE 2\n0 0 0\n1 1 1\n")
        said = render.communicate()[1]
    assert (render.returncode, "changed while it was being read" in said) == (rewrites, rewrites)


def test_inputs_that_vanish_or_are_still_being_written(tmp_path, backend):
    """Frame 2 waits for its LUT, which is a pipe, until the later frames' files have changed."""
    shot = Shot(tmp_path, 7, node("lut", SEQUENCE, file="${frame}.cube", mix=1e-9))
    whole, cube = (tmp_path / "plate.exr").read_bytes(), "LUT_1D_SIZE 2\n0 0 0\n1 1 1\n"
    for frame in set(shot.frames) - {2}:
        (tmp_path / f"{frame}.cube").write_text(cube)
    os.mkfifo(tmp_path / "2.cube")
    with shot.start("--backend", backend, "--keep-going", "--threads=1") as render:
        wait_until(lambda: shot.is_new(1), "a frame")
        for frame in (4, 5, 6):
            (tmp_path / f"in.{frame}.exr").unlink()
        (tmp_path / "in.5.exr").write_bytes(whole[: len(whole) // 2])
        (tmp_path / "in.6.exr").write_bytes(whole[: len(whole) // 2].ljust(len(whole), b"\0"))
        (tmp_path / "2.cube").write_text(cube)
        said = render.communicate()[1].splitlines()
    assert render.returncode == 1 and len(said) == 3
    report = shot.account()
    assert shot.written() == [1, 2, 3, 7]
    assert all(f"in.{it['frame']}.exr" in it["error"] for it in report["frames"][3:6])


def test_ffmpeg_dying_halfway(tmp_path):
    fake = tmp_path / "bin/ffmpeg"
    fake.parent.mkdir()
    fake.write_text(f'#!/bin/sh\nhead -c 1000000 | {shutil.which("ffmpeg")} "$@"\nkill -KILL $$\n')
    fake.chmod(0o755)
    (tmp_path / "a.mov").write_text("older")
    comp = write_comp(tmp_path, {"out": node("write", PLATE, file="a.mov")}, frames="1-50")
    env = {"PATH": f"{fake.parent}:{os.environ['PATH']}"}
    said = prism("render", comp, "--quiet", "--report", tmp_path / "report.json", status=1, env=env).stderr
    assert "ffmpeg" in said and said.count("\n") == 1
    assert (tmp_path / "a.mov").read_text() == "older" and not list(tmp_path.glob(".*"))
    report = json.loads((tmp_path / "report.json").read_text())
    assert report["status"] == "failed" and "written" not in statuses(report)


@pytest.mark.parametrize("damage", [lambda data: data[:5], lambda data: data[:-9] + b"x" * 9, lambda _: b""])
def test_a_damaged_cache(tmp_path, damage):
    shot, env = Shot(tmp_path, 1), {"PRISM_CACHE_DIR": tmp_path / "cache"}
    prism(*shot.arguments, "--backend=compute", env=env)
    entries = list((tmp_path / "cache").iterdir())
    assert entries
    for entry in entries:
        entry.write_bytes(damage(entry.read_bytes()))
    shot.file(1).write_bytes(shot.older)
    assert prism(*shot.arguments, "--backend=compute", env=env).stderr == ""
    assert statuses(shot.account()) == ["written"]


@pytest.mark.parametrize("left", [1, 3, 5])
def test_auto_goes_on_without_a_lost_device(tmp_path, left):
    shot = Shot(tmp_path, 8)
    lossy = {"LD_LIBRARY_PATH": BUILD / "tests/failures", "SUBMISSIONS_LEFT": str(left)}
    with shot.start("--device=0", "--threads=2", **lossy) as render:
        said = render.communicate()[1]
    assert render.returncode == 0 and said.count("\n") == 1 and "lost; going on with the cpu" in said, said
    assert statuses(report := shot.account()) == ["written"] * 8 and report["backend"] == "cpu"


@pytest.mark.parametrize(("count", "cause"), [("ALLOCATIONS_LEFT", "memory"), ("SUBMISSIONS_LEFT", "lost")])
def test_the_device_fails_at_each_point(tmp_path, count, cause):
    shot, ends = Shot(tmp_path, 3), set()
    for left in range(1, 100):
        with shot.start(
            "--backend=compute", LD_LIBRARY_PATH=BUILD / "tests/failures", **{count: str(left)}
        ) as render:
            said = render.communicate()[1]
        report = shot.account()
        ends.update(statuses(report))
        if render.returncode == 0:
            break
        assert render.returncode == 1 and said.count("\n") == 1 and cause in said, said
        assert report["status"] == "failed"
        for finished in shot.written():
            shot.file(finished).write_bytes(shot.older)
    assert statuses(report) == ["written"] * 3 and "failed" in ends


def test_a_device_that_cannot_start_gives_a_report_too(tmp_path):
    shot = Shot(tmp_path, 1)
    prism(*shot.arguments, "--backend=cpu")
    env = {"LD_LIBRARY_PATH": BUILD / "tests/failures", "ALLOCATIONS_LEFT": "0"}
    prism(*shot.arguments, "--backend=compute", env=env, status=1)
    report = json.loads((tmp_path / "report.json").read_text())
    assert report["status"] == "failed" and "memory" in report["error"] and report["frames"] == []


def test_a_wrong_comp_is_reported_and_a_report_may_go_to_a_stream(tmp_path):
    shot = Shot(tmp_path, 1)
    prism(*shot.arguments, "--set=out.flie=1", status=2)
    assert "'file'" in shot.account()["error"]
    (tmp_path / "stream").symlink_to("/dev/stdout")
    said = prism(*shot.arguments[:-1], tmp_path / "stream", "--backend=cpu").stdout
    assert json.loads(said)["status"] == "ok" and (tmp_path / "stream").is_symlink()


def test_four_renders_share_a_folder_and_a_cache(tmp_path):
    shot = Shot(tmp_path, 30)
    renders = [
        shot.start("--backend", it, PRISM_CACHE_DIR=tmp_path / "cache") for it in ["cpu", "compute"] * 2
    ]
    assert [(it.communicate()[1], it.returncode) for it in renders] == [("", 0)] * 4
    assert statuses(shot.account()) == ["written"] * 30
