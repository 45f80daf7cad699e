#include "scene/joints.h"

#include "base/check.h"

#define MOST_EFFORT 1e9f
#define MOST_TURNS 100.0f

// A sweep moves the handle this far at a time, in metres, which is less than a leaf is thick.
#define SWEEP_STRIDE 0.035f
#define MOST_STRIDES 400.0f

static const char *unit_of(int kind) {
    return kind == RW_JOINT_REVOLUTE ? "rad" : "m";
}

static float furthest_of(int kind) {
    return kind == RW_JOINT_REVOLUTE ? 2.0f * RW_PI * MOST_TURNS : RW_MAX_COORDINATE;
}

bool rw_check_has_joint(const rw_scene *scene, const rw_body *body, rw_error *error) {
    char label[RW_LABEL_SIZE];
    return rw_joint_of(body) != NULL || RW_FAIL(error, RW_ERROR_INVALID, "%s has no joint",
                                                rw_scene_label(scene, body->id, label));
}

bool rw_check_joint_settings(int kind, rw_joint_settings settings, rw_error *error) {
    float low = settings.low, high = settings.high, furthest = furthest_of(kind);
    if (kind == RW_JOINT_FIXED && (low != 0.0f || high != 0.0f)) {
        return RW_FAIL(error, RW_ERROR_INVALID, "a fixed joint has no limits to set");
    }
    if (!(low <= high && low <= furthest && high >= -furthest)) {
        return RW_FAIL(error, RW_ERROR_INVALID,
                       "limits must be a low and then a high one that leave a position within %g "
                       "%s of zero, not (%g, %g)",
                       furthest, unit_of(kind), low, high);
    }
    return rw_check_range(settings.friction, 0.0f, MOST_EFFORT, "friction", "", error) &&
           rw_check_range(settings.damping, 0.0f, MOST_EFFORT, "damping", "", error);
}

bool rw_check_joint_position(const rw_joint *joint, float position, rw_error *error) {
    float furthest = furthest_of(joint->def.kind);
    return rw_check_range(position, rw_max(joint->settings.low, -furthest),
                          rw_min(joint->settings.high, furthest), "position",
                          unit_of(joint->def.kind), error);
}

static bool check_def(const rw_joint_def *def, rw_error *error) {
    if (def->kind < 0 || def->kind >= RW_JOINT_KIND_COUNT) {
        return RW_FAIL(error, RW_ERROR_INVALID, "there is no kind of joint %d", def->kind);
    }
    if (def->handle_count < 0 || def->handle_count > RW_MAX_HANDLES) {
        return RW_FAIL(error, RW_ERROR_INVALID, "a joint has up to %d handles, not %d",
                       RW_MAX_HANDLES, def->handle_count);
    }
    for (int i = 0; i < RW_MAX_HANDLES; i++) {
        if (!rw_check_position(def->handles[i], "each of handles", error)) {
            return false;
        }
    }
    float length = rw_length(def->axis);
    if (!(length > 1e-6f && length < 1e6f)) {
        return RW_FAIL(error, RW_ERROR_INVALID,
                       "axis must be finite and not zero, not (%g, %g, %g)", def->axis.x,
                       def->axis.y, def->axis.z);
    }
    return rw_check_pose(def->rest, error) && rw_check_position(def->anchor, "anchor", error);
}

static const rw_body *parent_of(const rw_scene *scene, const rw_body *body) {
    const rw_joint *joint = rw_joint_of(body);
    return joint != NULL ? rw_scene_find(scene, joint->def.parent) : NULL;
}

static bool check_bodies(const rw_scene *scene, const rw_body *body, const rw_body *parent,
                         rw_error *error) {
    char label[RW_LABEL_SIZE];
    const char *problem =
        body->motion != RW_MOTION_DYNAMIC ? "is not dynamic, so no joint can move it"
        : rw_joint_of(body) != NULL       ? "has a joint already; a body hangs from one parent"
        : body->holder != 0               ? "is held, and must be dropped first"
                                          : NULL;
    for (; parent != NULL && problem == NULL; parent = parent_of(scene, parent)) {
        problem = parent == body        ? "cannot hang from itself, or from what hangs from it"
                  : parent->holder != 0 ? "cannot be joined to something that is held"
                                        : NULL;
    }
    return problem == NULL || RW_FAIL(error, RW_ERROR_INVALID, "%s %s",
                                      rw_scene_label(scene, body->id, label), problem);
}

// Normalising twice can change the last bit, and a copy of a joint must be the very same.
static rw_joint_def normalize_once(rw_joint_def def) {
    if (fabsf(rw_quat_dot(def.rest.rotation, def.rest.rotation) - 1.0f) > 1e-6f) {
        def.rest = rw_pose_normalize(def.rest);
    }
    if (fabsf(rw_dot(def.axis, def.axis) - 1.0f) > 1e-6f) {
        def.axis = rw_normalize_or(def.axis, def.axis);
    }
    return def;
}

