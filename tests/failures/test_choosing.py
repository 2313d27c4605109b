"""What `auto` chooses. A stand-in for Vulkan's loader passes any device off as a discrete GPU."""

import json

import pytest

from support.harness import BACKENDS, BUILD, node, prism, write_comp
from support.picture import flat

pytestmark = pytest.mark.skipif("compute" not in BACKENDS, reason="PRISM_BACKENDS leaves out compute")


def render(folder, frames, *arguments, gpu="plain", status=0, **env):
    """The frames of a long render are all there already, so that it only has to choose."""
    graded = node("grade", node("constant", size=[4000, 2000]), gain={"expr": "frame"})
    comp = write_comp(folder, {"out": node("write", graded, file="out.#.exr")}, frames=f"1-{frames}")
    sound = flat(1, (0, 0, 1, 1)).save(folder / "sound.exr").read_bytes()
    for frame in range(1, frames + 1):
        (folder / f"out.{frame}.exr").write_bytes(sound)
    env = {"LD_LIBRARY_PATH": BUILD / "tests/failures", "FAKE_GPU": gpu, "CUDA_VISIBLE_DEVICES": None} | env
    options = ["--skip-existing", "--quiet", "--report", folder / "report.json", *arguments]
    said = prism("render", comp, *options, env=env, status=status).stderr
    return said if status else json.loads((folder / "report.json").read_text(encoding="utf-8"))


def chosen(*arguments, **keys):
    report = render(*arguments, **keys)
    return report["backend"], report["codecs"]


def test_a_gpu_is_started_only_for_enough_work(tmp_path):
    assert chosen(tmp_path, 1, "--threads=4") == ("cpu", "host")
    assert chosen(tmp_path, 1, "--threads=4", "--codecs=device") == ("compute", "device")
    assert chosen(tmp_path, 30, "--threads=4") == ("compute", "device")
    assert chosen(tmp_path, 30, "--threads=64") == ("cpu", "host")
    assert chosen(tmp_path, 30, "--threads=4", "--codecs=host") == ("cpu", "host")


def test_the_work_of_all_the_shots_of_a_list_counts(tmp_path):
    """Each shot is one frame, which alone does not start a GPU."""
    (tmp_path / "shots.csv").write_text("frames\n" + "\n".join(map(str, range(1, 31))))
    shots = render(tmp_path, 30, "--threads=4", "--shots", tmp_path / "shots.csv")["shots"]
    assert [it["backend"] for it in shots] == ["compute"] * 30


@pytest.mark.parametrize(
    ("gpu", "cause"), [("least", "128 threads and 16384 bytes"), ("no-rgba16", "cannot store")]
)
def test_a_device_that_is_too_small_is_passed_over(gpu, cause, tmp_path):
    assert chosen(tmp_path, 30, "--threads=2", gpu=gpu) == ("cpu", "host")
    assert cause in render(tmp_path, 1, "--backend=compute", gpu=gpu, status=1)


def test_only_the_gpus_that_the_scheduler_names_are_used(tmp_path):
    for listed, backend in (
        ("2,0", "compute"),
        ("63", "cpu"),
        ("", "cpu"),
        ("-1,0", "cpu"),
        ("GPU-0bad", "cpu"),
    ):
        assert chosen(tmp_path, 30, "--threads=2", CUDA_VISIBLE_DEVICES=listed)[0] == backend
    said = render(
        tmp_path, 1, "--backend=compute", status=1, CUDA_VISIBLE_DEVICES="", ROCR_VISIBLE_DEVICES=""
    )
    assert "CUDA_VISIBLE_DEVICES leaves this process none" in said
    assert chosen(tmp_path, 1, "--device=0", CUDA_VISIBLE_DEVICES="")[0] == "compute"


def test_slurms_share_of_the_machine_is_honoured(tmp_path):
    comp = write_comp(tmp_path, {"out": node("write", node("constant", size=[1500, 1000]), file="out.exr")})

    def share(**env):
        prism("render", comp, "--backend=cpu", "--report", tmp_path / "report.json", env=env)
        report = json.loads((tmp_path / "report.json").read_text(encoding="utf-8"))
        return report["threads"], report["frames"][0]["tiles"] > 1

    assert share(SLURM_CPUS_PER_TASK=1) == (1, False)
    assert share(SLURM_CPUS_PER_TASK=1, SLURM_MEM_PER_CPU=12) == (1, True)
    assert share(SLURM_CPUS_ON_NODE=1, SLURM_MEM_PER_NODE=12) == (1, True)


def test_options_that_cannot_take_effect_say_so(tmp_path):
    comp = write_comp(tmp_path, {"out": node("write", node("noise"), file="a.exr")}, size=[512, 512])
    assert prism("plan", comp, "--backend=cpu", "--memory=1G", "--codecs=host").stderr == ""
    assert "does not fit in 1 MiB" in prism("plan", comp, "--backend=cpu", "--memory=1M").stderr
    assert (
        "the cpu back end has no device" in prism("render", comp, "--backend=cpu", "--codecs=device").stderr
    )
