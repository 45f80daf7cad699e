// What the stages of a step pass on about a pair of shapes.
#ifndef RW_PHYSICS_CONTACT_HPP
#define RW_PHYSICS_CONTACT_HPP

#include <tuple>

#include "physics/manifold.hpp"
#include "physics/physics.h"

namespace rw {

// Two shapes that touch, or may by the end of the step.
struct Contact {
    std::tuple<uint64_t, uint64_t, size_t, size_t> key; // the colliders' keys, then the shapes
    rw_collider *first, *second;                        // not to be followed in a later step
    Manifold manifold;
    float rolling_radius; // times the rolling resistance
    // For each point: where it is on the first collider, the impulses that the solver gave it
    // across and along the normal, and the speed at which the two were closing before that.
    std::array<rw_vec3, Manifold::capacity> anchors, frictions;
    std::array<float, Manifold::capacity> impulses, closing;
    // Its island had an impact or a squeeze. Starting from those impulses would act as a spring.
    bool struck;
};

// Slower meetings than this are not impacts and do not bounce, so that things come to rest.
constexpr float slowest_impact = 0.25f;

inline bool is_impact(const Contact &contact, size_t point) {
    return contact.impulses[point] > 0 && contact.closing[point] > slowest_impact;
}

} // namespace rw

#endif
