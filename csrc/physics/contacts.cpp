// The first stage of a step: which shapes touch, or are about to.
#include <bitset>
#include <utility>

#include "physics/mesh_search.hpp"
#include "physics/state.hpp"

namespace rw {
namespace {

// A free body finds contacts no further ahead than this, because a distant contact stands for a
// plane that the body may never reach. Longer moves are swept instead. Replicants and kinematic
// bodies cannot be held back by a sweep, so they look a whole step ahead.
constexpr float furthest_lookahead = 0.04f;

// A contact whose normal leans more than this (a sine) cannot be what an upright body stands on.
constexpr float steepest_support = 0.2f;

void look_ahead(rw_collider &collider) {
    const float dt = collider.physics->dt;
    collider.thrown_time = rw_max(collider.thrown_time - dt, 0);
    const float limit = collider.layer == RW_LAYER_DYNAMIC ? furthest_lookahead : INFINITY;
    collider.lookahead = rw_min(collider.top_speed() * dt, limit);
    collider.foreseen = rw_limit_length(rw_scale(collider.velocity.linear, dt), limit);
    collider.physics->broadphase.set_bounds(collider, collider.bounds.grown(collider.lookahead));
}

// Round wheels would ride up over a curb or a book as over a wedge. Levelling the normal makes
// the chair stop at the one and push the other. `side` is 1 if the upright body is first, else -1.
void level_wedge(Manifold &manifold, const rw_collider &upright, float side) {
    const rw_vec3 up = rw_quat_axes(upright.pose.rotation).z;
    const rw_vec3 level = rw_reject(manifold.normal, up);
    const float lean = rw_length(level);
    if (side * rw_dot(manifold.normal, up) <= 0 || lean < steepest_support) {
        return;
    }
    manifold.normal = rw_scale(level, 1 / lean);
    for (size_t i = 0; i < manifold.count; i++) {
        manifold.points[i].distance /= lean;
    }
}

float rolling_radius(const rw_collider &roller, const rw_shape &shape, const rw_collider &under) {
    const bool rolls = roller.layer == RW_LAYER_DYNAMIC && shape.kind != RW_SHAPE_BOX &&
                       rw_is_primitive(shape.kind);
    return rolls ? shape.half.x * under.material.rolling_resistance : 0;
}

// The shape that ranks higher goes second, as find_manifold asks.
auto rank(const rw_collider &collider, size_t shape) {
    const rw_shape &it = collider.shapes[shape];
    return std::make_tuple(it.kind == RW_SHAPE_MESH ? 2 : int{it.kind == RW_SHAPE_BOX},
                           !collider.is_dynamic(), rw_dot(it.half, it.half), collider.key);
}

[[gnu::always_inline]] inline rw_vec3 relative_velocity(const rw_collider *first,
                                                        const rw_collider *second, rw_vec3 point) {
    return rw_sub(first->velocity_at(point), second->velocity_at(point));
}

// Returns whether the shapes will touch during this step. `name` is the second's part of the key.
[[gnu::always_inline]] inline bool add_manifold(rw_collider *first, size_t first_shape,
                                                rw_collider *second, const rw_shape &b, size_t name,
                                                Manifold &manifold) {
    const float dt = first->physics->dt;
    const rw_shape &a = first->shapes[first_shape];
    if (first->rows != nullptr || second->rows != nullptr) {
        level_wedge(manifold, first->rows ? *first : *second, first->rows ? 1.0f : -1.0f);
    }
    Contact &contact = first->physics->contacts.emplace_back();
    contact.key = {first->key, second->key, first_shape, name};
    contact.first = first;
    contact.second = second;
    contact.manifold = manifold;
    if (manifold.count <= 2) {
        contact.rolling_radius =
            rw_max(rolling_radius(*first, a, *second), rolling_radius(*second, b, *first));
    }
    bool touching = false;
    for (size_t i = 0; i < manifold.count; i++) {
        const ManifoldPoint &point = manifold.points[i];
        contact.anchors[i] = rw_untransform(first->pose, point.position);
        contact.closing[i] =
            -rw_dot(relative_velocity(first, second, point.position), manifold.normal);
        touching = touching || point.distance < touch_distance + rw_max(contact.closing[i], 0) * dt;
    }
    return touching;
}

// The contacts with a mesh are told apart by which way they face, so that each finds its own
// impulses in the next step.
bool add_mesh_contacts(rw_collider *first, size_t first_shape, rw_collider *second,
                       size_t second_shape, rw_vec3 shift, float margin) {
    constexpr size_t names_for_a_mesh = 64, shapes_in_a_collider = 1U << 16U;
    const rw_shape &mesh = second->shapes[second_shape];
    std::array<Manifold, MeshSearch::most_planes> manifolds;
    const size_t count =
        find_mesh_manifolds(first->shapes[first_shape], mesh, shift, margin, manifolds);
    std::bitset<names_for_a_mesh> taken;
    bool touching = false;
    for (size_t i = 0; i < count; i++) {
        size_t way = 0;
        for (int axis = 0; axis < 3; axis++) {
            const float along = rw_component(manifolds[i].normal, axis);
            way = 3 * way + (along > 0.4f ? 2 : along > -0.4f ? 1 : 0);
        }
        for (way *= 2; taken[way];) {
            way = (way + 1) % names_for_a_mesh;
        }
        taken[way] = true;
        touching = add_manifold(first, first_shape, second, mesh,
                                second_shape + way * shapes_in_a_collider, manifolds[i]) ||
                   touching;
    }
    return touching;
}

bool add_contact(rw_collider *first, size_t first_shape, rw_collider *second, size_t second_shape,
                 float margin) {
    if (rank(*first, first_shape) > rank(*second, second_shape)) {
        std::swap(first, second);
        std::swap(first_shape, second_shape);
    }
    const rw_shape &a = first->shapes[first_shape], &b = second->shapes[second_shape];
    const rw_vec3 shift =
        rw_scale(relative_velocity(first, second, a.pose.position), first->physics->dt);
    if (b.kind == RW_SHAPE_MESH) {
        return add_mesh_contacts(first, first_shape, second, second_shape, shift, margin);
    }
    Manifold manifold;
    return find_manifold(a, b, shift, margin, manifold) &&
           add_manifold(first, first_shape, second, b, second_shape, manifold);
}

bool add_contacts(rw_collider &collider, rw_collider &other) {
    const float margin = touch_distance + collider.lookahead + other.lookahead;
    bool touching = false;
    const Bounds around = other.bounds.grown(margin);
    for (size_t i = 0; i < collider.shapes.size(); i++) {
        if (!around.overlaps(collider.shape_bounds[i])) {
            continue;
        }
        const Bounds region = collider.shape_bounds[i].grown(margin);
        for (size_t j = 0; j < other.shapes.size(); j++) {
            if (region.overlaps(other.shape_bounds[j])) {
                touching = add_contact(&collider, i, &other, j, margin) || touching;
            }
        }
    }
    return touching;
}

void search_around(rw_collider &collider) {
    collider.searched = true;
    if (collider.joint != nullptr || collider.first_child != nullptr) {
        wake_joined(collider);
    }
    if (collider.inert) {
        return;
    }
    const unsigned layers =
        collider.layer == RW_LAYER_LIMB ? unsigned{RW_LAYER_DYNAMIC} : unsigned{RW_LAYERS_ALL};
    const Bounds region = collider.bounds.grown(touch_distance);
    for (rw_collider *other : collider.physics->broadphase.within(region, layers, collider.owner)) {
        if (other->searched || !meet(collider, *other) || !add_contacts(collider, *other)) {
            continue;
        }
        if (other->is_dynamic() && !other->awake) {
            wake(*other);
        }
        // Something pushed or carried slowly must not doze off on the way.
        if (!collider.is_dynamic() || (!other->is_dynamic() && other->awake)) {
            collider.still_time = other->still_time = 0;
        }
    }
}

// Hands a contact's impulses on from the last step's points, each to one of this step's.
struct Inheritance {
    Contact &contact;
    const Contact &previous;
    std::array<bool, Manifold::capacity> given{}, taken{};

