/* What the keys for looking and for playing do. */
#include "keys.h"

#include <cstring>

#include "window/input.h"
#include "window/widgets.h"

static const char *const anywhere[][2] = {
    {"R  G  B  A", "One channel; again, or C, for colour"},
    {"[  ]", "The layer before, the next layer"},
    {",  .    <  >    0", "Exposure; gamma; reset both"},
    {"F    1    +  −", "Fit; 1:1; zoom, also with the wheel"},
    {"T    O    N", "Checkerboard; windows; NaN and Inf"},
    {"W    X", "Wipe between two nodes; swap them"},
    {"S", "Scopes"},
    {"Space    J  K  L", "Play or stop; back, stop, forward"},
    {"←  →    Home  End", "Step, by ten with Shift; first, last"},
    {"↑  ↓", "Show the node above, below"},
    {"U", "Load again, and look for new frames"},
    {"P    Tab", "Hide the nodes; hide all but the picture"},
    {"Ctrl+S    Ctrl+Q", "Save; quit"},
    {"Ctrl+Z    Ctrl+Y", "Undo; redo"},
    {"F5", "Render"},
};

static const char *const in_graph[][2] = {
    {"Tab", "Search for a node, and add it"},
    {"1 to 9", "Show the selected node, or that key's last"},
    {"D    Delete", "Disable; delete"},
    {"Ctrl+C  X  V    A", "Copy, cut, paste as text; select all"},
    {"F", "Fit the nodes in"},
    {"Ctrl+Enter    Esc", "Go into an include; come out"},
    {"Drag a dot", "Wire it; drop a wire on nothing to cut it"},
    {"Drag a node", "Move it; drop it on a wire to insert it"},
    {"Alt+drag    wheel", "Pan, also with the middle button; zoom"},
    {"Double-click", "Show a node"},
    {"Drag a number", "Change it, finely with Shift; click to type"},
    {"Right-click it", "Keys, expressions, reset"},
    {"Click a colour's name", "Split it into channels"},
    {"Ctrl+drag a point", "Pull out a roto point's tangents"},
    {"Ctrl+click an outline", "Add a point"},
};

template <size_t count> static void drawColumn(const char *title, const char *const (&rows)[count][2]) {
    ImGui::BeginGroup();
    ImGui::TextDisabled("%s", title);
    for (const auto &row : rows) {
        ImGui::TextColored(ImColor(color::accent), "%s", row[0]);
        ImGui::SameLine(pt(140));
        ImGui::TextUnformatted(row[1]);
    }
    ImGui::EndGroup();
}

void drawKeySheet(Editor &editor) {
    if (!editor.help)
        return;
    ImGui::SetNextWindowPos(ImGui::GetIO().DisplaySize * 0.5f, ImGuiCond_Always, {0.5f, 0.5f});
    ImGui::Begin("Keys", &editor.help,
                 ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoCollapse | ImGuiWindowFlags_NoMove);
    drawColumn("Anywhere", anywhere);
    ImGui::SameLine(0, pt(30));
    drawColumn("In the node graph, and editing", in_graph);
    ImGui::End();
}

/* Without a node chosen for it, the wipe is against the first one up the main stream. */
static void toggleWipe(Editor &editor) {
    const Network &network = editor.comp().network;
    const Node *top = editor.shown();
    for (size_t hops = 0; top && top->mainSource() >= 0 && hops < network.nodes.size(); hops++)
        top = &network.nodes[top->mainSource()];
    if (!editor.viewed[1].empty())
        editor.last_wiped = editor.viewed[1], editor.view(1, "");
    else if (top)
        editor.view(1, network.find(editor.last_wiped) ? editor.last_wiped : top->name);
}

static void swapSides(Editor &editor) {
    if (editor.viewed[1].empty() || !editor.shown())
        return;
    std::string first = editor.shown()->name;
    editor.view(0, editor.viewed[1]);
    editor.view(1, first);
}

