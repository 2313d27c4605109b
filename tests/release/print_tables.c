/* Prints the library's tables of node types and of top-level keys, for surface.py. Each line is a list of
 * fields with tabs between them, and a port or a parameter belongs to the type above it. */
#include <stdio.h>

#include <prism/pr_comp.h>

static void printParam(const PrParamInfo *it) {
    printf("param\t%s\t%d\t%d\t%s\t%.17g\t%.17g\t%zu\t%zu\t%zu", it->name, (int)it->type, it->required,
           it->initial ? it->initial : "(none)", it->min, it->max, it->row, it->min_count, it->max_count);
    for (const char *const *choice = it->choices; choice && *choice; choice++)
        printf("\t%s", *choice);
    putchar('\n');
}

int main(void) {
    PrNodeTypeInfo type;
    PrPortInfo port;
    PrParamInfo param;
    printf("type\t(top level)\t-1\n");
    for (size_t i = 0; prGraphKeyInfo(i, &param); i++)
        printParam(&param);
    for (int number = 0; prNodeTypeInfo((PrNodeType)number, &type); number++) {
        printf("type\t%s\t%d\n", type.name, number);
        for (size_t i = 0; prNodeTypePortInfo((PrNodeType)number, i, &port); i++)
            printf("port\t%s\t%d\t%d\n", port.name, (int)port.kind, port.required);
        for (size_t i = 0; prNodeTypeParamInfo((PrNodeType)number, i, &param); i++)
            printParam(&param);
    }
    return 0;
}
