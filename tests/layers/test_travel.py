"""What each kind of node does with the layers of its input."""

import numpy as np
import pytest

from files import exr
from files.exr import Part, layer, noise
from layers.renders import BIG_ID, SIZE, channels, rgb, save, written
from support import reference
from support.harness import node, render_all, render_report
from support.picture import Picture, assert_same, flat

CHANNELS = channels()
DATA = ["N.X", "N.Y", "N.Z", "Z", "id"]


@pytest.fixture(name="cg")
def render_file(tmp_path):
    return node("read", file=save(tmp_path / "cg.exr"))


def only(planes, names):
    return {name: planes[name] for name in names}


def scaled(names, factor):
    return CHANNELS | {name: CHANNELS[name] * factor for name in names}


def test_colour_nodes_change_the_main_layer_or_those_named(tmp_path, cg, backend):
    diffuse, spec = [f"diffuse.{it}" for it in "RGB"], ["spec.red", "spec.green", "spec.blue"]
    cases = [
        (None, "RGB"),
        (["diff*"], diffuse),
        (["rgba", "SPEC"], [*"RGB", *spec]),
        ("all", [*"RGB", *diffuse, *spec]),
        ("depth", ["Z"]),
    ]
    graded = [node("exposure", cg, stops=1, apply_to=names) for names, _ in cases]
    files = written(tmp_path, *graded, backend=backend, top={"precision": "half"})
    for (got,), (_, changed) in zip(files, cases, strict=True):
        exr.assert_same_bits(got.channels, scaled(changed, 2))


def test_geometry_and_time_move_every_layer(tmp_path, cg, backend):
    moved = node(
        "time_offset", node("flip", node("transform", cg, translate=[3, 2]), direction="both"), offset=4
    )
    cropped = node("crop", cg, box=[2, 1, 9, 6], reformat=True)
    (got,), (cut,) = written(tmp_path, moved, cropped, backend=backend, top={"precision": "half"})
    assert (got.origin, cut.display) == ((-3, -2), (0, 0, 7, 5))
    exr.assert_same_bits(got.channels, {name: it[::-1, ::-1] for name, it in CHANNELS.items()})
    exr.assert_same_bits(cut.channels, {name: it[1:6, 2:9] for name, it in CHANNELS.items()})


def test_resampling_filters_colour_and_never_mixes_data(tmp_path, cg, backend):
    y, x = np.mgrid[: SIZE[1], : SIZE[0]]
    places = Picture(np.stack([(x + 0.9) / SIZE[0], 1 - (y + 0.7) / SIZE[1], x * 0, x * 0], -1))
    moves = [
        lambda it: node("transform", it, rotate=20, scale=1.3, filter="lanczos"),
        lambda it: node("transform", it, translate=[{"expr": "frame * 6"}, 0], motion_blur=True),
        lambda it: node("transform", it, translate=[3, 0], mix=0.6),
        lambda it: node("reformat", it, size=[7, 7], mode="letterbox"),
        lambda it: node("stmap", it, map=places),
        lambda it: node("contact_sheet", [it, it], size=[19, 9]),
    ]
    files = written(tmp_path, *(move(cg) for move in moves), backend=backend)
    alone = [
        move(node("read", file="cg.exr", layer=name)) for move in moves for name in ("diffuse", "mattes")
    ]
    expected = iter(render_all(tmp_path, alone, backend))
    for (got,) in files:
        for name in DATA:
            assert set(got.channels[name].flat) <= {0, *CHANNELS[name].flat}, name
        assert {7, BIG_ID} <= set(got.channels["id"].flat)
        height, width = got.channels["R"].shape
        window = (*got.origin, got.origin[0] + width, got.origin[1] + height)
        for name in ("diffuse", "mattes"):
            np.testing.assert_allclose(rgb(got.channels, name), next(expected).on(window)[..., :3], atol=2e-3)


def test_infinite_depth_survives_a_move(tmp_path, backend):
    far = {
        f"{name}.Z": np.full((5, 7), np.inf, dtype) for name, dtype in (("h", np.float16), ("f", np.float32))
    }
    read = node("read", file=save(tmp_path / "far.exr", noise(*"RGB") | far))
    ((got,),) = written(tmp_path, node("transform", read, translate=0.3), backend=backend)
    assert [np.isinf(got.channels[name]).sum() for name in far] == [35, 35]


