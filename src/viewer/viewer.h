/* The window's state, and what its parts share. All of it is used with the loader's lock held. */
#pragma once

#include "canvas.h"
#include "loader.h"

#define COLOR_SURROUND 0x161618ffu
#define COLOR_PANEL 0x232327ffu
#define COLOR_WELL 0x1b1b1effu
#define COLOR_FIELD 0x34343affu
#define COLOR_HOVER 0x45454dffu
#define COLOR_TEXT 0xdcdce0ffu
#define COLOR_DIM 0x8b8b94ffu
#define COLOR_ACCENT 0xf2a541ffu
#define COLOR_SIDE_B 0x62b6f0ffu
#define COLOR_ERROR 0x8c2a2af0u

/* What the mouse can press. Drawing lists them, and the last one under the cursor wins. */
typedef enum TargetKind {
    TARGET_NONE,
    TARGET_BUTTON, /* `index` is the key that it stands for */
    TARGET_PICTURE,
    TARGET_WIPE,
    TARGET_TIMELINE,
    TARGET_EXPOSURE,
    TARGET_GAMMA,
    TARGET_GRAPH,
    TARGET_NODE, /* `index` is its place */
    TARGET_PARAMS,
    TARGET_LABEL,  /* `index` is the parameter */
    TARGET_NUMBER, /* likewise; `element` is which of its numbers, or ALL_ELEMENTS */
} TargetKind;

enum { ALL_ELEMENTS = -1, TARGET_LIMIT = 2048 };

typedef struct Target {
    TargetKind kind;
    Box box;
    int index, element;
} Target;

/* A number that is being dragged. */
typedef struct NumberDrag {
    char path[2 * NAME_SIZE]; /* as --set takes it */
    bool whole;               /* the path takes all the parameter's numbers, not just the one */
    PrParamInfo info;
    PrParamState start;
    int element;
} NumberDrag;

typedef struct Viewer {
    Loader loader;
    Canvas canvas;
    const char *name; /* of the file */
    bool closing, warned_of_edits;
    char notice[1024]; /* stays until the next key or click */

    /* How the picture is shown. */
    bool fitting;
    float zoom;         /* the screen's pixels for one of the picture's, down */
    float pan_x, pan_y; /* the picture's point in the middle of its area, from its own middle */
    int channel;        /* 0 for all, or 1 to 4 */
    float gamma, wipe;
    bool checker, outlines, marks_non_finite, panel, bare, help;
    char wiped_node[NAME_SIZE]; /* what side B last was */
    Box picture_area, display_box;

    /* The pixel under the cursor. */
    PrRhiBuffer *probe_buffer;
    struct Probe {
        uint64_t shown_count;
        int32_t frame, x, y, side;
    } probed;
    float probe_value[4];

    /* Playback, in seconds. */
    double next_due, rate_start, rate;
    int rate_frames;

    /* The panel. */
    float graph_x, graph_y, params_scroll, params_scroll_limit;
    char centered_node[NAME_SIZE]; /* the graph was last scrolled to show it */
    const char *split_param;       /* shows each of its numbers, though they are equal */

    /* The mouse. */
    float cursor_x, cursor_y;
    Target targets[TARGET_LIMIT], pressed;
    size_t target_count;
    double dragged; /* points to the right since the press; a tenth of them with Shift */
    double drag_start;
    NumberDrag number;
} Viewer;

/* widgets.c */
bool addTarget(Viewer *viewer, Target target); /* tells whether it is to be highlighted */
Target targetAtCursor(const Viewer *viewer);
float drawButton(Viewer *viewer, float x, Box bar, const char *label, int key, bool on); /* gives its right */
void drawField(Viewer *viewer, Target target, uint32_t color, const char *text);
void drawMessage(Viewer *viewer, Box area, bool at_top, uint32_t color, const char *text);

/* window_view.c */
PrStatus drawWindow(Viewer *viewer, PrError *error);

/* picture_view.c */
void drawPictureView(Viewer *viewer, Box area);
PrStatus drawProbe(Viewer *viewer, Box bar, PrError *error);
void zoomAbout(Viewer *viewer, float zoom, float x, float y);
void panBy(Viewer *viewer, float x, float y);

/* timeline.c */
void drawTimeline(Viewer *viewer, Box bar);
void goToFrame(Viewer *viewer, int32_t frame); /* and pauses */
void scrub(Viewer *viewer, Box track);
void play(Viewer *viewer, int direction);
double advancePlayback(Viewer *viewer); /* gives the seconds until it is due again, or 0 to wait for news */

/* graph_view.c */
void drawGraphView(Viewer *viewer, Box area);
void showNode(Viewer *viewer, int side, const char *name);
void showNeighbor(Viewer *viewer, bool upstream);

/* params_view.c */
void drawParamsView(Viewer *viewer, Box area);

/* edits.c */
size_t numbersShown(const PrParamInfo *info, const PrParamState *state);
bool beginNumberDrag(Viewer *viewer, size_t param, int element);
void dragNumber(Viewer *viewer);
void undoEdit(Viewer *viewer);
void saveEdits(Viewer *viewer);
void askToClose(Viewer *viewer);
void reloadScene(Viewer *viewer);

/* keys.c. A key is a character, or one of these. */
enum {
    KEY_LEFT = 1 << 21,
    KEY_RIGHT,
    KEY_UP,
    KEY_DOWN,
    KEY_HOME,
    KEY_END,
    KEY_SHIFT = 1 << 22,
    KEY_CONTROL = 1 << 23
};
void pressKey(Viewer *viewer, int key);
void setExposure(Viewer *viewer, double stops);
void setGamma(Viewer *viewer, double gamma);
void drawKeyHelp(Viewer *viewer, Box area);

/* mouse.c */
void pressMouse(Viewer *viewer, bool secondary);
void moveMouse(Viewer *viewer, float x, float y, bool fine);
void turnWheel(Viewer *viewer, float x, float y);
