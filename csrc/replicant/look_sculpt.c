#include "replicant/look_sculpt.h"

static void bind_to_arm(rw_clay_point *point, int side) {
    float out = fabsf(point->at.y), high = rw_ease(point->at.z, 1.27f, 1.41f);
    float in_sleeve = point->at.z > 1.3f ? rw_ease(out, 0.17f, 0.24f) : 0.0f;
    rw_clay_pull(point, rw_bone_of(side, RW_SHOULDER), high * rw_ease(out, 0.06f, 0.16f));
    rw_clay_pull(point, rw_bone_of(side, RW_UPPER_ARM),
                 rw_max(high, in_sleeve) * rw_ease(out, 0.1f, 0.225f));
    rw_clay_pull(point, rw_twist_bone_of(side, RW_TWIST_ELBOW), rw_ease(out, 0.45f, 0.53f));
    rw_clay_pull(point, rw_twist_bone_of(side, RW_TWIST_MIDDLE), rw_ease(out, 0.53f, 0.63f));
    rw_clay_pull(point, rw_bone_of(side, RW_LOWER_ARM), rw_ease(out, 0.63f, 0.73f));
    rw_clay_pull(point, rw_bone_of(side, RW_HAND), rw_ease(out, 0.735f, 0.785f));
}

static void bind_to_leg(rw_clay_point *point, int side) {
    rw_vec3 at = point->at;
    // The seat stays with the hips further down than the lap does.
    float thigh = rw_ease(at.z + 0.05f * rw_ease(at.x, 0.05f, -0.1f), 0.99f, 0.83f);
    float other = at.z > 0.8f ? 0.5f * thigh * rw_ease(fabsf(at.y), 0.04f, 0.0f) : 0.0f;
    rw_clay_pull(point, rw_bone_of(1 - side, RW_UPPER_LEG), other / (1.0f - thigh + other + 1e-6f));
    rw_clay_pull(point, rw_bone_of(side, RW_UPPER_LEG), thigh - other);
    rw_clay_pull(point, rw_bone_of(side, RW_LOWER_LEG), rw_ease(at.z, 0.56f, 0.44f));
    rw_clay_pull(point, rw_bone_of(side, RW_FOOT), rw_ease(at.z, 0.125f, 0.06f));
    rw_clay_pull(point, rw_bone_of(side, RW_TOES), at.z < 0.1f ? rw_ease(at.x, 0.1f, 0.15f) : 0.0f);
}

void rw_bind_by_place(rw_clay_point *point) {
    rw_vec3 at = point->at;
    int side = at.y >= 0.0f ? RW_LEFT : RW_RIGHT;
    rw_clay_pull(point, RW_BONE_HIPS, 1.0f);
    rw_clay_pull(point, RW_BONE_SPINE, rw_ease(at.z, 0.97f, 1.12f));
    rw_clay_pull(point, RW_BONE_CHEST, rw_ease(at.z, 1.14f, 1.3f));
    rw_clay_pull(point, RW_BONE_UPPER_CHEST, rw_ease(at.z, 1.29f, 1.4f));
    rw_clay_pull(point, RW_BONE_NECK, rw_ease(at.z, 1.48f, 1.54f));
    rw_clay_pull(point, RW_BONE_HEAD, rw_ease(at.z, 1.52f, 1.6f));
    if (at.z > 1.2f) {
        bind_to_arm(point, side);
    } else {
        bind_to_leg(point, side);
    }
}

void rw_finish_lump(rw_clay *clay, int rounds) {
    for (int i = clay->first_point; i < clay->point_count; i++) {
        rw_bind_by_place(&clay->points[i]);
    }
    rw_clay_smooth(clay, rounds);
}

static int opposite_bone(int bone) {
    bool is_extra = bone >= RW_BONE_COUNT;
    int first = is_extra ? RW_BONE_COUNT : RW_BONE_FIRST_SIDED;
    int count = is_extra ? RW_ARM_SKIN_BONES : RW_SIDE_BONE_COUNT;
    return bone < first ? bone : first + (bone - first + count) % (RW_SIDE_COUNT * count);
}

void rw_mirror_clay(rw_clay *clay, int first_point, int first_face) {
    int shift = clay->point_count - first_point;
    for (int i = first_point; i < first_point + shift; i++) {
        const rw_clay_point *left = &clay->points[i];
        int right = rw_clay_add_point(clay, rw_v3(left->at.x, -left->at.y, left->at.z));
        for (int bone = 0; bone < RW_SKIN_BONE_COUNT; bone++) {
            clay->points[right].weights[opposite_bone(bone)] = left->weights[bone];
        }
    }
    for (int i = first_face, end = clay->face_count; i < end; i++) {
        const int *at = clay->faces[i].corners;
        clay->paint = clay->faces[i].paint;
        rw_clay_add_face(clay, at[0] + shift, at[3] + shift, at[2] + shift, at[1] + shift);
    }
    rw_clay_smooth(clay, 0);
}

void rw_join_grid(rw_clay *clay, int columns, int rows, bool is_tube) {
    for (int row = 0; row < rows - 1; row++) {
        int first = clay->point_count - (rows - row) * columns;
        for (int column = 0; column < columns - !is_tube; column++) {
            int here = first + column, next = first + (column + 1) % columns;
            rw_clay_add_face(clay, here, next, next + columns, here + columns);
        }
    }
}
