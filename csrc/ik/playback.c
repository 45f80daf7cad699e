#include "ik/playback.h"

#include "ik/smoothing.h"

_Static_assert((int)RW_CLIP_BONES == (int)RW_BONE_COUNT, "a clip holds every bone");

// How many seconds a loop takes to close the gap between its last frame and its first.
#define SEAM_TIME 0.3f

// A nearly straight knee must turn far to change the leg's length a little. Damping at this rate
// of change, in legs per radian, leaves a few millimetres of error where the knee would snap.
#define KNEE_DAMPING 0.03f
#define KNEE_ITERATIONS 3

// Two frames, and how far a phase lies from the first to the second.
typedef struct interval {
    const rw_clip_frame *before, *after;
    float fraction;
} interval;

static float clamp_phase(float phase) {
    return phase > 0.0f ? rw_min(phase, 1.0f) : 0.0f;
}

static interval interval_at(const rw_clip *clip, float phase) {
    int last = rw_clip_info(clip)->frame_count - 1;
    double place = (double)clamp_phase(phase) * last;
    int index = (int)place;
    const rw_clip_frame *before = rw_clip_frames(clip) + index;
    return (interval){before, index < last ? before + 1 : before, (float)(place - index)};
}

static float leg_length(const rw_skeleton *skeleton) {
    return 0.5f * (rw_limb_length(skeleton, rw_bone_of(RW_LEFT, RW_UPPER_LEG)) +
                   rw_limb_length(skeleton, rw_bone_of(RW_RIGHT, RW_UPPER_LEG)));
}

// In legs, from the origin of the clip's space.
static rw_root_motion root_at(const rw_clip *clip, float phase) {
    interval at = interval_at(clip, phase);
    rw_vec3 root =
        rw_lerp(rw_v3(at.before->root_x, at.before->root_y, at.before->root_heading),
                rw_v3(at.after->root_x, at.after->root_y, at.after->root_heading), at.fraction);
    return (rw_root_motion){rw_horizontal(root), root.z};
}

rw_pose rw_playback_root(const rw_clip *clip, const rw_skeleton *skeleton, float phase) {
    rw_root_motion root = root_at(clip, phase);
    return rw_make_pose(rw_scale(root.shift, leg_length(skeleton)),
                        rw_quat_from_heading(root.turn));
}

static rw_root_motion motion_between(const rw_clip *clip, float scale, float from, float to) {
    rw_root_motion start = root_at(clip, from), end = root_at(clip, to);
    rw_vec3 shift = rw_unrotate(rw_quat_from_heading(start.turn), rw_sub(end.shift, start.shift));
    return (rw_root_motion){rw_scale(shift, scale), end.turn - start.turn};
}

rw_root_motion rw_playback_motion(const rw_clip *clip, const rw_skeleton *skeleton, float from,
                                  float to) {
    float scale = leg_length(skeleton);
    if (clamp_phase(from) <= clamp_phase(to)) {
        return motion_between(clip, scale, from, to);
    }
    rw_root_motion first = motion_between(clip, scale, from, 1.0f);
    rw_root_motion second = motion_between(clip, scale, 0.0f, to);
    return (rw_root_motion){
        rw_add(first.shift, rw_rotate(rw_quat_from_heading(first.turn), second.shift)),
        first.turn + second.turn};
}

// Leaves the root at zero.
static void interpolate(interval at, rw_clip_frame *frame) {
    frame->root_x = frame->root_y = frame->root_heading = 0.0f;
    frame->pelvis = rw_lerp(at.before->pelvis, at.after->pelvis, at.fraction);
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        frame->ankles[side] = rw_lerp(at.before->ankles[side], at.after->ankles[side], at.fraction);
    }
    for (int bone = 0; bone < RW_BONE_COUNT; bone++) {
        frame->rotations[bone] =
            rw_quat_blend(at.before->rotations[bone], at.after->rotations[bone], at.fraction);
    }
}

