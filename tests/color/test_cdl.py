"""The cdl node."""

import numpy as np
import PyOpenColorIO as ocio
import pytest

from color.standards import GREY, by_ocio, conversion, on_colour, refusal
from support import reference
from support.harness import Case, cases, node, render_all
from support.picture import assert_same, speckle

PLATE = speckle((-3, 2, 30, 19), (24, 20))
WARM = {"slope": [1.2, 1, 0.8], "offset": [0.02, -0.03, 0], "power": [1.1, 1, 1.3], "saturation": 0.7}
COLD = {"slope": [0.7, 0.9, 1.4], "offset": [0, 0, 0.1], "power": [1, 1.5, 1], "saturation": 1.3}


def decision(slope, offset, power, saturation, clamp=False):
    def function(rgb):
        limit = (lambda x: np.clip(x, 0, 1)) if clamp else (lambda x: x)
        line = limit(rgb * slope + offset)
        curved = np.where(line > 0, np.abs(line) ** power, line)
        luma = curved @ [[0.2126], [0.7152], [0.0722]]
        return limit(luma + saturation * (curved - luma))

    return on_colour(function)


def clamped_inverse():
    values = (WARM["slope"], WARM["offset"], WARM["power"], WARM["saturation"])
    transform = ocio.CDLTransform(*values, direction=ocio.TRANSFORM_DIR_INVERSE)
    transform.setStyle(ocio.CDL_ASC)
    config = ocio.Config.CreateRaw()
    return by_ocio(config.getProcessor(transform))


IN_LOG = PLATE.map(conversion("lin_rec709", "acescct")).map(decision(**WARM))
test_values = cases(
    Case("default", node("cdl", PLATE), PLATE, (0, 0)),
    Case("all", node("cdl", PLATE, **WARM), PLATE.map(decision(**WARM))),
    Case("clamp", node("cdl", PLATE, clamp=True, **COLD), PLATE.map(decision(clamp=True, **COLD))),
    Case("inverse", node("cdl", node("cdl", PLATE, **WARM), inverse=True, **WARM), PLATE),
    Case(
        "clamped inverse",
        node("cdl", PLATE, inverse=True, clamp=True, **WARM),
        PLATE.map(clamped_inverse()),
        (5e-5, 0),
    ),
    Case(
        "in log",
        node("cdl", PLATE, colorspace="acescct", **WARM),
        IN_LOG.map(conversion("acescct", "lin_rec709")),
    ),
    Case(
        "unpremult",
        node("cdl", PLATE, unpremult=True, **COLD),
        PLATE.map(reference.unpremultiplied(decision(**COLD))),
    ),
)


def correction(name, slope, offset, power, saturation):
    tags = {"Slope": slope, "Offset": offset, "Power": power}
    sop = "".join(f"<{tag}>{' '.join(map(str, values))}</{tag}>\n" for tag, values in tags.items())
    sat = f"<SatNode><Saturation>{saturation}</Saturation></SatNode>"
    return f'<ColorCorrection id="{name}">\n<SOPNode>\n{sop}</SOPNode>\n{sat}\n</ColorCorrection>\n'


BOTH = [correction("sh010", **WARM), correction("0", **COLD)]
COLLECTION = f"<ColorCorrectionCollection>\n{''.join(BOTH)}</ColorCorrectionCollection>\n"
DECISIONS = "".join(f"<ColorDecision>{it}</ColorDecision>\n" for it in BOTH)
DECLARED = '<?xml version="1.0" encoding="UTF-8"?>\n'


def test_files_as_they_are_saved(tmp_path):
    files = [
        ("one.cc", BOTH[0], None, WARM),
        ("all.ccc", COLLECTION, "sh010", WARM),
        ("all.ccc", COLLECTION, "1", COLD),
        ("all.ccc", COLLECTION, "0", COLD),  # an id wins over an index
        ("list.cdl", f"{DECLARED}<ColorDecisionList>\n{DECISIONS}</ColorDecisionList>", "sh010", WARM),
        ("Scène 100%.CC", "\ufeff" + (DECLARED + BOTH[1]).replace("\n", "\r\n"), None, COLD),
    ]
    for name, text, _, _ in files:
        (tmp_path / name).write_bytes(text.encode())
    results = [node("cdl", PLATE, file=name, id=chosen) for name, _, chosen, _ in files]
    for got, (*_, values) in zip(render_all(tmp_path, results, "cpu"), files, strict=True):
        assert_same(got, PLATE.map(decision(**values)))


def test_the_corpus(tmp_path, corpus):
    files = [(corpus / "lut/ocio/cdl_test1.cc", "foo")]
    files += [
        (corpus / f"lut/ocio/cdl_test1.{kind}", name) for kind in ("ccc", "cdl") for name in ("cc0002", "3")
    ]
    results = [node("cdl", PLATE, file=file, id=name) for file, name in files]
    for got, (file, name) in zip(render_all(tmp_path, results, "cpu"), files, strict=True):
        cdl = ocio.CDLTransform.CreateFromFile(str(file), name)
        assert_same(got, PLATE.map(decision(cdl.getSlope(), cdl.getOffset(), cdl.getPower(), cdl.getSat())))


@pytest.mark.parametrize(
    ("keys", "status", "said"),
    [
        ({"file": "all.ccc"}, 2, "set id to one of sh010, 0"),
        ({"file": "all.ccc", "id": "sh020"}, 1, "no correction has the id 'sh020'; it has sh010, 0"),
        ({"file": "all.ccc", "id": "sh010", "slope": 2}, 2, "either file or slope"),
        ({"file": "cut.ccc", "id": "sh010"}, 1, "cut.ccc"),
        ({"file": "none.cc"}, 1, "none.cc"),
        ({"id": "sh010"}, 2, "id needs a file"),
        ({"saturation": 0, "inverse": True}, 2, "has no inverse"),
    ],
)
def test_mistakes_are_explained(tmp_path, keys, status, said):
    (tmp_path / "all.ccc").write_text(COLLECTION)
    (tmp_path / "cut.ccc").write_text(COLLECTION[:-60])
    assert said in refusal(tmp_path, node("cdl", GREY, **keys), status)
