// How a wheelchair meets the ground.
//
// The chair is one rigid body that floats just clear of the floor and can be turned only about
// its own up axis, so it never tips. Four rays set its height, pitch and roll. Its wheels are rows
// in the solver: limits on a row's force are the motor, the brake, rolling resistance and grip.
#ifndef RW_REPLICANT_WHEELCHAIR_H
#define RW_REPLICANT_WHEELCHAIR_H

#include "replicant/replicant.h"

static inline float rw_wheel_radius(const rw_physique *physique, int wheel) {
    return wheel < RW_SIDE_COUNT ? physique->def.chair.wheel_radius : RW_CASTER_RADIUS;
}

// How fast a rear wheel's hub moves forward, in m/s.
static inline float rw_wheel_speed(const rw_replicant *chair, int side) {
    rw_vec3 offset = rw_rotate(chair->base.rotation, chair->physique.wheels[side]);
    return rw_dot(rw_twist_at(chair->velocity, offset), rw_quat_axes(chair->base.rotation).x);
}

// The same, were the base to have this velocity.
static inline float rw_wheel_speed_for(const rw_physique *physique, int side, rw_planar velocity) {
    return velocity.forward - velocity.turn * physique->wheels[side].y;
}

// About the middle of the axle, which is what a chair turns about.
static inline float rw_axle_inertia(const rw_physique *physique) {
    float offset = physique->centre_of_mass.x;
    return physique->inertia + physique->def.chair.mass * offset * offset;
}

// Finds the ground afresh, for a chair that has just been put somewhere.
void rw_chair_reset(rw_replicant *chair);

// Likewise after a displacement, and turns its velocity with it.
void rw_chair_displaced(rw_replicant *chair, float turn);

// Before the physics: sets the rows.
void rw_chair_drive(rw_replicant *chair, const rw_control *control);

// After the physics: takes the new pose and rests it on the ground.
void rw_chair_follow_ground(rw_replicant *chair);

// What its motors put into the wheels in the latest step, in joules. Braking gives nothing back.
float rw_chair_work(const rw_replicant *chair);

// How a chair near `base` would rest.
rw_pose rw_chair_settle(const rw_replicant *chair, rw_pose base);

#endif
