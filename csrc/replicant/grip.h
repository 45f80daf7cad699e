// Taking hold of bodies, and letting go.
#ifndef RW_REPLICANT_GRIP_H
#define RW_REPLICANT_GRIP_H

#include "replicant/replicant.h"

// A hand takes what is within this distance of the middle of its palm, in metres.
#define RW_GRASP_DISTANCE 0.15f

typedef enum rw_grasp_verdict {
    RW_GRASP_POSSIBLE,
    RW_GRASP_IMMOVABLE,
    RW_GRASP_JOINTED, // it cannot be lifted
    RW_GRASP_TAKEN,
    RW_GRASP_UNUSABLE_ARM,
    RW_GRASP_TOO_HEAVY,
    RW_GRASP_TOO_FAR,
    RW_GRASP_WALLED_OFF
} rw_grasp_verdict;

// Whether so many kilograms are within its `max_lift`, allowing for rounding.
bool rw_can_lift(const rw_replicant *replicant, float mass);

// What it would hold in all if it took this body too, in kilograms.
float rw_burden_with(const rw_replicant *replicant, const rw_body *body);

// Whether the hand could take the body, were it near enough and not in another hand.
rw_grasp_verdict rw_lifting_verdict_on(const rw_replicant *replicant, int side,
                                       const rw_body *body);

// A body on a joint passes, as a handle. `distance` is set from the palm to the body, if it is free
// to be moved.
rw_grasp_verdict rw_grasp_verdict_on(const rw_replicant *replicant, int side, const rw_body *body,
                                     float *distance);

void rw_grips_update(rw_replicant *replicant, const rw_control *control);

// Does nothing for an empty hand. The body keeps the hand's velocity.
void rw_grip_release(rw_replicant *replicant, int side);

// The point in the world from which a grasp is measured.
static inline rw_shape rw_palm_of(const rw_replicant *replicant, int side) {
    return rw_sphere(replicant->shapes[rw_part_of(side, RW_HAND)].pose.position, 0.0f);
}

#endif
