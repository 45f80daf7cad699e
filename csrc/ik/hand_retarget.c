// Retargeting. The palms' frames are matched, each bone is aimed as the tracked one is, and then
// damped Gauss-Newton steps trade those directions against the fingertips' places and pinches.
#include "ik/hand_parts.h"

#include "ik/turns.h"

// All are always run, because stopping early would make the hand jump between nearby poses.
#define ITERATIONS 10
#define LIMIT_PASSES 2

// Misses are in metres on a hand of the reference size. A bone's is how far its end is swung, and
// has a weight of one.
#define TIP_WEIGHT 0.25f
#define PINCH_WEIGHT 80.0f
#define HUBER_MISS 0.02f // a fingertip that misses by more pulls no harder

// The share of a pinch's weight that its direction has: all of it at first, so that the finger
// comes to the right side of the thumb, and less each round.
#define GUIDANCE_DECAY 0.7f
#define LEAST_GUIDANCE 0.15f

// In square metres per square radian. Spreading hardly moves a curled finger's bones, so without a
// weight of its own, fingers would cross.
#define SPREAD_WEIGHT 4e-3f
#define DAMPING 1e-3f

// In radians. A straight finger that cannot reach would otherwise swing past straight and back.
#define LONGEST_STEP 0.25f

// A pinch keeps its gap in metres on hands within this factor of the tracked one's size. On a
// doll's or a giant's, it is scaled.
#define PINCH_SIZE_RANGE 1.5f

// Tracked joints further than this from their wrist are not in metres.
#define LONGEST_HAND 1.0f

#define UNKNOWNS (RW_FINGER_COUNT * RW_FINGER_ANGLES)

// What one finger should do, in the rig's frame.
typedef struct aim {
    rw_axes mount;
    rw_vec3 directions[RW_FINGER_BONES];
    float spread; // into the plane of those directions
    rw_vec3 tip;
    rw_vec3 pinch; // from the thumb's tip to its own
    float pinch_weight;
} aim;

// A posed finger, and how its tip moves with each angle.
typedef struct linear_finger {
    rw_finger_chain chain;
    rw_vec3 tip_rates[RW_FINGER_ANGLES];
} linear_finger;

// matrix * step = pull. Only the lower triangle is kept.
typedef struct equations {
    float matrix[UNKNOWNS][UNKNOWNS];
    float pull[UNKNOWNS];
} equations;

// Fingers are tied only to the thumb. With it last, factoring leaves the zeros between them alone.
static int first_unknown(int finger) {
    return (RW_FINGER_COUNT - 1 - finger) * RW_FINGER_ANGLES;
}

static int first_column(int row) {
    return row >= first_unknown(RW_THUMB) ? 0 : row - row % RW_FINGER_ANGLES;
}

// The tracked joints from their wrist, as a left hand's. False if they cannot be a hand.
static bool read_joints(int side, const rw_pose tracked[RW_HAND_JOINT_COUNT],
                        rw_vec3 points[RW_FINGER_COUNT][RW_FINGER_BONES + 1]) {
    bool near = true;
    for (int finger = 0; finger < RW_FINGER_COUNT; finger++) {
        for (int joint = 0; joint <= RW_FINGER_BONES; joint++) {
            rw_vec3 point = rw_sub(tracked[rw_knuckle_joint(finger) + joint].position,
                                   tracked[RW_HAND_JOINT_WRIST].position);
            near &= rw_dot(point, point) <= LONGEST_HAND * LONGEST_HAND;
            points[finger][joint] = rw_mirror(point, side);
        }
    }
    return near;
}

// Returns the rig's finger's length from the wrist, over the tracked one's. Scaling each finger by
// its own keeps a straight one straight on a hand of other proportions.
static float aim_finger(const rw_finger_rig *rig, const rw_vec3 points[], aim *target) {
    float own = rw_length(rig->knuckle), tracked = rw_length(points[0]);
    rw_vec3 direction = target->mount.y;
    for (int bone = 0; bone < RW_FINGER_BONES; bone++) {
        rw_vec3 span = rw_sub(points[bone + 1], points[bone]);
        direction = target->directions[bone] = rw_normalize_or(span, direction);
        own += rig->lengths[bone];
        tracked += rw_length(span);
    }
    float ratio = own / rw_max(tracked, 1e-6f);
    target->tip = rw_scale(points[RW_FINGER_BONES], ratio);
    return ratio;
}

