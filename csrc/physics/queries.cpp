// Overlap and ray queries.
#include "physics/mesh_search.hpp"
#include "physics/on_ray.hpp"
#include "physics/state.hpp"

namespace rw {
namespace {

// Shapes are taken this many at a time, to share one search of the tree.
constexpr int batch_size = 32;

rw_surface surface_of(const rw_collider &collider, size_t shape) {
    return {collider.id, collider.owner, collider.layer, collider.material,
            &collider.shapes[shape]};
}

bool passes(const rw_filter &filter, const rw_collider &collider, const Bounds &bounds) {
    return collider.id != filter.id && ((collider.layer & unsigned{RW_LAYERS_FIXED}) == 0 ||
                                        bounds.high[2] > filter.ground_height);
}

struct Batch {
    const rw_shape *shapes;
    int first, count;
    float margin;
    std::array<Bounds, batch_size> regions;
    Bounds whole;

    // Each shape has a contact for each way in which the mesh faces it.
    void visit_mesh(const rw_collider &collider, size_t other, float ground_height,
                    rw_contact_visitor *visit, void *context) const {
        const rw_shape &mesh = collider.shapes[other];
        const int branch = count > 1 ? find_branch(whole, mesh, ground_height) : 0;
        if (branch == no_branch) {
            return;
        }
        for (int i = first; i < first + count; i++) {
            MeshSearch search(shapes[i], mesh, margin, ground_height);
            search.branch = branch;
            for (Nearest nearest; search.find_nearest(nearest); search.pass(nearest.gap)) {
                const rw_contact contact = {i, &shapes[i], placed(shapes[i].pose, nearest.gap),
                                            surface_of(collider, other)};
                visit(context, &contact);
            }
        }
    }

    void visit_near(const rw_collider &collider, size_t other, rw_contact_visitor *visit,
                    void *context) const {
        const Bounds bounds = collider.shape_bounds[other];
        for (int i = 0; i < count; i++) {
            rw_contact contact;
            if (regions[static_cast<size_t>(i)].overlaps(bounds) &&
                rw_shape_gap(&shapes[first + i], &collider.shapes[other], margin, &contact.gap)) {
                contact.index = first + i;
                contact.shape = &shapes[first + i];
                contact.other = surface_of(collider, other);
                visit(context, &contact);
            }
        }
    }
};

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
        batch.whole = rw::Bounds::empty();
        for (int i = 0; i < batch.count; i++) {
            const rw::Bounds region = rw::bounds_of(shapes[first + i]).grown(margin);
            batch.regions[static_cast<size_t>(i)] = region;
            batch.whole = batch.whole.with(region);
        }
        for (const rw_collider *collider :
             physics->broadphase.within(batch.whole, filter.layers, filter.owner)) {
            for (size_t other = 0; other < collider->shapes.size(); other++) {
                const rw::Bounds &bounds = collider->shape_bounds[other];
                if (!batch.whole.overlaps(bounds) || !rw::passes(filter, *collider, bounds)) {
                    continue;
                }
                if (collider->shapes[other].kind == RW_SHAPE_MESH) {
                    batch.visit_mesh(*collider, other, filter.ground_height, visit, context);
                } else {
                    batch.visit_near(*collider, other, visit, context);
                }
            }
        }
    }
}

bool rw_physics_is_near(rw_physics *physics, const rw_shape *shape, float margin,
                        rw_filter filter) {
    bool is_near = false;
    const auto note = [](void *found, const rw_contact *) { *static_cast<bool *>(found) = true; };
    rw_physics_contacts(physics, shape, 1, margin, filter, note, &is_near);
    return is_near;
}

int rw_physics_ids_near(rw_physics *physics, const rw_shape *shape, float margin, rw_filter filter,
                        rw_id *ids, int most) {
    struct List {
        rw_id *ids;
        int count, most;
    } found{ids, 0, most};
    const auto note = [](void *context, const rw_contact *contact) {
        List &list = *static_cast<List *>(context);
        const bool is_new = list.count == 0 || list.ids[list.count - 1] != contact->other.id;
        if (is_new && list.count < list.most) {
            list.ids[list.count++] = contact->other.id;
        }
    };
    rw_physics_contacts(physics, shape, 1, margin, filter, note, &found);
    return found.count;
}

void rw_note_least_gap(void *least, const rw_contact *contact) {
    float &distance = *static_cast<float *>(least);
    distance = rw_min(distance, contact->gap.distance);
}

bool rw_physics_raycast(rw_physics *physics, rw_ray ray, rw_filter filter, rw_hit *hit) {
    const rw::OnRay on_ray(ray);
    bool found = false;
    for (const rw_collider *collider :
         physics->broadphase.search(on_ray.region, on_ray, filter.layers, filter.owner)) {
        for (size_t shape = 0; shape < collider->shapes.size(); shape++) {
            const rw::Bounds &bounds = collider->shape_bounds[shape];
            float distance = 0;
            rw_vec3 normal{};
            if (on_ray(bounds) && rw::passes(filter, *collider, bounds) &&
                rw_shape_raycast(&collider->shapes[shape], ray, &distance, &normal) &&
                (!found || distance < hit->distance)) {
                *hit = {distance, normal, rw::surface_of(*collider, shape)};
                found = true;
            }
        }
    }
    return found;
}

void rw_physics_shapes_within(rw_physics *physics, rw_bounds region, rw_filter filter,
                              rw_surface_visitor *visit, void *context) {
    const rw::Bounds whole{rw::to_quad(region.low), rw::to_quad(region.high)};
    const auto &colliders = physics->broadphase.within(whole, filter.layers, filter.owner);
    // Such a region holds much that no step reads, and that has therefore left the cache.
    for (const rw_collider *collider : colliders) {
        rw_prefetch(&collider->shapes, RW_CACHE_LINE); // and shape_bounds, which follows
    }
    for (const rw_collider *collider : colliders) {
        rw_prefetch(collider->shape_bounds.data(), collider->shapes.size() * sizeof(rw::Bounds));
        rw_prefetch(collider->shapes.data(), collider->shapes.size() * sizeof(rw_shape));
    }
    for (const rw_collider *collider : colliders) {
        for (size_t shape = 0; shape < collider->shapes.size(); shape++) {
            const rw::Bounds &bounds = collider->shape_bounds[shape];
            if (whole.overlaps(bounds) && rw::passes(filter, *collider, bounds)) {
                const rw_surface surface = rw::surface_of(*collider, shape);
                visit(context, &surface);
            }
        }
    }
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
