#include "replicant/outfit.h"

#include <string.h>

#include "ik/turns.h"
#include "replicant/fingers.h"

static void place_twist_bones(const rw_skeleton *skeleton, int side, rw_skin_frames *frames) {
    int lower = rw_bone_of(side, RW_LOWER_ARM);
    rw_pose rolled = frames->bones[lower];
    rw_vec3 along = rw_normalize_or(rw_sub(skeleton->joints[lower + 1], skeleton->joints[lower]),
                                    rw_unit_axis(1));
    rw_quat bend =
        rw_quat_multiply(rw_quat_inverse(frames->bones[lower - 1].rotation), rolled.rotation);
    rw_quat unrolled = rw_quat_multiply(rolled.rotation, rw_quat_inverse(rw_ik_twist(bend, along)));
    frames->bones[rw_twist_bone_of(side, RW_TWIST_ELBOW)] = rw_make_pose(rolled.position, unrolled);
    frames->bones[rw_twist_bone_of(side, RW_TWIST_MIDDLE)] =
        rw_make_pose(rolled.position, rw_quat_blend(unrolled, rolled.rotation, 0.5f));
}

void rw_skin_frames_of(const rw_skeleton *skeleton, const rw_posture *posture,
                       const rw_pose *const hands[RW_SIDE_COUNT], rw_skin_frames *frames) {
    memcpy(frames->bones, posture->bones, sizeof posture->bones);
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        place_twist_bones(skeleton, side, frames);
        for (int finger = 0; finger < RW_FINGER_COUNT; finger++) {
            memcpy(&frames->bones[rw_finger_bone_of(side, finger, 0)],
                   &hands[side][rw_knuckle_joint(finger)], RW_FINGER_BONES * sizeof(rw_pose));
        }
    }
}

static void measure_skin(rw_outfit *outfit, const rw_mesh *skin) {
    for (int i = 0; i < skin->vertex_count; i++) {
        rw_influence influence = skin->influences[i];
        for (int j = 0; j < RW_INFLUENCES && influence.weights[j] > 0; j++) {
            int bone = influence.bones[j];
            float reach = rw_distance(skin->vertices[i], outfit->rest.bones[bone].position);
            outfit->reaches[bone] = rw_max(outfit->reaches[bone], reach);
        }
    }
}

void rw_outfit_measure(rw_outfit *outfit) {
    memset(outfit->reaches, 0, sizeof outfit->reaches);
    for (int i = 0; i < outfit->garment_count; i++) {
        measure_skin(outfit, outfit->garments[i].skin);
    }
}

// In the world.
static void find_frames(const rw_replicant *wearer, rw_skin_frames *frames) {
    rw_posture posture;
    for (int bone = 0; bone < RW_BONE_COUNT; bone++) {
        posture.bones[bone] = rw_compose(wearer->base, wearer->posture.bones[bone]);
    }
    rw_pose left[RW_HAND_JOINT_COUNT], right[RW_HAND_JOINT_COUNT];
    rw_replicant_hand_joints(wearer, RW_LEFT, left);
    rw_replicant_hand_joints(wearer, RW_RIGHT, right);
    rw_skin_frames_of(&wearer->physique.skeleton, &posture, (const rw_pose *[]){left, right},
                      frames);
}

// Returns a box that holds the skins: a vertex is a blend of points within its bones' reaches.
static rw_shape pose_bones(const rw_outfit *outfit, const rw_replicant *wearer, float scale,
                           rw_pose *bones) {
    rw_skin_frames now;
    find_frames(wearer, &now);
    rw_bounds bounds = rw_bounds_empty();
    for (int bone = 0; bone < RW_SKIN_BONE_COUNT; bone++) {
        rw_pose rest = outfit->rest.bones[bone];
        rest.position = rw_scale(rest.position, scale);
        rw_pose undone = rw_relative(rest, rw_pose_at((rw_vec3){0}));
        bones[bone] = rw_compose(now.bones[bone], undone);
        rw_vec3 reach = rw_scale(rw_v3(1, 1, 1), scale * outfit->reaches[bone]);
        bounds = rw_bounds_union(bounds, rw_bounds_around(now.bones[bone].position, reach));
    }
    return rw_box(rw_bounds_centre(bounds), rw_scale(rw_sub(bounds.high, bounds.low), 0.5f));
}

bool rw_outfit_draw(const rw_outfit *outfit, const rw_replicant *wearer, bool headless,
                    rw_draw_list *list, rw_error *error) {
    int first_bone = list->bone_count;
    if (!rw_draw_list_reserve(list, outfit->garment_count, error)) {
        return false;
    }
    rw_pose *bones = rw_draw_list_add_bones(list, RW_SKIN_BONE_COUNT, error);
    if (bones == NULL) {
        return false;
    }
    float scale = wearer->physique.def.height / outfit->height;
    rw_shape box = pose_bones(outfit, wearer, scale, bones);
    for (int i = 0; i < outfit->garment_count; i++) {
        const rw_garment *garment = &outfit->garments[i];
        if (!(headless && garment->is_head)) {
            rw_draw_list_add(list,
                             (rw_draw_item){box, garment->skin, wearer->id, garment->color,
                                            .tint = garment->color, .texture = garment->texture,
                                            .first_bone = first_bone, .skin_scale = scale});
        }
    }
    return true;
}
