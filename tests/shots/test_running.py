"""Many shots in one run: each ends on its own, and none harms another's files."""

import json
import signal
import subprocess

import numpy as np
import pytest

from shots.lists import COMP, outputs, prepare, refused, report, run, save_rows, statuses
from support.comps import save
from support.harness import BUILD, environment, wait_until
from support.picture import flat

DAILY = """vars: {shot: null, from: "plates/${shot}", to: "dailies/${shot}"}
nodes:
  plate: {type: read, file: "${from}.####.exr"}
  movie: {type: write, in: plate, file: "${to}.mov", colorspace: raw}
"""
COPY = DAILY.replace(".mov", ".####.exr")


def save_plate(folder, shot, frames, grey=0.5):
    (folder / "plates").mkdir(exist_ok=True)
    for frame in frames:
        flat((grey, grey, grey, 1), (0, 0, 16, 16)).save(folder / f"plates/{shot}.{frame:04}.exr")


def greys(movies):
    """The value of each frame of these movies, one after another, as ffmpeg decodes it."""
    command = ["ffmpeg", "-v", "error", *(word for it in movies for word in ("-i", it))]
    command += [
        "-filter_complex",
        f"concat=n={len(movies)}",
        "-vsync",
        "0",
        "-f",
        "rawvideo",
        "-pix_fmt",
        "gray16le",
        "-",
    ]
    data = subprocess.run(command, capture_output=True, check=True).stdout
    return np.frombuffer(data, "<u2").reshape(-1, 16 * 16).mean(axis=1) / 65535


def stamps(folder):
    return {it.name: (it.stat().st_ino, it.stat().st_mtime_ns) for it in folder.iterdir()}


def test_twelve_shots_with_a_missing_plate_and_then_only_that_one(tmp_path):
    shots = {f"sh{number:02}0": number / 16 for number in range(1, 13)}
    save(tmp_path, DAILY)
    save_rows(tmp_path, ["shot", "frames"], *([it, "1001-1002"] for it in shots))
    for shot in shots.keys() - {"sh070"}:
        save_plate(tmp_path, shot, (1001, 1002), shots[shot])
    said = run(tmp_path, "render", "--skip-existing", "--report=report.json", status=1).stderr.splitlines()
    (failure,) = [it for it in said if it.startswith("prism:")]
    assert (
        failure.startswith("prism: shot sh070 (line 8): ") and "cannot read plates/sh070.1001.exr" in failure
    )
    assert said[-1] == "12 shots: 11 written, 1 failed"
    assert statuses(tmp_path) == ["written"] * 6 + ["failed"] + ["written"] * 5
    first = report(tmp_path)
    assert (first["status"], first["error"]) == ("failed", "1 of 12 shots failed")
    assert first["shots"][6]["line"] == 8 and failure.endswith(first["shots"][6]["error"])
    before = stamps(tmp_path / "dailies")
    assert set(before) == {f"{it}.mov" for it in shots if it != "sh070"}

    save_plate(tmp_path, "sh070", (1001, 1002), shots["sh070"])
    said = run(tmp_path, "render", "--skip-existing", "--report=report.json").stderr
    assert said.endswith("12 shots: 1 written, 11 skipped\n") and report(tmp_path)["status"] == "ok"
    assert statuses(tmp_path) == ["skipped"] * 6 + ["written"] + ["skipped"] * 5
    assert before.items() < stamps(tmp_path / "dailies").items()
    movies = [tmp_path / f"dailies/{it}.mov" for it in shots]
    assert greys(movies) == pytest.approx(np.repeat(list(shots.values()), 2), abs=2 / 255)


BAD_ROWS = {
    "b,1,much": "expected a number, found 'much'",
    'c,1,"1,5"': "with a decimal point",
    "d,10-Jan,1": "'10-Jan' is not a frame range",
    ",1,2": "the variable 'shot' is required, and has no cell or an empty one",
    "e,1,3,1": "'1' is in column 4, which has no name",
}
MIXED = "\n".join(["shot,frames,gain", "a,1,2", *BAD_ROWS, "z,1,3"])


def test_a_bad_row_fails_alone(tmp_path):
    prepare(tmp_path, MIXED)
    said = run(tmp_path, "render", "--quiet", "--report=report.json", status=1).stderr.splitlines()
    assert outputs(tmp_path) == {"a.1.exr": ("no note", 2), "z.1.exr": ("no note", 3)}
    assert statuses(tmp_path) == ["written", *["failed"] * len(BAD_ROWS), "written"]
    for line, (message, cause) in enumerate(zip(said, BAD_ROWS.values(), strict=True), 3):
        assert f"(line {line}): " in message and cause in message


