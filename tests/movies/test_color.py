"""The colour of movies that are read, against the arithmetic of ITU-T H.273."""

import numpy as np
import pytest

from color import standards
from formats.through import assert_near, ffmpeg, pictures, raw, saved, srgb_decode
from movies.footage import REC601, REC709, REC2020, make, matrix_of
from support.harness import node

ORANGE = np.array([0.9, 0.3, 0.1])


def flat_movie(path, weights, *options, bits=8, full=False, size=(16, 16), chroma=(1, 1), color=ORANGE):
    """Lossless Y'CbCr, unless the options name a codec. Gives the R'G'B' that its codes stand for."""
    matrix = matrix_of(weights)
    scale = np.full(3, 2**bits - 1) if full else np.array([219, 224, 224]) << bits - 8
    zero = np.array([0 if full else 16, 128, 128]) << bits - 8
    codes = np.round(matrix @ color * scale + zero)
    counts = [size[0] * size[1]] + [-(-size[0] // chroma[0]) * -(-size[1] // chroma[1])] * 2
    ratio = {(1, 1): "444", (2, 1): "422", (2, 2): "420", (4, 1): "411"}[chroma]
    planes = np.repeat(codes, counts).astype("u1" if bits == 8 else "<u2")
    layout = f"yuv{ratio}p" + ("" if bits == 8 else f"{bits}le")
    make(path, planes, layout, "{}x{}".format(*size), "-c:v", "ffv1", *options)
    return np.linalg.solve(matrix, (codes - zero) / scale)


def test_the_matrix_and_range_are_the_tagged_ones_or_those_of_the_size(tmp_path, backend):
    ycgco = np.array([[0.25, 0.5, 0.25], [-0.25, 0.5, -0.25], [0.5, 0, -0.5]])
    full = ["-vf", "setparams=range=pc"]
    kinds = {
        "709.mkv": (REC709, ["-colorspace", "bt709"], {"bits": 10}),
        "2020.mkv": (REC2020, ["-colorspace", "bt2020nc"], {"bits": 12}),
        "240m.mkv": ((0.212, 0.087), ["-colorspace", "smpte240m"], {"bits": 16}),
        "ycgco.mkv": (ycgco, ["-colorspace", "ycgco", *full], {"full": True}),
        "full.mkv": (REC709, ["-colorspace", "bt709", *full], {"full": True}),
        "odd.mkv": (REC709, ["-colorspace", "bt709"], {"size": (17, 9), "chroma": (2, 2), "bits": 10}),
        "small.mkv": (REC601, [], {"chroma": (4, 1)}),
        "tall.mkv": (REC709, [], {"size": (16, 720), "chroma": (2, 2)}),
        "scope.mkv": (REC709, [], {"size": (1280, 536), "chroma": (2, 2)}),
        "packed.mov": (REC601, ["-c:v", "rawvideo", "-pix_fmt", "uyvy422"], {"chroma": (2, 1)}),
        "v210.mov": (REC601, ["-c:v", "v210"], {"chroma": (2, 1), "bits": 10, "size": (48, 4)}),
    }
    colors = [flat_movie(tmp_path / name, a, *b, **c) for name, (a, b, c) in kinds.items()]
    got = pictures(tmp_path, [raw(tmp_path / name) for name in kinds], backend=backend)
    for name, picture, color in zip(kinds, got, colors, strict=True):
        assert abs(picture.pixels - [*color, 1]).max() < 2e-5, name


def test_tags_in_the_container_alone_are_followed(tmp_path):
    """ProRes has tags in each frame too. In the second movie they are wrong."""
    tags = [
        "-color_primaries",
        "bt709",
        "-color_trc",
        "bt709",
        "-colorspace",
        "bt709",
        "-movflags",
        "write_colr",
    ]
    reads = []
    for name, inner in (("none", "unknown"), ("wrong", "smpte170m")):
        prores = ["-c:v", "prores", "-vf", f"setparams=colorspace={inner}"]
        color = flat_movie(tmp_path / "plain.mov", REC709, *prores, bits=10, chroma=(2, 1))
        ffmpeg("-i", tmp_path / "plain.mov", "-c", "copy", *tags, tmp_path / f"{name}.mov")
        reads.append(node("read", file=f"{name}.mov"))
    for picture in pictures(tmp_path, reads):
        assert abs(picture.pixels[..., :3] - color**2.4).max() < 0.003


def test_hdr_curves_and_wide_primaries_become_linear_light(tmp_path, backend):
    curves = {"arib-std-b67": standards.hlg_to_light, "smpte2084": standards.pq_to_light}
    reads, expected = [], []
    for curve, decode in curves.items():
        tags = ["-color_primaries", "bt2020", "-color_trc", curve, "-colorspace", "bt2020nc"]
        color = flat_movie(
            tmp_path / f"{curve}.mkv", REC2020, *tags, bits=10, chroma=(2, 2), color=[0.6, 0.5, 0.4]
        )
        reads.append(node("read", file=f"{curve}.mkv"))
        expected.append(decode(color))
    for picture, light in zip(
        pictures(tmp_path, reads, backend=backend, working_space="lin_rec2020"), expected, strict=True
    ):
        np.testing.assert_allclose(picture.pixels[3, 3, :3], light, rtol=1e-3)


def chroma_movie(path, cb, size, *options):
    """4:2:0 whose luma and Cr are grey."""
    planes = np.concatenate([np.full(size[0] * size[1], 126), cb.ravel(), np.full(cb.size, 128)])
    return make(
        path,
        planes.astype("u1"),
        "yuv420p",
        "{}x{}".format(*size),
        "-c:v",
        "ffv1",
        "-colorspace",
        "bt709",
        *options,
    )


def cb_of(picture):
    return (picture.pixels[..., :3] @ matrix_of(REC709)[1]) * 224 + 128


def test_chroma_is_interpolated_from_where_its_tag_puts_it(tmp_path, backend):
    cb = np.random.default_rng(4).integers(100, 156, (5, 7))
    places = {"left": (0.5, 1), "center": (1, 1), "topleft": (0.5, 0.5)}  # of the first sample, in pixels
    paths = [
        chroma_movie(tmp_path / f"{it}.mkv", cb, (13, 10), "-chroma_sample_location", it) for it in places
    ]
    for picture, (x, y) in zip(
        pictures(tmp_path, list(map(raw, paths)), backend=backend), places.values(), strict=True
    ):
        rows = np.array([np.interp(np.arange(13) + 0.5, x + 2 * np.arange(7), row) for row in cb])
        both = np.array([np.interp(np.arange(10) + 0.5, y + 2 * np.arange(5), column) for column in rows.T]).T
        assert_near(cb_of(picture), both, 0.01)


def test_each_field_of_an_interlaced_movie_keeps_its_own_chroma(tmp_path, backend):
    cb = np.repeat([[100], [150], [108], [142], [116], [134]], 8, axis=1)
    path = chroma_movie(tmp_path / "a.mkv", cb, (16, 12), "-vf", "setfield=tff", "-field_order", "tt")
    (picture,) = pictures(tmp_path, [raw(path)], backend=backend)
    for field in (0, 1):
        expected = np.interp(np.arange(field, 12, 2) + 0.5, 1 + 2 * np.arange(field, 6, 2), cb[field::2, 0])
        assert_near(cb_of(picture)[field::2, 5], expected, 0.01)


@pytest.mark.parametrize("codec", [["libvpx-vp9"], ["libvpx", "-auto-alt-ref", 0]], ids=["vp9", "vp8"])
def test_webm_keeps_its_alpha(codec, tmp_path):
    planes = np.repeat([180, 128, 128, 102], [1024, 256, 256, 1024]).astype("u1")
    (picture,) = pictures(
        tmp_path, [raw(make(tmp_path / "a.webm", planes, "yuva420p", "32x32", "-c:v", *codec))]
    )
    assert abs(picture.pixels - 0.4 * np.array([164 / 219] * 3 + [1])).max() < 0.005


def test_rgb_movies_keep_their_codes_and_tags_pick_the_curve(tmp_path):
    codes = np.random.default_rng(1).integers(0, 256, (8, 12, 4), np.uint8)
    deep = np.random.default_rng(1).integers(0, 1024, (3, 8, 12)).astype("<u2")
    tags = ["-color_trc", "bt709", "-color_primaries", "bt709"]
    plain = make(tmp_path / "a.mov", codes, "rgba", "12x8", "-c:v", "qtrle")
    tagged = make(tmp_path / "b.mkv", codes[..., 0], "gray", "12x8", "-c:v", "ffv1", *tags)
    planar = make(tmp_path / "c.mkv", deep, "gbrp10le", "12x8", "-c:v", "ffv1")
    packed = make(tmp_path / "d.mov", deep * 64, "rgb48le", "12x8", "-c:v", "png")
    got = pictures(tmp_path, [node("read", file=plain), node("read", file=tagged), raw(planar), raw(packed)])
    alpha = codes[..., 3:] / 255
    assert_near(got[0].pixels, np.c_[srgb_decode(codes[..., :3] / 255) * alpha, alpha], 2e-5)
    assert_near(got[1].pixels[..., :3], (codes[..., [0, 0, 0]] / 255) ** 2.4, 2e-5)
    assert_near(got[2].pixels[..., :3], np.dstack(deep[[2, 0, 1]]) / 1023, 2e-6)
    assert_near(got[3].pixels[..., :3], deep.reshape(8, 12, 3) / 65535 * 64, 2e-6)


def shaded_movie(path):
    """Lossless 4:2:0 in a QuickTime file."""
    planes = np.random.default_rng(2).integers(90, 160, 16 * 8 * 3 // 2, np.uint8)
    return make(path, planes, "yuv420p", "16x8", "-c:v", "libx264", "-qp", 0)


def test_a_turned_or_mirrored_movie_is_read_upright(tmp_path):
    data = shaded_movie(tmp_path / "a.mov").read_bytes()
    at = data.index(b"tkhd") + 44
    turns = {
        (0, 1, -1, 0): lambda it: np.rot90(it, -1),
        (0, -1, 1, 0): np.rot90,
        (-1, 0, 0, -1): lambda it: np.rot90(it, 2),
        (-1, 0, 0, 1): np.fliplr,
    }
    reads = [raw(tmp_path / "a.mov")]
    for index, (a, b, c, d) in enumerate(turns):
        matrix = np.array([a << 16, b << 16, 0, c << 16, d << 16, 0, 0, 0, 1 << 30], ">i4").tobytes()
        reads.append(raw(saved(tmp_path / f"{index}.mov", data[:at] + matrix + data[at + 36 :])))
    plain, *turned = pictures(tmp_path, reads)
    for picture, turn in zip(turned, turns.values(), strict=True):
        assert_near(picture.pixels, turn(plain.pixels), 1e-5)


def test_a_clean_aperture_leaves_the_whole_picture(tmp_path):
    data = bytearray(shaded_movie(tmp_path / "a.mov").read_bytes())
    aperture = (40).to_bytes(4, "big") + b"clap" + np.array([12, 1, 4, 1, 0, 1, 0, 1], ">u4").tobytes()
    inside = data.rindex(b"avcC") - 4
    for name in (b"moov", b"trak", b"mdia", b"minf", b"stbl", b"stsd", b"avc1"):
        at = data.rindex(name, 0, inside) - 4
        data[at : at + 4] = (int.from_bytes(data[at : at + 4], "big") + len(aperture)).to_bytes(4, "big")
    data[inside:inside] = aperture
    plain, marked = pictures(tmp_path, [raw(tmp_path / "a.mov"), raw(saved(tmp_path / "b.mov", data))])
    assert_near(marked.pixels, plain.pixels, 0)
