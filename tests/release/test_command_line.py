"""The command lines, exit statuses and environment variables of release 1.0 still do what they did."""

import json
import re

import numpy as np
import pytest

from release.frozen import HERE
from support.harness import BACKENDS, prism
from support.picture import load

INPUTS = HERE / "1.0/comps/in"
COMP = """
size: [2, 2]
vars: {level: 1}
nodes:
  flat: {type: constant, color: "${level}"}
  warm: {type: grade, in: flat}
  out: {type: write, in: warm, file: out.#.exr}
  other: {type: write, in: flat, file: other.#.exr}
"""

needs_vulkan = pytest.mark.skipif("compute" not in BACKENDS, reason="PRISM_BACKENDS leaves out compute")


@pytest.fixture(autouse=True)
def in_a_folder_with_a_comp(tmp_path, monkeypatch):
    (tmp_path / "c.yaml").write_text(COMP)
    monkeypatch.chdir(tmp_path)


def color(path):
    return load(path).pixels[0, 0].tolist()


def report(tmp_path):
    whole = json.loads((tmp_path / "report.json").read_text())
    return whole["status"], [it["status"] for it in whole["frames"]]


def test_the_version_comes_first_and_help_has_three_spellings():
    assert re.match(r"prism \d+\.\d+\.\d+\n", prism("--version").stdout)
    assert prism("--help").stdout == prism("-h").stdout == prism("help").stdout != ""


def test_render(tmp_path):
    flags = ["--write", "out", "--var", "level=0.25", "--set", "warm.gain=[2, 1, 4]", "--report=report.json"]
    flags += ["--backend=cpu", "--threads", "2", "--memory", "64M", "--no-aliasing"]
    assert prism("render", "-", "--frames", "1-3x2", "--quiet", *flags, input=COMP).stderr == ""
    assert sorted(it.name for it in tmp_path.glob("*.exr")) == ["out.1.exr", "out.3.exr"]
    assert color("out.3.exr") == [0.5, 0.25, 1, 1]
    done = prism("render", "--frames=1,2", "--skip-existing", "--progress=openjd", *flags, "--", "c.yaml")
    assert "openjd_progress: 100" in done.stdout + done.stderr
    assert report(tmp_path) == ("ok", ["skipped", "written"])


def test_convert():
    steps = ["read:layer=spec", "grade:gain=[2,1,0.5],offset=0", "write:depth=float"]
    prism(
        "convert", INPUTS / "layers.exr", "spec.exr", steps[0], "exposure:stops=0", steps[2], "--backend=cpu"
    )
    prism("convert", INPUTS / "layers.exr", "graded.exr", *steps, "--backend=cpu", "--fps=25")
    np.testing.assert_array_equal(load("graded.exr").pixels, load("spec.exr").pixels * [2, 1, 0.5, 1])


def test_a_failed_frame_gives_status_1(tmp_path):
    command = ["convert", INPUTS / "gaps.#.exr", "out.#.exr", "--frames=4-5", "--backend=cpu"]
    prism(*command, "--keep-going", "--report=report.json", status=1)
    assert report(tmp_path) == ("failed", ["failed", "written"])


@pytest.mark.parametrize(
    "wrong", ["nonsense", "render c.yaml --nonsense", "check c.yaml --set warm.gamma=-1"]
)
def test_a_wrong_command_line_or_comp_gives_status_2(wrong):
    assert prism(*wrong.split(), status=2).stderr.startswith("prism: ")


@needs_vulkan
def test_a_message_under_prism_validate_gives_status_70():
    """The layers' advice on best practices is a message that a correct program gets too."""
    advice = {"VK_LAYER_ENABLES": "VK_VALIDATION_FEATURE_ENABLE_BEST_PRACTICES_EXT"}
    command = ["render", "c.yaml", "--backend=compute", "--device=0", "--quiet"]
    assert prism(*command, env=advice | {"PRISM_VALIDATE": "1"}, status=70).stderr != ""
    assert prism(*command, env=advice | {"PRISM_VALIDATE": None}).stderr == ""


def test_ocio_names_the_config():
    command = ["render", "c.yaml", "--backend=cpu", "--var=level=0.5", "--set=out.colorspace=shot"]
    prism(*command, env={"OCIO": INPUTS / "config.ocio", "SHOT": "sh010"})
    assert color("out.1.exr") == [0.25, 0.25, 0.25, 1]


def test_prism_cpu_level_is_read():
    done = prism("render", "c.yaml", "--backend=cpu", env={"PRISM_CPU_LEVEL": "nonsense"}, status=2)
    assert "PRISM_CPU_LEVEL" in done.stderr


@needs_vulkan
@pytest.mark.parametrize(
    ("variable", "below"), [("PRISM_CACHE_DIR", "."), ("XDG_CACHE_HOME", "prism"), ("HOME", ".cache/prism")]
)
def test_a_variable_says_where_the_cache_is(tmp_path, variable, below):
    places = {"PRISM_CACHE_DIR": None, "XDG_CACHE_HOME": None, variable: tmp_path / "place"}
    prism("render", "c.yaml", "--backend=compute", env=places | {"MESA_SHADER_CACHE_DISABLE": "true"})
    assert any(it.is_file() for it in (tmp_path / "place" / below).rglob("*"))
