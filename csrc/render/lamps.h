// The lamps of a frame: the user's, and at high quality those that hang under ceilings.
#ifndef RW_RENDER_LAMPS_H
#define RW_RENDER_LAMPS_H

#include "render/canvas.h"

// Fills in the canvas's lamps from its lighting, view and list.
void rw_hang_lamps(rw_canvas *canvas, bool under_ceilings);

#endif
