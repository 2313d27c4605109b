/* The keys that work anywhere in the window, and the sheet that lists all keys. */
#pragma once

#include "model/editor.h"

void pressKey(Editor &editor, int key);
void drawKeySheet(Editor &editor);