def test_check_tells_of_each_shot_and_writes_nothing(tmp_path):
    prepare(tmp_path, MIXED)
    found = json.loads(run(tmp_path, "check", "--json", status=1).stdout)
    first, *bad, last = found["shots"]
    assert (found["ok"], first["ok"], last["name"], last["writes"]) == (False, True, "z", ["out/z.1.exr"])
    assert first["reads"] == ["c.yaml", "shots.csv"]
    for shot, cause in zip(bad, BAD_ROWS.values(), strict=True):
        assert not shot["ok"] and cause in shot["errors"][0]
    done = run(tmp_path, "check", status=1)
    assert "shot a (line 2): ok\nframes  1\n" in done.stdout and "shot b (line 3): failed\n" in done.stdout
    assert done.stderr.count("\n") == len(BAD_ROWS) and not (tmp_path / "out").exists()


def test_a_shot_that_fails_while_it_renders_does_not_stop_the_next(tmp_path, backend):
    prepare(tmp_path, "shot\na\nb\nc\n", COPY)
    for shot in "abc":
        save_plate(tmp_path, shot, (1, 2))
    damaged = tmp_path / "plates/b.0002.exr"
    damaged.write_bytes(damaged.read_bytes()[:-20] + bytes(20))
    run(tmp_path, "render", "--backend", backend, "--report=report.json", "--trace=trace.json", status=1)
    a, b, c = report(tmp_path)["shots"]
    assert [it["status"] for it in b["frames"]] == ["written", "failed"] and "b.0002.exr" in b["error"]
    assert (a["status"], c["status"], c["backend"]) == ("written", "written", backend)
    events = json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
    times = {it["name"]: it.get("ts") for it in events}
    assert times["dailies/a.0002.exr"] < times["dailies/b.0001.exr"] < times["dailies/c.0001.exr"]


def test_later_shots_find_the_device_warm(tmp_path):
    blurred = COMP.replace("in: plate", "in: soft") + "  soft: {type: blur, in: plate, radius: 2}\n"
    prepare(tmp_path, "shot,gain\na,2\nb,3\n", blurred)
    run(tmp_path, "render", "--backend", "compute", "--report=report.json")
    first, second = report(tmp_path)["shots"]
    assert first["stage_seconds"]["compile"] > 0 and second["stage_seconds"]["compile"] == 0


def test_a_shot_with_a_gap_is_begun_only_under_keep_going(tmp_path):
    prepare(tmp_path, "shot\na\n", COPY)
    save_plate(tmp_path, "a", (1, 3))
    assert "frame 2 is missing" in run(tmp_path, "render", status=1).stderr
    assert not (tmp_path / "dailies").exists()
    run(tmp_path, "render", "--keep-going", status=1)
    assert set(stamps(tmp_path / "dailies")) == {"a.0001.exr", "a.0003.exr"}


@pytest.mark.parametrize("option", ["--set=graded.oops=1", "--write=oops", "--frames=oops"])
def test_a_mistake_that_all_shots_share_is_told_once(tmp_path, option):
    prepare(tmp_path, "shot\na\nb\n")
    assert "'oops'" in refused(tmp_path, option)


def test_an_older_report_is_replaced_when_the_list_is_wrong(tmp_path):
    prepare(tmp_path, "shot\na\n")
    run(tmp_path, "render", "--report=report.json")
    prepare(tmp_path, "shoot\na\n")
    run(tmp_path, "render", "--report=report.json", status=2)
    assert report(tmp_path)["status"] == "failed" and "'shoot'" in report(tmp_path)["error"]
    assert statuses(tmp_path) == []


CLASHES = {
    "the same file": ("a,1,x\nb,1,x", "shot a (line 2) and shot b (line 3) both write x.0001.exr"),
    "another spelling": ("a,1,x\nb,1,new/../x", "both write new/../x.0001.exr"),
    "a shot whose plate is still missing": ("a,1,x\nlate,1,x", "and shot late (line 3) both write"),
    "a later shot's input": (
        "a,1,plates/b\nb,1,",
        "shot a (line 2) would replace plates/b.0001.exr, which is an input of shot b",
    ),
    "an earlier shot's input, by a link": ("a,1,\nb,1,link/a", "which is an input of shot a"),
    "a frame that the other does not render": (
        "a,1,\nb,2,plates/a",
        "plates/a.0002.exr, which is an input of shot a",
    ),
    "an input that is not there yet": ("a,1,plates/late\nlate,1,", "which is an input of shot late"),
    "its own input": ("a,1,\nb,1,plates/b", "shot b (line 3) would replace plates/b.0001.exr"),
    "the list": ("a,1,\nb,1,list", "would replace list.0001.exr, which is an input of every shot"),
}


