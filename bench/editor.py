"""Times the editor under a real mouse: panning a comp of 1,000 nodes, and a slider of `shot` at HD.

It uses the X display that DISPLAY names, so leave the mouse alone. For a virtual one, run it under
`xvfb-run -s "-screen 0 1440x860x24"`.
"""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import footage
from run import BUILD, positive
from workloads import CG, PLATE, SCREEN

PATIENCE = 120  # seconds


def wait_until(condition: Callable[[], object]) -> None:
    limit = time.monotonic() + PATIENCE
    while not condition():
        if time.monotonic() > limit:
            raise SystemExit("the editor does not answer")
        time.sleep(0.002)


class Window:
    """The editor writes the file `map` after each drawing: see src/viewer/window/landmarks.h."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def find(self, name: str) -> list[float]:
        path = self.folder / "map"
        _, found, rest = ("\n" + (path.read_text() if path.exists() else "")).partition(f"\n{name}\t")
        return [float(it) for it in rest.partition("\n")[0].split()] if found else []

    def pictures(self) -> int:
        return (self.folder / "said").read_text().count(" ran:")

    def grab(self, name: str, button: int) -> None:
        x0, y0, x1, y1 = self.find(name)
        middle = (round((x0 + x1) / 2), round((y0 + y1) / 2))
        presses = self.find("counts")[1]
        hand("search", "--name", "Prism$", "mousemove", "--window", "%1", *middle, "mousedown", button)
        wait_until(lambda: self.find("counts")[1] > presses)


def hand(*words: object) -> None:
    subprocess.run(["xdotool", *map(str, words)], check=True)


@contextmanager
def editing(folder: Path, *arguments: object) -> Iterator[Window]:
    env = os.environ | {"PRISM_VIEW_MAP": str(folder / "map"), "XDG_STATE_HOME": str(folder)}
    (folder / "map").unlink(missing_ok=True)
    command = [str(BUILD / "prism"), "view", "--verbose", *map(str, arguments)]
    with open(folder / "said", "w") as out, subprocess.Popen(command, env=env, stdout=out) as editor:
        try:
            window = Window(folder)
            wait_until(lambda: window.find("up to date"))
            yield window
        finally:
            hand("mouseup", 1, "mouseup", 2)
            editor.kill()


def pan(folder: Path) -> float:
    """Drawings a second, with all the nodes in sight and the mouse moving faster than any display."""
    nodes: dict[str, object] = {f"n0_{x}": {"type": "checker", "size": 64} for x in range(50)}
    for y in range(1, 20):
        nodes |= {f"n{y}_{x}": {"type": "grade", "in": f"n{y - 1}_{x}"} for x in range(50)}
    (folder / "large.json").write_text(json.dumps({"prism": 1, "nodes": nodes}))
    with editing(folder, folder / "large.json") as window:
        window.grab("graph", 2)
        steps = [1 if i // 100 % 2 else -1 for i in range(2000)]
        drawings, start = window.find("counts")[0], time.monotonic()
        hand(*(word for x in steps for word in ("mousemove_relative", "--", x, 0, "sleep", 0.002)))
        return (window.find("counts")[0] - drawings) / (time.monotonic() - start)


def slide(folder: Path, store: Path, node: str, field: str, runs: int) -> float:
    """The median milliseconds from a move of the mouse to the drawing that holds the end of the comp."""
    shot = [Path(__file__).with_name("shot.yaml"), f"--var=footage={store}", "--var=output=unused.exr"]
    with editing(folder, *shot, "--set=middle.size=[1920, 1080]") as window:
        window.grab(f"node {node}", 1)
        hand("mouseup", 1)
        wait_until(lambda: window.find(field))
        window.grab(field, 1)

        def move() -> float:
            pictures, start = window.pictures(), time.monotonic()
            hand("mousemove_relative", 8, 0)
            wait_until(lambda: window.find("working") or window.pictures() > pictures)
            wait_until(lambda: window.pictures() > pictures and window.find("up to date"))
            return (time.monotonic() - start) * 1e3

        return statistics.median([move() for _ in range(runs)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=positive, default=9, help="moves of each slider (default: 9)")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        print(f"panning 1,000 nodes: {pan(folder):.0f} drawings a second")
        footage.make([PLATE, SCREEN, *CG], folder / "footage", (1920, 1080), range(1, 2))
        for node, field in [("cool", "gamma"), ("key", "clip_black"), ("corners", "stops")]:
            milliseconds = slide(folder, folder / "footage", node, field, options.runs)
            print(f"shot at HD, from {node}.{field} to the picture: {milliseconds:.0f} ms")


if __name__ == "__main__":
    main()
