// Bounces. Bullet's own restitution is wrong for a contact that is still ahead: it takes the gap
// off the rebound. So the solver only brings the two together, and they are sent apart here.
#include "physics/state.hpp"

namespace rw {
namespace {

// How the velocity of a collider answers a unit impulse at a point.
rw_twist response(const rw_collider &collider, rw_vec3 point, rw_vec3 direction) {
    if (!collider.is_dynamic()) {
        return {};
    }
    const rw_vec3 moment = rw_cross(rw_sub(point, collider.centre()), direction);
    return {rw_scale(direction, 1 / collider.mass),
            from_bullet(collider.body->getInvInertiaTensorWorld() * to_bullet(moment))};
}

void rebound_point(const Contact &contact, size_t index, float bounce) {
    rw_collider &first = *contact.first, &second = *contact.second;
    const rw_vec3 point = contact.manifold.points[index].position, normal = contact.manifold.normal;
    const rw_twist of_first = response(first, point, normal);
    const rw_twist of_second = response(second, point, normal);
    const float give =
        rw_dot(normal, rw_add(rw_twist_at(of_first, rw_sub(point, first.centre())),
                              rw_twist_at(of_second, rw_sub(point, second.centre()))));
    const float parting =
        rw_dot(normal, rw_sub(first.velocity_at(point), second.velocity_at(point)));
    // The closing speed was measured before this step's share of gravity.
    const float falling = (first.is_dynamic() ? 1.0f : 0.0f) - (second.is_dynamic() ? 1.0f : 0.0f);
    const float closing =
        contact.closing[index] + falling * normal.z * RW_GRAVITY * first.physics->dt;
    const float impulse = (bounce * closing - parting) / give;
    const auto push = [](rw_twist &velocity, rw_twist change, float amount) {
        velocity = {rw_add_scaled(velocity.linear, change.linear, amount),
                    rw_add_scaled(velocity.angular, change.angular, amount)};
    };
    push(first.velocity, of_first, impulse);
    push(second.velocity, of_second, -impulse);
}

} // namespace

void rebound(rw_physics &physics) {
    for (const Contact &contact : physics.contacts) {
        const float bounce =
            rw_max(contact.first->material.bounce, contact.second->material.bounce);
        const size_t count = bounce > 0 ? contact.manifold.count : 0;
        for (size_t visit = 0; visit < count * (count > 1 ? 8 : 1); visit++) {
            const size_t index = visit % count;
            if (is_impact(contact, index)) {
                rebound_point(contact, index, bounce);
            }
        }
    }
}

} // namespace rw