def test_a_blend_passes_the_layers_of_b_and_merges_those_named(tmp_path, cg, backend):
    front = {name: it for name, it in channels(1).items() if not name.startswith("spec")} | layer(
        "fog", "RGB", size=SIZE
    )
    a = node("read", file=save(tmp_path / "front.exr", front))
    merges = [node("blend", a=a, b=cg, also_merge=names) for names in (None, "all", ["fog"])]
    (plain,), (every,), (fog,) = written(tmp_path, *merges, backend=backend)
    others = sorted(CHANNELS.keys() - set("RGBA"))
    assert plain.channels.keys() == CHANNELS.keys()
    exr.assert_same_bits(only(plain.channels, others), only(CHANNELS, others))
    exr.assert_same_bits(only(fog.channels, [*others, "fog.G"]), only(front | CHANNELS, [*others, "fog.G"]))

    through, spec = 1 - front["A"][..., None].astype(float), ("spec", ["red", "green", "blue"])
    over = rgb(front, "diffuse") + rgb(CHANNELS, "diffuse") * through
    np.testing.assert_allclose(rgb(every.channels, "diffuse"), over, rtol=1e-3)
    np.testing.assert_allclose(
        rgb(every.channels, *spec), rgb(CHANNELS, *spec) * through, rtol=1e-3, atol=1e-6
    )
    nearer = {name: np.where(front["A"] >= 0.5, front[name], CHANNELS[name]) for name in DATA}
    exr.assert_same_bits(only(every.channels, DATA), nearer)


def test_fades_take_data_from_one_side(tmp_path):
    for frame in (1, 2):
        save(tmp_path / f"cg.{frame}.exr", channels(frame))
    clip = node("read", file="cg.#.exr")
    fades = [
        node("dissolve", [clip, node("frame_hold", clip, frame=2)], which=0.75),
        node("frame_blend", clip, before=0, after=1),
    ]
    files = written(tmp_path, *fades, top={"frames": 1})
    for (got,), share, frame in zip(files, (0.75, 0.5), (2, 1), strict=True):
        mean = rgb(channels(1), "diffuse") * (1 - share) + rgb(channels(2), "diffuse") * share
        np.testing.assert_allclose(rgb(got.channels, "diffuse"), mean, rtol=1e-3)
        exr.assert_same_bits(only(got.channels, DATA), only(channels(frame), DATA))


def test_any_channel_is_a_mask(tmp_path, cg, backend):
    white = flat(1, (0, 0, *SIZE))
    cases = [
        (node("grade", white, gain=0, mask=cg, mask_layer="mattes.G"), 1, CHANNELS["mattes.G"]),
        (
            node("grade", white, gain=0, mask=cg, mask_layer="spec", mask_channel="b"),
            1,
            CHANNELS["spec.blue"],
        ),
        (node("grade", white, gain=0, mask=cg, mask_layer="diffuse"), 1, CHANNELS["diffuse.R"]),
        (node("grade", white, gain=0, mask=cg, mask_layer="diffuse", mask_channel="a"), 1, CHANNELS["A"]),
        (node("grade", cg, gain=0, mask_layer="N.Y"), CHANNELS["R"], CHANNELS["N.Y"]),
    ]
    pictures = render_all(tmp_path, [it for it, _, _ in cases], backend, precision="float")
    for got, (_, red, mask) in zip(pictures, cases, strict=True):
        np.testing.assert_allclose(got.pixels[..., 0], red * (1 - mask.astype(float)), atol=1e-6)


@pytest.mark.parametrize("parts", [1, 2])
def test_a_layer_without_alpha_has_the_beautys(tmp_path, parts, backend):
    alpha = np.array([[0, 0.5, 1]], np.float16)
    beauty = {f"View.Combined.{it}": alpha for it in "RGBA"}
    color = {f"View.DiffCol.{it}": alpha / 2 for it in "RGB"}
    both = [Part(beauty, attributes={"name": "a"}), Part(color, attributes={"name": "b"})]
    cg = node("read", file=exr.save(tmp_path / "cg.exr", *(both if parts == 2 else [Part(beauty | color)])))
    lift = {"lift": 0.05, "unpremult": True}
    results = [
        cg,
        node("grade", node("layer", cg, pick="DiffCol"), **lift),
        node("layer", node("grade", cg, apply_to="View.DiffCol", **lift), pick="diffcol"),
        node("grade", node("read", file="cg.exr", layer="View.DiffCol"), **lift),
    ]
    main, picked, applied, as_in_1_0 = render_all(tmp_path, results, backend, precision="float")
    assert main.pixels[0, :, 0].tolist() == [0, 0.5, 1]
    for got in (picked, applied):
        np.testing.assert_allclose(got.pixels[0, :, ::3], [[0, 0], [0.2625, 0.5], [0.525, 1]], atol=1e-6)
    assert as_in_1_0.pixels[0, 0].tolist() == pytest.approx([0.05, 0.05, 0.05, 1])