// Adds the gap to the motion instead of fading to a still frame, which would slow the motion down.
static void close_seam(const rw_clip *clip, float phase, rw_clip_frame *frame) {
    float share = rw_min(SEAM_TIME / rw_clip_duration(clip), 0.5f);
    float progress = 1.0f - (1.0f - clamp_phase(phase)) / share;
    if (progress <= 0.0f) {
        return;
    }
    float weight = rw_ease(progress, 0.0f, 1.0f);
    const rw_clip_frame *first = rw_clip_frames(clip);
    const rw_clip_frame *last = first + rw_clip_info(clip)->frame_count - 1;
    frame->pelvis = rw_add_scaled(frame->pelvis, rw_sub(first->pelvis, last->pelvis), weight);
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        rw_vec3 gap = rw_sub(first->ankles[side], last->ankles[side]);
        frame->ankles[side] = rw_add_scaled(frame->ankles[side], gap, weight);
    }
    for (int bone = 0; bone < RW_BONE_COUNT; bone++) {
        rw_quat gap =
            rw_quat_multiply(first->rotations[bone], rw_quat_inverse(last->rotations[bone]));
        frame->rotations[bone] = rw_quat_multiply(rw_quat_blend(rw_quat_identity(), gap, weight),
                                                  frame->rotations[bone]);
    }
}

static rw_vec3 bone_vector(const rw_skeleton *skeleton, int bone) {
    return rw_sub(skeleton->joints[bone + 1], skeleton->joints[bone]);
}

// No rig's T-pose is exact. This makes its limb point as the clip's does all the same.
static void align_limb(const rw_skeleton *skeleton, int upper, rw_vec3 axis, rw_posture *posture) {
    for (int bone = upper; bone <= upper + 1; bone++) {
        rw_quat onto_axis =
            rw_quat_between(rw_normalize_or(bone_vector(skeleton, bone), axis), axis);
        posture->bones[bone].rotation = rw_quat_multiply(posture->bones[bone].rotation, onto_axis);
    }
}

// The performer's ankle, moved to suit this skeleton's hips and foot.
static rw_vec3 ankle_goal(const rw_clip *clip, const rw_skeleton *skeleton,
                          const rw_clip_frame *frame, int side) {
    int foot = rw_bone_of(side, RW_FOOT);
    float scale = leg_length(skeleton);
    rw_vec3 goal = rw_scale(frame->ankles[side], scale);
    goal.z += skeleton->joints[foot].z;
    rw_vec3 own = bone_vector(skeleton, foot), performers = rw_clip_info(clip)->feet[side];
    if (rw_length(own) == 0.0f || rw_length(performers) == 0.0f) {
        return goal; // A rig with no toes does not say how long its foot is.
    }
    // A heel that rises pivots about the toe joint, so a longer foot lifts its ankle further.
    rw_vec3 extra = rw_add_scaled(own, performers, -scale);
    float sine = rw_clamp(-rw_quat_axes(frame->rotations[foot]).x.z, 0.0f, 1.0f);
    float cosine = sqrtf(1.0f - sine * sine);
    rw_vec3 level =
        rw_v3(cosine * extra.x - sine * extra.z, extra.y, sine * extra.x + cosine * extra.z);
    return rw_add(goal, rw_rotate(frame->rotations[foot], rw_sub(level, extra)));
}

// A leg that is nearly straight cannot reach further, so the hips rise or sink for it instead.
// Each leg has a say in proportion to how little slack its knee has.
static float hips_lift(const rw_skeleton *skeleton, const rw_posture *posture,
                       const rw_vec3 goals[RW_SIDE_COUNT]) {
    float lift = 0.0f, total = 0.0f;
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        int upper = rw_bone_of(side, RW_UPPER_LEG);
        rw_vec3 hip = posture->bones[upper].position;
        rw_vec3 span = rw_sub(posture->bones[upper + 2].position, hip);
        float length = rw_limb_length(skeleton, upper);
        float weight = 1.0f / (1.02f - rw_length(span) / length);
        float excess = rw_distance(goals[side], hip) - rw_length(span);
        lift += weight * excess * span.z / length;
        total += weight;
    }
    return lift / total;
}

// Bends the knee within the plane that it is already in, then swings the whole leg to the goal.
static void reach_ankle(const rw_skeleton *skeleton, int side, rw_vec3 span, rw_posture *posture) {
    int upper = rw_bone_of(side, RW_UPPER_LEG);
    rw_quat *thigh_rotation = &posture->bones[upper].rotation;
    rw_quat *shin_rotation = &posture->bones[upper + 1].rotation;
    rw_vec3 thigh = rw_rotate(*thigh_rotation, bone_vector(skeleton, upper));
    rw_vec3 shin = rw_rotate(*shin_rotation, bone_vector(skeleton, upper + 1));
    float length = rw_limb_length(skeleton, upper), damping = KNEE_DAMPING * length;
    float wanted = rw_min(rw_length(span), length);
    for (int i = 0; i < KNEE_ITERATIONS; i++) {
        float reach = rw_max(rw_length(rw_add(thigh, shin)), damping);
        // Along the knee's hinge, and as long as the rate at which bending shortens the leg.
        rw_vec3 rate = rw_scale(rw_cross(thigh, shin), 1.0f / reach);
        rw_vec3 half =
            rw_scale(rate, 0.5f * (reach - wanted) / (rw_dot(rate, rate) + damping * damping));
        rw_quat bend = rw_quat_normalize(rw_q4(half.x, half.y, half.z, 1.0f));
        shin = rw_rotate(bend, shin);
        *shin_rotation = rw_quat_multiply(bend, *shin_rotation);
    }
    rw_vec3 direction = rw_normalize_or(rw_add(thigh, shin), rw_v3(0, 0, -1));
    rw_quat swing = rw_quat_between(direction, rw_normalize_or(span, direction));
    *thigh_rotation = rw_quat_multiply(swing, *thigh_rotation);
    *shin_rotation = rw_quat_multiply(swing, *shin_rotation);
}

