"""ICC profiles and the other ways in which a still names its colour, against the formulas that they state."""

import json
import zlib

import numpy as np
import OpenImageIO as oiio
import pytest

from color.standards import BRADFORD, D65, P3, REC709, pq_to_light, to_cones
from formats import makers
from formats.makers import bit_row, codes, parametric_curve
from formats.through import (
    assert_near,
    check,
    in_colour,
    pictures,
    rgba,
    saved,
    srgb_decode,
    srgb_encode,
    stored,
    through_openimageio,
)
from support.harness import prism

D50 = np.array([0.9642, 1, 0.8249])
ECI = ((0.67, 0.33), (0.21, 0.71), (0.14, 0.08), (0.3457, 0.3585))
ADOBE = ((0.64, 0.33), (0.21, 0.71), (0.15, 0.06), D65)
C = np.array([200, 100, 50])
CODES = codes(9, 11, 3, 8)
CODES[1, 1] = C
RAMP = np.linspace(0, 1, 256)


def to_xyz(primaries):
    """As adapted to D50."""
    return np.linalg.solve(BRADFORD / (BRADFORD @ D50)[:, None], to_cones(primaries))


def from_xyz(xyz):
    return xyz @ np.linalg.inv(to_xyz(REC709)).T


def in_rec709(light, primaries):
    return from_xyz(light @ to_xyz(primaries).T)


def camera_curve(x):
    return np.where(x < 0.081, x / 4.5, ((x + 0.099) / 1.099) ** (1 / 0.45))


def lightness_curve(x):
    return np.where(x < 0.08, x * 2700 / 24389, ((x + 0.16) / 1.16) ** 3)


CAMERA = parametric_curve(3, 1 / 0.45, 1 / 1.099, 0.099 / 1.099, 1 / 4.5, 0.081)
LIGHTNESS = parametric_curve(3, 3, 1 / 1.16, 0.16 / 1.16, 2700 / 24389, 0.08)
ECI_PROFILE = makers.icc(to_xyz(ECI).T, LIGHTNESS)
GRID_PROFILE = makers.icc_of_grid(b"RGB ", RAMP**2, lambda it: it @ to_xyz(ADOBE).T)
INK_MATRIX = np.array([[0.3, 0.2, 0.05], [0.15, 0.3, 0.15], [0.05, 0.05, 0.3], [0.4, 0.42, 0.3]])
INK_PROFILE = makers.icc_of_grid(b"CMYK", RAMP**0.8, lambda it: D50 - it @ INK_MATRIX)


def png(values, profile):
    return makers.png(values, chunks=[(b"iCCP", b"a\0\0" + zlib.compress(profile))])


def tiff(values, photometric, bits=8, **tags):
    height, width, count = values.shape
    return makers.tiff(bit_row(values, bits), width, height, count, bits, photometric, ">", **tags)


def jpeg(folder, values):
    """Its bytes, and the codes that it decodes to."""
    data = through_openimageio(folder / "plain.jpg", values.astype("u1"), compression="jpeg:100")
    return data[:2] + data[data.index(b"\xff\xdb") :], stored(folder / "plain.jpg")[0]


def with_profile(data, profile):
    return makers.with_segment(data, 0xE2, b"ICC_PROFILE\0\1\1" + profile)


