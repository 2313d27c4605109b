"""A second reading of KTX files: containers and plain texels from the standards, blocks by other decoders."""

import struct
import zlib

import numpy as np
import texture2ddecoder as blocks

from formats.makers import zstd

# By Vulkan's numbers.
PLAIN = {9: ("u1", 1), 16: ("u1", 2), 29: ("u1", 3), 37: ("u1", 4), 43: ("u1", 4), 77: ("<u2", 2)}
PLAIN |= {76: ("<f2", 1), 91: ("<u2", 4), 97: ("<f2", 4), 106: ("<f4", 3), 109: ("<f4", 4)}
PACKED = {  # the word, and the shift and bits of R, G, B and A
    2: ("<u2", [(12, 4), (8, 4), (4, 4), (0, 4)]),
    4: ("<u2", [(11, 5), (5, 6), (0, 5)]),
    8: ("<u2", [(10, 5), (5, 5), (0, 5), (15, 1)]),
    44: ("<u4", [(16, 8), (8, 8), (0, 8), (24, 8)]),
    58: ("<u4", [(20, 10), (10, 10), (0, 10), (30, 2)]),
    64: ("<u4", [(0, 10), (10, 10), (20, 10), (30, 2)]),
    122: ("<u4", [(0, 11), (11, 11), (22, 10)]),
    123: ("<u4", [(0, 9), (9, 9), (18, 9)]),
}
BLOCKS = {  # the decoder, the bytes of a block and the channels
    131: (blocks.decode_bc1, 8, 3),
    137: (blocks.decode_bc3, 16, 4),
    139: (blocks.decode_bc4, 8, 1),
    141: (blocks.decode_bc5, 16, 2),
    145: (blocks.decode_bc7, 16, 4),
    147: (blocks.decode_etc2, 8, 3),
    149: (blocks.decode_etc2a1, 8, 4),
    151: (blocks.decode_etc2a8, 16, 4),
    153: (blocks.decode_eacr, 8, 1),
    155: (blocks.decode_eacrg, 16, 2),
}
BLOCKS |= {number + 1: BLOCKS[number] for number in (131, 137, 145, 147, 149, 151)}
ASTC = {157: 4, 158: 4, 165: 6, 166: 6, 171: 8}
OPENGL = {0x9272: 155, 0x8D64: 147, 0x9279: 152, 0x822D: 76, 0x8815: 106, 0x881A: 97, 0x8045: 16, 0x8040: 9}
OPENGL |= {0x8C41: 29, 0x8C43: 43, 0x93B7: 171, 0x8229: 9, 0x822C: 77, 0x83F3: 137}


def is_blocks(vulkan):
    return vulkan in BLOCKS or vulkan in ASTC


def decode_blocks(vulkan, data, width, height):
    if vulkan in ASTC:
        bgra, channels = blocks.decode_astc(data, width, height, ASTC[vulkan], ASTC[vulkan]), 4
    else:
        bgra, channels = BLOCKS[vulkan][0](data, width, height), BLOCKS[vulkan][2]
    return np.frombuffer(bgra, "u1").reshape(height, width, 4)[..., [2, 1, 0, 3][:channels]] / 255


def decode_packed(vulkan, rows, width):
    word, fields = PACKED[vulkan]
    words = rows.copy().view(word)[:, :width, None].astype(np.int64)
    shift, bits = np.transpose(fields)
    codes = words >> shift & (1 << bits) - 1
    if vulkan == 122:
        exponent, fraction = codes >> bits - 5, codes % (1 << bits - 5) / (1 << bits - 5)
        finite = (fraction + (exponent > 0)) * 2.0 ** (np.maximum(exponent, 1) - 15)
        return np.where(exponent < 31, finite, np.where(fraction > 0, np.nan, np.inf))
    return codes * 2.0 ** ((words >> 27) - 24) if vulkan == 123 else codes / ((1 << bits) - 1)


def decode(vulkan, data, width, height):
    """RGBA, with 0 for missing colours and 1 for a missing alpha."""
    if is_blocks(vulkan):
        values = decode_blocks(vulkan, data, width, height)
    elif vulkan in PACKED:
        values = decode_packed(vulkan, np.frombuffer(data, "u1").reshape(height, -1), width)
    else:
        kind, channels = PLAIN[vulkan]
        values = (
            np.frombuffer(data, kind).reshape(height, -1)[:, : width * channels].reshape(height, width, -1)
        )
        values = values / np.iinfo(kind).max if "u" in kind else values
    result = np.tile([0.0, 0, 0, 1], (height, width, 1))
    result[..., : values.shape[2]] = values
    return result


def levels(data):
    """Vulkan's format, the six counts of the shape, the keys and values, and the bytes of each level."""
    head = struct.unpack_from("<13I", data, 12)
    if data[5:7] == b"20":
        table = struct.iter_unpack("<3Q", data[80 : 80 + 24 * head[7]])
        unpack = {0: lambda it, _: it, 2: zstd, 3: lambda it, _: zlib.decompress(it)}[head[8]]
        found = [unpack(data[at : at + size], full) for at, size, full in table]
        return head[0], head[2:8], data[head[11] : head[11] + head[12]], found
    at, found = 64 + head[12], []
    while at < len(data):
        (size,) = struct.unpack_from("<I", data, at)
        found.append(data[at + 4 : at + 4 + size])
        at += 4 + size
    swizzle = {0x1909: b"KTXswizzle\0rrr1", 0x190A: b"KTXswizzle\0rrrg"}.get(head[3], b"")
    return OPENGL[head[4]], head[6:12], data[64 : 64 + head[12]] + swizzle, found


def images(data):
    """The read node's keys, the pixels and the format, for the first and the last image of each level."""
    vulkan, (width, height, depth, layers, faces, _), notes, found = levels(data)
    for mip, level in enumerate(found):
        count = max(layers, 1) * faces * max(depth >> mip, 1)
        size = len(level) // count
        for index in {0, count - 1}:
            part = level[index * size : (index + 1) * size]
            pixels = decode(vulkan, part, max(width >> mip, 1), max(height >> mip, 1))
            if b"KTXswizzle\0" in notes:
                order = notes.split(b"KTXswizzle\0")[1][:4]
                pixels = np.c_[pixels, np.ones_like(pixels)][..., [b"rgba1".index(it) for it in order]]
            if b"T=u" in notes or b"KTXorientation\0ru" in notes:
                pixels = pixels[::-1]
            yield {"mip": mip, "layer": str(index // faces), "face": index % faces}, pixels, vulkan
