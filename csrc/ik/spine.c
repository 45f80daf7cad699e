// From the hips to the head.
#include "ik/estimate.h"
#include "ik/turns.h"

// The share of the trunk's lean that hips with no rotation of their own take.
#define PELVIS_LEAN 0.785f

// A folded body's head may come this near to the base of its spine, in spine lengths.
#define FOLDED_LENGTH 0.01f

// Buckling is prevented within this cosine of upright.
#define UPRIGHT 0.96f

// Less slack than this, in spine lengths, is rounding.
#define LEAST_SLACK 1e-6f

// A chain that is further than this factor from the bow that it needs has no bow worth scaling.
#define MOST_BOW_GROWTH 3.0f

// The trunk's two ends.
typedef struct ends {
    rw_pose hips, head;
} ends;

static rw_vec3 head_above(const rw_ik_rig *rig, const rw_ik_target *hips) {
    const rw_skeleton *skeleton = &rig->skeleton;
    rw_pose pose = {
        rw_ik_mix(skeleton->joints[RW_BONE_HIPS], hips->pose.position, hips->weight),
        rw_ik_mix_rotations(rw_quat_identity(), hips->pose.rotation, rw_ik_rotation_weight(hips))};
    return rw_joint_on(skeleton, RW_BONE_HEAD, RW_BONE_HIPS, pose);
}

// `upright`, turned so that its trunk lies along the line between the ends.
static rw_quat lean(const rw_ik_rig *rig, rw_quat upright, const ends *trunk) {
    const rw_vec3 *joints = rig->skeleton.joints;
    rw_vec3 axis =
        rw_scale(rw_sub(joints[RW_BONE_HEAD], joints[RW_BONE_HIPS]), 1.0f / rig->trunk_length);
    rw_vec3 span = rw_sub(trunk->head.position, trunk->hips.position);
    return rw_ik_aim(upright, axis, rw_normalize_or(span, rw_rotate(upright, axis)));
}

// Fills in whatever the targets leave out.
static ends find_ends(const rw_ik_rig *rig, const rw_ik_targets *targets,
                      const rw_ik_options *options, const rw_ground *ground) {
    const rw_ik_target *hips = &targets->hips, *head = &targets->head;
    float hips_weight = rw_ik_rotation_weight(hips), head_weight = rw_ik_rotation_weight(head);
    ends trunk = {hips->pose, head->pose};
    if (head->weight < 1.0f) {
        trunk.head.position = rw_ik_mix(head_above(rig, hips), head->pose.position, head->weight);
    }
    if (hips_weight < 1.0f) {
        rw_quat facing = rw_ik_mix_rotations(rw_quat_identity(), hips->pose.rotation, hips_weight);
        rw_quat heading =
            rw_ik_heading(rw_ik_mix_rotations(facing, head->pose.rotation, head_weight));
        if (hips->weight < 1.0f) {
            rw_vec3 estimate =
                rw_ik_estimate_hips(rig, trunk.head.position, heading, options, ground);
            trunk.hips.position = rw_ik_mix(estimate, hips->pose.position, hips->weight);
        }
        rw_quat tilted = rw_quat_blend(heading, lean(rig, heading, &trunk), PELVIS_LEAN);
        trunk.hips.rotation = rw_ik_mix_rotations(tilted, hips->pose.rotation, hips_weight);
    }
    if (head_weight < 1.0f) {
        trunk.head.rotation = rw_ik_mix_rotations(lean(rig, trunk.hips.rotation, &trunk),
                                                  head->pose.rotation, head_weight);
    }
    return trunk;
}

// The distance from the spine joint to the head that the spine will take up. `upright` is the
// cosine of its lean away from the hips.
static float settle_length(const rw_ik_spine *spine, const ends *trunk, float distance,
                           float upright, const rw_ik_options *options) {
    if (!options->contortionist) {
        float aligned =
            rw_dot(rw_quat_axes(trunk->hips.rotation).z, rw_quat_axes(trunk->head.rotation).z);
        float folded = FOLDED_LENGTH * spine->rest;
        distance = rw_max(distance, folded + 0.5f * (1.0f + aligned) * (spine->shortest - folded));
    }
    distance += rw_max(spine->rest - distance, 0.0f) * options->prevent_buckling *
                rw_ease(upright, UPRIGHT, 1.0f);
    return rw_min(distance, options->preserve_curvature ? rw_ik_curled_length(spine, upright)
                                                        : spine->straight);
}

// The spine's joints from its base to the head, relative to its base.
typedef struct chain {
    rw_vec3 joints[RW_IK_SPINE_BONES + 1];
} chain;

