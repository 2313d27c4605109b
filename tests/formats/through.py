"""Puts many files through one run of the program, and reads files with independent tools."""

import json
import subprocess

import numpy as np
import OpenImageIO as oiio

from support.harness import node, prism, write_comp
from support.picture import load


def run(folder, nodes, *arguments, backend="cpu", status=0, env=None, **top):
    comp = write_comp(folder, nodes, **{"precision": "float"} | top)
    return prism("render", comp, "--backend", backend, "--quiet", *arguments, status=status, env=env)


def pictures(folder, results, *arguments, **options):
    files = [folder / f"result{index}.exr" for index in range(len(results))]
    writes = {
        file.stem: node("write", it, file=file, depth="float", compression="none")
        for file, it in zip(files, results, strict=True)
    }
    run(folder, writes, *arguments, **options)
    return [load(file) for file in files]


def raw(path, **keys):
    return node("read", file=path, colorspace="raw", **keys)


def check(folder, files, tolerance=1e-5, read=raw, **options):
    """`files` maps names to (bytes, the premultiplied RGBA that they hold)."""
    reads = [read(saved(folder / name, data)) for name, (data, _) in files.items()]
    for (name, (_, expected)), got in zip(files.items(), pictures(folder, reads, **options), strict=True):
        assert_near(got.pixels, expected, tolerance, name)


def in_colour(path):
    return node("read", file=path)


def unit(values, bits):
    return values / ((1 << bits) - 1)


def through_openimageio(path, values, **attributes):
    spec = oiio.ImageSpec(
        values.shape[1],
        values.shape[0],
        values.shape[2],
        {"float16": "half", "float32": "float", "float64": "double"}.get(
            values.dtype.name, values.dtype.name
        ),
    )
    spec.tile_width = spec.tile_height = attributes.pop("tile", 0)
    for key, value in attributes.items():
        spec[key] = value
    file = oiio.ImageOutput.create(str(path))
    assert file.open(str(path), spec) and file.write_image(values) and file.close(), file.geterror()
    return path.read_bytes()


def saved(path, data):
    path.write_bytes(data)
    return path


def refusal(path):
    """The message of a conversion that must fail and leave no file."""
    result = path.parent / "refused.exr"
    said = prism("convert", path, result, "--backend", "cpu", status=1).stderr
    assert str(path) in said and not result.exists()
    return said


def rgba(values, straight=False):
    """From 1 to 4 channels to premultiplied RGBA."""
    values = np.asarray(values, np.float64)
    count = values.shape[2]
    color = values[..., :3] if count > 2 else values[..., [0, 0, 0]]
    alpha = values[..., -1:] if count % 2 == 0 else np.ones_like(values[..., :1])
    return np.concatenate([color * alpha if straight else color, alpha], axis=2)


def stored(path, **hints):
    """What OpenImageIO finds in a file, with no change of colour or alpha, and its description."""
    config = oiio.ImageSpec()
    for key, value in ({"oiio:UnassociatedAlpha": 1} | hints).items():
        config[key] = value
    file = oiio.ImageInput.open(str(path), config)
    assert file, oiio.geterror()
    values = file.read_image("float")
    assert values is not None, file.geterror()
    return values.astype(np.float64), oiio.ImageSpec(file.spec())


def upright(values, orientation):
    """Applies one of the eight orientations of EXIF and TIFF."""
    turned = np.rot90(values, [0, 0, 2, 2, 3, 3, 1, 1][orientation - 1])
    return turned[:, ::-1] if orientation in (2, 4, 5, 7) else turned


def ffmpeg(*arguments, data=None):
    command = ["ffmpeg", "-v", "error", "-y", *map(str, arguments)]
    return subprocess.run(command, input=data, stdout=subprocess.PIPE, check=True, timeout=300).stdout


def ffprobe(path):
    command = ["ffprobe", "-v", "error", "-show_streams", "-of", "json", f"file:{path}"]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True, timeout=300).stdout)[
        "streams"
    ]


def assert_near(got, expected, tolerance, name=""):
    assert got.shape == expected.shape, name
    np.testing.assert_allclose(got, expected, atol=tolerance, rtol=1e-6, err_msg=str(name))


def to_rgb(samples, bits, red=0.2126, blue=0.0722, narrow=True):
    """From Y', Cb and Cr, and perhaps alpha."""
    step, top = 2 ** (bits - 8), 2**bits - 1
    luma = (samples[..., 0] - 16 * step) / (219 * step) if narrow else samples[..., 0] / top
    cb, cr = ((samples[..., it] - 128 * step) / (224 * step if narrow else top) for it in (1, 2))
    r, b = luma + 2 * (1 - red) * cr, luma + 2 * (1 - blue) * cb
    rgb = np.clip(np.dstack([r, (luma - red * r - blue * b) / (1 - red - blue), b]), 0, 1)
    return rgba(np.c_[rgb, samples[..., 3:] / top])


def srgb_encode(light):
    return np.where(light <= 0.0031308, 12.92 * light, 1.055 * np.abs(light) ** (1 / 2.4) - 0.055)


def srgb_decode(code):
    return np.where(code <= 0.04045, code / 12.92, ((code + 0.055) / 1.055) ** 2.4)
