"""What a release promises: its comps, its exported functions, and its node types and keys."""

import re
from pathlib import Path

import pytest

from release import abi
from support import reference
from support.harness import ROOT, prism
from support.picture import assert_same, flat, load, speckle

HERE = Path(__file__).parent


def test_a_comp_of_release_1_0(tmp_path, backend):
    plate = speckle((0, 0, 48, 32))
    given = ["--var", f"plate={plate.save(tmp_path / 'plate.exr')}", "--var", f"out={tmp_path}"]
    prism("render", HERE / "comp_1_0.yaml", "--backend", backend, *given, env={"SHOW": "sky"})
    assert sorted(it.name for it in tmp_path.glob("sky*")) == ["sky_010.1001.exr", "sky_010.1003.exr"]
    got = load(tmp_path / "sky_010.1003.exr")
    soft = reference.blur(flat([0.4, 0.2, 0.1, 0.5], (12, 9, 34, 23), (48, 32)), [3, 2], edge="black")
    warm = reference.grade(soft, gain=[1.2, 1, 0.8], lift=0.01, gamma=1.05)
    assert_same(got, reference.over(warm, plate).map(lambda full: 0.75 * full + 0.25 * plate.pixels))
    assert got.metadata["note"] == "$01003"


def test_the_libraries_still_export_the_listed_functions():
    small, rest = (part.split() for part in (HERE / "exports.txt").read_text().split("\n\n")[1:])
    assert set(abi.exports("libprism_framegraph.so")) >= set(small)
    assert set(abi.exports("libprism.so")) >= set(small + rest)


def test_no_node_type_or_key_of_release_1_0_is_gone():
    sections = re.split(r"^### ", prism("nodes", "--format=markdown").stdout, flags=re.MULTILINE)[1:]
    keys = {it.split()[0]: set(re.findall(r"`(\w+)`", it)) for it in sections}
    for kind, *promised in map(str.split, (HERE / "keys_1_0.txt").read_text().splitlines()):
        assert keys[kind] >= set(promised), kind


@pytest.mark.parametrize(("page", "form"), [("nodes.md", "markdown"), ("comp.schema.json", "schema")])
def test_the_reference_is_not_stale(page, form):
    assert (ROOT / "docs" / page).read_text(encoding="utf-8") == prism("nodes", "--format", form).stdout, (
        "run ./dev docs"
    )


def test_links_in_the_docs_lead_somewhere():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        prose = re.sub(r"(?s)```.*?```", "", page.read_text(encoding="utf-8"))
        for target in re.findall(r"\]\(([^)#:]+)[)#]", prose):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
