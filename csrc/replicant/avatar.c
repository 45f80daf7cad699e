#include "replicant/avatar.h"

#include <stdlib.h>
#include <string.h>

#include "base/check.h"

#define VERSION 1
#define MOST_GARMENTS 1024

// Vertices and triangles, in all. Garments may share a skin, so a small bundle could ask for
// billions.
#define MOST_POSED 2000000

typedef struct hand_notes {
    rw_vec3 joints[RW_HAND_JOINT_COUNT]; // from the wrist
    int32_t given[RW_HAND_JOINT_COUNT];
    rw_pose rest[RW_HAND_JOINT_COUNT];
    float scale; // of its part, or 0 for that of its rig
} hand_notes;

// A bundle's notes are these, and then a garment_notes for each garment. Lengths are at the size of
// its skins, and `rest` is where bones are in those. avatars/bundle.py writes them.
typedef struct avatar_notes {
    int32_t version;
    float height;
    float own_height; // in its file
    rw_vec3 eyes;
    rw_skeleton skeleton;
    rw_posture rest;
    hand_notes hands[RW_SIDE_COUNT];
    rw_capsule_spec capsules[RW_PERSON_PART_COUNT];
} avatar_notes;

typedef struct garment_notes {
    int32_t skin, texture; // members of the bundle; -1 is no texture
    rw_color color;
    uint8_t is_head;
} garment_notes;

static bool fail_damaged(rw_error *error, const char *what) {
    return RW_FAIL(error, RW_ERROR_INVALID, "an avatar is damaged: %s", what);
}

static bool are_parts_sound(const rw_mesh *skin) {
    bool is_sound = true;
    for (int i = 0; skin->parts != NULL && i < skin->triangle_count; i++) {
        is_sound &= skin->parts[i] <= RW_PERSON_PART_COUNT;
    }
    return is_sound;
}

static bool read_garment(const rw_asset *bundle, const garment_notes *notes, rw_garment *garment,
                         rw_error *error) {
    const rw_asset *skin = rw_asset_member(bundle, notes->skin);
    const rw_asset *texture = rw_asset_member(bundle, notes->texture);
    *garment = (rw_garment){.skin = skin != NULL ? rw_asset_skin(skin) : NULL,
                            .texture = texture != NULL ? rw_asset_texture(texture) : NULL,
                            .color = notes->color,
                            .is_head = notes->is_head != 0};
    return (garment->skin != NULL && garment->skin->bone_count <= RW_SKIN_BONE_COUNT &&
            are_parts_sound(garment->skin) &&
            (notes->texture < 0 || (garment->texture != NULL && garment->skin->uvs != NULL))) ||
           fail_damaged(error, "it lacks a skin or a texture");
}

static bool are_poses_sound(const rw_pose *poses, int count, float furthest) {
    bool is_sound = true;
    for (int i = 0; i < count; i++) {
        is_sound &= rw_length(poses[i].position) < furthest &&
                    fabsf(rw_quat_dot(poses[i].rotation, poses[i].rotation) - 1.0f) < 1e-3f;
    }
    return is_sound;
}

static bool read_outfit(rw_avatar *avatar, const avatar_notes *notes, int count, rw_error *error) {
    const garment_notes *garments = (const void *)(notes + 1);
    int size = 0;
    for (int i = 0; i < count; i++) {
        if (!read_garment(avatar->asset, &garments[i], &avatar->garments[i], error)) {
            return false;
        }
        size += avatar->garments[i].skin->vertex_count + avatar->garments[i].skin->triangle_count;
        if (size > MOST_POSED) {
            return fail_damaged(error, "its garments have too many vertices and triangles");
        }
    }
    rw_outfit *outfit = &avatar->outfit;
    *outfit =
        (rw_outfit){.garments = avatar->garments, .garment_count = count, .height = notes->height};
    const rw_pose *hands[] = {notes->hands[RW_LEFT].rest, notes->hands[RW_RIGHT].rest};
    rw_skin_frames_of(&notes->skeleton, &notes->rest, hands, &outfit->rest);
    rw_outfit_measure(outfit);
    return are_poses_sound(outfit->rest.bones, RW_SKIN_BONE_COUNT, 100.0f * notes->height) ||
           fail_damaged(error, "its bones do not lie in its skin");
}

static bool read_hand(rw_avatar *avatar, const hand_notes *notes, int side, float scale,
                      rw_error *error) {
    rw_vec3 joints[RW_HAND_JOINT_COUNT];
    bool given[RW_HAND_JOINT_COUNT];
    for (int joint = 0; joint < RW_HAND_JOINT_COUNT; joint++) {
        joints[joint] = rw_scale(notes->joints[joint], scale);
        given[joint] = notes->given[joint] != 0;
    }
    rw_hand_rig *rig = &avatar->hands[side];
    if (!rw_hand_rig_from_joints(rig, &avatar->skeleton, side, joints, given, error)) {
        return false;
    }
    avatar->hand_scales[side] = notes->scale != 0.0f ? notes->scale * scale : rig->scale;
    return true;
}

