/* Fills a parameter from a click in the picture: a colour, or the name of a Cryptomatte object. It looks at
 * what goes into the node, whatever is shown. */
#pragma once

#include "stage.h"

/* Call it just after the picture's surface. True while the editor is picking. */
bool usePicker(const Stage &stage);