static void showNextLayer(Editor &editor, bool backwards) {
    const Scene &scene = editor.loader.scene;
    size_t count = scene.layer_count;
    editor.setLayer(
        count ? (sceneLayerIndex(&scene, &editor.loader.recipe) + (backwards ? count - 1 : 1)) % count : 0);
}

static void showNeighbor(Editor &editor, bool upstream) {
    const Network &network = editor.comp().network;
    const Node *from = editor.shown(), *to = from && !upstream ? network.firstReader(*from) : nullptr;
    for (size_t i = 0; from && upstream && !to && i < from->ports.size(); i++)
        to = from->ports[i].source < 0 ? nullptr : &network.nodes[from->ports[i].source];
    if (to)
        editor.view(0, to->name), editor.selected = {to->name};
}

static void pressLookKey(Editor &editor, int key) {
    Look &look = editor.look;
    const Recipe &recipe = editor.loader.recipe;
    const char *channels = "crgba", *channel = key > 0 && key < 128 ? strchr(channels, key) : nullptr;
    if (channel)
        look.channel = look.channel == channel - channels ? 0 : int(channel - channels);
    switch (key) {
    case '[':
    case ']': showNextLayer(editor, key == '['); break;
    case ',': editor.setExposure(recipe.exposure - 0.5); break;
    case '.': editor.setExposure(recipe.exposure + 0.5); break;
    case '<': editor.setGamma(look.gamma - 0.1); break;
    case '>': editor.setGamma(look.gamma + 0.1); break;
    case '0': editor.setExposure(0), editor.setGamma(1); break;
    case 'f': look.fitting = true; break;
    case '1': look.zoomAbout(1, look.area.middle()); break;
    case '+':
    case '=': look.zoomAbout(std::exp2(std::floor(std::log2(look.zoom) + 1.001f)), look.area.middle()); break;
    case '-': look.zoomAbout(std::exp2(std::ceil(std::log2(look.zoom) - 1.001f)), look.area.middle()); break;
    case 't': look.checker ^= true; break;
    case 'o': look.outlines ^= true; break;
    case 'n': editor.loader.needs_linear ^= true; break;
    case 's': editor.setScope(recipe.scope ? SCOPE_NONE : SCOPE_WAVEFORM); break;
    case 'w': toggleWipe(editor); break;
    case 'x': swapSides(editor); break;
    case 'p': editor.panels ^= true; break;
    case '\t': editor.bare ^= true; break;
    case '?': editor.help ^= true; break;
    default: break;
    }
}

static void pressTimeKey(Editor &editor, int key) {
    const Loader &loader = editor.loader;
    int steps = key & KEY_SHIFT ? 10 : 1;
    switch (key & ~KEY_SHIFT) {
    case ' ': editor.play(!loader.direction); break;
    case 'j': editor.play(-1); break;
    case 'k': editor.play(0); break;
    case 'l': editor.play(1); break;
    case KEY_LEFT: editor.goToFrame(loaderFrameAfter(&loader, -steps)); break;
    case KEY_RIGHT: editor.goToFrame(loaderFrameAfter(&loader, steps)); break;
    case KEY_HOME: editor.goToFrame(loader.timeline.first); break;
    case KEY_END: editor.goToFrame(loader.timeline.last); break;
    default: break;
    }
}

void pressKey(Editor &editor, int key) {
    pressLookKey(editor, key);
    pressTimeKey(editor, key);
    switch (key) {
    case KEY_UP: showNeighbor(editor, true); break;
    case KEY_DOWN: showNeighbor(editor, false); break;
    case 'u': editor.session.reload(); break;
    case KEY_CONTROL | 'z': editor.comp().undo(false); break;
    case KEY_CONTROL | KEY_SHIFT | 'z':
    case KEY_CONTROL | 'y': editor.comp().undo(true); break;
    case KEY_ESCAPE: std::exchange(editor.help, false) ? void() : editor.leave(); break;
    case KEY_CONTROL | KEY_ENTER:
        if (editor.current() && editor.current()->type == PR_NODE_TYPE_INCLUDE)
            editor.enter(*editor.current());
        break;
    default: break;
    }
}
