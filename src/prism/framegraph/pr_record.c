/* Recording a compiled plan: for each turn its memory, its barriers, its attachments and its callback. */
#include "framegraph/pr_frame_graph_state.h"

static PrBacking declaredBacking(const PrPassContext *pass, PrResourceHandle handle, bool texture) {
    PrFrameGraph *graph = pass->graph;
    if (!prCheckHandle(graph, handle, NULL))
        return (PrBacking){0};
    const PrPlanResource *planned = &graph->plan.resources.items[handle.index];
    const PrGraphResource *resource = &graph->resources.items[handle.index];
    bool declared = resource->turn_plus_one == graph->turn + 1;
    if (declared && prIsTexture(planned) == texture)
        return resource->backing;
    prErrorSet(prPlanFailure(&graph->plan), PR_ERROR_INVALID_DESCRIPTION, "'%s' is not %s", planned->name,
               !declared ? "among its reads or writes"
               : texture ? "a texture"
                         : "a buffer");
    return (PrBacking){0};
}

PrRhiTexture *prPassTexture(const PrPassContext *pass, PrTextureHandle texture) {
    return declaredBacking(pass, texture, true).texture;
}

PrRhiBuffer *prPassBuffer(const PrPassContext *pass, PrBufferHandle buffer) {
    return declaredBacking(pass, buffer, false).buffer;
}

static PrStatus backResource(PrFrameGraph *graph, uint32_t r, PrError *error) {
    const PrPlanResource *planned = &graph->plan.resources.items[r];
    PrGraphResource *resource = &graph->resources.items[r];
    if (planned->imported || resource->turn_plus_one)
        return PR_OK;
    resource->owned = planned->exported;
    PrStatus status = resource->owned ? prBackingCreate(graph, r, &resource->backing, error)
                                      : prTransientAcquire(graph, r, error);
    if (status != PR_OK)
        prErrorPrefix(error, "'%s'", planned->name);
    return status;
}

static PrStatus recordBarriers(PrFrameGraph *graph, const PrPlanTurn *turn, PrRhiCommandList *commands,
                               PrError *error) {
    if (!prArrayReserve(&graph->barriers, turn->barrier_count))
        return prOutOfMemory(error);
    for (uint32_t i = 0; i < turn->barrier_count; i++) {
        PrPlanBarrier planned = graph->plan.barriers.items[turn->first_barrier + i];
        PrBacking backing = graph->resources.items[planned.resource].backing;
        PrPlanPart part = planned.part;
        bool reuse = !planned.before && prPlanIsTransient(&graph->plan.resources.items[planned.resource]);
        graph->barriers.items[i] = (PrRhiBarrier){
            .texture = backing.texture,
            .buffer = backing.buffer,
            .before = reuse ? *prTransientAccess(graph, planned.resource) : planned.before,
            .after = planned.after,
            .discard = !planned.before,
            .range = {part.mip, part.mip_count, part.layer, part.layer_count},
        };
    }
    if (turn->barrier_count)
        prRhiCmdBarriers(commands, graph->barriers.items, turn->barrier_count);
    return PR_OK;
}

static PrRhiLoad loadOf(const PrFrameGraph *graph, const PrPassAccess *use) {
    uint32_t r = use->resource.index;
    bool fresh = graph->plan.places[r].life.first_use == graph->turn &&
                 !prPlanHasContents(&graph->plan.resources.items[r]);
    if (use->clear)
        return PR_RHI_LOAD_CLEAR;
    return use->discard || fresh ? PR_RHI_LOAD_DISCARD : PR_RHI_LOAD_KEEP;
}

static void beginRendering(const PrFrameGraph *graph, const PrGraphPass *pass, PrRhiCommandList *commands) {
    PrRhiRenderingDesc rendering = {.area = pass->area};
    const PrGraphResource *resources = graph->resources.items;
    for (uint32_t i = 0, colors = 0; i < pass->attachment_count; i++) {
        const PrPassAccess *use = &graph->attachments.items[pass->first_attachment + i];
        const float *clear = use->clear_value;
        *(use->access & PR_ACCESS_ANY_DEPTH ? &rendering.depth : &rendering.colors[colors++]) =
            (PrRhiAttachment){
                .texture = resources[use->resource.index].backing.texture,
                .mip = use->range.mip,
                .layer = use->range.layer,
                .load = loadOf(graph, use),
                .clear = {clear[0], clear[1], clear[2], clear[3]},
                .resolve = use->resolve.generation ? resources[use->resolve.index].backing.texture : NULL,
            };
        rendering.depth_read_only |= use->access & PR_ACCESS_DEPTH_READ;
    }
    prRhiCmdBeginRendering(commands, &rendering);
}

static PrStatus callPass(PrFrameGraph *graph, uint32_t p, PrRhiCommandList *commands, PrError *error) {
    const PrGraphPass *pass = &graph->passes.items[p];
    PrPassContext context = {.name = prPlanPassName(&graph->plan, p),
                             .user = pass->user,
                             .graph = graph,
                             .device = graph->desc.device,
                             .commands = commands,
                             .descriptors = graph->frames[graph->newest_frame].descriptors};
    PrError reported;
    reported.message[0] = 0;
    prRhiCmdBeginLabel(commands, context.name);
    if (pass->attachment_count)
        beginRendering(graph, pass, commands);
    PrStatus status = pass->record ? pass->record(&context, &reported) : PR_OK;
    if (pass->attachment_count)
        prRhiCmdEndRendering(commands);
    prRhiCmdEndLabel(commands);

    /* If the callback misused the graph, that is reported, since any other failure follows from it. */
    PrStatus misuse = graph->plan.failure.status;
    if (misuse != PR_OK)
        return prFail(error, misuse, "%s", graph->plan.failure.message);
    if (status != PR_OK)
        return prFail(error, status, "%s", reported.message[0] ? reported.message : "its callback failed");
    return PR_OK;
}

