// The kernels in plain C, for any processor.
#include "render/kernels.h"

void rw_draw_portable(rw_canvas *canvas, rw_frame frame) {
    draw_frame(canvas, frame);
}
