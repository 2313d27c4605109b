"""The lut node."""

import itertools

import numpy as np
import PyOpenColorIO as ocio
import pytest

from color.standards import GREY, by_ocio, conversion, on_colour, refusal
from support import reference
from support.harness import node, render, render_all
from support.picture import Picture, assert_same, speckle

PLATE = speckle((-3, 2, 30, 19), (24, 20), high=1.5)
INSIDE = speckle((0, 0, 20, 9), low=0.1, high=0.9)
RANDOM = np.random.default_rng(5)
LINE = np.round(np.cumsum(RANDOM.uniform(0.05, 0.15, (9, 3)), 0), 6)
GRID = np.round(RANDOM.uniform(-0.1, 1.2, (4, 4, 4, 3)), 6)  # blue, green, red
LATTICE = np.stack(np.meshgrid(*[np.linspace(0, 1, 4)] * 3, indexing="ij")[::-1], -1)
LOW, HIGH = [-0.1, 0, 0.2], [1, 2, 0.9]


def rows(table):
    return "".join(" ".join(f"{value:.6f}" for value in row) + "\n" for row in table.reshape(-1, 3))


def linear(table, low=0.0, high=1.0):
    def function(rgb):
        places, steps = (rgb - low) / np.subtract(high, low), np.linspace(0, 1, len(table))
        return np.stack([np.interp(places[..., c], steps, table[:, c]) for c in range(3)], -1)

    return on_colour(function)


def tetrahedral(table, low=0.0, high=1.0):
    def at(rgb):
        place = np.clip((rgb - low) / np.subtract(high, low), 0, 1) * (len(table) - 1)
        corner = np.minimum(place.astype(int), len(table) - 2)
        fraction, result = place - corner, table[*corner[::-1]]
        for axis in np.argsort(-fraction):
            before = table[*corner[::-1]]
            corner[axis] += 1
            result = result + fraction[axis] * (table[*corner[::-1]] - before)
        return result

    return on_colour(lambda rgb: np.apply_along_axis(at, -1, rgb))


DOMAIN = "DOMAIN_MIN -0.1 0 0.2\nDOMAIN_MAX 1 2 0.9\n"
CUBE = f'TITLE "A # look"\nLUT_3D_SIZE 4\n{DOMAIN}{rows(GRID)}'
SHAPER = "LUT_1D_SIZE 9\nLUT_1D_INPUT_RANGE -0.5 2\nLUT_3D_SIZE 4\nLUT_3D_INPUT_RANGE 0.1 0.9\n"


