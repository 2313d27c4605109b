"""Finds the pinned releases: each is a folder here, named for its version, that never changes."""

import hashlib
import json
from pathlib import Path

import pytest

HERE = Path(__file__).parent
RELEASES = sorted(it.parent for it in HERE.glob("*/SHA256SUMS"))

# Runs a test once for each release, with its folder as the argument `release`.
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda it: it.name)


def recorded(release, subject):
    """What pin.py found out about the release. `subject` names a file of its facts/ folder."""
    return json.loads((release / "facts" / f"{subject}.json").read_text(encoding="utf-8"))


def checksums(release):
    """A line for each file of the folder, as sha256sum prints it."""
    files = [it for it in sorted(release.rglob("*")) if it.is_file() and it.name != "SHA256SUMS"]
    return [f"{hashlib.sha256(it.read_bytes()).hexdigest()}  {it.relative_to(release)}" for it in files]
