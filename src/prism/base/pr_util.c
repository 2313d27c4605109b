/* Growing arrays, and numbers from text. */
#include "base/pr_util.h"

#include <locale.h>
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

double prTextToDouble(const char *text, char **end) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0); /* the C library's own, so it cannot fail */
    double number = strtod_l(text, end, plain);
    freelocale(plain);
    return number;
}
