/* A program that links the distribution's OpenEXR and OpenColorIO beside Prism, and uses all three.
 * It renders the comp that is its first argument, then opens the EXR file that is its second. */
#include <cstdio>

#include <OpenColorIO/OpenColorIO.h>
#include <openexr.h>

#include <prism/pr_comp.h>
#include <prism/pr_image.h>
#include <prism/pr_render.h>

static bool render(const char *path) {
    PrCompDesc comp = {};
    comp.path = path;
    PrRendererDesc backend = {};
    backend.backend = PR_BACKEND_CPU;
    PrRenderDesc everything = {};
    PrError error = {};
    PrGraph *graph = nullptr;
    PrRenderer *renderer = nullptr;
    bool rendered = prCompLoad(&comp, &graph, &error) == PR_OK &&
                    prRendererCreate(&backend, &renderer, &error) == PR_OK &&
                    prRender(renderer, graph, &everything, &error) == PR_OK;
    fputs(error.message, stderr);
    prRendererDestroy(renderer);
    prGraphDestroy(graph);
    return rendered;
}

int main(int argc, char **argv) {
    exr_context_t file = nullptr;
    if (argc != 3 || !render(argv[1]) || exr_start_read(&file, argv[2], nullptr) != EXR_ERR_SUCCESS)
        return 1;
    exr_finish(&file);
    OCIO_NAMESPACE::Config::CreateRaw()->validate();

    int major, minor, patch;
    exr_get_library_version(&major, &minor, &patch, nullptr);
    printf("OpenColorIO %s\nOpenEXR %d.%d.%d\n%s", OCIO_NAMESPACE::GetVersion(), major, minor, patch,
           prLibraryVersions());
    return 0;
}
