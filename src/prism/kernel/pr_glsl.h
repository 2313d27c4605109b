/* GLSL to SPIR-V, through the cache on disk. */
#pragma once

#include "base/pr_file.h"

/* Compiles a compute shader. Thread-safe. */
PrStatus prGlslCompile(const char *source, PrBytes *code, PrError *error);