// FABRIK keeps much of the shape that it starts from, so this shape decides the result: the back
// leaves the hips as it does at rest, and the neck arrives at the head likewise.
static void prime(const rw_ik_rig *rig, const ends *trunk, float length, chain *points) {
    const rw_ik_spine *spine = &rig->spine;
    const rw_vec3 *joints = rig->skeleton.joints;
    rw_vec3 head = points->joints[spine->link_count];
    float squash = length / spine->rest;
    // Without this, a straight spine under pressure would have no side to bow to.
    rw_vec3 slouch =
        rw_rotate(trunk->hips.rotation, rw_v3(-rw_max(spine->rest - length, 0.0f), 0, 0));
    for (int i = 1; i < spine->link_count; i++) {
        const rw_ik_link *link = &spine->links[i];
        rw_vec3 above = rw_scale(rw_sub(joints[link->bone], joints[RW_BONE_SPINE]), squash);
        rw_vec3 below = rw_scale(rw_sub(joints[link->bone], joints[RW_BONE_HEAD]), squash);
        rw_vec3 point =
            rw_lerp(rw_rotate(trunk->hips.rotation, above),
                    rw_add(head, rw_rotate(trunk->head.rotation, below)), link->from_head);
        points->joints[i] = rw_add_scaled(point, slouch, link->bow);
    }
}

// `chest` is relative to the spine's base.
static void follow_chest(const rw_ik_rig *rig, const rw_ik_target *chest, float moves_neck,
                         chain *points) {
    const rw_ik_spine *spine = &rig->spine;
    for (int i = 1; i < spine->link_count; i++) {
        const rw_ik_link *link = &spine->links[i];
        float weight =
            link->from_head > 0.0f ? moves_neck * rw_ik_rotation_weight(chest) : chest->weight;
        rw_vec3 point = rw_joint_on(&rig->skeleton, link->bone, RW_BONE_CHEST, chest->pose);
        points->joints[i] = rw_ik_mix(points->joints[i], point, weight);
    }
}

// The point at `length` from `anchor`, towards `point`. Each call waits for the one before, which
// makes this the solver's slowest line; so the root and the division are taken side by side.
static inline rw_vec3 pull(rw_vec3 anchor, rw_vec3 point, float length) {
    rw_vec3 span = rw_sub(point, anchor);
    float squared = (span.x * span.x + span.y * span.y) + (span.z * span.z + 1e-20f);
    return rw_add_scaled(anchor, rw_scale(span, length / squared), sqrtf(squared));
}

static inline bool fits(const rw_ik_link *links, int count, const chain *points) {
    float error = 0.0f, whole = 0.0f;
    for (int i = 0; i < count; i++) {
        float length = rw_distance(points->joints[i], points->joints[i + 1]);
        error = rw_max(error, fabsf(length - links[i].length));
        whole += links[i].length;
    }
    return error <= LEAST_SLACK * whole;
}

// FABRIK. An early exit would make the result jump between nearby targets, so it has none, except
// for a chain that fits to begin with, as it does when the targets are a posture's own.
static inline void relax_links(const rw_ik_link *links, int count, int iterations, chain *points) {
    if (fits(links, count, points)) {
        return;
    }
    chain moved = *points;
    for (int iteration = 0; iteration < iterations; iteration++) {
        for (int i = count - 1; i > 0; i--) {
            moved.joints[i] = pull(moved.joints[i + 1], moved.joints[i], links[i].length);
        }
        for (int i = 1; i < count; i++) {
            moved.joints[i] = pull(moved.joints[i - 1], moved.joints[i], links[i - 1].length);
        }
    }
    *points = moved;
}

// A constant count lets the compiler keep the chain in registers.
static void relax(const rw_ik_spine *spine, int iterations, chain *points) {
    if (spine->link_count == RW_IK_SPINE_BONES) {
        relax_links(spine->links, RW_IK_SPINE_BONES, iterations, points);
    } else if (spine->link_count == RW_IK_SPINE_BONES - 1) {
        relax_links(spine->links, RW_IK_SPINE_BONES - 1, iterations, points);
    } else if (spine->link_count == 2) {
        relax_links(spine->links, 2, iterations, points);
    }
}

// FABRIK is slow to converge on a nearly straight chain, and leaves millimetres. Such a chain loses
// length with the square of its bow, so scaling the bow closes the gap in one step.
static void close_gap(const rw_ik_spine *spine, rw_vec3 axis, float length, chain *points) {
    int count = spine->link_count;
    rw_vec3 *joints = points->joints, spans[RW_IK_SPINE_BONES];
    joints[count] = pull(joints[count - 1], joints[count], spine->links[count - 1].length);
    float least = LEAST_SLACK * spine->straight;
    float wanted = rw_max(spine->straight - length, 0.0f) + least;
    float slack = rw_max(spine->straight - rw_length(joints[count]), 0.0f) + least;
    float growth = rw_min(sqrtf(wanted / slack), MOST_BOW_GROWTH) - 1.0f;
    rw_vec3 chord = rw_normalize_or(joints[count], axis);
    for (int i = 0; i < count; i++) {
        spans[i] = rw_sub(joints[i + 1], joints[i]);
    }
    for (int i = 0; i < count; i++) {
        rw_vec3 span = rw_add_scaled(spans[i], rw_reject(spans[i], chord), growth);
        joints[i + 1] = pull(joints[i], rw_add(joints[i], span), spine->links[i].length);
    }
    rw_quat turn = rw_quat_between(rw_normalize_or(joints[count], axis), axis);
    for (int i = 1; i <= count; i++) {
        joints[i] = rw_rotate(turn, joints[i]);
    }
}

