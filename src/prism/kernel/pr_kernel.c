/* Finds a kernel's code, in memory, on disk or by compiling it, and lists its uniforms. */
#include "kernel/pr_kernel.h"

#include <stdlib.h>
#include <string.h>

#include <jansson.h>

/* The path after `path`, or the first if that is NULL; NULL past the last. */
static const char *nextFile(const PrBytes *files, const char *path) {
    const char *first = (const char *)files->data, *next = path ? path + strlen(path) + 1 : first;
    return next < first + files->size ? next : NULL;
}

/* A file that has gone counts as changed; if it is still wanted, the compiler says so. */
static uint64_t stampsOf(const PrBytes *files) {
    uint64_t stamps = 0;
    for (const char *path = NULL; (path = nextFile(files, path));) {
        uint64_t stamp = 0;
        prFileStamp(path, &stamp, NULL);
        stamps = prHashValue(stamps, stamp);
    }
    return stamps;
}

static uint64_t hashContents(uint64_t key, const PrBytes *files) {
    for (const char *path = NULL; (path = nextFile(files, path));) {
        PrBytes text = {0};
        key = prHashText(key, path);
        if (prFileRead(path, SIZE_MAX / 2, &text, NULL) == PR_OK)
            key = prHash(key, text.data, text.size);
        free(text.data);
    }
    return key;
}

/* The cache on disk takes two look-ups: the source's key finds the list of its files, and a hash of their
 * contents finds the code. */
static PrStatus findCode(const PrKernelSource *source, PrSlangOutput *output, PrError *error) {
    uint64_t source_key = prSlangKey(source);
    if (prCacheLoad("kernel-files", source_key, &output->files)) {
        uint64_t key = hashContents(source_key, &output->files);
        if (prCacheLoad("kernel-code", key, &output->code) &&
            prCacheLoad("kernel-uniforms", key, &output->reflection))
            return PR_OK;
    }
    prSlangOutputRelease(output);
    PR_TRY(prSlangCompile(source, output, error));
    uint64_t key = hashContents(source_key, &output->files);
    prCacheStore("kernel-code", key, output->code.data, output->code.size);
    prCacheStore("kernel-uniforms", key, output->reflection.data, output->reflection.size);
    prCacheStore("kernel-files", source_key, output->files.data, output->files.size);
    return PR_OK;
}

static const char *textAt(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static size_t numberAt(const json_t *object, const char *key) {
    return (size_t)json_integer_value(json_object_get(object, key));
}

/* If `*type` is of this kind, goes down to its elements and gives their number. */
static size_t unwrap(const json_t **type, const char *kind) {
    if (strcmp(textAt(*type, "kind"), kind) != 0)
        return 1;
    size_t count = numberAt(*type, "elementCount");
    *type = json_object_get(*type, "elementType");
    return count;
}

static const char *defaultOf(const json_t *parameter) {
    size_t index = 0;
    const json_t *attribute = NULL;
    json_array_foreach(json_object_get(parameter, "userAttribs"), index, attribute) {
        if (strcmp(textAt(attribute, "name"), "Default") == 0)
            return json_string_value(json_array_get(json_object_get(attribute, "arguments"), 0));
    }
    return NULL;
}

static PrStatus addUniform(PrKernel *kernel, const json_t *parameter, PrError *error) {
    static const char *const scalars[] = {"float32", "int32", "bool"};
    const json_t *binding = json_object_get(parameter, "binding"), *type = json_object_get(parameter, "type");
    const char *initial = defaultOf(parameter);
    PrUniform uniform = {prArenaText(&kernel->arena, textAt(parameter, "name")),
                         initial ? prArenaText(&kernel->arena, initial) : NULL,
                         .offset = numberAt(binding, "offset"), .stride = numberAt(type, "uniformStride")};
    if (!uniform.name || (initial && !uniform.initial))
        return prOutOfMemory(error);
    uniform.rows = unwrap(&type, "array");
    uniform.width = unwrap(&type, "vector");
    size_t scalar = 0, count = uniform.rows * uniform.width;
    while (scalar < PR_COUNT(scalars) && strcmp(textAt(type, "scalarType"), scalars[scalar]) != 0)
        scalar++;
    uniform.type = scalar;
    if (scalar == PR_COUNT(scalars) || count == 0 || (uniform.type == PR_UNIFORM_BOOL && count > 1) ||
        strcmp(textAt(binding, "kind"), "uniform") != 0)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION,
                      "'%s' must be static, or a uniform of type bool, float, int, or a vector or array of "
                      "float or int",
                      uniform.name);
    size_t end = uniform.offset + (uniform.rows - 1) * uniform.stride + uniform.width * sizeof(float);
    if (end > PR_KERNEL_UNIFORM_BYTES)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION,
                      "with '%s' the uniforms take %zu bytes, and the limit is %d", uniform.name, end,
                      PR_KERNEL_UNIFORM_BYTES);
    kernel->uniform_bytes = PR_MAX(kernel->uniform_bytes, prRoundUp(end, 16));
    kernel->uniforms[kernel->uniform_count++] = uniform;
    return PR_OK;
}