static PrStatus recordTurn(PrFrameGraph *graph, PrRhiCommandList *commands, PrError *error) {
    const PrPlan *plan = &graph->plan;
    const PrPlanTurn *turn = &plan->turns[graph->turn];
    const PrPlanPass *pass = &plan->passes.items[turn->pass];
    for (uint32_t u = pass->first_use; u < pass->first_use + pass->use_count; u++) {
        PR_TRY(backResource(graph, plan->uses.items[u].resource, error));
        graph->resources.items[plan->uses.items[u].resource].turn_plus_one = graph->turn + 1;
    }
    PR_TRY(recordBarriers(graph, turn, commands, error));
    PR_TRY(callPass(graph, turn->pass, commands, error));
    for (uint32_t u = pass->first_use; u < pass->first_use + pass->use_count; u++)
        if (prPlanIsTransient(&plan->resources.items[plan->uses.items[u].resource]))
            prTransientRelease(graph, plan->uses.items[u].resource);
    return PR_OK;
}

static PrStatus prepareFrame(PrFrameGraph *graph, PrRhiCommandList *commands, PrError *error) {
    const PrPlan *plan = &graph->plan;
    PR_TRY(prFrameInFlightBegin(graph, error));
    PR_TRY(prTransientsBegin(graph, error));
    PR_TRY(prHistoriesBegin(graph, commands, error));
    for (uint32_t r = 0; r < graph->resources.count; r++) {
        PrBacking backing = graph->resources.items[r].backing;
        if (plan->resources.items[r].imported && !backing.texture && !backing.buffer)
            return prFail(error, PR_ERROR_INVALID_DESCRIPTION,
                          "'%s' is imported without its texture or buffer, so the frame cannot be recorded",
                          prPlanResourceName(plan, r));
    }
    for (uint32_t turn = 0; turn < plan->turn_count; turn++) {
        const PrPlanPass *pass = &plan->passes.items[plan->turns[turn].pass];
        for (uint32_t u = pass->first_use; u < pass->first_use + pass->use_count; u++)
            graph->resources.items[plan->uses.items[u].resource].uses_left++;
    }
    return PR_OK;
}

static PrStatus recordFrame(PrFrameGraph *graph, PrRhiCommandList *commands, PrError *error) {
    const PrPlan *plan = &graph->plan;
    PR_TRY(prepareFrame(graph, commands, error));
    PrRhiTimestamps *timestamps = graph->frames[graph->newest_frame].timestamps;
    for (graph->turn = 0;; graph->turn++) {
        if (timestamps)
            prRhiCmdWriteTimestamp(commands, timestamps, graph->turn);
        if (graph->turn == plan->turn_count)
            break;
        PrStatus status = recordTurn(graph, commands, error);
        if (status != PR_OK) {
            prErrorPrefix(error, "pass '%s'", prPlanPassName(plan, plan->turns[graph->turn].pass));
            return status;
        }
    }
    PrFrameGraphReport *peaks = &graph->peaks;
    uint32_t textures = prTexturePoolReport(&graph->textures).peak_in_use;
    peaks->peak_textures = PR_MAX(peaks->peak_textures, textures);
    peaks->peak_transient_bytes = PR_MAX(peaks->peak_transient_bytes, plan->summary.bytes_allocated);
    return recordBarriers(graph, &plan->turns[plan->turn_count], commands, error);
}

static PrStatus checkRecordable(PrFrameGraph *graph, PrError *error) {
    if (graph->phase != PR_PHASE_DECLARING)
        return prFail(error, PR_ERROR_INVALID_STATE,
                      "a frame is recorded once; reset the graph for the next");
    if (!graph->desc.device)
        return prFail(error, PR_ERROR_INVALID_STATE, "the graph has no device, so it can only be compiled");
    return prFrameGraphCompile(graph, error);
}

PrStatus prFrameGraphRecord(PrFrameGraph *graph, PrRhiCommandList *commands, PrError *error) {
    PR_TRY(checkRecordable(graph, error));
    graph->phase = PR_PHASE_RECORDING;
    PrStatus status = recordFrame(graph, commands, error);
    graph->phase = status == PR_OK ? PR_PHASE_RECORDED : PR_PHASE_FAILED;
    return status;
}

void prFrameGraphSubmitted(PrFrameGraph *graph, uint64_t serial) {
    if (graph->phase != PR_PHASE_RECORDED)
        return;
    graph->phase = PR_PHASE_SUBMITTED;
    graph->frames[graph->newest_frame].serial = serial;
    graph->frames[graph->newest_frame].submitted = true;
    for (size_t r = 0; r < graph->resources.count; r++)
        if (graph->resources.items[r].access)
            *graph->resources.items[r].access = graph->plan.places[r].last_access;
    prHistoriesAdvance(graph);
}

PrStatus prFrameGraphExecute(PrFrameGraph *graph, const PrRhiSubmitDesc *submit, uint64_t *serial,
                             PrError *error) {
    PrRhiCommandList *commands;
    PR_TRY(checkRecordable(graph, error));
    PR_TRY(prRhiBeginCommands(graph->desc.device, PR_RHI_QUEUE_MAIN, &commands, error));
    PrStatus status = prFrameGraphRecord(graph, commands, error);
    if (status != PR_OK) {
        prRhiDiscardCommands(commands);
        return status;
    }
    uint64_t submitted;
    status = prRhiQueueSubmit(commands, submit, &submitted, error);
    if (submitted) /* also when only presenting failed */
        prFrameGraphSubmitted(graph, submitted);
    if (serial)
        *serial = submitted;
    return status;
}
