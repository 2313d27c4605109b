"""Pictures as NumPy arrays with their windows, read and written by OpenImageIO."""

from dataclasses import dataclass, field, replace

import numpy as np
import OpenImageIO as oiio

EMPTY = (0, 0, 0, 0)


def is_empty(rect):
    return rect[0] >= rect[2] or rect[1] >= rect[3]


def union(a, b):
    if is_empty(a) or is_empty(b):
        return b if is_empty(a) else a
    return (*map(min, a[:2], b[:2]), *map(max, a[2:], b[2:]))


def intersection(a, b):
    rect = (*map(max, a[:2], b[:2]), *map(min, a[2:], b[2:]))
    return EMPTY if is_empty(rect) else rect


def grow(rect, x, y):
    return (rect[0] - x, rect[1] - y, rect[2] + x, rect[3] + y)


@dataclass(eq=False)
class Picture:
    """`pixels` is (height, width, 4). Saved as half if they are float16, and otherwise as float."""

    pixels: np.ndarray
    origin: tuple = (0, 0)
    size: tuple = None  # of the display window; by default that of the pixels
    aspect: float = 1.0
    metadata: dict = field(default_factory=dict)

    def __post_init__(self):
        self.size = tuple(self.size or self.pixels.shape[1::-1])

    @property
    def window(self):
        x, y = self.origin
        return (x, y, x + self.pixels.shape[1], y + self.pixels.shape[0])

    @property
    def display(self):
        return (0, 0, *self.size)

    def on(self, rect):
        """The pixels of `rect` in float64: zero outside the data window."""
        result = np.zeros((rect[3] - rect[1], rect[2] - rect[0], 4))
        x0, y0, x1, y1 = common = intersection(rect, self.window)
        if not is_empty(common):
            x, y = self.origin
            result[y0 - rect[1] : y1 - rect[1], x0 - rect[0] : x1 - rect[0]] = self.pixels[
                y0 - y : y1 - y, x0 - x : x1 - x
            ]
        return result

    def having(self, pixels, rect=None):
        """The same display window, with other pixels that cover `rect`."""
        return replace(self, pixels=pixels, origin=(rect or self.window)[:2])

    def map(self, function):
        return self.having(function(self.on(self.window)))

    def save(self, path):
        half = self.pixels.dtype == np.float16
        spec = oiio.ImageSpec(*self.pixels.shape[1::-1], 4, "half" if half else "float")
        spec.x, spec.y = self.origin
        spec.full_width, spec.full_height = self.size
        spec["PixelAspectRatio"] = float(self.aspect)
        spec["DateTime"] = "2000:01:01 00:00:00"  # or equal pictures would give different files
        for key, value in self.metadata.items():
            spec[key] = value
        output = oiio.ImageOutput.create(str(path))
        pixels = np.ascontiguousarray(self.pixels, np.float16 if half else np.float32)
        assert output.open(str(path), spec) and output.write_image(pixels) and output.close(), (
            output.geterror()
        )
        return path


def load(path):
    """The first part of a file as it is stored, with no change of colour or alpha."""
    config = oiio.ImageSpec()
    config["oiio:UnassociatedAlpha"] = 1
    file = oiio.ImageInput.open(str(path), config)
    assert file, oiio.geterror()
    spec, stored = file.spec(), file.read_image("float")
    assert stored is not None, file.geterror()
    pixels = np.ones((spec.height, spec.width, 4))
    for index, name in enumerate(spec.channelnames):
        if name in ("R", "G", "B", "A", "Y"):
            pixels[..., [0, 1, 2] if name == "Y" else ["RGBA".index(name)]] = stored[..., [index]]
    metadata = {attribute.name: attribute.value for attribute in spec.extra_attribs}
    origin, size = (spec.x - spec.full_x, spec.y - spec.full_y), (spec.full_width, spec.full_height)
    return Picture(pixels, origin, size, metadata.get("PixelAspectRatio", 1.0), metadata)


def speckle(window, size=None, seed=0, low=-0.25, high=2.0, dtype=np.float32, **others):
    """Random colours, by default also below 0 and above 1, with alphas from exactly 0 to exactly 1."""
    random = np.random.default_rng(seed)
    shape = (window[3] - window[1], window[2] - window[0])
    pixels = random.uniform(low, high, (*shape, 4))
    pixels[..., 3] = np.clip(np.round(random.uniform(-0.2, 1.2, shape), 2), 0, 1)
    return Picture(pixels.astype(dtype), window[:2], size, **others)


def flat(color, window, size=None, **others):
    shape = (window[3] - window[1], window[2] - window[0], 4)
    return Picture(np.full(shape, color, np.float32), window[:2], size, **others)


def assert_same(got, expected, tolerance=(2e-5, 2e-5), windows=True):
    """`tolerance` is (absolute, relative). An empty data window matches any that holds only zeros."""
    assert got.size == expected.size
    assert abs(got.aspect - expected.aspect) < 1e-6
    if windows and not is_empty(expected.window):
        assert got.window == expected.window
    rect = union(got.window, expected.window)
    np.testing.assert_allclose(got.on(rect), expected.on(rect), atol=tolerance[0], rtol=tolerance[1])
