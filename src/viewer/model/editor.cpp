/* Chooses what the loader shows, and plays it. No frame is dropped: if one is late, the rate shows it. */
#include "editor.h"

#include <cstring>

#include <GLFW/glfw3.h>

static const double rate_interval = 0.5; /* seconds */

void Look::panBy(ImVec2 pixels) {
    fitting = false;
    pan = pan - pixels * (1 / zoom);
}

void Look::zoomAbout(float wanted, ImVec2 pixel) {
    panBy(area.middle() - pixel);
    zoom = std::clamp(wanted, 1.0f / 256, 256.0f);
    panBy(pixel - area.middle());
}

const Node *Editor::current() const {
    return selected.empty() ? nullptr : comp().network.find(selected.back());
}

const Node *Editor::shown() const {
    const Node *chosen = comp().network.find(viewed[0]);
    return chosen ? chosen : comp().network.defaultNode();
}

bool Editor::isSelected(const std::string &name) const {
    return std::find(selected.begin(), selected.end(), name) != selected.end();
}

void Editor::view(int side, const std::string &name) {
    viewed[side] = name;
    stale = true;
}

void Editor::rename(const std::string &from, const std::string &to) {
    if (!comp().rename(from, to))
        return;
    std::replace(selected.begin(), selected.end(), from, to);
    std::replace(viewed, viewed + SIDES, from, to);
}

/* A failure in a frame names its node, which may lie inside an include. */
std::string Editor::problemOf(const Node &node) const {
    if (!node.problem.empty() || failed.empty())
        return node.problem;
    const char *message = failed.c_str();
    std::string named = "node '" + session.scope() + node.name;
    return strstr(message, (named + '\'').c_str()) || strstr(message, (named + '.').c_str()) ? message : "";
}

void Editor::enter(const Node &include) {
    size_t depth = session.levels.size();
    session.enter(include);
    if (session.levels.size() == depth)
        return;
    selected.clear();
    view(0, comp().get("", "output").text);
    view(1, "");
}

void Editor::leave() {
    if (session.levels.size() < 2)
        return;
    if (comp().modified() && !std::exchange(warned, true))
        return notify("There are unsaved changes. Ctrl+S saves them; leaving again drops them.");
    selected = {session.levels.back().include};
    warned = false;
    session.leave();
    view(0, selected[0]);
    view(1, "");
}

void Editor::offerGraph() {
    if (!stale && !loader.files_changed && offered_edits == session.pixelEdits())
        return;
    warned &= offered_edits == session.pixelEdits();
    offered_edits = session.pixelEdits();
    stale = loader.files_changed = false;
    comp().refresh();
    if (!shown())
        loader.shown = nullptr;
    Graph graph = shown() ? session.makeGraph() : Graph(nullptr, prGraphDestroy);
    if (!graph)
        return;
    const Node *nodes[SIDES] = {shown(), comp().network.find(viewed[1])};
    for (int side = 0; side < SIDES; side++)
        snprintf(loader.recipe.nodes[side], NAME_SIZE, "%s",
                 nodes[side] ? (session.scope() + nodes[side]->name).c_str() : "");
    prGraphDestroy(loader.offered);
    loader.offered = graph.release();
    loaderWake(&loader);
}

/* A failure stays until the next picture is there, so that its message does not flicker during a drag. */
void Editor::noteResults() {
    if (const Picture *current = loaderFind(&loader, loader.frame))
        failed = current->failure.status == PR_OK || !shown() ? "" : current->failure.message;
    for (size_t i = 0; loader.shown && session.levels.size() == 1 && i < loader.shown->time_count; i++)
        times[loader.shown->times[i].name] = loader.shown->times[i].milliseconds;
}

void Editor::setExposure(double stops) {
    loader.recipe.exposure = std::clamp(std::round(stops * 100) / 100, -20.0, 20.0) + 0.0;
    stale = true;
}

void Editor::setGamma(double gamma) {
    look.gamma = float(std::clamp(std::round(gamma * 100) / 100, 0.1, 5.0));
}

void Editor::setLayer(size_t index) {
    const Scene &scene = loader.scene;
    bool main = index >= scene.layer_count || scene.layers[index].main;
    snprintf(loader.recipe.layer, NAME_SIZE, "%s", main ? "" : scene.layers[index].name);
    stale = true;
}

void Editor::setScope(Scope scope) {
    loader.recipe.scope = scope;
    stale = true;
}

std::string Editor::failure() const {
    const char *general = comp().graph && shown() ? prGraphProblem(comp().graph.get(), nullptr) : nullptr;
    if (!comp().file_problem.empty() || !shown())
        return comp().file_problem;
    if (loader.scene_failure.status != PR_OK)
        return loader.scene_failure.message;
    return !failed.empty() ? failed : general ? general : "";
}

static void setFrame(Loader *loader, int32_t frame) {
    const Picture *picture = loaderFind(loader, loader->frame = frame);
    loader->frame_chosen = true;
    if (picture && picture->failure.status == PR_OK)
        loader->shown = picture;
    loaderWake(loader);
}

void Editor::goToFrame(int32_t frame) {
    loader.direction = 0;
    setFrame(&loader, frame);
}

void Editor::play(int direction) {
    loader.direction = loader.timeline.first < loader.timeline.last ? direction : 0;
    rate_start = glfwGetTime();
    next_due = rate_start + 1 / loader.timeline.fps;
    rate = rate_frames = 0;
    loaderWake(&loader);
}

double Editor::playbackDue() const {
    return loader.direction && loaderFind(&loader, loaderFrameAfter(&loader, loader.direction)) ? next_due
                                                                                                : INFINITY;
}

void Editor::advancePlayback() {
    double now = glfwGetTime(), period = 1 / loader.timeline.fps;
    if (now < playbackDue())
        return;
    setFrame(&loader, loaderFrameAfter(&loader, loader.direction));
    next_due = std::max(next_due + period, now + period / 2);
    rate_frames++;
    if (now >= rate_start + rate_interval) {
        rate = rate_frames / (now - rate_start);
        rate_start = now;
        rate_frames = 0;
    }
}

bool Editor::take(int wanted) {
    return key == wanted && std::exchange(key, 0);
}

void Editor::notify(const std::string &text) {
    notice = text;
    if (loader.verbose) {
        puts(text.c_str());
        fflush(stdout);
    }
}

bool Editor::startJob(const std::string &label, bool on_cpu, Job::Work work, Job::Then then) {
    if (job.running()) {
        notify(job.label + " has not ended yet.");
        return false;
    }
    PrRendererDesc desc = job_renderer;
    desc.backend = on_cpu ? PR_BACKEND_CPU : desc.backend;
    if (Graph graph = session.makeGraph())
        job.start(label, desc, std::move(graph), std::move(work), std::move(then));
    return job.running();
}
