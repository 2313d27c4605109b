"""OpenEXR files for tests: made and decoded by OpenImageIO, with their headers parsed here."""

import struct
from dataclasses import dataclass, field, replace

import numpy as np
import OpenImageIO as oiio

from support.harness import linked, prism, write_comp

oiio.attribute("openexr:core", 0)  # only the C++ library reads luminance and chroma

COMPRESSIONS = ["none", "rle", "zips", "zip", "piz", "pxr24", "b44", "b44a", "dwaa", "dwab"]
if linked("OpenEXR") >= (3, 4):
    COMPRESSIONS += ["htj2k256", "htj2k32"]
TYPES = {"float16": "half", "float32": "float", "uint32": "uint"}


@dataclass
class Part:
    """`channels` maps names to arrays of (height, width), whose types are kept."""

    channels: dict
    origin: tuple = (0, 0)
    display: tuple = None  # x, y, width, height; by default the data window
    attributes: dict = field(default_factory=dict)
    tile: tuple = (0, 0)

    def spec(self):
        arrays = list(self.channels.values())
        spec = oiio.ImageSpec(*arrays[0].shape[::-1], len(arrays), TYPES[arrays[0].dtype.name])
        spec.channelnames = list(self.channels)
        spec.channelformats = [oiio.TypeDesc(TYPES[array.dtype.name]) for array in arrays]
        spec.x, spec.y = self.origin
        display = self.display or (*self.origin, spec.width, spec.height)
        spec.full_x, spec.full_y, spec.full_width, spec.full_height = display
        spec.tile_width, spec.tile_height = self.tile
        for name, value in self.attributes.items():
            spec[name] = value
        return spec

    def rgba(self, *names):
        """A number stands for itself."""
        planes = [self.channels.get(name, name) for name in names or "RGBA"]
        return np.stack(np.broadcast_arrays(*planes), -1).astype(np.float64)


def noise(*names, size=(7, 5), dtype=np.float16, seed=0):
    random = np.random.default_rng([seed, *"".join(names).encode()])
    return {name: random.uniform(0.05, 1, size[::-1]).astype(dtype) for name in names}


def layer(name, letters="RGBA", **others):
    return noise(*(f"{name}.{letter}" for letter in letters), **others)


def save(path, *parts):
    path.parent.mkdir(exist_ok=True)
    output, specs = oiio.ImageOutput.create("exr"), [part.spec() for part in parts]
    for index, (part, spec) in enumerate(zip(parts, specs, strict=True)):
        assert output.open(str(path), *((spec, "AppendSubimage") if index else (specs,))), output.geterror()
        pixels = np.stack(list(part.channels.values()), -1)
        assert output.write_image(pixels), output.geterror()
    assert output.close()
    return path


def save_exactly(path, part):
    """One part, uncompressed. OpenImageIO takes pixels in one type, and none holds both uints and floats."""
    names = sorted(part.channels)
    height = len(part.channels[names[0]])
    save(path, replace(part, attributes=part.attributes | {"compression": "none"}))
    data = bytearray(path.read_bytes())
    lines = [b"".join(part.channels[name][y].tobytes() for name in names) for y in range(height)]
    for y, line in enumerate(lines):
        end = len(data) - (height - 1 - y) * (len(line) + 8)  # each line comes after its number and size
        data[end - len(line) : end] = line
    path.write_bytes(data)
    return path


def load(path, mip=0):
    file, parts = oiio.ImageInput.open(str(path)), []
    assert file, oiio.geterror()
    while file.seek_subimage(len(parts), mip):
        spec, planes = file.spec(), {}
        types = [spec.channelformat(index) for index in range(spec.nchannels)]
        for kind in {str(it) for it in types}:
            pixels = file.read_image(len(parts), mip, 0, spec.nchannels, kind)
            assert pixels is not None, file.geterror()
            planes |= {
                name: pixels[..., i] for i, name in enumerate(spec.channelnames) if str(types[i]) == kind
            }
        display = (spec.full_x, spec.full_y, spec.full_width, spec.full_height)
        attributes = {attribute.name: attribute.value for attribute in spec.extra_attribs}
        parts.append(Part(planes, (spec.x, spec.y), display, attributes, (spec.tile_width, spec.tile_height)))
    return parts


def headers(path):
    """For each part, a dict from the names of its attributes to their types and bytes."""
    data, at, parts = path.read_bytes(), 8, []
    multipart = data[5] & 0x10
    while not parts or (multipart and data[at]):
        parts.append({})
        while data[at]:
            name, kind, _ = data[at : at + 520].split(b"\0", 2)
            at += len(name) + len(kind) + 6
            (size,) = struct.unpack_from("<I", data, at - 4)
            parts[-1][name.decode()] = (kind.decode(), data[at : at + size])
            at += size
        at += 1
    return parts


def patch(path, name, value):
    """Changes the first attribute of that name."""
    kind, old = headers(path)[0][name]
    start = f"{name}\0{kind}\0".encode()
    stored = [start + struct.pack("<I", len(it)) + it for it in (old, value)]
    path.write_bytes(path.read_bytes().replace(*stored, 1))
    return path


def compression(path, part=0):
    return COMPRESSIONS[headers(path)[part]["compression"][1][0]]


def assert_same_bits(got, expected):
    """Of two dicts of channels."""
    assert sorted(got) == sorted(expected)
    for name, plane in expected.items():
        assert (got[name].dtype, got[name].shape) == (plane.dtype, plane.shape), name
        assert got[name].tobytes() == plane.tobytes(), name


def assert_same_parts(got, expected):
    assert [(it.origin, it.display) for it in got] == [(it.origin, it.display) for it in expected]
    for ours, theirs in zip(got, expected, strict=True):
        assert_same_bits(ours.channels, theirs.channels)


def run(folder, writes, *arguments, status=0, backend="cpu", **top):
    """Renders a list of write nodes, and gives what the program said."""
    comp = write_comp(folder, {f"out{index}": it for index, it in enumerate(writes)}, **top)
    return prism("render", comp, "--backend", backend, "--quiet", *arguments, status=status).stderr


def convert(*arguments, status=0, **options):
    return prism("convert", *arguments, "--backend", "cpu", "--quiet", status=status, **options).stderr
