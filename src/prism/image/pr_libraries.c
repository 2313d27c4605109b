/* Says which releases of OpenColorIO and OpenEXR are loaded. */
#include <pthread.h>
#include <stdio.h>

#include <openexr.h>

#include <prism/pr_image.h>

#include "color/pr_ocio.h"

static char versions[128];

static void askLibraries(void) {
    int major, minor, patch;
    exr_get_library_version(&major, &minor, &patch, NULL);
    snprintf(versions, sizeof versions, "OpenColorIO %s\nOpenEXR %d.%d.%d\n", prOcioVersion(), major, minor,
             patch);
}

const char *prLibraryVersions(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, askLibraries);
    return versions;
}
