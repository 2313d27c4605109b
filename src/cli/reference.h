/* The node reference, in the forms that `prism nodes` prints. All come from the library's tables. */
#pragma once

#include "cli.h"

enum { CLI_PATH_SIZE = 256 }; /* bytes for the path of a field in a record, such as "stops.0.at" */

void cliPrintNodeList(void);
void cliPrintNodeText(PrNodeType type);

void cliPrintNodeMarkdown(PrNodeType type);
void cliPrintReferenceMarkdown(void);

/* Gives an exit status. */
int cliPrintSchema(void);

/* The numbers of a default; gives how many, up to `capacity`. */
size_t cliDefaultNumbers(const PrParamInfo *param, double *numbers, size_t capacity);
