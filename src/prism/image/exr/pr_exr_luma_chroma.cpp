/* Has OpenEXR rebuild R, G and B from luminance and subsampled chroma. */
#include <cstring>
#include <string>

#include <ImfIO.h>
#include <ImfRgbaFile.h>

#include "image/exr/pr_exr_guard.hpp"
#include "image/exr/pr_exr_library.h"

namespace {

class FileStream : public Imf::IStream {
  public:
    explicit FileStream(const PrInputFile *file) : Imf::IStream(file->path), input(file) {
    }

    bool read(char bytes[], int size) override {
        PrError error;
        if (prInputFileRead(input, position, bytes, size, &error) != PR_OK)
            throw std::runtime_error(error.message);
        position += size;
        return position < input->size;
    }

    uint64_t tellg() override {
        return position;
    }

    void seekg(uint64_t to) override {
        position = to;
    }

  private:
    const PrInputFile *input;
    uint64_t position = 0;
};

} // namespace

PrStatus prExrLibraryReadLumaChroma(const PrInputFile *input, const char *luma_channel, const PrPixels *rows,
                                    PrError *error) {
    return guarded(PR_ERROR_BAD_FILE, error, [&] {
        const char *dot = strrchr(luma_channel, '.');
        FileStream in(input);
        Imf::RgbaInputFile file(in, std::string(luma_channel, dot ? dot - luma_channel : 0), no_threads);
        PrRect rect = rows->rect;
        if (file.dataWindow().min.x != rect.x0 || file.dataWindow().max.x != rect.x1 - 1)
            throw std::runtime_error("the data window is ambiguous");
        file.setFrameBuffer(static_cast<Imf::Rgba *>(rows->data) - rect.x0 -
                                static_cast<ptrdiff_t>(rect.y0) * prRectWidth(rect),
                            1, prRectWidth(rect));
        file.readPixels(rect.y0, rect.y1 - 1);
    });
}
