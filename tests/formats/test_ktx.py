"""KTX textures built here: containers, plain texels, and random blocks against other decoders."""

import itertools

import numpy as np
import pytest

from formats import ktx, makers
from formats.makers import codes, noise
from formats.through import (
    assert_near,
    pictures,
    raw,
    refusal,
    rgba,
    run,
    saved,
    srgb_decode,
    srgb_encode,
    stored,
)
from support.harness import node
from support.picture import Picture

PREMULTIPLIED = (1, 1, 1, 1)
GL_RGB8, GL_RGBA16 = (0x1401, 1, 0x1907, 0x8051), (0x1403, 2, 0x1908, 0x805B)


def check(folder, listed, **options):
    """Each item is a name, a file's bytes, the read's keys, the pixels and a tolerance."""
    reads = [raw(saved(folder / str(name), data), **keys) for name, data, keys, *_ in listed]
    for (name, _, keys, expected, tolerance), got in zip(
        listed, pictures(folder, reads, **options), strict=True
    ):
        assert_near(got.pixels, expected, tolerance, (name, keys))


def texture(vulkan, data, size, **keys):
    return makers.ktx2([data], vulkan, size, color=PREMULTIPLIED, **keys)


def test_plain_and_packed_texels_under_each_compression(tmp_path):
    listed = []
    for vulkan, (kind, channels) in (ktx.PLAIN | {key: (it[0], 1) for key, it in ktx.PACKED.items()}).items():
        words = np.frombuffer(noise(15 * channels * np.dtype(kind).itemsize), kind)
        words = np.linspace(-9, 900, words.size).astype(kind) if "f" in kind else words
        data = (words & ~np.uint32(0x80200400) if vulkan == 122 else words).tobytes()  # finite
        file = texture(vulkan, data, (5, 3), scheme=[0, 2, 3][vulkan % 3])
        listed.append((vulkan, file, {}, ktx.decode(vulkan, data, 5, 3), 1e-5))
    check(tmp_path, listed)


def random_blocks(vulkan, count):
    """Only where the other decoder keeps to the standard."""
    blocks = np.frombuffer(noise(count * ktx.BLOCKS[vulkan][1], vulkan), "u1").reshape(count, -1).copy()
    if vulkan == 145:  # each of BC7's eight modes
        modes = np.arange(count) % 8
        blocks[:, 0] = (blocks[:, 0] | 1) << modes & 255
    if vulkan == 137:  # it gives BC3 the three-colour blocks of BC1
        blocks[:, 9] |= 128
        blocks[:, 11] &= 127
    if vulkan in (153, 155):  # it has no case for EAC's multiplier 0
        blocks[:, 1::8] |= 16
    return blocks.tobytes()


def test_random_blocks_match_another_decoder(tmp_path, backend):
    listed = []
    for vulkan in (131, 137, 139, 141, 145, 147, 149, 151, 153, 155):
        data = random_blocks(vulkan, 32 * 32)
        expected = ktx.decode(vulkan, data, 126, 127)
        if vulkan == 149:
            expected[expected[..., 3] == 0] = 0
        tolerance = 1e-6 if 145 <= vulkan <= 151 else 1.01 / 255  # it rounds finer values down to 8 bits
        listed.append((vulkan, texture(vulkan, data, (126, 127)), {}, expected, tolerance))
    check(tmp_path, listed, backend=backend)


def test_random_blocks_match_openimageio(tmp_path, backend):
    listed = []
    for vulkan, dxgi, size in [(133, 71, 8), (135, 74, 16), (137, 77, 16), (143, 95, 16), (144, 96, 16)]:
        data = noise(size * 32 * 32, vulkan)
        expected = rgba(stored(saved(tmp_path / "a.dds", makers.dds(data, dxgi, (128, 128))))[0])
        listed.append((vulkan, texture(vulkan, data, (128, 128)), {}, expected, 0 if dxgi > 90 else 1 / 255))
    check(tmp_path, listed, backend=backend)


