/* Writes a job as a template of Open Job Description. */
#include "farm.h"

enum { TASK_LIMIT = 1024, RANGE_LIMIT = 1024 }; /* of the format: a list's items, and a value's characters */

static json_t *nameOf(const FarmJob *job, const FarmStep *step) {
    return json_pack("s++", job->shot, *job->shot ? "-" : "", step->name);
}

static json_t *stepOf(const FarmJob *job, const FarmStep *step) {
    json_t *action = json_pack("{ss s[ss] s{ss}}", "command", "bash", "args", "{{Task.File.Render}}",
                               "{{Task.Param.Frames}}", "cancelation", "mode", "NOTIFY_THEN_TERMINATE");
    json_t *script =
        json_pack("{ss ss ss+}", "name", "Render", "type", "TEXT", "data", "frames=$1\n", step->command);
    json_t *frames = json_pack("{ss ss sO}", "name", "Frames", "type", "STRING", "range", step->chunks);
    return json_pack("{so so* s{s[o]} s{s{so} s[o]}}", "name", nameOf(job, step), "dependencies",
                     step > job->steps ? json_pack("[{so}]", "dependsOn", nameOf(job, step - 1)) : NULL,
                     "parameterSpace", "taskParameterDefinitions", frames, "script", "actions", "onRun",
                     action, "embeddedFiles", script);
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

int farmAddToOpenJd(const FarmJob *job, json_t *steps) {
    for (size_t i = 0; i < job->step_count; i++)
        if (checkLimits(&job->steps[i]) != CLI_OK)
            return CLI_WRONG;
    for (size_t i = 0; i < job->step_count; i++)
        if (json_array_append_new(steps, stepOf(job, &job->steps[i])))
            return cliFail(CLI_FAILED, "out of memory");
    return CLI_OK;
}

int farmPrintOpenJd(const char *name, json_t *steps) {
    return cliPrintJson(
        json_pack("{ss ss sO}", "specificationVersion", "jobtemplate-2023-09", "name", name, "steps", steps));
}
