/* Passes whose head is a PR_OP_EXTERNAL. */
#pragma once

#include "backends/cpu/pr_cpu.h"

PrStatus prCpuRunExternal(const PrCpuLevel *level, const PrCpuPass *work, PrError *error);
