/* The popup that finds a node type by a few letters of its name. */
#pragma once

#include <string>

class NodeSearch {
  public:
    void open();

    /* Gives the name of the type that is chosen, "backdrop", or NULL. */
    const char *draw();

  private:
    std::string typed;
    int highlighted = 0;
};
