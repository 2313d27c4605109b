"""What the text of a comp means: scalars, anchors, variables, tokens, frames, paths, --set and --var."""

import json
from pathlib import Path

import pytest

from support.comps import OUT, check, color, comp, refusal, rendered, save
from support.harness import prism
from support.picture import flat, load

SAMPLES = Path(__file__).parent / "samples"


def writes(folder, names, *arguments, top="prism: 1", **options):
    nodes = [f"w{i}: {{type: write, in: plate, file: {json.dumps(name)}}}" for i, name in enumerate(names)]
    return set(check(folder, comp(*nodes, top=top), *arguments, **options)["writes"])


def test_a_scalar_is_text_until_its_parameter_gives_it_a_type(tmp_path):
    nodes = ["no: {type: grade, in: plate, gain: '${g}'}", "010: {type: write, in: no, file: '${g}.exr'}"]
    prism("render", save(tmp_path, comp(*nodes, top="vars: {g: 010}")), "--backend=cpu", "--write=010")
    assert color(tmp_path / "010.exr") == [2.5, 5, 1.25, 1]


@pytest.mark.parametrize(
    ("nodes", "expected"),
    [
        (["it: {type: grade, in: plate, gain: 2}"], [0.5, 1, 0.25, 1]),
        (["it: {type: grade, in: plate, gain: [+4, 2., .8e1]}"], [1, 1, 1, 1]),
        (["it: {type: grade, in: plate, gain: [1, 1, 1, 0.5], offset: ~}"], [0.25, 0.5, 0.125, 0.5]),
        (["it: {TYPE: Blend, A: plate, B: plate, Mode: ADD, Bypass: No}"], [0.5, 1, 0.25, 2]),
        (["a: &a {type: grade, in: plate, gain: &g 2}", "it: {in: a, <<: *a, offset: *g}"], [3, 4, 2.5, 1]),
        (["it: {<<: [{gain: 4}, {type: grade, gain: 2}], in: plate}"], [1, 2, 0.5, 1]),
        (["it: {type: grade, in: later, gain: 2}", "later: {type: constant, color: 3}"], [6, 6, 6, 1]),
    ],
)
def test_values_take_their_short_forms(tmp_path, nodes, expected):
    assert rendered(tmp_path, comp(*nodes, OUT)) == expected


@pytest.mark.parametrize(
    ("top", "nodes"),
    [
        ("vars: {<<: {G: 2}, g: 4}", ["it: {type: grade, in: plate, gain: ['${G}', '${g}', 8]}"]),
        (
            "x-a: &a {<<: {G: 2}, g: 4}\nx-b: &b {<<: *a}\nvars: *b",
            ["it: {type: grade, in: plate, gain: ['${G}', '${g}', 8]}"],
        ),
        (
            "prism: 1",
            ["it: {type: grade, in: IT, gain: 2}", "<<: {IT: {type: grade, in: plate, gain: [1, 2, 4]}}"],
        ),
        ("prism: 1", ["vars: &v {<<: {gain: 9}, Gain: [2, 4, 8], type: grade, in: plate}", "it: *v"]),
    ],
    ids=["variables", "anchored variables", "nodes", "keys"],
)
def test_a_merge_tells_names_apart_by_letter_case_but_not_keys(tmp_path, top, nodes):
    assert rendered(tmp_path, comp(*nodes, OUT, top=top)) == [0.5, 2, 1, 1]


def test_a_frame_has_several_spellings(tmp_path):
    names = {
        "a.####.exr": "a.0025.exr",
        "b.#.exr": "b.25.exr",
        "c.@@@.exr": "c.025.exr",
        "d.%04d.exr": "d.0025.exr",
        "e.$F4.exr": "e.0025.exr",
        "f.${frame}.exr": "f.25.exr",
        "${frame:04}/g.exr": "0025/g.exr",
        "${timecode}.exr": "00:00:01:01.exr",
        "$${frame} $$5.exr": "${frame} $5.exr",
    }
    assert writes(tmp_path, names, top="frames: 25") == set(names.values())


