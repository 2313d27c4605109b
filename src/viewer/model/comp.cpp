/* Opens, edits and saves a document, and keeps a copy of unsaved work. */
#include "comp.h"

static const char *orNull(const std::string &text) {
    return text.empty() ? nullptr : text.c_str();
}

Comp::Comp(const PrCompDesc &source, const std::string &subject)
    : path(source.path && !source.text ? source.path : ""), options(source),
      first_text(source.text ? source.text : ""), recovery(std::make_unique<Recovery>(subject)) {
    std::optional<std::string> work = recovery->leftOver();
    recovered = work && open(work->c_str());
    outdated = recovered && !path.empty() && recovery->olderThan(path);
    if (recovered)
        complaint = "Unsaved work is back after a crash. File > Revert drops it.";
    else
        open(orNull(first_text));
    refresh();
}

bool Comp::open(const char *text) {
    PrDocument *opened;
    PrError error;
    options.path = orNull(path);
    options.text = text;
    bool good = prDocumentOpen(&options, &opened, &error) == PR_OK;
    file_problem = good ? "" : error.message;
    if (good) {
        document.reset(opened);
        in_gesture = recovered = outdated = false;
        invalidate();
    }
    return good;
}

bool Comp::load() {
    bool good = open(path.empty() ? orNull(first_text) : nullptr);
    if (good)
        recovery->drop();
    return good;
}

void Comp::follow() {
    PrDocument *opened = nullptr;
    PrCompDesc desc = {path.c_str()};
    const char *on_disk;
    bool same = path.empty() || (document && prDocumentOpen(&desc, &opened, nullptr) == PR_OK &&
                                 prDocumentText(opened, &on_disk, nullptr) == PR_OK && text() == on_disk);
    prDocumentDestroy(opened);
    if (same)
        file_problem.clear();
    else
        load();
}

/* A comp that came as a text has never been saved, but only an edit makes it worth saving. */
bool Comp::modified() const {
    if (!document)
        return false;
    PrDocumentState state = prDocumentState(document.get());
    return in_gesture || (state.modified && (!path.empty() || state.undo_count || recovered));
}

PrStatus Comp::save(const std::string &new_path, bool overwrite) {
    PrError error = {PR_ERROR_INVALID_DESCRIPTION, "mend the comp's file first"};
    endGesture();
    if (outdated && !overwrite && new_path.empty())
        error = {PR_ERROR_INVALID_STATE, "the file has been changed since the crash"};
    else if (document)
        error.status = prDocumentSave(document.get(), orNull(new_path), overwrite, &error);
    if (error.status != PR_OK) {
        complaint = error.message;
        return error.status;
    }
    recovery->drop();
    outdated = false;
    file_problem.clear();
    if (!new_path.empty()) {
        recovery.reset();
        recovery = std::make_unique<Recovery>(path = new_path);
        invalidate();
    }
    return PR_OK;
}

void Comp::abandon() {
    recovery->drop();
}

void Comp::keepWork() {
    if (!modified())
        recovery->drop();
    else if (!recovery->keep(text()))
        complaint =
            "A copy of the unsaved work cannot be kept in the state folder, so a crash would lose it.";
}

std::string Comp::text() {
    const char *all = "";
    return document && prDocumentText(document.get(), &all, nullptr) == PR_OK ? all : "";
}

std::filesystem::path Comp::folder() const {
    std::error_code ignored;
    return std::filesystem::absolute(path.empty() ? "x" : path, ignored).lexically_normal().parent_path();
}

Value Comp::get(const std::string &node, const std::string &key) const {
    PrDocumentValue value;
    return document && prDocumentGet(document.get(), orNull(node), key.c_str(), &value) ? Value(value)
                                                                                        : Value();
}

/* The graph has the name with its variables filled in, but cuts a long one. */
std::string Comp::pathOf(const Node &node, const std::string &key) const {
    const PrNode *built = graph ? prGraphFindNode(graph.get(), node.name.c_str()) : nullptr;
    std::string typed = get(node.name, key).text;
    PrParamState state;
    bool filled = built && typed.find('$') != std::string::npos &&
                  prGraphGetNode(graph.get(), built, key.c_str(), 1, &state, nullptr) == PR_OK;
    return filled ? state.text : (folder() / typed).string();
}

