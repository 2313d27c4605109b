/* The table of file formats, and finding the one that a file has or is to have. */
#include "image/pr_format_table.h"

#include <string.h>
#include <unistd.h>

extern const PrFileFormat pr_format_exr, pr_format_png, pr_format_jpeg, pr_format_tiff, pr_format_dpx,
    pr_format_radiance, pr_format_ktx, pr_format_mov, pr_format_mp4, pr_format_mxf, pr_format_matroska,
    pr_format_targa;

/* Targa has no signature, so it is tried last. */
static const PrFileFormat *const formats[] = {
    &pr_format_exr, &pr_format_png,      &pr_format_jpeg,     &pr_format_tiff,
    &pr_format_dpx, &pr_format_radiance, &pr_format_ktx,      &pr_format_mov,
    &pr_format_mp4, &pr_format_mxf,      &pr_format_matroska, &pr_format_targa,
    NULL,
};

static PrStatus recognize(const PrInputFile *file, const PrFileFormat **format, PrError *error) {
    uint8_t start[PR_SIGNATURE_SIZE] = {0};
    char names[200] = "";
    if (file->size == 0)
        return prFail(error, PR_ERROR_BAD_FILE, "the file is empty");
    PR_TRY(prInputFileRead(file, 0, start, PR_MIN(file->size, sizeof start), error));
    for (size_t i = 0; (*format = formats[i]); i++) {
        if (formats[i]->recognizes(start))
            return PR_OK;
        prListName(names, sizeof names, formats[i]->name);
    }
    return prFail(error, PR_ERROR_BAD_FILE, "not a file of a format that Prism reads (%s)", names);
}

PrStatus prFormatOfFile(const char *path, const PrFileFormat **format, PrError *error) {
    PrInputFile file;
    PR_TRY(prInputFileOpenAny(&file, path, error));
    PrStatus status = recognize(&file, format, error);
    close(file.descriptor);
    return prBlameFile(path, status, error);
}

PrStatus prFormatForWriting(const char *path, const PrFileFormat **format, PrError *error) {
    const char *dot = strrchr(basename(path), '.');
    char known[200] = "";
    for (size_t i = 0; (*format = formats[i]); i++) {
        for (size_t e = 0; e < PR_COUNT(formats[i]->extensions) && formats[i]->extensions[e]; e++) {
            if (dot && strcasecmp(dot + 1, formats[i]->extensions[e]) == 0)
                return PR_OK;
            prListName(known, sizeof known, formats[i]->extensions[e]);
        }
    }
    return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "cannot write %s: the extension must be one of %s",
                  path, known);
}

static PrStatus openImage(PrImage *image, const PrInputFile *file, PrArena *arena, PrError *error) {
    PR_TRY(recognize(file, &image->format, error));
    const PrFileFormat *format = image->format;
    PrImageChoice *choice = &image->choice;
    if (!format->named_channels && (choice->layer || choice->view))
        return prFail(error, PR_ERROR_NOT_FOUND, "a %s file has no named layers or views", format->name);
    if (format->open_movie && !choice->movie) {
        int32_t frame_count;
        PR_TRY(format->open_movie(image->path, &choice->movie, &frame_count, error));
        if (!prArenaAdopt(arena, format->close_movie, choice->movie))
            return prOutOfMemory(error);
    }
    PR_TRY(format->open(image, file, arena, error));
    return prImageComplete(image, error);
}

PrStatus prImageOpen(const char *path, const PrImageChoice *choice, PrArena *arena, const PrImage **image,
                     PrError *error) {
    PrImage *opened = prArenaNew(arena, PrImage, 1);
    if (!opened)
        return prOutOfMemory(error);
    *opened = (PrImage){.path = path, .choice = choice ? *choice : (PrImageChoice){0}};
    *image = opened;
    PrInputFile file;
    PR_TRY(prFileStamp(path, &opened->stamp, error));
    PR_TRY(prInputFileOpenAny(&file, path, error));
    return prInputFileClose(&file, opened->stamp, openImage(opened, &file, arena, error), error);
}
