"""Times a daily beside oiiotool feeding ffmpeg and beside the encoder alone, and a movie read both ways.

Times are medians, in milliseconds a frame. Exit status 1: the peer's picture is not Prism's.
"""

import argparse
import functools
import json
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

import footage
from measure import clock, execute
from peers_cpu import WHEEL
from run import BUILD, positive
from workloads import PLATE, Node, node

CONFIG = "ocio://cg-config-v4.0.0_aces-v2.0_ocio-v2.5"
DISPLAY, VIEW = "Rec.1886 Rec.709 - Display", "ACES 2.0 - SDR 100 nits (Rec.709)"
GRADE = """<ColorCorrection id="shot">
<SOPNode><Slope>1.05 1 0.95</Slope><Offset>0.01 0 0</Offset><Power>1 1 1.05</Power></SOPNode>
<SatNode><Saturation>0.9</Saturation></SatNode></ColorCorrection>"""
PRORES = ["-c:v", "prores_ks", "-profile:v", "standard"]
FFMPEG = ["ffmpeg", "-v", "error", "-y"]
BURN_IN_ROWS = 100  # the two tools set text differently, so these are not compared


def comp_of(folder: Path, name: str, steps: list[Node], **top: object) -> Path:
    """Saves a comp in which each node feeds the next."""
    nodes = {f"n{i}": step | ({"in": f"n{i - 1}"} if i else {}) for i, step in enumerate(steps)}
    path = folder / f"{name}.json"
    path.write_text(json.dumps({"prism": 1, **top, "nodes": nodes}), encoding="utf-8")
    return path


def daily(folder: Path, shrink_first: bool) -> Path:
    color = [node("cdl", file="grade.cc", colorspace="ACEScct"), node("display", display=DISPLAY, view=VIEW)]
    shrink = [node("reformat", size=[1920, 1080])]
    steps = [
        node("read", file=PLATE.pattern(), colorspace="ACEScg"),
        *(shrink + color if shrink_first else color + shrink),
        node("text", text="sh010 ${frame}", font_size=32),
        node("write", file="prism.mov", codec="prores_422", colorspace="rec709", convert=False),
    ]
    return comp_of(folder, "daily", steps, ocio=CONFIG)


def peer(folder: Path, frames: range, shrink_first: bool) -> None:
    """A process of oiiotool for each core writes uncompressed frames, and ffmpeg encodes them."""
    color = ["--colorconvert", "ACEScg", "ACEScct", "--ociofiletransform", folder / "grade.cc"]
    color += ["--ociodisplay:from=ACEScct", DISPLAY, VIEW]
    shrink = ["--resize:filter=catmull-rom", "1920x1080"]

    def frame(number: int) -> None:
        start = [
            "--threads",
            1,
            "--colorconfig",
            CONFIG,
            "-i:type=float:ch=R,G,B",
            PLATE.file(folder, number),
        ]
        end = ["--text:x=16:y=48:size=32", f"sh010 {number}", "-d", "uint16", "--compression", "none"]
        steps = [*shrink, *color] if shrink_first else [*color, *shrink]
        execute(WHEEL / "oiiotool", *start, *steps, *end, "-o", folder / f"peer.{number}.tif")

    with ThreadPoolExecutor(footage.CORES) as pool:
        list(pool.map(frame, frames))
    to_video = ["-vf", "zscale=m=709:r=limited,format=yuv422p10le"]
    execute(*FFMPEG, "-i", folder / "peer.%d.tif", *to_video, *PRORES, folder / "peer.mov")


def first_frame(movie: Path) -> np.typing.NDArray[np.float64]:
    """Its luma, in 10-bit codes."""
    data = subprocess.check_output([*FFMPEG, "-i", str(movie), "-frames:v", "1", "-f", "rawvideo", "-"])
    return np.frombuffer(data, "<u2", 1920 * 1080).reshape(1080, 1920)[BURN_IN_ROWS:].astype(np.float64)


def timed(work: Callable[[], object], frame_count: int, runs: int) -> float:
    return statistics.median(clock(work) for _ in range(runs)) / frame_count


def compare_dailies(folder: Path, shrink_first: bool, options: argparse.Namespace) -> bool:
    command = [options.prism, "render", daily(folder, shrink_first), "--backend", options.backend, "--quiet"]
    ours = timed(lambda: execute(*command), options.frames, options.runs)
    few = range(1, min(options.frames, 2 * footage.CORES) + 1)
    theirs = timed(lambda: peer(folder, few, shrink_first), len(few), 1)
    execute(*FFMPEG, "-i", folder / "prism.mov", "-f", "nut", "-c:v", "rawvideo", folder / "raw.nut")
    encode = [*FFMPEG, "-i", folder / "raw.nut", *PRORES, folder / "alone.mov"]
    alone = timed(lambda: execute(*encode), options.frames, options.runs)
    error = float(abs(first_frame(folder / "prism.mov") - first_frame(folder / "peer.mov")).mean())
    met = theirs >= 5 * ours or ours <= 1.25 * alone
    print(
        f"daily, {'shrunk first' if shrink_first else 'view at 4K'}: Prism {ours:.0f}, "
        f"oiiotool and ffmpeg {theirs:.0f} ({theirs / ours:.1f}x), the encoder alone {alone:.0f}; "
        f"{'met' if met else 'MISSED'}; luma differs by {error:.2f} codes of 1023 on average",
        flush=True,
    )
    return error < 2


def compare_directions(folder: Path, options: argparse.Namespace) -> None:
    source = ["-f", "lavfi", "-i", "testsrc2=s=1920x1080:r=24:d=2.5"]
    for name, codec in (("H.264", ["-c:v", "libx264"]), ("ProRes", PRORES)):
        execute(*FFMPEG, *source, *codec, folder / "clip.mov")
        times = []
        for order in ("frame", "61 - frame"):
            steps = [node("read", file="clip.mov"), node("frame_hold", frame={"expr": order})]
            comp = comp_of(folder, "order", [*steps, node("write", file="out/##.exr", compression="none")])
            command = [options.prism, "render", comp, "--backend", options.backend, "--quiet"]
            times.append(timed(functools.partial(execute, *command), 60, options.runs))
        print(f"60 frames of HD {name}: forwards {times[0]:.1f}, backwards {times[1]:.1f}", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--backend", default="auto")
    parser.add_argument("--frames", type=positive, default=24, help="links to 8 distinct ones (24)")
    parser.add_argument("--runs", type=positive, default=3, help="times to run Prism and the encoder (3)")
    parser.add_argument("--folder", type=Path, default=BUILD / "footage", help="for footage and results")
    parser.add_argument("--prism", type=Path, default=BUILD / "prism", help="the program")
    options = parser.parse_args()
    store, frames = options.folder.resolve() / "3840x2160", range(1, options.frames + 1)
    footage.make([PLATE], store, (3840, 2160), frames[:8])
    with tempfile.TemporaryDirectory(dir=store) as scratch:
        folder = Path(scratch, "daily")
        footage.link([PLATE], store, frames[:8], folder, frames)
        (folder / "grade.cc").write_text(GRADE, encoding="utf-8")
        agree = [compare_dailies(folder, shrink_first, options) for shrink_first in (False, True)]
        compare_directions(folder, options)
    return int(not all(agree))


if __name__ == "__main__":
    sys.exit(main())
