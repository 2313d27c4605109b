/* The one place that calls OpenColorIO. No exception leaves it. */
#include "image/pr_ocio.h"

#include <cstring>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include <OpenColorIO/OpenColorIO.h>

#include "base/pr_error.h"
#include "base/pr_hash.h"

namespace ocio = OCIO_NAMESPACE;

struct PrOcioConfig {
    ocio::ConstConfigRcPtr config;
    std::vector<std::string> displays;
    std::vector<std::vector<std::string>> views; /* of each display */
};

namespace {

struct Transform : PrOcioTransform {
    ocio::ConstCPUProcessorRcPtr host;
    std::string text;
    std::vector<float> texels;
    ocio::ConstProcessorMetadataRcPtr metadata; /* owns the paths */
    std::vector<const char *> paths;
};

/* OpenColorIO prints warnings unless its level, which is the whole process's, says not to. Some of its
 * caches are filled without a lock, too, so one thread at a time reads files and builds processors. */
class Quiet {
    static inline std::mutex mutex;
    std::lock_guard<std::mutex> lock{mutex};
    ocio::LoggingLevel level = ocio::GetLoggingLevel();

  public:
    Quiet() {
        ocio::SetLoggingLevel(ocio::LOGGING_LEVEL_NONE);
    }
    ~Quiet() {
        ocio::SetLoggingLevel(level);
    }
};

template <typename Work> PrStatus guard(PrStatus failure, PrError *error, Work work) {
    try {
        return work();
    } catch (const std::bad_alloc &) {
        return prOutOfMemory(error);
    } catch (const std::exception &exception) {
        return prFail(error, failure, "%s", exception.what());
    }
}

/* A config makes its lists on first use, so they are copied before threads share it. */
void listDisplays(PrOcioConfig &into) {
    const ocio::Config &config = *into.config;
    for (int i = 0; i < config.getNumDisplays(); i++) {
        const char *display = into.displays.emplace_back(config.getDisplay(i)).c_str();
        std::vector<std::string> &views = into.views.emplace_back();
        for (int j = 0; j < config.getNumViews(display); j++)
            views.emplace_back(config.getView(display, j));
    }
}

/* Maps a table's domain to the range from 0 to 1. */
ocio::TransformRcPtr domainOf(const PrCubeTable &table) {
    double weights[16] = {}, offsets[4] = {};
    weights[15] = 1;
    for (size_t c = 0; c < 3; c++) {
        weights[5 * c] = 1 / (double{table.high[c]} - table.low[c]);
        offsets[c] = -table.low[c] * weights[5 * c];
    }
    auto matrix = ocio::MatrixTransform::Create();
    matrix->setMatrix(weights);
    matrix->setOffset(offsets);
    return matrix;
}

ocio::TransformRcPtr transformOf(const PrCube &cube) {
    auto group = ocio::GroupTransform::Create();
    if (const PrCubeTable &line = cube.tables[PR_CUBE_1D]; line.size) {
        auto lut = ocio::Lut1DTransform::Create(line.size, false);
        const float *rgb = line.values;
        for (uint32_t i = 0; i < line.size; i++, rgb += 3)
            lut->setValue(i, rgb[0], rgb[1], rgb[2]);
        group->appendTransform(domainOf(line));
        group->appendTransform(lut);
    }
    if (const PrCubeTable &grid = cube.tables[PR_CUBE_3D]; grid.size) {
        auto lut = ocio::Lut3DTransform::Create(grid.size);
        const float *rgb = grid.values;
        for (uint32_t i = 0; i < grid.count / 3; i++, rgb += 3)
            lut->setValue(i % grid.size, i / grid.size % grid.size, i / grid.size / grid.size, rgb[0], rgb[1],
                          rgb[2]);
        lut->setInterpolation(ocio::INTERP_TETRAHEDRAL);
        group->appendTransform(domainOf(grid));
        group->appendTransform(lut);
    }
    return group;
}

ocio::ConstProcessorRcPtr processorOf(const PrOcioRecipe &recipe) {
    auto direction = recipe.inverse ? ocio::TRANSFORM_DIR_INVERSE : ocio::TRANSFORM_DIR_FORWARD;
    if (recipe.cube)
        return ocio::Config::CreateRaw()->getProcessor(transformOf(*recipe.cube), direction);
    if (recipe.file) {
        ocio::ClearAllCaches(); /* or a file that was saved again would not be read again */
        auto file = ocio::FileTransform::Create();
        file->setSrc(recipe.file);
        file->setInterpolation(ocio::INTERP_BEST);
        auto config = ocio::Config::CreateRaw();
        /* A context without variables, so that a $ or % in the name stays as it is. */
        return config->getProcessor(ocio::Context::Create(), file, direction);
    }
    const ocio::ConstConfigRcPtr &config = recipe.config->config;
    if (!recipe.display)
        return config->getProcessor(recipe.from, recipe.to);

    auto view = ocio::DisplayViewTransform::Create();
    view->setSrc(recipe.from);
    view->setDisplay(recipe.display);
    view->setView(recipe.view);
    auto group = ocio::GroupTransform::Create();
    if (recipe.look) {
        auto look = ocio::LookTransform::Create();
        const char *result =
            ocio::LookTransform::GetLooksResultColorSpace(config, config->getCurrentContext(), recipe.look);
        look->setSrc(recipe.from);
        look->setDst(result && *result ? result : recipe.from);
        look->setLooks(recipe.look);
        group->appendTransform(look);
        view->setSrc(look->getDst());
        view->setLooksBypass(true);
    }
    group->appendTransform(view);
    return config->getProcessor(group, direction);
}

void listFiles(const ocio::Processor &processor, Transform &into) {
    into.metadata = processor.getProcessorMetadata();
    for (int i = 0; i < into.metadata->getNumFiles(); i++)
        into.paths.push_back(into.metadata->getFile(i));
    into.files = into.paths.data();
    into.file_count = into.paths.size();
}

void findMatrix(const ocio::Processor &processor, Transform &into) {
    ocio::GroupTransformRcPtr steps = processor.createGroupTransform();
    into.identity = steps->getNumTransforms() == 0;
    if (steps->getNumTransforms() != 1)
        return;
    auto step = ocio::DynamicPtrCast<ocio::MatrixTransform>(steps->getTransform(0));
    if (!step || step->getDirection() != ocio::TRANSFORM_DIR_FORWARD)
        return;
    double weights[4][4], offsets[4];
    step->getMatrix(&weights[0][0]);
    step->getOffset(offsets);
    into.affine = weights[3][3] == 1 && offsets[3] == 0;
    for (int row = 0; row < 3; row++) {
        into.affine = into.affine && weights[row][3] == 0 && weights[3][row] == 0;
        for (int column = 0; column < 4; column++)
            into.matrix[row][column] = static_cast<float>(column < 3 ? weights[row][column] : offsets[row]);
    }
}

struct Texture {
    const char *sampler;
    unsigned width, height, depth, channels;
    ocio::Interpolation interpolation;
    const float *values;
};

/* Puts a Texture constant in place of the sampler's declaration. */
void addTexture(const Texture &texture, Transform &into) {
    using std::to_string;
    size_t name = into.text.find(std::string(" ") + texture.sampler + ";");
    size_t start = into.text.rfind("uniform sampler", name);
    if (name == std::string::npos || start == std::string::npos)
        throw ocio::Exception("OpenColorIO's shader does not declare one of its textures");
    into.text.replace(start, name + 1 + std::strlen(texture.sampler) - start,
                      std::string("const Texture ") + texture.sampler + " = Texture(" +
                          to_string(into.texels.size()) + ", ivec3(" + to_string(texture.width) + ", " +
                          to_string(texture.height) + ", " + to_string(texture.depth) + "), " +
                          to_string(texture.channels) + ", " +
                          (texture.interpolation == ocio::INTERP_NEAREST ? "false)" : "true)"));
    size_t count = size_t{texture.width} * texture.height * texture.depth * texture.channels;
    into.texels.insert(into.texels.end(), texture.values, texture.values + count);
}

void extractShader(const ocio::GPUProcessor &processor, Transform &into) {
    ocio::GpuShaderDescRcPtr shader = ocio::GpuShaderDesc::CreateShaderDesc();
    shader->setLanguage(ocio::GPU_LANGUAGE_GLSL_4_0);
    processor.extractGpuShaderInfo(shader);
    into.text = shader->getShaderText();

    const char *name = nullptr;
    for (unsigned i = 0; i < shader->getNumTextures(); i++) {
        Texture texture{};
        ocio::GpuShaderDesc::TextureType type{};
#if OCIO_VERSION_HEX >= 0x02030000
        ocio::GpuShaderDesc::TextureDimensions dimensions{};
        shader->getTexture(i, name, texture.sampler, texture.width, texture.height, type, dimensions,
                           texture.interpolation);
#else
        shader->getTexture(i, name, texture.sampler, texture.width, texture.height, type,
                           texture.interpolation);
#endif
        shader->getTextureValues(i, texture.values);
        texture.depth = 1;
        texture.channels = type == ocio::GpuShaderDesc::TEXTURE_RED_CHANNEL ? 1 : 3;
        addTexture(texture, into);
    }
    for (unsigned i = 0; i < shader->getNum3DTextures(); i++) {
        Texture texture{};
        shader->get3DTexture(i, name, texture.sampler, texture.width, texture.interpolation);
        shader->get3DTextureValues(i, texture.values);
        texture.height = texture.depth = texture.width;
        texture.channels = 3;
        addTexture(texture, into);
    }
    into.glsl = into.text.c_str();
    into.values = into.texels.data();
    into.value_count = into.texels.size();
    into.key = prHash(prHashText(0, into.glsl), into.values, into.value_count * sizeof(float));
}

/* An id wins over an index that reads the same. */
PrStatus chooseCdl(ocio::GroupTransform &group, const char *id, ocio::ConstCDLTransformRcPtr &chosen,
                   PrError *error) {
    int count = group.getNumTransforms();
    std::string ids;
    for (int i = 0; i < count; i++) {
        auto cdl = ocio::DynamicPtrCast<ocio::CDLTransform>(group.getTransform(i));
        bool named = id && std::strcmp(id, cdl->getID()) == 0;
        if (named || (id ? id == std::to_string(i) : count == 1))
            chosen = cdl;
        if (named)
            break;
        ids += (i ? ", " : "") + (*cdl->getID() ? std::string(cdl->getID()) : std::to_string(i));
    }
    if (chosen)
        return PR_OK;
    if (count == 0)
        return prFail(error, PR_ERROR_BAD_FILE, "it holds no color correction");
    if (id)
        return prFail(error, PR_ERROR_NOT_FOUND, "no correction has the id '%s'; it has %s", id, ids.c_str());
    return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "it holds %d corrections; set id to one of %s", count,
                  ids.c_str());
}

} // namespace

