// The edits that make, change and remove a joint.
#include "base/check.h"
#include "world/edit.h"

#define MAX_JOINT_SPEED 500.0f

bool rw_edit_joint(rw_scene *scene, rw_body *body, const rw_edit *edit, rw_error *error) {
    const rw_joint_edit *given = &edit->joint;
    if (edit->kind == RW_EDIT_ADD_JOINT) {
        return rw_scene_join(scene, body, given->def, given->settings, given->value, error);
    }
    if (!rw_check_has_joint(scene, body, error)) {
        return false;
    }
    const rw_joint *joint = rw_joint_of(body);
    float fastest = joint->def.kind == RW_JOINT_FIXED ? 0.0f : MAX_JOINT_SPEED;
    switch (edit->kind) {
    case RW_EDIT_SET_JOINT_SETTINGS:
        if (!rw_check_joint_settings(joint->def.kind, given->settings, error)) {
            return false;
        }
        rw_joint_set_settings(body->collider, given->settings);
        return true;
    case RW_EDIT_SET_JOINT_POSITION:
        if (!rw_check_joint_position(joint, given->value, error)) {
            return false;
        }
        rw_joint_set_position(body->collider, given->value);
        return true;
    case RW_EDIT_SET_JOINT_VELOCITY:
        if (!rw_check_range(given->value, 0.0f - fastest, fastest, "velocity", "", error)) {
            return false;
        }
        rw_joint_set_velocity(body->collider, given->value);
        return true;
    default:
        rw_collider_detach(body->collider);
        return true;
    }
}
