"""A list gives the same shots however it was saved, and a cell's text stays text."""

import json

import numpy as np
import pytest

from shots.lists import COMP, TEXTS, outputs, prepare, refused, report, run, save_rows
from support.comps import save
from support.harness import prism
from support.picture import flat, load

NOTE = 'a, b; "c"\nd'
QUOTED = '"a, b; ""c""\nd"'
CLEAN = f"shot,frames,gain,note\n010,1-2,0.5,{QUOTED}\n020,7,,\n"
SEMICOLONS = f"shot;frames;gain;note\n010;1-2;0.5;{QUOTED}\n020;7;;\n"
OBJECTS = [
    {"shot": "010", "frames": "1-2", "gain": 0.5, "note": NOTE},
    {"shot": "020", "frames": 7, "gain": None},
]
FORMS = {
    "clean": CLEAN,
    "excel": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "no last line break": CLEAN.rstrip(),
    "semicolons": SEMICOLONS,
    "tabs": f"shot\tframes\tgain\tnote\n010\t1-2\t0.5\t{QUOTED}\n020\t7\t\t\n",
    "sep line": "\ufeffsep=;\r\n" + SEMICOLONS,
    "sep line with a bar": f'"sep=|"\nshot|frames|gain|note\n010|1-2|0.5|{QUOTED}\n020|7\n',
    "all quoted": f'"shot";"frames";"gain";"note"\n"010";"1-2";"0.5";{QUOTED}\n"020";"7";"";""\n',
    "empty cells": f"\n;;;;\n;shot;frames;gain;note;;\n;010;1-2;0.5;{QUOTED};;\n \n;020;7;;;;\n;;;;;\n",
    "padded": f'shot , " frames ",gain\t, note\n010  , 1-2, 0.5, {QUOTED} \n020  , 7, ,\n',
    "case and order": f'Note,"x-who, when",FRAMES,Gain,Shot\n{QUOTED},me,1-2,0.5,010\n,you,7,,020\n,total\n',
    "json": json.dumps(OBJECTS),
    "json from windows": "\ufeff" + json.dumps(OBJECTS, indent="\t").replace("\n", "\r\n"),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_shots(tmp_path, form):
    prepare(tmp_path, FORMS[form])
    run(tmp_path, "render", "--report=report.json")
    assert outputs(tmp_path) == {
        "010.1.exr": (NOTE, 0.5),
        "010.2.exr": (NOTE, 0.5),
        "020.7.exr": ("no note", 1),
    }
    assert [it["name"] for it in report(tmp_path)["shots"]] == ["010", "020"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            "shot,note\na,café\n".encode("cp1252"),
            'shots.csv is not UTF-8 text; in the spreadsheet, save it as "CSV UTF-8"',
        ),
        ("shot\na\n".encode("utf-16"), "not UTF-8"),
        ("shot\na\n".encode("utf-16-le"), "not UTF-8"),
        ("", "shots.csv has no shots"),
        ("shot,note\n,\n", "shots.csv has no shots"),
        ("[]", "shots.csv has no shots"),
        (
            "shot,gian\na,1\n",
            "shots.csv:1: the comp has no variable for the column 'gian'; did you mean 'gain'?",
        ),
        (
            "Reel one dailies\nshot\na\n",
            "the first row names the columns, which are among shot, note, gain, tint, frames",
        ),
        ("shot,note, Shot\na,,\n", "shots.csv:1: the column 'shot' is there twice"),
        (
            'shot,note\na,"x\ny"\nb,"open\nc,z\n',
            "shots.csv:4: a cell opens with a quote that is never closed",
        ),
        ('shot,note\na,"Hero" shot\n', "shots.csv:2: a cell goes on after its closing quote"),
        (
            '[{"shot": "a"},\n{"shot": "b", "nose": 1}]',
            "shots.csv:2: the comp has no variable for the column 'nose'",
        ),
        ('[{"shot": "a", "shot": "b"}]', "'shot' is repeated"),
        ('[{"shot": "a", "SHOT": "b"}]', "the column 'shot' is there twice"),
        ('{"shot": "a"}', "expected a list of shots"),
        ('["a"]', "expected a shot"),
        pytest.param("shot\n" + "a\n" * 10001, "more shots than the limit of 10000", id="too long"),
    ],
)
def test_a_list_that_cannot_be_read_says_why(tmp_path, text, cause):
    prepare(tmp_path, text)
    assert cause in refused(tmp_path)


def test_a_cell_reaches_metadata_and_the_names_of_files_as_typed(tmp_path):
    save(tmp_path, COMP)
    save_rows(tmp_path, ["shot", "note", "frames"], *([it, it, "3"] for it in TEXTS))
    run(tmp_path, "render")
    assert outputs(tmp_path) == {f"{it}.3.exr": (it, 1) for it in TEXTS}


def test_a_cell_reaches_a_burn_in_as_typed(tmp_path):
    """The reference has the text in the comp itself, where $$ is the only escape."""
    label = {"type": "text", "font_size": 12}
    nodes = {
        "label": label | {"text": "${note}"},
        "out": {"type": "write", "in": "label", "file": "${shot}.exr"},
    }
    save(tmp_path, json.dumps({"size": [160, 20], "vars": {"shot": None, "note": None}, "nodes": nodes}))
    save_rows(tmp_path, ["shot", "note"], *enumerate(TEXTS))
    run(tmp_path, "render")
    nodes = {}
    for number, text in enumerate(TEXTS):
        nodes[f"label{number}"] = label | {"text": text.replace("$", "$$")}
        nodes[f"out{number}"] = {"type": "write", "in": f"label{number}", "file": f"typed{number}.exr"}
    prism("render", save(tmp_path, json.dumps({"size": [160, 20], "nodes": nodes})), "--backend=cpu")
    for number, text in enumerate(TEXTS):
        got, typed = (load(tmp_path / f"{it}{number}.exr").pixels for it in ("", "typed"))
        assert got.any() and np.array_equal(got, typed), text


