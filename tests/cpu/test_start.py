"""What the CPU back end needs of a machine, and how it chooses its level and threads."""

import json
import os

import pytest

from support.harness import node, prism, write_comp
from support.picture import assert_same, load, speckle

PLATE = speckle((0, 0, 20, 10))


@pytest.fixture
def comp(tmp_path):
    return write_comp(tmp_path, {"out": node("write", node("grade", PLATE, gain=2), file="out.exr")})


@pytest.fixture
def no_loader(tmp_path):
    """A file that is no library stands in front of Vulkan's loader, so that loading it fails."""
    for name in ("libvulkan.so.1", "libvulkan.so"):
        (tmp_path / name).touch()
    return {"LD_LIBRARY_PATH": tmp_path}


def report_of(comp, *arguments, **options):
    path = comp.with_name("report.json")
    prism("render", comp, "--report", path, *arguments, **options)
    assert_same(load(comp.with_name("out.exr")), PLATE.map(lambda pixels: pixels * [2, 2, 2, 1]))
    return json.loads(path.read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", ["auto", "cpu"])
def test_renders_without_a_vulkan_loader(comp, no_loader, name):
    assert report_of(comp, "--backend", name, env=no_loader)["backend"] == "cpu"


def test_a_vulkan_back_end_says_that_it_has_no_loader(comp, no_loader):
    assert "no Vulkan loader" in prism("render", comp, "--backend", "compute", status=1, env=no_loader).stderr


def test_loads_no_vulkan_library(comp):
    loaded = prism("render", comp, "--backend", "cpu", env={"LD_DEBUG": "files"}).stderr
    assert "file=libc.so" in loaded and "vulkan" not in loaded


def test_a_level_can_be_forced(comp):
    level = "sse2" if os.uname().machine == "x86_64" else "neon"
    assert level in report_of(comp, "--backend", "cpu", env={"PRISM_CPU_LEVEL": level.upper()})["device"]


def test_an_unknown_level_is_refused(comp):
    done = prism("render", comp, "--backend", "cpu", status=2, env={"PRISM_CPU_LEVEL": "mmx"})
    assert "PRISM_CPU_LEVEL is 'mmx'; it must be" in done.stderr


def test_threads_follow_the_affinity_mask_unless_given(comp):
    def pin():
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])

    assert report_of(comp, "--backend", "cpu", preexec_fn=pin)["threads"] == 1
    assert report_of(comp, "--backend", "cpu", "--threads", 3, preexec_fn=pin)["threads"] == 3
