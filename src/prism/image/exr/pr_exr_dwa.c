/* Sorts a part's channels into DWA's schemes, by the last part of their names. */
#include "image/exr/pr_exr_dwa.h"

#include <string.h>

/* The first three are a layer's colours, in the order of a group. */
static const char *const suffixes[] = {"R", "G", "B", "Y", "BY", "RY", "A"};
enum { COLORS = 3, ALPHA = 6, NO_RULE = 7 };

/* With the dot. */
static size_t prefixLength(const char *name) {
    const char *dot = strrchr(name, '.');
    return dot ? (size_t)(dot + 1 - name) : 0;
}

static size_t ruleOf(const PrExrChannel *channel) {
    size_t rule = 0;
    while (rule < NO_RULE && strcmp(channel->name + prefixLength(channel->name), suffixes[rule]) != 0)
        rule++;
    return rule < ALPHA && channel->type == PR_EXR_UINT ? NO_RULE : rule;
}

static PrExrDwaScheme schemeOf(size_t rule) {
    return rule == NO_RULE ? PR_DWA_PLAIN : rule == ALPHA ? PR_DWA_RUNS : PR_DWA_COSINE;
}

/* The rules start with their size in 16 bits. Each is a suffix, a byte that holds the scheme and the place in
 * a group, and the type of sample. `types` has a bit for each type that a suffix occurs with. */
static void writeRules(const uint8_t types[NO_RULE], PrExrDwaPlan *plan) {
    uint8_t *at = plan->rules + 2;
    for (size_t rule = 0; rule < NO_RULE; rule++)
        for (int type = PR_EXR_UINT; type <= PR_EXR_FLOAT; type++) {
            if (!(types[rule] >> type & 1))
                continue;
            at = mempcpy(at, suffixes[rule], strlen(suffixes[rule]) + 1);
            *at++ = (uint8_t)((rule < COLORS ? rule + 1 : 0) << 4 | schemeOf(rule) << 2);
            *at++ = (uint8_t)type;
        }
    plan->rules_size = (size_t)(at - plan->rules);
    plan->rules[0] = (uint8_t)plan->rules_size;
    plan->rules[1] = 0;
}

/* Whether channel `first` is the first of its layer, and the layer has all three colours. */
static bool findColors(const PrExrPart *part, size_t first, PrExrDwaGroup *group) {
    const char *name = part->channels[first].name;
    size_t length = prefixLength(name);
    *group = (PrExrDwaGroup){0};
    for (size_t i = 0; i < part->channel_count; i++) {
        const PrExrChannel *channel = &part->channels[i];
        if (strncmp(channel->name, name, length) != 0 || prefixLength(channel->name) != length)
            continue;
        if (i < first)
            return false;
        size_t rule = ruleOf(channel);
        if (rule < COLORS) {
            group->channels[rule] = (uint16_t)i;
            group->count++;
        }
    }
    return group->count == COLORS;
}

/* Whether the layer of one name sorts before that of another, without their dots. */
static bool layerSortsBefore(const char *a, const char *b) {
    size_t a_length = PR_MAX(prefixLength(a), 1) - 1, b_length = PR_MAX(prefixLength(b), 1) - 1;
    int order = memcmp(a, b, PR_MIN(a_length, b_length));
    return order ? order < 0 : a_length < b_length;
}

bool prExrDwaPlan(const PrExrPart *part, PrExrDwaPlan *plan) {
    if ((part->compression != PR_EXR_DWAA && part->compression != PR_EXR_DWAB) || !prExrIsFullySampled(part))
        return false;
    uint8_t types[NO_RULE + 1] = {0};
    bool grouped[PR_EXR_CHANNEL_LIMIT] = {0};
    const char *previous = NULL;
    plan->part = part;
    plan->deflates_ac = part->tiled && part->compression == PR_EXR_DWAA;
    plan->group_count = plan->cosine_count = 0;
    for (size_t i = 0; i < part->channel_count; i++) {
        const PrExrChannel *channel = &part->channels[i];
        size_t rule = ruleOf(channel);
        types[rule] |= (uint8_t)(1 << channel->type);
        plan->schemes[i] = (uint8_t)schemeOf(rule);
        plan->cosine_count += schemeOf(rule) == PR_DWA_COSINE;
        PrExrDwaGroup group;
        if (!findColors(part, i, &group))
            continue;
        /* Some releases order the groups by their first channels, and some by the names of their layers. */
        if (previous && !layerSortsBefore(previous, channel->name))
            return false;
        previous = channel->name;
        plan->groups[plan->group_count++] = group;
        for (size_t c = 0; c < COLORS; c++)
            grouped[group.channels[c]] = true;
    }
    for (size_t i = 0; i < part->channel_count; i++)
        if (plan->schemes[i] == PR_DWA_COSINE && !grouped[i])
            plan->groups[plan->group_count++] = (PrExrDwaGroup){{(uint16_t)i}, 1};
    writeRules(types, plan);
    return true;
}

size_t prExrDwaSchemeSize(const PrExrDwaPlan *plan, PrExrDwaScheme scheme, PrRect rect) {
    size_t size = 0;
    for (size_t i = 0; i < plan->part->channel_count; i++)
        if (plan->schemes[i] == scheme)
            size += prExrSampleSize(plan->part->channels[i].type) * prRectArea(rect);
    return size;
}
