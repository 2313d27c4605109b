"""The text node, against OpenImageIO's own drawing of the same font, and against itself moved."""

from pathlib import Path

import numpy as np
import OpenImageIO as oiio
import pytest

from support.harness import node, prism, render, render_all, write_comp
from support.picture import assert_same, flat

SIZE = (320, 120)
FRAME = (0, 0, *SIZE)


def text(words, **keys):
    return node("text", text=words, **({"size": SIZE, "font": "DejaVu Sans", "font_size": 40} | keys))


def ink(alpha):
    """The left, top, right and bottom of what is more than half covered."""
    rows, columns = np.nonzero(alpha > 0.5)
    return np.array([columns.min(), rows.min(), columns.max() + 1, rows.max() + 1])


def test_letters_are_those_that_another_tool_draws(backend, tmp_path):
    font = str(next(Path("/usr/share/fonts").rglob("DejaVuSans.ttf")))
    theirs = oiio.ImageBuf(oiio.ImageSpec(*SIZE, 1, "float"))
    if not oiio.ImageBufAlgo.render_text(theirs, 20, 90, "Hé0", 80, font):
        pytest.skip(f"OpenImageIO cannot draw text: {theirs.geterror()}")
    wanted = theirs.get_pixels()[..., 0]
    got = render(tmp_path, text("Hé0", font_size=80), backend).on(FRAME)[..., 3]
    ours, others = ink(got), ink(wanted)
    np.testing.assert_allclose(ours[2:] - ours[:2], others[2:] - others[:2], atol=2)  # theirs is hinted
    assert got.sum() == pytest.approx(wanted.sum(), 0.06)


def test_alignment_box_and_tokens(backend, tmp_path):
    slate = flat(0, FRAME, metadata={"shot": "sh010"})
    results = [
        text("HH", position=[160, 60]),
        text("HH", position=[160, 60], align="right", valign="bottom"),
        text("HH", position=[160, 60], align="center", valign="center"),
        text("HH", position=[160, 60], background=[0, 0, 0.5, 0.5], color=[3, 0, 0]),
        node("text", slate, text="${meta:shot} ${frame:04} ${timecode}", font_size=16),
        node("text", slate, text="sh010 0025 00:00:01:01", font_size=16),
        text("e\u0301"),
        text("\u00e9"),
        text(""),
    ]
    first, last, middle, boxed, *same, blank = render_all(tmp_path, results, backend, frames="25")
    corners = [ink(it.on(FRAME)[..., 3]) for it in (first, last, middle)]
    assert (corners[0][:2] >= [160, 60]).all() and (corners[1][2:] <= [160, 60]).all()
    np.testing.assert_allclose((corners[0] + corners[1]) / 2, corners[2], atol=1)
    assert boxed.on((155, 55, 156, 56))[0, 0].tolist() == [0, 0, 0.5, 0.5]
    assert boxed.pixels[..., 0].max() == pytest.approx(3, 1e-3)
    for one, other in (same[:2], same[2:]):
        assert one.pixels.any()
        assert_same(one, other, (0, 0))
    assert not blank.pixels.any()


def test_a_missing_font_is_named(tmp_path):
    comp = write_comp(tmp_path, {"out": node("write", text("a", font="No Such Face"), file="out.exr")})
    assert "No Such Face" in prism("render", comp, "--backend=cpu").stderr


def test_a_letter_that_reaches_left_of_its_origin(tmp_path):
    """The hook of a j does. With all of it drawn, a j covers more than an i."""
    j, i = (
        it.pixels[..., 3].sum()
        for it in render_all(tmp_path, [node("text", text=it, font_size=200) for it in "ji"], "cpu")
    )
    assert j > 1.3 * i > 1000
