"""Checks that use runs one way in src/: between its folders, and between the files inside each.

one_way.py BUILD   after everything in the folder BUILD is built

A file uses another if it includes it, or if its object file needs a symbol that the other's defines. A source
and the header of the same name count as one file. Calls through pointers are free, which is how a lower
file reaches a higher one.
"""

import json
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SUFFIXES = {".c", ".cpp", ".h", ".hpp", ".slang"}

# One file's use of another, and what shows it: the name of a header or of a symbol.
Use = tuple[Path, Path, str]


def includes(sources: Path) -> Iterator[Use]:
    for path in sorted(it for it in sources.rglob("*") if it.suffix in SUFFIXES):
        for name in re.findall(r'^#\s*include "(.+)"', path.read_text(encoding="utf-8"), re.MULTILINE):
            places = [(folder / name).resolve() for folder in (path.parent, sources / "prism", sources)]
            yield from [(path, it, f'#include "{name}"') for it in places if it.exists()][:1]


def object_files(sources: Path, build: Path) -> dict[str, Path]:
    """The source of each object file."""
    found = {}
    for entry in json.loads((build / "compile_commands.json").read_text(encoding="utf-8")):
        source, output = Path(entry["file"]).resolve(), re.search(r" -o (\S+)", entry["command"])
        if output and source.is_relative_to(sources):
            found[str(Path(entry["directory"]) / output[1])] = source
    return found


def calls(sources: Path, build: Path) -> Iterator[Use]:
    objects = object_files(sources, build)
    listing = subprocess.check_output(["nm", "--print-file-name", "--extern-only", *objects], text=True)
    defined, needed = defaultdict(list), []
    for name, kind, symbol in re.findall(r"^(.+):[0-9a-f ]+ (\w) (\S+)$", listing, re.MULTILINE):
        if kind == "U":
            needed.append((objects[name], symbol))
        elif kind not in "VvWwu":  # C++ puts a weak copy of an inline function into every file that calls it
            defined[symbol].append(objects[name])
    for user, symbol in needed:
        # The two programs may use the same name, and then each means its own.
        own = [it for it in defined[symbol] if it.parent == user.parent]
        yield from ((user, it, symbol) for it in own or defined[symbol])


def circles(uses: list[Use], part_of: Callable[[Path], Path | None]) -> Iterator[list[Use]]:
    """For each group of parts that all reach one another, one use for each link between two of them."""
    links: dict[Path, dict[Path, Use]] = defaultdict(dict)
    for use in uses:
        user, used = part_of(use[0]), part_of(use[1])
        if user and used and user != used:
            links[user].setdefault(used, use)
    reach = {}
    for start in links:
        seen = list(links[start])
        for part in seen:
            seen += [it for it in links.get(part, {}) if it not in seen]
        reach[start] = set(seen)
    groups = {frozenset(it for it in reach[start] if start in reach.get(it, ())) for start in reach}
    for group in sorted(map(sorted, groups - {frozenset()})):
        yield [use for user in group for used, use in links[user].items() if used in group]


def child_of(folder: Path) -> Callable[[Path], Path | None]:
    """Gives the folder directly in `folder` that holds a file, or the file itself without its suffix."""

    def part_of(path: Path) -> Path | None:
        if not path.is_relative_to(folder):
            return None
        return folder / path.relative_to(folder).with_suffix("").parts[0]

    return part_of


def faults(sources: Path, build: Path) -> Iterator[str]:
    """Looks at each folder in turn, and takes each folder inside it as a whole."""
    uses = [*includes(sources), *calls(sources, build)]
    for folder in [sources, *sorted(it for it in sources.rglob("*") if it.is_dir())]:
        for circle in circles(uses, child_of(folder)):
            lines = (f"  {a.relative_to(folder)} uses {b.relative_to(folder)}: {how}" for a, b, how in circle)
            yield "\n".join([f"Use runs in a circle in {folder.relative_to(sources.parent)}:", *lines])


if __name__ == "__main__":
    if len(sys.argv[1:]) != 1:
        sys.exit(__doc__)
    sys.exit("\n".join(faults(ROOT / "src", Path(sys.argv[1]).resolve())) or None)
