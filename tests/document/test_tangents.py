"""Keys with tangents and extrapolation, against SciPy's splines."""

import json

import jsonschema
import numpy as np
import pytest
from scipy.interpolate import CubicHermiteSpline, PchipInterpolator

from document.documents import RefusedError
from support import harness

FRAMES = np.array([-31.25, -20, -3, 0, 0.5, 4, 9.75, 10, 13, 19.5, 20, 21, 40, 47.5])
AT, VALUES = [0, 10, 20], [1, 6, 8]
INSIDE = np.clip(FRAMES, 0, 20)
MIDDLE = float(PchipInterpolator(AT, VALUES).derivative()(10))


def hermite(*slopes, at=INSIDE):
    """From the slopes at the start and the end of each of the two segments."""
    first, second = (
        CubicHermiteSpline(AT[i : i + 2], VALUES[i : i + 2], slopes[2 * i : 2 * i + 2]) for i in (0, 1)
    )
    return np.where(at < 10, first(at), second(at))


def lines(before, after):
    return before * np.minimum(FRAMES, 0) + after * np.maximum(FRAMES - 20, 0)


LOOPED = np.where((FRAMES < 0) | (FRAMES > 20), FRAMES % 20, FRAMES)
CURVES = [
    ({"tangents": {0: 3, 10: -1, 20: 0}}, hermite(3, -1, -1, 0)),
    ({"tangents": {10: {"in": 2}}}, hermite(0.5, 2, 0.2, 0.2)),
    ({"tangents": {10: {"out": -4}}, "interpolation": "smooth"}, hermite(0, MIDDLE, -4, 0)),
    ({"tangents": {10: "smooth"}}, hermite(0.5, MIDDLE, MIDDLE, 0.2)),
    ({"tangents": {0: {"out": "step"}}}, np.where(FRAMES < 10, 1, np.interp(FRAMES, AT, VALUES))),
    (
        {"tangents": {10: "linear"}, "interpolation": "step"},
        np.where(FRAMES < 10, 1, np.interp(FRAMES, AT, VALUES)),
    ),
    ({"extrapolation": "linear"}, np.interp(FRAMES, AT, VALUES) + lines(0.5, 0.2)),
    (
        {"extrapolation": "linear", "interpolation": "smooth"},
        hermite(0.5, MIDDLE, MIDDLE, 0.2) + lines(0.5, 0.2),
    ),
    (
        {"extrapolation": "linear", "tangents": {0: {"out": 2}, 20: {"out": -1}}},
        hermite(2, 0.5, 0.2, 0.2) + lines(2, -1),
    ),
    ({"extrapolation": "loop"}, np.interp(LOOPED, AT, VALUES)),
    ({"extrapolation": "loop", "tangents": {10: 1}}, hermite(0.5, 1, 1, 0.2, at=LOOPED)),
    ({"extrapolation": ["hold", "loop"]}, np.interp(np.where(FRAMES < 0, 0, LOOPED), AT, VALUES)),
]


def comp(key, value):
    return json.dumps({"nodes": {"a": {"type": "constant"}, "it": {"type": "grade", "in": "a", key: value}}})


def numbers(document, key, value, frames):
    document.open(None, comp(key, value))
    found = []
    for frame in frames:
        document.frame(str(frame))
        found.append([float(it) for it in document.facts()["it", key].split()])
    return np.array(found)


@pytest.mark.parametrize(("more", "wanted"), CURVES, ids=[json.dumps(it) for it, _ in CURVES])
def test_a_curve(document, more, wanted):
    got = numbers(document, "offset", {"keys": dict(zip(AT, VALUES, strict=True)), **more}, FRAMES)
    np.testing.assert_allclose(got, np.stack([wanted] * 3 + [0 * wanted], 1), rtol=0, atol=1e-12)


def test_each_number_has_its_own_slope_and_one_key_can_make_a_line(document):
    curve = {"keys": {5: [1, 2, 3]}, "tangents": {5: [1, 0, -0.5]}, "extrapolation": "linear"}
    assert numbers(document, "gain", curve, [3, 9]).tolist() == [[-1, 2, 4, 1], [5, 2, 1, 1]]


def test_a_curve_stays_in_its_range(document):
    curve = {"keys": {0: 0.5, 10: 0.75}, "tangents": {0: 1}, "extrapolation": "linear"}
    assert numbers(document, "mix", curve, [-1, 3, 14, 30]).ravel() == pytest.approx([0, 1, 0.85, 1])


def test_the_schema_takes_them():
    schema = json.loads((harness.ROOT / "docs/comp.schema.json").read_text())["definitions"]
    validator = jsonschema.Draft7Validator({"$ref": "#/definitions/color", "definitions": schema})
    assert all(validator.is_valid({"keys": {"0": 1}, **more}) for more, _ in CURVES)
    assert not validator.is_valid({"keys": {"0": 1}, "extrapolation": "bounce"})


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("tangents: {4: 1}", "tangents.4: there is no key at this frame"),
        ("tangents: {1: {inn: 1}}", "did you mean 'in'"),
        ("tangents: {1: smoth}", "did you mean 'smooth'"),
        ("tangents: {1: [1, 2]}", "one number, three or four"),
        ("tangents: [1, 2]", "FRAME: SLOPE"),
        ("extrapolation: lop", "did you mean 'loop'"),
    ],
)
def test_a_wrong_one_is_explained(document, more, message):
    document.open(None, comp("gain", 1))
    with pytest.raises(RefusedError, match=message):
        document.set("it", "gain", f"{{keys: {{1: 0, 9: 1}}, {more}}}")
