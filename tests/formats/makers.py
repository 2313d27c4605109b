"""Builds files byte by byte from their standards, in the variants that no installed tool writes."""

import ctypes
import struct
import zlib

import numpy as np


def codes(height, width, channels, bits, seed=0):
    """Random codes that include the lowest and the highest."""
    values = np.random.default_rng(seed).integers(0, 1 << bits, (height, width, channels))
    values[0, 0], values[-1, -1] = 0, (1 << bits) - 1
    return values


def noise(size, seed=0):
    return np.random.default_rng(seed).bytes(size)


def padded(data, step=4):
    return data + bytes(-len(data) % step)


def png_chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def png(values, bits=8, color_type=None, chunks=(), size=None, after=()):
    height, width, channels = values.shape
    color_type = [0, 4, 2, 6][channels - 1] if color_type is None else color_type
    rows = b"".join(b"\0" + bit_row(row, bits) for row in values)
    header = struct.pack(">IIBBBBB", *(size or (width, height)), bits, color_type, 0, 0, 0)
    listed = [(b"IHDR", header), *chunks, (b"IDAT", zlib.compress(rows)), *after, (b"IEND", b"")]
    return b"\x89PNG\r\n\x1a\n" + b"".join(png_chunk(*chunk) for chunk in listed)


def bit_row(row, bits):
    """Codes one after another, from the top bit of each byte."""
    return np.packbits(row.reshape(-1, 1) >> np.arange(bits - 1, -1, -1) & 1).tobytes()


