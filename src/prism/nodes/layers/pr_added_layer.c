/* Works out the channels and the kind of a picture that is put in as a layer. */
#include "nodes/layers/pr_added_layer.h"

#include <string.h>
#include <strings.h>

const PrValue *prAddedLayerEntry(const PrValue *map, const PrInput *input) {
    for (size_t i = 0; map && i < map->count; i++)
        if (strcmp(map->items[i].key, input->edge->key) == 0 && map->items[i].kind == PR_VALUE_MAP)
            return &map->items[i];
    return NULL;
}

/* R, G, B and A take the component of their name. Other names count from red, but for a last A. */
static size_t componentOf(const PrValue *names, size_t count, size_t index) {
    static const char order[] = "RGBA";
    bool by_name = true;
    for (size_t i = 0; i < count; i++)
        by_name = by_name && prChannelRole(names[i].text) && strchr(order, prChannelRole(names[i].text));
    char role = prChannelRole(names[index].text);
    return by_name || (role == 'A' && index == count - 1) ? (size_t)(strchr(order, role) - order) : index;
}

/* A NULL prefix is that of the main layer. */
static PrStatus readChannels(const PrValue *value, const char *prefix, PrArena *arena, PrLayerDesc *layer,
                             PrError *error) {
    bool list = value->kind == PR_VALUE_LIST;
    const PrValue *names = list ? value->items : value;
    size_t count = list ? value->count : 1;
    if (count < 1 || count > 4)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "expected 1 to 4 channels, found %zu", count);
    for (size_t i = 0; i < count; i++)
        if (names[i].kind != PR_VALUE_SCALAR || !*names[i].text)
            return prValueMismatch(&names[i], "a channel's name", error);
    memset(layer->channels, 0, sizeof layer->channels);
    for (size_t i = 0; i < count; i++) {
        PrChannel *channel = &layer->channels[componentOf(names, count, i)];
        const char *name = prefix ? prArenaPrint(arena, "%s.%s", prefix, names[i].text) : names[i].text;
        if (!name)
            return prOutOfMemory(error);
        if (channel->name)
            return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "channel '%s' is written twice", name);
        channel->name = name;
    }
    return PR_OK;
}

static PrLayerKind kindOf(const PrLayerDesc *layer, const PrLayerDesc *given) {
    PrLayerKind guess = prLayerGuessKind(layer);
    if (prLayerIsExactData(given))
        return given->kind;
    if (guess != PR_LAYER_COLOR || given->kind != PR_LAYER_COLOR)
        return guess == PR_LAYER_COLOR ? PR_LAYER_DATA : guess;
    return prLayerHasRgb(layer) ? PR_LAYER_COLOR
                                : PR_LAYER_MATTE; /* a lone Y takes red, so it is no colour */
}

PrStatus prDescribeAddedLayer(const PrInput *input, const PrValue *entry, const PrLayerDesc *replaced,
                              PrArena *arena, PrLayerDesc *layer, PrError *error) {
    static const char *const keys[] = {"in", "channels", "depth", "kind", NULL};
    static const char *const depths[] = {"half", "float", NULL}, *const kinds[] = {"color", "matte", "data",
                                                                                   NULL};
    if (entry)
        PR_TRY(prValueCheckKeys(entry, keys, error));
    const PrValue *channels = entry ? prValueFind(entry, "channels") : NULL;
    const PrValue *depth = entry ? prValueFind(entry, "depth") : NULL,
                  *kind = entry ? prValueFind(entry, "kind") : NULL;
    const PrLayerDesc *given = &input->picture->main;
    const char *name = replaced ? replaced->name : input->edge->key;
    const char *prefix = strcasecmp(name, "rgba") == 0 ? NULL : name;

    *layer = replaced ? *replaced : pr_plain_layer;
    layer->name = name;
    if (!replaced && prefix && given->kind != PR_LAYER_COLOR)
        memcpy(layer->channels, given->channels, sizeof layer->channels);
    if (channels)
        PR_TRY(readChannels(channels, prefix, arena, layer, error));
    else if (!replaced && prefix && !prLayerRename(layer, name, arena))
        return prOutOfMemory(error);

    int choice = 0;
    if (depth)
        PR_TRY(prValueChoice(depth, depths, &choice, error));
    for (PrChannel *channel = layer->channels; channel < layer->channels + 4; channel++)
        if (depth || channel->type == PR_CHANNEL_UINT)
            channel->type = depth && choice == 0 ? PR_CHANNEL_HALF : PR_CHANNEL_FLOAT;
    if (kind)
        PR_TRY(prValueChoice(kind, kinds, &choice, error));
    prLayerSetKind(layer, kind                    ? (PrLayerKind)choice
                          : replaced && !channels ? replaced->kind
                                                  : kindOf(layer, given));
    return PR_OK;
}
