/* The transport, and the track that shows the frames that are ready and the current node's keys. */
#pragma once

#include "../model/editor.h"

void drawTimeline(Editor &editor);
