// The kernels in plain C, for any processor.
#include "render/kernels.h"

void rw_draw_portable(rw_canvas *canvas, const rw_draw_list *list, rw_frame frame) {
    draw_frame(canvas, list, frame);
}
