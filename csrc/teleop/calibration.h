// How a person in their play area is fitted to a replicant.
#ifndef RW_TELEOP_CALIBRATION_H
#define RW_TELEOP_CALIBRATION_H

#include "replicant/physique.h"
#include "teleop/tracked.h"

typedef struct rw_calibration {
    float height, arm_span; // the person's: standing, and from fingertip to fingertip
    int32_t seated;
    int32_t centred; // the next two have been set
    rw_vec3 origin;  // the point of the play area that is at the replicant's origin
    float facing;    // the heading in the play area that is the replicant's forward
} rw_calibration;

// A person of the replicant's own size, seated if it is.
rw_calibration rw_calibration_default(const rw_physique *physique);

// Takes `height` and `arm_span` as given, or where they are 0 measures them from `tracked`, which
// may be NULL. A span is measured only from arms that are held out to the sides. A span alone is
// also the height. A height alone has a replicant's arms, which leaves the hands where they are
// tracked. With neither, it keeps what it had.
bool rw_calibrate(rw_calibration *calibration, const rw_tracked *tracked, float height,
                  float arm_span, bool seated, rw_error *error);

bool rw_calibration_check(const rw_calibration *calibration, rw_error *error);

// Makes this pose of the eyes the replicant's upright one, looking ahead. The floor stays the floor
// if both stand.
void rw_recentre(rw_calibration *calibration, const rw_physique *physique, rw_pose eyes);

// Metres in the world for each in the play area.
static inline float rw_world_scale(const rw_calibration *calibration, const rw_physique *physique) {
    return physique->stature / calibration->height;
}

// The pose of the joint at the top of the person's neck, given that of their eyes.
rw_pose rw_head_joint(const rw_calibration *calibration, rw_pose eyes);

// Where that joint and the eyes are in an upright replicant's frame.
rw_vec3 rw_upright_head(const rw_physique *physique);
rw_vec3 rw_upright_eyes(const rw_physique *physique);

// These go from the play area to the replicant's frame.
rw_vec3 rw_direction_to_body(const rw_calibration *calibration, rw_vec3 direction);
rw_pose rw_pose_to_body(const rw_calibration *calibration, const rw_physique *physique,
                        rw_pose pose);

// Hands are scaled about the shoulders, so that an arm at full stretch stays at full stretch.
rw_pose rw_wrist_to_body(const rw_calibration *calibration, const rw_physique *physique,
                         rw_pose eyes, rw_pose wrist);
rw_vec3 rw_hand_velocity_to_body(const rw_calibration *calibration, const rw_physique *physique,
                                 rw_vec3 velocity);

// Moves the origin by a shift that is given in the replicant's frame.
void rw_shift_origin(rw_calibration *calibration, const rw_physique *physique, rw_vec3 shift);

#endif
