"""Renders the comps of a release."""

import shutil

from support.harness import prism


def comps_of(release):
    return sorted((release / "comps").glob("*.yaml"))


def render(comp, folder, backend):
    """Renders a copy of the comp inside `folder`, and gives the folder of its outputs."""
    copy = shutil.copytree(comp.parent, folder / "comps")
    prism("render", copy / comp.name, "--backend", backend, "--quiet", env={"SHOT": "sh010"})
    return copy / "out"
