"""A write's pixels are the same to the bit, whatever else is rendered with it or was rendered before."""

import json

import numpy as np
import pytest

from support.harness import node, prism, render_report, write_comp
from support.picture import load, speckle

PLATE = speckle((0, 0, 48, 32), low=0, high=1, dtype=np.float16)
SOFT = node("blur", PLATE, radius=3)
WARM = node("grade", SOFT, gain=[0.9, 0.7, 0.3])
DIM = node("exposure", PLATE, stops=-0.3)


def tiff(picture, name, **keys):
    return node("write", picture, file=f"{name}.#.tif", depth=16, **keys)


WRITES = {
    "exr": node("write", SOFT, file="exr.#.exr"),
    "piz": node("write", SOFT, file="piz.#.exr", compression="piz"),
    "floats": node("write", SOFT, file="floats.#.exr", depth="float"),
    "tiff": tiff(SOFT, "tiff"),
    "warm": tiff(WARM, "warm"),
    "twin": tiff(node("grade", SOFT, gain=[0.9, 0.7, 0.3]), "twin"),
    "proxy": tiff(node("reformat", WARM, scale=0.5), "proxy"),
    # One pass has room for one of these two filters, and another write has asked for the second first.
    "eroded": tiff(node("erode", DIM, radius=1), "eroded"),
    "both": tiff(node("blend", a=node("blur", DIM, radius=2), b=node("erode", DIM, radius=1)), "both"),
}


def take_files(folder):
    files = {file: file.read_bytes() for file in folder.glob("*.[0-9].*")}
    for file in files:
        file.unlink()
    return {file.name: contents for file, contents in files.items()}


def differing(got, expected):
    assert got.keys() == expected.keys()
    return [name for name in expected if got[name] != expected[name]]


def test_each_write_alone_gives_the_file_that_it_gives_among_the_others(backend, tmp_path):
    render = ["render", write_comp(tmp_path, WRITES), "--backend", backend]
    prism(*render)
    together = take_files(tmp_path)
    names = WRITES if backend == "cpu" else ["floats", "twin", "both"]  # a device is slow to start
    for name in names:
        prism(*render, "--write", name)
    alone = take_files(tmp_path)
    assert len(alone) == len(names)
    assert not differing(alone, {name: together[name] for name in alone})


def test_a_resumed_render_gives_the_file_that_was_lost(backend, tmp_path):
    comp = write_comp(tmp_path, {name: WRITES[name] for name in ("exr", "tiff")})
    prism("render", comp, "--backend", backend)
    lost = (tmp_path / "tiff.1.tif").read_bytes()
    (tmp_path / "tiff.1.tif").unlink()
    prism("render", comp, "--backend", backend, "--skip-existing")
    assert (tmp_path / "tiff.1.tif").read_bytes() == lost


def test_a_write_of_some_frames_does_not_make_another_flicker(backend, tmp_path):
    steady = node("grade", SOFT, gain={"expr": "0.7 + 0 * frame"}, mask=DIM)
    writes = {"all": tiff(steady, "all"), "some": tiff(node("blur", steady, radius=1), "some", frames="2")}
    prism("render", write_comp(tmp_path, writes), "--backend", backend, "--frames", "1-2")
    assert np.array_equal(load(tmp_path / "all.1.tif").pixels, load(tmp_path / "all.2.tif").pixels)


@pytest.mark.parametrize("fusing", ["compute", "cpu"])
def test_a_retained_result_is_used_only_where_it_was_rounded_alike(fusing, tmp_path):
    """WARM is the same in both frames. Only in the first has SOFT a second reader, and so is stored."""
    other = node("switch", [SOFT, PLATE], which={"expr": "frame - 1"})
    result = node("blend", a=WARM, b=other, mode="add", mix={"expr": "frame / 4"})
    comp = write_comp(tmp_path, {"out": node("write", result, file="out.#.exr", depth="float")})
    prism("render", comp, "--backend", fusing, "--frames", "1-2")
    second = take_files(tmp_path)["out.2.exr"]
    prism("render", comp, "--backend", fusing, "--frames", "2")
    assert take_files(tmp_path)["out.2.exr"] == second


@pytest.mark.parametrize("others", [["piz"], ["tiff"], ["floats", "tiff", "warm", "twin", "proxy"]], ids=str)
def test_writes_share_a_decode_and_a_filter(others, tmp_path):
    writes = {name: WRITES[name] for name in ["exr", *others]}
    report = render_report(tmp_path, writes, "cpu", "--trace", tmp_path / "trace.json")
    assert sum(":filter" in it["name"] for it in report["passes"]) == 2  # one for each axis
    events = json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
    assert sum(event.get("cat") == "decode" for event in events) == 1


def test_a_proxy_is_made_from_the_pass_that_the_full_picture_is_written_from(tmp_path):
    writes = {"warm": WARM, "full": node("write", WARM, file="full.exr"), "proxy": WRITES["proxy"]}
    assert sum("warm" in it["nodes"] for it in render_report(tmp_path, writes, "cpu")["passes"]) == 1
