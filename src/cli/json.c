/* JSON on standard output. */
#include <stdlib.h>
#include <string.h>

#include "cli.h"

json_t *cliJsonText(const char *text) {
    json_t *value = json_string(text);
    char *plain = value ? NULL : strdup(text);
    for (char *c = plain; c && *c; c++)
        if (*c & 0x80)
            *c = '?';
    value = plain ? json_string(plain) : value;
    free(plain);
    return value;
}

int cliPrintJson(json_t *value) {
    if (!value)
        return cliFail(CLI_FAILED, "out of memory");
    json_dumpf(value, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    putchar('\n');
    json_decref(value);
    return CLI_OK;
}
