/* Lets the Python tests call the document's functions, also under a sanitizer. A request is a function's name
 * and three arguments, each ended by a zero byte; an empty one is NULL. The answer is a status, a space and a
 * text, ended likewise. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <prism/pr_document.h>

static PrDocument *document;
static PrError error;
static double frame = 1010.5; /* at which graphs are printed */

static void printNode(FILE *out, const PrGraph *graph, const PrNode *node) {
    const char *port, *problem = prGraphProblem(graph, node);
    fprintf(out, "%s\ttype\t%d\n", prNodeName(node), prNodeType(node));
    if (problem)
        fprintf(out, "%s\tproblem\t%s\n", prNodeName(node), problem);
    const PrNode *from;
    for (size_t i = 0; (from = prNodeInput(node, i, &port)); i++)
        fprintf(out, "%s\t%s\t%s\n", prNodeName(node), port, prNodeName(from));
    PrParamInfo param;
    for (size_t i = 0; prNodeTypeParamInfo(prNodeType(node), i, &param); i++) {
        PrParamState state;
        if (prGraphGetNode(graph, node, param.name, frame, &state, NULL) != PR_OK || !state.set)
            continue;
        fprintf(out, "%s\t%s\t%s", prNodeName(node), param.name, state.text);
        for (size_t n = 0; n < state.count; n++)
            fprintf(out, "%s%.17g", n ? " " : "", state.numbers[n]);
        fputc('\n', out);
    }
}

/* A line for each fact. It destroys the graph. */
static PrStatus printGraph(FILE *out, PrGraph *graph) {
    PrNode **nodes = calloc(prGraphNodeCount(graph) + 1, sizeof *nodes);
    PrStatus status = prGraphTopologicalSort(graph, nodes, &error);
    for (size_t i = 0; status == PR_OK && i < prGraphNodeCount(graph); i++)
        printNode(out, graph, nodes[i]);
    if (prGraphProblem(graph, NULL))
        fprintf(out, "\tproblem\t%s\n", prGraphProblem(graph, NULL));
    free(nodes);
    prGraphDestroy(graph);
    return status;
}

static void printValue(FILE *out, const PrDocumentValue *value) {
    fputs(value->list ? "[" : value->map ? "{" : value->text ? value->text : "~", out);
    PrDocumentValue item;
    for (size_t i = 0; prDocumentItem(value, i, &item); i++) {
        fprintf(out, "%s%s%s", i ? " " : "", item.key ? item.key : "", item.key ? "=" : "");
        printValue(out, &item);
    }
    fputs(value->list ? "]" : value->map ? "}" : "", out);
}

#define IS(text) (strcmp(name, text) == 0)

static PrStatus look(FILE *out, const char *name, const char *a, const char *b) {
    PrGraph *graph;
    PrDocumentValue value;
    if (IS("state")) {
        PrDocumentState state = prDocumentState(document);
        fprintf(out, "%d %zu %zu", state.modified, state.undo_count, state.redo_count);
        return PR_OK;
    }
    if (IS("get")) {
        if (prDocumentGet(document, a, b, &value))
            printValue(out, &value);
        return PR_OK;
    }
    PrStatus status =
        IS("load") ? prCompLoad(&(PrCompDesc){a}, &graph, &error) : prDocumentGraph(document, &graph, &error);
    return status == PR_OK ? printGraph(out, graph) : status;
}

static PrStatus run(const char *name, const char *a, const char *b, const char *c, const char **text) {
    if (IS("open")) {
        prDocumentDestroy(document);
        return prDocumentOpen(&(PrCompDesc){a, b, &c, !!c}, &document, &error);
    }
    if (IS("frame") && a) {
        frame = strtod(a, NULL);
        return PR_OK;
    }
    if (IS("begin")) {
        prDocumentBegin(document);
        return PR_OK;
    }
    return IS("set")        ? prDocumentSet(document, a, b, c, &error)
           : IS("set_text") ? prDocumentSetText(document, a, b, c, &error)
           : IS("connect")  ? prDocumentConnect(document, a, b, c, &error)
           : IS("add")      ? prDocumentAddNode(document, a, b, text, &error)
           : IS("remove")   ? prDocumentRemoveNode(document, a, &error)
           : IS("rename")   ? prDocumentRenameNode(document, a, b, &error)
           : IS("copy")     ? prDocumentCopy(document, (const char *[]){a, b, c}, 1 + !!b + !!c, text, &error)
           : IS("paste")    ? prDocumentPaste(document, a, &error)
           : IS("end")      ? prDocumentEnd(document, !a, &error)
           : IS("undo")     ? prDocumentUndo(document, &error)
           : IS("redo")     ? prDocumentRedo(document, &error)
           : IS("text")     ? prDocumentText(document, text, &error)
           : IS("save_numbers") ? prCompSave(&(PrCompDesc){a}, (const char *[]){b, c}, 1 + !!c, &error)
                                : prDocumentSave(document, a, b, &error);
}

int main(void) {
    char *words[4] = {0};
    size_t sizes[4] = {0};
    for (size_t i = 0; getdelim(&words[i], &sizes[i], 0, stdin) > 0; i = (i + 1) % 4) {
        if (i < 3)
            continue;
        const char *name = words[0], *a = *words[1] ? words[1] : NULL, *b = *words[2] ? words[2] : NULL;
        const char *text = "";
        char *printed = NULL;
        size_t size;
        FILE *out = open_memstream(&printed, &size);
        PrStatus status = IS("state") || IS("get") || IS("load") || IS("graph")
                              ? look(out, name, a, b)
                              : run(name, a, b, *words[3] ? words[3] : NULL, &text);
        fclose(out);
        printf("%d %s%s%c", status, printed, status == PR_OK ? text : error.message, 0);
        fflush(stdout);
        free(printed);
    }
    for (size_t i = 0; i < 4; i++)
        free(words[i]);
    prDocumentDestroy(document);
    return 0;
}
