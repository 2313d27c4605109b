/* What the window's panels share. All of it is used with the loader's lock held. */
#pragma once

#include <utility>

#include "../pictures/loader.h"
#include "graph_edits.h"
#include "job.h"
#include "session.h"

/* How the picture is shown, beyond the loader's recipe. */
struct Look {
    bool fitting = true;
    float zoom = 1; /* the screen's pixels for one of the picture's, down */
    ImVec2 pan;     /* the picture's point in the middle of its area, from its own middle */
    Box area;
    int channel = 0; /* 0 for all, or 1 to 4 */
    float gamma = 1, wipe = 0.5f;
    bool checker = true, outlines = false;

    void panBy(ImVec2 pixels);
    void zoomAbout(float wanted, ImVec2 pixel);
};

struct Editor {
    Editor(const PrCompDesc &source, const char *image) : session(source, image) {
    }

    Comp &comp() const {
        return session.comp();
    }

    /* ---- Nodes ---- */

    const Node *current() const; /* the last one selected, whose parameters and handles are shown */
    const Node *shown() const;
    bool isSelected(const std::string &name) const;
    void view(int side, const std::string &name);
    void rename(const std::string &from, const std::string &to);
    std::string problemOf(const Node &node) const;
    void enter(const Node &include);
    void leave();

    /* ---- Pictures ---- */

    void offerGraph();  /* to the loader, if anything that it shows has changed */
    void noteResults(); /* of the loader: fills in `failed` and `times` */
    void setExposure(double stops);
    void setGamma(double gamma);
    void setLayer(size_t index);
    void setScope(Scope scope);
    std::string failure() const; /* why the picture is not that of the comp */

    /* ---- Time ---- */

    void goToFrame(int32_t frame); /* and pauses */
    void play(int direction);
    void advancePlayback();
    double playbackDue() const; /* the time of its next step; infinite while it has to wait for news */

    /* True once if that key was pressed. What no panel takes goes to the window's own keys. */
    bool take(int wanted);
    void notify(const std::string &text);

    /* Gives false, and says why, if another job is running. */
    bool startJob(const std::string &label, bool on_cpu, Job::Work work, Job::Then then);

    Session session;
    Loader loader = {};
    PrRendererDesc job_renderer = {};
    Job job;
    Look look;

    Names selected;
    std::unordered_map<std::string, double> times; /* the milliseconds that each node last took */
    std::string viewed[SIDES]; /* "" is the default node for the first side, and no wipe for the second */
    std::string last_wiped;
    std::string picking; /* the parameter of the current node that a click in the picture fills */
    bool panels = true, bare = false, help = false, closing = false;
    bool warned = false; /* of leaving an include unsaved; it holds for the next key or click only */
    bool stale = true;   /* the recipe has changed */
    int key = 0;
    int pressed = 0;    /* the key that a button or a menu stands for */
    std::string failed; /* why the current frame did */
    std::string notice; /* stays until the next key or click */

    double next_due = 0, rate_start = 0, rate = 0; /* of playback, in seconds */
    int rate_frames = 0;
    uint64_t offered_edits = 0;
};