def test_frame_marks_in_a_cell_do_not_make_a_still_or_a_movie_a_sequence(tmp_path):
    names = ["take#2", "%04d", "$F4"]
    save(
        tmp_path,
        'vars: {to: null}\nnodes: {it: {type: input}, out: {type: write, in: it, file: "${to}"}}\noutput: it',
        "w.yaml",
    )
    save(
        tmp_path,
        """vars: {shot: null, base: "out/${shot}_v1"}
nodes:
  plate: {type: read, file: "${shot}.exr"}
  still: {type: write, in: plate, file: "${base}.exr"}
  movie: {type: write, in: plate, file: "${base}.mov"}
  inner: {type: include, file: w.yaml, it: plate, vars: {to: "out/${shot}.png"}}
""",
    )
    for name in names:
        flat((0.5, 0.5, 0.5, 1), (0, 0, 16, 16)).save(tmp_path / "plate.exr").rename(tmp_path / f"{name}.exr")
    flat((0.25, 0.5, 0.5, 1), (0, 0, 16, 16)).save(tmp_path / "gone1.exr")
    save_rows(tmp_path, ["shot"], *([it] for it in [*names, "gone#"]))
    said = run(tmp_path, "render", "--write=still", "--write=movie", "--write=inner.out", status=1).stderr
    assert "cannot read gone#.exr: No such file" in said
    expected = {it + end for it in names for end in ("_v1.exr", "_v1.mov", ".png")}
    assert {it.name for it in tmp_path.glob("out/*")} == expected


def test_a_cell_never_takes_the_place_of_the_comps_frame_marks(tmp_path):
    prepare(tmp_path, "shot\ntake#2\n", COMP.replace("${shot}.#", "#.${shot}"))
    assert "write the frame as ${frame:04}" in run(tmp_path, "render", status=2).stderr
    save(tmp_path, COMP.replace("${shot}.#", "${frame:04}.${shot}"))
    run(tmp_path, "render")
    assert list(outputs(tmp_path)) == ["0001.take#2.exr"]


def test_a_cell_may_name_a_whole_sequence_beside_the_list(tmp_path):
    comp = COMP.replace('constant, color: "${tint}"', 'read, file: "${plate}"')
    save(tmp_path, comp.replace("vars: {", "vars: {plate: null, "))
    save(tmp_path, "shot,plate\na,in.####.exr\n", "lists/shots.csv")
    for frame in (4, 5):
        flat((frame, 0, 0, 1), (0, 0, 2, 2)).save(tmp_path / f"lists/in.000{frame}.exr")
    run(tmp_path, "render", shots="lists/shots.csv")
    assert outputs(tmp_path) == {"a.4.exr": ("no note", 4), "a.5.exr": ("no note", 5)}


@pytest.mark.parametrize(
    "text",
    [
        'shot,gain,note,tint\n1.10,010,010,\n1e3,1e3," a ","[0.5, 1, 1]"\n',
        """[{"shot": 1.10, "gain": "010", "note": "010"},
            {"shot": 1e3, "gain": 1e3, "note": " a ", "tint": [0.5, 1, 1]}]""",
    ],
)
def test_a_cell_is_a_number_where_the_comp_takes_one(tmp_path, text):
    prepare(tmp_path, text)
    run(tmp_path, "render")
    assert outputs(tmp_path) == {"1.10.1.exr": ("010", 10), "1e3.1.exr": (" a ", 500)}


def test_the_command_line_overrides_a_cell_and_a_cell_the_comp(tmp_path):
    prepare(tmp_path, "shot,frames,gain\na,2,3\nb,,\n", COMP + "frames: 9\n")
    for options, expected in [
        ([], {"a.2.exr": 3, "b.9.exr": 1}),
        (["--frames=5", "--var=gain=4"], {"a.5.exr": 4, "b.5.exr": 4}),
        (["--set=frames=6"], {"a.6.exr": 3, "b.6.exr": 1}),
    ]:
        run(tmp_path, "render", *options)
        assert {name: red for name, (_, red) in outputs(tmp_path).items()} == expected
        for name in expected:
            (tmp_path / "out" / name).unlink()


def test_the_frames_column_is_also_a_variable_if_the_comp_has_one(tmp_path):
    prepare(
        tmp_path,
        "shot,frames\na,2-3\n",
        COMP.replace("note: no", "frames: no").replace("${note}", "${frames}"),
    )
    run(tmp_path, "render")
    assert outputs(tmp_path) == {"a.2.exr": ("2-3", 1), "a.3.exr": ("2-3", 1)}


def test_the_list_or_the_comp_may_come_down_a_pipe(tmp_path):
    prepare(tmp_path, "shot\na\nb\n")
    run(tmp_path, "render", shots="-", input="shot\nc\n")
    prism("render", "-", "--shots=shots.csv", "--backend=cpu", input=COMP, cwd=tmp_path)
    assert set(outputs(tmp_path)) == {"a.1.exr", "b.1.exr", "c.1.exr"}
    assert "both be standard input" in prism("render", "-", "--shots=-", input="", status=2).stderr
