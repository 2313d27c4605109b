/* Times what an editor does to a document of 1,000 and of 5,000 nodes. Each time is the best of several. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include <prism/pr_document.h>

enum { RUNS = 20 };

static PrDocument *document;
static PrError error;

static void check(PrStatus status) {
    if (status == PR_OK)
        return;
    fprintf(stderr, "%s\n", error.message);
    exit(1);
}

static double milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

/* A chain of grades, each with a position, and every tenth with a link. */
static void build(int count) {
    char name[32], yaml[128];
    check(prDocumentOpen(&(PrCompDesc){0}, &document, &error));
    prDocumentBegin(document);
    check(prDocumentAddNode(document, "n0", "{type: exposure}", NULL, &error));
    for (int i = 1; i < count; i++) {
        snprintf(name, sizeof name, "n%d", i);
        snprintf(yaml, sizeof yaml, "{type: grade, in: n%d, gain: [1.1, 1, 0.9], mix: %s}", i - 1,
                 i % 10 ? "0.5" : "{expr: n1.mix}");
        check(prDocumentAddNode(document, name, yaml, NULL, &error));
        snprintf(name, sizeof name, "x-layout.nodes.n%d", i);
        check(prDocumentSet(document, NULL, name, "[100, 200]", &error));
    }
    check(prDocumentEnd(document, true, &error));
}

static void setNumber(int run) {
    char number[16];
    snprintf(number, sizeof number, "%d", run + 2);
    check(prDocumentSet(document, "n500", "gain.0", number, &error));
}

static void makeGraph(int run) {
    (void)run;
    PrGraph *graph;
    check(prDocumentGraph(document, &graph, &error));
    prGraphDestroy(graph);
}

static void renameNode(int run) {
    check(prDocumentRenameNode(document, run % 2 ? "first" : "n1", run % 2 ? "n1" : "first", &error));
}

static void undo(int run) {
    (void)run;
    check(prDocumentUndo(document, &error));
}

static void report(const char *what, void (*action)(int run)) {
    double best = INFINITY;
    for (int run = 0; run < RUNS; run++) {
        double start = milliseconds();
        action(run);
        best = fmin(best, milliseconds() - start);
    }
    printf("  %-28s %8.2f ms\n", what, best);
}

static void pasteIntoNew(int run) {
    (void)run;
    const char *text;
    PrDocument *other;
    check(prDocumentText(document, &text, &error));
    check(prDocumentOpen(&(PrCompDesc){0}, &other, &error));
    check(prDocumentPaste(other, text, &error));
    prDocumentDestroy(other);
}

int main(void) {
    for (int count = 1000; count <= 5000; count *= 5) {
        double start = milliseconds();
        build(count);
        printf("%d nodes\n  %-28s %8.2f ms\n", count, "adding all, one by one", milliseconds() - start);
        prDocumentBegin(document);
        report("a move of a slider", setNumber);
        report("a new graph", makeGraph);
        check(prDocumentEnd(document, true, &error));
        report("an edit with its text", setNumber);
        report("a rename with its text", renameNode);
        report("an undo", undo);
        report("pasting all into a new comp", pasteIntoNew);
        prDocumentDestroy(document);
    }
    return 0;
}
