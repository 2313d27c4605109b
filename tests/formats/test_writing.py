"""Stills that Prism writes, as other programs read them."""

import itertools
import re

import numpy as np
import pytest

from color import standards
from color.standards import HDR_SPACES, SPACES
from formats import ktx, makers
from formats.through import assert_near, ffmpeg, pictures, rgba, run, saved, srgb_encode, stored
from support.harness import needs, node, prism
from support.picture import Picture, flat, speckle

# Tall enough for several of the bands that are compressed side by side.
PLATE = speckle((0, 0, 301, 1100), low=0, high=1).map(lambda it: rgba(it, straight=True))
SMALL = speckle((0, 0, 13, 7), low=0, high=1).map(lambda it: rgba(it, straight=True))


def encoded(picture):
    """Straight sRGB codes from 0 to 1."""
    alpha = picture.pixels[..., 3:]
    return np.c_[srgb_encode(picture.pixels[..., :3] / np.where(alpha > 0, alpha, 1)), alpha]


def every_code(bits):
    """Each code in each channel, and colour under an alpha of 0."""
    order = np.arange(1 << bits)
    return np.stack([order, order[::-1], np.roll(order, 99), np.roll(order, 7)], 1).reshape(16, -1, 4)


@pytest.mark.parametrize("bits", [8, 16])
def test_every_code_survives_png_to_png(bits, tmp_path, backend):
    values, writes = every_code(bits), {}
    for channels in (1, 2, 3, 4):
        read = node(
            "read", file=saved(tmp_path / f"{channels}.png", makers.png(values[..., :channels], bits))
        )
        writes[f"kept{channels}"] = node("write", keep=read, file=f"kept{channels}.png")
        writes[f"lit{channels}"] = node("write", read, file=f"lit{channels}.png", depth=bits)
    run(tmp_path, writes, backend=backend, precision="auto")
    for channels in (1, 2, 3, 4):
        kept, lit = (
            np.round(stored(tmp_path / f"{it}{channels}.png")[0] * (2**bits - 1)) for it in ("kept", "lit")
        )
        assert np.array_equal(kept, values[..., :channels])
        # By way of premultiplied linear light, only the colour under an alpha of 0 is lost.
        expected = np.round(rgba(values[..., :channels] / (2**bits - 1)) * (2**bits - 1))
        assert np.array_equal(lit, expected * (expected[..., 3:] > 0))


def test_half_covered_white_over_black_has_no_dark_edge(tmp_path, backend):
    white = node("read", file=saved(tmp_path / "white.png", makers.png(np.array([[[255, 255, 255, 128]]]))))
    comp = node("blend", a=white, b=flat([0, 0, 0, 1], (0, 0, 1, 1)))
    run(
        tmp_path,
        {it: node("write", comp, file=f"a.{it}") for it in ("png", "exr")},
        backend=backend,
        precision="auto",
    )
    assert_near(stored(tmp_path / "a.exr")[0][0, 0], np.array([0.502, 0.502, 0.502, 1]), 3e-4)
    assert np.round(255 * stored(tmp_path / "a.png")[0]).tolist() == [[[188, 188, 188, 255]]]


def test_jpeg_does_not_apply_alpha_twice(tmp_path, backend):
    run(tmp_path, {"out": node("write", flat([0.5] * 4, (0, 0, 9, 9)), file="a.jpg")}, backend=backend)
    assert abs(255 * stored(tmp_path / "a.jpg")[0] - 188).max() < 1.001


def test_jpeg_bands_join_and_quality_counts(tmp_path):
    y, x = np.mgrid[:1100, :75]
    smooth = Picture(rgba(np.dstack([0.5 + 0.4 * np.sin(y / 23), 0.1 + x / 99, 0.1 + y / 1300])))
    run(tmp_path, {f"q{it}": node("write", smooth, file=f"{it}.JPEG", quality=it) for it in (50, 98)})
    rough, fine = (
        abs(stored(tmp_path / f"{it}.JPEG")[0] - encoded(smooth)[..., :3]).max() for it in (50, 98)
    )
    assert fine < 3.5 / 255 < rough < 12 / 255


