"""OpenColorIO configs, against the CPU processor of the opencolorio wheel."""

import json

import numpy as np
import PyOpenColorIO as ocio
import pytest

from color.standards import GREY, by_ocio, conversion, refusal, run, save_codes
from support import reference
from support.harness import node, prism, render, render_all, write_comp
from support.picture import Picture, assert_same, load, speckle

ACES = ocio.Config.CreateFromBuiltinConfig("studio-config-v1.0.0_aces-v1.3_ocio-v2.1")
LOOK = "ACES 1.3 Reference Gamut Compression"
LIGHT = speckle((-3, 2, 30, 19), (24, 20), low=0.002, high=1.7).map(lambda p: p ** [4, 4, 4, 1])
CODES = speckle((0, 0, 33, 17), low=0.05, high=0.6, seed=1)

# Where a matrix or a toe leaves next to nothing, a display's power curve turns float noise into whole codes.
IN_GAMUT = LIGHT.map(
    lambda p: p * [0.6, 0.6, 0.6, 1] + (0.4 * p[..., :3].mean(2)[..., None] + 0.01) * [1, 1, 1, 0]
)

# OpenColorIO's CPU processor approximates powers and logarithms; this is a fifth of a 10-bit code.
CLOSE = (2e-4, 2e-4)

SMALL = """ocio_profile_version: 1
search_path: luts
roles: {scene_linear: linear, default: raw}
displays:
  monitor:
    - !<View> {name: film, colorspace: graded}
colorspaces:
  - !<ColorSpace> {name: linear}
  - !<ColorSpace> {name: normals, isdata: true}
  - !<ColorSpace> {name: raw, isdata: true}
  - !<ColorSpace>
    name: graded
    from_reference: !<FileTransform> {src: $SHOT.spi1d, interpolation: linear}
"""


@pytest.fixture(scope="module", name="aces")
def aces_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("config") / "aces config.ocio"
    path.write_text(ACES.serialize(), encoding="utf-8")
    return str(path)


@pytest.fixture(name="small")
def small_file(tmp_path):
    """A version 1 config whose one curve, which halves, is picked by $SHOT."""
    (tmp_path / "luts").mkdir()
    (tmp_path / "luts/sh010.spi1d").write_text(
        "Version 1\nFrom 0 2\nLength 3\nComponents 1\n{\n0\n0.5\n0.6\n}\n"
    )
    (tmp_path / "small.ocio").write_text(SMALL)
    return {"OCIO": tmp_path / "small.ocio", "SHOT": "sh010"}


def between(source, target):
    return by_ocio(ACES.getProcessor(source, target))


def through(display, view):
    return by_ocio(ACES.getProcessor("ACEScg", display, view, ocio.TRANSFORM_DIR_FORWARD))


def converted(picture, source, target):
    return node("colorspace", picture, **{"from": source, "to": target}), picture.map(between(source, target))


def shown(display, view):
    """Beyond white, some displays clamp in one release of OpenColorIO and go on in the next."""
    visible = node("clamp", node("display", IN_GAMUT, display=display, view=view), channels="rgb")
    return visible, IN_GAMUT.map(through(display, view)).map(lambda pixels: pixels.clip(0, 1))


def check(folder, backend, config, pairs):
    pictures = render_all(folder, [result for result, _ in pairs], backend, ocio=config)
    for got, (result, expected) in zip(pictures, pairs, strict=True):
        print({key: value for key, value in result.keys.items() if key != "in"})
        assert_same(got, expected, CLOSE)


def test_each_kind_of_transform_matches_on_each_back_end(tmp_path, backend, aces):
    video = through("sRGB - Display", "ACES 1.0 - SDR Video")
    look = by_ocio(ACES.getProcessor(ocio.LookTransform("ACEScg", "ACEScg", LOOK)))
    log = reference.unpremultiplied(between("ACEScg", "ACEScct"))
    pairs = [
        (node("display", LIGHT), LIGHT.map(video)),
        (node("display", LIGHT, look=LOOK), LIGHT.map(look).map(video)),
        shown("Rec.2100-PQ - Display", "ACES 1.1 - HDR Video (1000 nits & Rec.2020 lim)"),
        converted(CODES, "ARRI LogC3 (EI800)", "scene_linear"),
        converted(CODES, "ADX10", "ACEScg"),
        converted(LIGHT, "ACEScg", "Linear P3-D65"),
        (node("colorspace", LIGHT, to="color_timing", unpremult=True), LIGHT.map(log)),
    ]
    check(tmp_path, backend, aces, pairs)


def test_every_space_and_view_of_the_config(tmp_path, aces):
    pairs = [converted(CODES, name, "ACEScg") for name in ACES.getColorSpaceNames()]
    pairs += [shown(display, view) for display in ACES.getDisplays() for view in ACES.getViews(display)]
    assert len(pairs) > 70
    check(tmp_path, "cpu", aces, pairs)


