/* Takes the GLSL that OpenColorIO generates, and moves all that it looks up into one table of floats. */
#include <cstring>
#include <locale>
#include <sstream>

#include "color/pr_ocio_adapter.hpp"

namespace prism {
namespace {

using std::string;
using std::to_string;

struct Texture {
    const char *name;
    unsigned width, height, depth, channels;
    ocio::Interpolation interpolation;
    const float *values;
};

/* Appends the texture's values to the table, and gives the GLSL that declares them. */
string declare(const Texture &texture, Shader &shader) {
    size_t first = shader.values.size();
    size_t count = size_t{texture.width} * texture.height * texture.depth * texture.channels;
    shader.values.insert(shader.values.end(), texture.values, texture.values + count);
    return string("const Texture ") + texture.name + " = Texture(" + to_string(first) + ", ivec3(" +
           to_string(texture.width) + ", " + to_string(texture.height) + ", " + to_string(texture.depth) +
           "), " + to_string(texture.channels) + ", " +
           (texture.interpolation == ocio::INTERP_NEAREST ? "false)" : "true)");
}

void replaceSampler(const Texture &texture, Shader &shader) {
    size_t name = shader.text.find(string(" ") + texture.name + ";");
    size_t start = shader.text.rfind("uniform sampler", name);
    if (name == string::npos || start == string::npos)
        throw ocio::Exception("OpenColorIO's shader does not declare one of its textures");
    shader.text.replace(start, name + 1 + std::strlen(texture.name) - start, declare(texture, shader));
}

void replaceSamplers(const ocio::GpuShaderDesc &desc, Shader &shader) {
    const char *unused = nullptr;
    for (unsigned i = 0; i < desc.getNumTextures(); i++) {
        Texture texture{};
        ocio::GpuShaderDesc::TextureType type{};
#if OCIO_VERSION_HEX >= 0x02030000
        ocio::GpuShaderDesc::TextureDimensions dimensions{};
        desc.getTexture(i, unused, texture.name, texture.width, texture.height, type, dimensions,
                        texture.interpolation);
#else
        desc.getTexture(i, unused, texture.name, texture.width, texture.height, type, texture.interpolation);
#endif
        desc.getTextureValues(i, texture.values);
        texture.depth = 1;
        texture.channels = type == ocio::GpuShaderDesc::TEXTURE_RED_CHANNEL ? 1 : 3;
        replaceSampler(texture, shader);
    }
    for (unsigned i = 0; i < desc.getNum3DTextures(); i++) {
        Texture texture{};
        desc.get3DTexture(i, unused, texture.name, texture.width, texture.interpolation);
        desc.get3DTextureValues(i, texture.values);
        texture.height = texture.depth = texture.width;
        texture.channels = 3;
        replaceSampler(texture, shader);
    }
}

/* Rewrites each `name[INDEX]` as `element(name, INDEX)`. */
void replaceSubscripts(const string &name, string &text) {
    for (size_t at = text.find(name + "["); at != string::npos; at = text.find(name + "[", at)) {
        size_t end = at + name.size();
        for (int depth = 1; depth > 0;) {
            end = text.find_first_of("[]", end + 1);
            depth += text.at(end) == '[' ? 1 : -1;
        }
        text[end] = ')';
        text.replace(at, name.size() + 1, "element(" + name + ", ");
    }
}

std::vector<float> numbersIn(const string &list) {
    std::istringstream in(list);
    in.imbue(std::locale::classic());
    std::vector<float> numbers;
    for (double number = 0; in >> number; in.ignore(1)) /* the comma */
        numbers.push_back(static_cast<float>(number));
    return numbers;
}

/* ACES 2.0 searches an array of 363 hues that is declared as `const float NAME[363] = float[363](...)`.
 * Drivers handle a constant array with a variable index badly: Mesa 22 turns each access into a tree of
 * branches, and then compiles for minutes. So such arrays move into the table too. */
void replaceArrays(Shader &shader) {
    string &text = shader.text;
    const string prefix = "const float ";
    for (size_t middle = 0; (middle = text.find("] = float[", middle)) != string::npos; middle++) {
        size_t start = text.rfind(prefix, middle), bracket = text.rfind('[', middle);
        size_t open = text.find('(', middle), close = text.find(')', middle);
        if (start == string::npos || text.find_first_of(";\n", start) < middle || close == string::npos)
            continue;
        string name = text.substr(start + prefix.size(), bracket - start - prefix.size());
        std::vector<float> numbers = numbersIn(text.substr(open + 1, close - open - 1));
        if (to_string(numbers.size()) != text.substr(bracket + 1, middle - bracket - 1))
            continue;
        Texture row{name.c_str(),  static_cast<unsigned>(numbers.size()), 1, 1, 1, ocio::INTERP_NEAREST,
                    numbers.data()};
        text.replace(start, close + 1 - start, declare(row, shader));
        replaceSubscripts(name, text);
    }
}

/* OpenColorIO 2.5's shader for ACES 2.0 gives the hue 0 to every colour on the axis from yellow to blue,
 * where its own processor gives 90 or 270 degrees. A few pixels of a plate hit that axis, and would turn
 * pink. */
void mendHue(string &text) {
    const string wrong = "(Aab.g == 0.0) ? 0.0 :", right = "(Aab.g == 0.0) ? 90.0 * sign(Aab.b) :";
    for (size_t at = 0; (at = text.find(wrong, at)) != string::npos;)
        text.replace(at, wrong.size(), right);
}

} // namespace

Shader shaderOf(const ocio::GPUProcessor &processor) {
    ocio::GpuShaderDescRcPtr desc = ocio::GpuShaderDesc::CreateShaderDesc();
    desc->setLanguage(ocio::GPU_LANGUAGE_GLSL_4_0);
    processor.extractGpuShaderInfo(desc);
    Shader shader{desc->getShaderText(), {}};
    replaceSamplers(*desc, shader);
    replaceArrays(shader);
    mendHue(shader.text);
    return shader;
}

} // namespace prism
