"""Nothing that a render writes replaces a file of its comp, however the path is spelled."""

import json
import os
import subprocess

import pytest

from support.harness import BUILD, environment, node, prism, wait_until, write_comp
from support.picture import speckle

CUBE = "LUT_1D_SIZE 2\n0 0 0\n1 1 1\n"
CONFIG = """ocio_profile_version: 2
search_path: .
roles: {default: linear, scene_linear: linear}
displays: {screen: [!<View> {name: plain, colorspace: linear}]}
colorspaces:
  - !<ColorSpace> {name: linear}
  - !<ColorSpace> {name: curved, to_scene_reference: !<FileTransform> {src: curve.cube}}
"""


@pytest.fixture
def comp(tmp_path):
    for name in ("in.1.exr", "in.2.exr", "in.3.exr", "in.-1.exr", "logo.2.exr"):
        speckle((0, 0, 4, 4)).save(tmp_path / name)
    for name, text in {"look.cube": CUBE, "curve.cube": CUBE, "config.ocio": CONFIG}.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "link").symlink_to(tmp_path)
    (tmp_path / "alias.json").symlink_to(tmp_path / "in.1.exr")
    os.link(tmp_path / "in.1.exr", tmp_path / "twin.json")
    plate = node("lut", node("read", file="in.#.exr", colorspace="curved"), file="look.cube")
    merged = node("blend", a=node("read", file="logo.2.exr"), b=plate)
    writes = {
        "out": node("write", merged, file="out.#.exr"),
        "other": node("write", merged, file="other.#.exr"),
    }
    return write_comp(tmp_path, writes, frames="1-2", ocio="config.ocio")


def contents(folder):
    return {file.name: file.is_file() and file.read_bytes() for file in folder.iterdir()}


def refusal(comp, *arguments):
    """Also asserts that nothing at all was written."""
    before = contents(comp.parent)
    said = prism("render", comp, "--backend=cpu", *arguments, status=2, cwd=comp.parent).stderr
    assert contents(comp.parent) == before
    return said


@pytest.mark.parametrize(
    "target",
    [
        "in.#.exr",
        "link/in.#.exr",
        "new/../in.#.exr",
        "new/./deeper/../../link/in.#.exr",
        "logo.#.exr",  # only the second frame clashes
    ],
)
def test_a_write_onto_an_input(comp, target):
    assert "is an input of the comp" in refusal(comp, f"--set=out.file={target}")


@pytest.mark.parametrize("target", ["in.3.exr", "in.-1.exr"])
def test_a_write_onto_a_frame_that_this_render_does_not_read(comp, target):
    assert "is an input of the comp" in refusal(comp, "--frames=1", f"--set=out.file={target}")


def test_a_write_that_is_off_at_the_clashing_frame_renders(comp):
    prism("render", comp, "--backend=cpu", "--set=out.file=logo.#.exr", "--set=out.frames=1", cwd=comp.parent)
    assert (comp.parent / "logo.1.exr").exists()


@pytest.mark.parametrize("target", ["link/other.#.exr", "new/../other.#.exr"])
def test_two_writes_of_one_file(comp, target):
    assert "node 'out' writes" in refusal(comp, f"--set=out.file={target}")


def test_convert_onto_its_input(comp):
    before = contents(comp.parent)
    prism("convert", "in.1.exr", "new/../in.1.exr", "invert", status=2, cwd=comp.parent)
    prism("convert", "in.1.exr", "out.exr", "--report=in.1.exr", status=2, cwd=comp.parent)
    prism("convert", "in.1.exr", "out.exr", "blurr", "--report=in.1.exr", status=2, cwd=comp.parent)
    assert contents(comp.parent) == before


@pytest.mark.parametrize("option", ["--report", "--trace"])
def test_a_report_or_a_trace_onto_a_file_of_the_comp(comp, option):
    inputs = [comp, "in.3.exr", "new/../in.2.exr", "alias.json", "twin.json", "look.cube", "config.ocio"]
    for target in [*inputs, "curve.cube"]:  # only the config names the last
        assert "is an input of the comp" in refusal(comp, option, target), target
    assert "is an output of the comp" in refusal(comp, option, "link/out.2.exr")
    for wrong in ("--set=out.flie=1", "--write=none", "--frames=2-1"):
        refusal(comp, option, comp, wrong)
        refusal(comp, option, "in.1.exr", wrong)


def test_the_report_and_the_trace_in_one_file(comp):
    prism("render", comp, "--report=a.json", "--trace=link/a.json", status=2, cwd=comp.parent)
    assert "both the report and the trace" in json.loads((comp.parent / "a.json").read_text())["error"]
    prism("render", comp, "--backend=cpu", "--report=/dev/null", "--trace=/dev/null")


def test_a_report_replaces_any_other_file(comp):
    report = comp.parent / "notes.txt"
    report.write_text("older")
    prism("render", comp, "--backend=cpu", "--report", report)
    assert json.loads(report.read_text())["status"] == "ok"


@pytest.mark.parametrize("name", ["report.json", "link.json"])
def test_a_kill_while_the_comp_loads_leaves_no_older_success(tmp_path, name):
    report = tmp_path / "report.json"
    report.write_text('{"status": "ok"}')
    (tmp_path / "link.json").symlink_to(report)
    command = [BUILD / "prism", "render", "-", "--report", tmp_path / name]
    with subprocess.Popen(command, env=environment(), stdin=subprocess.PIPE) as render:
        wait_until(lambda: "killed" in report.read_text(), "the report")
        render.kill()
    assert json.loads(report.read_text())["status"] == "failed"
