"""A real Slurm controller with two nodes, all on 127.0.0.1. `./dev slurm` runs these, as root."""

import os
import socket
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest

from farm.jobs import Job
from support.harness import wait_until

pytestmark = pytest.mark.slurm

CONFIG = """ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmUser=root
AuthInfo=socket={root}/munge.socket
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
StateSaveLocation={root}/state
SlurmdSpoolDir={root}/spool-%n
SlurmctldPidFile={root}/controller.pid
SlurmdPidFile={root}/%n.pid
NodeName=one NodeHostname={host} NodeAddr=127.0.0.1 Port={ports[1]} CPUs=1
NodeName=two NodeHostname={host} NodeAddr=127.0.0.1 Port={ports[2]} CPUs=1
PartitionName=all Nodes=ALL Default=YES
"""


def free_ports(count):
    with ExitStack() as stack:
        return [
            stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)
        ]


def slurm(*words):
    return subprocess.run(words, capture_output=True, text=True, check=False).stdout.split()


@pytest.fixture(scope="module", autouse=True)
def cluster():
    with ExitStack() as stack:
        root = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        patch = stack.enter_context(pytest.MonkeyPatch.context())
        patch.setenv("SLURM_CONF", str(root / "slurm.conf"))
        patch.setenv("PATH", os.environ["PATH"] + ":/usr/sbin")

        def serve(*words):
            stack.callback(stack.enter_context(subprocess.Popen(words)).terminate)

        (root / "key").write_bytes(os.urandom(128))
        (root / "slurm.conf").write_text(CONFIG.format(root=root, host="localhost", ports=free_ports(3)))
        files = {"socket": "munge.socket", "key-file": "key", "pid-file": "munge.pid", "seed-file": "seed"}
        serve("munged", "--foreground", "--force", *(f"--{key}={root / name}" for key, name in files.items()))
        wait_until((root / "munge.socket").exists, "munge")
        serve("slurmctld", "-D")
        serve("slurmd", "-D", "-N", "one")
        serve("slurmd", "-D", "-N", "two")
        wait_until(lambda: slurm("sinfo", "-hN", "-o", "%T") == ["idle", "idle"], "the nodes")
        yield


def tasks(job_id, field):
    return slurm("squeue", "-hr", "--states=all", "-j", job_id, "-o", field)


def wait_for_the_queue():
    wait_until(lambda: not slurm("squeue", "-h"), "the jobs")


def test_chunks_run_on_both_nodes_and_then_the_movie(tmp_path):
    job = Job(tmp_path)
    frames, movies = job.prism("submit", "--to=slurm", "--chunk=4", "--sbatch=--export=NONE").split()
    wait_for_the_queue()
    assert (tasks(frames, "%T"), tasks(movies, "%T")) == (["COMPLETED"] * 3, ["COMPLETED"])
    assert set(tasks(frames, "%N")) == {"one", "two"}
    assert tasks(movies, "%S")[0] >= max(tasks(frames, "%e"))
    job.assert_as_local()


def test_after_a_killed_task_only_the_missing_frames_render(tmp_path):
    job = Job(tmp_path)
    # The task hangs at frame 9, which has a LUT that is a pipe with no writer.
    for frame in range(1, 13):
        (job.folder / f"{frame}.cube").write_text("LUT_1D_SIZE 2\n0 0 0\n1 1 1\n")
    comp = job.folder / job.comp
    comp.write_text(
        comp.read_text().replace("in: plate", "in: look")
        + '  look: {type: lut, in: plate, file: "${frame}.cube"}\n'
    )
    frames, movies = job.prism("submit", "--chunk=6", "--threads=1", "--sbatch=--hold").split()
    (job.folder / "9.cube").rename(job.folder / "spare")
    os.mkfifo(job.folder / "9.cube")
    slurm("scontrol", "release", f"{frames},{movies}")
    wait_until(lambda: all((job.folder / f"out/{frame}.exr").exists() for frame in (6, 8)), "eight frames")
    slurm("scancel", "--signal=KILL", "--full", f"{frames}_1")
    wait_for_the_queue()
    assert tasks(movies, "%T") == ["CANCELLED"]

    def stamps():
        return {file.name: (file.stat().st_ino, file.stat().st_mtime_ns) for file in job.folder.glob("out/*")}

    before = stamps()
    assert set(before) == {f"{frame}.exr" for frame in range(1, 9)}
    (job.folder / "spare").rename(job.folder / "9.cube")
    job.prism("submit", "--chunk=6", "--skip-existing")
    wait_for_the_queue()
    assert before.items() < stamps().items()
    job.assert_as_local()
