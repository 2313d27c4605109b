/* A dialog that chooses a file or a sequence. */
#pragma once

#include <functional>

#include "../model/files.h"

class FileChooser {
  public:
    using Then = std::function<void(const std::filesystem::path &)>;

    /* `start` is the file to offer, or a folder with a slash at its end. */
    void open(const char *verb, const std::filesystem::path &start, Then then);
    void draw();

  private:
    void goTo(const std::filesystem::path &path);
    bool drawEntries();

    const char *action = "";
    Then chosen;
    std::filesystem::path folder;
    std::vector<FolderEntry> entries;
    std::string name;
    bool opening = false;
};
