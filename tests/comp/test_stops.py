"""A list of records as users meet it: in errors, with --set, in the schema and in the reference."""

import json

import jsonschema
import pytest

from support.harness import node, prism, write_comp
from support.picture import load

STOPS = [{"at": 0, "color": 0.25}, {"at": 1, "color": [0.25, 0.25, 0.25]}]


def comp_with(folder, stops):
    sky = node("ramp", size=2, stops=stops)
    return write_comp(folder, {"sky": sky, "out": node("write", sky, file="out.#.exr")}, frames="1-2")


def test_set_reaches_a_field_and_animating_it_changes_each_frame(tmp_path):
    changes = ["--set", "sky.stops.1.color.0={expr: frame}"]
    prism("render", comp_with(tmp_path, STOPS), "--backend", "cpu", *changes)
    for frame in (1, 2):
        expected = [0.25 + 0.75 * (frame - 0.25), 0.25, 0.25, 1]
        assert load(tmp_path / f"out.{frame}.exr").pixels[0, 1] == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize(
    ("stops", "said"),
    [
        (STOPS[0], "stops: expected a list of maps"),
        ([*STOPS, {"at": 2, "color": 1}], "stops.2.at: 2 is out of range"),
        ([{"at": 0, "colour": 1}], "stops.0: unknown key 'colour'; did you mean 'color'?"),
        ([{"color": 1}], "stops.0: 'at' is missing"),
        (STOPS * 33, "stops: expected at most 64 items, found 66"),
    ],
)
def test_prism_and_the_schema_refuse_the_same(tmp_path, stops, said):
    validator = jsonschema.Draft7Validator(json.loads(prism("nodes", "--format=schema").stdout))
    assert validator.is_valid(json.loads(comp_with(tmp_path, STOPS).read_text()))
    comp = comp_with(tmp_path, stops)
    assert not validator.is_valid(json.loads(comp.read_text()))
    assert f"node 'sky': {said}" in prism("check", comp, status=2).stderr


def test_the_reference_lists_the_fields():
    assert "  stops.0.at        number, 0 to 1 (required)\n" in prism("nodes", "ramp").stdout