static PrStatus listUniforms(PrKernel *kernel, PrError *error) {
    const PrBytes *text = &kernel->compiled.reflection;
    json_error_t problem;
    json_t *root = json_loadb((const char *)text->data, text->size, 0, &problem);
    if (!root)
        return prFail(error, PR_ERROR_UNSUPPORTED, "slangc's list of uniforms is not JSON: %s", problem.text);
    const json_t *parameters = json_object_get(root, "parameters");
    kernel->uniforms = prArenaNew(&kernel->arena, PrUniform, json_array_size(parameters));
    PrStatus status = kernel->uniforms ? PR_OK : prOutOfMemory(error);
    for (size_t i = 0; i < json_array_size(parameters) && status == PR_OK; i++) {
        const json_t *parameter = json_array_get(parameters, i);
        if (strncmp(textAt(parameter, "name"), "prism_", strlen("prism_")) != 0)
            status = addUniform(kernel, parameter, error);
    }
    json_decref(root);
    return status;
}

static void destroyKernel(void *asset) {
    PrKernel *kernel = asset;
    prSlangOutputRelease(&kernel->compiled);
    prArenaDestroy(&kernel->arena);
    free(kernel);
}

static PrStatus createKernel(const void *source, void **asset, PrError *error) {
    PrKernel *kernel = calloc(1, sizeof *kernel);
    if (!kernel)
        return prOutOfMemory(error);
    PrStatus status = findCode(source, &kernel->compiled, error);
    if (status == PR_OK)
        status = listUniforms(kernel, error);
    if (status != PR_OK) {
        destroyKernel(kernel);
        return status;
    }
    kernel->key = prHash(0, kernel->compiled.code.data, kernel->compiled.code.size);
    kernel->stamps = stampsOf(&kernel->compiled.files);
    *asset = kernel;
    return PR_OK;
}

PrStatus prLowerFindKernel(PrLowering *lowering, const PrKernelSource *source, const PrKernel **kernel,
                           PrError *error) {
    static const PrAssetType type = {createKernel, destroyKernel};
    /* Which files a kernel includes is known only once it is compiled, so they cannot be in its first key. If
     * they have changed since, their new stamps are hashed into the key, which finds or compiles the newer
     * kernel. */
    uint64_t key = prSlangKey(source), stamps = 0;
    do {
        void *asset = NULL;
        key = prHashValue(key, stamps);
        PR_TRY(prAssetGet(lowering->context->assets, &type, key, source, &asset, error));
        *kernel = asset;
        stamps = stampsOf(&(*kernel)->compiled.files);
    } while (stamps != (*kernel)->stamps);
    for (const char *path = NULL; (path = nextFile(&(*kernel)->compiled.files, path));)
        if (!source->path || strcmp(path, source->path) != 0)
            PR_TRY(prLowerReads(lowering, path, error));
    return PR_OK;
}