Graph Comp::makeGraph() const {
    PrGraph *made = nullptr;
    if (document)
        prDocumentGraph(document.get(), &made, nullptr);
    return {made, prGraphDestroy};
}

void Comp::invalidate() {
    network_stale = true;
    pixel_edits++;
}

void Comp::refresh() {
    PrError error;
    PrGraph *made;
    if (!document || !network_stale)
        return;
    if (graph_edits != pixel_edits && prDocumentGraph(document.get(), &made, &error) == PR_OK)
        graph.reset(made);
    else if (graph_edits != pixel_edits)
        file_problem = error.message;
    if (graph)
        network = Network::read(document.get(), graph.get(), network);
    graph_edits = pixel_edits;
    network_stale = false;
}

template <typename Edit> bool Comp::edit(bool pixels, Edit apply) {
    PrError error = {PR_OK, "mend the comp's file first"};
    if (document && !in_gesture)
        prDocumentBegin(document.get());
    in_gesture = bool(document);
    if (!document || apply(document.get(), &error) != PR_OK) {
        complaint = error.message;
        return false;
    }
    network_stale = true;
    pixel_edits += pixels;
    return true;
}

bool Comp::set(const std::string &node, const std::string &key, const Value &value) {
    return setYaml(node, key, value ? value.yaml() : "");
}

bool Comp::setYaml(const std::string &node, const std::string &key, const std::string &yaml) {
    return edit(!node.empty() || key.rfind("x-layout", 0) != 0, [&](PrDocument *it, PrError *error) {
        return prDocumentSet(it, orNull(node), key.c_str(), orNull(yaml), error);
    });
}

bool Comp::setText(const std::string &node, const std::string &key, const std::string &text) {
    return edit(true, [&](PrDocument *it, PrError *error) {
        return prDocumentSetText(it, orNull(node), key.c_str(), text.c_str(), error);
    });
}

bool Comp::connect(const std::string &from, const std::string &to, const std::string &port) {
    std::string named = port.back() == '.' ? port + from : port;
    return edit(true, [&](PrDocument *it, PrError *error) {
        return prDocumentConnect(it, orNull(from), to.c_str(), named.c_str(), error);
    });
}

std::string Comp::add(const Value &body) {
    const char *name = "";
    edit(true, [&](PrDocument *it, PrError *error) {
        return prDocumentAddNode(it, nullptr, body.yaml().c_str(), &name, error);
    });
    return name;
}

bool Comp::remove(const std::string &node) {
    return edit(
        true, [&](PrDocument *it, PrError *error) { return prDocumentRemoveNode(it, node.c_str(), error); });
}

bool Comp::rename(const std::string &node, const std::string &name) {
    return edit(true, [&](PrDocument *it, PrError *error) {
        return prDocumentRenameNode(it, node.c_str(), name.c_str(), error);
    });
}

std::string Comp::copy(const std::vector<std::string> &nodes) {
    std::vector<const char *> names = pointersTo(nodes);
    const char *copied = "";
    return document && prDocumentCopy(document.get(), names.data(), names.size(), &copied, nullptr) == PR_OK
               ? copied
               : "";
}

bool Comp::paste(const std::string &text) {
    return edit(true,
                [&](PrDocument *it, PrError *error) { return prDocumentPaste(it, text.c_str(), error); });
}

void Comp::endGesture() {
    PrError error;
    if (!in_gesture)
        return;
    in_gesture = false;
    if (prDocumentEnd(document.get(), true, &error) != PR_OK) {
        complaint = error.message;
        invalidate();
    }
    keepWork();
}

bool Comp::canUndo(bool redo) const {
    PrDocumentState state = document ? prDocumentState(document.get()) : PrDocumentState{};
    return redo ? state.redo_count : state.undo_count;
}

void Comp::undo(bool redo) {
    endGesture();
    if (canUndo(redo) && (redo ? prDocumentRedo : prDocumentUndo)(document.get(), nullptr) == PR_OK) {
        invalidate();
        keepWork();
    }
}