def test_astc_blocks(tmp_path, backend):
    blocks = np.frombuffer(noise(16 * 12), "u1").reshape(12, 16).copy()
    # One partition, a grid of 4x4 weights of two bits, and RGBA endpoints of eight.
    blocks[:, :2], blocks[:, 2] = [0x42, 0x80], blocks[:, 2] | 1
    listed = []
    for vulkan, side in ktx.ASTC.items():
        size, data = (4 * side - 1, 3 * side - 2), blocks.tobytes()
        expected = ktx.decode(vulkan, data, *size)
        assert expected.std(axis=(0, 1)).min() > 0.1
        listed.append((vulkan, texture(vulkan, data, size), {}, expected, 1.01 / 255))
    bright = bytes.fromhex("fcffffffffffffff") + np.array([40, 0.5, 2, 1], "<f2").tobytes()
    listed.append(("hdr", texture(1000066000, bright, (4, 4)), {}, np.tile([40, 0.5, 2, 1], (4, 4, 1)), 0))
    check(tmp_path, listed, backend=backend)


def test_version_1_with_padded_rows_either_byte_order_and_orientation(tmp_path):
    three, four = codes(3, 5, 3, 8), codes(3, 5, 4, 16)
    rows = b"".join(makers.padded(makers.bit_row(row, 8)) for row in three)
    files = {
        "padded.KTX": (makers.ktx1([rows], GL_RGB8, (5, 3)), rgba(three / 255)),
        "up": (makers.ktx1([rows], GL_RGB8, (5, 3), KTXorientation="S=r,T=u"), rgba(three[::-1] / 255)),
        "left": (
            texture(91, four.astype("<u2").tobytes(), (5, 3), KTXorientation="ld"),
            four[:, ::-1] / 65535,
        ),
        "swizzled": (
            texture(91, four.astype("<u2").tobytes(), (5, 3), KTXswizzle="bgr1"),
            rgba(four[..., 2::-1] / 65535),
        ),
    }
    for order in "<>":
        data = makers.ktx1([four.astype(f"{order}u2").tobytes()], GL_RGBA16, (5, 3), order)
        files[order] = data, rgba(four / 65535, straight=True)
    check(tmp_path, [(name, data, {}, expected, 1e-6) for name, (data, expected) in files.items()])


def test_mip_layer_and_face_choose_the_image(tmp_path):
    levels = [codes(2 * 6 * side, side, 4, 16, side).reshape(2, 6, side, side, 4) for side in (4, 2, 1)]
    data = [level.astype("<u2").tobytes() for level in levels]
    files = {
        "1.ktx": makers.ktx1(data, GL_RGBA16, (4, 4), layers=2, faces=6),
        "2.ktx2": makers.ktx2(data, 91, (4, 4), layers=2, faces=6, scheme=2),
    }
    listed = [
        (
            name,
            file,
            {"mip": mip, "layer": layer, "face": face},
            rgba(levels[mip][layer, face] / 65535, True),
            1e-6,
        )
        for name, file in files.items()
        for mip, layer, face in [(0, 0, 0), (0, 1, 2), (1, 0, 5), (2, 1, 4)]
    ]
    check(tmp_path, listed)
    for keys, message in [({"mip": 3}, "no mip level 3; the last is 2"), ({"layer": 2}, "no array layer 2")]:
        writes = {"out": node("write", raw(tmp_path / "2.ktx2", **keys), file="a.exr")}
        assert message in run(tmp_path, writes, status=1).stderr


def test_the_format_says_whether_codes_are_srgb(tmp_path):
    values = codes(2, 3, 4, 8)
    files = [
        saved(tmp_path / f"{it}.KTX2", makers.ktx2([makers.bit_row(values, 8)], it, (3, 2)))
        for it in (37, 43)
    ]
    linear, encoded = pictures(tmp_path, [node("read", file=it) for it in files])
    assert_near(linear.pixels, rgba(values / 255, True), 1e-6)
    assert_near(
        encoded.pixels, rgba(np.c_[srgb_decode(values[..., :3] / 255), values[..., 3:] / 255], True), 2e-5
    )


