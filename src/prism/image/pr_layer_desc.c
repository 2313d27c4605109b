/* Tells what layers and channels hold from their names. */
#include "image/pr_layer_desc.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/pr_util.h"

const PrLayerDesc pr_plain_layer = {"rgba", .channels = {{"R"}, {"G"}, {"B"}, {"A"}}};

const char *prShortName(const char *name) {
    const char *dot = strrchr(name, '.');
    return dot ? dot + 1 : name;
}

char prChannelRole(const char *channel) {
    static const struct {
        const char *spelling;
        char role;
    } roles[] = {{"R", 'R'}, {"red", 'R'},   {"G", 'G'}, {"green", 'G'}, {"B", 'B'}, {"blue", 'B'},
                 {"A", 'A'}, {"alpha", 'A'}, {"Y", 'Y'}, {"RY", 'C'},    {"BY", 'C'}};
    const char *name = prShortName(channel);
    for (size_t i = 0; i < PR_COUNT(roles); i++)
        if (strcasecmp(name, roles[i].spelling) == 0)
            return roles[i].role;
    return 0;
}

size_t prLayerChannelCount(const PrLayerDesc *layer) {
    size_t count = 0;
    for (size_t i = 0; i < 4; i++)
        count += layer->channels[i].name != NULL;
    return count;
}

bool prLayerHasRgb(const PrLayerDesc *layer) {
    for (size_t i = 0; i < 4; i++) {
        char role = layer->channels[i].name ? prChannelRole(layer->channels[i].name) : 0;
        if (role == 'R' || role == 'G' || role == 'B')
            return true;
    }
    return false;
}

/* Each list holds words in lower case, with a space before and after each. They are the names of Arnold,
 * Cycles, Karma, Mantra, Nuke, Redshift, RenderMan, Unreal and V-Ray. */
static const char beauty_names[] = " beauty c ci color colour combined finalimage rgb rgb_color rgba ";
static const char light_words[] =
    " albedo beauty c coat diff diffuse direct emission emit gloss indirect light "
    "lighting reflection refraction rgba sheen spec specular sss transmission ";
static const char data_words[] =
    " backward cputime crypto cryptomatte depth disparity dpdtime forward id ids index instanceid materialid "
    "motion motionvector motionvectors mv mvec normal normals nworld objectid pcam pos position positions "
    "pref "
    "primid pworld raycount sampler uv uvs vector vectors velocity zback zdepth ";
static const char data_symbols[] = " n ng nn ns nw p po pw pz st z "; /* these count only as the first word */
static const char matte_words[] = " alpha mask masks matte mattes mist multimatte puzzlematte roughness ";

static bool isListed(const char *list, const char *word, size_t length) {
    for (; (list = strchr(list, ' ')) && list[1]; list++)
        if (strncasecmp(list + 1, word, length) == 0 && list[length + 1] == ' ')
            return true;
    return false;
}

bool prIsBeautyName(const char *name) {
    name = prShortName(name);
    return !strchr(name, ' ') && isListed(beauty_names, name, strlen(name));
}

/* Moves `*at` to the next word and gives its length, or 0 at the end. "worldNormals_2" has two words. */
static size_t nextWord(const char **at) {
    while (**at && !isalpha((unsigned char)**at))
        ++*at;
    const unsigned char *word = (const unsigned char *)*at;
    size_t length = *word != 0;
    while (length && isalpha(word[length]) && !(isupper(word[length]) && islower(word[length - 1])))
        length++;
    return length;
}

/* A name that starts as a light does is one whatever follows, as "diffuse_forward" is. */
static PrLayerKind kindOfName(const char *name) {
    const char *word = prShortName(name);
    bool first = true;
    for (size_t length; (length = nextWord(&word)); word += length, first = false) {
        if (first && isListed(light_words, word, length))
            break;
        if (isListed(data_words, word, length) || (first && isListed(data_symbols, word, length)))
            return PR_LAYER_DATA;
        if (isListed(matte_words, word, length))
            return PR_LAYER_MATTE;
    }
    return PR_LAYER_COLOR;
}

PrLayerKind prLayerGuessKind(const PrLayerDesc *layer) {
    bool luminance = false, mattes = true;
    size_t besides_alpha = 0;
    for (const PrChannel *channel = layer->channels; channel < layer->channels + 4; channel++) {
        if (channel->type == PR_CHANNEL_UINT)
            return PR_LAYER_DATA;
        if (!channel->name || prChannelRole(channel->name) == 'A')
            continue;
        luminance |= prChannelRole(channel->name) == 'Y';
        mattes &= kindOfName(channel->name) == PR_LAYER_MATTE;
        besides_alpha++;
    }
    PrLayerKind named = kindOfName(layer->name);
    if (named != PR_LAYER_COLOR || prLayerHasRgb(layer) ||
        (luminance && besides_alpha == 1)) /* beside X or Z, Y is a coordinate */
        return named;
    return mattes ? PR_LAYER_MATTE : PR_LAYER_DATA;
}

bool prLayerRename(PrLayerDesc *layer, const char *name, PrArena *arena) {
    layer->name = name;
    for (PrChannel *channel = layer->channels; channel < layer->channels + 4; channel++)
        if (channel->name &&
            !(channel->name = prArenaPrint(arena, "%s.%s", name, prShortName(channel->name))))
            return false;
    return true;
}
