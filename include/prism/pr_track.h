/* Tracking: following points and planes through the frames of a node, into a file that other nodes read.
 * docs/tracking.md gives the format. */
#ifndef PRISM_PR_TRACK_H
#define PRISM_PR_TRACK_H

#include <prism/pr_render.h>

PR_BEGIN_DECLS

typedef struct PrTrackDesc {
    const PrNode *node; /* its main layer is tracked */
    const char *output; /* the track file */
    const char *frames; /* as PrRenderDesc takes them; default: the graph's, or those that the node has */
    const int32_t *reference; /* the frame that the points are given on, and tracked both ways from; default:
                                 the first */

    const double *points; /* x and y of each */
    size_t point_count;
    const double *planes; /* x and y of the four corners of each, in order round it */
    size_t plane_count;

    uint32_t size;   /* of the square of pixels around a point that is matched; default: 41 */
    uint32_t search; /* how many pixels from its expected place a pattern is looked for; default: 64 */

    /* Both are called on the caller's thread. */
    void (*progress)(void *user, const PrProgress *progress);
    bool (*canceled)(void *user);
    void *user;
} PrTrackDesc;

/* The file appears when it is complete, and never replaces an input of the node. If a point or a plane is
 * lost, the others go on and the file holds what was found: the call then gives PR_ERROR_NOT_FOUND for the
 * first, and logs the rest. After any other failure, such as a missing frame, the file stays as it was. */
PR_API PrStatus prGraphTrack(PrRenderer *renderer, const PrGraph *graph, const PrTrackDesc *desc,
                             PrError *error);

PR_END_DECLS

#endif
