"""Single edits, against the text that a person would have typed."""

import json
import os
import re

import pytest

from document.documents import RefusedError, values_of

COMP = """\
# Shot 10
prism: 1
output: warm
nodes:
  plate: {type: constant, color: [1.0, 0.50, 0]}   # a stand-in

  # Softer by the end.
  soft:
    type: blur
    in: plate
    radius: {keys: {1: 0, 50: 30}}
  warm:  {type: grade, in: soft, gain: "2"}
  sky:
    type: ramp
    stops:
      - at: 0   # dawn
        color: 1
      - {at: 1, color: 0}
  pick:  {type: switch, in: [plate, soft, warm]}
x-layout:
  nodes:
    soft: [10, 20]
"""

# An edit, and then pairs of what it replaces in the text and by what.
EDITS = [
    (("set", "plate", "color", "[1, 0.5, 0.25]"), "0.50, 0]", "0.50, 0.25]"),
    (("set", "plate", "color.+3", "1"), "0.50, 0]", "0.50, 0, 1]"),
    (("set", "plate", "COLOR", None), ", color: [1.0, 0.50, 0]", ""),
    (("set", "warm", "gain", "3"), '"2"', '"3"'),
    (("set", "warm", "mix", "{expr: frame / 2}"), '"2"}', '"2", mix: {expr: "frame / 2"}}'),
    (("set", "soft", "radius.keys.10.5", "7"), "0, 50", "0, 10.5: 7, 50"),
    (("set", "soft", "radius.keys.50.0", "7"), "50: 30", "50: 7"),
    (("set", "soft", "radius.keys.1", None), "1: 0, ", ""),
    (("set", "soft", "edge", "black"), "30}}\n", "30}}\n    edge: black\n"),
    (("set", "sky", "stops.0", None), "      - at: 0   # dawn\n        color: 1\n", ""),
    (
        ("set", "sky", "stops.+0", "{at: 0.1, color: 2}"),
        "- at: 0",
        "- at: 0.1\n        color: 2\n      - at: 0",
    ),
    (("set", "sky", "stops.1.at", "0.5"), "at: 1,", "at: 0.5,"),
    (("set_text", None, 'x-layout."a.b"', "$5: #1"), "20]\n", '20]\n  a.b: "$$5: #1"\n'),
    (("connect", None, "pick", "in.1"), "plate, soft, warm", "plate, warm"),
    (("connect", "sky", "pick", "in.3"), "soft, warm]", "soft, warm, sky]"),
    (("connect", "sky", "soft", "mask"), "30}}\n", "30}}\n    mask: sky\n"),
    (("add", None, "{type: blur, in: sky}"), "warm]}\n", "warm]}\n  blur1: {type: blur, in: sky}\n"),
    (("rename", "soft", "haze"), "soft:", "haze:", " soft,", " haze,"),
    (
        ("remove", "warm"),
        *("output: warm\n", "", '  warm:  {type: grade, in: soft, gain: "2"}\n', "", ", warm]", "]"),
    ),
]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_an_edit_changes_only_its_own_text(document, newline):
    for edit, *pairs in EDITS:
        wanted = COMP
        for old, new in zip(pairs[::2], pairs[1::2], strict=True):
            wanted = wanted.replace(old, new)
        document.open(None, COMP.replace("\n", newline))
        document.call(*edit)
        assert document.text() == wanted.replace("\n", newline), edit


def test_a_comp_is_built_from_nothing(document):
    document.open()
    assert document.facts() == {} and document.state() == "0 0 0"
    document.add("plate", "{type: read}")
    document.set_text("plate", "file", "a b.####.exr")
    document.add("out", "{type: write, file: out.exr}")
    document.connect("plate", "out", "in")
    document.connect("plate", "out", "layers.raw")
    document.set(None, "x-layout.nodes.out", "[0, 40]")
    assert document.text() == (
        'prism: 1\nnodes:\n  plate: {type: read, file: "a b.####.exr"}\n'
        "  out: {type: write, file: out.exr, in: plate, layers: {raw: plate}}\n"
        "x-layout:\n  nodes:\n    out: [0, 40]\n"
    )
    assert document.get(None, "x-layout") == "{nodes={out=[0 40]}}" and not document.get("out", "mask")


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (("set", "soft", "radius", "-1"), "2 node 'soft': radius: -1 is out of range"),
        (("set", "soft", "raduis", "1"), "did you mean 'radius'"),
        (("set", "sotf", "radius", "1"), "did you mean 'soft'"),
        (("set", "soft", "radius", "[1"), "radius: not valid YAML"),
        (("set", "sky", "stops.5.at", "1"), "it has 2, counted from 0"),
        (("set", "look.soft", "radius", "1"), "an included file"),
        (("set", None, "fps", "0"), "fps: expected a rate"),
        (("set", None, "output", "wram"), "did you mean 'warm'"),
        (("set", None, "nodes.soft", None), "one by one"),
        (("set_text", "soft", "mask_layer", b"\xff"), "UTF-8"),
        (("connect", "pick", "soft", "in"), "5 .*cycle: soft -> (warm -> )?pick -> soft"),
        (("connect", "plaet", "soft", "in"), "did you mean 'plate'"),
        (("connect", "plate", "soft", "radius"), "no input 'radius'"),
        (("connect", "plate", "pick", "in"), "like 'in.0'"),
        (("add", "soft", "{type: blur}"), "'soft' already"),
        (("add", "new", "{type: blurr}"), "did you mean 'blur'"),
        (("rename", "soft", "a.b"), "cannot hold a '.'"),
        (("rename", "soft", "<<"), "is not <<"),
        (("paste", "hello"), "expected a comp"),
        (("set", None, "x-deep", "[" * 64 + "]" * 64), "6 .*nested deeper"),
        (("set", None, "x-" + "a." * 99999, "1"), "6 .*more parts"),
        (("undo",), "3 there is nothing to undo"),
        (("end",), "3 no group"),
        (("save",), "needs a path"),
    ],
)
def test_a_wrong_edit_is_refused_and_changes_nothing(document, edit, message):
    document.open(None, COMP)
    with pytest.raises(RefusedError, match=message):
        document.call(*edit)
    assert (document.text(), document.state()) == (COMP, "1 0 0")