bool rw_scene_join(rw_scene *scene, rw_body *body, rw_joint_def def, rw_joint_settings settings,
                   float position, rw_error *error) {
    const rw_body *parent = rw_scene_find(scene, def.parent);
    if (def.parent != 0 && parent == NULL) {
        return RW_FAIL(error, RW_ERROR_INVALID, "a joint's parent must be a body, and id %d is not",
                       def.parent);
    }
    rw_joint joint = {.def = def, .settings = settings, .position = position};
    if (!check_def(&def, error) || !rw_check_joint_settings(def.kind, settings, error) ||
        !rw_check_joint_position(&joint, position, error) ||
        !check_bodies(scene, body, parent, error)) {
        return false;
    }
    joint.def = normalize_once(def);
    return rw_collider_attach(body->collider, parent != NULL ? parent->collider : NULL, &joint,
                              error);
}

static bool is_fixed(const rw_body *body) {
    return body != NULL && rw_joint_of(body) != NULL &&
           rw_joint_of(body)->def.kind == RW_JOINT_FIXED;
}

rw_body *rw_rigid_root(const rw_scene *scene, const rw_body *body) {
    while (is_fixed(body)) {
        body = parent_of(scene, body);
    }
    return body != NULL ? rw_scene_find(scene, body->id) : NULL;
}

rw_pose rw_on_rigid_root(const rw_scene *scene, const rw_body *body, rw_pose pose) {
    for (; is_fixed(body); body = parent_of(scene, body)) {
        pose = rw_compose(rw_joint_of(body)->def.rest, pose);
    }
    return pose;
}

bool rw_is_part_of(const rw_scene *scene, rw_id part, rw_id whole) {
    const rw_body *root = part != whole ? rw_rigid_root(scene, rw_scene_find(scene, part)) : NULL;
    return part == whole || (root != NULL && root->id == whole);
}

rw_shape rw_solid_box(const rw_body *body) {
    rw_bounds bounds = rw_bounds_empty();
    for (int i = 0; i < body->piece_count; i++) {
        if ((body->pieces[i].flags & RW_PIECE_SOLID) != 0) {
            bounds = rw_bounds_union(bounds, rw_shape_bounds(&body->shapes[i]));
        }
    }
    return rw_box_filling(bounds);
}

float rw_leverage_of(const rw_body *body) {
    const rw_joint_def *def = &rw_joint_of(body)->def;
    if (def->kind != RW_JOINT_REVOLUTE) {
        return 1.0f;
    }
    rw_vec3 lever = def->handle_count > 0
                        ? rw_sub(def->handles[0], def->anchor)
                        : rw_scale(rw_sub(rw_solid_box(body).pose.position, def->anchor), 1.8f);
    return rw_max(rw_length(rw_reject(lever, def->axis)), 0.05f);
}

#define MOST_NOTED 16

typedef struct sweep {
    const rw_scene *scene;
    const rw_body *body;
    rw_id noted[MOST_NOTED]; // what it overlapped at the start
    int count;
    bool has_begun;
    rw_id blocker;
} sweep;

static void note_overlap(void *context, const rw_contact *contact) {
    sweep *self = context;
    rw_id id = contact->other.id;
    bool counts = contact->gap.distance < -0.0005f && id != rw_joint_of(self->body)->def.parent;
    for (int i = 0; i < self->count; i++) {
        counts = counts && self->noted[i] != id;
    }
    // What hangs from it goes with it.
    for (const rw_body *other = counts ? rw_scene_find(self->scene, id) : NULL; other != NULL;
         other = parent_of(self->scene, other)) {
        counts = counts && other != self->body;
    }
    if (counts && self->has_begun) {
        self->blocker = id;
    } else if (counts && self->count < MOST_NOTED) {
        self->noted[self->count++] = id;
    }
}

static void try_position(sweep *self, float position, unsigned layers) {
    const rw_body *body = self->body;
    rw_pose pose = rw_joint_pose_at(body->collider, position);
    rw_filter filter = rw_filter_for(layers, 0);
    filter.id = body->id;
    for (int i = 0; i < body->piece_count; i++) {
        if ((body->pieces[i].flags & RW_PIECE_SOLID) != 0) {
            rw_shape shape = rw_shape_placed(pose, body->shapes[i]);
            rw_physics_contacts(self->scene->physics, &shape, 1, 0.0f, filter, note_overlap, self);
        }
    }
}

float rw_free_position(const rw_scene *scene, const rw_body *body, float position, unsigned layers,
                       rw_id *blocker) {
    float free = rw_joint_of(body)->position, start = free;
    float stride =
        rw_max(SWEEP_STRIDE / rw_leverage_of(body), fabsf(position - start) / MOST_STRIDES);
    sweep self = {.scene = scene, .body = body};
    try_position(&self, start, layers);
    self.has_begun = true;
    for (int count = 1; free != position && self.blocker == 0; count++) {
        float next = rw_approach(start, position, stride * (float)count);
        try_position(&self, next, layers);
        free = self.blocker == 0 ? next : free;
    }
    *blocker = self.blocker;
    return free;
}

float rw_open_position(const rw_joint *joint) {
    return joint->settings.high >= -joint->settings.low ? joint->settings.high
                                                        : joint->settings.low;
}
