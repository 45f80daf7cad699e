// The bodies of a world, and the physics that moves them.
#ifndef RW_SCENE_SCENE_H
#define RW_SCENE_SCENE_H

#include "assets/clip.h"
#include "scene/body.h"

typedef struct rw_scene {
    float dt;
    rw_physics *physics;
    rw_body **bodies; // in order of id
    int body_count, body_capacity;
    rw_id next_id;   // ids are never used twice, so one that is missing has been removed
    rw_clip **clips; // a clip's id is its place here, from 1
    int clip_count, clip_capacity;
    bool lacked_memory; // a plan was cut short for want of it, and that has not been reported
} rw_scene;

// Reports that, once. Whatever may have planned calls it before anyone trusts the result.
static inline bool rw_scene_check_memory(rw_scene *scene, rw_error *error) {
    bool lacked = scene->lacked_memory;
    scene->lacked_memory = false;
    return !lacked || rw_fail_memory(error);
}

bool rw_scene_init(rw_scene *scene, float dt, rw_error *error);
void rw_scene_free(rw_scene *scene);

rw_body *rw_scene_add(rw_scene *scene, const rw_body_def *def, const rw_piece *pieces,
                      int piece_count, const rw_library *library, const char *name,
                      const char *category, rw_error *error);
void rw_scene_remove(rw_scene *scene, rw_body *body);

// Adds to the library each asset that a body uses.
bool rw_scene_gather_assets(const rw_scene *scene, rw_library *library, rw_error *error);

// Each of these returns a clip's id, or 0. Adding checks and copies a block, unless the scene has
// that clip already.
int rw_scene_add_clip(rw_scene *scene, const void *block, size_t size, rw_error *error);
int rw_scene_share_clip(rw_scene *scene, rw_clip *clip, rw_error *error);
int rw_scene_find_clip(const rw_scene *scene, uint64_t digest);

// Drops all but the first `count`, which nothing may be using.
void rw_scene_truncate_clips(rw_scene *scene, int count);

// NULL if no body has this id.
rw_body *rw_scene_find(const rw_scene *scene, rw_id id);

// Says why nothing has this id, and is false.
bool rw_scene_fail_missing(const rw_scene *scene, rw_id id, rw_error *error);

// Words for a message, such as "'mug' (id 7)". Returns `text`.
#define RW_LABEL_SIZE 96
const char *rw_scene_label(const rw_scene *scene, rw_id id, char text[RW_LABEL_SIZE]);

#endif
