"""Layers from file to file: their names, kinds, colour spaces and parts."""

import json

import numpy as np
import pytest

from color.standards import conversion
from files import exr
from files.exr import Part, layer, noise
from layers.renders import channels, rgb, save, written
from support.harness import node, prism, render
from support.picture import Picture

CHANNELS = channels()
COLORS = [("", "RGB"), ("diffuse", "RGB"), ("spec", ["red", "green", "blue"])]
DATA = [name for name in CHANNELS if name.startswith(("N", "Z", "id", "mattes"))]


def assert_converted(got, source, target):
    for name, letters in COLORS:
        expected = conversion(source, target)(np.dstack([rgb(CHANNELS, name, letters), CHANNELS["A"]]))
        np.testing.assert_allclose(
            rgb(got.channels, name, letters), expected[..., :3], atol=2e-3, err_msg=name
        )
    exr.assert_same_bits({it: got.channels[it] for it in DATA}, {it: CHANNELS[it] for it in DATA})


def test_every_colour_layer_matches_the_tag_and_data_stays(tmp_path):
    path = save(tmp_path / "cg.exr")
    cg, tagged = node("read", file=path), node("read", file=path, colorspace="acescg")
    to_aces = {"colorspace": "aces2065-1"}
    writes = {
        "carried": (node("write", tagged, carry="all", **to_aces), "acescg", "aces2065-1"),
        "kept": (node("write", node("exposure", cg), keep=cg, **to_aces), "lin_rec709", "aces2065-1"),
        "kept_alone": (node("write", keep=tagged, **to_aces), "acescg", "aces2065-1"),
        "read": (node("write", tagged, keep=tagged), "acescg", "lin_rec709"),
        "same": (node("write", keep=tagged, colorspace="acescg"), "acescg", "acescg"),
    }
    for name, (write, _, _) in writes.items():
        write.keys["file"] = f"{name}.exr"
    exr.run(tmp_path, [it for it, _, _ in writes.values()])
    ids = {"aces2065-1": "lin_ap0_scene", "acescg": "lin_ap1_scene"}
    for name, (_, source, target) in writes.items():
        (got,) = exr.load(tmp_path / f"{name}.exr")
        assert got.attributes.get("colorInteropID") == ids.get(target), name
        assert_converted(got, source, target)


def test_data_that_is_written_as_a_layer_keeps_its_values_and_names(tmp_path):
    normals = layer("Normal", "XYZ", dtype=np.float32)
    path = exr.save(tmp_path / "cg.exr", Part(noise(*"RGBA") | normals))
    cg = node("read", file=path)
    ways = [node("read", file=path, layer="Normal"), node("layer", cg, pick="Normal")]
    for way in ways:
        exr.run(
            tmp_path, [node("write", cg, layers={"Normal": way}, colorspace="aces2065-1", file="out.exr")]
        )
        got = exr.load(tmp_path / "out.exr")[0].channels
        exr.assert_same_bits({name: it for name, it in got.items() if "." in name}, normals)


def test_a_wildcard_counts_characters_and_ignores_their_case(tmp_path):
    source = exr.save(
        tmp_path / "in.exr", Part(noise("R", "G", "B", "A") | layer("Éclat", "RGB") | layer("café", "RGB"))
    )
    exr.run(tmp_path, [node("write", node("read", file=source), file="out.exr", carry=["caf?", "éc*"])])
    (part,) = exr.load(tmp_path / "out.exr")
    assert {"café.R", "Éclat.R"} <= set(part.channels)


def test_a_part_of_data_says_so(tmp_path):
    cg = node("read", file=save(tmp_path / "cg.exr"))
    (parts,) = written(tmp_path, cg, carry=["diffuse", "N"], parts="layers", colorspace="aces2065-1")
    expected = {"rgba": "lin_ap0_scene", "diffuse": "lin_ap0_scene", "N": "data"}
    assert {it.attributes["name"]: it.attributes["colorInteropID"] for it in parts} == expected
    again = node("read", file="out0.exr", colorspace="aces2065-1")
    exr.run(tmp_path, [node("write", keep=again, colorspace="acescg", file="kept.exr")])
    tags = {it.attributes["name"]: it.attributes["colorInteropID"] for it in exr.load(tmp_path / "kept.exr")}
    assert tags == {"rgba": "lin_ap1_scene", "diffuse": "lin_ap1_scene", "N": "data"}