static void aim_fingers(const rw_hand_rig *rig, rw_quat palm,
                        rw_vec3 points[RW_FINGER_COUNT][RW_FINGER_BONES + 1], aim aims[]) {
    for (int finger = 0; finger < RW_FINGER_COUNT; finger++) {
        for (int joint = 0; joint <= RW_FINGER_BONES; joint++) {
            points[finger][joint] = rw_unrotate(palm, points[finger][joint]);
        }
        aim *target = &aims[finger];
        target->mount = rw_finger_mount(finger);
        float ratio = aim_finger(&rig->fingers[finger], points[finger], target);
        rw_vec3 gap = rw_sub(points[finger][RW_FINGER_BONES], points[RW_THUMB][RW_FINGER_BONES]);
        target->pinch =
            rw_scale(gap, ratio / rw_clamp(ratio, 1.0f / PINCH_SIZE_RANGE, PINCH_SIZE_RANGE));
        // With no memory there is no latch, so a pinch fades in. The power spreads its pull, which
        // is soon overwhelming, over the whole fade.
        float closed =
            rw_ik_saturate((RW_PINCH_OPEN - rw_length(gap)) / (RW_PINCH_OPEN - RW_PINCH_CLOSED));
        bool can_pinch = finger != RW_THUMB && !rig->fingers[finger].is_stand_in &&
                         !rig->fingers[RW_THUMB].is_stand_in;
        target->pinch_weight = can_pinch ? PINCH_WEIGHT * closed * closed * closed * closed : 0.0f;
    }
}

// Spreads the finger into the plane that its tracked bones are nearest to, and bends it along them.
static void follow_directions(const rw_finger_rig *rig, const aim *target,
                              float angles[RW_FINGER_ANGLES]) {
    const rw_axes *mount = &target->mount;
    float mixed = 0.0f, excess = 0.0f;
    for (int bone = 0; bone < RW_FINGER_BONES; bone++) {
        float x = rw_dot(target->directions[bone], mount->x);
        float y = rw_dot(target->directions[bone], mount->y);
        mixed += 2.0f * x * y;
        excess += y * y - x * x;
    }
    // A finger that points along the axis of its spread has no plane, and is eased to no spread.
    excess += rw_max(0.15f - rw_hypot(mixed, excess), 0.0f);
    angles[0] = rw_clamp(0.5f * rw_atan2(mixed, excess), rig->least[0], rig->most[0]);
    rw_vec3 along =
        rw_add_scaled(rw_scale(mount->y, rw_cos(angles[0])), mount->x, rw_sin(angles[0]));
    float bent = 0.0f;
    for (int bone = 0; bone < RW_FINGER_BONES; bone++) {
        rw_vec3 direction = target->directions[bone];
        float least = rig->least[1 + bone], most = rig->most[1 + bone];
        float middle = 0.5f * (least + most);
        float whole = rw_atan2(-rw_dot(direction, mount->z), rw_dot(direction, along));
        angles[1 + bone] = rw_clamp(middle + rw_wrap_angle(whole - bent - middle), least, most);
        bent += angles[1 + bone];
    }
}

// Asks that a point, which moves at `rates` with a finger's angles, move by `wanted`.
static void add_wish(equations *system, int finger, const rw_vec3 rates[RW_FINGER_ANGLES],
                     rw_vec3 wanted, float weight) {
    int first = first_unknown(finger);
    for (int row = 0; row < RW_FINGER_ANGLES; row++) {
        system->pull[first + row] += weight * rw_dot(rates[row], wanted);
        for (int column = 0; column <= row; column++) {
            system->matrix[first + row][first + column] +=
                weight * rw_dot(rates[row], rates[column]);
        }
    }
}