    void match_within(float tolerance) {
        for (size_t i = 0; i < contact.manifold.count; i++) {
            float nearest = tolerance * tolerance;
            size_t match = Manifold::capacity;
            for (size_t j = 0; j < previous.manifold.count && !given[i]; j++) {
                const rw_vec3 apart = rw_sub(contact.anchors[i], previous.anchors[j]);
                if (!taken[j] && rw_dot(apart, apart) < nearest) {
                    nearest = rw_dot(apart, apart);
                    match = j;
                }
            }
            if (match < Manifold::capacity) {
                given[i] = taken[match] = true;
                contact.impulses[i] = previous.impulses[match];
                contact.frictions[i] = previous.frictions[match];
            }
        }
    }
};

void inherit_impulses(Contact &contact, const Contact &previous) {
    const float radius = rw_min(contact.first->radius, contact.second->radius);
    Inheritance inheritance{contact, previous};
    inheritance.match_within(0.1f * radius);
    // A patch of many corners may keep other ones than before. It still bears the same load, and a
    // tall stack that lost part of that for a step would be jolted into swaying.
    if (contact.manifold.count == Manifold::capacity &&
        previous.manifold.count == Manifold::capacity) {
        inheritance.match_within(radius);
    }
}

void warm_start(rw_physics &physics) {
    auto previous = physics.previous_contacts.begin();
    const auto end = physics.previous_contacts.end();
    for (Contact &contact : physics.contacts) {
        while (previous != end && previous->key < contact.key) {
            ++previous;
        }
        if (previous != end && previous->key == contact.key && !previous->struck) {
            inherit_impulses(contact, *previous);
        }
    }
}

} // namespace

void find_contacts(rw_physics &physics) {
    drop_forgotten_contacts(physics);
    auto &contacts = physics.contacts;
    auto &awake = physics.awake;
    contacts.swap(physics.previous_contacts);
    contacts.clear();
    sort_by_key(awake);
    for (rw_collider *collider : awake) {
        look_ahead(*collider);
    }
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows as sleepers are woken
    for (size_t i = 0; i < awake.size(); i++) {
        search_around(*awake[i]);
    }
    sort_by_key(awake);
    const auto with_sleeper = [](const Contact &contact) {
        return rw_collider_asleep(contact.first) || rw_collider_asleep(contact.second);
    };
    contacts.erase(std::remove_if(contacts.begin(), contacts.end(), with_sleeper), contacts.end());
    std::sort(contacts.begin(), contacts.end(),
              [](const Contact &a, const Contact &b) { return a.key < b.key; });
    warm_start(physics);
}

} // namespace rw