def test_integer_formats_hold_the_nearest_code(tmp_path):
    kinds = [("PNG", 8), ("png", 16), ("TIFF", 8), ("tif", 16), ("DPX", 10), ("KTX2", 8), ("ktx2", 16)]
    run(
        tmp_path, {f"{it}{bits}": node("write", PLATE, file=f"{bits}.{it}", depth=bits) for it, bits in kinds}
    )
    for extension, bits in kinds:
        path = tmp_path / f"{bits}.{extension}"
        got = next(ktx.images(path.read_bytes()))[1] if extension.lower() == "ktx2" else stored(path)[0]
        expected = (
            encoded(PLATE) if extension.lower() in ("png", "ktx2") else rgba(encoded(PLATE), straight=True)
        )
        assert_near(got, expected, 0.5 / (2**bits - 1) + (2e-5 if bits == 10 else 2e-6), path.name)


def test_float_formats_hold_the_values_under_each_compression(tmp_path):
    picture = speckle((0, 0, 13, 7), dtype=np.float16)
    picture.pixels[..., 3] = 1
    kinds = [("tif", it) for it in ("zip", "none", "lzw", "packbits")] + [("ktx2", "none"), ("ktx2", "zstd")]
    writes = {
        f"{it}{how}{depth}": node(
            "write", picture, file=f"out/{how}-{depth}.{it}", compression=how, depth=depth
        )
        for (it, how), depth in itertools.product(kinds, ("half", "float"))
    }
    run(tmp_path, writes | {"zstd": node("write", picture, file="zstd.tif", compression="zstd")})
    assert len(list(tmp_path.glob("out/*"))) == 12
    for path in tmp_path.glob("out/*"):
        got = next(ktx.images(path.read_bytes()))[1] if path.suffix == ".ktx2" else stored(path)[0]
        assert_near(got, picture.pixels, 0, path.name)
    assert_near(pictures(tmp_path, [node("read", file="zstd.tif")])[0].pixels, picture.pixels, 0)


@pytest.mark.parametrize("bits", [8, 10, 12, 16])
def test_dpx_of_an_odd_width_is_read_by_others(bits, tmp_path):
    run(tmp_path, {"out": node("write", SMALL, file="a.dpx", depth=bits, alpha=False)})
    layout = {8: "rgb24", 16: "rgb48le"}.get(bits, f"gbrp{bits}le")
    data = ffmpeg("-i", tmp_path / "a.dpx", "-pix_fmt", layout, "-f", "rawvideo", "-")
    got = np.frombuffer(data, "u1" if bits == 8 else "<u2")
    got = got.reshape(3, 7, 13)[[2, 0, 1]].transpose(1, 2, 0) if bits % 8 else got.reshape(7, 13, 3)
    assert_near(got, srgb_encode(SMALL.pixels[..., :3]) * (2**bits - 1), 0.6)
    assert_near(np.round(stored(tmp_path / "a.dpx")[0] * 65535).astype(int) >> 16 - bits, got, 0)


def test_a_format_without_windows_gets_the_display_window(tmp_path):
    part = flat([1, 1, 1, 1], (-2, 3, 4, 5), (8, 6), aspect=2)
    kinds = ("png", "tif", "dpx")
    run(tmp_path, {it: node("write", part, file=f"a.{it}") for it in kinds})
    for extension in kinds:
        values, spec = stored(tmp_path / f"a.{extension}")
        assert_near(values, part.on(part.display), 0, extension)
        assert spec.get_float_attribute("PixelAspectRatio") == 2, extension


def test_files_are_tagged_so_that_their_colours_come_back(tmp_path):
    color = flat([0.6, 0.2, 0.05, 1], (0, 0, 8, 8))
    kinds = [
        *itertools.product(("png", "tif", "jpg", "ktx2"), ("display_p3", "rec709", "acescg")),
        ("dpx", "rec709"),
    ]
    names = [f"{space}.{extension}" for extension, space in kinds]
    writes = {
        name.replace(".", "_"): node(
            "write", color, file=name, colorspace=space, depth=8 if kind == "jpg" else 16
        )
        for name, (kind, space) in zip(names, kinds, strict=True)
    }
    run(tmp_path, writes)
    for name, got in zip(names, pictures(tmp_path, [node("read", file=it) for it in names]), strict=True):
        assert_near(got.pixels, color.pixels, 0.01 if name.endswith("jpg") else 3e-4, name)
        assert (
            name.endswith("ktx2")
            or abs(stored(tmp_path / name)[0][0, 0, :3] - encoded(color)[0, 0, :3]).max() > 0.015
        )


