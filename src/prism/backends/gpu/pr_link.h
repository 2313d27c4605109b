/* Fusion without a compiler: writes a pass's steps into SPIR-V that holds shaders/library.slang. */
#pragma once

#include "base/pr_util.h"
#include "compile/pr_pass_list.h"

typedef PR_ARRAY(uint32_t) PrSpirv;

/* Equal for passes that link to the same code. */
uint64_t prLinkKey(const PrPass *pass);

/* `count` is in words. Free `linked->items`, after a failure too. */
PrStatus prLink(const uint32_t *code, size_t count, const PrPass *pass, PrSpirv *linked, PrError *error);