def test_picked_data_is_never_converted(tmp_path):
    picked = node("layer", node("read", file=save(tmp_path / "cg.exr"), colorspace="acescg"), pick="N")
    shown = node("display", node("colorspace", picked, to="acescct"))
    ((got,),) = written(tmp_path, shown, carry=[], colorspace="aces2065-1")
    np.testing.assert_array_equal(rgb(got.channels, ""), rgb(CHANNELS, "N", "XYZ"))
    assert got.attributes["colorInteropID"] == "data"


KINDS = {
    "color": "diffuse_direct ViewLayer.DiffCol RGBA_key albedo AO light_p Depth_pass.GlossInd "
    "diffuse_forward shadow emission Cd volume_indirect",
    "data": "N Pref P_world ViewLayer.Normal worldPositions VRayZDepth motionvector ViewLayer.Vector UV "
    "ViewLayer.IndexOB ObjectID crypto_object00 ViewLayer.CryptoAsset01 puzzleMatte1 MultiMatte shadow_matte",
}


def test_the_guess_follows_renderers_names_and_info_shows_it(tmp_path):
    planes = noise(*"RGBA") | layer("foo", "uv") | layer("grey", "Y") | noise("Z")
    for name in " ".join(KINDS.values()).split():
        planes |= layer(name, "RGB")
    path = exr.save(tmp_path / "cg.exr", Part(planes))
    said = {
        it["name"]: it["kind"]
        for it in json.loads(prism("info", path, "--json").stdout)["parts"][0]["layers"]
    }
    expected = {name: kind for kind, names in KINDS.items() for name in names.split()}
    assert said == expected | {"rgba": "color", "grey": "color", "foo": "data", "Z": "data"}
    assert "    Pref: B, G, R (half), data\n" in prism("info", path).stdout


def test_a_comp_overrules_the_guess(tmp_path):
    cg = node("read", file=save(tmp_path / "cg.exr"), data="diff*", color="mattes")
    ((got,),) = written(tmp_path, node("exposure", cg, stops=1, apply_to="all"))
    for name, factor in ("diffuse", 1), ("mattes", 2):
        np.testing.assert_array_equal(rgb(got.channels, name), rgb(CHANNELS, name) * factor)


@pytest.mark.parametrize("name", ["View.Combined", "beauty", "C", "Ci", "FinalImage", "RGBA"])
def test_the_beauty_goes_by_any_renderers_name(tmp_path, name):
    beauty = layer(name)
    path = exr.save(tmp_path / "cg.exr", Part(layer("Albedo", "RGB") | beauty | layer("View.DiffCol", "RGB")))
    got = render(tmp_path, node("read", file=path), "cpu")
    np.testing.assert_array_equal(got.pixels, rgb(beauty, name, "RGBA"))


def test_convert_keeps_sixteen_layers_through_a_node(tmp_path):
    planes = noise(*"RGBA")
    for index in range(15):
        planes |= layer(f"light{index}", "RGB")
    path = exr.save(tmp_path / "in.exr", Part(planes))
    assert not exr.convert(path, tmp_path / "out.EXR", "grade:gain=2")
    exr.assert_same_bits(
        exr.load(tmp_path / "out.EXR")[0].channels, planes | {it: planes[it] * 2 for it in "RGB"}
    )
    for step, count in ("write:carry=[light1*]", 4 + 18), ("read:layer=light3", 4):
        exr.convert(path, tmp_path / "some.exr", step)
        assert len(exr.load(tmp_path / "some.exr")[0].channels) == count