def test_only_wanted_layers_are_lowered_and_one_decode_fills_them(tmp_path, cg, backend):
    def loads(picture):
        trace = tmp_path / "trace.json"
        report = render_report(
            tmp_path,
            {"out": node("write", picture, file="out.exr")},
            backend,
            "--trace",
            trace,
            "--codecs=host",
        )
        return trace.read_text().count('"cat":"decode"'), len(report["passes"])

    plain = node("read", file=flat(1, (0, 0, *SIZE)).save(tmp_path / "plain.exr"))
    assert loads(node("transform", cg, rotate=5)) == loads(node("transform", plain, rotate=5))
    spec, diffuse = node("layer", cg, pick="spec"), node("read", file="cg.exr", layer="diffuse")
    assert loads(node("blend", a=spec, b=node("blend", a=diffuse, b=cg)))[0] == 1


def test_a_held_edge_goes_on_without_end(tmp_path, backend):
    plate = Picture(rgb(CHANNELS, "", "RGBA").astype(np.float32))
    held = node("crop", plate, box=[3, 2, 7, 5], outside="hold")
    beyond = flat(0, (-9, -9, 20, 20), SIZE)
    results = [
        held,
        node("blend", a=node("exposure", held), b=beyond),
        node("transform", held, translate=[5, 0]),
    ]
    alone, merged, moved = render_all(tmp_path, results, backend)
    endless = Picture(np.pad(plate.pixels[2:5, 3:7], [(40, 40), (40, 40), (0, 0)], "edge"), (-37, -38), SIZE)
    for got, rect in (alone, alone.display), (merged, beyond.window):
        np.testing.assert_allclose(got.on(rect), endless.on(rect), atol=1e-6)
    np.testing.assert_allclose(moved.on(moved.display), endless.on((-5, 0, 7, 8)), atol=1e-6)


def test_a_contact_sheet_of_layers(tmp_path, cg):
    shown = {"layers": ["rgba", "diffuse", "Z"], "size": [36, 8], "columns": 3}
    sheets = [
        node("contact_sheet", [cg], labels=False, **shown),
        node("contact_sheet", [cg], **shown | {"size": [900, 200]}),
    ]
    bare, labelled = render_all(tmp_path, sheets, "cpu")
    depth = np.stack([CHANNELS["Z"]] * 3, -1)
    np.testing.assert_array_equal(
        bare.pixels[..., :3], np.hstack([rgb(CHANNELS, ""), rgb(CHANNELS, "diffuse"), depth])
    )
    above_the_label, behind_it = labelled.pixels[:170, 600:720, 0], labelled.pixels[180:, 600:620, 0]
    assert above_the_label.min() > 1
    assert behind_it.min() == 0


def test_convert_makes_a_contact_sheet(tmp_path):
    step = "contact_sheet:layers=[diffuse,rgba],size=[24,8],labels=false"
    exr.convert(save(tmp_path / "cg.exr"), tmp_path / "sheet.exr", step)
    (sheet,) = exr.load(tmp_path / "sheet.exr")
    assert sheet.channels.keys() == set("RGBA")
    np.testing.assert_array_equal(
        rgb(sheet.channels, ""), np.hstack([rgb(CHANNELS, "diffuse"), rgb(CHANNELS, "")])
    )


def test_a_missing_frame_is_black_in_every_layer(tmp_path):
    save(tmp_path / "cg.1.exr")
    gap, nothing = (node("read", file=name, missing="black") for name in ("cg.#.exr", "none.#.exr"))
    picked = [
        node("layer", node("blur", it, radius=1, apply_to="spec"), pick="spec") for it in (gap, nothing)
    ]
    for got in render_all(tmp_path, picked, "cpu", frames=2):
        assert not got.pixels.any()


def test_a_blurred_layer_is_as_that_layer_blurred_alone(tmp_path, cg):
    got = render_all(tmp_path, [node("layer", node("blur", cg, radius=2, apply_to="N"), pick="N")], "cpu")[0]
    normals = np.dstack([rgb(CHANNELS, "N", "XYZ"), CHANNELS["A"]])
    assert_same(got, reference.blur(Picture(normals), 2))
