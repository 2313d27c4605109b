/* Finds the format of a file among all those that Prism knows, and opens images with it. */
#pragma once

#include "image/pr_format.h"

/* By the file's content. */
PrStatus prFormatOfFile(const char *path, const PrFileFormat **format, PrError *error);

/* By the extension, in any letter case. One that no format writes is PR_ERROR_INVALID_DESCRIPTION. */
PrStatus prFormatForWriting(const char *path, const PrFileFormat **format, PrError *error);

/* `path` and what `choice` points to must last as long as `arena`. A movie without `choice->movie` is
 * opened for this image alone. */
PrStatus prImageOpen(const char *path, const PrImageChoice *choice, PrArena *arena, const PrImage **image,
                     PrError *error);
