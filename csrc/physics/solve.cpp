// The second stage of a step: Bullet's sequential impulse solver, run on each island of bodies.
#include <numeric>

#include "physics/state.hpp"

namespace rw {
namespace {

// A body that a replicant has pinned against something: no velocities can satisfy its contacts.
bool is_squeeze(const Contact *contact) {
    const auto presses = [](const rw_collider *collider) {
        return (collider->layer & unsigned{RW_LAYERS_BODIES}) == 0 && !collider->is_dynamic();
    };
    const auto *const points = contact->manifold.points.data();
    return (presses(contact->first) || presses(contact->second)) &&
           std::any_of(points, points + contact->manifold.count,
                       [](const ManifoldPoint &point) { return point.distance < -0.0015f; });
}

btContactSolverInfo solver_settings(float dt, bool squeezed, bool jointed) {
    btContactSolverInfo settings;
    settings.m_timeStep = dt;
    settings.m_numIterations = 50;
    settings.m_leastSquaresResidualThreshold = 1e-7f; // (m/s)^2: stop early once it is solved
    // Split impulses undo an overlap without adding speed. They also ignore friction, so a body
    // that stays squeezed would ooze out sideways. And they ignore joints.
    settings.m_splitImpulse = !squeezed && !jointed;
    return settings;
}

size_t find_root(std::vector<size_t> &parents, size_t index) {
    while (parents[index] != index) {
        index = parents[index] = parents[parents[index]];
    }
    return index;
}

// Names each island by the place in `awake` of its first collider.
void find_islands(rw_physics &physics) {
    auto &parents = physics.scratch.parents;
    parents.resize(physics.awake.size());
    std::iota(parents.begin(), parents.end(), size_t{0});
    for (size_t i = 0; i < parents.size(); i++) {
        physics.awake[i]->island = i;
    }
    const auto unite = [&](const rw_collider &first, const rw_collider &second) {
        if (first.is_dynamic() && second.is_dynamic()) {
            const size_t a = find_root(parents, first.island);
            const size_t b = find_root(parents, second.island);
            parents[std::max(a, b)] = std::min(a, b);
        }
    };
    for (const Contact &contact : physics.contacts) {
        unite(*contact.first, *contact.second);
    }
    for (const rw_collider *collider : physics.awake) {
        if (collider->joint != nullptr && collider->joint->parent != nullptr) {
            unite(*collider, *collider->joint->parent);
        }
    }
    for (size_t i = 0; i < parents.size(); i++) {
        physics.awake[i]->island = find_root(parents, i);
    }
}

size_t island_of(const Contact &contact) {
    return (contact.first->is_dynamic() ? contact.first : contact.second)->island;
}

// Where demands conflict, the contact that is solved last has its way. That must be the building,
// so that nothing is squeezed through a wall. Replicants come first, so that pinning a body leaves
// an overlap where they will notice it.
auto solving_order(const Contact *contact) {
    const unsigned layers = unsigned{contact->first->layer} | unsigned{contact->second->layer};
    return std::make_tuple(island_of(*contact), (layers & RW_LAYER_STATIC) != 0,
                           (layers & RW_LAYER_KINEMATIC) != 0, layers == RW_LAYER_DYNAMIC, contact);
}

void sort_into_islands(rw_physics &physics) {
    Scratch &scratch = physics.scratch;
    scratch.members.clear();
    std::copy_if(physics.awake.begin(), physics.awake.end(), std::back_inserter(scratch.members),
                 [](const rw_collider *collider) { return collider->is_dynamic(); });
    std::sort(scratch.members.begin(), scratch.members.end(), [](const auto *a, const auto *b) {
        return std::tie(a->island, a->key) < std::tie(b->island, b->key);
    });
    scratch.ordered.clear();
    for (Contact &contact : physics.contacts) {
        scratch.ordered.push_back(&contact);
    }
    std::sort(scratch.ordered.begin(), scratch.ordered.end(),
              [](const auto *a, const auto *b) { return solving_order(a) < solving_order(b); });
}

btRigidBody *load_body(rw_collider &collider) {
    btRigidBody &body = *collider.body;
    body.setWorldTransform(to_bullet(collider.world_mass_frame));
    body.updateInertiaTensor();
    body.setLinearVelocity(to_bullet(collider.velocity.linear));
    body.setAngularVelocity(to_bullet(collider.velocity.angular));
    body.clearForces();
    if (collider.is_dynamic()) {
        const rw_vec3 weight = {0, 0, -RW_GRAVITY * collider.mass};
        // More than it takes to reverse the top speed would only overflow the solver.
        const float most = 2 * RW_MAX_SPEED * collider.mass / collider.physics->dt;
        body.applyCentralForce(to_bullet(rw_add(rw_limit_length(collider.force, most), weight)));
        body.applyTorque(to_bullet(rw_limit_length(collider.torque, most * collider.radius)));
    }
    return &body;
}

// `number` differs for each kinematic body of an island: Bullet's threaded builds index by it.
btRigidBody *solver_body(rw_collider &collider, size_t number) {
    if (collider.is_dynamic()) {
        return collider.body.get();
    }
    if (!collider.awake) {
        return collider.physics->ground.get();
    }
    collider.body->setWorldArrayIndex(static_cast<int>(number));
    return load_body(collider);
}

// A chair grips the things that it pushes, but glides along walls and other replicants.
float friction_between(const rw_collider &a, const rw_collider &b) {
    const bool grips = a.layer == RW_LAYER_DYNAMIC || b.layer == RW_LAYER_DYNAMIC;
    return grips ? sqrtf(a.material.friction * b.material.friction) : 0;
}

// The fastest point of anything in an island or pressing on it, before the solve.
float fastest_in(rw_collider *const *members, size_t member_count, Contact *const *contacts,
                 size_t contact_count) {
    float fastest = 0;
    for (size_t i = 0; i < member_count; i++) {
        fastest = rw_max(fastest, members[i]->top_speed());
    }
    for (size_t i = 0; i < contact_count; i++) {
        fastest = rw_max(fastest,
                         rw_max(contacts[i]->first->top_speed(), contacts[i]->second->top_speed()));
    }
    return fastest;
}

// Wedged between things that will not yield, a chair has demands that no velocity meets, and the
// solver's answer can be anything. It goes no faster than what was there could have made it.
void restrain(rw_collider &upright, float fastest) {
    constexpr float most_acceleration = 40; // more than gravity or any tyre gives
    btRigidBody &body = *upright.body;
    const float pushed = rw_length(upright.force) / upright.mass;
    const float most = fastest + (most_acceleration + pushed) * upright.physics->dt;
    const float speed = body.getLinearVelocity().length();
    if (speed > most) {
        body.setLinearVelocity(body.getLinearVelocity() * (most / speed));
        body.setAngularVelocity(body.getAngularVelocity() * (most / speed));
    }
}

void store_body(rw_collider &collider) {
    const btRigidBody &body = *collider.body;
    const float dt = collider.physics->dt;
    // A step cannot tell a spin of more than a quarter turn from a slower one.
    collider.velocity = {rw_limit_length(from_bullet(body.getLinearVelocity()), RW_MAX_SPEED),
                         rw_limit_length(from_bullet(body.getAngularVelocity()), RW_PI / 2 / dt)};
    // The solver has already moved the body out of any overlap.
    const btTransform &corrected = body.getWorldTransform();
    collider.destination =
        rw_pose_advance({from_bullet(corrected.getOrigin()), from_bullet(corrected.getBasis())},
                        collider.velocity, dt);
    collider.force = collider.torque = {};
}

bool mark_if_struck(Contact *const *contacts, size_t count, bool squeezed) {
    bool struck = squeezed;
    for (size_t i = 0; i < count; i++) {
        for (size_t point = 0; point < contacts[i]->manifold.count; point++) {
            struck = struck || is_impact(*contacts[i], point);
        }
    }
    std::for_each(contacts, contacts + count, [&](Contact *contact) { contact->struck = struck; });
    return struck;
}

// The numbers from `number` on are free for kinematic bodies.
void list_links(rw_physics &physics, rw_collider *const *members, size_t count, size_t number) {
    physics.solver.links.clear();
    for (size_t i = 0; i < count; i++) {
        if (Joint *joint = members[i]->joint.get(); joint != nullptr) {
            btRigidBody *parent = joint->parent != nullptr ? solver_body(*joint->parent, number + i)
                                                           : physics.ground.get();
            physics.solver.links.push_back({members[i], parent});
        }
    }
}

void store_joint(rw_collider &collider, bool struck) {
    Joint &joint = *collider.joint;
    joint.rate = rw_joint_velocity(&collider);
    joint.travel = joint.rate * collider.physics->dt;
    if (struck) {
        std::fill_n(joint.impulses, RW_JOINT_ROWS, 0.0f); // as its contacts start afresh
    }
}

void solve_island(rw_physics &physics, rw_collider *const *members, size_t member_count,
                  Contact *const *contacts, size_t contact_count) {
    Scratch &scratch = physics.scratch;
    scratch.bodies.clear();
    scratch.constraints.clear();
    for (size_t i = 0; i < member_count; i++) {
        scratch.bodies.push_back(load_body(*members[i]));
        if (members[i]->rows != nullptr) {
            scratch.constraints.push_back(members[i]->rows.get());
        }
    }
    physics.solver.meetings.clear();
    for (size_t i = 0; i < contact_count; i++) {
        rw_collider &first = *contacts[i]->first, &second = *contacts[i]->second;
        physics.solver.meetings.push_back({contacts[i], solver_body(first, i),
                                           solver_body(second, i),
                                           friction_between(first, second)});
    }
    list_links(physics, members, member_count, contact_count);
    const bool squeezed = std::any_of(contacts, contacts + contact_count, is_squeeze);
    const bool jointed = !physics.solver.links.empty();
    physics.solver.solveGroup(scratch.bodies.data(), static_cast<int>(member_count), nullptr, 0,
                              scratch.constraints.data(),
                              static_cast<int>(scratch.constraints.size()),
                              solver_settings(physics.dt, squeezed, jointed), nullptr, nullptr);
    const float fastest = scratch.constraints.empty()
                              ? 0
                              : fastest_in(members, member_count, contacts, contact_count);
    for (size_t i = 0; i < member_count; i++) {
        if (members[i]->rows != nullptr) {
            restrain(*members[i], fastest);
        }
        store_body(*members[i]);
    }
    const bool struck = mark_if_struck(contacts, contact_count, squeezed);
    for (const Link &link : physics.solver.links) {
        store_joint(*link.child, struck);
    }
}

} // namespace

void solve(rw_physics &physics) {
    find_islands(physics);
    sort_into_islands(physics);
    const auto &members = physics.scratch.members;
    const auto &contacts = physics.scratch.ordered;
    for (size_t member = 0, contact = 0; member < members.size();) {
        const size_t island = members[member]->island;
        const size_t first_member = member, first_contact = contact;
        while (member < members.size() && members[member]->island == island) {
            member++;
        }
        while (contact < contacts.size() && island_of(*contacts[contact]) == island) {
            contact++;
        }
        solve_island(physics, members.data() + first_member, member - first_member,
                     contacts.data() + first_contact, contact - first_contact);
    }
}

} // namespace rw
