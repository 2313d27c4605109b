/* The menu bar, and the commands that need a dialog: saving, rendering and closing. */
#pragma once

#include "panels/file_chooser.h"
#include "panels/graph_panel.h"

class Commands {
  public:
    Commands(Editor &shared, FileChooser &files, GraphPanel &nodes)
        : editor(shared), chooser(files), graph(nodes) {
    }

    void drawMenuBar();
    void drawDialogs();
    void pressKey(int key);

  private:
    void drawFileMenu();
    void drawJob();
    void save(const std::string &path, bool overwrite);
    void saveAs();
    void render();
    void drawRenderDialog();
    void drawOverwriteDialog();
    void drawQuitDialog();

    Editor &editor;
    FileChooser &chooser;
    GraphPanel &graph;
    const char *opening = nullptr; /* the dialog to open */
    std::string pending_path;      /* of the save that waits for an answer */
    std::string frames;            /* to render */
    Names writes;                  /* likewise; none is all */
    bool asking_to_quit = false;
};
