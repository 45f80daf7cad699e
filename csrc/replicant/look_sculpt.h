// The built-in person is sculpted at the reference height, in the T-pose, in three pieces.
#ifndef RW_REPLICANT_LOOK_SCULPT_H
#define RW_REPLICANT_LOOK_SCULPT_H

#include "assets/clay.h"
#include "ik/smoothing.h"
#include "replicant/look_parts.h"
#include "replicant/outfit.h"

// An arm's girth at a distance from the body's middle. Hands are all of a size.
static inline float rw_arm_girth(float girth, float out) {
    return girth + (1.0f - girth) * rw_ease(out, 0.55f, 0.8f);
}

// Gives a point the bones that its place calls for. It knows nothing of fingers.
void rw_bind_by_place(rw_clay_point *point);

// Binds the lump's points so, and smooths it.
void rw_finish_lump(rw_clay *clay, int rounds);

// Copies all from that point and face on to the right side of the body.
void rw_mirror_clay(rw_clay *clay, int first_point, int first_face);

// The left hand's joints as it is sculpted.
void rw_sculpt_arms(rw_clay *clay, const rw_appearance *appearance, const rw_pose *hand);
void rw_sculpt_clothes(rw_clay *clay, const rw_appearance *appearance);

// These two are about the head's joint, and leave their points unbound.
void rw_sculpt_head(rw_clay *clay, const rw_appearance *appearance);
void rw_sculpt_hair(rw_clay *clay, const rw_appearance *appearance);

// The hair is combed out from here.
#define RW_SKULL_CENTRE ((rw_vec3){0.004f, 0, 0.092f})
#define RW_SKULL_RADII ((rw_vec3){0.094f, 0.074f, 0.08f})

// Joins `rows` rows of points, which were the last added, into a sheet or a tube. Seen from
// outside, columns go to the right and rows upwards.
void rw_join_grid(rw_clay *clay, int columns, int rows, bool is_tube);

#endif
