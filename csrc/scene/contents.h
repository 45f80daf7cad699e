// What lies in or on a body, and travels with it while it is held.
#ifndef RW_SCENE_CONTENTS_H
#define RW_SCENE_CONTENTS_H

#include "scene/scene.h"

#define RW_MAX_CONTENTS 256

typedef struct rw_contents {
    rw_body *items[RW_MAX_CONTENTS];
    int count;
} rw_contents;

// Those that travel in it already, and then the free dynamic bodies at rest on it or on them. A
// container that is tipped far enough to pour has none.
void rw_find_contents(const rw_scene *scene, const rw_body *container, rw_contents *contents);

// With its contents.
float rw_laden_mass(const rw_scene *scene, const rw_body *container);

// Puts a body first among those that travel in a held one. Its collider is the caller's to tell.
void rw_put_in_list(rw_body *body, rw_body *container, rw_pose packed);

// Once a step for a held body: fixes new contents to it, or pours them all out.
void rw_pack_contents(const rw_scene *scene, rw_body *container);

// Frees a body from its holder, with all that travels in it. They keep their velocities.
void rw_let_go(rw_body *body);

// Where a held body, or one that travels in it, lies when the held one is at `pose`.
static inline rw_pose rw_carried_pose(const rw_body *body, rw_pose pose) {
    return body->container != NULL ? rw_compose(pose, body->packed) : pose;
}

#endif
