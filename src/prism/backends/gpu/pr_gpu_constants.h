/* The numbers that a job's shaders read, laid out as shaders/pass_layout.h says: first all the tables, and
 * then the rows of each pass. Those of an external pass are just its params. */
#pragma once

#include "compile/pr_pass_list.h"
#include "shaders/pass_layout.h"

typedef struct PrConstants {
    const PrPassList *list;
    uint64_t table_bytes, bytes;
    uint64_t *pass_offsets;           /* one for each pass, and the end */
    PR_ARRAY(const PrTable *) tables; /* no two alike, in the order of their floats */
    PrHashMap first_floats;           /* by a table's hash */
} PrConstants;

uint32_t prRecordRows(const PrOp *op);
uint32_t prFirstStepRow(const PrPass *pass);

/* `constants` starts zeroed, and can be laid out again and again. */
PrStatus prConstantsLayOut(PrConstants *constants, const PrPassList *list, uint32_t alignment, PrArena *arena,
                           PrError *error);
void prConstantsDestroy(PrConstants *constants);

/* The index of the table's first float. */
int32_t prConstantsTable(const PrConstants *constants, const PrTable *table);

/* `rects` holds the pixels of each surface's texture. `to` is only written. */
void prConstantsWrite(const PrConstants *constants, const PrRect *rects, uint8_t *to);

/* The surface that a pass binds in a slot, or PR_NO_SURFACE. */
size_t prSlotSurface(const PrPass *pass, size_t slot);
