/* What the files that call OpenEXR's C++ interface share. No exception leaves them. */
#pragma once

#include <stdexcept>

#include "base/pr_error.h"

/* Chunks are spread over Prism's own workers, so OpenEXR starts none. */
constexpr int no_threads = 0;

template <typename Body> PrStatus guarded(PrStatus failure, PrError *error, const Body &body) {
    try {
        body();
        return PR_OK;
    } catch (const std::bad_alloc &) {
        return prOutOfMemory(error);
    } catch (const std::exception &exception) {
        return prFail(error, failure, "OpenEXR: %s", exception.what());
    } catch (...) {
        return prFail(error, failure, "OpenEXR failed");
    }
}
