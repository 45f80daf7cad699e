// A person who walks or uses a wheelchair. It does what its control record says, and no more.
#ifndef RW_REPLICANT_REPLICANT_H
#define RW_REPLICANT_REPLICANT_H

#include <string.h>

#include "replicant/control.h"
#include "replicant/gait_state.h"
#include "replicant/physique.h"
#include "replicant/poise.h"
#include "scene/scene.h"

#define RW_MAX_TOUCHES 256

typedef struct rw_replicant_def {
    rw_physique_def physique;
    rw_vec3 position; // on the floor: between the feet, or between the rear wheels
    float heading;
    int32_t anywhere; // the place need not be free, as when its state is about to be restored
} rw_replicant_def;

// What a ray found under a foot or wheel.
typedef struct rw_footing {
    int32_t found;
    rw_vec3 point, normal;
    rw_material material;
} rw_footing;

typedef struct rw_wheel {
    rw_footing footing;
    float climb;           // the height that it has yet to roll up a threshold
    float climb_direction; // 1 if it met that going forwards, -1 in reverse
    float spin;            // how far it has turned about its axle
    float swivel;          // a caster's heading, in the chair's frame
} rw_wheel;

typedef struct rw_chair_state {
    rw_wheel wheels[RW_WHEEL_COUNT];
    float clearance; // above the ground; infinite where there is none
} rw_chair_state;

typedef struct rw_grip {
    rw_body *load;  // or NULL
    rw_pose offset; // of the load, in the hand's frame
    float reach;    // from the wrist, of the furthest point of the load and its contents
    bool was_closed;
} rw_grip;

// A hand's hold on a body that moves on a joint. Its points are the palm's, in that body's frame.
typedef struct rw_handle {
    rw_id body;    // or 0
    rw_vec3 taken; // where it took hold
    rw_vec3 seat;  // the handle that it goes to
    rw_vec3 palm;  // where it is now
} rw_handle;

// A part, and something that it touches or overlaps.
typedef struct rw_touch {
    rw_part part;
    rw_id id;
    float distance; // negative for an overlap
    // The cosine between the way that the part is being driven and the way into the thing, or 0.
    float pressing;
    bool resists; // false if the part passes through it
} rw_touch;

typedef struct rw_touches {
    rw_touch items[RW_MAX_TOUCHES];
    int count;
} rw_touches;

typedef struct rw_replicant {
    rw_id id;
    char *name;
    rw_scene *scene;
    rw_physique physique;
    uint64_t fingerprint; // of its name and measurements
    rw_control *control;  // what drivers write
    rw_control pending;   // a checked copy of it, as a step begins
    rw_control command;   // the copy that the latest step obeyed
    rw_collider *hull;
    rw_collider *arm_colliders[RW_SIDE_COUNT][3];

    rw_pose base;
    float heading;
    rw_twist velocity; // of the base's origin
    rw_chair_state chair;
    rw_gait gait;
    rw_poise poise;
    rw_posture posture; // in the replicant's frame
    rw_grip grips[RW_SIDE_COUNT];
    rw_handle handles[RW_SIDE_COUNT]; // a hand has a load or a handle, never both

    // These follow from the fields above, and from what is around.
    rw_shape shapes[RW_MAX_PART_SHAPES]; // the physique's, in the world
    rw_touches touches;
    bool touches_are_stale;
} rw_replicant;

// The replicants of a world, in order of id.
typedef struct rw_crowd {
    rw_replicant **items;
    int count, capacity;
} rw_crowd;

// Its place in the crowd, or -1.
int rw_crowd_find(const rw_crowd *crowd, rw_id id);

static inline bool rw_has_wheels(const rw_replicant *replicant) {
    return replicant->physique.def.has_wheels != 0;
}

static inline bool rw_can_use_arm(const rw_replicant *replicant, int side) {
    return replicant->physique.def.ability.usable_arms[side] != 0;
}

// In the replicant's frame.
static inline rw_pose rw_wrist(const rw_replicant *replicant, int side) {
    return replicant->posture.bones[rw_bone_of(side, RW_HAND)];
}

static inline bool rw_replicant_check_control(const rw_replicant *replicant,
                                              const rw_control *control, rw_error *error) {
    // Most records are the one that the latest step obeyed, which is valid.
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): other bytes only lead to the check
    return memcmp(control, &replicant->command, sizeof *control) == 0 ||
           rw_control_check(control, rw_has_wheels(replicant), replicant->scene->clip_count, error);
}

// Checks its input, and refuses a place inside something that blocks it. The library has its
// avatar, and may be NULL without one.
rw_replicant *rw_replicant_create(rw_scene *scene, const rw_replicant_def *def, const char *name,
                                  const rw_library *library, rw_error *error);

// Lets go of what it holds.
void rw_replicant_destroy(rw_replicant *replicant);

// Arrives still, with what it holds; limbs that have targets set off for them from rest. Refuses as
// rw_replicant_create does.
bool rw_replicant_teleport(rw_replicant *replicant, rw_vec3 position, float heading,
                           rw_error *error);

// Brings what follows from its state up to date, after that has been set from outside.
void rw_replicant_refresh(rw_replicant *replicant);

// Brings into the cache what the next step will read.
void rw_replicant_prefetch(const rw_replicant *replicant);

// The two halves of a step, before and after the physics. They obey `command`.
void rw_replicant_begin_step(rw_replicant *replicant);
void rw_replicant_end_step(rw_replicant *replicant);

// In the world. A person's part has the pose of its bone; a part that it lacks has the base's.
rw_pose rw_replicant_part_pose(const rw_replicant *replicant, int part);

#endif