def test_srgb_luminance_is_grey(tmp_path):
    values, files, expected = codes(2, 4, 2, 8), [], []
    for count, name in [(1, 0x8C46), (2, 0x8C44)]:
        data = makers.ktx1([makers.bit_row(values[..., :count], 8)], (0x1401, 1, name, name + 1), (4, 2))
        files.append(node("read", file=saved(tmp_path / f"{count}.ktx", data)))
        expected.append(rgba(np.c_[srgb_decode(values[..., :1] / 255), values[..., 1:count] / 255], True))
    for got, light in zip(pictures(tmp_path, files), expected, strict=True):
        assert_near(got.pixels, light, 2e-5)


def test_light_without_alpha_survives_a_float_texture(tmp_path, backend):
    glow = Picture(np.array([[[2, 1, 0.5, 0], [2, 1, 0.5, 0.25]]], np.float16))
    writes = {it: node("write", glow, file=f"{it}.ktx2", depth=it) for it in ("half", "float")}
    run(tmp_path, writes, backend=backend, precision="auto")
    for depth, got in zip(
        writes, pictures(tmp_path, [node("read", file=f"{it}.ktx2") for it in writes]), strict=True
    ):
        data = (tmp_path / f"{depth}.ktx2").read_bytes()
        assert data[int.from_bytes(data[48:52], "little") + 15] == 1  # the descriptor's flag
        assert_near(next(ktx.images(data))[1], glow.pixels, 0)
        assert_near(got.pixels, glow.pixels, 0)


def test_data_stays_data(tmp_path, backend):
    blocks, texels = noise(16 * 4), codes(8, 8, 4, 8)
    plain = makers.bit_row(texels, 8)
    files = {
        "bc5": (makers.ktx2([blocks], 141, (8, 8)), ktx.decode(141, blocks, 8, 8)),
        "two": (makers.ktx2([plain[:128]], 16, (8, 8)), ktx.decode(16, plain[:128], 8, 8)),
        "said": (makers.ktx2([plain], 37, (8, 8), color=(1, 0, 1, 0)), texels / 255),
    }
    writes = {}
    for name, (data, _) in files.items():
        read = node("read", file=saved(tmp_path / name, data))
        writes[f"kept_{name}"] = node("write", keep=read, file=f"kept_{name}.png")
        writes[f"again_{name}"] = node("write", read, file=f"{name}.ktx2", depth=16)
    writes["as_color"] = node("write", node("read", file="two", color="rgba"), file="color.png")
    run(tmp_path, writes, backend=backend, working_space="lin_rec709")
    again = {it: node("write", node("read", file=f"{it}.ktx2"), file=f"again_{it}.png") for it in files}
    run(tmp_path, again, working_space="acescg")
    for (name, (_, values)), way in itertools.product(files.items(), ("kept", "again")):
        assert_near(rgba(stored(tmp_path / f"{way}_{name}.png")[0]), values, 1.01 / 255, (way, name))
    assert_near(stored(tmp_path / "color.png")[0], srgb_encode(files["two"][1]), 0.51 / 255)


@pytest.mark.parametrize("scheme", [2, 3], ids=["zstd", "zlib"])
def test_a_damaged_level_is_an_error(scheme, tmp_path):
    data = texture(37, bytes(4 * 64 * 64), (64, 64), scheme=scheme)
    assert "mip level 0 of the KTX file is damaged" in refusal(saved(tmp_path / "a", data[:-3] + b"\xff" * 3))


@pytest.mark.parametrize("keys", [{"scheme": 1}, {"color": (166, 1, 2, 0)}], ids=["etc1s", "uastc"])
def test_basis_is_refused_with_the_command_that_transcodes_it(keys, tmp_path):
    assert "`ktx transcode" in refusal(
        saved(tmp_path / "a.ktx2", makers.ktx2([bytes(16)], 0, (4, 4), **keys))
    )
