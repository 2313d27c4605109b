"""Every public file that is not EXR, against an independent reader or the picture it is known to show."""

import numpy as np
import pytest

from formats import ktx
from formats.through import assert_near, pictures, raw, refusal, rgba, srgb_decode, stored, upright
from support.harness import node

BASIS = ["ktx2/color_grid_basis", "ktx2/ktx_document_uastc_rdo4_zstd5", "ktx2_labelled/2d_etc1s"]
REFUSED = {f"ktx/{name}.ktx2": "`ktx transcode" for name in BASIS} | {"jpeg/monkey12.jpg": "12-bit JPEG"}


def files_of(corpus, folder):
    files = [it for it in sorted((corpus / folder).rglob("*")) if it.is_file()]
    assert files
    return [it for it in files if str(it.relative_to(corpus)) not in REFUSED]


def judged(path):
    values, spec = stored(path)
    if 8 < (bits := spec.get_int_attribute("oiio:BitsPerSample")) < 16:  # which it widens only roughly
        values = np.round(values * (2**bits - 1)) / (2**bits - 1)
    straight = path.suffix == ".png" or spec.get_int_attribute("oiio:UnassociatedAlpha")
    return upright(rgba(values, straight), spec.get_int_attribute("Orientation", 1))


def judged_in_8_bits(path):
    """OpenImageIO rounds a TIFF's 16-bit palette, and the product of its 8-bit inks, to 8 bits."""
    spec = stored(path)[1]
    return spec.format == "uint8" and spec.get_string_attribute("tiff:ColorSpace") in ("palette", "CMYK")


@pytest.mark.parametrize("folder", ["png", "jpeg", "tiff", "hdr"])
def test_files_match_openimageio(folder, corpus, tmp_path):
    files = files_of(corpus, folder)
    for file, got in zip(files, pictures(tmp_path, list(map(raw, files))), strict=True):
        assert_near(got.pixels, judged(file), 1 / 255 if judged_in_8_bits(file) else 1e-5, file)


@np.errstate(over="ignore", invalid="ignore")  # some hold random bits as floats
def test_textures_match_other_decoders(corpus, tmp_path):
    found = [(file, *it) for file in files_of(corpus, "ktx") for it in ktx.images(file.read_bytes())]
    results = pictures(tmp_path, [raw(file, **keys) for file, keys, *_ in found])
    for (file, keys, pixels, vulkan), got in zip(found, results, strict=True):
        # The other decoder of blocks rounds down to 8 bits, in colour and in alpha.
        tolerance = 2 / 255 if ktx.is_blocks(vulkan) else 1e-5
        assert_near(got.pixels, rgba(pixels, straight=True).astype(np.float32), tolerance, (file, keys))


@pytest.mark.parametrize("name", REFUSED)
def test_the_few_refusals_say_why(name, corpus, tmp_path):
    (tmp_path / "file").symlink_to(corpus / name)
    assert REFUSED[name] in refusal(tmp_path / "file")


def test_all_orientations_show_one_picture(corpus, tmp_path):
    photos = [corpus / f"jpeg/orientation/park_{number}.jpg" for number in range(1, 9)]
    textures = sorted(corpus.glob("ktx/*/orient-*"))
    results = pictures(tmp_path, list(map(raw, photos + textures)))
    assert len(textures) == 4
    for got in results[1:8]:
        assert abs(got.pixels - results[0].pixels).mean() < 0.02
        assert abs(got.pixels - results[0].pixels[::-1, ::-1]).mean() > 0.04
    for got in results[9:]:
        assert_near(got.pixels, results[8].pixels, 0)


def test_colour_chunks_pick_the_curve(corpus, tmp_path):
    curves = {
        "pngsuite/g03n2c08.png": lambda it: it ** (1 / 0.35),
        "pngsuite/g25n0g16.png": lambda it: it ** (1 / 2.5),
        "colour/colorspace_gamma_1_0.png": lambda it: it,
        "colour/colorspace_sRGB.png": srgb_decode,
        "beachball_rgba16.png": srgb_decode,
    }
    results = pictures(tmp_path, [node("read", file=corpus / "png" / name) for name in curves])
    for (name, curve), got in zip(curves.items(), results, strict=True):
        codes = rgba(stored(corpus / "png" / name)[0])
        assert_near(got.pixels, rgba(np.c_[curve(codes[..., :3]), codes[..., 3:]], straight=True), 2e-5, name)
