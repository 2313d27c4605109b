"""On Wayland the window follows the display's scale, and rests when nothing changes."""

import subprocess
import tempfile
from pathlib import Path

import pytest

from support.harness import BUILD, wait_until
from viewer.comps import COMP, save_by_rename
from viewer.desk import Desk


def has_wayland():
    """GLFW has both window systems from 3.4 on."""
    libraries = subprocess.run(
        ["ldd", BUILD / "prism-view"], capture_output=True, text=True, check=True
    ).stdout
    glfw = next(line.split()[2] for line in libraries.splitlines() if "libglfw" in line)
    return b"wl_compositor" in Path(glfw).read_bytes()


def wait_for_rest(desk, editor):
    """At rest, it wakes to look at its files and draws nothing."""
    asleep_since = {}

    def rests():
        status = Path(f"/proc/{editor.pid}/status").read_text()
        sleeps = int(status.split("\nvoluntary_ctxt_switches:")[1].split()[0])
        return sleeps - asleep_since.setdefault(desk.box("counts")[0], sleeps) >= 20

    wait_until(rests, "the window to rest")


def test_on_wayland_at_scale_2_it_is_twice_as_large_and_rests(desk, comp, tmp_path):
    if not has_wayland():
        pytest.skip("this GLFW has no Wayland")
    with desk.viewing(comp):
        x0, y0, x1, y1 = desk.box("Fit")

    with tempfile.TemporaryDirectory() as sockets:  # a socket's path has to be short
        host_driver = {"VK_DRIVER_FILES": None, "VK_LAYER_PATH": None}  # conda-forge's Mesa has no Wayland
        wayland = Desk(
            tmp_path, DISPLAY=None, WAYLAND_DISPLAY="screen", XDG_RUNTIME_DIR=sockets, **host_driver
        )
        command = ["weston", "--no-config", "--backend=headless-backend.so", "--socket=screen", "--scale=2"]
        command += ["--width=1440", "--height=900", "--shell=desktop-shell.so", "--idle-time=0"]
        with subprocess.Popen(command, env=wayland.env, stderr=subprocess.DEVNULL) as server:
            try:
                wait_until((Path(sockets) / "screen").exists, "Weston")
                with wayland.running(comp) as editor:
                    wait_until(
                        lambda: wayland.box("Fit")[3] - wayland.box("Fit")[1] == 2 * (y1 - y0), "scale 2"
                    )
                    assert wayland.box("Fit")[2] - wayland.box("Fit")[0] == pytest.approx(
                        2 * (x1 - x0), abs=3
                    )
                    wait_for_rest(wayland, editor)
                    drawings = wayland.box("counts")[0]
                    save_by_rename(comp, COMP.replace("4   #", "9   #"))
                    wait_until(lambda: wayland.box("counts")[0] > drawings, "a drawing of the change")
                    assert editor.poll() is None and "VUID" not in (tmp_path / "complaints").read_text()
            finally:
                server.terminate()
