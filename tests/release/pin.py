"""Pins a release: freezes the headers of this checkout, and records what its build offers and renders.

Write the comps and programs of tests/release/VERSION first. They need to cover only what is new, as those of
earlier releases go on running. Then, on the commit of the release:

    ./dev test && PATH=$PATH:$PWD/build/slang PYTHONPATH=tests build/venv/bin/python -m release.pin VERSION
"""

import json
import re
import shutil
import sys
import tarfile
import tempfile
from pathlib import Path

import yaml

from release import abi, renders, surface
from release.frozen import HERE, RELEASES, checksums
from support.harness import ROOT, prism


def unused_node_types(release):
    comps = [it for each in (*RELEASES, release) for it in (each / "comps").rglob("*.yaml")]
    nodes = [it for comp in comps for it in yaml.safe_load(comp.read_bytes())["nodes"].values()]
    types = {name for name, it in surface.tables().items() if it["number"] >= 0}
    return sorted(types - {it["type"] for it in nodes})


def freeze_headers(release):
    shutil.copytree(ROOT / "include", release / "include", dirs_exist_ok=True)
    (release / "include/.clang-format").write_text("DisableFormat: true\n", encoding="utf-8")


def record_facts(release, scratch):
    inputs = release / "comps/in"
    facts = {
        "libraries": {it: {"soname": abi.soname(it), "exports": abi.exports(it)} for it in abi.LIBRARIES},
        "tables": surface.tables(),
        "top_level_keys": surface.top_level_keys(),
        "commands": surface.commands(),
        "json_keys": {it: surface.json_keys(scratch, inputs, it) for it in ("cpu", "compute", "fragment")},
        "python": surface.python_names(),
    }
    (release / "facts").mkdir(exist_ok=True)
    for subject, value in facts.items():
        # What lies deeper than three levels stays on one line, so that a parameter is a line.
        text = re.sub(r"\n {4,}|\n {3}(?=[]}])", " ", json.dumps(value, indent=1))
        (release / "facts" / f"{subject}.json").write_text(text + "\n", encoding="utf-8")


def record_results(release, scratch):
    """One archive for each comp, with the files as the release wrote them."""
    (release / "results").mkdir(exist_ok=True)
    for comp in renders.comps_of(release):
        outputs = renders.render(comp, scratch / comp.stem, "cpu")
        with tarfile.open(release / "results" / f"{comp.stem}.tar.xz", "w:xz") as archive:
            for path in sorted(outputs.iterdir()):
                entry = tarfile.TarInfo(path.name)  # with no owner and no date
                entry.size = path.stat().st_size
                with path.open("rb") as file:
                    archive.addfile(entry, file)


def main(version):
    release = HERE / version
    if release in RELEASES:
        sys.exit(f"release {version} is pinned already")
    if not prism("--version").stdout.startswith(f"prism {version}."):
        sys.exit(f"the build is not of release {version}")
    if unused := unused_node_types(release):
        sys.exit(f"no comp uses {', '.join(unused)}")
    freeze_headers(release)
    with tempfile.TemporaryDirectory() as scratch:
        record_facts(release, Path(scratch))
        record_results(release, Path(scratch))
    (release / "SHA256SUMS").write_text("\n".join(checksums(release)) + "\n", encoding="utf-8")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
