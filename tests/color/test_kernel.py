"""The kernel node."""

import os
import shutil
import subprocess

import numpy as np
import pytest

from color.standards import GREY, refusal, run
from support import reference
from support.harness import BUILD, environment, node, prism, render, render_all, write_comp
from support.picture import Picture, assert_same, grow, load, speckle, union

SLANGC = shutil.which("slangc", path=os.pathsep.join([*os.get_exec_path(), str(BUILD / "slang")]))
pytestmark = pytest.mark.skipif(not SLANGC, reason="no slangc")

PLATE = speckle((-3, 2, 30, 19), (24, 20))
OTHER = speckle((5, -1, 12, 9), (16, 12), seed=1, aspect=2.0)

# One kernel for many cases, since each different text is compiled.
MANY = """
uniform int mode;
[Default("1")] uniform float4 gain;
[Default("0, 0")] uniform float2 shift;
[Default("0, 0, 0, 0, 0, 0")] uniform float3 stops[2];
[Default("false")] uniform bool negate;

float4 kernel(float2 at) {
    if (mode == 0) return in1.sample(at + shift) * gain * (negate ? -1 : 1);
    if (mode == 1) return in1.pixel(at) + 2 * in2.pixel(at) + 4 * in3.pixel(at);
    if (mode == 2) return float4(lerp(stops[0], stops[1], at.x / in1.size.x), at.y);
    return in2.window + float4(in2.size, in2.pixel_aspect, 0);
}
"""
GAIN = "uniform float gain;\nfloat4 kernel(float2 at) { return in1.pixel(at) * gain; }\n"


def many(mode, picture=PLATE, params=None, **keys):
    return node("kernel", picture, code=MANY, params={"mode": mode, **(params or {})}, **keys)


def moved(picture, window, x, y):
    return picture.on((window[0] + x, window[1] + y, window[2] + x, window[3] + y))


def test_inputs_uniforms_and_windows(tmp_path, backend):
    both, grown = union(PLATE.window, OTHER.window), grow(PLATE.window, 3, 1)
    between = 0.75 * moved(PLATE, grown, 2, -1) + 0.25 * moved(PLATE, grown, 3, -1)
    y, x = np.mgrid[:6, :8] + 0.5
    ramp = np.dstack([1 + 3 * x / 8, 2 + 3 * x / 8, 3 + 3 * x / 8, y])
    doubled = PLATE.map(lambda p: p * [2, 2, 2, 1])
    pairs = [
        (many(0), PLATE),
        (many(0, params={"gain": 2}), doubled),
        (many(0, params={"gain": [1, 2, 3, 4], "negate": True}), PLATE.map(lambda p: p * [-1, -2, -3, -4])),
        (many(0, params={"shift": [2.25, -1]}, reach=[2.25, 1], bbox="grown"), PLATE.having(between, grown)),
        (many(0, params={"shift": [2, 0]}, reach=1), PLATE.map(lambda p: p * 0)),
        (many(0, bbox="display"), PLATE.having(PLATE.on(PLATE.display), PLATE.display)),
        (many(0, params={"gain": 2}, mask=OTHER, mix=0.5), reference.fade(PLATE, doubled, 0.5, OTHER)),
        (many(1, in2=OTHER, in3=PLATE), PLATE.having(5 * PLATE.on(both) + 2 * OTHER.on(both), both)),
        (many(2, None, {"stops": [[1, 2, 3], [4, 5, 6]]}), Picture(ramp)),
        (many(3, in2=OTHER), PLATE.having(np.ones_like(PLATE.on(both)) * [21, 11, 14, 9], both)),
    ]
    pictures = render_all(tmp_path, [result for result, _ in pairs], backend, size=[8, 6])
    for got, (_, expected) in zip(pictures, pairs, strict=True):
        assert_same(got, expected)


MEAN = """
uniform int radius;

float4 kernel(float2 at) {
    float4 sum = 0;
    for (int y = -radius; y <= radius; y++)
        for (int x = -radius; x <= radius; x++)
            sum += in1.sample(at + float2(x, y));
    return sum / ((2 * radius + 1) * (2 * radius + 1));
}
"""


def mean_of_ones(radius):
    ones = node("constant", color=1, size=2 * radius + 1)
    mean = node("kernel", ones, code=MEAN, params={"radius": radius}, reach=radius)
    one_pixel = node("crop", node("grade", mean, gain=1), box=[radius, radius, radius + 1, radius + 1])
    return {"mean": mean, "out": node("write", one_pixel, file="out.exr")}


def test_loops_within_the_limit_of_software_vulkan_run(tmp_path, backend):
    prism("render", write_comp(tmp_path, mean_of_ones(120)), "--backend", backend)
    assert load(tmp_path / "out.exr").pixels.tolist() == [[[1, 1, 1, 1]]]


def test_loops_past_it_run_or_fail_by_name(tmp_path, backend):
    command = [BUILD / "prism", "render", write_comp(tmp_path, mean_of_ones(150)), "--backend", backend]
    done = subprocess.run(command, env=environment(), capture_output=True, text=True, check=False)
    if done.returncode == 0:
        assert load(tmp_path / "out.exr").pixels.tolist() == [[[1, 1, 1, 1]]]
    else:
        assert done.returncode == 1 and not (tmp_path / "out.exr").exists()
        assert done.stderr.count("node 'mean'") == 1 and "65,535 turns" in done.stderr


