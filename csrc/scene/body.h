// A body: anything in the world that is not a replicant.
#ifndef RW_SCENE_BODY_H
#define RW_SCENE_BODY_H

#include "assets/finishes.h"
#include "assets/forms.h"
#include "assets/library.h"
#include "physics/physics.h"

#define RW_MAX_PIECES 4096

typedef enum rw_motion {
    RW_MOTION_STATIC,
    RW_MOTION_KINEMATIC,
    RW_MOTION_DYNAMIC,
    RW_MOTION_COUNT
} rw_motion;

typedef enum rw_piece_flag {
    RW_PIECE_SOLID = 1,
    RW_PIECE_SEEN_FROM_ABOVE = 2,
    RW_PIECE_SEEN_FROM_BELOW = 4 // alone, it makes a ceiling that cameras above look through
} rw_piece_flag;

// One shape of a body, in the body's frame.
typedef struct rw_piece {
    rw_plain_shape shape;
    rw_color color; // unless it is a mesh that has its own
    uint8_t flags;
    uint32_t asset[2];   // the digest of a hull or a mesh, low word first; or zeros
    int32_t finish;      // an rw_finish, for one that has no texture
    uint32_t texture[2]; // the digest of one, likewise. `color` multiplies it.
    float texture_size;  // the metres after which either repeats; 0 is the finish's own, or 1
    int32_t form;        // an rw_form, for a primitive
} rw_piece;

static inline uint64_t rw_digest_in(const uint32_t words[2]) {
    return (uint64_t)words[1] << 32U | words[0];
}

// A colour for every piece of a body, in place of their own.
typedef struct rw_paint {
    rw_color color;
    uint8_t applied;
} rw_paint;

typedef struct rw_body_def {
    int32_t motion; // an rw_motion
    rw_pose pose;
    float mass;
    rw_material material;
    int32_t asleep;
    rw_inertial inertial;
} rw_body_def;

typedef struct rw_body {
    rw_id id;
    rw_motion motion;
    float mass;
    rw_material material;
    rw_inertial inertial;
    char *name, *category;
    rw_piece *pieces;
    rw_shape *shapes; // those of the pieces, with their assets
    int piece_count;
    rw_library assets;
    float radius;         // of a ball about its origin that holds every piece
    uint64_t fingerprint; // of all that it was made with, but for its colours and its place
    rw_collider *collider;
    rw_paint paint;
    uint64_t journaled; // a digest of the pose and velocity that a journal last wrote for it
    rw_id holder;       // of it, or of its container; or 0

    // While a container is held, it heads a list of the bodies that travel in it.
    struct rw_body *container; // NULL unless it is one of those
    struct rw_body *next_carried;
    rw_pose packed; // in the container's frame
} rw_body;

static inline bool rw_is_in_hand(const rw_body *body) {
    return body->holder != 0 && body->container == NULL;
}

static inline rw_color rw_piece_color(const rw_body *body, const rw_piece *piece) {
    return body->paint.applied ? body->paint.color : piece->color;
}

// Only a primitive passes.
bool rw_check_shape(const rw_shape *shape, rw_error *error);

// Checks its input, and copies it. The library has the pieces' assets, and may be NULL if none has
// one.
rw_body *rw_body_create(rw_physics *physics, rw_id id, const rw_body_def *def,
                        const rw_piece *pieces, int piece_count, const rw_library *library,
                        const char *name, const char *category, rw_error *error);

// Frees all but the collider, which belongs to the physics.
void rw_body_free(rw_body *body);

// Of every piece, solid or not, were the body at `pose`.
rw_bounds rw_body_bounds(const rw_body *body, rw_pose pose);

static inline rw_bounds rw_body_bounds_now(const rw_body *body) {
    return rw_body_bounds(body, rw_collider_pose(body->collider));
}

#endif
