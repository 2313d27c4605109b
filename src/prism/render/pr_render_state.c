/* What a frame asks of the render that it belongs to. */
#include "render/pr_render_state.h"

bool prRenderCanceled(const PrRender *render) {
    return render->desc->canceled && render->desc->canceled(render->desc->user);
}

void prRenderWaitForTurn(PrRender *render, size_t index) {
    pthread_mutex_lock(&render->lock);
    while (render->first_open < index)
        pthread_cond_wait(&render->frame_ended, &render->lock);
    pthread_mutex_unlock(&render->lock);
}
