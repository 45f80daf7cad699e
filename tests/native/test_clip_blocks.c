// A clip's block comes from saved worlds, so any bytes must be refused or else play safely.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "ik/playback.h"
#include "require.h"

enum {
    FRAMES = 3,
    TRIALS = 20000
};

typedef struct block {
    rw_clip_header header;
    rw_clip_frame frames[FRAMES];
} block;

// A body that walks a quarter of a circle, a leg in radius.
static block turning_walk(void) {
    block made = {.header = {RW_CLIP_FORMAT, FRAMES, 1, 0.5f, {{0.15f, 0, 0}, {0.15f, 0, 0}}}};
    for (int i = 0; i < FRAMES; i++) {
        float angle = 0.25f * RW_PI * (float)i;
        made.frames[i] = (rw_clip_frame){.root_x = sinf(angle),
                                         .root_y = 1.0f - cosf(angle),
                                         .root_heading = angle,
                                         .pelvis = {0, 0, 1},
                                         .ankles = {{0, 0.1f, 0}, {0, -0.1f, 0}}};
        for (int bone = 0; bone < RW_CLIP_BONES; bone++) {
            made.frames[i].rotations[bone] = rw_quat_identity();
        }
    }
    return made;
}

// The copy is unaligned and ends where its allocation does, so that a sanitizer sees any
// misreading.
static rw_clip *create(const block *source, size_t size) {
    char *copy = calloc(size + 1, 1);
    REQUIRE(copy != NULL);
    memcpy(copy + 1, source, size < sizeof *source ? size : sizeof *source);
    rw_error error = {0};
    rw_clip *clip = rw_clip_create(copy + 1, size, &error);
    free(copy);
    REQUIRE(clip != NULL || strstr(error.message, "clip") != NULL);
    return clip;
}

static void require_whole(const rw_skeleton *skeleton, const rw_posture *posture) {
    for (int bone = 1; bone < RW_BONE_COUNT; bone++) {
        int parent = rw_bone_parent(bone);
        rw_pose pose = posture->bones[bone];
        float length = rw_distance(pose.position, posture->bones[parent].position);
        REQUIRE(fabsf(length - rw_distance(skeleton->joints[bone], skeleton->joints[parent])) <
                1e-3f);
        REQUIRE(fabsf(rw_quat_dot(pose.rotation, pose.rotation) - 1.0f) < 1e-3f);
    }
}

static void require_plays(const rw_clip *clip, const rw_skeleton *skeleton) {
    const float phases[] = {-INFINITY, 0.0f, 0.3f, 0.5f, 0.9f, 1.0f, 1e30f, NAN};
    REQUIRE(rw_clip_duration(clip) > 0.0f && isfinite(rw_clip_duration(clip)));
    for (size_t i = 0; i < sizeof phases / sizeof *phases; i++) {
        rw_posture posture;
        rw_playback_sample(clip, skeleton, phases[i], &posture);
        require_whole(skeleton, &posture);
        rw_root_motion motion = rw_playback_motion(clip, skeleton, 0.4f, phases[i]);
        REQUIRE(isfinite(rw_length(motion.shift)) && isfinite(motion.turn));
    }
}

static void test_only_the_true_size_is_accepted(void) {
    block whole = turning_walk();
    for (size_t size = 0; size <= sizeof whole + sizeof(rw_clip_frame); size++) {
        rw_clip *clip = create(&whole, size);
        REQUIRE((clip != NULL) == (size == sizeof whole));
        rw_clip_release(clip);
    }
}

static uint32_t draw(uint64_t *state, size_t count) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((*state >> 32) % count);
}

