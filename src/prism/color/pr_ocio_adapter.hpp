/* What the files that call OpenColorIO share. No exception leaves them. */
#pragma once

#include <mutex>
#include <string>
#include <vector>

#include <OpenColorIO/OpenColorIO.h>

#include "base/pr_error.h"
#include "color/pr_ocio.h"

namespace ocio = OCIO_NAMESPACE;

struct PrOcioConfig {
    ocio::ConstConfigRcPtr config;
    std::vector<std::string> displays;
    std::vector<std::vector<std::string>> views; /* of each display */
};

namespace prism {

/* OpenColorIO prints warnings unless its level, which is the whole process's, says not to. Some of its
 * caches are filled without a lock, too, so one thread at a time reads files and builds processors. */
class Quiet {
    static inline std::mutex mutex;
    std::lock_guard<std::mutex> lock{mutex};
    ocio::LoggingLevel level = ocio::GetLoggingLevel();

  public:
    Quiet() {
        ocio::SetLoggingLevel(ocio::LOGGING_LEVEL_NONE);
    }
    ~Quiet() {
        ocio::SetLoggingLevel(level);
    }
};

template <typename Work> PrStatus guard(PrStatus failure, PrError *error, Work work) {
    try {
        return work();
    } catch (const std::bad_alloc &) {
        return prOutOfMemory(error);
    } catch (const std::exception &exception) {
        return prFail(error, failure, "%s", exception.what());
    }
}

/* A transform as GLSL, and the numbers that the GLSL looks up. PrOcioTransform describes both. */
struct Shader {
    std::string text;
    std::vector<float> values;
};

Shader shaderOf(const ocio::GPUProcessor &processor);

} // namespace prism
