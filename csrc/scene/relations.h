// What a body is on, and what it is inside. Asking never changes a run.
#ifndef RW_SCENE_RELATIONS_H
#define RW_SCENE_RELATIONS_H

#include "scene/scene.h"

// The body that holds it up, or 0. Nothing holds up the building, or what is in a hand.
rw_id rw_find_support(const rw_scene *scene, const rw_body *body);

// The smallest body that surrounds its lower part on five sides of six, or 0.
rw_id rw_find_enclosure(const rw_scene *scene, const rw_body *body);

#endif
