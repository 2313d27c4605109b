/* One open comp file: its document, and the network and graph that the window reads. Edits go to the document
 * at once and reach the other two at `refresh`, so a frame may edit while it walks them. */
#pragma once

#include <memory>

#include "network.h"
#include "recovery.h"

using Graph = std::unique_ptr<PrGraph, void (*)(PrGraph *)>;

class Comp {
  public:
    /* `source` has a path, a text or neither, and its lists must outlive the comp. Work that a crash left
     * unsaved is found by `subject`. */
    Comp(const PrCompDesc &source, const std::string &subject);

    /* ---- The file ---- */

    bool load();   /* as it is on disk now, in place of any edits */
    void follow(); /* the same, but the steps to undo stay if the file has not changed */
    bool modified() const;
    PrStatus save(const std::string &new_path, bool overwrite); /* "" is its own */
    void abandon();                                             /* the unsaved work is not to come back */
    std::string text();
    std::filesystem::path folder() const; /* where its relative paths start */

    std::string path;         /* "" until it has a file */
    std::string file_problem; /* why the file on disk does not load */
    std::string complaint;    /* the last thing to tell the user; whoever tells it clears it */

    /* ---- Reading ---- */

    Value get(const std::string &node, const std::string &key) const;   /* "" is no node */
    std::string pathOf(const Node &node, const std::string &key) const; /* the file that a parameter names */
    Graph makeGraph() const;
    void refresh();
    void invalidate(); /* a file that it includes has changed */

    Network network;
    Graph graph = {nullptr, prGraphDestroy};
    uint64_t pixel_edits = 0; /* counts the changes that may have changed a picture */

    /* ---- Editing. All edits until `endGesture` are one step to undo. ---- */

    bool set(const std::string &node, const std::string &key, const Value &value); /* NONE removes it */
    bool setYaml(const std::string &node, const std::string &key, const std::string &yaml);
    bool setText(const std::string &node, const std::string &key, const std::string &text);
    bool connect(const std::string &from, const std::string &to,
                 const std::string &port); /* "" disconnects */
    std::string add(const Value &body);    /* gives its name */
    bool remove(const std::string &node);
    bool rename(const std::string &node, const std::string &name);
    std::string copy(const std::vector<std::string> &nodes);
    bool paste(const std::string &text);

    void endGesture();
    void undo(bool redo);
    bool canUndo(bool redo) const;

  private:
    bool open(const char *text);
    template <typename Edit> bool edit(bool pixels, Edit apply);
    void keepWork();

    PrCompDesc options;
    std::string first_text; /* of a comp without a file */
    std::unique_ptr<PrDocument, void (*)(PrDocument *)> document = {nullptr, prDocumentDestroy};
    std::unique_ptr<Recovery> recovery;
    bool in_gesture = false, network_stale = false, recovered = false;
    bool outdated = false; /* the recovered work is older than the file */
    uint64_t graph_edits = 0;
};
