"""Templates, checked and run by Open Job Description's own tool."""

import json
import subprocess
import sys

import pytest

from farm.jobs import Job
from support.harness import environment, prism


def openjd(*words, cwd):
    command = [sys.executable, "-m", "openjd", *words]
    done = subprocess.run(
        command, cwd=cwd, env=environment(SHOW="other"), capture_output=True, text=True, check=False
    )
    return done.returncode, done.stdout + done.stderr


def test_a_template_renders_what_a_local_render_does(tmp_path):
    job = Job(tmp_path)
    template = job.prism("submit", "--to=openjd", "--chunk=3", "--frames=1-7x2,8-12")
    (tmp_path / "job.json").write_text(template)
    frames, movies = json.loads(template)["steps"]
    assert frames["parameterSpace"]["taskParameterDefinitions"][0]["range"] == ["1-5x2", "7-9", "10-12"]
    assert movies["dependencies"] == [{"dependsOn": "frames"}]
    assert openjd("check", "job.json", cwd=tmp_path)[0] == 0
    status, said = openjd("run", "job.json", cwd=tmp_path)
    assert status == 0 and said.count("openjd_progress: 100") == 4, said
    job.assert_as_local("--frames=1-7x2,8-12")


def test_a_failed_task_fails_the_job_and_says_why(tmp_path):
    job = Job(tmp_path)
    (job.folder / "in.5.exr").unlink()
    (tmp_path / "job.json").write_text(job.prism("submit", "--to=openjd", "--write=out"))
    status, said = openjd("run", "job.json", cwd=tmp_path)
    assert status != 0 and "openjd_fail: frame 5" in said


@pytest.mark.parametrize(
    ("options", "status", "cause"),
    [
        (["--to=openjd", "--frames=1-2000", "--chunk=1"], 2, "raise --chunk"),
        (["--to=openjd", "--sbatch=--gpus=1"], 2, "--sbatch goes with"),
        (["--set=out.flie=1"], 2, "'file'"),
        (["--to=slurm"], 1, "cannot run sbatch"),
    ],
)
def test_refusals(tmp_path, options, status, cause):
    comp = tmp_path / "c.yaml"
    comp.write_text("{prism: 1, nodes: {a: {type: constant}, out: {type: write, in: a, file: 'a.#.exr'}}}")
    done = prism("submit", comp, *options, status=status, env={"PATH": tmp_path})
    assert cause in done.stderr and not done.stdout
