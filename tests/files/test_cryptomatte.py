"""The cryptomatte node."""

import json
from fnmatch import fnmatchcase

import numpy as np
import pytest

from files import exr
from files.exr import Part
from support.harness import node, render, render_all
from support.picture import Picture, assert_same

IDS = {"tree1": 0x3F123456, "tree2": 0xC2345678, "rock [big], é": 0x01ABCDEF, "tree*": 0x7E000001}
MANIFEST = json.dumps({name: f"{value:08x}" for name, value in IDS.items()} | {"sky": "7f800001"})
SIZE, ORIGIN, DISPLAY = (9, 150), (3, -7), (0, 0, 16, 140)


def ranks(name, seed=0):
    """Three layers of two pairs. The hash of `sky` would be a NaN, so pixels hold it with a bit flipped."""
    random, channels = np.random.default_rng(seed), {}
    values = np.array([*IDS.values(), 0x7F000001, 0], np.uint32)
    ids = random.permuted(np.broadcast_to(values, (*SIZE[::-1], 6)), axis=-1).view(np.float32)
    for rank in range(6):
        id_name, coverage_name = (f"{name}{rank // 2:02}.{it}" for it in ("RG", "BA")[rank % 2])
        channels |= {
            id_name: ids[..., rank],
            coverage_name: random.uniform(0, 1 / 6, SIZE[::-1]).astype(np.float32),
        }
    return channels


def raw_id(bits):
    """As Nuke's gizmo lists it."""
    return f"<{float(np.uint32(bits).view(np.float32)):.12g}>"


def attributes(name, key="abc1234", **fields):
    return {f"cryptomatte/{key}/{field}": value for field, value in ({"name": name} | fields).items()}


def coverage(channels, name, ids):
    total = 0
    for rank in range(6):
        id_name, coverage_name = (f"{name}{rank // 2:02}.{it}" for it in ("RG", "BA")[rank % 2])
        total += np.isin(channels[id_name].view(np.uint32), ids) * channels[coverage_name].astype(np.float64)
    return np.repeat(total[..., None], 4, -1)


def expected(channels, name, ids):
    return Picture(coverage(channels, name, ids), ORIGIN, DISPLAY[2:])


@pytest.fixture
def read(tmp_path):
    """Of a file with two Cryptomattes, and no colour to show."""
    both = attributes("Object", manifest=MANIFEST) | attributes(
        "Material", "def5678", manif_file="more/names.json"
    )
    exr.save(tmp_path / "in.exr", Part(ranks("Object") | ranks("Material", 1), ORIGIN, DISPLAY, both))
    return node("read", file="in.exr")


def test_names_and_wildcards(tmp_path, read, backend):
    wanted = [
        ("tree1", [IDS["tree1"]]),
        ("tree*", [IDS["tree*"]]),
        (["tree[0-9]", "tree1"], [IDS["tree1"], IDS["tree2"]]),
        (["rock [big], é", "s?y"], [IDS["rock [big], é"], 0x7F000001]),
        ("rock*, ?", [IDS["rock [big], é"]]),
        ("* [éè]", [IDS["rock [big], é"]]),
        ([raw_id(IDS["tree2"]), raw_id(IDS["rock [big], é"])], [IDS["tree2"], IDS["rock [big], é"]]),
    ]
    nodes = [node("cryptomatte", read, layer="Object", names=names) for names, _ in wanted]
    for got, (_, ids) in zip(render_all(tmp_path, nodes, backend, precision="float"), wanted, strict=True):
        assert_same(got, expected(ranks("Object"), "Object", ids))


def test_a_sidecar_manifest(tmp_path, read):
    (tmp_path / "more").mkdir()
    (tmp_path / "more/names.json").write_text(MANIFEST + "\r\n", encoding="utf-8-sig")
    got = render(tmp_path, node("cryptomatte", read, layer="Material", names="tree2"), "cpu")
    assert_same(got, expected(ranks("Material", 1), "Material", [IDS["tree2"]]))


