// A person's own body, read from a bundle of assets and sized for one replicant.
#ifndef RW_REPLICANT_AVATAR_H
#define RW_REPLICANT_AVATAR_H

#include "replicant/outfit.h"

struct rw_avatar {
    rw_asset *asset;
    rw_outfit outfit;
    // These are at the replicant's height.
    rw_skeleton skeleton;
    rw_vec3 eyes; // between them, from the head's joint; or zero, if it has none
    rw_hand_rig hands[RW_SIDE_COUNT];
    float hand_scales[RW_SIDE_COUNT];               // of the hands' parts
    rw_capsule_spec capsules[RW_PERSON_PART_COUNT]; // one of no radius is to be made in proportion
    rw_garment garments[];
};

// Checks the bundle and its proportions, and keeps a reference to it.
rw_avatar *rw_avatar_create(rw_asset *asset, float height, rw_error *error);
void rw_avatar_destroy(rw_avatar *avatar);

#endif
