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


def in_fours(listed):
    for start in range(0, len(listed), 4):
        texts, functions = zip(*listed[start : start + 4], strict=True)
        values = [function(*PLATE.on(PLATE.window).transpose(2, 0, 1)[:3]) for function in functions]
        result = node("expression", PLATE, **dict(zip("rgba", texts, strict=True)))
        yield Case(texts[0], result, Picture(np.stack(values, -1)))


DOT = speckle((7, 9, 8, 10), SIZE, seed=2)

test_expression = cases(
    *in_fours(ALGEBRA),
    *in_fours(ANGLES),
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


SIZES = [
    0,
    1e-30,
    1e-8,
    0.1,
    0.5,
    1 - 2**-24,
    1,
    1 + 2**-23,
    1.5,
    np.pi / 2,
    2,
    3,
    7,
    100.5,
    2**24 - 1,
    3e8,
    1e20,
    3e38,
]
OPERANDS = np.float32([*SIZES, np.inf, *np.negative([*SIZES, np.inf]), np.nan])
PAIRS = np.float64(np.meshgrid(OPERANDS, OPERANDS))
ODDITIES = Picture(np.dstack([*PAIRS, *PAIRS]))


def modulo(r, g):
    rest = np.float32(np.mod(r, g))
    return np.where(np.isinf(g), np.nan, np.where(rest == g, 0, rest))


EVERY_FUNCTION = {
    "asin(r)": lambda r, g: np.arcsin(r),
    "acos(r)": lambda r, g: np.arccos(r),
    "atan(r)": lambda r, g: np.arctan(r),
    "mod(r, g)": modulo,
    "sin(r)": lambda r, g: np.sin(r),
    "cos(r)": lambda r, g: np.cos(r),
    "tan(r)": lambda r, g: np.tan(r),
    "atan2(r, g)": lambda r, g: np.where((r == 0) & (g == 0), 0, np.arctan2(r, g)),
    "sqrt(r)": lambda r, g: np.sqrt(r),
    "exp(r)": lambda r, g: np.exp(r),
    "log(r)": lambda r, g: np.log(r),
    "pow(r, g)": np.power,
    "hypot(r, g)": np.hypot,
    "r / g": np.divide,
    "r * g": np.multiply,
    "(g < 1) * r": lambda r, g: (g < 1) * r,
    "r / (g < 1)": lambda r, g: r / (g < 1),
    "-r + r": lambda r, g: r - r,
    "ceil(r)": lambda r, g: np.ceil(r),
    "r + g": np.add,
    "r - r": lambda r, g: r - r,
    "r / r": lambda r, g: r / r,
    "r * g - g * r": lambda r, g: np.float32(r * g) - np.float32(r * g),
    "exp(log(r))": lambda r, g: np.where(r < 0, np.nan, r),
    "min(r, g)": np.fmin,
    "max(r, g)": np.fmax,
    "clamp(r, g, 2)": lambda r, g: np.fmin(np.fmax(r, g), 2),
    "smoothstep(0, 2, r)": lambda r, g: (t := np.fmin(np.fmax(r / 2, 0), 1)) * t * (3 - 2 * t),
    "round(r)": lambda r, g: np.trunc(r + np.copysign(0.5, r)),
    "trunc(r)": lambda r, g: np.trunc(r),
    "fract(r)": lambda r, g: r - np.floor(r),
    "sign(r)": lambda r, g: np.nan_to_num(np.sign(r)),
    "(r < g) + 2 * !(r >= g) + 4 * (r <= g)": lambda r, g: (r < g) + 2 * ~(r >= g) + 4 * (r <= g),
    "(r == r) + 2 * (r != g)": lambda r, g: ~np.isnan(r) + 2 * (r != g),
    "(r && g) + 2 * (r || g) + 4 * !r": lambda r, g: (
        np.logical_and(r, g) + 2 * np.logical_or(r, g) + 4 * (r == 0)
    ),
    "r ? g : 5": lambda r, g: np.where(r != 0, g, 5),
}


def at_every_operand(texts):
    def check(got):
        for text, values in zip(texts, got.pixels.transpose(2, 0, 1), strict=True):
            with np.errstate(all="ignore"):
                expected = np.float32(EVERY_FUNCTION[text](*PAIRS))
                wrong = ~np.isclose(values, expected, 3e-5, 2e-38, equal_nan=True)
            assert not wrong.any(), (
                f"{text}: r, g, got, expected\n{np.dstack([*PAIRS, values, expected])[wrong]}"
            )

    return Case(texts[0], node("expression", ODDITIES, **dict(zip("rgba", texts, strict=True))), check)


def is_exactly(color):
    return lambda got: np.testing.assert_array_equal(got.pixels[0, 0], color)


test_every_operand_has_one_value = cases(
    *(
        at_every_operand(list(EVERY_FUNCTION)[start : start + 4])
        for start in range(0, len(EVERY_FUNCTION), 4)
    ),
    Case(
        "constants",
        node("expression", size=1, r="asin(1.5)", g="mod(3e8, 7)", b="mod(-1e20, 7)", a="mod(0.5, 0.1)"),
        is_exactly([np.nan, 300000000 % 7, -(10**20) % 7, 0]),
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
