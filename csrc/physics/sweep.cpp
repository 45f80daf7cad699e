// Continuous collision: a body that outruns its contacts stops at the first thing in its path,
// keeping its velocity, and meets that thing in the next step.
#include "physics/mesh_search.hpp"
#include "physics/state.hpp"

namespace rw {
namespace {

constexpr float arrival_distance = 0.0002f;
constexpr float deepest_crush = 0.0015f;

rw_vec3 planned_shift(const rw_collider &collider) {
    if (!collider.awake) {
        return {};
    }
    return collider.is_dynamic() ? rw_sub(collider.destination.position, collider.centre())
                                 : rw_scale(collider.velocity.linear, collider.physics->dt);
}

// The gap whose plane the shape would meet first. It is taken to be `inset` smaller all round.
bool find_first_gap(const rw_shape &shape, float inset, rw_vec3 shift, const rw_shape &other,
                    rw_gap &gap) {
    if (other.kind != RW_SHAPE_MESH) {
        const bool found = rw_shape_gap(&shape, &other, rw_length(shift), &gap);
        gap.distance += inset;
        return found;
    }
    MeshSearch search(shape, other, rw_length(shift));
    float soonest = INFINITY;
    for (Nearest nearest{}; search.find_nearest(nearest); search.pass(nearest.gap)) {
        rw_gap each = placed(shape.pose, nearest.gap);
        each.distance += inset;
        const float closing = -rw_dot(shift, each.normal), room = rw_max(each.distance, 0);
        if (closing > room && room / closing < soonest) {
            soonest = room / closing;
            gap = each;
        }
    }
    return soonest < INFINITY;
}

// The fraction of `shift` that the shape can travel. The other lies behind its gaps' planes, so
// advancing to the first of them never overshoots.
float free_fraction(rw_shape shape, float inset, rw_vec3 shift, const rw_shape &other) {
    const rw_vec3 start = shape.pose.position;
    float fraction = 0;
    for (int attempt = 0; attempt < 24; attempt++) {
        rw_gap gap{};
        shape.pose.position = rw_add_scaled(start, shift, fraction);
        if (!find_first_gap(shape, inset, shift, other, gap)) {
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
    const float thinness = rw_shape_thinness(&shape);
    const float inset = rw_min(0.003f, 0.25f * thinness);
    rw_shape shrunk = shape;
    const bool is_hull = shape.kind == RW_SHAPE_HULL; // whose half extents are not its size
    shrunk.half = is_hull ? shape.half : rw_sub(shape.half, {inset, inset, inset});
    const float fraction = free_fraction(shrunk, is_hull ? inset : 0, shift, other);
    if (fraction > 0) {
        return fraction;
    }
    // It touches already, and may be pivoting. It is enough that its middle stays on this side.
    const rw_shape core = rw_sphere(shape.pose.position, 0.25f * thinness);
    rw_gap gap{};
    return rw_shape_gap(&core, &other, -core.half.x, &gap) ? 1
                                                           : free_fraction(core, 0, shift, other);
}

// The collider's mass frame after a fraction of its move.
rw_pose pose_along(const rw_collider &collider, float fraction) {
    const rw_pose from = collider.world_mass_frame, to = collider.destination;
    return {rw_lerp(from.position, to.position, fraction),
            rw_quat_blend(from.rotation, to.rotation, fraction)};
}

// Sweeps leave out rotation, by which a spinning rod could drive its end through a wall. This
// halves the move until it ends no more than a little deeper than it began.
float halve_until_shallow(const rw_collider &collider, size_t shape, const rw_shape &other,
                          rw_vec3 other_shift, float fraction) {
    const rw_pose in_frame = rw_relative(collider.mass_frame, collider.local_shapes[shape].pose);
    const auto depth_after = [&](float part) {
        rw_shape moved = collider.shapes[shape];
        moved.pose = rw_compose(pose_along(collider, part), in_frame);
        moved.pose.position = rw_add_scaled(moved.pose.position, other_shift, -part);
        rw_gap gap{};
        return rw_shape_gap(&moved, &other, 0, &gap) ? -gap.distance : 0.0f;
    };
    float allowed = rw_clamp(collider.thinness, 0.002f, 0.01f);
    if (depth_after(fraction) <= allowed) {
        return fraction;
    }
    allowed += depth_after(0);
    for (int attempt = 0; attempt < 8 && depth_after(fraction) > allowed; attempt++) {
        fraction *= 0.5f;
    }
    return fraction;
}

// How far turning can move any point of the collider in this step.
float swing_of(const rw_collider &collider) {
    return rw_length(collider.velocity.angular) * collider.physics->dt * collider.radius;
}

float free_fraction_past(const rw_collider &collider, const rw_collider &other) {
    const rw_vec3 other_shift = planned_shift(other);
    const rw_vec3 shift = rw_sub(planned_shift(collider), other_shift);
    float fraction = 1;
    for (size_t i = 0; i < collider.shapes.size(); i++) {
        const Bounds path = collider.shape_bounds[i].swept(shift).grown(swing_of(collider));
        for (size_t j = 0; j < other.shapes.size(); j++) {
            if (path.overlaps(other.shape_bounds[j])) {
                const rw_shape &obstacle = other.shapes[j];
                // A leaf's straight sweep would catch on the jamb that it turns beside.
                if (collider.joint == nullptr || collider.joint->def.kind != RW_JOINT_REVOLUTE) {
                    fraction = rw_min(fraction,
                                      free_fraction_of_shape(collider.shapes[i], shift, obstacle));
                }
                fraction = halve_until_shallow(collider, i, obstacle, other_shift, fraction);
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
        for (const rw_collider *other : physics.broadphase.within(collider.bounds, RW_LAYERS_ALL)) {
            if (other != &collider && meet(collider, *other)) {
                scratch.fractions[i] =
                    rw_min(scratch.fractions[i], free_fraction_past(collider, *other));
            }
        }
    }
    for (size_t i = 0; i < scratch.fast.size(); i++) {
        rw_collider &collider = *scratch.fast[i];
        if (scratch.fractions[i] < 1) {
            collider.destination = pose_along(collider, scratch.fractions[i]);
            if (collider.joint != nullptr) {
                collider.joint->travel *= scratch.fractions[i];
            }
        }
    }
}

// The solver cannot satisfy a body that is being crushed, and friction from the crusher may then
// drag it into the building. Whatever the solver made of it, it goes no deeper.
void hold_back(const Contact &contact) {
    const bool first_moves = contact.second->layer == RW_LAYER_STATIC;
    if (!first_moves && contact.first->layer != RW_LAYER_STATIC) {
        return;
    }
    rw_collider &body = first_moves ? *contact.first : *contact.second;
    const rw_vec3 outward = rw_scale(contact.manifold.normal, first_moves ? 1.0f : -1.0f);
    const Frame from(body.world_mass_frame), to(body.destination);
    const Frame turn(Quad{}, to.turn(from.rotation * Quad{-1, -1, -1, 1}));
    for (size_t i = 0; i < contact.manifold.count; i++) {
        const ManifoldPoint &point = contact.manifold.points[i];
        const Quad arm = to_quad(point.position) - from.position;
        const Quad shift = to_quad(body.destination.position) - from.position;
        const float sinking = -sum((shift + (turn.rotate(arm) - arm)) * to_quad(outward));
        const float excess = sinking - rw_max(point.distance + deepest_crush, 0);
        if (excess > 0) {
            body.destination.position = rw_add_scaled(body.destination.position, outward, excess);
        }
    }
}

} // namespace

void stop_tunnelling(rw_physics &physics) {
    std::for_each(physics.contacts.begin(), physics.contacts.end(), hold_back);
    physics.scratch.fast.clear();
    for (rw_collider *collider : physics.scratch.members) {
        const rw_vec3 shift = planned_shift(*collider);
        const float unforeseen = rw_min(rw_distance(shift, collider->foreseen), rw_length(shift));
        const float swing = swing_of(*collider);
        if (unforeseen + rw_max(swing - collider->lookahead, 0) > 0.5f * collider->thinness) {
            // The swept box lets two fast bodies find each other.
            physics.broadphase.set_bounds(*collider, collider->bounds.swept(shift).grown(swing));
            physics.scratch.fast.push_back(collider);
        }
    }
    shorten_moves(physics);
}

} // namespace rw
