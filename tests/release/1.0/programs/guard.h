/* What the programs of release 1.0 share: assertions, and memory that ends where a struct of 1.0 ends. */
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include <prism/pr_base.h>

/* A copy of `size` bytes that a forbidden page follows, so that touching one byte more is a crash. It lasts
 * until the program ends. */
static inline void *guarded(const void *bytes, size_t size) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE), room = (size + page - 1) / page * page;
    char *start = mmap(NULL, room + page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED || mprotect(start + room, page, PROT_NONE) != 0)
        abort();
    return memcpy(start + room - size, bytes, size);
}

/* A pointer to such a struct, or to such an array, with these initializers. */
#define GUARDED(Type, ...) ((Type *)guarded(&(Type){__VA_ARGS__}, sizeof(Type)))
#define GUARDED_ARRAY(Type, ...) ((Type *)guarded((Type[]){__VA_ARGS__}, sizeof((Type[]){__VA_ARGS__})))

static PrError *error;

static inline void expect(bool holds, const char *what, int line) {
    if (holds)
        return;
    fprintf(stderr, "line %d failed: %s\nthe last error was: %s\n", line, what, error->message);
    exit(1);
}

#define EXPECT(condition) expect(condition, #condition, __LINE__)
#define OK(call) expect((call) == PR_OK, #call, __LINE__)

static inline bool same(const char *a, const char *b) {
    return a && b && strcmp(a, b) == 0;
}

/* Whether a text that the library allocated holds these words. It frees the text. */
static inline bool holdsAndFree(char *text, const char *words) {
    bool found = text && strstr(text, words);
    free(text);
    return found;
}
