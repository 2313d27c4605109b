/* The text behind libyaml's marks: byte positions, and what the user probably meant. */
#pragma once

#include <yaml.h>

#include "graph/pr_value.h"

typedef struct PrYamlSource {
    const char *text; /* with a 0 after it */
    size_t size;
    size_t offset, line, column; /* a cursor that only moves on */
} PrYamlSource;

/* libyaml refuses the pairs of \u escapes with which JSON writes emoji. This gives a copy, from malloc, in
 * which each is one \U escape. */
char *prYamlJoinSurrogates(const PrYamlSource *source, size_t *size);

/* The byte at a mark, which is not before the last one asked for. 0 throughout UTF-16 text. */
uint32_t prYamlOffset(PrYamlSource *source, yaml_mark_t mark);

/* Fails if a comment follows the plain scalar that looks as if it was meant as part of it. */
PrStatus prYamlCheckComment(const PrYamlSource *source, const PrValue *scalar, PrError *error);

/* Explains libyaml's failure, and gives its line. */
PrStatus prYamlExplain(const PrYamlSource *source, const yaml_parser_t *parser, int *line, PrError *error);

/* Advice on what a line has brought along from a web page or another language; NULL if there is nothing. */
const char *prYamlPasted(const char *line);