// Points each bone at the next joint, rolled as the hips, the chest or the head would have it.
static void aim_bones(const rw_ik_rig *rig, const ends *trunk, const chain *points,
                      const rw_ik_target *chest, float follows_head, rw_posture *posture) {
    const rw_ik_spine *spine = &rig->spine;
    rw_vec3 axis = rw_normalize_or(points->joints[spine->link_count],
                                   rw_rotate(trunk->hips.rotation, spine->direction));
    rw_quat unrolled = rw_ik_aim(trunk->hips.rotation, spine->direction, axis), rolled = unrolled;
    if (follows_head > 0.0f) {
        rolled = rw_ik_mix_rotations(
            rolled, rw_ik_aim(trunk->head.rotation, spine->direction, axis), follows_head);
    }
    float chest_weight = rw_ik_rotation_weight(chest);

    // Downwards, so that a bone of no length can take the rotation of the one above it.
    rw_quat rotation = trunk->head.rotation;
    int i = spine->link_count - 1;
    posture->bones[RW_BONE_HEAD].rotation = rotation;
    for (int bone = RW_BONE_NECK; bone >= RW_BONE_SPINE; bone--) {
        if (i >= 0 && spine->links[i].bone == bone) {
            const rw_ik_link *link = &spine->links[i];
            rw_quat roll = trunk->head.rotation;
            if (bone != RW_BONE_NECK) {
                roll = rw_ik_mix_rotations(unrolled, rolled, follows_head > 0.0f ? link->roll : 0);
                roll = rw_ik_mix_rotations(roll, chest->pose.rotation,
                                           bone == RW_BONE_SPINE ? 0.0f : chest_weight);
            }
            rw_vec3 direction =
                rw_normalize_or(rw_sub(points->joints[i + 1], points->joints[i]), axis);
            rotation = rw_ik_aim(roll, link->direction, direction);
            i--;
        } else if (bone == RW_BONE_UPPER_CHEST) {
            // It carries the shoulders, which must not turn with the head.
            rotation = rw_ik_mix_rotations(rolled, chest->pose.rotation, chest_weight);
        }
        posture->bones[bone].rotation = rotation;
    }
}

// Walks up the spine from its base, and then moves the trunk by the hips' share of the head's miss.
static void place_bones(const rw_ik_rig *rig, rw_vec3 base, rw_vec3 head, float hips_share,
                        rw_posture *posture) {
    rw_pose *bones = posture->bones;
    bones[RW_BONE_SPINE].position = rw_v3(0, 0, 0);
    bones[RW_BONE_HIPS].position =
        rw_rotate(bones[RW_BONE_HIPS].rotation,
                  rw_sub(rig->skeleton.joints[RW_BONE_HIPS], rig->skeleton.joints[RW_BONE_SPINE]));
    for (int bone = RW_BONE_CHEST; bone <= RW_BONE_HEAD; bone++) {
        bones[bone].position = rw_joint_on(&rig->skeleton, bone, bone - 1, bones[bone - 1]);
    }
    base = rw_add_scaled(base, rw_sub(head, bones[RW_BONE_HEAD].position), hips_share);
    for (int bone = RW_BONE_HIPS; bone <= RW_BONE_HEAD; bone++) {
        bones[bone].position = rw_add(bones[bone].position, base);
    }
}

void rw_ik_solve_trunk(const rw_ik_rig *rig, const rw_ik_targets *targets,
                       const rw_ik_options *options, const rw_ground *ground, rw_posture *posture) {
    const rw_ik_spine *spine = &rig->spine;
    ends trunk = find_ends(rig, targets, options, ground);
    // Hips that are only an estimate never hold the head back.
    float hips_share = 1.0f - options->hips_priority * targets->hips.weight;

    // Every correction moves the ends along one line, so together they only change its length.
    rw_vec3 base = rw_joint_on(&rig->skeleton, RW_BONE_SPINE, RW_BONE_HIPS, trunk.hips);
    rw_vec3 span = rw_sub(trunk.head.position, base);
    rw_vec3 up = rw_rotate(trunk.hips.rotation, spine->direction), axis = rw_normalize_or(span, up);
    float length = settle_length(spine, &trunk, rw_length(span), rw_dot(axis, up), options);
    rw_vec3 head = rw_scale(axis, length);
    base = rw_ik_mix(base, rw_sub(trunk.head.position, head), hips_share);

    chain points = {0};
    points.joints[spine->link_count] = head;
    prime(rig, &trunk, length, &points);
    rw_ik_target chest = targets->chest;
    if (chest.weight > 0.0f) {
        chest.pose.position = rw_sub(chest.pose.position, base);
        follow_chest(rig, &chest, options->chest_moves_neck, &points);
    }
    if (options->spine_iterations > 0) {
        relax(spine, options->spine_iterations, &points);
        close_gap(spine, axis, length, &points);
    }
    posture->bones[RW_BONE_HIPS].rotation = trunk.hips.rotation;
    aim_bones(rig, &trunk, &points, &chest, options->chest_follows_head, posture);
    place_bones(rig, base, head, hips_share, posture);
}