def test_an_edit_leaves_the_values_that_shared_its_anchor(document):
    text = "nodes:\n  a: &a {type: constant, color: &c [1, 0, 0]}\n  b: {<<: *a, size: 4}\n"
    text += "  c: {type: grade, in: &from b, mask: *from, gain: *c}\n"
    for edit, *pairs in [
        (("set", "b", "color", "2"), "4}", "4, color: 2}"),
        (("set", "c", "gain.1", "2"), "*c", "[1, 2, 0]"),
        (("rename", "b", "d"), " b", " d"),
        (("set", "b", "color", None), "<<: *a, size: 4", "size: 4, type: constant"),
        (
            ("set", "a", "color.0", "2"),
            *(
                "[1,",
                "[2,",
                "*c",
                "[1, 0, 0]",
                "<<: *a, size: 4",
                "size: 4, type: constant, color: [1, 0, 0]",
            ),
        ),
    ]:
        wanted = text
        for old, new in zip(pairs[::2], pairs[1::2], strict=True):
            wanted = wanted.replace(old, new)
        document.open(None, text)
        document.call(*edit)
        assert document.text() == wanted


@pytest.mark.parametrize(
    "text",
    [
        "x-a:\n  k: |\n    ends here",
        "x-a:\n  k: |+\n    kept\n  gone: 1\n\n  z: 1\n",
        "x-a:\n  k: |\n    text\n  gone: 1\n    # indented\n",
        "x-a: {k: , gone, new}\n",
        "x-a:\n  new: 4 #5px\n  gone:\n",
        "x-a: {k: 1\n  , gone: 2\n  , z: 3\n  }\n",
        "x-a: !!map &m\n  ? gone\n  : !!str 1\n  k: [a: 1]\n",
    ],
)
def test_rare_spellings_take_edits(document, text):
    wanted = values_of(text)["x-a"] | {"new": "word"}
    wanted.pop("gone", None)
    document.open(None, text)
    document.set(None, "x-a.gone", None)
    document.set(None, "x-a.new", "word")
    assert values_of(document.text())["x-a"] == wanted


def test_a_group_is_one_step_and_can_be_taken_back(document, tmp_path):
    (path := tmp_path / "comp.yaml").write_text(COMP)
    document.open(path)
    for drop, state in [("drop", "0 0 0"), (None, "1 1 0")]:
        document.begin()
        for gain in range(3, 9):
            document.set("warm", "gain", str(gain))
            assert document.facts()["warm", "gain"] == f"{gain} {gain} {gain} 1"
        assert '"8"' in document.text()
        with pytest.raises(RefusedError, match="inside a group"):
            document.undo()
        document.end(drop)
        assert document.state() == state
    document.set("warm", "gain", "8.0")
    document.undo()
    assert (document.text(), document.state()) == (COMP, "0 0 1")
    document.set("warm", "gain", "1")
    assert document.state() == "1 1 0"


def test_a_wrong_node_has_a_problem_and_the_rest_of_the_graph_is_there(document, tmp_path):
    (tmp_path / "inner.yaml").write_text(
        "output: x\nnodes: {in: {type: input}, x: {type: blur, in: in, no: 1}}"
    )
    text = COMP.replace("{keys", "{kees").replace("type: ramp", "type: rump").replace("prism: 1", "fps: fast")
    document.open(tmp_path / "comp.yaml", text)
    document.add("look", "{type: include, file: inner.yaml, in: warm}")
    document.add("lone", "{type: blur}")
    facts = document.facts()
    problems = {node: text for (node, key), text in facts.items() if key == "problem"}
    assert set(problems) == {"", "soft", "sky", "look", "look.x", "lone"}
    assert "comp.yaml:2: fps" in problems[""] and "did you mean 'ramp'" in problems["sky"]
    assert "inner.yaml:2: node 'look.x': unknown key 'no'" in problems["look"]
    assert (facts["soft", "in"], facts["look.in", "in"], facts["warm", "gain"]) == (
        "plate",
        "warm",
        "2 2 2 1",
    )


