#include <new>

#include "physics/state.hpp"

namespace rw {
namespace {

// The one after `collider` among those that hang from `top`. Parents come before their children.
rw_collider *next_below(const rw_collider &top, const rw_collider *collider) {
    if (collider->first_child != nullptr) {
        return collider->first_child;
    }
    while (collider != &top && collider->joint->next_sibling == nullptr) {
        collider = collider->joint->parent;
    }
    return collider != &top ? collider->joint->next_sibling : nullptr;
}

template <typename Visit> void for_each_below(const rw_collider &top, const Visit &visit) {
    for (rw_collider *each = next_below(top, &top); each != nullptr; each = next_below(top, each)) {
        visit(*each);
    }
}

rw_pose parent_pose(const Joint &joint) {
    return joint.parent != nullptr ? joint.parent->pose : rw_pose_at({});
}

// A held body is placed only after the physics has stepped.
rw_pose parent_destination(const Joint &joint) {
    if (joint.parent == nullptr || joint.parent->layer != RW_LAYER_LIMB) {
        return parent_pose(joint);
    }
    const rw_collider &held = *joint.parent;
    const rw_pose moved =
        rw_pose_advance({held.centre(), held.pose.rotation}, held.velocity, held.physics->dt);
    return rw_compose(moved, rw_pose_at(rw_negate(held.mass_frame.position)));
}

rw_pose pose_on(rw_pose parent, const rw_joint_def &def, float position) {
    rw_pose moved = rw_pose_at(rw_scale(def.axis, position));
    if (def.kind == RW_JOINT_REVOLUTE) {
        moved.rotation = rw_quat_about(def.axis, position);
        moved.position = rw_sub(def.anchor, rw_rotate(moved.rotation, def.anchor));
    }
    return rw_pose_normalize(rw_compose(rw_compose(parent, def.rest), moved));
}

float within_limits(const rw_joint &joint, float position) {
    const rw_joint_settings &limits = joint.settings;
    const bool endless = std::isinf(limits.low) && std::isinf(limits.high);
    return endless && joint.def.kind == RW_JOINT_REVOLUTE
               ? rw_wrap_angle(position)
               : rw_clamp(position, limits.low, limits.high);
}

rw_twist parent_velocity_at(const Joint &joint, rw_vec3 point) {
    return joint.parent != nullptr
               ? rw_twist{joint.parent->velocity_at(point), joint.parent->velocity.angular}
               : rw_twist{};
}

rw_twist velocity_for(const rw_collider &collider, float rate) {
    const Joint &joint = *collider.joint;
    const rw_twist carried = parent_velocity_at(joint, collider.centre());
    const float spin = joint.def.kind == RW_JOINT_REVOLUTE ? rate : 0;
    return {
        rw_add_scaled(carried.linear, rw_joint_motion_at(&collider, collider.centre()), rate),
        rw_add_scaled(carried.angular, rw_rotate(collider.pose.rotation, joint.def.axis), spin)};
}

bool has_free_parent(const Joint &joint) {
    return joint.parent != nullptr && joint.parent->is_dynamic();
}

void advance(rw_collider &collider) {
    Joint &joint = *collider.joint;
    joint.position = within_limits(joint, joint.position + joint.travel);
    joint.drive_speed = joint.drive_force = 0;
    rw_collider_place(&collider, pose_on(parent_destination(joint), joint.def, joint.position));
    // Leaving the next solve to turn its velocity would lose a little speed each step. But a free
    // parent must feel that turn, as the pull of the swing.
    if (!has_free_parent(joint)) {
        collider.velocity = velocity_for(collider, joint.rate);
    }
}

rw_collider **link_to(rw_collider &parent, const rw_collider &child) {
    rw_collider **link = &parent.first_child;
    while (*link != nullptr && (*link)->key < child.key) {
        link = &(*link)->joint->next_sibling;
    }
    return link;
}

void follow_parent(rw_collider &collider) {
    rw_collider_place(&collider, rw_joint_pose_at(&collider, collider.joint->position));
}

} // namespace

void wake_joined(rw_collider &collider) {
    const auto wake_sleeper = [&](rw_collider &other) {
        // What is carried slowly must not doze off on the way.
        if (!other.awake || !collider.is_dynamic()) {
            wake(other);
        }
    };
    if (collider.joint != nullptr && has_free_parent(*collider.joint)) {
        wake_sleeper(*collider.joint->parent);
    }
    for (auto *each = collider.first_child; each != nullptr; each = each->joint->next_sibling) {
        wake_sleeper(*each);
    }
}

void move_joints(rw_physics &physics) {
    for (rw_collider *collider : physics.scratch.members) {
        const Joint *joint = collider->joint.get();
        if (joint != nullptr && (joint->parent == nullptr || joint->parent->joint == nullptr)) {
            advance(*collider);
            for_each_below(*collider, advance);
        }
    }
}

void bring_children(rw_collider &collider) {
    for_each_below(collider, [](rw_collider &child) {
        teleport_alone(child, rw_joint_pose_at(&child, child.joint->position));
    });
}

void share_owner(rw_collider &collider) {
    const bool held = collider.layer == RW_LAYER_LIMB;
    for_each_below(collider,
                   [&](rw_collider &each) { each.owner = held ? collider.owner : each.id; });
}

void detach_all(rw_collider &collider) {
    while (collider.first_child != nullptr) {
        rw_collider_detach(collider.first_child);
    }
    if (collider.joint != nullptr) {
        rw_collider_detach(&collider);
    }
}

} // namespace rw