static void add_finger(equations *system, const rw_hand_rig *rig, int finger, const aim *target,
                       linear_finger *posed) {
    const rw_finger_chain *chain = &posed->chain;
    float unit = 1.0f / rig->scale;
    for (int bone = 0; bone < RW_FINGER_BONES; bone++) {
        float length = unit * rig->fingers[finger].lengths[bone];
        rw_vec3 span = rw_scale(chain->directions[bone], length);
        rw_vec3 rates[RW_FINGER_ANGLES] = {rw_cross(span, target->mount.z)};
        for (int joint = 0; joint <= bone; joint++) {
            rates[1 + joint] = rw_cross(span, chain->hinge);
        }
        add_wish(system, finger, rates, rw_sub(rw_scale(target->directions[bone], length), span),
                 1.0f);
        for (int angle = 0; angle < RW_FINGER_ANGLES; angle++) {
            posed->tip_rates[angle] = rw_add(posed->tip_rates[angle], rates[angle]);
        }
    }
    rw_vec3 miss = rw_scale(rw_sub(target->tip, chain->points[RW_FINGER_BONES]), unit);
    add_wish(system, finger, posed->tip_rates, miss,
             TIP_WEIGHT * HUBER_MISS / rw_max(rw_length(miss), HUBER_MISS));
}

// Shrinks the part of a vector that is at right angles to a unit axis.
static rw_vec3 narrow(rw_vec3 vector, rw_vec3 axis, float factor) {
    return rw_lerp(rw_scale(axis, rw_dot(vector, axis)), vector, factor);
}

// The gap's length counts in full. Its direction counts for little, but without it the tips of
// several pinching fingers would snap from one side of the thumb to another.
static void add_pinch(equations *system, const rw_hand_rig *rig, int finger, const aim *target,
                      const linear_finger posed[RW_FINGER_COUNT], float guidance) {
    const linear_finger *thumb = &posed[RW_THUMB], *other = &posed[finger];
    rw_vec3 gap =
        rw_sub(other->chain.points[RW_FINGER_BONES], thumb->chain.points[RW_FINGER_BONES]);
    rw_vec3 axis = rw_normalize_or(gap, (rw_vec3){0});
    float length = rw_max(rw_length(gap), 1e-9f), excess = length - rw_length(target->pinch);
    // Sliding sideways widens a gap too, which matters as far as it is already too wide.
    float sliding = sqrtf(rw_ik_saturate(guidance + rw_max(excess, 0.0f) / length));
    rw_vec3 miss =
        rw_add_scaled(rw_scale(axis, -excess), rw_reject(target->pinch, axis), guidance / sliding);
    miss = rw_scale(miss, 1.0f / rig->scale);
    rw_vec3 thumb_rates[RW_FINGER_ANGLES], rates[RW_FINGER_ANGLES];
    for (int angle = 0; angle < RW_FINGER_ANGLES; angle++) {
        thumb_rates[angle] = narrow(rw_negate(thumb->tip_rates[angle]), axis, sliding);
        rates[angle] = narrow(other->tip_rates[angle], axis, sliding);
    }
    add_wish(system, finger, rates, miss, target->pinch_weight);
    add_wish(system, RW_THUMB, thumb_rates, miss, target->pinch_weight);
    for (int row = 0; row < RW_FINGER_ANGLES; row++) {
        for (int column = 0; column < RW_FINGER_ANGLES; column++) {
            system->matrix[first_unknown(RW_THUMB) + row][first_unknown(finger) + column] +=
                target->pinch_weight * rw_dot(thumb_rates[row], rates[column]);
        }
    }
}

// By Cholesky's factors, in place.
static void solve(equations *system) {
    float (*matrix)[UNKNOWNS] = system->matrix;
    float *step = system->pull;
    for (int row = 0; row < UNKNOWNS; row++) {
        for (int column = first_column(row); column <= row; column++) {
            float rest = matrix[row][column];
            for (int inner = first_column(column); inner < column; inner++) {
                rest -= matrix[row][inner] * matrix[column][inner];
            }
            if (column < row) {
                matrix[row][column] = rest * matrix[column][column];
                step[row] -= matrix[row][column] * step[column];
            } else {
                matrix[row][row] = 1.0f / sqrtf(rw_max(rest, DAMPING)); // kept as its inverse
                step[row] *= matrix[row][row];
            }
        }
    }
    for (int row = UNKNOWNS - 1; row >= 0; row--) {
        step[row] *= matrix[row][row];
        for (int column = first_column(row); column < row; column++) {
            step[column] -= matrix[row][column] * step[row];
        }
    }
}