@pytest.mark.parametrize("clash", CLASHES)
def test_a_clash_is_refused_before_anything_is_written(tmp_path, clash):
    rows, cause = CLASHES[clash]
    prepare(tmp_path, "shot,frames,to\n" + rows, COPY)
    for shot in "ab":
        save_plate(tmp_path, shot, (1, 2))
    (tmp_path / "link").symlink_to("plates")
    (tmp_path / "list.0001.exr").hardlink_to(tmp_path / "shots.csv")
    assert cause in refused(tmp_path)
    assert cause in refused(tmp_path, "--dry-run", command="submit")
    assert cause in json.loads(run(tmp_path, "check", "--json", status=2).stdout)["errors"][0]


@pytest.mark.parametrize("option", ["--report", "--trace"])
@pytest.mark.parametrize("path", ["shots.csv", "./c.yaml", "plates/b.0002.exr", "dailies/b.mov"])
def test_a_report_or_a_trace_replaces_no_file_of_any_shot(tmp_path, option, path):
    prepare(tmp_path, '[{"shot": "a", "frames": 1}, {"shot": "b", "frames": 1}]', DAILY)
    for shot in "ab":
        save_plate(tmp_path, shot, (1, 2))
    assert path in refused(tmp_path, option, path)


def test_rows_may_share_inputs_and_split_a_sequence(tmp_path):
    prepare(tmp_path, "shot,frames\na,1\na,2\n", COPY)
    save_plate(tmp_path, "a", (1, 2))
    run(tmp_path, "render")
    assert set(stamps(tmp_path / "dailies")) == {"a.0001.exr", "a.0002.exr"}


def test_ctrl_c_cancels_one_shot_and_starts_no_more(tmp_path):
    prepare(tmp_path, "shot,frames\na,1\nb,1-3000\nc,1\n", COMP.replace("[2, 2]", "[1024, 1024]"))
    command = [
        BUILD / "prism",
        "render",
        "c.yaml",
        "--shots=shots.csv",
        "--backend=cpu",
        "--report=report.json",
    ]
    with subprocess.Popen(
        command, cwd=tmp_path, env=environment(), stderr=subprocess.PIPE, text=True
    ) as render:
        wait_until((tmp_path / "out/b.1.exr").exists, "the second shot")
        render.send_signal(signal.SIGINT)
        said = render.communicate()[1]
    assert render.returncode == -signal.SIGINT and said.endswith(
        "3 shots: 1 written, 1 canceled, 1 not started\n"
    )
    assert report(tmp_path)["status"] == "canceled"
    assert statuses(tmp_path) == ["written", "canceled", "not_started"]
    assert not list(tmp_path.glob("out/[.c]*"))


CONFIG = """ocio_profile_version: 2
{}
search_path: .
roles: {{default: linear, scene_linear: linear}}
displays: {{monitor: [!<View> {{name: shot, colorspace: linear, looks: grade}}]}}
looks: [!<Look> {{name: grade, process_space: linear, transform: !<FileTransform> {{src: $SHOT.spimtx}}}}]
colorspaces: [!<ColorSpace> {{name: linear, aliases: [lin_rec709]}}]
"""


@pytest.mark.parametrize("declared", ["environment: {SHOT: a}", ""])
def test_each_shot_gets_its_own_look_from_the_config(tmp_path, backend, declared):
    comp = COMP.replace("shot: null", "shot: {env: SHOT}").replace(
        'grade, in: plate, gain: "${gain}"', "display, in: plate"
    )
    prepare(tmp_path, "shot\nb\nc\n", comp + "ocio: show.ocio\n")
    save(tmp_path, CONFIG.format(declared), "show.ocio")
    for gain, shot in enumerate("abc", 2):
        save(tmp_path, f"{gain} 0 0 0\n0 1 0 0\n0 0 1 0\n", f"{shot}.spimtx")
    run(tmp_path, "render", "--backend", backend, env={"SHOT": "a"})
    assert outputs(tmp_path) == {"b.1.exr": ("no note", 3), "c.1.exr": ("no note", 4)}