bool rw_collider_attach(rw_collider *collider, rw_collider *parent, const rw_joint *joint,
                        rw_error *error) {
    try {
        collider->joint = std::make_unique<rw::Joint>();
    } catch (const std::bad_alloc &) {
        return rw_fail_memory(error);
    }
    rw_joint_load(collider, joint);
    collider->joint->position = rw::within_limits(*joint, joint->position);
    collider->joint->parent = parent;
    if (parent != nullptr) {
        rw_collider **link = rw::link_to(*parent, *collider);
        collider->joint->next_sibling = *link;
        *link = collider;
    }
    // It wakes nothing, so that a scene can be built asleep.
    rw::follow_parent(*collider);
    rw::for_each_below(*collider, rw::follow_parent);
    return true;
}

void rw_collider_detach(rw_collider *collider) {
    rw_collider *parent = collider->joint->parent;
    if (parent != nullptr) {
        *rw::link_to(*parent, *collider) = collider->joint->next_sibling;
        if (parent->is_dynamic()) {
            rw::wake(*parent);
        }
    }
    collider->joint.reset();
    collider->owner = collider->id;
    rw::share_owner(*collider);
    rw::wake(*collider);
}

const rw_joint *rw_collider_joint(const rw_collider *collider) {
    return collider->joint.get();
}

bool rw_collider_is_jointed(const rw_collider *collider) {
    return collider->joint != nullptr || collider->first_child != nullptr;
}

rw_pose rw_joint_pose_at(const rw_collider *collider, float position) {
    return rw::pose_on(rw::parent_pose(*collider->joint), collider->joint->def, position);
}

rw_vec3 rw_joint_motion_at(const rw_collider *collider, rw_vec3 point) {
    const rw_joint_def &def = collider->joint->def;
    const rw_vec3 axis = rw_rotate(collider->pose.rotation, def.axis);
    return def.kind == RW_JOINT_REVOLUTE
               ? rw_cross(axis, rw_sub(point, rw_transform(collider->pose, def.anchor)))
               : axis;
}

float rw_joint_velocity(const rw_collider *collider) {
    const rw::Joint &joint = *collider->joint;
    const rw_twist carried = rw::parent_velocity_at(joint, collider->centre());
    const rw_vec3 relative = joint.def.kind == RW_JOINT_REVOLUTE
                                 ? rw_sub(collider->velocity.angular, carried.angular)
                                 : rw_sub(collider->velocity.linear, carried.linear);
    return joint.def.kind != RW_JOINT_FIXED
               ? rw_dot(relative, rw_rotate(collider->pose.rotation, joint.def.axis))
               : 0;
}

void rw_joint_set_position(rw_collider *collider, float position) {
    rw::Joint &joint = *collider->joint;
    joint.position = rw::within_limits(joint, position);
    std::fill_n(joint.impulses, RW_JOINT_ROWS, 0.0f);
    rw_collider_teleport(collider, rw_joint_pose_at(collider, joint.position));
    rw_joint_set_velocity(collider, 0);
}

void rw_joint_set_velocity(rw_collider *collider, float velocity) {
    // What hangs from it gets the same change, as if it were all one body.
    const rw_twist before = collider->velocity, after = rw::velocity_for(*collider, velocity);
    const rw_twist change = {rw_sub(after.linear, before.linear),
                             rw_sub(after.angular, before.angular)};
    rw_collider_set_velocity(collider, after);
    rw::for_each_below(*collider, [&](rw_collider &each) {
        const rw_vec3 extra = rw_twist_at(change, rw_sub(each.centre(), collider->centre()));
        rw_collider_set_velocity(&each, {rw_add(each.velocity.linear, extra),
                                         rw_add(each.velocity.angular, change.angular)});
    });
}

void rw_joint_set_settings(rw_collider *collider, rw_joint_settings settings) {
    rw::Joint &joint = *collider->joint;
    joint.settings = settings;
    if (rw::within_limits(joint, joint.position) != joint.position) {
        rw_joint_set_position(collider, joint.position);
    }
    rw::wake(*collider);
}

void rw_joint_drive(rw_collider *collider, float speed, float most) {
    // Several hands pull as one, each with a say in proportion to its strength.
    rw::Joint &joint = *collider->joint;
    if (most > 0) {
        joint.drive_force += most;
        joint.drive_speed += (speed - joint.drive_speed) * most / joint.drive_force;
        rw::wake(*collider);
    }
}

void rw_joint_load(rw_collider *collider, const rw_joint *joint) {
    static_cast<rw_joint &>(*collider->joint) = *joint;
    collider->joint->drive_speed = collider->joint->drive_force = 0;
}

void rw_joint_measure(rw_collider *collider) {
    rw::Joint &joint = *collider->joint;
    const rw_pose moved = rw_relative(rw_joint_pose_at(collider, joint.position), collider->pose);
    const rw_vec3 change = joint.def.kind == RW_JOINT_REVOLUTE
                               ? rw_rotation_vector(rw_quat_identity(), moved.rotation)
                               : moved.position;
    joint.position = rw::within_limits(joint, joint.position + rw_dot(change, joint.def.axis));
}
