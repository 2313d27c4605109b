/* Stands in for two symbols that conda-forge's OpenColorIO takes from a glibc after 2.28. The packages hold
 * this as a library, and bundle.py points OpenColorIO at it. */
#include <sys/stat.h>

/* For __libc_single_threaded. Zero means that there may be several threads, which is always safe. */
char prism_single_threaded = 0;

/* For stat, which was an inline wrapper and not a symbol until glibc 2.33. */
int prism_stat(const char *path, struct stat *status);
int prism_stat(const char *path, struct stat *status) {
    return stat(path, status);
}