// Most stray bytes only get a block refused, so the other kinds of damage aim to get past.
static void damage(block *target, uint64_t *state) {
    const float extremes[] = {0, 1, -1, 1e-40f, 10, -10, 100, -100, 1e5f, 3e38f, INFINITY, NAN};
    uint32_t kind = draw(state, 3);
    if (kind == 0) {
        ((unsigned char *)target)[draw(state, sizeof *target)] = (unsigned char)draw(state, 256);
    } else if (kind == 1) {
        size_t start = offsetof(block, frames) + draw(state, FRAMES) * sizeof(rw_clip_frame);
        size_t word = draw(state, 22); // from the header's start, for the first frame
        memcpy((char *)target + start - sizeof target->header + word * sizeof(float),
               &extremes[draw(state, sizeof extremes / sizeof *extremes)], sizeof(float));
    } else {
        // Exact half and quarter turns fold limbs flat, and point them straight away from goals.
        for (int bone = 0; bone < RW_CLIP_BONES; bone++) {
            float parts[4] = {0};
            parts[draw(state, 4)] += 1.0f;
            parts[draw(state, 4)] += 1.0f;
            target->frames[draw(state, FRAMES)].rotations[bone] =
                rw_quat_normalize(rw_q4(parts[0], parts[1], parts[2], parts[3]));
        }
    }
}

static void test_damaged_blocks(const rw_skeleton *skeleton) {
    uint64_t state = 1;
    int accepted = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        block damaged = turning_walk();
        for (int i = 0; i <= trial % 4; i++) {
            damage(&damaged, &state);
        }
        rw_clip *clip = create(&damaged, sizeof damaged);
        if (clip != NULL) {
            accepted++;
            require_plays(clip, skeleton);
        }
        rw_clip_release(clip);
    }
    REQUIRE(accepted > TRIALS / 10 && accepted < TRIALS * 9 / 10);
}

static void test_root_motion_carries_on_across_the_end(const rw_skeleton *skeleton) {
    block whole = turning_walk();
    rw_clip *clip = create(&whole, sizeof whole);
    REQUIRE(clip != NULL);
    float leg = rw_limb_length(skeleton, rw_bone_of(RW_LEFT, RW_UPPER_LEG));
    rw_root_motion lap = rw_playback_motion(clip, skeleton, 0.5f, 0.49999f);
    REQUIRE(rw_distance(lap.shift, rw_v3(leg, leg, 0)) < 1e-3f);
    REQUIRE(fabsf(lap.turn - 0.5f * RW_PI) < 1e-3f);
    rw_clip_release(clip);
}

static void test_a_blend_turns_only_the_bones_that_have_weight(const rw_skeleton *skeleton) {
    int arm = rw_bone_of(RW_LEFT, RW_UPPER_ARM);
    rw_posture from, to;
    for (int bone = 0; bone < RW_BONE_COUNT; bone++) {
        from.bones[bone] = to.bones[bone] = rw_pose_at(skeleton->joints[bone]);
        if (bone == RW_BONE_HEAD || (bone >= arm && bone <= arm + 2)) {
            to.bones[bone].rotation = rw_quat_from_heading(-1.0f);
        }
    }
    float weights[RW_BONE_COUNT] = {0};
    weights[arm] = 0.5f;
    rw_posture_blend(skeleton, &from, &to, weights, &from);
    require_whole(skeleton, &from);
    rw_vec3 wrist = rw_add_scaled(skeleton->joints[arm], rw_v3(sinf(0.5f), cosf(0.5f), 0),
                                  rw_limb_length(skeleton, arm));
    REQUIRE(rw_distance(from.bones[arm + 2].position, wrist) < 1e-5f);
    REQUIRE(from.bones[RW_BONE_HEAD].rotation.w > 0.99999f);
}

int main(void) {
    rw_skeleton skeleton = rw_skeleton_default(RW_REFERENCE_HEIGHT);
    test_only_the_true_size_is_accepted();
    test_damaged_blocks(&skeleton);
    test_root_motion_carries_on_across_the_end(&skeleton);
    test_a_blend_turns_only_the_bones_that_have_weight(&skeleton);
    return 0;
}
