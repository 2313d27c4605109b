"""A comp that writes its variables into a file, and shot lists for it."""

import csv
import json

from support.comps import save
from support.harness import prism
from support.picture import load

COMP = """prism: 1
size: [2, 2]
vars: {shot: null, note: no note, gain: 1, tint: [1, 1, 1]}
nodes:
  plate: {type: constant, color: "${tint}"}
  graded: {type: grade, in: plate, gain: "${gain}"}
  out: {type: write, in: graded, file: "out/${shot}.#.exr", metadata: {note: "<${note}>"}}
"""

# Texts that mean something to YAML, to a comp, to a file pattern, to ffmpeg or to a shell.
TEXTS = [
    *("010", "1e3", "1.10", "no", "null", "~", "[1]", "a: b # c", "${note}", "${frame}", "$$", "$F4", "####"),
    *("%04d", "v@2", "$(touch pwned)", "`touch pwned`", 'say "hi", twice', "it's", "a\\n;b", "=1+1", "-x"),
    *("{{Param.X}}", "é ☃"),
]


def save_rows(folder, *rows, name="shots.csv"):
    with open(folder / name, "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)


def run(folder, command, *options, shots="shots.csv", **more):
    backend = [] if command == "check" or "--backend" in options else ["--backend=cpu"]
    return prism(command, "c.yaml", "--shots", shots, *backend, *options, cwd=folder, **more)


def report(folder):
    return json.loads((folder / "report.json").read_text())


def statuses(folder):
    return [it["status"] for it in report(folder)["shots"]]


def outputs(folder):
    """The note and the red of each file that COMP wrote."""
    pictures = {file.name: load(file) for file in folder.glob("out/*")}
    return {name: (it.metadata["note"][1:-1], it.pixels[0, 0, 0]) for name, it in pictures.items()}


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def refused(folder, *options, command="render", **more):
    """The one line with which a list is refused, having changed no file."""
    before = contents(folder)
    done = run(folder, command, *options, status=2, **more)
    assert contents(folder) == before and done.stdout == "" and done.stderr.count("\n") == 1, done.stderr
    return done.stderr


def prepare(folder, text, comp=COMP):
    save(folder, comp)
    (folder / "shots.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
