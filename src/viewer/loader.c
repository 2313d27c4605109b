/* Keeps the scene and the pictures around the current frame up to date. It releases the lock around slow
 * work, and meanwhile touches only what the window cannot see. */
#include "loader.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "failure.h"

enum { POLL_NANOSECONDS = 100000000, FEWEST_PICTURES = 3, BUDGET_SHARE = 4 };

static const uint64_t budget_limit = 4ull << 30;

void loaderWake(Loader *loader) {
    pthread_cond_signal(&loader->woken);
}

const Picture *loaderFind(const Loader *loader, int32_t frame) {
    const Picture *found = NULL;
    for (const Picture *picture = loader->pictures; picture < loader->pictures + PICTURE_LIMIT; picture++)
        if (picture->generation == loader->generation && picture->frame == frame &&
            (!found || picture->has_linear))
            found = picture;
    return found;
}

static int64_t wrapped(const Loader *loader, int64_t distance) {
    int64_t length = (int64_t)loader->timeline.last - loader->timeline.first + 1;
    return (distance % length + length) % length;
}

int32_t loaderFrameAfter(const Loader *loader, int64_t distance) {
    int32_t first = loader->timeline.first;
    return (int32_t)(first + wrapped(loader, (int64_t)loader->frame - first + distance));
}

static void tell(const Loader *loader, const char *message) {
    if (loader->verbose) {
        puts(message);
        fflush(stdout);
    }
}

static void adopt(Loader *loader, Scene *scene, PrTimeline timeline) {
    for (Place *place = scene->layout.places; place < scene->layout.places + scene->layout.place_count;
         place++) {
        const Place *before = layoutFind(&loader->scene.layout, prNodeName(place->node));
        place->milliseconds = before ? before->milliseconds : NAN;
    }
    sceneDestroy(&loader->scene);
    loader->scene = *scene;
    *scene = (Scene){0};
    loader->generation++;
    if (!loader->frame_chosen)
        loader->frame = timeline.first;
    loader->frame_chosen = true;
    timeline.first = loader->frame < timeline.first ? loader->frame : timeline.first;
    timeline.last = loader->frame > timeline.last ? loader->frame : timeline.last;
    loader->timeline = timeline;
}

/* The files known so far are looked at before they are read, so that a save in between is not missed. */
static PrStatus loadWatched(Loader *loader, const Recipe *recipe, Scene *scene, PrError *error) {
    const char *path;
    watchClear(&loader->comp_files);
    for (size_t i = 0; loader->scene.graph && (path = prGraphFile(loader->scene.graph, i)); i++)
        watchAdd(&loader->comp_files, path);
    TRY(sceneLoad(&loader->source, recipe, scene, error));
    for (size_t i = 0; (path = prGraphFile(scene->graph, i)); i++)
        watchAdd(&loader->comp_files, path);
    return PR_OK;
}

static void reload(Loader *loader) {
    Recipe recipe = loader->recipe;
    int32_t frame = loader->frame;
    bool frame_chosen = loader->frame_chosen;
    loader->reload = false;
    pthread_mutex_unlock(&loader->lock);
    Scene scene;
    PrTimeline timeline;
    PrError failure = {0};
    failure.status = loadWatched(loader, &recipe, &scene, &failure);
    if (failure.status == PR_OK) {
        PrRenderer *renderer = loader->painter.renderer;
        prGraphTimeline(renderer, scene.graph, &timeline, NULL); /* what fails here fails again in a frame */
        failure.status = sceneShow(&loader->source, &recipe, renderer, frame_chosen ? frame : timeline.first,
                                   &scene, &failure);
    }
    pthread_mutex_lock(&loader->lock);
    bool news = strcmp(failure.message, loader->scene_failure.message) != 0;
    loader->scene_failure = failure;
    if (failure.status == PR_OK)
        adopt(loader, &scene, timeline);
    else if (news)
        tell(loader, failure.message);
    if (failure.status == PR_OK || news)
        loader->changed();
    sceneDestroy(&scene);
}

/* A comp that does not load is tried again, since it cannot say which files it wants. */
static void poll(Loader *loader) {
    const Picture *current = loaderFind(loader, loader->frame);
    bool broken = loader->scene_failure.status != PR_OK;
    pthread_mutex_unlock(&loader->lock);
    bool changed =
        broken || watchSeesChange(&loader->comp_files) || (current && watchSeesChange(&current->files));
    pthread_mutex_lock(&loader->lock);
    loader->reload |= changed;
}

static bool findLacking(const Loader *loader, int32_t *frame, bool *linear) {
    *linear = !loader->direction || loader->needs_linear;
    size_t ahead = loader->direction ? loader->capacity - 1 : 1;
    for (size_t i = 0; loader->scene.graph && i < ahead; i++) {
        *frame = loaderFrameAfter(loader, (int64_t)i * loader->direction);
        const Picture *picture = loaderFind(loader, *frame);
        if (!picture || (*linear && !picture->has_linear))
            return true;
    }
    return false;
}

/* Ranks a place in the cache of pictures. The lowest is reused first: stale pictures, then empty places, then
 * those needed last. */
