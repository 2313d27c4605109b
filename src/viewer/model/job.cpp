/* Starts and ends a job's thread. */
#include "job.h"

#include "../window/window.h"

void Job::stop() {
    canceled = true;
    if (running())
        thread.join();
}

void Job::start(std::string what, const PrRendererDesc &renderer, Graph graph, Work work, Then then) {
    label = std::move(what);
    afterwards = std::move(then);
    frames_ended = frame_count = 0;
    canceled = ended = false;
    thread = std::thread([this, renderer, graph = std::move(graph), work = std::move(work)] {
        PrRenderer *made = nullptr;
        outcome.status = prRendererCreate(&renderer, &made, &outcome);
        if (outcome.status == PR_OK)
            outcome.status = work(made, graph.get(), &outcome);
        prRendererDestroy(made);
        ended = true;
        Window::wake();
    });
}

void Job::finish() {
    if (!running() || !ended)
        return;
    thread.join();
    afterwards(outcome);
}

void Job::onProgress(void *user, const PrProgress *progress) {
    Job *job = static_cast<Job *>(user);
    job->frames_ended = progress->frames_ended;
    job->frame_count = progress->frame_count;
    Window::wake();
}

bool Job::isCanceled(void *user) {
    return static_cast<Job *>(user)->canceled;
}
