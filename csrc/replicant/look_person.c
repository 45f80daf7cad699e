// The person as a smooth skin. Each piece is sculpted when it is first drawn, and then shared by
// all who look alike, whatever their heights and colours.
#include "replicant/look_sculpt.h"

#include <stdlib.h>

typedef enum piece {
    BODY,
    HEAD,
    HAIR,
    PIECE_COUNT
} piece;

enum {
    BODY_KINDS = RW_BUILD_COUNT * RW_FIGURE_COUNT * RW_SLEEVES_COUNT,
    FIRST_HAIR_SHELF = BODY_KINDS + RW_FIGURE_COUNT,
    BONES_SHELF = FIRST_HAIR_SHELF + RW_HAIR_STYLE_COUNT
};

_Static_assert(BONES_SHELF < RW_SHELF_COUNT, "each piece needs a shelf");
_Static_assert(RW_SKIN_BONE_COUNT <= RW_CLAY_BONES && RW_DYE_FRAME <= RW_CLAY_PAINTS,
               "too many for clay");

// A little spread, so that the fingers are sculpted apart.
static void place_hand(const rw_skeleton *skeleton, const rw_posture *posture, int side,
                       rw_pose *joints) {
    static const rw_finger_angles angles = {{{0, -0.1f, -0.1f, 0},
                                             {0.06f, -0.1f, 0, 0},
                                             {0, -0.1f, 0, 0},
                                             {-0.03f, -0.1f, 0, 0},
                                             {-0.05f, -0.1f, 0, 0}}};
    rw_hand_rig rig = rw_hand_rig_of(skeleton, side);
    rw_hand_place_joints(&rig, posture->bones[rw_bone_of(side, RW_HAND)], &angles, joints);
}

static void turn_limb(rw_posture *posture, int side, int from, int to, int axis, float angle) {
    rw_quat turn = rw_quat_about(rw_unit_axis(axis), angle);
    for (int bone = rw_bone_of(side, from); bone <= rw_bone_of(side, to); bone++) {
        posture->bones[bone].rotation = rw_quat_multiply(posture->bones[bone].rotation, turn);
    }
}

// A skin thins where a joint bends, by the square of the angle. So it is stored with each joint
// half way between standing and sitting: a `bend` of 1, where 0 is the T-pose.
static void find_frames(float bend, rw_skin_frames *frames, rw_pose left[RW_HAND_JOINT_COUNT]) {
    rw_skeleton skeleton = rw_skeleton_default(RW_REFERENCE_HEIGHT);
    rw_posture posture;
    for (int bone = 0; bone < RW_BONE_COUNT; bone++) {
        posture.bones[bone] = rw_pose_at(skeleton.joints[bone]);
    }
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        turn_limb(&posture, side, RW_UPPER_ARM, RW_HAND, 0, -0.85f * bend * rw_side_sign(side));
        turn_limb(&posture, side, RW_LOWER_ARM, RW_HAND, 2, -0.8f * bend * rw_side_sign(side));
        turn_limb(&posture, side, RW_UPPER_LEG, RW_TOES, 1, -0.7f * bend);
        turn_limb(&posture, side, RW_LOWER_LEG, RW_TOES, 1, 0.85f * bend);
    }
    rw_posture_place_joints(&skeleton, &posture);
    rw_pose right[RW_HAND_JOINT_COUNT];
    place_hand(&skeleton, &posture, RW_LEFT, left);
    place_hand(&skeleton, &posture, RW_RIGHT, right);
    rw_skin_frames_of(&skeleton, &posture, (const rw_pose *[]){left, right}, frames);
}

static void sculpt_body(rw_clay *clay, const rw_appearance *appearance) {
    rw_skin_frames straight, bent;
    rw_pose hand[RW_HAND_JOINT_COUNT], moves[RW_SKIN_BONE_COUNT];
    find_frames(1.0f, &bent, hand);
    find_frames(0.0f, &straight, hand);
    rw_sculpt_clothes(clay, appearance);
    rw_sculpt_arms(clay, appearance, hand);
    for (int bone = 0; bone < RW_SKIN_BONE_COUNT; bone++) {
        moves[bone] = rw_compose(bent.bones[bone],
                                 rw_relative(straight.bones[bone], rw_pose_at((rw_vec3){0})));
    }
    rw_clay_bend(clay, moves, RW_SKIN_BONE_COUNT);
}

// A head of true size looks small on a figure as plain as this, so it grows about the eyes.
static void set_on_neck(rw_clay *clay) {
    const rw_vec3 fixed = {0.03f, 0, 0.085f};
    rw_vec3 joint = rw_skeleton_default(RW_REFERENCE_HEIGHT).joints[RW_BONE_HEAD];
    for (int i = 0; i < clay->point_count; i++) {
        clay->points[i].at = rw_add(rw_lerp(fixed, clay->points[i].at, 1.07f), joint);
        rw_clay_pull(&clay->points[i], RW_BONE_HEAD, 1.0f);
    }
}

