/* The node graph, with its keys, its menu and its search. */
#pragma once

#include "graph_mouse.h"
#include "node_search.h"

class GraphPanel : GraphMouse {
  public:
    explicit GraphPanel(Editor &shared) : GraphMouse(shared) {
    }

    void draw(Box area);
    void addFiles(const Names &files); /* comps as includes, and anything else as reads */

    bool searching = false; /* set it to open the search */

  private:
    void frameAll();
    void useKeys();
    void useViewKeys();
    void paint(Hit hit, ImVec2 point);
    void drawMenu();
    ImVec2 freePlace() const;

    NodeSearch search;
    std::string framed = "."; /* the scope that the view was last fitted to */
    std::string viewers[9];   /* the node of each number key */
    ImVec2 add_place;
};