def test_parts(tmp_path):
    display = (0, 0, 7, 5)
    parts = [
        Part(noise(*"RGBA"), (0, 0), display, {"name": "beauty"}),
        Part(noise(*"RGB", seed=1), (2, 1), display, {"name": "diffuse", "note": "its own"}),
        Part(noise(*"XYZ", dtype=np.float32), (0, 0), display, {"name": "N"}),
        Part(noise("Z", dtype=np.float32), (0, 0), display, {"name": "depth"}),
    ]
    path = exr.save(tmp_path / "in.exr", *parts)
    exr.convert(path, tmp_path / "same.exr", "exposure")
    same = exr.load(tmp_path / "same.exr")
    exr.assert_same_parts(same, parts)
    assert [it.attributes["name"] for it in same] == ["beauty", "diffuse", "N", "depth"]
    assert [it.attributes.get("note") for it in same] == [None, "its own", None, None]

    ((one,),) = written(tmp_path, node("read", file=path))
    assert one.channels.keys() == {*"RGBAZ", *(f"diffuse.{it}" for it in "RGB"), *(f"N.{it}" for it in "XYZ")}
    np.testing.assert_array_equal(rgb(one.channels, "diffuse")[1:, 2:], rgb(parts[1].channels, ""))
    (each,) = written(tmp_path, node("read", file=save(tmp_path / "cg.exr")), parts="layers")
    assert [it.attributes["name"] for it in each] == ["rgba", "N", "Z", "diffuse", "id", "mattes", "spec"]
    exr.assert_same_bits({name: it for part in each for name, it in part.channels.items()}, CHANNELS)


def test_layers_with_more_than_four_channels_or_mixed_types(tmp_path):
    planes = (
        noise(*"RGBA") | layer("hero", ["red", "green", "blue", "alpha", "Z", "mask"]) | layer("v", "abcdef")
    )
    planes |= layer("mixed", "RB") | layer("mixed", "G", dtype=np.float32)
    cg = node("flip", node("flip", node("read", file=exr.save(tmp_path / "in.exr", Part(planes)))))
    ((every,),), ((hero,),) = written(tmp_path, cg), written(tmp_path, cg, carry="hero")
    exr.assert_same_bits(every.channels, planes)
    assert sum(name.startswith("hero.") for name in hero.channels) == 6 == len(hero.channels) - 4


def test_depth_and_lossy_compression_spare_carried_data(tmp_path):
    cg = node("read", file=save(tmp_path / "cg.exr"))
    said = exr.run(
        tmp_path, [node("write", cg, carry="all", file="out.exr", depth="float", compression="dwaa")]
    )
    got = exr.load(tmp_path / "out.exr")[0].channels
    assert "'N.Y' holds" in said and (got["diffuse.R"].dtype, got["mattes.R"].dtype) == (
        np.float32,
        np.float16,
    )
    exr.assert_same_bits({it: got[it] for it in DATA}, {it: CHANNELS[it] for it in DATA})


REAL = ["cryptomatte/multichannel.exr", "cryptomatte/special_chars.exr", "elements/multipart.0001.exr"]


@pytest.mark.parametrize("name", REAL)
def test_real_renders_through_grade_transform_and_reformat(corpus, tmp_path, backend, name):
    """A move by whole pixels and a `nearest` shrink by 3 keep each pixel, so OpenImageIO can say which."""
    path = corpus / "exr" / name
    parts = exr.load(path)
    _, _, width, height = parts[0].display
    size = [width // 3, height // 3]
    steps = ["grade:gain=2", f"crop:box={[0, 0, size[0] * 3, size[1] * 3]},reformat=true"]
    steps += ["transform:translate=[3,6]", f"reformat:size={size},mode=distort,filter=nearest"]
    memory = "96M" if "multichannel" in name else "6M"
    prism("convert", path, tmp_path / "out.exr", *steps, "--backend", backend, "--memory", memory)
    results = exr.load(tmp_path / "out.exr")
    assert len(results) == len(parts)
    for index, got in enumerate(results):
        part = next(it for it in parts if it.attributes.get("name") == got.attributes.get("name"))
        assert got.channels.keys() == part.channels.keys()
        for channel, plane in part.channels.items():
            whole = Picture(np.dstack([plane]), part.origin).on((0, 0, size[0] * 3, size[1] * 3))[
                1::3, 1::3, 0
            ]
            ours = Picture(np.dstack([got.channels[channel]]), got.origin).on(
                (1, 2, size[0] + 1, size[1] + 2)
            )
            assert got.channels[channel].dtype == plane.dtype
            np.testing.assert_array_equal(
                ours[..., 0], whole * (2 if index == 0 and channel in "RGB" else 1), channel
            )
