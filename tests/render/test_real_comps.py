"""Blur, grade and over on public footage, against float64."""

from support import reference
from support.harness import HALF, node, prism, render, write_comp
from support.picture import assert_same, load

LOOK = {"gain": [1.2, 1, 0.8], "lift": 0.01, "gamma": 1.05}


def comp_of(element, plate):
    soft = node("blur", node("read", file=element), radius=6)
    return node("blend", a=node("grade", soft, **LOOK), b=node("read", file=plate))


def expected_of(element, plate):
    return reference.over(reference.grade(reference.blur(load(element), 6), **LOOK), load(plate))


def test_candle_over_the_bridge(corpus, backend, tmp_path):
    files = corpus / "exr/elements/CandleGlass.exr", corpus / "exr/plates/GoldenGate.exr"
    assert_same(render(tmp_path, comp_of(*files), backend), expected_of(*files), HALF)


def test_a_sequence_with_a_moving_data_window(corpus, backend, tmp_path):
    plate = corpus / "exr/plates/GoldenGate.exr"
    frames = sorted(corpus.glob("exr/sequence/beachball.*.exr"))
    comp = comp_of(frames[0].with_name("beachball.####.exr"), plate)
    out = node("write", comp, file="out.####.exr", compression="none")
    prism("render", write_comp(tmp_path, {"out": out}), "--backend", backend)
    assert len({load(file).window for file in frames}) > 1
    for file in frames:
        assert_same(load(tmp_path / file.name.replace("beachball", "out")), expected_of(file, plate), HALF)
