/* Describing a file: the facts are gathered as JSON, and the text is printed from that. */
#pragma once

#include <jansson.h>
#include <stdio.h>

void prInfoPrint(FILE *out, const json_t *info);
