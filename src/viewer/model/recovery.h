/* A copy of unsaved work in the user's state folder, which outlives a crash. */
#pragma once

#include <filesystem>
#include <optional>
#include <string>

class Recovery {
  public:
    /* Takes the first of the places for `subject` that no running editor holds. */
    explicit Recovery(const std::filesystem::path &subject);
    Recovery(const Recovery &) = delete;
    ~Recovery();

    std::optional<std::string> leftOver() const;
    bool olderThan(const std::filesystem::path &other) const;

    bool keep(const std::string &text) const;
    void drop() const;

    /* A file for the editor's own use, which goes with this object. */
    std::string scratch() const {
        return stem + ".scratch.yaml";
    }

  private:
    std::string stem;
    int lock = -1;
};
