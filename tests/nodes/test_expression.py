"""The expression node: every operator, against NumPy."""

import numpy as np
import pytest

from support import reference
from support.comps import OUT, comp, refusal
from support.harness import Case, cases, node, render_report
from support.picture import Picture, speckle

SIZE = (48, 32)
PLATE = speckle((0, 0, *SIZE))
OTHER = speckle((20, -4, 55, 12), SIZE, seed=1)
X, Y = np.meshgrid(np.arange(SIZE[0]) + 0.5, np.arange(SIZE[1]) + 0.5)
TRIGONOMETRY = (2**-11, 0)  # all that Vulkan promises of sin and cos

# The formulas of R, G, B and A, and their values.
ALGEBRA = [
    ("r + g * 2 - b / 4", lambda r, g, b: r + g * 2 - b / 4),
    ("-abs(r) ^ 2", lambda r, g, b: -(abs(r) ** 2)),
    ("pow(r, 3)", lambda r, g, b: r**3),
    ("sign(r) + floor(g) + ceil(b)", lambda r, g, b: np.sign(r) + np.floor(g) + np.ceil(b)),
    ("round(r) + trunc(g) + fract(b)", lambda r, g, b: np.round(r) + np.trunc(g) + b % 1),
    ("sqrt(r + 1) + exp(g)", lambda r, g, b: np.sqrt(r + 1) + np.exp(g)),
    (
        "log(r + 1) + log2(g + 1) + log10(b + 1)",
        lambda r, g, b: np.log1p(r) + np.log2(g + 1) + np.log10(b + 1),
    ),
    ("r % 0.5", lambda r, g, b: r % 0.5),
    ("(r < g) + 2 * (g >= b) + 4 * (r == r)", lambda r, g, b: (r < g) + 2 * (g >= b) + 4),
    ("r > 1 && g > 1 || !(b > 0) ? r : g", lambda r, g, b: np.where((r > 1) & (g > 1) | (b <= 0), r, g)),
    ("min(r, g) + max(r, g, b)", lambda r, g, b: np.minimum(r, g) + np.max([r, g, b], 0)),
    ("hypot(r, g) + step(0.5, b)", lambda r, g, b: np.hypot(r, g) + (b >= 0.5)),
    ("clamp(r, 0, 1) + lerp(r, g, b)", lambda r, g, b: r.clip(0, 1) + r + (g - r) * b),
    ("smoothstep(0, 1, r)", lambda r, g, b: r.clip(0, 1) ** 2 * (3 - 2 * r.clip(0, 1))),
    ("x / width + y * height + frame", lambda r, g, b: X / SIZE[0] + Y * SIZE[1] + 1),
    ("degrees(r) + radians(g)", lambda r, g, b: np.degrees(r) + np.radians(g)),
]
ANGLES = [
    ("sin(r)", lambda r, g, b: np.sin(r)),
    ("cos(r)", lambda r, g, b: np.cos(r)),
    ("tan(r / 4)", lambda r, g, b: np.tan(r / 4)),
    ("asin(r / 2.5)", lambda r, g, b: np.arcsin(r / 2.5)),
    ("acos(r / 2.5)", lambda r, g, b: np.arccos(r / 2.5)),
    ("atan(r)", lambda r, g, b: np.arctan(r)),
    ("atan2(r, g)", lambda r, g, b: np.arctan2(r, g)),
    ("r * pi", lambda r, g, b: r * np.pi),
]


def in_fours(listed, *tolerance):
    for start in range(0, len(listed), 4):
        texts, functions = zip(*listed[start : start + 4], strict=True)
        values = [function(*PLATE.on(PLATE.window).transpose(2, 0, 1)[:3]) for function in functions]
        result = node("expression", PLATE, **dict(zip("rgba", texts, strict=True)))
        yield Case(texts[0], result, Picture(np.stack(values, -1)), *tolerance)


DOT = speckle((7, 9, 8, 10), SIZE, seed=2)

test_expression = cases(
    *in_fours(ALGEBRA),
    *in_fours(ANGLES, TRIGONOMETRY),
    Case(
        "two inputs",
        node("expression", PLATE, in2=OTHER, rgb="c - c2", a="a - a2"),
        reference.combine(OTHER, PLATE, lambda two, one: one - two),
    ),
    Case(
        "zero stays in its window", node("expression", DOT, rgb="2 * c"), DOT.map(lambda p: p * [2, 2, 2, 1])
    ),
    Case(
        "more fills the frame",
        node("expression", DOT, rgb="c + 1"),
        Picture(DOT.on(PLATE.window) + np.array([1, 1, 1, 0])),
    ),
)


def test_it_fuses_like_any_other_node(tmp_path):
    formula = node("expression", node("grade", PLATE, gain=2), r="sqrt(abs(g)) + x / 100")
    nodes = {"out": node("write", node("saturation", formula, saturation=2), file="out.exr")}
    assert len(render_report(tmp_path, nodes, "compute")["passes"]) == 1


@pytest.mark.parametrize(("formula", "named"), [("r + (g", ")"), ("sqr(r)", "sqrt"), ("r + q", "'q'")])
def test_a_wrong_formula_is_refused_with_its_place(tmp_path, formula, named):
    said = refusal(tmp_path, comp(f"it: {{type: expression, in: plate, g: '{formula}'}}", OUT))
    assert said.startswith("c.yaml:5") and named in said
