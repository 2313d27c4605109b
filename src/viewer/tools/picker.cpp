/* Evaluates the pixels under the mouse, as a job. */
#include "picker.h"

#include <cstring>

#include <jansson.h>

#include "../failure.h"
#include "../window/input.h"

namespace {

struct Pick {
    std::string source, layer; /* the node to look at, and the Cryptomatte that is asked for */
    double frame;
    PrRect rect;
    Numbers color = Numbers(4);
    std::string name;
    Names layers, files;
};

} // namespace

static PrStatus readMean(PrRenderer *renderer, const PrGraph *graph, const char *layer, Pick *pick,
                         PrError *error) {
    PrEvaluateDesc desc = {prGraphFindNode(graph, pick->source.c_str()), pick->frame, PR_SAMPLE_FLOAT,
                           &pick->rect};
    desc.reads = [](void *user, const char *path) { static_cast<Pick *>(user)->files.emplace_back(path); };
    desc.user = pick;
    PrFrame frame = {};
    PrStatus status = prGraphEvaluateLayer(renderer, graph, &desc, layer, &frame, error);
    int width = pick->rect.x1 - pick->rect.x0, height = pick->rect.y1 - pick->rect.y0;
    for (int y = 0; status == PR_OK && frame.pixels.data && y < height; y++) {
        auto row = reinterpret_cast<const float *>(static_cast<const char *>(frame.pixels.data) +
                                                   y * frame.pixels.stride);
        for (int i = 0; i < 4 * width; i++)
            pick->color[i % 4] += double(row[i]) / width / height;
    }
    prFrameRelease(&frame);
    return status;
}

/* Searches a file's description for a manifest that has the ID. */
static std::string nameInManifests(json_t *info, const char *id) {
    const char *key;
    json_t *value;
    std::string name;
    for (size_t i = 0; i < json_array_size(info) && name.empty(); i++)
        name = nameInManifests(json_array_get(info, i), id);
    json_object_foreach(info, key, value) {
        if (json_is_string(value) && strcasecmp(json_string_value(value), id) == 0)
            return key;
        bool manifest = json_is_string(value) && strstr(key, "/manifest");
        json_t *inner = manifest ? json_loads(json_string_value(value), 0, nullptr) : json_incref(value);
        name = name.empty() ? nameInManifests(inner, id) : name;
        json_decref(inner);
    }
    return name;
}

/* The first channel of the layer NAME00 has the ID of what covers most of a pixel. */
static PrStatus readObject(PrRenderer *renderer, const PrGraph *graph, Pick *pick, PrError *error) {
    auto note = [](void *user, const PrLayerInfo *layer) {
        static_cast<Pick *>(user)->layers.emplace_back(layer->name);
    };
    TRY(prGraphListLayers(renderer, graph, prGraphFindNode(graph, pick->source.c_str()), pick->frame, note,
                          pick, error));
    std::string ending = pick->layer + "00";
    auto layer = std::find_if(pick->layers.begin(), pick->layers.end(), [&](const std::string &name) {
        return name.size() > 2 && name.size() >= ending.size() &&
               strcasecmp(name.c_str() + name.size() - ending.size(), ending.c_str()) == 0;
    });
    if (layer == pick->layers.end())
        return fail(error, PR_ERROR_NOT_FOUND, "'%.200s' has no Cryptomatte", pick->source.c_str());
    TRY(readMean(renderer, graph, layer->c_str(), pick, error));
    if (pick->color[1] == 0)
        return fail(error, PR_ERROR_NOT_FOUND, "there is no object at that pixel");
    auto id = float(pick->color[0]);
    uint32_t bits;
    memcpy(&bits, &id, sizeof bits);
    char text[32];
    snprintf(text, sizeof text, "%08x", bits);
    for (size_t i = 0; i < pick->files.size() && pick->name.empty(); i++) {
        char *info = nullptr;
        prImageInfo(pick->files[i].c_str(), PR_INFO_FORMAT_JSON, &info, nullptr);
        json_t *root = info ? json_loads(info, 0, nullptr) : nullptr;
        pick->name = nameInManifests(root, text);
        json_decref(root);
        free(info);
    }
    snprintf(text, sizeof text, "<%.9g>", id);
    pick->name = pick->name.empty() ? text : pick->name;
    return PR_OK;
}

/* Picking an object that is there already takes it out. */
static void toggleName(Comp &comp, const Node &node, const std::string &name) {
    const Value &typed = node.body["names"];
    Value names = Value::ofItems(Value::LIST, typed.kind == Value::SCALAR ? std::vector{typed} : typed.items);
    std::string escaped = withoutVariables(name);
    auto same = std::find_if(names.items.begin(), names.items.end(),
                             [&](const Value &it) { return it.text == escaped; });
    if (same == names.items.end())
        names.items.push_back(Value::ofText(escaped));
    else
        names.items.erase(same);
    comp.set(node.name, "names", names.items.empty() ? Value() : names);
}

static void applyPick(Editor &editor, const Node &node, const std::string &path, const Pick &pick) {
    if (!pick.name.empty())
        return toggleName(editor.comp(), node, pick.name);
    Param param(editor.comp(), node, path, pick.frame);
    Numbers color = param.numbers.size() == 4 ? param.numbers : Numbers(3);
    for (int i = 0; i < 3; i++)
        color[i] = std::round(pick.color[i] * 1e5) / 1e5;
    param.set(color);
}

/* A colour is the mean of a few pixels, against grain. */
bool usePicker(const Stage &stage) {
    Editor &editor = stage.editor;
    if (editor.picking.empty() || editor.take(KEY_ESCAPE))
        return editor.picking.clear(), false;
    if (ImGui::IsItemHovered())
        ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeAll);
    if (!ImGui::IsItemClicked() || !editor.shown())
        return true;
    bool object = stage.node.type == PR_NODE_TYPE_CRYPTOMATTE;
    ImVec2 at = stage.to_window.inverse()(ImGui::GetMousePos() + ImVec2(0.5f, 0.5f));
    int x = int(std::floor(at.x)), y = int(std::floor(at.y)), reach = object ? 0 : 2,
        input = stage.node.mainSource();
    std::string scope = editor.session.scope(), name = stage.node.name, path = editor.picking;
    const Node &source = input < 0 ? *editor.shown() : editor.comp().network.nodes[input];
    auto pick = std::make_shared<Pick>(Pick{scope + source.name,
                                            stage.node.body["layer"].text,
                                            double(editor.loader.frame),
                                            {x - reach, y - reach, x + reach + 1, y + reach + 1}});
    auto work = [=](PrRenderer *renderer, const PrGraph *graph, PrError *error) {
        return object ? readObject(renderer, graph, pick.get(), error)
                      : readMean(renderer, graph, nullptr, pick.get(), error);
    };
    editor.startJob("Picking", true, work, [=, &editor](const PrError &outcome) {
        const Node *node = editor.session.scope() == scope ? editor.comp().network.find(name) : nullptr;
        if (outcome.status != PR_OK)
            editor.notify(outcome.message);
        else if (node)
            applyPick(editor, *node, path, *pick);
    });
    if (!object)
        editor.picking.clear();
    return true;
}
