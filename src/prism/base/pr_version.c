/* The version that the build states. */
#include <prism/pr_base.h>

const char *prVersion(void) {
    return PR_VERSION;
}
