// The built-in textures, which are worked out rather than stored. Each is a pale pattern that
// takes the colour of what it is laid on.
#ifndef RW_ASSETS_FINISHES_H
#define RW_ASSETS_FINISHES_H

#include "assets/texture.h"

// Pieces store these, so add to the end.
typedef enum rw_finish {
    RW_FINISH_PLAIN, // no texture
    RW_FINISH_PLANKS,
    RW_FINISH_TILE,
    RW_FINISH_CARPET,
    RW_FINISH_WOOD,
    RW_FINISH_FABRIC,
    RW_FINISH_STONE,
    RW_FINISH_COUNT
} rw_finish;

// Such as "planks".
const char *rw_finish_name(rw_finish finish);

// The metres after which the pattern repeats.
float rw_finish_size(rw_finish finish);

// Of any but the plain one.
bool rw_finish_init(rw_texture *texture, rw_finish finish, rw_error *error);

#endif