def test_built_in_spaces_meet_those_of_the_config(tmp_path, aces):
    to_log = node("colorspace", CODES, **{"from": "display_p3", "to": "ARRI LogC4"})
    logged = CODES.map(conversion("display_p3", "aces2065-1")).map(between("ACES2065-1", "ARRI LogC4"))
    from_p3 = node("display", CODES, view="un-tone-mapped", **{"from": "display_p3"})
    seen = CODES.map(conversion("display_p3", "acescg")).map(through("sRGB - Display", "Un-tone-mapped"))
    check(tmp_path, "cpu", aces, [(to_log, logged), (from_p3, seen)])


def test_files_follow_the_config_in_the_environment(tmp_path, aces):
    codes = np.array([[[200, 100, 50, 255]]], np.uint8)
    file = save_codes(tmp_path / "in.png", codes)
    writes = [
        node("write", node("read", file=file), file="default.exr"),
        node("write", node("read", file=file, colorspace="S-Log3 S-Gamut3"), file="log.exr"),
        node("write", node("read", file=file), file="back.png", colorspace="sRGB - Texture"),
    ]
    assert not run(tmp_path, writes, env={"OCIO": aces}, precision="float")
    for name, space in [("default", "sRGB - Texture"), ("log", "S-Log3 S-Gamut3")]:
        assert_same(load(tmp_path / f"{name}.exr"), Picture(between(space, "ACEScg")(codes / 255)), CLOSE)
    assert load(tmp_path / "default.exr").metadata["chromaticities"][:2] == pytest.approx((0.713, 0.293))
    assert np.array_equal(np.round(load(tmp_path / "back.png").pixels * 255), codes)
    assert b"sRGB" in (tmp_path / "back.png").read_bytes()


def test_a_matrix_fuses_and_a_view_is_one_pass(tmp_path, aces):
    graded = node("grade", node("colorspace", node("grade", LIGHT, gain=2), to="ACES2065-1"), gain=2)
    render(tmp_path, node("display", graded), "cpu", "--report", tmp_path / "report.json", ocio=aces)
    passes = json.loads((tmp_path / "report.json").read_text())["passes"]
    assert [len(it["nodes"]) for it in passes] == [3, 1]


def test_shaders_are_cached_and_a_damaged_entry_is_replaced(tmp_path, aces):
    result, expected = converted(CODES, "ACEScct", "ACEScg")
    options = {"ocio": aces, "env": {"PRISM_CACHE_DIR": tmp_path / "cache"}}
    render(tmp_path, result, "compute", **options)
    [entry] = (tmp_path / "cache").glob("glsl-*")
    whole, inode = entry.read_bytes(), entry.stat().st_ino
    assert_same(render(tmp_path, result, "compute", **options), expected, CLOSE)
    assert entry.stat().st_ino == inode
    entry.write_bytes(whole[:-40])
    assert_same(render(tmp_path, result, "compute", **options), expected, CLOSE)
    assert entry.read_bytes() == whole


def test_an_old_config_with_files_and_variables(tmp_path, small):
    results = [node("display", GREY), node("colorspace", GREY, to="normals")]
    film, data = render_all(tmp_path, results, "cpu", env=small)
    assert film.pixels[0, 0] == pytest.approx([0.09, 0.09, 0.09, 1])
    assert_same(data, GREY, (0, 0))
    assert "sh010.spi1d" in prism("check", tmp_path / "comp.json", env=small).stdout
    assert "sh020.spi1d" in refusal(tmp_path, results[0], env=small | {"SHOT": "sh020"})


def test_a_config_without_a_bridge_says_what_is_assumed(tmp_path, small):
    said = run(tmp_path, [node("write", GREY, file="out.png")], env=small)
    assert "its 'linear' is taken to be lin_rec709" in said
    assert round(load(tmp_path / "out.png").pixels[0, 0, 0] * 255) == 118


def test_a_comp_can_turn_the_config_off(tmp_path):
    comp = write_comp(tmp_path, {"out": node("write", GREY, file="out.png")}, ocio="")
    prism("render", comp, "--backend", "cpu", env={"OCIO": tmp_path / "missing.ocio"})
    assert round(load(tmp_path / "out.png").pixels[0, 0, 0] * 255) == 118


def test_a_config_saved_on_windows(tmp_path, small):
    small["OCIO"].write_text(SMALL, encoding="utf-8-sig", newline="\r\n")
    assert render(tmp_path, node("display", GREY), "cpu", env=small).pixels[0, 0, 0] == pytest.approx(0.09)


@pytest.mark.parametrize(
    ("result", "said"),
    [
        (node("colorspace", GREY, to="ARRI LogC 4"), "did you mean 'ARRI LogC4'"),
        (node("display", GREY, view="Filmic"), "'ACES 1.0 - SDR Video'"),
        (node("display", GREY, display="Projector"), "'sRGB - Display'"),
        (node("display", GREY, look="bleach"), "bleach"),
    ],
)
def test_wrong_names_are_explained(tmp_path, aces, result, said):
    assert said in refusal(tmp_path, result, ocio=aces)


def test_a_missing_or_damaged_config_is_named(tmp_path):
    assert "none.ocio" in refusal(tmp_path, node("display", GREY), 1, ocio="none.ocio")
    (tmp_path / "cut.ocio").write_text(SMALL[:60])
    assert "cut.ocio" in refusal(tmp_path, node("display", GREY), 1, ocio="cut.ocio")