static bool check_share(float length, float whole, float least, float most, const char *what,
                        rw_error *error) {
    return (length >= least * whole && length <= most * whole) ||
           RW_FAIL(error, RW_ERROR_INVALID,
                   "an avatar's %s must be from %g to %g of the height of its head joint, not %.2f",
                   what, least, most, length / whole);
}

// Beyond these, it could not step, sit in a chair, or bring a hand to its lap.
static bool check_proportions(const rw_avatar *avatar, float height, rw_error *error) {
    const rw_skeleton *skeleton = &avatar->skeleton;
    float head = skeleton->joints[RW_BONE_HEAD].z;
    bool works = check_share(height, head, 1.0f, 2.01f, "height", error);
    for (int bone = 0; bone < RW_BONE_COUNT && works; bone++) {
        works = check_share(rw_length(skeleton->joints[bone]), head, 0, 2, "joints' range", error);
    }
    for (int side = 0; side < RW_SIDE_COUNT && works; side++) {
        float arm = rw_limb_length(skeleton, rw_bone_of(side, RW_UPPER_ARM));
        float leg = rw_limb_length(skeleton, rw_bone_of(side, RW_UPPER_LEG));
        float other = rw_limb_length(skeleton, rw_bone_of(1 - side, RW_UPPER_LEG));
        works = check_share(arm, head, 0.15f, 0.75f, "arms", error) &&
                check_share(leg, head, 0.2f, 0.8f, "legs", error) &&
                check_share(fabsf(leg - other), head, 0, 0.05f, "difference in legs", error) &&
                check_share(0.19f * avatar->hand_scales[side], head, 0.02f, 0.5f, "hands", error);
    }
    for (int part = 0; part < RW_PERSON_PART_COUNT && works; part++) {
        const rw_capsule_spec *it = &avatar->capsules[part];
        works = check_share(it->radius, head, 0, 0.5f, "parts' radii", error) &&
                check_share(rw_length(it->from) + rw_length(it->to), head, 0, 4, "parts", error);
    }
    return works;
}

static bool read_body(rw_avatar *avatar, const avatar_notes *notes, float height, rw_error *error) {
    if (!(notes->height > 0.1f && notes->height < 100.0f)) {
        return fail_damaged(error, "it has no height");
    }
    if (!(rw_length(notes->eyes) <= notes->height) ||
        !(notes->own_height > 0.1f && notes->own_height < 100.0f)) {
        return fail_damaged(error, "its eyes or its own height are out of range");
    }
    float scale = height / notes->height;
    avatar->eyes = rw_scale(notes->eyes, scale);
    for (int bone = 0; bone < RW_BONE_COUNT; bone++) {
        avatar->skeleton.joints[bone] = rw_scale(notes->skeleton.joints[bone], scale);
    }
    for (int part = 0; part < RW_PERSON_PART_COUNT; part++) {
        const rw_capsule_spec *it = &notes->capsules[part];
        avatar->capsules[part] = (rw_capsule_spec){rw_scale(it->from, scale),
                                                   rw_scale(it->to, scale), it->radius * scale};
    }
    return rw_skeleton_check(&avatar->skeleton, error) &&
           read_hand(avatar, &notes->hands[RW_LEFT], RW_LEFT, scale, error) &&
           read_hand(avatar, &notes->hands[RW_RIGHT], RW_RIGHT, scale, error) &&
           check_proportions(avatar, height, error);
}

rw_avatar *rw_avatar_create(rw_asset *asset, float height, rw_error *error) {
    size_t size = 0;
    const avatar_notes *notes = rw_asset_notes(asset, &size);
    size_t count = size > sizeof *notes ? (size - sizeof *notes) / sizeof(garment_notes) : 0;
    if (count == 0 || count > MOST_GARMENTS || notes->version != VERSION) {
        fail_damaged(error, "it is not an avatar of this version");
        return NULL;
    }
    rw_avatar *avatar = calloc(1, sizeof *avatar + count * sizeof(rw_garment));
    if (avatar == NULL) {
        rw_fail_memory(error);
        return NULL;
    }
    rw_asset_retain(asset);
    avatar->asset = asset;
    if (!read_body(avatar, notes, height, error) ||
        !read_outfit(avatar, notes, (int)count, error)) {
        rw_avatar_destroy(avatar);
        return NULL;
    }
    return avatar;
}

void rw_avatar_destroy(rw_avatar *avatar) {
    if (avatar != NULL) {
        rw_asset_release(avatar->asset);
        free(avatar);
    }
}
