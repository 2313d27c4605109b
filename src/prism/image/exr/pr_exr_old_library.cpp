/* Compresses and decompresses chunks through an OpenEXR older than 3.3, such as Debian 12's. Its codecs are
 * reached only through whole files, so each chunk is dressed as a file of one chunk, in memory. */
#include "image/exr/pr_exr_library.h"

#if !PR_EXR_HAS_CHUNK_CODECS
#include <string>

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>
#include <ImfTiledInputFile.h>
#include <ImfTiledOutputFile.h>

#include "image/exr/pr_exr_guard.hpp"

namespace {

/* The chunk is moved to (0, 0), which changes nothing in how it is coded. */
Imf::Header headerOfChunk(const PrExrPart &part, PrRect rect) {
    Imf::Header header(prRectWidth(rect), prRectHeight(rect));
    header.compression() = static_cast<Imf::Compression>(part.compression);
    for (size_t i = 0; i < part.channel_count; i++) {
        const PrExrChannel &c = part.channels[i];
        header.channels().insert(c.name, Imf::Channel(static_cast<Imf::PixelType>(c.type), c.x_sampling,
                                                      c.y_sampling, c.perceptual));
    }
    if (part.tiled)
        header.setTileDescription(Imf::TileDescription(prRectWidth(rect), prRectHeight(rect)));
    return header;
}

/* Subsampled channels skip lines, so only a whole period of lines has a fixed stride. */
bool hasOneStride(const PrExrPart &part) {
    for (size_t i = 0; i < part.channel_count; i++)
        if (part.channels[i].y_sampling > 1)
            return false;
    return true;
}

/* Calls transfer(slices, first, last) for runs of lines, with slices that point into `raw`. */
template <typename Transfer>
void forLines(const PrExrPart &part, PrRect rect, const uint8_t *raw, const Transfer &transfer) {
    int height = prRectHeight(rect), step = hasOneStride(part) ? height : 1;
    size_t stride = step > 1 ? prExrRawSize(&part, rect) / height : 0;
    char *at = reinterpret_cast<char *>(const_cast<uint8_t *>(raw));
    for (int y = 0; y < height; y += step) {
        Imf::FrameBuffer slices;
        for (size_t i = 0; i < part.channel_count; i++) {
            const PrExrChannel &c = part.channels[i];
            slices.insert(c.name, Imf::Slice(static_cast<Imf::PixelType>(c.type), at, prExrSampleSize(c.type),
                                             stride, c.x_sampling, c.y_sampling));
            at += prExrLineSize(&c, rect, rect.y0 + y);
        }
        transfer(slices, y, y + step - 1);
    }
}

/* The bytes of a chunk before its pixels: where it is, and its size. */
size_t leaderSize(const PrExrPart &part) {
    return part.tiled ? 20 : 8;
}

std::string fileOfChunk(const PrExrPart &part, PrRect rect, PrExrBytes packed) {
    Imf::StdOSStream out;
    auto put = [&out](const void *bytes, size_t size) {
        out.write(static_cast<const char *>(bytes), static_cast<int>(size));
    };
    int32_t start[] = {PR_EXR_MAGIC,
                       PR_EXR_VERSION | PR_EXR_FLAG_LONG_NAMES | (part.tiled ? PR_EXR_FLAG_TILED : 0)};
    int32_t place[4] = {}, size = static_cast<int32_t>(packed.size);
    put(start, sizeof start);
    headerOfChunk(part, rect).writeTo(out, part.tiled);
    uint64_t offset = out.tellp() + sizeof offset;
    put(&offset, sizeof offset);
    put(place, leaderSize(part) - sizeof size);
    put(&size, sizeof size);
    put(packed.data, packed.size);
    return out.str();
}

} // namespace

PrStatus prExrLibraryDecompress(const PrExrPart *part, PrRect rect, PrExrBytes packed, uint8_t *raw,
                                PrError *error) {
    return guarded(PR_ERROR_BAD_FILE, error, [&] {
        Imf::StdISStream in;
        in.str(fileOfChunk(*part, rect, packed));
        if (part->tiled) {
            Imf::TiledInputFile file(in, no_threads);
            forLines(*part, rect, raw, [&](const Imf::FrameBuffer &slices, int, int) {
                file.setFrameBuffer(slices);
                file.readTile(0, 0);
            });
        } else {
            Imf::InputFile file(in, no_threads);
            forLines(*part, rect, raw, [&](const Imf::FrameBuffer &slices, int first, int last) {
                file.setFrameBuffer(slices);
                file.readPixels(first, last);
            });
        }
    });
}

PrStatus prExrLibraryCompress(const PrExrPart *part, PrRect rect, float dwa_level, const uint8_t *raw,
                              uint8_t *packed, size_t *packed_size, PrError *error) {
    return guarded(PR_ERROR_UNSUPPORTED, error, [&] {
        Imf::Header header = headerOfChunk(*part, rect);
        header.dwaCompressionLevel() = dwa_level;
        Imf::StdOSStream out;
        size_t start = leaderSize(*part);
        if (part->tiled) {
            Imf::TiledOutputFile file(out, header, no_threads);
            start += out.tellp();
            forLines(*part, rect, raw, [&](const Imf::FrameBuffer &slices, int, int) {
                file.setFrameBuffer(slices);
                file.writeTile(0, 0);
            });
        } else {
            Imf::OutputFile file(out, header, no_threads);
            start += out.tellp();
            forLines(*part, rect, raw, [&](const Imf::FrameBuffer &slices, int first, int last) {
                file.setFrameBuffer(slices);
                file.writePixels(last - first + 1);
            });
        }
        std::string bytes = out.str();
        if (bytes.size() - start < *packed_size)
            *packed_size = bytes.copy(reinterpret_cast<char *>(packed), *packed_size, start);
    });
}
#endif
