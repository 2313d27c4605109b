"""Times Prism. There is a method for each measure."""

import json
import statistics
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import footage
from measure import Result, Trial, clock, disk_to_disk, execute, repeat

NO_DRIVER_CACHE = {"__GL_SHADER_DISK_CACHE": "0", "MESA_SHADER_CACHE_DISABLE": "true"}


@dataclass(frozen=True)
class Prism:
    program: Path
    backend: str  # from disk to disk
    codecs: str = "auto"

    def has_gpu(self) -> bool:
        return "here is compute" in execute(self.program, "devices")

    def render(self, trial: Trial, backend: str, frames: range, *more: str, **environment: str) -> Any:
        """Gives the report."""
        comp, report = trial.workload.arguments(trial.footage, trial.output), trial.scratch / "report.json"
        options = [
            "--backend",
            backend,
            "--codecs",
            self.codecs,
            "--frames",
            f"{frames[0]}-{frames[-1]}",
            "--report",
            report,
        ]
        execute(self.program, "render", *comp, *options, *more, "--quiet", **environment)
        return json.loads(report.read_text(encoding="utf-8"))

    def passes(self, trial: Trial, report: Any, times: list[float]) -> Result:
        facts = {"passes": len(report["passes"]), "MB of transients": report["peak_texture_bytes"] / 1e6}
        return Result(times, footage.load(trial.first_output), report["device"], facts=facts, detail=report)

    def memory(self, trial: Trial) -> Result:
        """The CPU's passes but those that load. Frames go one at a time, or they would share the cores."""
        reports: list[Any] = []

        def once() -> float:
            at = len(reports) % len(trial.frames)
            reports.append(self.render(trial, "cpu", trial.frames[at : at + 1]))
            return float(reports[-1]["frames"][0]["device_ms"])

        times = repeat(trial, once)
        return self.passes(trial, reports[-1], times)

    def decode(self, trial: Trial) -> Result:
        """Decoding alone, on one thread of the CPU."""

        def once() -> float:
            report = self.render(trial, "cpu", trial.frames, "--threads", "1")
            return float(report["stage_seconds"]["decode"]) * 1e3 / len(trial.frames)

        return Result(repeat(trial, once))

    def device(self, trial: Trial, backend: str = "compute") -> Result:
        """The GPU's time for each frame of one render, without the transfers."""
        report = self.render(trial, backend, trial.frames)
        return self.passes(trial, report, [frame["device_ms"] for frame in report["frames"]])

    def fragment(self, trial: Trial) -> Result:
        return self.device(trial, "fragment")

    def compile(self, trial: Trial) -> Result:
        """The making of all its pipelines, with Prism's cache and the driver's empty."""

        def spent(cache: str) -> float:
            report = self.render(trial, "compute", trial.frames, PRISM_CACHE_DIR=cache, **NO_DRIVER_CACHE)
            return float(report["stage_seconds"]["compile"]) * 1e3

        times = repeat(trial, lambda: spent(tempfile.mkdtemp(dir=trial.scratch)))
        filled = next(folder for folder in trial.scratch.iterdir() if folder.is_dir())
        return Result(times, facts={"ms with Prism's cache filled": spent(str(filled))})

    def disk(self, trial: Trial) -> Result:
        """The whole command, start-up included."""
        reports: list[Any] = []
        result = disk_to_disk(
            trial, lambda: clock(lambda: reports.append(self.render(trial, self.backend, trial.frames)))
        )
        result.version, result.detail = reports[-1]["device"], reports[-1]
        result.facts["frames/s"] = 1e3 / statistics.median(result.times)
        if trial.workload.codec in ("zip", "zips"):
            zlib_size = footage.zlib_size(trial.first_output, 16 if trial.workload.codec == "zip" else 1)
            result.facts["x the size at zlib level 4"] = trial.first_output.stat().st_size / zlib_size
        return result
