/* Evaluates planes of a program on the back end: whole where they fit, and else in strips or tiles. */
#pragma once

#include "render/pr_renderer.h"

typedef struct PrEvaluation {
    PrRenderer *renderer;
    uint32_t flight, flight_count; /* its program is the flight's; all flights share the renderer's memory */
    PrPassListDesc list;           /* see prEvaluationOf */
    PrTarget *target;              /* in place of `rows`: where the one plane goes on the device */
    PrTrace *trace;

    /* Gets a strip of each plane, from the top down; some may be empty. */
    PrStatus (*rows)(void *user, const PrPixels *strips, PrError *error);
    void (*ran)(void *user, const PrJob *job); /* optional: each job, with its passes' times */
    bool (*canceled)(void *user);              /* optional */
    void *user;

    /* Optional: the outputs that the planes belong to. If the frame is evaluated whole, the device may encode
     * some. `rows` then finds their entries of `encoded` filled in, and no pixels in their strips. */
    const PrOutput *outputs;
    size_t output_count;
    PrEncoded *encoded;

    /* Filled in. */
    uint32_t flights_that_fit; /* how many such frames there is memory for at once */
    uint32_t tiles;
} PrEvaluation;

/* For one flight alone, with no planes yet. What `retain` names outlives the frame. */
PrEvaluation prEvaluationOf(PrRenderer *renderer, const PrGraph *graph, PrRetention retain);

PrStatus prEvaluate(PrEvaluation *evaluation, PrError *error);