def test_every_kind_of_profile(tmp_path, backend):
    x, tint = CODES / 255, to_xyz(REC709) * [0.8, 0.9, 1]
    powers = [parametric_curve(0, it) for it in (1.8, 2, 2.5)]
    kinds = {
        "rec709": (makers.icc(to_xyz(REC709).T, CAMERA), camera_curve(x)),
        "eci": (ECI_PROFILE, in_rec709(lightness_curve(x), ECI)),
        "three curves": (makers.icc(to_xyz(P3).T, *powers), in_rec709(x ** [1.8, 2, 2.5], P3)),
        "raised black": (makers.icc(to_xyz(REC709).T, makers.table_curve([0.1, 0.9])), 0.1 + 0.8 * x),
        "tinted": (makers.icc(tint.T, makers.SRGB_CURVE), from_xyz(srgb_decode(x) @ tint.T)),
        "grid": (GRID_PROFILE, in_rec709(x**2, ADOBE)),
    }
    assert_near(kinds["rec709"][1][1, 1], np.array([0.615, 0.167, 0.054]), 1e-3)
    assert_near(kinds["eci"][1][1, 1], np.array([0.770, 0.095, 0.013]), 1e-3)
    files = {name: (png(CODES, profile), rgba(light)) for name, (profile, light) in kinds.items()}
    for name, space, curve in [("grey", b"XYZ ", LIGHTNESS), ("grey as L*", b"Lab ", makers.table_curve([]))]:
        profile = makers.icc_of_tags({b"kTRC": curve}, b"mntrGRAY" + space)
        files[name] = png(CODES[..., :1], profile), rgba(lightness_curve(x[..., :1]))
    data, photo = jpeg(tmp_path, CODES)
    files["jpeg"] = with_profile(data, ECI_PROFILE), rgba(in_rec709(lightness_curve(photo), ECI))
    faint = tiff(
        np.c_[CODES // 2, np.full_like(CODES[..., :1], 128)], 2, t338=("H", [1]), t34675=("B", GRID_PROFILE)
    )
    files["premultiplied"] = faint, rgba(in_rec709((CODES // 2 / 128) ** 2, ADOBE)) * 128 / 255
    check(tmp_path, files, 3e-4, in_colour, backend=backend)


def test_inks_follow_their_profile(tmp_path, backend):
    inks = codes(8, 8, 5, 8)
    inks[0, 1, :4] = 255, 0, 0, 255
    light = from_xyz(D50 - (inks[..., :4] / 255) ** 0.8 @ INK_MATRIX)
    assert light.min() < -0.01  # so nothing may be clipped to sRGB
    profile = {"t34675": ("B", INK_PROFILE)}
    files = {
        "tiff": (tiff(inks[..., :4], 5, **profile), rgba(light)),
        "deep": (tiff(inks[..., :4] * 257, 5, 16, **profile), rgba(light)),
        "alpha": (tiff(inks, 5, t338=("H", [2]), **profile), rgba(np.c_[light, inks[..., 4:] / 255], True)),
        "jpeg": (
            with_profile(makers.flat_jpeg(inks[1, 1, :4]), INK_PROFILE),
            rgba(np.tile(light[1, 1], (8, 8, 1))),
        ),
    }
    check(tmp_path, files, 3e-4, in_colour, backend=backend)
    prism("convert", tmp_path / "tiff", tmp_path / "a.tif", "--backend", backend)
    values, spec = stored(tmp_path / "a.tif")
    assert spec.format == oiio.UINT8
    assert_near(values, srgb_encode(np.clip(light, 0, 1)), 0.7 / 255)


def test_a_conversion_keeps_the_profile_or_applies_it(tmp_path):
    source = saved(tmp_path / "in.png", png(CODES, ECI_PROFILE))
    for name in ("same.png", "other.dpx"):
        prism("convert", source, tmp_path / name, "write:depth=16", "--backend", "cpu")
    values, spec = stored(tmp_path / "same.png")
    assert_near(values, CODES / 255, 1e-6)
    assert bytes(spec["ICCProfile"]) == ECI_PROFILE
    light = np.clip(in_rec709(lightness_curve(CODES / 255), ECI), 0, 1)
    assert_near(srgb_decode(stored(tmp_path / "other.dpx")[0]), light, 3e-4)


@pytest.mark.parametrize(
    ("profile", "message"),
    [
        (GRID_PROFILE[:200], "a damaged ICC profile"),
        (INK_PROFILE, "an ICC profile for another kind of colour"),
    ],
    ids=["damaged", "inks"],
)
def test_a_profile_that_cannot_be_used_gives_a_warning(profile, message, tmp_path):
    source = saved(tmp_path / "a.png", png(CODES, profile))
    assert message in prism("convert", source, tmp_path / "a.exr", "--backend", "cpu").stderr
    assert_near(stored(tmp_path / "a.exr")[0], srgb_decode(CODES / 255), 1e-3)


def test_exif_marks_adobe_rgb(tmp_path):
    def adobe(x):
        return rgba(in_rec709(x ** (563 / 256), ADOBE))

    assert_near(adobe(CODES / 255)[1, 1, :3], np.array([0.769, 0.128, 0.024]), 1e-3)
    data, photo = jpeg(tmp_path, CODES)
    marked, plain = makers.camera_exif(0xFFFF, b"R03"), makers.camera_exif(1, b"R98")
    photos = [makers.with_segment(data, 0xE1, b"Exif\0\0" + it) for it in (marked, plain)]
    # The TIFF's pixels follow the block's own directories, of which it shares the last two.
    scan = makers.tiff(
        marked[8:] + bit_row(CODES, 8),
        11,
        9,
        3,
        8,
        2,
        t273=("I", [len(marked)]),
        t279=("I", [CODES.size]),
        t34665=("I", [72]),
    )
    files = {
        "adobe": (photos[0], adobe(photo)),
        "srgb": (photos[1], rgba(srgb_decode(photo))),
        "profile first": (with_profile(photos[0], ECI_PROFILE), rgba(in_rec709(lightness_curve(photo), ECI))),
        "png": (makers.png(CODES, chunks=[(b"eXIf", marked)]), adobe(CODES / 255)),
        "tiff": (scan, adobe(CODES / 255)),
    }
    check(tmp_path, files, 3e-4, in_colour)
    assert json.loads(prism("info", tmp_path / "tiff", "--json").stdout)["parts"][0]["metadata"] == {
        "isoSpeed": "800"
    }


def test_tiff_states_primaries_and_curves_without_a_profile(tmp_path):
    def fractions(*numbers):
        return "II", [it for number in numbers for it in (round(number * 10000), 10000)]

    stated = {"t318": fractions(*ECI[3]), "t319": fractions(*np.ravel(ECI[:3]))}
    x, deep = CODES / 255, np.round(np.linspace(0, 1, 65536) ** 3 * 65535).astype(int)
    curves = np.round(RAMP ** np.c_[[1.5, 2, 3]] * 65535).astype(int).ravel()
    files = {
        "primaries": (tiff(CODES, 2, **stated), rgba(in_rec709(srgb_decode(x), ECI))),
        "curves": (tiff(CODES, 2, t301=("H", curves), **stated), rgba(in_rec709(x ** [1.5, 2, 3], ECI))),
        "grey": (tiff(CODES[..., :1] * 257, 1, 16, t301=("H", deep)), rgba(x[..., :1] ** 3)),
    }
    check(tmp_path, files, 4e-4, in_colour)


def test_cielab(tmp_path, backend):
    def light(lab):
        cubed = (lab[..., :1] + 16) / 116 + lab[..., [1, 0, 2]] * [1 / 500, 0, -1 / 200]
        return rgba(from_xyz(D50 * np.where(cubed > 6 / 29, cubed**3, (cubed - 4 / 29) * 108 / 841)))

    signed = CODES // [1, 2, 2] - [0, 64, 64]
    signed[0, 0] = 128, 0, 0
    lab = signed * [100 / 255, 1, 1]
    assert_near(light(lab)[0, 0, :3], np.full(3, 0.186), 5e-4)
    files = {
        "8": (tiff(signed & 255, 8), light(lab)),
        "16": (tiff(signed * [257, 256, 256] & 65535, 8, 16), light(lab)),
        "offset": (tiff(np.add(signed, [0, 128, 128]), 9), light(lab)),
        "offset 16": (tiff((np.add(signed, [0, 128, 128])) * 256, 9, 16), light(lab)),
        "lightness": (tiff(signed[..., :1], 8), light(lab * [1, 0, 0])),
    }
    check(tmp_path, files, 1e-4, in_colour, backend=backend)


def test_png_code_points_with_the_narrow_range(tmp_path, backend):
    values = np.array([[[16, 235, 126], [0, 255, 71]]])
    x = np.clip((values - 16) / 219, 0, 1)
    files = {
        "8": (makers.png(values, chunks=[(b"cICP", bytes([1, 13, 0, 0]))]), rgba(srgb_decode(x))),
        "16": (makers.png(values << 8, 16, chunks=[(b"cICP", bytes([1, 1, 0, 0]))]), rgba(x**2.4)),
        "alpha has the full range": (
            makers.png(values[..., ::2], chunks=[(b"cICP", bytes([1, 8, 0, 0]))]),
            rgba(np.c_[x[..., :1], values[..., 2:] / 255], True),
        ),
        "unknown codes give way": (
            makers.png(
                values, chunks=[(b"cICP", bytes([1, 99, 0, 1])), (b"gAMA", (100000).to_bytes(4, "big"))]
            ),
            rgba(values / 255),
        ),
    }
    check(tmp_path, files, 2e-5, in_colour, backend=backend)


def test_a_texture_in_pq(tmp_path):
    data = makers.ktx2([bit_row(CODES // 2, 8)], 23, (11, 9), color=(1, 1, 10, 0))
    (got,) = pictures(tmp_path, [in_colour(saved(tmp_path / "a.ktx2", data))])
    assert_near(got.pixels, rgba(pq_to_light(CODES // 2 / 255)), 1e-4)