@pytest.mark.parametrize("extension", ["png", "tif", "jpg", "dpx", "ktx2"])
def test_every_space_comes_back_or_the_write_warns(extension, tmp_path):
    color, spaces = flat([0.578, 0.127, 0.032, 1], (0, 0, 8, 8)), [*SPACES, *HDR_SPACES]
    depth = 8 if extension == "jpg" else 16
    writes = [node("write", color, file=f"{it}.{extension}", colorspace=it, depth=depth) for it in spaces]
    said = standards.run(tmp_path, writes, precision="float")
    reads = [node("read", file=f"{it}.{extension}") for it in spaces]
    for space, got in zip(spaces, pictures(tmp_path, reads), strict=True):
        same = abs(got.pixels - color.pixels).max() < (0.02 if depth == 8 else 2e-4)
        assert same != (f"cannot say that it is in {space}," in said), space
    assert ("aces2065-1" in said) == (extension == "dpx")


def test_a_space_of_a_config_and_floats_outside_the_working_space_warn(tmp_path):
    needs("OpenColorIO", 2, 2)
    spaces = {"a.png": "ACEScc", "b.tif": "srgb", "c.tif": "ACEScg", "d.png": "raw", "e.ktx2": "ACES2065-1"}
    writes = [node("write", SMALL, file=name, colorspace=space) for name, space in spaces.items()]
    said = standards.run(tmp_path, writes, ocio="ocio://default")
    warned = re.findall(r"a (\w+) file .* that it is in (.*), so set colorspace", said)
    assert warned == [("PNG", "ACEScc"), ("TIFF", "srgb"), ("KTX", "ACES2065-1")]


def test_a_profile_has_no_time_of_day_and_others_can_read_it(tmp_path):
    kinds = ("png", "tif", "jpg")
    run(tmp_path, {it: node("write", SMALL, file=f"a.{it}", colorspace="aces2065-1") for it in kinds})
    for extension in kinds:
        spec = stored(tmp_path / f"a.{extension}")[1]
        assert spec["ICCProfile:profile_description"] == "aces2065-1"
        assert spec["ICCProfile:creation_date"] == "2000:01:01 00:00:00"


def test_a_jpeg_gets_exif(tmp_path):
    notes = {"owner": "Zoë", "cameraMake": "Oak", "expTime": 0.004, "isoSpeed": 800, "lensModel": "Prime 35"}
    run(tmp_path, {"out": node("write", PLATE, file="a.jpg", metadata=notes)})
    spec = stored(tmp_path / "a.jpg")[1]
    names = ("Copyright", "Make", "ExposureTime", "Exif:PhotographicSensitivity", "Exif:LensModel")
    assert [spec.getattribute(it) for it in names] == ["Zoë", "Oak", pytest.approx(0.004), 800, "Prime 35"]


def test_text_and_timecode_are_stored(tmp_path):
    notes = {"owner": "Zoë", "timeCode": "01:02:03:04"}
    run(tmp_path, {it: node("write", SMALL, file=f"a.{it}", metadata=notes) for it in ("png", "tif", "dpx")})
    assert stored(tmp_path / "a.png")[1]["owner"] == "Zoë"
    assert stored(tmp_path / "a.tif")[1]["Copyright"] == "Zoë"
    assert stored(tmp_path / "a.dpx")[1]["dpx:TimeCode"] == "01:02:03:04"
    assert "timeCode: 01:02:03:04" in prism("info", tmp_path / "a.dpx").stdout


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"file": "a.png", "depth": "half"}, "PNG has no depth 'half'; it has 8, 16"),
        ({"file": "a.tif", "compression": "piz"}, "TIFF has no compression 'piz'; it has zip, none"),
        ({"file": "a.hdr"}, "the extension must be one of exr, sxr, png"),
    ],
)
def test_what_a_format_lacks_is_named(keys, message, tmp_path):
    assert message in run(tmp_path, {"out": node("write", SMALL, **keys)}, status=2).stderr