static int64_t worthOf(const Loader *loader, const Picture *picture) {
    if (picture->generation != loader->generation || picture != loaderFind(loader, picture->frame))
        return picture->generation ? INT64_MIN : INT64_MIN + 1;
    return -wrapped(loader, ((int64_t)picture->frame - loader->frame) * (loader->direction < 0 ? -1 : 1));
}

static Picture *takePlace(Loader *loader) {
    Picture *least = NULL;
    for (Picture *picture = loader->pictures; picture < loader->pictures + PICTURE_LIMIT; picture++) {
        if (picture == loader->shown)
            continue;
        if (picture >= loader->pictures + loader->capacity)
            pictureRelease(picture);
        else if (!least || worthOf(loader, picture) < worthOf(loader, least))
            least = picture;
    }
    return least;
}

static void publish(Loader *loader, Picture *picture, const double *milliseconds) {
    picture->generation = loader->generation;
    if (picture->failure.status != PR_OK) {
        if (picture->failure.status != PR_ERROR_CANCELED)
            tell(loader, picture->failure.message);
        return;
    }
    uint64_t fitting = loader->budget / (pictureBytes(picture) + 1);
    loader->capacity = fitting < FEWEST_PICTURES ? FEWEST_PICTURES
                       : fitting > PICTURE_LIMIT ? PICTURE_LIMIT
                                                 : fitting;
    if (!loader->direction || picture->frame == loader->frame) {
        loader->shown = picture;
        loader->shown_count++;
    }
    if (loader->verbose)
        printf("frame %d of %s ran:", picture->frame, prNodeName(loader->scene.nodes[0]));
    for (size_t i = 0; i < loader->scene.layout.place_count; i++) {
        if (isnan(milliseconds[i]))
            continue;
        loader->scene.layout.places[i].milliseconds = milliseconds[i];
        if (loader->verbose)
            printf(" %s", prNodeName(loader->scene.layout.places[i].node));
    }
    tell(loader, "");
}

static bool paintNext(Loader *loader) {
    int32_t frame;
    bool linear;
    if (!findLacking(loader, &frame, &linear))
        return false;
    Picture *picture = takePlace(loader);
    double *milliseconds = calloc(loader->scene.layout.place_count, sizeof *milliseconds);
    if (!picture || !milliseconds) {
        free(milliseconds);
        return false;
    }
    for (size_t i = 0; i < loader->scene.layout.place_count; i++)
        milliseconds[i] = NAN;
    picture->generation = 0;
    picture->frame = frame;
    picture->has_linear = linear;
    pthread_mutex_unlock(&loader->lock);
    picturePaint(picture, &loader->painter, &loader->scene, milliseconds);
    pthread_mutex_lock(&loader->lock);
    publish(loader, picture, milliseconds);
    free(milliseconds);
    loader->changed();
    return true;
}

static int64_t now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000 + time.tv_nsec;
}

static void *run(void *user) {
    Loader *loader = user;
    pthread_mutex_lock(&loader->lock);
    for (int64_t next_poll = 0; !loader->stopping;) {
        if (now() >= next_poll) {
            poll(loader);
            next_poll = now() + POLL_NANOSECONDS;
        }
        if (loader->reload)
            reload(loader);
        struct timespec until = {next_poll / 1000000000, next_poll % 1000000000};
        if (!paintNext(loader) && !loader->reload && !loader->stopping)
            pthread_cond_timedwait(&loader->woken, &loader->lock, &until);
    }
    pthread_mutex_unlock(&loader->lock);
    return NULL;
}

static bool isStopping(void *user) {
    return ((Loader *)user)->stopping;
}

/* Makes timed waits follow the clock of now(). pthread_cond_clockwait would do so, but needs glibc 2.30. */
static void useMonotonicClock(pthread_cond_t *condition) {
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_destroy(condition);
    pthread_cond_init(condition, &attributes);
    pthread_condattr_destroy(&attributes);
}

PrStatus loaderStart(Loader *loader, PrError *error) {
    useMonotonicClock(&loader->woken);
    uint64_t share = prRhiMemoryReport(loader->painter.device).budget / BUDGET_SHARE;
    loader->budget = share < budget_limit ? share : budget_limit;
    loader->capacity = FEWEST_PICTURES;
    loader->generation = 1;
    loader->timeline = (PrTimeline){loader->frame, loader->frame, 24};
    loader->reload = true;
    loader->painter.canceled = isStopping;
    loader->painter.user = loader;
    loader->running = pthread_create(&loader->thread, NULL, run, loader) == 0;
    return loader->running ? PR_OK : fail(error, PR_ERROR_OUT_OF_MEMORY, "cannot start a thread");
}

void loaderStop(Loader *loader) {
    pthread_mutex_lock(&loader->lock);
    loader->stopping = true;
    loaderWake(loader);
    pthread_mutex_unlock(&loader->lock);
    if (loader->running)
        pthread_join(loader->thread, NULL);
    for (size_t i = 0; i < PICTURE_LIMIT; i++)
        pictureRelease(&loader->pictures[i]);
    prFrameRelease(&loader->painter.in_memory);
    watchClear(&loader->comp_files);
    sceneDestroy(&loader->scene);
}
