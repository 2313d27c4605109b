/* Growing arrays, and the C library's functions on text, apart from the application's locale. */
#include "base/pr_util.h"

#include <fnmatch.h>
#include <locale.h>
#include <pthread.h>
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

static locale_t utf8_locale;

static void openUtf8Locale(void) {
    utf8_locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
}

bool prWildcardMatches(const char *pattern, const char *text, bool any_case) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, openUtf8Locale);
    locale_t outer = uselocale(utf8_locale);
    bool matches = fnmatch(pattern, text, any_case ? FNM_CASEFOLD : 0) == 0;
    uselocale(outer);
    return matches;
}