@pytest.mark.parametrize(
    ("frames", "expected"),
    [
        ("7", [7]),
        ("1-10x3", [1, 4, 7, 10]),
        ("1-6:2", [1, 3, 5]),
        ("9-10, 1-3,7,2", [1, 2, 3, 7, 9, 10]),
        ("-3--1", [-3, -2, -1]),
        ("0008-0010", [8, 9, 10]),
        ("", [1]),
    ],
)
def test_frame_ranges(tmp_path, frames, expected):
    assert writes(tmp_path, ["a#.exr"], top=f"frames: {frames}") == {f"a{frame}.exr" for frame in expected}


def test_frames_default_to_the_span_of_all_that_is_read(tmp_path):
    for name in ("a.1001", "a.1002", "b.1002", "b.1005"):
        flat(1, (0, 0, 1, 1)).save(tmp_path / f"{name}.exr")
    reads = [f"{name}: {{type: read, file: {name}.####.exr, missing: black}}" for name in "ab"]
    text = comp(*reads, "it: {type: blend, a: a, b: b}", "out: {type: write, in: it, file: o.#.exr}")
    assert check(tmp_path, text)["frames"] == "1001-1005"
    assert check(tmp_path, text, "--set=frames=3")["frames"] == "3"
    assert check(tmp_path, text, "--set=frames=3", "--frames=4")["frames"] == "4"


@pytest.mark.parametrize(
    ("typed", "fps"), [("", 24), ("24000/1001", 24000 / 1001), ("29.97", 30000 / 1001), ("12.5", 12.5)]
)
def test_rates(tmp_path, typed, fps):
    text = comp("it: {type: constant, color: {expr: fps}}", OUT, top=f"fps: {typed}")
    assert rendered(tmp_path, text)[0] == pytest.approx(fps, rel=1e-7)


def test_size_defaults_to_hd(tmp_path):
    rendered(tmp_path, f"nodes:\n  it: {{type: constant}}\n  {OUT}")
    assert load(tmp_path / "out.exr").size == (1920, 1080)


def test_variables_come_from_the_command_line_the_environment_and_each_other(tmp_path):
    top = "vars: {all: '${a}-${b}-${c}', a: , b: {env: SHOW}, c: {env: OCIO, default: 'f${frame}'}}"
    options = {"top": top, "env": {"SHOW": "${a}"}}
    assert writes(tmp_path, ["${all}.exr"], "--var=a=[x=$$", **options) == {"[x=$$-${a}-f1.exr"}
    assert writes(tmp_path, ["${all}.exr"], "--var=a=", "--var=b=1", "--var=b=2", **options) == {"-2-f1.exr"}


def test_a_variable_may_be_a_list_or_a_part_of_an_expression(tmp_path):
    node = "it: {type: grade, in: plate, gain: '${gain}', offset: {expr: '${lift} * frame'}}"
    text = comp(node, OUT, top="vars: {gain: [1, 1, 1], lift: 0}")
    assert rendered(tmp_path, text, "--var=gain=[4, 2, 8]", "--var=lift=2", "--frames=3") == [7, 7, 7, 1]


def test_metadata_of_the_input_can_name_a_file(tmp_path):
    flat(1, (0, 0, 1, 1), metadata={"reel": "A012"}).save(tmp_path / "in.exr")
    text = comp("it: {type: read, file: in.exr}", "out: {type: write, in: it, file: '${meta:reel}.exr'}")
    assert check(tmp_path, text)["writes"] == ["A012.exr"]


def test_paths_start_at_the_comp_or_on_the_command_line_at_the_current_folder(tmp_path):
    names = {"a": "new/a.exr", "b": "b.exr", "c": "${whole}", "d": "${part}/d.exr"}
    nodes = [f"{key}: {{type: write, in: plate, file: '{name}'}}" for key, name in names.items()]
    save(tmp_path, comp(*nodes, top="vars: {whole: , part: }"), "é #1 ${x}/c.yaml")
    given = ["--set=b.file=b.exr", "--var=whole=c.exr", "--var=part=sh010"]
    prism("render", "é #1 ${x}/c.yaml", "--backend=cpu", *given, cwd=tmp_path)
    written = {str(path.relative_to(tmp_path)) for path in tmp_path.rglob("*.exr")}
    assert written == {"é #1 ${x}/new/a.exr", "b.exr", "c.exr", "é #1 ${x}/sh010/d.exr"}


