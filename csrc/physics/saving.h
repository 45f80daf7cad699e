// All that the physics carries from one step to the next, as plain records.
#ifndef RW_PHYSICS_SAVING_H
#define RW_PHYSICS_SAVING_H

#include "physics/physics.h"

#ifdef __cplusplus
extern "C" {
#endif

#define RW_MAX_CONTACT_POINTS 4

typedef struct rw_collider_state {
    rw_pose pose;
    rw_twist velocity;
    rw_vec3 force, torque;
    float still_time, thrown_time;
    rw_id thrower;
    int32_t awake, inert;
} rw_collider_state;

// The impulses that start the next solve of an upright collider's rows.
typedef struct rw_rows_state {
    int32_t count;
    float impulses[RW_MAX_ROWS];
} rw_rows_state;

// The same for the points of a contact between two shapes.
typedef struct rw_contact_state {
    rw_id ids[2];
    int32_t members[2], shapes[2];
    int32_t count;
    rw_vec3 anchors[RW_MAX_CONTACT_POINTS], frictions[RW_MAX_CONTACT_POINTS];
    float impulses[RW_MAX_CONTACT_POINTS];
} rw_contact_state;

typedef void rw_contact_saver(void *context, const rw_contact_state *contact);

rw_collider_state rw_collider_save(const rw_collider *collider);
// Zeros, for a collider that is not upright.
rw_rows_state rw_collider_save_rows(const rw_collider *collider);
void rw_physics_save_contacts(const rw_physics *physics, rw_contact_saver *save, void *context);

// Begins a restore, which must go on to load every collider. If it fails, nothing has changed.
bool rw_physics_load_contacts(rw_physics *physics, const rw_contact_state *contacts, size_t count,
                              rw_error *error);
// A static collider cannot be awake. `holder` is 0 unless it is a dynamic body that is held.
void rw_collider_load(rw_collider *collider, const rw_collider_state *state, rw_id holder);
void rw_collider_load_rows(rw_collider *collider, const rw_rows_state *state);

// Whether every collider that moves has a finite pose and velocity.
bool rw_physics_is_finite(const rw_physics *physics);

#ifdef __cplusplus
}
#endif

#endif