PrStatus prOcioConfigOpen(const char *path, PrOcioConfig **config, PrError *error) {
    return guard(PR_ERROR_BAD_FILE, error, [&] {
        Quiet quiet;
        auto made = std::make_unique<PrOcioConfig>();
        ocio::ClearAllCaches();
        try {
            made->config = ocio::Config::CreateFromFile(path);
        } catch (const ocio::Exception &exception) {
            if (!std::strstr(exception.what(), "not able to load that config version"))
                throw;
            return prFail(error, PR_ERROR_UNSUPPORTED,
                          "%s is too new for OpenColorIO %s, which Prism is linked with; use one "
                          "whose ocio_profile_version is at most %d.%d",
                          path, ocio::GetVersion(), OCIO_VERSION_MAJOR, OCIO_VERSION_MINOR);
        }
        listDisplays(*made);
        *config = made.release();
        return PR_OK;
    });
}

void prOcioConfigClose(PrOcioConfig *config) {
    delete config;
}

const char *prOcioVersion(void) {
    return ocio::GetVersion();
}

const char *prOcioSpace(const PrOcioConfig *config, const char *name) {
    const char *found = nullptr;
    guard(PR_ERROR_NOT_FOUND, nullptr, [&] {
        if (ocio::ConstColorSpaceRcPtr space = config->config->getColorSpace(name))
            found = space->getName();
        return PR_OK;
    });
    return found;
}

