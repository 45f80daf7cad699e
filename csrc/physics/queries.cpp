// Overlap and ray queries.
#include "physics/state.hpp"

namespace rw {
namespace {

// Shapes are taken this many at a time, to share one search of the tree.
constexpr int batch_size = 32;

// Boxes are grown by this, so that rounding cannot lose a ray that runs along a face.
constexpr float ray_slack = 1e-3f;

rw_surface surface_of(const rw_collider &collider, size_t shape) {
    return {collider.id, collider.owner, collider.layer, collider.material,
            &collider.shapes[shape]};
}

bool passes(const rw_filter &filter, const rw_collider &collider, const rw_bounds &bounds) {
    return collider.owner != filter.owner && collider.id != filter.id &&
           ((collider.layer & unsigned{RW_LAYERS_FIXED}) == 0 ||
            bounds.high.z > filter.ground_height);
}

struct Batch {
    const rw_shape *shapes;
    int first, count;
    float margin;
    std::array<rw_bounds, batch_size> regions;
    rw_bounds whole;

    void visit_near(const rw_collider &collider, size_t other, rw_contact_visitor *visit,
                    void *context) const {
        for (int i = 0; i < count; i++) {
            rw_gap gap;
            if (rw_bounds_overlap(&regions[static_cast<size_t>(i)],
                                  &collider.shape_bounds[other]) &&
                rw_shape_gap(&shapes[first + i], &collider.shapes[other], margin, &gap)) {
                const rw_contact contact = {first + i, &shapes[first + i], gap,
                                            surface_of(collider, other)};
                visit(context, &contact);
            }
        }
    }
};

bool crosses(const rw_ray &ray, rw_vec3 inverse, const rw_bounds &bounds) {
    const rw_bounds grown = rw_bounds_grow(bounds, ray_slack);
    const auto fractions = [&](rw_vec3 corner) {
        const rw_vec3 offset = rw_sub(corner, ray.origin);
        return rw_v3(offset.x * inverse.x, offset.y * inverse.y, offset.z * inverse.z);
    };
    const rw_vec3 a = fractions(grown.low), b = fractions(grown.high);
    const rw_vec3 enter = rw_min_each(a, b), leave = rw_max_each(a, b);
    return rw_max(rw_max(enter.x, enter.y), rw_max(enter.z, 0)) <=
           rw_min(rw_min(leave.x, leave.y), rw_min(leave.z, ray.length));
}

float safe_inverse(float value) {
    return 1 / (fabsf(value) > 1e-20f ? value : 1e-20f);
}

template <typename Test>
bool cast(rw_physics &physics, const rw_ray &ray, const rw_filter &filter, rw_hit &hit,
          const Test &on_ray) {
    bool found = false;
    for (const rw_collider *collider : physics.broadphase.search(filter.layers, on_ray)) {
        for (size_t shape = 0; shape < collider->shapes.size(); shape++) {
            const rw_bounds &bounds = collider->shape_bounds[shape];
            float distance = 0;
            rw_vec3 normal{};
            if (passes(filter, *collider, bounds) && on_ray(bounds) &&
                rw_shape_raycast(&collider->shapes[shape], ray, &distance, &normal) &&
                (!found || distance < hit.distance)) {
                hit = {distance, normal, surface_of(*collider, shape)};
                found = true;
            }
        }
    }
    return found;
}

} // namespace
} // namespace rw

void rw_physics_contacts(rw_physics *physics, const rw_shape *shapes, int count, float margin,
                         rw_filter filter, rw_contact_visitor *visit, void *context) {
    for (int first = 0; first < count; first += rw::batch_size) {
        rw::Batch batch;
        batch.shapes = shapes;
        batch.first = first;
        batch.count = std::min(count - first, rw::batch_size);
        batch.margin = margin;
        batch.whole = rw_bounds_empty();
        for (int i = 0; i < batch.count; i++) {
            const rw_bounds region = rw_bounds_grow(rw_shape_bounds(&shapes[first + i]), margin);
            batch.regions[static_cast<size_t>(i)] = region;
            batch.whole = rw_bounds_union(batch.whole, region);
        }
        for (const rw_collider *collider : physics->broadphase.within(filter.layers, batch.whole)) {
            for (size_t other = 0; other < collider->shapes.size(); other++) {
                const rw_bounds &bounds = collider->shape_bounds[other];
                if (rw::passes(filter, *collider, bounds) &&
                    rw_bounds_overlap(&batch.whole, &bounds)) {
                    batch.visit_near(*collider, other, visit, context);
                }
            }
        }
    }
}

bool rw_physics_raycast(rw_physics *physics, rw_ray ray, rw_filter filter, rw_hit *hit) {
    if (ray.direction.x == 0 && ray.direction.y == 0) { // feet and wheels look straight down
        const rw_bounds line = rw_bounds_grow(
            rw_bounds_sweep({ray.origin, ray.origin}, rw_scale(ray.direction, ray.length)),
            rw::ray_slack);
        return rw::cast(*physics, ray, filter, *hit,
                        [&](const rw_bounds &bounds) { return rw_bounds_overlap(&bounds, &line); });
    }
    const rw_vec3 inverse = {rw::safe_inverse(ray.direction.x), rw::safe_inverse(ray.direction.y),
                             rw::safe_inverse(ray.direction.z)};
    return rw::cast(*physics, ray, filter, *hit,
                    [&](const rw_bounds &bounds) { return rw::crosses(ray, inverse, bounds); });
}

bool rw_collider_gap(const rw_collider *collider, const rw_shape *shape, float limit, rw_gap *gap) {
    bool found = false;
    for (const rw_shape &own : collider->shapes) {
        rw_gap each;
        if (rw_shape_gap(shape, &own, limit, &each) && (!found || each.distance < gap->distance)) {
            *gap = each;
            found = true;
        }
    }
    return found;
}
