"""Each shot of a list is a job of its own, which carries its cells."""

import json
import os
import subprocess
import sys

from shots.lists import COMP, TEXTS, outputs, prepare, run, save_rows
from support.comps import save
from support.harness import environment

# Stands in for Slurm: it keeps each job's options, and gives the next number.
SBATCH = """#!/bin/sh
echo "$*" >>queue
wc -l <queue
"""


def test_a_script_carries_its_cells_as_typed_and_needs_the_list_no_more(tmp_path):
    save(tmp_path, COMP.replace("${shot}.#", "${shot}"))
    save_rows(tmp_path, ["shot", "note", "gain"], *([it, f"{it}\n{it}", "010"] for it in TEXTS))
    scripts = run(tmp_path, "submit", "--dry-run").stdout.split("#!/bin/bash\n")[1:]
    (tmp_path / "shots.csv").unlink()
    for script in scripts:
        subprocess.run(
            ["bash", "-c", script], env=environment(SLURM_ARRAY_TASK_ID=0), cwd=tmp_path, check=True
        )
    assert outputs(tmp_path) == {f"{it}.exr": (f"{it}\n{it}", 10) for it in TEXTS}
    assert not (tmp_path / "pwned").exists()


def test_a_movie_waits_only_for_its_own_shot_and_a_wrong_shot_is_left_out(tmp_path):
    movie = '  movie: {type: write, in: graded, file: "${shot}.mov"}\n'
    prepare(tmp_path, "shot,gain\na,1\nb,much\nc d,1\n", COMP + movie)
    save(tmp_path, SBATCH, "bin/sbatch").chmod(0o755)
    done = run(tmp_path, "submit", status=1, env={"PATH": f"{tmp_path}/bin:{os.environ['PATH']}"})
    assert done.stdout.splitlines() == ["1 1-a", "2 1-a", "3 3-c_d", "4 3-c_d"]
    assert done.stderr.startswith("prism: shot b (line 3): ") and done.stderr.count("\n") == 1
    waits = [it.split()[1:2] for it in (tmp_path / "queue").read_text().splitlines()]
    assert waits == [[], ["--dependency=afterok:1"], [], ["--dependency=afterok:3"]]


def test_one_template_holds_all_the_shots(tmp_path):
    prepare(tmp_path, "shot,frames,note\na,1,{{Param.X}}\na,2,$(touch pwned)\n")
    template = run(tmp_path, "submit", "--to=openjd").stdout
    steps = json.loads(template)["steps"]
    assert [(it["name"], it.get("dependencies")) for it in steps] == [
        ("1-a-frames", None),
        ("2-a-frames", None),
    ]
    command = [sys.executable, "-m", "openjd", "run", save(tmp_path, template, "job.json")]
    subprocess.run(command, env=environment(), cwd=tmp_path, capture_output=True, check=True)
    assert outputs(tmp_path) == {"a.1.exr": ("{{Param.X}}", 1), "a.2.exr": ("$(touch pwned)", 1)}
