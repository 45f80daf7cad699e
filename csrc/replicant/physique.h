// All that is fixed about a replicant: its measurements, its shapes and its limits.
#ifndef RW_REPLICANT_PHYSIQUE_H
#define RW_REPLICANT_PHYSIQUE_H

#include "assets/library.h"
#include "base/error.h"
#include "base/shape.h"
#include "ik/hand.h"
#include "ik/solver.h"
#include "replicant/appearance.h"

// A side has a part for each of its bones but the toes.
#define RW_SIDE_PART_COUNT RW_TOES

// NOLINTNEXTLINE(cert-int09-c): the gap holds the sided parts, which rw_part_of numbers
typedef enum rw_part {
    RW_PART_HEAD,
    RW_PART_CHEST,
    RW_PART_ABDOMEN,
    RW_PART_HIPS,
    RW_PART_FIRST_SIDED, // as with bones: the left side's, then the right side's
    RW_PART_FRAME = RW_PART_FIRST_SIDED + RW_SIDE_COUNT * RW_SIDE_PART_COUNT,
    RW_PART_FOOTREST,
    RW_PART_LEFT_WHEEL,
    RW_PART_RIGHT_WHEEL,
    RW_PART_COUNT
} rw_part;

// The parts before the frame are the person's.
#define RW_PERSON_PART_COUNT RW_PART_FRAME
#define RW_MAX_PART_SHAPES 26
#define RW_MAX_HULL_SHAPES 20

static inline int rw_part_of(int side, int bone) {
    return RW_PART_FIRST_SIDED + side * RW_SIDE_PART_COUNT + bone;
}

// The side that an upper arm, lower arm or hand is on; -1 for any other part.
int rw_part_arm(int part);

// Whether it is a lower leg or a foot.
bool rw_part_is_below_knee(int part);

// The bone that carries one of the person's parts.
static inline int rw_part_bone(int part) {
    int sided = part - RW_PART_FIRST_SIDED;
    if (sided >= 0) {
        return rw_bone_of(sided / RW_SIDE_PART_COUNT, sided % RW_SIDE_PART_COUNT);
    }
    return part == RW_PART_HEAD      ? RW_BONE_HEAD
           : part == RW_PART_CHEST   ? RW_BONE_CHEST
           : part == RW_PART_ABDOMEN ? RW_BONE_SPINE
                                     : RW_BONE_HIPS;
}

const char *rw_part_name(int part);

typedef struct rw_chair_def {
    float width, length; // overall, with the rider's feet
    float wheel_radius, seat_height;
    float mass;                  // with the rider
    float max_torque, max_brake; // N m on each wheel
} rw_chair_def;

// Limits on what the person can do. Infinity is no limit.
typedef struct rw_ability {
    float max_lift;  // kilograms, in both hands together and with what they contain
    float max_reach; // metres to the wrist, from where the shoulder is with the trunk upright
    int32_t usable_arms[RW_SIDE_COUNT];
} rw_ability;

typedef struct rw_physique_def {
    int32_t has_wheels;
    int32_t solid; // whether kinematic bodies block the hands, and a walker
    float height;  // of the person, standing
    float max_speed;
    rw_ability ability;
    rw_chair_def chair; // read only with wheels
    rw_color color;     // of the shirt
    uint8_t spare;      // zero: a stored struct has no padding
    rw_appearance appearance;
    uint32_t avatar[2]; // the digest of its asset, low word first; or zeros
} rw_physique_def;

// Where a chair meets the ground: rear left, rear right, then the casters likewise.
#define RW_WHEEL_COUNT 4
#define RW_CASTER_RADIUS 0.065f
#define RW_CASTER_TRAIL 0.035f // of its axle behind its pivot
#define RW_PUSH_RIM 0.87f      // its radius, over the wheel's
#define RW_FOOTREST_HEIGHT 0.08f

// A capsule from its bone's joint, in the T-pose.
typedef struct rw_capsule_spec {
    rw_vec3 from, to;
    float radius;
} rw_capsule_spec;

// Sizes, each over that of the usual person at the reference height. Only an avatar's differ from
// the physique's `scale`.
typedef struct rw_proportions {
    float arm, hand;
    float span;  // from wrist to wrist
    float leg;   // the height of the hips
    float width; // of the shoulders or the trunk
    float belly; // how far the trunk stands out in front
    // With the person seated: from the hips' joint to the seat and to the backrest, and the thighs'
    // thickness and spread.
    float seat, back, thigh, stance;
    float foot, ankle;
    float hang; // in metres: how much further out than usual a hand must hang to clear the hips
} rw_proportions;

typedef struct rw_avatar rw_avatar;

typedef struct rw_physique {
    rw_physique_def def;
    rw_avatar *avatar; // or NULL
    // The height of the usual person whose head joint is as high, so that a hat adds nothing.
    float stature;
    float scale; // that over RW_REFERENCE_HEIGHT
    rw_proportions sizes;
    rw_skeleton skeleton;
    rw_ik_rig rig;
    rw_ik_options ik;

    // What the replicant feels with. Shape i < RW_PERSON_PART_COUNT is part i, in its bone's
    // frame; the rest are the chair's, in the replicant's frame.
    rw_shape shapes[RW_MAX_PART_SHAPES];
    rw_part shape_parts[RW_MAX_PART_SHAPES];
    int shape_count;

    // What the base moves with, in the replicant's frame. It stays clear of the ground, except
    // for the first `skirt_count` shapes, which only push things and meet other replicants.
    rw_shape hull[RW_MAX_HULL_SHAPES];
    int hull_count, skirt_count;

    float step_height, slope; // the most that is still ground; slope is in radians
    float max_turn_rate;

    // A chair's: its wheels on the ground, and its rider's seat.
    rw_vec3 wheels[RW_WHEEL_COUNT];
    rw_vec3 seated_hips, seated_ankles[RW_SIDE_COUNT];
    rw_vec3 centre_of_mass;
    float inertia;
} rw_physique;

// Checks the definition. The library has its avatar, if it names one. It must be freed even if
// this fails.
bool rw_physique_init(rw_physique *physique, const rw_physique_def *def, const rw_library *library,
                      rw_error *error);
void rw_physique_free(rw_physique *physique);

rw_hand_rig rw_physique_hand(const rw_physique *physique, int side);

// A view of its avatar's asset, or of nothing. It is not to be changed or freed.
rw_library rw_physique_assets(const rw_physique *physique);

// The middle of one of the chair's parts, in the replicant's frame.
rw_vec3 rw_chair_part_position(const rw_physique *physique, int part);

#endif
