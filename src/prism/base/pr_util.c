/* Growing arrays. */
#include "base/pr_util.h"

#include <stdlib.h>
#include <string.h>

bool prGrow(void *items_address, size_t *capacity, size_t wanted, size_t item_size) {
    if (wanted <= *capacity)
        return true;
    size_t grown = PR_MAX(wanted, *capacity * 2 + 8);
    void *items;
    memcpy(&items, items_address, sizeof items);
    items = reallocarray(items, grown, item_size);
    if (!items)
        return false;
    memcpy(items_address, &items, sizeof items);
    *capacity = grown;
    return true;
}
