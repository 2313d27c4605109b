/* Work that takes a while, such as a render or a track. It has a thread, a graph and a renderer of its own,
 * so the window and its pictures go on. */
#pragma once

#include <atomic>
#include <functional>
#include <thread>

#include <prism/pr_render.h>

#include "comp.h"

class Job {
  public:
    using Work = std::function<PrStatus(PrRenderer *renderer, const PrGraph *graph, PrError *error)>;
    using Then = std::function<void(const PrError &outcome)>;

    ~Job() {
        stop();
    }

    /* `then` is called from `finish`. */
    void start(std::string what, const PrRendererDesc &renderer, Graph graph, Work work, Then then);
    void finish(); /* if the work has ended */
    void stop();   /* cancels it, and waits */

    bool running() const {
        return thread.joinable();
    }

    /* For the library's descriptions, with the job as `user`. */
    static void onProgress(void *user, const PrProgress *progress);
    static bool isCanceled(void *user);

    std::string label;
    std::atomic<size_t> frames_ended{0}, frame_count{0};
    std::atomic<bool> canceled{false};

  private:
    std::thread thread;
    std::atomic<bool> ended{false};
    PrError outcome = {};
    Then afterwards;
};
