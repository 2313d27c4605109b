/* Comp files: loading, reading every parameter back, and saving a number. A first line that starts with # is
 * also taken as a --set, a --var and the change to save. The variable `self` is the file, to include it.
 * fuzz-module: comp
 * fuzz-seeds: tests/comp/samples/[a-z]*
 */
#include <string.h>

#include <prism/pr_comp.h>

#include "fuzz.h"

static void checkLine(void *user, PrLogLevel level, const char *message) {
    (void)user, (void)level;
    if (!*message || strchr(message, '\n'))
        abort();
}

static void readBack(const PrGraph *graph) {
    size_t count = prGraphNodeCount(graph);
    PrNode **nodes = calloc(count, sizeof *nodes);
    if (!nodes || prGraphTopologicalSort(graph, nodes, NULL) != PR_OK)
        abort();
    PrParamInfo param;
    for (size_t i = 0; i < count; i++)
        for (size_t p = 0; prNodeTypeParamInfo(prNodeType(nodes[i]), p, &param); p++)
            prGraphGetNode(graph, nodes[i], param.name, 1010.5, &(PrParamState){0}, &(PrError){0});
    free(nodes);
}

static bool loads(const PrCompDesc *desc) {
    PrGraph *graph;
    PrError error;
    if (prCompLoad(desc, &graph, &error) != PR_OK)
        return false;
    readBack(graph);
    prGraphDestroy(graph);
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *path = fuzzFile(data, size, ".yaml");
    char *line = strndup((const char *)data, size), *self;
    if (!line || asprintf(&self, "self=%s", path) < 0)
        abort();
    line[strcspn(line, "\r\n")] = 0;
    const char *typed = *line == '#' ? line + 1 : "warm.lift=[0.5, 1, 2]";
    loads(&(PrCompDesc){path, .vars = (const char *const *)&self, .var_count = 1});
    loads(&(PrCompDesc){path, .vars = &typed, .var_count = 1, .sets = &typed, .set_count = 1,
                        .errors = {checkLine}});
    if (prCompSave(&(PrCompDesc){path}, &typed, 1, &(PrError){0}) == PR_OK &&
        !loads(&(PrCompDesc){path, .sets = &typed, .set_count = 1}))
        abort();
    free(line);
    free(self);
    return 0;
}