// An angle that a step would take past its limit is stiffened by the share of the step that it
// cannot take, and the others are solved again to make up for it.
static void stiffen_at_limits(equations *system, const rw_hand_rig *rig,
                              float angles[][RW_FINGER_ANGLES]) {
    equations trial = *system;
    solve(&trial);
    for (int finger = 0; finger < RW_FINGER_COUNT; finger++) {
        const rw_finger_rig *limits = &rig->fingers[finger];
        for (int angle = 0; angle < RW_FINGER_ANGLES; angle++) {
            int row = first_unknown(finger) + angle;
            float now = angles[finger][angle], wished = now + trial.pull[row];
            float allowed = rw_clamp(wished, limits->least[angle], limits->most[angle]);
            float stiffness = 10.0f * fabsf(wished - allowed) * system->matrix[row][row] /
                              (fabsf(allowed - now) + 1e-3f);
            system->matrix[row][row] += stiffness;
            system->pull[row] += stiffness * (allowed - now);
        }
    }
}

static void improve(const rw_hand_rig *rig, const aim aims[], float guidance,
                    float angles[][RW_FINGER_ANGLES]) {
    equations system = {0};
    linear_finger posed[RW_FINGER_COUNT] = {0};
    for (int row = 0; row < UNKNOWNS; row++) {
        system.matrix[row][row] = DAMPING;
    }
    for (int finger = 0; finger < RW_FINGER_COUNT; finger++) {
        rw_finger_pose(&rig->fingers[finger], &aims[finger].mount, angles[finger],
                       &posed[finger].chain);
        add_finger(&system, rig, finger, &aims[finger], &posed[finger]);
        int row = first_unknown(finger);
        system.matrix[row][row] += SPREAD_WEIGHT;
        system.pull[row] += SPREAD_WEIGHT * (aims[finger].spread - angles[finger][0]);
        if (aims[finger].pinch_weight > 0.0f) {
            add_pinch(&system, rig, finger, &aims[finger], posed, guidance);
        }
    }
    for (int pass = 0; pass < LIMIT_PASSES; pass++) {
        stiffen_at_limits(&system, rig, angles);
    }
    solve(&system);
    for (int finger = 0; finger < RW_FINGER_COUNT; finger++) {
        const rw_finger_rig *limits = &rig->fingers[finger];
        for (int angle = 0; angle < RW_FINGER_ANGLES; angle++) {
            float step =
                rw_clamp(system.pull[first_unknown(finger) + angle], -LONGEST_STEP, LONGEST_STEP);
            angles[finger][angle] =
                rw_clamp(angles[finger][angle] + step, limits->least[angle], limits->most[angle]);
        }
    }
}

bool rw_hand_retarget(const rw_hand_rig *rig, const rw_pose tracked[RW_HAND_JOINT_COUNT],
                      float fingers[][RW_FINGER_ANGLES], rw_pose *wrist) {
    rw_vec3 points[RW_FINGER_COUNT][RW_FINGER_BONES + 1];
    rw_quat seen, resting;
    if (!read_joints(rig->side, tracked, points) ||
        !rw_palm_frame(points[RW_INDEX_FINGER][0], points[RW_LITTLE_FINGER][0], &seen) ||
        !rw_palm_frame(rig->fingers[RW_INDEX_FINGER].knuckle,
                       rig->fingers[RW_LITTLE_FINGER].knuckle, &resting)) {
        return false;
    }
    rw_quat palm = rw_quat_normalize(rw_quat_multiply(seen, rw_quat_inverse(resting)));
    aim aims[RW_FINGER_COUNT];
    aim_fingers(rig, palm, points, aims);
    for (int finger = 0; finger < RW_FINGER_COUNT; finger++) {
        follow_directions(&rig->fingers[finger], &aims[finger], fingers[finger]);
        aims[finger].spread = fingers[finger][0];
    }
    float guidance = 1.0f;
    for (int iteration = 0; iteration < ITERATIONS; iteration++) {
        improve(rig, aims, guidance, fingers);
        guidance = rw_max(GUIDANCE_DECAY * guidance, LEAST_GUIDANCE);
    }
    for (int finger = 0; finger < RW_FINGER_COUNT; finger++) {
        for (int angle = 0; angle < RW_FINGER_ANGLES; angle++) {
            fingers[finger][angle] -= rw_finger_rest(finger)[angle];
        }
    }
    float sign = rw_side_sign(rig->side);
    *wrist = rw_make_pose(tracked[RW_HAND_JOINT_WRIST].position,
                          rw_q4(sign * palm.x, palm.y, sign * palm.z, palm.w));
    return true;
}
