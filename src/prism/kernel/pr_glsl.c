/* The one place that calls glslang. */
#include "kernel/pr_glsl.h"

#include <pthread.h>
#include <stdlib.h>

#include <glslang/Include/glslang_c_interface.h>
#include <glslang/Public/resource_limits_c.h>

#include "base/pr_error.h"
#include "base/pr_hash.h"

static void startGlslang(void) {
    glslang_initialize_process();
}

static PrStatus generate(glslang_shader_t *shader, glslang_program_t *program, const glslang_input_t *input,
                         PrBytes *code, PrError *error) {
    if (!glslang_shader_preprocess(shader, input) || !glslang_shader_parse(shader, input))
        return prFail(error, PR_ERROR_UNSUPPORTED, "a generated shader does not compile: %s",
                      glslang_shader_get_info_log(shader));
    glslang_program_add_shader(program, shader);
    if (!glslang_program_link(program, input->messages))
        return prFail(error, PR_ERROR_UNSUPPORTED, "a generated shader does not link: %s",
                      glslang_program_get_info_log(program));
    glslang_program_SPIRV_generate(program, input->stage);
    code->size = glslang_program_SPIRV_get_size(program) * sizeof(uint32_t);
    code->data = calloc(code->size + 1, 1);
    if (!code->data)
        return prOutOfMemory(error);
    glslang_program_SPIRV_get(program, (uint32_t *)code->data);
    return PR_OK;
}

PrStatus prGlslCompile(const char *source, PrBytes *code, PrError *error) {
    uint64_t key = prHashText(0, source);
    if (prCacheLoad("glsl", key, code))
        return PR_OK;

    static pthread_once_t started = PTHREAD_ONCE_INIT;
    pthread_once(&started, startGlslang);
    glslang_input_t input = {
        .language = GLSLANG_SOURCE_GLSL,
        .stage = GLSLANG_STAGE_COMPUTE,
        .client = GLSLANG_CLIENT_VULKAN,
        .client_version = GLSLANG_TARGET_VULKAN_1_2,
        .target_language = GLSLANG_TARGET_SPV,
        .target_language_version = GLSLANG_TARGET_SPV_1_5,
        .code = source,
        .default_version = 450,
        .default_profile = GLSLANG_NO_PROFILE,
        .messages = GLSLANG_MSG_SPV_RULES_BIT | GLSLANG_MSG_VULKAN_RULES_BIT,
        .resource = glslang_default_resource(),
    };
    glslang_shader_t *shader = glslang_shader_create(&input);
    glslang_program_t *program = glslang_program_create();
    PrStatus status = generate(shader, program, &input, code, error);
    glslang_program_delete(program);
    glslang_shader_delete(shader);
    if (status == PR_OK)
        prCacheStore("glsl", key, code->data, code->size);
    return status;
}
