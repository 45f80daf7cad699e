#include "assets/finishes.h"

enum {
    SIDE = 64
};

const char *rw_finish_name(rw_finish finish) {
    static const char *const names[RW_FINISH_COUNT] = {"plain",  "planks", "tile",
                                                       "carpet", "wood",   "fabric"};
    return names[finish];
}

float rw_finish_size(rw_finish finish) {
    return finish == RW_FINISH_PLANKS ? 1.2f : 0.6f;
}

bool rw_finish_init(rw_texture *texture, rw_finish finish, rw_error *error) {
    rw_color picture[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) {
        bool is_line = i / SIDE % 8 == 0 || (finish == RW_FINISH_TILE && i % 8 == 0);
        uint8_t level = is_line ? 170 : 245;
        picture[i] = (rw_color){level, level, level};
    }
    return rw_texture_init(texture, picture, SIDE, SIDE, error);
}
