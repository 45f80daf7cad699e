// Continuous collision: a body that outruns its contacts stops at the first thing in its path,
// keeping its velocity, and meets that thing in the next step.
#include "physics/state.hpp"

namespace rw {
namespace {

constexpr float arrival_distance = 0.0002f;

rw_vec3 planned_shift(const rw_collider &collider) {
    if (!collider.awake) {
        return {};
    }
    return collider.is_dynamic() ? rw_sub(collider.destination.position, collider.centre())
                                 : rw_scale(collider.velocity.linear, collider.physics->dt);
}

// The fraction of `shift` that the shape can travel. Both shapes are convex, so advancing to the
// plane through their nearest points never overshoots.
float free_fraction(rw_shape shape, rw_vec3 shift, const rw_shape &other) {
    const rw_vec3 start = shape.pose.position;
    float fraction = 0;
    for (int attempt = 0; attempt < 24; attempt++) {
        rw_gap gap{};
        shape.pose.position = rw_add_scaled(start, shift, fraction);
        if (!rw_shape_gap(&shape, &other, rw_length(shift), &gap)) {
            return 1;
        }
        const float closing = -rw_dot(shift, gap.normal);
        if (closing * (1 - fraction) <= rw_max(gap.distance, 0)) {
            return 1;
        }
        if (gap.distance < arrival_distance) {
            break;
        }
        fraction += (gap.distance - 0.5f * arrival_distance) / closing;
    }
    return fraction;
}

float free_fraction_of_shape(const rw_shape &shape, rw_vec3 shift, const rw_shape &other) {
    // Slightly shrunk, the shape clears the floor that it slides on, seams included.
    const float thinness = rw_min(shape.half.x, rw_min(shape.half.y, shape.half.z));
    const float inset = rw_min(0.003f, 0.25f * thinness);
    rw_shape shrunk = shape;
    shrunk.half = rw_sub(shape.half, {inset, inset, inset});
    const float fraction = free_fraction(shrunk, shift, other);
    if (fraction > 0) {
        return fraction;
    }
    // It touches already, and may be pivoting. It is enough that its middle stays on this side.
    const rw_shape core = rw_sphere(shape.pose.position, 0.25f * thinness);
    rw_gap gap{};
    return rw_shape_gap(&core, &other, -core.half.x, &gap) ? 1 : free_fraction(core, shift, other);
}

float free_fraction_past(const rw_collider &collider, const rw_collider &other) {
    const rw_vec3 shift = rw_sub(planned_shift(collider), planned_shift(other));
    float fraction = 1;
    for (size_t i = 0; i < collider.shapes.size(); i++) {
        const rw_bounds path = rw_bounds_sweep(collider.shape_bounds[i], shift);
        for (size_t j = 0; j < other.shapes.size(); j++) {
            if (rw_bounds_overlap(&path, &other.shape_bounds[j])) {
                fraction = rw_min(
                    fraction, free_fraction_of_shape(collider.shapes[i], shift, other.shapes[j]));
            }
        }
    }
    return fraction;
}

// Measures for every fast body before it shortens any move, so that their order does not matter.
void shorten_moves(rw_physics &physics) {
    Scratch &scratch = physics.scratch;
    scratch.fractions.assign(scratch.fast.size(), 1.0f);
    for (size_t i = 0; i < scratch.fast.size(); i++) {
        const rw_collider &collider = *scratch.fast[i];
        for (const rw_collider *other : physics.broadphase.within(all_layers, collider.bounds)) {
            if (other != &collider && meet(collider, *other)) {
                scratch.fractions[i] =
                    rw_min(scratch.fractions[i], free_fraction_past(collider, *other));
            }
        }
    }
    for (size_t i = 0; i < scratch.fast.size(); i++) {
        rw_collider &collider = *scratch.fast[i];
        const float fraction = scratch.fractions[i];
        if (fraction < 1) {
            const rw_pose from = rw_compose(collider.pose, collider.mass_frame);
            rw_pose &to = collider.destination;
            to = {rw_lerp(from.position, to.position, fraction),
                  rw_quat_blend(from.rotation, to.rotation, fraction)};
        }
    }
}

} // namespace

void stop_tunnelling(rw_physics &physics) {
    physics.scratch.fast.clear();
    for (rw_collider *collider : physics.scratch.members) {
        const rw_vec3 shift = planned_shift(*collider);
        const float unforeseen = rw_min(rw_distance(shift, collider->foreseen), rw_length(shift));
        if (unforeseen > 0.5f * collider->thinness) {
            // The swept box lets two fast bodies find each other.
            physics.broadphase.set_bounds(*collider, rw_bounds_sweep(collider->bounds, shift));
            physics.scratch.fast.push_back(collider);
        }
    }
    shorten_moves(physics);
}

} // namespace rw