static int part_of(int bone) {
    static const int trunk[RW_BONE_FIRST_SIDED] = {RW_PART_HIPS,  RW_PART_ABDOMEN, RW_PART_CHEST,
                                                   RW_PART_CHEST, RW_PART_HEAD,    RW_PART_HEAD};
    if (bone >= RW_BONE_COUNT) {
        bool is_twist = (bone - RW_BONE_COUNT) % RW_ARM_SKIN_BONES < RW_TWIST_BONE_COUNT;
        return rw_part_of((bone - RW_BONE_COUNT) / RW_ARM_SKIN_BONES,
                          is_twist ? RW_LOWER_ARM : RW_HAND);
    }
    int sided = bone - RW_BONE_FIRST_SIDED, limb = sided % RW_SIDE_BONE_COUNT;
    return sided < 0 ? trunk[bone]
                     : rw_part_of(sided / RW_SIDE_BONE_COUNT, limb == RW_TOES ? RW_FOOT : limb);
}

static rw_sculpture *sculpt(piece which, const rw_appearance *appearance, rw_error *error) {
    rw_clay *clay = calloc(1, sizeof *clay);
    if (clay == NULL) {
        rw_fail_memory(error);
        return NULL;
    }
    if (which == BODY) {
        sculpt_body(clay, appearance);
    } else {
        (which == HEAD ? rw_sculpt_head : rw_sculpt_hair)(clay, appearance);
        set_on_neck(clay);
    }
    uint8_t parts[RW_SKIN_BONE_COUNT];
    for (int bone = 0; bone < RW_SKIN_BONE_COUNT; bone++) {
        parts[bone] = (uint8_t)(1 + part_of(bone));
    }
    rw_sculpture *sculpture = rw_clay_fire(clay, parts, RW_SKIN_BONE_COUNT, error);
    free(clay);
    return sculpture;
}

static const rw_sculpture *find_piece(const rw_portrait *of, piece which, rw_error *error) {
    const rw_appearance *it = &of->replicant->physique.def.appearance;
    const int shelves[PIECE_COUNT] = {
        (it->build * RW_FIGURE_COUNT + it->figure) * RW_SLEEVES_COUNT + it->sleeves,
        BODY_KINDS + it->figure, FIRST_HAIR_SHELF + it->hair_style};
    const rw_sculpture *kept = rw_assets_shelved(of->assets, shelves[which]);
    if (kept != NULL) {
        return kept;
    }
    rw_sculpture *made = sculpt(which, it, error);
    return made != NULL ? rw_assets_shelve(of->assets, shelves[which], made) : NULL;
}

// An outfit with no garments, which is the same for everyone.
static const rw_outfit *find_bones(const rw_assets *assets, rw_error *error) {
    const rw_outfit *kept = rw_assets_shelved(assets, BONES_SHELF);
    if (kept != NULL) {
        return kept;
    }
    rw_outfit *made = calloc(1, sizeof *made);
    if (made == NULL) {
        rw_fail_memory(error);
        return NULL;
    }
    rw_pose hand[RW_HAND_JOINT_COUNT];
    made->height = RW_REFERENCE_HEIGHT;
    find_frames(1.0f, &made->rest, hand);
    for (int bone = 0; bone < RW_SKIN_BONE_COUNT; bone++) {
        // Every vertex is this near to some joint, in any pose.
        made->reaches[bone] = 0.25f;
    }
    return rw_assets_shelve(assets, BONES_SHELF, made);
}

bool rw_portray_person(const rw_portrait *of, rw_error *error) {
    const rw_outfit *bones = find_bones(of->assets, error);
    if (bones == NULL) {
        return false;
    }
    rw_garment garments[PIECE_COUNT * RW_DYE_FRAME];
    rw_sheen sheens[PIECE_COUNT * RW_DYE_FRAME] = {0};
    rw_outfit outfit = *bones;
    outfit.garments = garments;
    for (int which = 0; which < (of->headless ? HEAD : PIECE_COUNT); which++) {
        const rw_sculpture *sculpture = find_piece(of, (piece)which, error);
        if (sculpture == NULL) {
            return false;
        }
        for (int dye = 0; dye < (of->headless ? RW_DYE_FACE : RW_DYE_FRAME); dye++) {
            if (sculpture->skins[dye].triangle_count > 0) {
                sheens[outfit.garment_count] = rw_dye_sheen((rw_dye)dye);
                garments[outfit.garment_count++] =
                    (rw_garment){&sculpture->skins[dye], .color = of->dyes[dye]};
            }
        }
    }
    int first = of->list->count;
    if (!rw_outfit_draw(&outfit, of->replicant, of->headless, of->list, error)) {
        return false;
    }
    for (int i = first; i < of->list->count; i++) {
        of->list->items[i].is_closed = true;
        of->list->items[i].sheen = sheens[i - first];
    }
    return true;
}