bool prOcioIsData(const PrOcioConfig *config, const char *space) {
    bool data = false;
    guard(PR_ERROR_NOT_FOUND, nullptr, [&] {
        data = config->config->getColorSpace(space)->isData();
        return PR_OK;
    });
    return data;
}

const char *prOcioNameAt(const PrOcioConfig *config, PrOcioList list, const char *display, size_t index) {
    if (list == PR_OCIO_SPACES) {
        const char *name = config->config->getColorSpaceNameByIndex(static_cast<int>(index));
        return name && *name ? name : nullptr;
    }
    const std::vector<std::string> *names = list == PR_OCIO_DISPLAYS ? &config->displays : nullptr;
    for (size_t i = 0; i < config->displays.size() && !names; i++)
        if (config->displays[i] == display)
            names = &config->views[i];
    return names && index < names->size() ? (*names)[index].c_str() : nullptr;
}

PrStatus prOcioTransformCreate(const PrOcioRecipe *recipe, PrOcioTransform **transform, PrError *error) {
    return guard(recipe->file ? PR_ERROR_BAD_FILE : PR_ERROR_INVALID_DESCRIPTION, error, [&] {
        /* Without dynamic properties, a shader has no uniforms. */
        auto flags =
            ocio::OptimizationFlags(ocio::OPTIMIZATION_DEFAULT | ocio::OPTIMIZATION_NO_DYNAMIC_PROPERTIES);
        Quiet quiet;
        auto made = std::make_unique<Transform>();
        ocio::ConstProcessorRcPtr processor = processorOf(*recipe);
        listFiles(*processor, *made);
        processor = processor->getOptimizedProcessor(flags);
        made->host = processor->getOptimizedCPUProcessor(flags);
        findMatrix(*processor, *made);
        extractShader(*processor->getOptimizedGPUProcessor(flags), *made);
        *transform = made.release();
        return PR_OK;
    });
}

void prOcioTransformDestroy(PrOcioTransform *transform) {
    delete static_cast<Transform *>(transform);
}

PrStatus prOcioApply(const PrOcioTransform *transform, float *pixels, size_t count, PrError *error) {
    return guard(PR_ERROR_INVALID_DESCRIPTION, error, [&] {
        ocio::PackedImageDesc image(pixels, static_cast<long>(count), 1, 4);
        static_cast<const Transform *>(transform)->host->apply(image);
        return PR_OK;
    });
}

PrStatus prOcioReadCdl(const char *path, const char *id, PrCdl *cdl, PrError *error) {
    return guard(PR_ERROR_BAD_FILE, error, [&] {
        Quiet quiet;
        ocio::ClearAllCaches();
        ocio::ConstCDLTransformRcPtr chosen;
        PR_TRY(chooseCdl(*ocio::CDLTransform::CreateGroupFromFile(path), id, chosen, error));
        chosen->getSlope(cdl->slope);
        chosen->getOffset(cdl->offset);
        chosen->getPower(cdl->power);
        cdl->saturation = chosen->getSat();
        return PR_OK;
    });
}
