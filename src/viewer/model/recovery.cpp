/* Each place is a file and a lock beside it. The system releases the lock however the editor ends. */
#include "recovery.h"

#include <fstream>
#include <sstream>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace fs = std::filesystem;

enum { PLACES = 16 };

static fs::path stateFolder() {
    const char *state = getenv("XDG_STATE_HOME"), *home = getenv("HOME");
    return (state && *state ? fs::path(state) : fs::path(home ? home : "/") / ".local/state") /
           "prism/recovery";
}

Recovery::Recovery(const fs::path &subject) {
    std::error_code ignored;
    fs::path folder = stateFolder();
    fs::create_directories(folder, ignored);
    fs::permissions(folder, fs::perms::owner_all, ignored);
    size_t hash = std::hash<std::string>()(fs::weakly_canonical(fs::absolute(subject, ignored), ignored));
    for (int place = 0; place < PLACES && lock < 0; place++) {
        stem = folder / (subject.stem().string().substr(0, 100) + '-' + std::to_string(hash) + '-' +
                         std::to_string(place));
        lock = open((stem + ".lock").c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0600);
        if (lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) != 0)
            close(lock), lock = -1;
    }
}

Recovery::~Recovery() {
    if (lock < 0)
        return;
    unlink(scratch().c_str());
    unlink((stem + ".lock").c_str());
    close(lock);
}

std::optional<std::string> Recovery::leftOver() const {
    std::ifstream file(stem + ".yaml");
    std::ostringstream text;
    return lock >= 0 && file && text << file.rdbuf() ? std::optional(text.str()) : std::nullopt;
}

bool Recovery::olderThan(const fs::path &other) const {
    std::error_code ignored;
    return fs::last_write_time(stem + ".yaml", ignored) < fs::last_write_time(other, ignored);
}

bool Recovery::keep(const std::string &text) const {
    if (lock < 0)
        return false;
    std::ofstream file(stem + ".partial");
    file << text;
    file.close();
    return file && rename((stem + ".partial").c_str(), (stem + ".yaml").c_str()) == 0;
}

void Recovery::drop() const {
    if (lock >= 0)
        unlink((stem + ".yaml").c_str());
}