def test_strips_give_the_same_pixels(tmp_path, backend):
    tall = speckle((0, 0, 256, 700))
    result = many(0, tall, {"shift": [-3, 9]}, reach=[3, 9])
    got = render(tmp_path, result, backend, "--memory", "2M")
    assert_same(got, Picture(moved(tall, tall.window, -3, 9)), (0, 0))


def test_a_picture_wider_than_the_software_device(tmp_path):
    wide = speckle((0, 0, 17000, 2))
    got = render(tmp_path, many(0, wide, {"shift": [4096, 0]}, reach=[4096, 0]), "cpu")
    assert_same(got, Picture(moved(wide, wide.window, 4096, 0)), (0, 0))


def test_only_a_changed_text_compiles_again(tmp_path):
    """A slangc first on PATH counts the calls. The folder's name would trip a shell or make."""
    folder, calls = tmp_path / "-a b; $x #é", tmp_path / "calls"
    folder.mkdir()
    (tmp_path / "slangc").write_text(f'#!/bin/sh\necho >>"{calls}"\nexec "{SLANGC}" "$@"\n')
    (tmp_path / "slangc").chmod(0o755)
    (tmp_path / "scratch").mkdir()
    env = {
        "PATH": f"{tmp_path}:{os.environ['PATH']}",
        "PRISM_CACHE_DIR": tmp_path / "cache",
        "TMPDIR": tmp_path / "scratch",
    }
    text = '#include "common part.slang"\n' + GAIN.replace("* gain", "* gain + LIFT")
    (folder / "gain.SLANG").write_text(text, encoding="utf-8-sig", newline="\r\n")

    def rendered(gain, lift):
        (folder / "common part.slang").write_text(f"#define LIFT {lift}\n")
        result = node("kernel", GREY, file="gain.SLANG", params={"gain": gain})
        run(folder, [node("write", result, file="out.#.exr")], env=env, frames="1-2")
        greys = [load(folder / f"out.{frame}.exr").pixels[0, 0, 0] for frame in (1, 2)]
        return greys, len(calls.read_text())

    assert rendered({"expr": "frame"}, 0) == (pytest.approx([0.18, 0.36]), 1)
    assert rendered({"keys": {1: 3, 2: 4}}, 0) == (pytest.approx([0.54, 0.72]), 1)
    assert rendered(1, 5) == (pytest.approx([5.18, 5.18]), 2)
    assert not list((tmp_path / "scratch").iterdir())
    read = prism("check", folder / "comp.json", env=env).stdout
    assert "gain.SLANG" in read and "common part.slang" in read


def test_errors_name_the_file_and_line(tmp_path):
    (tmp_path / "wrong.slang").write_text(GAIN.replace("* gain", "* gian"))
    said = refusal(tmp_path, node("kernel", GREY, file="wrong.slang"))
    assert "wrong.slang:2: " in said and "'gian'" in said

    (tmp_path / "comp.yaml").write_text(
        "prism: 1\nnodes:\n  out: {type: write, in: mine, file: out.exr}\n  mine:\n    type: kernel\n"
        "    code: |\n      float4 kernel(float2 at) {\n          return nothing;\n      }\n"
    )
    said = prism("render", tmp_path / "comp.yaml", "--backend", "cpu", status=2).stderr
    assert "comp.yaml:8: " in said and "'nothing'" in said


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({}, "set either file or code"),
        ({"code": "float4 kernel(float2 at) {\nreturn 1 }"}, "line 2 of code: unexpected '}'"),
        ({"code": "float4 shade(float2 at) { return 1; }"}, "must define float4 kernel(float2 at)"),
        ({"code": "Texture2D plate;" + GAIN}, "'plate' must be static, or a uniform"),
        ({"code": "uniform float4 many[513];" + GAIN}, "the limit is 8192"),
        ({"code": MANY}, "params: 'mode' is missing"),
        ({"code": MANY, "params": {"mode": 0, "shfit": 1}}, "did you mean 'shift'"),
        ({"code": MANY, "params": {"mode": 0, "shift": [1, 2, 3]}}, "shift: expected 2 numbers, found 3"),
        ({"code": MANY, "params": {"mode": "soft"}}, "params.mode: expected"),
        ({"code": MANY, "reach": 5000}, "4096"),
    ],
)
def test_mistakes_are_explained(tmp_path, keys, said):
    assert said in refusal(tmp_path, node("kernel", GREY, **keys))


def test_without_vulkan_it_says_what_to_install(tmp_path):
    none = {"VK_ICD_FILENAMES": tmp_path / "none.json", "VK_DRIVER_FILES": tmp_path / "none.json"}
    assert "mesa-vulkan-drivers" in refusal(tmp_path, many(0), 1, env=none)


def test_without_slangc_it_says_what_to_install(tmp_path):
    for file in [BUILD / "prism", *BUILD.glob("libprism.so.?")]:
        shutil.copy(file, tmp_path)
    comp = write_comp(tmp_path, {"out": node("write", many(0), file="out.exr")})
    env = {"PATH": tmp_path, "PRISM_CACHE_DIR": tmp_path / "cache"}
    done = prism("render", comp, "--backend", "cpu", status=1, env=env, executable=tmp_path / "prism")
    assert "needs slangc on PATH" in done.stderr
