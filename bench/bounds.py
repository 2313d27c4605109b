"""Measures start-up, and whether time and memory stay in proportion as frames grow in size and number."""

import argparse
import json
import statistics
import sys
import tempfile
from pathlib import Path

import footage
from measure import clock, execute
from run import BUILD
from workloads import WORKLOADS, Workload, node

BY_NAME = {workload.name: workload for workload in WORKLOADS}


# A child's peak counts its parent's at the time it started, so the parent has to be small.
METER = """import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


def measured(label: str, *command: object) -> None:
    """Prints a render's time, and its peak of resident memory."""
    with tempfile.NamedTemporaryFile() as report:
        said = execute(sys.executable, "-S", "-c", METER, *command, "--quiet", "--report", report.name)
        facts = json.loads(Path(report.name).read_text(encoding="utf-8"))
    seconds, kibibytes = map(float, said.split())
    print(
        f"{label}: {seconds:.2f} s, {kibibytes / 1024:.0f} MiB resident, "
        f"{facts['peak_texture_bytes'] / 2**20:.1f} MiB of transients, "
        f"{facts['textures_created']} textures made, "
        f"{facts['frames'][0]['tiles']} tiles a frame, on {facts['device']}",
        flush=True,
    )


def repeat_first_frame(workload: Workload, folder: Path, count: int) -> None:
    for clip in workload.clips:
        for frame in range(2, count + 1):
            clip.file(folder, frame).symlink_to(clip.file(folder, 1))


def start_up(prism: Path, folder: Path) -> None:
    footage.make(BY_NAME["basic"].clips, folder, (256, 256), range(1, 2))
    comp = BY_NAME["basic"].arguments(folder, folder / "out.exr")
    times = [clock(lambda: execute(prism, "render", *comp, "--backend", "cpu")) for _ in range(21)]
    print(f"basic at 256x256 on the CPU, the whole command: {statistics.median(times):.1f} ms")


def layers(prism: Path, folder: Path) -> None:
    """At a quarter of the usual size, so that a thousand frames are soon done."""
    workload = BY_NAME["layers"]
    footage.make(workload.clips, folder, (960, 540), range(1, 2))
    repeat_first_frame(workload, folder, 1000)
    comp = workload.arguments(folder, folder / "out.%04d.exr")
    for backend in ("compute", "fragment"):
        plan = json.loads(execute(prism, "plan", *comp, "--backend", backend, "--format", "json"))["memory"]
        sizes = ", ".join(f"{plan[key] / 2**20:.2f} MiB {key}" for key in plan)
        print(f"layers, planned for {backend}: {sizes}")
    for count in (10, 1000):
        measured(f"layers, {count} frames", prism, "render", *comp, "--frames", f"1-{count}")


def huge(prism: Path, folder: Path) -> None:
    """Prism paints the footage too, since NumPy would need tens of gigabytes for it."""
    workload, nodes = BY_NAME["basic"], {}
    for clip in workload.clips:
        name = clip.name
        nodes[name] = node("noise", seed=clip.seed, scale=2000, octaves=3)
        nodes[f"{name}_grain"] = node("grain", name, amount=footage.GRAIN, size=1, saturation=1)
        nodes[f"{name}_out"] = node("write", f"{name}_grain", file=clip.pattern(), depth="half")
    painter = folder / "paint.json"
    painter.write_text(json.dumps({"prism": 1, "size": [16384, 16384], "nodes": nodes}), encoding="utf-8")
    execute(prism, "render", painter, "--memory", "2G")
    repeat_first_frame(workload, folder, 20)
    comp = workload.arguments(folder, folder / "out.%04d.exr")
    for count in (2, 20):
        measured(
            f"basic at 16384x16384, {count} frames",
            prism,
            "render",
            *comp,
            "--frames",
            f"1-{count}",
            "--memory",
            "2G",
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--prism", type=Path, default=BUILD / "prism", help="the program")
    parser.add_argument("--folder", type=Path, default=BUILD, help="where there is room for 25 GB")
    options = parser.parse_args()
    for measure in (start_up, layers, huge):
        with tempfile.TemporaryDirectory(dir=options.folder.resolve()) as folder:
            measure(options.prism.resolve(), Path(folder))


if __name__ == "__main__":
    main()
