/* The parts of the write node. */
#pragma once

#include <strings.h>

#include "nodes/files/pr_read.h"

typedef struct PrWriteSettings {
    const char *file, *frames, *colorspace;
    bool convert, alpha;
    PrDepth depth;
    const char *compression;
    double quality;
    const PrValue *layers, *metadata;
    const char *codec, *timecode, *audio;
    PrTexts ffmpeg_args;
} PrWriteSettings;

enum { PR_WRITE_PORT_IN, PR_WRITE_PORT_LAYERS, PR_WRITE_PORT_KEEP };
enum { PR_WRITE_METADATA_LIMIT = 1000 };

/* One frame of one write node. It lives in the program's arena. */
typedef struct PrWriteJob {
    const PrWriteSettings *settings;
    const PrFileFormat *format;
    PrWriteDesc desc;
    const PrMetadata *added; /* by the node's `metadata` */

    PrPlane *planes; /* with room for the main picture and every layer */
    size_t plane_count;
    bool has_main;         /* the first plane is the main picture */
    const PrImage *source; /* the file that is being converted, or NULL */

    struct PrWriteStream *stream; /* between the output's `begin` and `end` */
} PrWriteJob;

/* Whether the `colorspace` of a node leaves the samples of a float file as they are. */
static inline bool prIsRaw(const char *colorspace) {
    return !colorspace || strcasecmp(colorspace, "raw") == 0;
}

/* Whether all its frames go into one file. */
bool prWritesMovie(const PrNode *node, PrMoment moment, PrArena *arena);

/* Half or float: how the comp stores the picture. */
PrSampleType prWritePrecision(const PrLowering *lowering, const PrLayer *layer);

/* Adds the node's `metadata` to `job->added` and to the job's own. */
PrStatus prWriteAddMetadata(PrLowering *lowering, PrWriteJob *job, PrError *error);

/* Adds the planes of the layers, and lays out the file. `kept` may be NULL. */
PrStatus prWriteLayOutExr(PrLowering *lowering, PrWriteJob *job, const PrReadFile *kept, PrError *error);

/* The output that streams the job's planes into its file. */
PrOutput prWriteOutput(PrWriteJob *job);