// Rotations alone would let the feet of a differently built body slide and leave the floor.
static void plant_feet(const rw_clip *clip, const rw_skeleton *skeleton, const rw_clip_frame *frame,
                       rw_posture *posture) {
    rw_vec3 goals[RW_SIDE_COUNT];
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        goals[side] = ankle_goal(clip, skeleton, frame, side);
    }
    rw_vec3 lift = rw_v3(0, 0, hips_lift(skeleton, posture, goals));
    posture->bones[RW_BONE_HIPS].position = rw_add(posture->bones[RW_BONE_HIPS].position, lift);
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        rw_vec3 hip = rw_add(posture->bones[rw_bone_of(side, RW_UPPER_LEG)].position, lift);
        reach_ankle(skeleton, side, rw_sub(goals[side], hip), posture);
    }
    rw_posture_place_joints(skeleton, posture);
}

static rw_vec3 midway(const rw_skeleton *skeleton, int bone) {
    return rw_lerp(skeleton->joints[rw_bone_of(RW_LEFT, bone)],
                   skeleton->joints[rw_bone_of(RW_RIGHT, bone)], 0.5f);
}

void rw_playback_sample(const rw_clip *clip, const rw_skeleton *skeleton, float phase,
                        rw_posture *posture) {
    rw_clip_frame frame;
    interpolate(interval_at(clip, phase), &frame);
    if (rw_clip_info(clip)->loops) {
        close_seam(clip, phase, &frame);
    }
    for (int bone = 0; bone < RW_BONE_COUNT; bone++) {
        posture->bones[bone].rotation = frame.rotations[bone];
    }
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        align_limb(skeleton, rw_bone_of(side, RW_UPPER_ARM), rw_v3(0, rw_side_sign(side), 0),
                   posture);
        align_limb(skeleton, rw_bone_of(side, RW_UPPER_LEG), rw_v3(0, 0, -1), posture);
    }
    rw_vec3 pelvis = rw_scale(frame.pelvis, leg_length(skeleton));
    pelvis.z += midway(skeleton, RW_FOOT).z;
    rw_vec3 to_hips = rw_sub(skeleton->joints[RW_BONE_HIPS], midway(skeleton, RW_UPPER_LEG));
    posture->bones[RW_BONE_HIPS].position =
        rw_add(pelvis, rw_rotate(frame.rotations[RW_BONE_HIPS], to_hips));
    rw_posture_place_joints(skeleton, posture);
    plant_feet(clip, skeleton, &frame, posture);
}

static rw_quat local_rotation(const rw_posture *posture, int bone) {
    return rw_quat_multiply(rw_quat_inverse(posture->bones[rw_bone_parent(bone)].rotation),
                            posture->bones[bone].rotation);
}

void rw_posture_blend(const rw_skeleton *skeleton, const rw_posture *from, const rw_posture *to,
                      const float weights[RW_BONE_COUNT], rw_posture *blend) {
    rw_posture result;
    rw_pose start = from->bones[RW_BONE_HIPS], end = to->bones[RW_BONE_HIPS];
    result.bones[RW_BONE_HIPS] =
        rw_make_pose(rw_lerp(start.position, end.position, weights[RW_BONE_HIPS]),
                     rw_quat_blend(start.rotation, end.rotation, weights[RW_BONE_HIPS]));
    for (int bone = RW_BONE_HIPS + 1; bone < RW_BONE_COUNT; bone++) {
        rw_quat local =
            rw_quat_blend(local_rotation(from, bone), local_rotation(to, bone), weights[bone]);
        result.bones[bone].rotation =
            rw_quat_multiply(result.bones[rw_bone_parent(bone)].rotation, local);
    }
    rw_posture_place_joints(skeleton, &result);
    *blend = result;
}