def test_ranks_in_parts_of_their_own(tmp_path):
    channels = ranks("Object")
    parts = [
        Part({it: channels[f"{name}.{it}"] for it in "RGBA"}, ORIGIN, DISPLAY, {"name": name})
        for name in ("Object00", "Object01", "Object02")
    ]
    parts[1].attributes |= attributes("Object", manifest=MANIFEST)
    read = node("read", file=exr.save(tmp_path / "in.exr", *parts))
    got = render(tmp_path, node("cryptomatte", read, names=["tree1", "cloud"], unmatched="ignore"), "cpu")
    assert_same(got, expected(channels, "Object", [IDS["tree1"]]))


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"layer": "Object", "names": "tree3"}, "'tree3' matches nothing in Cryptomatte 'Object'"),
        ({"layer": "Object", "names": ["tree1", "skie"]}, "did you mean 'sky'?"),
        ({"names": "tree1"}, "set `layer` to one of Object, Material"),
        ({"layer": "Objects", "names": "tree1"}, "no Cryptomatte 'Objects'"),
        ({"layer": "Material", "names": "tree1"}, "more/names.json: No such file"),
    ],
)
def test_errors_give_their_place(tmp_path, read, keys, words):
    said = exr.run(tmp_path, [node("write", node("cryptomatte", read, **keys), file="out.exr")], status=1)
    assert words in said and "comp.json:" in said and "node 'n1'" in said


def test_real_renders(corpus, tmp_path):
    for file, name, wanted in (
        ("multichannel", "crypto_object", "*instances:1*"),
        ("special_chars", "special_chars", "*и*"),
    ):
        path = corpus / "exr/cryptomatte" / f"{file}.exr"
        (part,) = exr.load(path)
        key = next(key for key, value in part.attributes.items() if key.endswith("/name") and value == name)
        manifest = json.loads(part.attributes[key.removesuffix("name") + "manifest"])
        ids = [int(value, 16) for it, value in manifest.items() if fnmatchcase(it, wanted)]
        channels = {
            f"{it.rpartition('.')[0]}.{it.rpartition('.')[2][0].upper()}": plane
            for it, plane in part.channels.items()
        }
        got = render(tmp_path, node("cryptomatte", node("read", file=path), layer=name, names=wanted), "cpu")
        assert got.pixels.max() > 0.99
        assert_same(got, Picture(coverage(channels, name, ids)))


def test_a_matte_is_picked_after_a_move(tmp_path, read, backend):
    moved = node("time_offset", node("transform", read, translate=[2.25, -3]), offset=1)
    got = render(
        tmp_path, node("cryptomatte", moved, layer="Object", names="tree?"), backend, precision="half"
    )
    trees = coverage(ranks("Object"), "Object", [IDS["tree1"], IDS["tree2"], IDS["tree*"]])
    assert_same(got, Picture(trees, (ORIGIN[0] + 2, ORIGIN[1] - 3), DISPLAY[2:]))


def test_without_a_manifest_names_are_hashed(tmp_path):
    hashes = {"torus": 0xF19C73FD, "balloon_hero": 0x79887ECE, "balloon_mid": 0xF1FE9CB2}
    ids = np.array([list(hashes.values())], np.uint32).view(np.float32)
    pairs = {"Object00.R": ids, "Object00.G": ids * 0 + 0.75, "Object00.B": ids * 0, "Object00.A": ids * 0}
    read = node("read", file=exr.save(tmp_path / "in.exr", Part(pairs, attributes=attributes("Object"))))
    mattes = render_all(tmp_path, [node("cryptomatte", read, names=name) for name in hashes], "cpu")
    assert [it.pixels[0, :, 3].tolist() for it in mattes] == (0.75 * np.eye(len(hashes))).tolist()
    by_id = render(tmp_path, node("cryptomatte", read, names=raw_id(hashes["torus"])), "cpu")
    assert by_id.pixels[0, :, 3].tolist() == [0.75, 0, 0]
    wildcard = node("write", node("cryptomatte", read, names="tor*"), file="out.exr")
    assert "has no manifest, so the wildcard 'tor*'" in exr.run(tmp_path, [wildcard], status=1)


@pytest.mark.parametrize("steps", [[], ["flip", "flip"]], ids=["copied", "through nodes"])
def test_a_sidecar_manifest_follows_a_converted_file(tmp_path, read, steps):
    paths = tmp_path / "in.exr", tmp_path / "elsewhere/out.exr"
    assert "more/names.json cannot be read" in exr.convert(*paths, *steps)
    (tmp_path / "more").mkdir()
    (tmp_path / "more/names.json").write_text(MANIFEST)
    assert not exr.convert(*paths, *steps)
    (tmp_path / "more/names.json").unlink()
    got = render(
        tmp_path, node("cryptomatte", node("read", file=paths[1]), layer="Material", names="*2"), "cpu"
    )
    assert_same(got, expected(ranks("Material", 1), "Material", [IDS["tree2"]]))
