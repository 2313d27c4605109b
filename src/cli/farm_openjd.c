/* Writes a job as a template of Open Job Description. */
#include "farm.h"

enum { TASK_LIMIT = 1024, RANGE_LIMIT = 1024 }; /* of the format: a list's items, and a value's characters */

static json_t *stepOf(const FarmStep *step, const FarmStep *before) {
    json_t *action = json_pack("{ss s[ss] s{ss}}", "command", "bash", "args", "{{Task.File.Render}}",
                               "{{Task.Param.Frames}}", "cancelation", "mode", "NOTIFY_THEN_TERMINATE");
    json_t *script =
        json_pack("{ss ss ss+}", "name", "Render", "type", "TEXT", "data", "frames=$1\n", step->command);
    json_t *frames = json_pack("{ss ss sO}", "name", "Frames", "type", "STRING", "range", step->chunks);
    return json_pack("{ss so* s{s[o]} s{s{so} s[o]}}", "name", step->name, "dependencies",
                     before ? json_pack("[{ss}]", "dependsOn", before->name) : NULL, "parameterSpace",
                     "taskParameterDefinitions", frames, "script", "actions", "onRun", action,
                     "embeddedFiles", script);
}

static int checkLimits(const FarmStep *step) {
    size_t count = json_array_size(step->chunks);
    if (count > TASK_LIMIT)
        return cliFail(CLI_WRONG, "%zu tasks are more than the %d of a template; raise --chunk", count,
                       TASK_LIMIT);
    for (size_t i = 0; i < count; i++)
        if (json_string_length(json_array_get(step->chunks, i)) > RANGE_LIMIT)
            return cliFail(CLI_WRONG, "a task's frames take more than a template's %d characters to list",
                           RANGE_LIMIT);
    return CLI_OK;
}

int farmPrintOpenJd(const FarmJob *job) {
    for (size_t i = 0; i < job->step_count; i++)
        if (checkLimits(&job->steps[i]) != CLI_OK)
            return CLI_WRONG;
    json_t *steps = json_array();
    for (size_t i = 0; i < job->step_count; i++)
        if (json_array_append_new(steps, stepOf(&job->steps[i], i ? &job->steps[i - 1] : NULL))) {
            json_decref(steps);
            return cliFail(CLI_FAILED, "out of memory");
        }
    return cliPrintJson(json_pack("{ss ss so}", "specificationVersion", "jobtemplate-2023-09", "name",
                                  job->name, "steps", steps));
}
