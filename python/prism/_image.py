"""Pixels as NumPy arrays, with their windows."""

import ctypes
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from prism._library import CompError, Frame, InputDesc, Pixels, Rect

_TYPES = [
    np.dtype(np.float32),
    np.dtype(np.float16),
    np.dtype(np.uint8),
    np.dtype(np.uint16),
]  # by PrSampleType


@dataclass(frozen=True, eq=False)
class Image:
    """Linear, premultiplied RGBA. Integer samples stand for 0 to 1."""

    pixels: NDArray[Any]  # the data window, as (height, width, 4)
    origin: tuple[int, int] = (0, 0)  # its left and top, within the display window
    size: tuple[int, int] | None = (
        None  # the display window's width and height; by default up to the pixels' end
    )
    pixel_aspect: float = 1


def sample_type(dtype: np.dtype[Any]) -> int:
    if dtype not in _TYPES:
        raise CompError(f"pixels are float32, float16, uint8 or uint16, not {dtype}")
    return _TYPES.index(dtype)


def input_of(image: Image) -> tuple[InputDesc, NDArray[Any]]:
    """The description points into the array, which is a copy with four channels."""
    given = np.asarray(image.pixels)
    if given.ndim != 3 or given.shape[2] not in (3, 4):
        raise CompError(f"pixels have the shape (height, width, 3 or 4), not {given.shape}")
    dtype = np.dtype(np.float32) if given.dtype == np.float64 else given.dtype
    kind, (height, width, channels), (x, y) = sample_type(dtype), given.shape, image.origin
    pixels = np.full((height, width, 4), 256**dtype.itemsize - 1 if dtype.kind == "u" else 1, dtype)
    pixels[..., :channels] = given
    view = Pixels(pixels.ctypes.data, kind, Rect(x, y, x + width, y + height))
    return InputDesc(view, *(image.size or (0, 0)), image.pixel_aspect), pixels


def image_of(frame: Frame) -> Image:
    x0, y0, x1, y1 = frame.pixels.rect
    pixels = np.empty((y1 - y0, x1 - x0, 4), _TYPES[frame.pixels.type])
    if pixels.size:
        memory = (ctypes.c_char * (frame.pixels.stride * len(pixels))).from_address(frame.pixels.data)
        pixels[...] = np.ndarray(
            pixels.shape, pixels.dtype, memory, strides=(frame.pixels.stride, *pixels.strides[1:])
        )
    return Image(pixels, (x0, y0), (frame.display_window[2], frame.display_window[3]), frame.pixel_aspect)
