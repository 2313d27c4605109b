/* The comps that are open: the one from the command line, and the includes that the user has gone into.
 * Pictures always come from the outermost, so an included node shows what it does there. */
#pragma once

#include <deque>

#include "../pictures/watch.h"
#include "comp.h"

class Session {
  public:
    struct Level {
        std::unique_ptr<Comp> comp;
        std::string include; /* the node of the level before that it stands for */
    };

    /* With an `image`, the comp is one read node. */
    Session(const PrCompDesc &source, const char *image);
    Session(const Session &) = delete;
    ~Session();

    Comp &comp() const {
        return *levels.back().comp;
    }
    std::string scope() const; /* what comes before a node's name in the graph: "" or "look." */
    std::string title() const;
    uint64_t pixelEdits() const;
    bool modified() const;

    Graph makeGraph(); /* NULL if there is none; the innermost comp's `complaint` may say why */

    void enter(const Node &include);
    void leave();

    /* Loads again what has changed on disk, unless it has unsaved edits. True if anything has. */
    bool followFiles();
    void reload();
    void watchFiles(); /* from how they are now */

    std::deque<Level> levels;

  private:
    Graph graphWithEdits();

    PrCompDesc options;
    std::string image_path, image_text;
    bool image_in_text = true; /* a name that is not UTF-8 cannot be in a comp's text */
    Watch watch = {};
    uint64_t watched_edits = 0, level_changes = 0;
};