def directory(entries, order, at):
    """A TIFF directory that stands at offset `at`, from {tag: (struct letter, values)}."""
    kinds, table, heap = {"B": 7, "s": 2, "H": 3, "I": 4, "II": 5}, b"", b""
    for tag, (letters, values) in sorted(entries.items()):
        data = (
            values if isinstance(values, bytes) else struct.pack(f"{order}{len(values)}{letters[0]}", *values)
        )
        table += struct.pack(f"{order}HHI", tag, kinds[letters], len(values) // len(letters))
        if len(data) > 4:
            data, heap = struct.pack(f"{order}I", at + 6 + 12 * len(entries) + len(heap)), heap + data
        table += padded(data)
    return struct.pack(f"{order}H", len(entries)) + table + bytes(4) + heap


def tiff_header(order, first):
    return (b"II" if order == "<" else b"MM") + struct.pack(f"{order}HI", 42, first)


def exif(orientation, order="<"):
    entries = {0x110: ("s", b"Pinhole\0"), 0x112: ("H", [orientation]), 0x829D: ("II", [28, 10])}
    return tiff_header(order, 8) + directory(entries, order, 8)


def camera_exif(color_space, rules):
    """With the two directories that a camera adds, each in a room of 64 bytes."""
    rooms = [
        {0x8769: ("I", [72])},
        {0x8827: ("H", [800]), 0xA001: ("H", [color_space]), 0xA005: ("I", [136])},
        {1: ("s", rules + b"\0")},
    ]
    return tiff_header("<", 8) + b"".join(padded(directory(it, "<", 0), 64) for it in rooms)


def with_segment(jpeg, marker, data):
    return jpeg[:2] + struct.pack(">BBH", 0xFF, marker, len(data) + 2) + data + jpeg[2:]


def flat_jpeg(values):
    """One block of 8x8 for each component, with no marker that says what they are."""
    count, bits = len(values), ""
    for value in values:  # a code of four bits for the size of the mean, the mean, and the end of the block
        mean = 8 * (int(value) - 128)
        size = abs(mean).bit_length()
        bits += f"{size:04b}" + f"{mean + (mean < 0) * (2**size - 1):016b}"[16 - size :] + "0"
    bits += "1" * (-len(bits) % 8)
    data = (
        b"\xff\xd8" + int(bits, 2).to_bytes(len(bits) // 8, "big").replace(b"\xff", b"\xff\0") + b"\xff\xd9"
    )
    for marker, body in [
        (0xDA, bytes([count, *(it for c in range(count) for it in (c + 1, 0)), 0, 63, 0])),
        (0xC4, bytes([0x10, 1, *[0] * 15, 0])),
        (0xC4, bytes([0, 0, 0, 0, 12, *[0] * 12, *range(12)])),
        (0xC0, bytes([8, 0, 8, 0, 8, count, *(it for c in range(count) for it in (c + 1, 0x11, 0))])),
        (0xDB, bytes([0, *[1] * 64])),
    ]:
        data = with_segment(data, marker, body)
    return data


def tiff(data, width, height, samples, bits, photometric, order="<", **more):
    """One uncompressed strip. Further tags are given as t338=("H", [2])."""
    entries = {
        256: ("I", [width]),
        257: ("I", [height]),
        258: ("H", [bits] * samples),
        262: ("H", [photometric]),
    }
    entries |= {273: ("I", [8]), 277: ("H", [samples]), 279: ("I", [len(data)])}
    entries |= {int(tag[1:]): value for tag, value in more.items()}
    data = padded(data)
    return tiff_header(order, 8 + len(data)) + data + directory(entries, order, 8 + len(data))


def dpx_row(row, bits, order, packing):
    flat = row.ravel().tolist()
    if bits == 8:
        return bytes(flat)
    if bits > 16:
        return row.astype(f"{order}f{bits // 8}").tobytes()
    if bits == 16 or (bits == 12 and packing):
        return struct.pack(
            f"{order}{len(flat)}H", *(code << 4 * (bits == 12 and packing == 1) for code in flat)
        )
    if packing == 0:
        stream = sum(code << bits * index for index, code in enumerate(flat))
        words = [stream >> at & 0xFFFFFFFF for at in range(0, bits * len(flat), 32)]
    else:
        triples = np.reshape(flat + [0] * (-len(flat) % 3), (-1, 3))
        words = (triples << ([0, 10, 20] if row.shape[1] == 1 else [20, 10, 0])).sum(1) << 2 * (packing == 1)
    return struct.pack(f"{order}{len(words)}I", *words)


def dpx(elements, bits, order=">", packing=1, align=4, fields=()):
    """`elements` maps descriptors to codes; `fields` are (offset, struct format, values...)."""
    header, data = bytearray(b"\xff" * 2048), b""
    height, width, _ = next(iter(elements.values())).shape
    for index, (descriptor, values) in enumerate(elements.items()):
        numbers = (descriptor, 0, 0, bits, packing, 0, 2048 + len(data), 0, 0)
        struct.pack_into(f"{order}I16xBBBBHHIII32x", header, 780 + 72 * index, 0, *numbers)
        data += b"".join(padded(dpx_row(row, bits, order, packing), align) for row in values)
    struct.pack_into(
        f"{order}II8sI4xIII", header, 0, 0x53445058, 2048, b"V2.0", 2048 + len(data), 1664, 384, 0
    )
    struct.pack_into(f"{order}HHII", header, 768, 0, len(elements), width, height)
    for offset, letters, *values in fields:
        struct.pack_into(order + letters, header, offset, *values)
    return bytes(header) + data


def targa(data, size, kind, bits, flags=0x20, palette=(0, 0, 0), extension=None):
    """`palette` is its first index, its length and its bits; `extension` has fields as those of dpx."""
    header = struct.pack("<BBBHHB4xHHBB", 2, palette[1] > 0, kind, *palette, *size, bits, flags) + b"id"
    if extension is None:
        return header + data
    area = bytearray(struct.pack("<H493x", 495))
    for offset, letters, *values in extension:
        struct.pack_into("<" + letters, area, offset, *values)
    return header + data + area + struct.pack("<I4x", len(header + data)) + b"TRUEVISION-XFILE.\0"


def radiance(data, resolution, header="FORMAT=32-bit_rle_rgbe"):
    return f"#?RADIANCE\n{header}\n\n{resolution}\n".encode() + data


def ktx_entries(entries, order="<"):
    pairs = (f"{key}\0{value}\0".encode() for key, value in entries.items())
    return b"".join(struct.pack(f"{order}I", len(pair)) + padded(pair) for pair in pairs)


def ktx1(levels, gl, size, order="<", layers=0, faces=1, **entries):
    """`gl` is the type, its size, the format and the internal format. Levels are padded already."""
    notes = ktx_entries(entries, order)
    numbers = (0x04030201, *gl, gl[2], *size, 0, layers, faces, len(levels), len(notes))
    sized = (struct.pack(f"{order}I", len(level) // (1 if layers else faces)) + level for level in levels)
    return b"\xabKTX 11\xbb\r\n\x1a\n" + struct.pack(f"{order}13I", *numbers) + notes + b"".join(sized)


def zstd(data, unpacked_size=None):
    """Compresses, or with a size decompresses, through the system's library."""
    library, size = ctypes.CDLL("libzstd.so.1"), ctypes.c_size_t
    room = ctypes.create_string_buffer(unpacked_size or 2 * len(data) + 64)
    call = library.ZSTD_decompress if unpacked_size else library.ZSTD_compress
    length = call(room, size(len(room)), data, size(len(data)), 1)
    assert length > 0
    return room.raw[:length]


def ktx2(levels, vulkan, size, depth=0, layers=0, faces=1, scheme=0, color=(1, 1, 1, 0), **entries):
    """`color` is the descriptor's model, primaries, transfer function and flags."""
    descriptor, notes = struct.pack("<IIHH4B12x", 28, 0, 2, 24, *color), ktx_entries(entries)
    start, table, data = 80 + 24 * len(levels), b"", b""
    for level in levels:
        stored = {2: zstd, 3: zlib.compress}.get(scheme, bytes)(level)
        table += struct.pack("<3Q", start + 28 + len(notes) + len(data), len(stored), len(level))
        data += stored
    numbers = (vulkan, 1, *size, depth, layers, faces, len(levels), scheme, start, 28, start + 28, len(notes))
    return b"\xabKTX 20\xbb\r\n\x1a\n" + struct.pack("<13I16x", *numbers) + table + descriptor + notes + data


def dds(blocks, dxgi, size):
    header = struct.pack(
        "<7I44xII4s20xI16x", 124, 0x81007, *size[::-1], len(blocks), 0, 1, 32, 4, b"DX10", 0x1000
    )
    return b"DDS " + header + struct.pack("<5I", dxgi, 3, 0, 1, 0) + blocks


def icc_of_tags(tags, kinds=b"mntrRGB XYZ ", version=4):
    """`kinds` is the profile's class, its colour space and its connection space."""
    start, table, data = 132 + 12 * len(tags), b"", b""
    for name, body in tags.items():
        table, data = table + name + struct.pack(">II", start + len(data), len(body)), data + padded(body)
    header = struct.pack(">I4xI12s12x4s88xI", start + len(data), version << 24, kinds, b"acsp", len(tags))
    return header + table + data


def icc(columns, *curves):
    """A profile from the XYZ of three primaries under D50, and the bodies of one or three curves' tags."""
    xyz = [b"XYZ " + bytes(4) + struct.pack(">3i", *(round(65536 * v) for v in it)) for it in columns]
    names = [b"rXYZ", b"gXYZ", b"bXYZ", b"rTRC", b"gTRC", b"bTRC"]
    return icc_of_tags(dict(zip(names, xyz + [*curves] * (3 // len(curves)), strict=True)))


def words(values):
    return np.round(np.asarray(values) * 65535).astype(">u2").tobytes()


def table_curve(values):
    return struct.pack(">4s4xI", b"curv", len(values)) + words(values)


def icc_of_grid(space, curve, to_xyz):
    """A profile without a matrix: each channel goes through `curve`, and then all through a grid of XYZ."""
    count = len(space.strip())
    grid = np.stack(np.meshgrid(*[np.linspace(0, 1, 5)] * count, indexing="ij"), -1)
    identity = (np.eye(3, dtype=int) << 16).ravel()
    table = struct.pack(">4s4x3Bx9iHH", b"mft2", count, 3, 5, *identity, len(curve), 2)
    table += words(curve) * count + words(to_xyz(grid) * 32768 / 65535) + words([0, 1]) * 3
    return icc_of_tags({b"A2B0": table}, b"scnr" + space + b"XYZ ", 2)


def parametric_curve(kind, *parameters):
    return struct.pack(
        f">4s4xH2x{len(parameters)}i", b"para", kind, *(round(65536 * it) for it in parameters)
    )


SRGB_CURVE = parametric_curve(3, 2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045)
P3_COLUMNS = [(0.51512, 0.24120, -0.00105), (0.29198, 0.69225, 0.04189), (0.15710, 0.06657, 0.78407)]