def test_nodes_are_copied_and_pasted_with_their_wires_links_and_layout(document):
    document.open(None, COMP.replace('"2"', '{expr: "soft.radius + plate.color"}'))
    copied = document.copy("soft", "warm")
    document.paste(copied)
    values = values_of(document.text())
    assert (
        list(values["nodes"])[-2:] == ["soft1", "warm1"]
        and values["nodes"]["soft1"] == values["nodes"]["soft"]
    )
    assert values["nodes"]["warm1"] == {
        "type": "grade",
        "in": "soft1",
        "gain": {"expr": "soft1.radius + plate.color"},
    }
    assert values["x-layout"]["nodes"] == {"soft": ["10", "20"], "soft1": ["10", "20"]}
    document.open()
    document.paste(copied)
    assert not document.get("soft", "in") and document.get("warm", "in") == "soft"


def test_nothing_is_lost_to_an_edit_that_cannot_be_saved(document):
    document.open(None, "nodes: [a]")
    with pytest.raises(RefusedError, match="'nodes' is not a map"):
        document.paste(COMP)
    document.open(None, COMP)
    document.begin()
    document.set("warm", "gain", "3")
    document.set(None, "x-deep", "[" * 64 + "]" * 64)
    with pytest.raises(RefusedError, match="nested deeper"):
        document.text()
    document.set(None, "x-deep", None)
    assert document.text() == COMP.replace('"2"', '"3"')


def test_a_file_that_someone_else_changed_is_not_overwritten_unasked(document, tmp_path):
    path, link = tmp_path / "comp.yaml", tmp_path / "link.yaml"
    path.write_text(COMP)
    path.chmod(0o640)
    link.symlink_to(path)
    document.open(link)
    document.set("warm", "gain", "3")
    before = path.stat()
    path.write_text(theirs := COMP.replace("Shot 10", "Shot 20"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    for name in (None, path):
        with pytest.raises(RefusedError, match=r"3 .*changed by someone else"):
            document.save(name)
    assert path.read_text() == theirs and document.state() == "1 1 0"
    document.save(None, "overwrite")
    assert path.read_text() == COMP.replace('"2"', '"3"') and document.state() == "0 1 0"
    assert link.is_symlink() and path.stat().st_mode & 0o777 == 0o640 and path.stat().st_ino != before.st_ino
    assert sorted(tmp_path.iterdir()) == [path, link]


def test_unsaved_work_comes_back_from_its_text(document, tmp_path):
    (path := tmp_path / "comp.yaml").write_text(COMP)
    document.open(path, work := COMP.replace("blur", "glow"))
    assert document.state() == "1 0 0"
    document.save()
    assert path.read_text() == work


def test_paths_follow_a_comp_into_another_folder(document, tmp_path):
    files = {"a": "in/a.exr", "b": "../b.exr", "c": "/c.exr", "d": "${near}/d.exr", "e": "${far}/e.exr"}
    nodes = {name: {"type": "read", "file": file} for name, file in files.items()}
    text = json.dumps({"vars": {"near": "x", "far": "/x"}, "ocio": "my.ocio", "nodes": nodes})
    document.open(tmp_path / "old$/comp.yaml", text)
    document.remove("a")
    with pytest.raises(RefusedError, match="cannot write"):
        document.save(tmp_path)
    document.save(tmp_path / "new/deep/comp.yaml")
    document.undo()
    values = values_of(document.text())
    moved = {"a": "../../old$$/in/a.exr", "b": "../../b.exr", "d": "../../old$$/${near}/d.exr"}
    assert {name: node["file"] for name, node in values["nodes"].items()} == files | moved
    assert values["ocio"] == "../../old$$/my.ocio"


def test_a_comp_saved_as_json_is_json(document, tmp_path):
    document.open(None, COMP)
    document.save(path := tmp_path / "comp.json")
    assert json.loads(path.read_text(), parse_int=str, parse_float=str) == values_of(COMP)


def test_saving_numbers_takes_all_or_none(document, tmp_path):
    text = "vars: {v: 1}\nnodes:\n  a: {type: constant, color: &c [1.0, 0, 0], size: '${v}'}\n"
    text += "  b: {type: grade, in: a, gain: *c, lift: {expr: frame}, gamma: [1.0, 2, 3]}\n"
    (path := tmp_path / "comp.yaml").write_text(text)
    causes = {"a.size": "variable", "a.color.0": "alias", "b.gain": "alias", "b.lift": "expression"}
    for key, cause in causes.items():
        with pytest.raises(RefusedError, match=f"10 cannot save {re.escape(key)}: .*{cause}"):
            document.save_numbers(path, "b.mix=0.5", f"{key}=2")
    assert path.read_text() == text
    document.save_numbers(path, "b.mix=0.5", "b.gamma=[1, 2, 4]")
    assert path.read_text() == text.replace("3]", "4], mix: 0.5")
