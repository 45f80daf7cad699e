// An outfit is the skins that show a person, and the bones that they follow. The built-in person
// and every avatar have the same bones.
#ifndef RW_REPLICANT_OUTFIT_H
#define RW_REPLICANT_OUTFIT_H

#include "render/draw_list.h"
#include "replicant/replicant.h"

// A lower arm's own bone rolls as far as its hand does, which suits only the skin at the wrist. So
// that the rest does not collapse, two more bones lie along it.
typedef enum rw_twist_bone {
    RW_TWIST_ELBOW,  // does not roll
    RW_TWIST_MIDDLE, // rolls half as far
    RW_TWIST_BONE_COUNT
} rw_twist_bone;

// The skeleton's bones come first, as rw_bone numbers them. Each arm's extra bones follow.
enum {
    RW_ARM_SKIN_BONES = RW_TWIST_BONE_COUNT + RW_FINGER_COUNT * RW_FINGER_BONES,
    RW_SKIN_BONE_COUNT = RW_BONE_COUNT + RW_SIDE_COUNT * RW_ARM_SKIN_BONES
};

static inline int rw_twist_bone_of(int side, int twist) {
    return RW_BONE_COUNT + side * RW_ARM_SKIN_BONES + twist;
}

// Bone 0 starts at the knuckle. The palm follows the hand's own bone.
static inline int rw_finger_bone_of(int side, int finger, int bone) {
    return rw_twist_bone_of(side, RW_TWIST_BONE_COUNT) + finger * RW_FINGER_BONES + bone;
}

// Each is at its bone's joint. A finger's has the axes of ik/hand.h, and any other is rotated away
// from the T-pose.
typedef struct rw_skin_frames {
    rw_pose bones[RW_SKIN_BONE_COUNT];
} rw_skin_frames;

typedef struct rw_garment {
    const rw_mesh *skin;
    const rw_texture *texture; // or NULL
    rw_color color;            // for a skin without colours of its own; with a texture, its tint
    bool is_head;              // a camera on this head would see only its inside
} rw_garment;

typedef struct rw_outfit {
    const rw_garment *garments;
    int garment_count;
    float height; // of the person in the skins as they are stored; it is scaled to its wearer's
    rw_skin_frames rest;               // where the bones are in the skins as they are stored
    float reaches[RW_SKIN_BONE_COUNT]; // from each bone's joint, of the vertices that follow it
} rw_outfit;

// For a body in any posture. `hands` are from rw_hand_place_joints, in the posture's frame.
void rw_skin_frames_of(const rw_skeleton *skeleton, const rw_posture *posture,
                       const rw_pose *const hands[RW_SIDE_COUNT], rw_skin_frames *frames);

// Fills in the reaches from the rest of it.
void rw_outfit_measure(rw_outfit *outfit);

// Adds the garments and their posed bones.
bool rw_outfit_draw(const rw_outfit *outfit, const rw_replicant *wearer, bool headless,
                    rw_draw_list *list, rw_error *error);

#endif