def lut(folder, name, text, picture=PLATE, **keys):
    (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return node("lut", picture, file=name, **keys)


def check(folder, backend, pairs, tolerance=(2e-5, 2e-5)):
    pictures = render_all(folder, [result for result, _ in pairs], backend)
    for got, (result, expected) in zip(pictures, pairs, strict=True):
        print(result.keys["file"])
        assert_same(got, expected, tolerance)


def judged(path, picture):
    transform = ocio.FileTransform(str(path), interpolation=ocio.INTERP_BEST)
    config = ocio.Config.CreateRaw()
    return picture.map(by_ocio(config.getProcessor(transform)))


def test_both_dialects(tmp_path, backend):
    look = tetrahedral(GRID, LOW, HIGH)
    plain = f"LUT_3D_SIZE 4\n{rows(GRID)}"
    ties = Picture(np.array([[[*it, 1] for it in itertools.product([0, 0.1, 0.2, 1], repeat=3)]], np.float32))
    log = PLATE.map(conversion("lin_rec709", "acescct")).map(look)
    pairs = [
        (lut(tmp_path, "1.cube", f"LUT_1D_SIZE 9\n{DOMAIN}{rows(LINE)}"), PLATE.map(linear(LINE, LOW, HIGH))),
        (lut(tmp_path, "3.cube", CUBE), PLATE.map(look)),
        (lut(tmp_path, "plain.cube", plain, ties), ties.map(tetrahedral(GRID))),
        (
            lut(tmp_path, "shaper.cube", SHAPER + rows(LINE) + rows(GRID)),
            PLATE.map(linear(LINE, -0.5, 2)).map(tetrahedral(GRID, 0.1, 0.9)),
        ),
        (lut(tmp_path, "3.cube", CUBE, unpremult=True), PLATE.map(reference.unpremultiplied(look))),
        (lut(tmp_path, "3.cube", CUBE, colorspace="acescct", result_colorspace="raw"), log),
        (
            lut(tmp_path, "3.cube", CUBE, colorspace="acescct", result_colorspace="srgb"),
            log.map(conversion("srgb", "lin_rec709")),
        ),
    ]
    check(tmp_path, backend, pairs)


def test_pixels_that_are_not_finite_stay_inside_the_table(tmp_path, backend):
    odd = Picture(np.array([[[np.inf, -np.inf, np.nan, 1], [1e38, 1e38, 1e38, 1]]], np.float32))
    got = render(tmp_path, lut(tmp_path, "a.cube", CUBE, odd), backend)
    assert got.pixels[0, :, :3] == pytest.approx(np.array([GRID[0, 0, 3], GRID[3, 3, 3]]), abs=1e-6)


def test_other_formats_through_opencolorio(tmp_path, backend):
    entries = "".join(f"{r} {g} {b} {rows(GRID[b, g, r])}" for r, g, b in np.ndindex(4, 4, 4))
    long = np.linspace(0, 1, 5000)[:, None] ** [0.5, 1, 2]  # more than one row of a texture
    curve = f"Version 1\nFrom 0 1\nLength 5000\nComponents 3\n{{\n{rows(long)}}}\n"
    pairs = [
        (lut(tmp_path, "a.spi3d", f"SPILUT 1.0\n3 3\n4 4 4\n{entries}"), PLATE.map(tetrahedral(GRID))),
        (lut(tmp_path, "100% é.SPI1D", curve), PLATE.map(linear(long))),
    ]
    check(tmp_path, backend, pairs, (1e-4, 0))


def test_inverse(tmp_path, backend):
    mixed = LATTICE @ [[0.8, 0.1, 0], [0.2, 0.7, 0.1], [0, 0.2, 0.9]]
    texts = {
        "1.cube": f"\ufeffLUT_1D_SIZE 9\nLUT_1D_INPUT_RANGE -1 2\n{rows(LINE)}",
        "3.cube": f"LUT_3D_SIZE 4\n{rows(mixed)}",
    }
    pairs = [(lut(tmp_path, *it, lut(tmp_path, *it, INSIDE), inverse=True), INSIDE) for it in texts.items()]
    check(tmp_path, backend, pairs, (2e-4, 0))


def test_the_corpus(tmp_path, corpus):
    files = [path for path in sorted(corpus.glob("lut/**/*")) if path.suffix in (".cube", ".clf", ".cc")]
    assert len(files) >= 15
    pairs = []
    for file in files:
        # OpenColorIO takes no title in Resolve's dialect.
        untitled = tmp_path / file.name
        untitled.write_bytes(file.read_bytes().replace(b"TITLE", b"#"))
        pairs.append((node("lut", PLATE, file=file), judged(untitled, PLATE)))
    check(tmp_path, "cpu", pairs, (1e-4, 1e-4))


SAVED = {
    "bom.cube": "\ufeff" + CUBE,
    "windows.cube": CUBE.replace("\n", "\r\n"),
    "mac.cube": CUBE.replace("\n", "\r"),
    "tabs.cube": CUBE.replace(" ", "\t"),
    "padded.cube": "\n \n" + CUBE.replace("\n", "  \n\n  "),
    "unended.cube": CUBE.rstrip(),
    "comments.cube": "# Créé par\n".encode("latin-1") + CUBE.replace("\n", " # why\n").encode(),
    "lower.cube": CUBE.lower(),
    "signs.cube": CUBE.replace(" 0.", " +.").replace("1 2", "1E0 20e-1"),
    "Étalonnage final (2).CUBE": CUBE,
}


def test_cubes_as_they_are_saved(tmp_path):
    expected = PLATE.map(tetrahedral(GRID, LOW, HIGH))
    check(tmp_path, "cpu", [(lut(tmp_path, *it), expected) for it in SAVED.items()])


WRONG = [
    ("", "no LUT_1D_SIZE or LUT_3D_SIZE"),
    (CUBE.encode("utf-16"), "UTF-16"),
    (CUBE.replace(".", ","), "line 3: '-0,1' is not a finite number; use a decimal point"),
    (CUBE.rsplit("\n", 2)[0], "cut short: 63 of 64 rows"),
    (CUBE.rsplit(" ", 1)[0], "line 68: expected 3 numbers, found 2"),
    (CUBE + "0 0 0\n", "line 69: more than the 64 rows"),
    (rows(GRID), "line 1: a row comes before"),
    ("LUT_1D_SIZE 2\n0 0 0\n1 nan 1\n", "line 3: 'nan' is not a finite number"),
    ("LUT_1D_SIZE 2\n0 0 0\n1 1e39 1\n", "'1e39' is not a finite number"),
    ("LUT_1D_SIZE 1\n0 0 0\n", "at least 2"),
    ("LUT_3D_SIZE 2\nLUT_3D_SIZE 4\n", "given twice"),
    ("LUT_3D_SIZE 161\n", "the limit is 160"),
    ("LUT_1D_SIZE 4000000000\n", "the limit is 1048576"),
    ("LUT_4D_SIZE 2\n" + CUBE, "'LUT_4D_SIZE'"),
    ("LUT_3D_INPUT_RANGE 0 1\n" + CUBE, "disagrees with DOMAIN_MIN"),
    (CUBE.replace("1 2 0.9", "1 2 0.2"), "from 0.2 to 0.2 are not a usable range"),
]


@pytest.mark.parametrize(("text", "said"), WRONG, ids=[said for _, said in WRONG])
def test_wrong_cubes_are_explained(tmp_path, text, said):
    message = refusal(tmp_path, lut(tmp_path, "wrong.cube", text, GREY), 1)
    assert "wrong.cube" in message and said in message


@pytest.mark.parametrize("name", ["big.cube", "big.3dl"])
def test_a_file_past_the_limit_is_refused_unread(tmp_path, name):
    with (tmp_path / name).open("wb") as file:
        file.truncate((256 << 20) + 1)
    assert "limit" in refusal(tmp_path, node("lut", GREY, file=name), 1)


def test_a_missing_or_unknown_file_is_named(tmp_path):
    assert "none.cube" in refusal(tmp_path, node("lut", GREY, file="none.cube"), 1)
    assert "notes.txt" in refusal(tmp_path, lut(tmp_path, "notes.txt", "warmer, please\n", GREY), 1)


@pytest.mark.parametrize(
    ("marks", "expected"),
    [(["IN", "OUT"], 0.21347), (["IN"], (64 + 876 / 2) / 1023 / 2), (["OUT"], (1023 / 4 - 64) / 876)],
)
def test_video_ranges(tmp_path, marks, expected):
    ends = np.array([[0.0] * 3, [1.0] * 3])
    halvings = {
        "1d": f"LUT_1D_SIZE 2\n{rows(ends / 2)}",
        "3d": f"LUT_3D_SIZE 4\n{rows(LATTICE / 2)}",
        "both": f"LUT_1D_SIZE 2\nLUT_3D_SIZE 4\n{rows(ends)}{rows(LATTICE / 2)}",
    }
    for name, text in halvings.items():
        (tmp_path / f"{name}.cube").write_text("".join(f"LUT_{it}_VIDEO_RANGE\n" for it in marks) + text)
    grey = node("constant", color=[0.5, 0.5, 0.5, 1], size=[1, 1])
    for got in render_all(tmp_path, [node("lut", grey, file=f"{name}.cube") for name in halvings], "cpu"):
        assert got.pixels[0, 0] == pytest.approx([expected] * 3 + [1], abs=1e-5)
