/* The guard that keeps a render from writing over a file that it reads, or that it also writes otherwise.
 * Every refusal is PR_ERROR_INVALID_DESCRIPTION. */
#pragma once

#include "compile/pr_program.h"

/* Some nodes of a graph, for the files that their parameters name. */
typedef struct PrGuarded {
    const PrGraph *graph;
    PrNode *const *nodes;
    size_t count;
    const char *but; /* optional: the name of a parameter to leave out */
} PrGuarded;

/* Checks the outputs of the program that was lowered for `frame`, and blames the node of one that it refuses.
 */
PrStatus prRefuseOverwrite(const PrGuarded *upstream, PrProgram *program, int32_t frame, PrError *error);

/* Whether prRefuseOverwrite might refuse a write node's file, judged without opening any file. */
bool prMayOverwrite(const PrGuarded *upstream, const PrNode *write, int32_t frame, PrArena *arena);

/* Checks a report or a trace against all that the graph's nodes name, be it read or written, and against the
 * other of the two. Either path may be NULL. */
PrStatus prRefuseRecord(const PrGraph *graph, int32_t frame, const char *path, const char *other,
                        PrError *error);

/* Checks likewise a track of `node` that is to be written. It may replace the track file of any node that
 * does not feed that one, since that is how a shot is tracked again. */
PrStatus prRefuseTrack(const PrGraph *graph, const PrNode *node, int32_t frame, const char *path,
                       PrError *error);

/* Checks any of these against the files that a program reads. Some of them, such as a font, no parameter
 * names. */
PrStatus prRefuseRecordOnRead(PrProgram *program, const char *path, PrError *error);

/* Who reads and who writes each file, among several renders that make one run. It is empty when zeroed. An
 * owner is a name for messages, such as "the report", and must outlive the claims. */
typedef struct PrClaims {
    PrHashMap readers, writers; /* from a file to an index into `owners` */
    PrHashMap patterns;         /* those whose files are claimed already */
    PR_ARRAY(const char *) owners;
    PrArena scratch;
} PrClaims;

/* Claim every input before the first output. An input need not exist. */
PrStatus prClaimInput(PrClaims *claims, const char *path, const char *owner, PrError *error);

/* Claims the inputs that the nodes name at `frame`, and of a sequence all the files that are there. */
PrStatus prClaimNamedInputs(PrClaims *claims, const PrGuarded *guarded, int32_t frame, const char *owner,
                            PrError *error);

/* Refuses a file that anyone reads, or that another owner writes. */
PrStatus prClaimOutput(PrClaims *claims, const char *path, const char *owner, PrError *error);

void prClaimsDestroy(PrClaims *claims);
