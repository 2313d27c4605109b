"""The built-in colour spaces in float64, from their standards, and helpers that the colour tests share."""

import numpy as np
import OpenImageIO as oiio

from support.harness import node, prism, write_comp
from support.picture import flat

D65, ACES_WHITE = (0.3127, 0.3290), (0.32168, 0.33767)
REC709 = ((0.64, 0.33), (0.30, 0.60), (0.15, 0.06), D65)
P3 = ((0.680, 0.320), (0.265, 0.690), (0.150, 0.060), D65)
REC2020 = ((0.708, 0.292), (0.170, 0.797), (0.131, 0.046), D65)
AP0 = ((0.7347, 0.2653), (0.0, 1.0), (0.0001, -0.0770), ACES_WHITE)
AP1 = ((0.713, 0.293), (0.165, 0.830), (0.128, 0.044), ACES_WHITE)
BRADFORD = np.array([[0.8951, 0.2664, -0.1614], [-0.7502, 1.7135, 0.0367], [0.0389, -0.0685, 1.0296]])
CCT_SLOPE, CCT_OFFSET = 10.5402377416545, 0.0729055341958355


def srgb_to_light(x):
    return np.where(x > 0.04045, (np.abs(x + 0.055) / 1.055) ** 2.4, x / 12.92)


def light_to_srgb(x):
    return np.where(x > 0.0031308, 1.055 * np.abs(x) ** (1 / 2.4) - 0.055, x * 12.92)


def cct_to_light(x):
    curve = np.minimum(2 ** (x * 17.52 - 9.72), 65504)
    return np.where(x > 0.155251141552511, curve, (x - CCT_OFFSET) / CCT_SLOPE)


def light_to_cct(x):
    return np.where(x > 2**-7, (np.log2(np.maximum(x, 2**-7)) + 9.72) / 17.52, CCT_SLOPE * x + CCT_OFFSET)


LINEAR = (lambda x: x, lambda x: x)
SRGB = (srgb_to_light, light_to_srgb)
BT1886 = (lambda x: np.sign(x) * np.abs(x) ** 2.4, lambda x: np.sign(x) * np.abs(x) ** (1 / 2.4))
SPACES = {
    "srgb": (REC709, SRGB),
    "rec709": (REC709, BT1886),
    "lin_rec709": (REC709, LINEAR),
    "display_p3": (P3, SRGB),
    "lin_p3": (P3, LINEAR),
    "lin_rec2020": (REC2020, LINEAR),
    "acescg": (AP1, LINEAR),
    "aces2065-1": (AP0, LINEAR),
    "acescct": (AP1, (cct_to_light, light_to_cct)),
}

M1, M2, C2, C3 = 2610 / 16384, 2523 / 32, 2413 / 128, 2392 / 128
HLG_A, LUMINANCE = 0.17883277, np.array([0.2627, 0.6780, 0.0593])
HLG_B, HLG_C = 1 - 4 * HLG_A, 0.5 - HLG_A * np.log(4 * HLG_A)


def pq_to_light(x):
    root = x ** (1 / M2)
    return (np.maximum(root - (C3 - C2 + 1), 0) / (C2 - C3 * root)) ** (1 / M1) * 10000 / 203


def light_to_pq(x):
    power = (x * 203 / 10000) ** M1
    return ((C3 - C2 + 1 + C2 * power) / (1 + C3 * power)) ** M2


def hlg_to_scene(x):
    return np.where(x > 0.5, (np.exp((x - HLG_C) / HLG_A) + HLG_B) / 12, x * x / 3)


def scene_to_hlg(x):
    return np.where(x > 1 / 12, HLG_A * np.log(np.maximum(12 * x, 1) - HLG_B) + HLG_C, np.sqrt(3 * x))


def hlg_to_light(x):
    scene = hlg_to_scene(x)
    return scene * (scene @ LUMINANCE)[..., None] ** 0.2 * 1000 / 203


def light_to_hlg(x):
    shown = x * 203 / 1000
    return scene_to_hlg(shown * (shown @ LUMINANCE)[..., None] ** (-0.2 / 1.2))


# These hold no negative light, so they are tested on other pictures than the rest.
HDR_SPACES = {
    "rec2100_pq": (REC2020, (pq_to_light, light_to_pq)),
    "rec2100_hlg": (REC2020, (hlg_to_light, light_to_hlg)),
}


def to_cones(primaries):
    """From RGB to cone responses relative to the white's."""
    *corners, white = (np.array([x, y, 1 - x - y]) / y for x, y in primaries)
    corners = np.transpose(corners)
    return (BRADFORD @ (corners * np.linalg.solve(corners, white))) / (BRADFORD @ white)[:, None]


def on_colour(function):
    """A function of RGB as one of RGBA."""
    return lambda pixels: np.concatenate([function(pixels[..., :3]), pixels[..., 3:]], -1)


def conversion(source, target):
    (inner, (decode, _)), (outer, (_, encode)) = ((SPACES | HDR_SPACES)[it] for it in (source, target))
    matrix = np.eye(3) if inner == outer else np.linalg.solve(to_cones(outer), to_cones(inner))
    return on_colour(lambda rgb: encode(decode(rgb) @ matrix.T))


def by_ocio(processor):
    """An OpenColorIO processor as a function of RGBA."""

    def applied(pixels):
        result = np.ascontiguousarray(pixels, np.float32)
        processor.getDefaultCPUProcessor().applyRGBA(result)
        return result.astype(float)

    return applied


def save_codes(path, codes, straight=True):
    """Integer RGBA, exactly as given."""
    spec = oiio.ImageSpec(*codes.shape[1::-1], 4, str(codes.dtype))
    spec["oiio:UnassociatedAlpha"] = int(straight)
    output = oiio.ImageOutput.create(str(path))
    assert output.open(str(path), spec) and output.write_image(codes) and output.close()
    return path


GREY = flat((0.18, 0.18, 0.18, 1), (0, 0, 2, 2))


def run(folder, writes, status=0, env=None, **top):
    """Renders write nodes, and gives what the program said."""
    comp = write_comp(folder, {f"out{index}": it for index, it in enumerate(writes)}, **top)
    return prism("render", comp, "--backend", "cpu", "--quiet", status=status, env=env).stderr


def refusal(folder, result, status=2, **options):
    """The message of a render that must fail, and leave no file."""
    message = run(folder, [node("write", result, file="refused.exr")], status, **options)
    assert not (folder / "refused.exr").exists()
    return message