GAINS = comp(
    "first: {type: grade, in: plate, gain: &g [1, 1, 1]}",
    "it: {type: grade, in: first, gain: *g, offset: {keys: {1: 0}}}",
    OUT,
    top="vars: {two: 2}",
)


@pytest.mark.parametrize(
    ("sets", "expected"),
    [
        (["it.gain=[4, 2, 8]"], [1, 1, 1, 1]),
        (["first.gain.0=4"], [1, 0.5, 0.125, 1]),  # what shares its anchor stays as it was
        (["it.GAIN=4", "it.gain=${two}"], [0.5, 1, 0.25, 1]),
        (["it.offset.keys.3=2", "frames=2"], [1.25, 1.5, 1.125, 1]),
        (["plate.color=null", "it.offset={expr: frame}"], [1, 1, 1, 1]),
        (["first.gain=9", "it.in=plate"], [0.25, 0.5, 0.125, 1]),
    ],
)
def test_set_changes_any_part_of_a_node(tmp_path, sets, expected):
    assert rendered(tmp_path, GAINS, *(f"--set={it}" for it in sets)) == expected


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ("--set=it.gain", "expected NODE.KEY=VALUE"),
        ("--set=itt.gain=1", "there is no node 'itt'; did you mean 'it'?"),
        ("--set=it.gian=1", "node 'it': unknown key 'gian'; did you mean 'gain'?"),
        ("--set=it.gain=1,2,3", "or a list in [ ], found '1,2,3'"),
        ("--set=it.gain=[1,", "not valid YAML: did not find expected node content"),
        ("--set=it.gain.5=1", "the list has no item '5'; it has 3, counted from 0"),
        ("--set=it.in.x=1", "'in' has no part 'x'"),
        ("--set=size=1920x1080", "size: expected [WIDTH, HEIGHT], found '1920x1080'"),
        ("--set=size=[0, 1]", "size: 0 is out of range: it is a whole number from 1 to 4194304"),
        ("--set=vars.two=3", "a variable is given with --var NAME=VALUE"),
        ("--set=out.file=a ####.exr", "if it is part of the value, quote it"),
        ("--var=two", "expected NAME=VALUE"),
        ("--var=twoo=1", "the variable 'twoo' is not declared under vars; did you mean 'two'?"),
    ],
)
def test_a_wrong_override_is_blamed_on_its_option(tmp_path, option, cause):
    message = refusal(tmp_path, GAINS, option)
    assert message.startswith(option[:5]) and message.endswith(cause)


SAVED = {
    "clean": lambda text: text.encode(),
    "Notepad": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "PowerShell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "document marks": lambda text: f"%YAML 1.1\n---\n{text}...".encode(),
    "trailing spaces": lambda text: text.replace("}\n", "}  \n").encode(),
}


@pytest.mark.parametrize("way", SAVED)
def test_yaml_means_the_same_however_it_was_saved(tmp_path, way):
    text = (SAMPLES / "shot.yaml").read_text(encoding="utf-8")
    prism("render", save(tmp_path, SAVED[way](text), "SHOT.YML"), "--backend=cpu")
    picture = load(tmp_path / "out/sh010 é.1002.exr")
    assert picture.pixels[0, 0].tolist() == [0.75, 0.75, 0.3125, 1]
    assert picture.metadata["note"] == "Frame 1002 costs $5\n"


@pytest.mark.parametrize("layout", [{}, {"separators": (",", ":")}, {"indent": "\t", "ensure_ascii": False}])
def test_json_from_python_is_a_comp(tmp_path, layout):
    text = json.dumps(json.loads((SAMPLES / "shot.json").read_text(encoding="utf-8")), **layout)
    prism("render", "-", "--backend=cpu", input=text, cwd=tmp_path)
    assert color(tmp_path / "out/sh010 🎬.1002.exr") == [0.5, 0.25, 0.125, 1]
