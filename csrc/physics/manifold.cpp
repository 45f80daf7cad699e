// Finds a normal, takes the face that each shape turns to the other, and clips one by the other.
#include "physics/manifold.hpp"

#include <algorithm>
#include <utility>

namespace rw {
namespace {

// A shape that sinks no deeper than this into the plane of a face is sliding on that plane.
constexpr float graze_depth = 0.002f;

// A face, an edge or a point. Clipping an octagon by an octagon leaves at most 16 corners.
struct Feature {
    std::array<rw_vec3, 20> corners;
    size_t count = 0;
    rw_vec3 normal{}; // faces only; corners run anticlockwise about it

    void add(rw_vec3 corner) {
        if (count < corners.size()) {
            corners[count++] = corner;
        }
    }
};

void add_box_face(Feature &face, rw_vec3 half, rw_vec3 direction) {
    const rw_vec3 size = rw_abs_each(direction);
    const int axis = size.x > size.y && size.x > size.z ? 0 : size.y > size.z ? 1 : 2;
    const float side = copysignf(1, rw_component(direction, axis));
    const auto extent = [&](int along) {
        return rw_scale(rw_unit_axis(along % 3), rw_component(half, along % 3));
    };
    const rw_vec3 centre = rw_scale(extent(axis), side);
    const rw_vec3 u = rw_scale(extent(axis + 1), side), v = extent(axis + 2);
    face.normal = rw_scale(rw_unit_axis(axis), side);
    face.add(rw_add(centre, rw_add(u, v)));
    face.add(rw_add(centre, rw_sub(v, u)));
    face.add(rw_sub(centre, rw_add(u, v)));
    face.add(rw_add(centre, rw_sub(u, v)));
}

void add_cylinder_feature(Feature &feature, rw_vec3 half, rw_vec3 direction) {
    const rw_vec3 lean = rw_horizontal(direction);
    // The first corner is the rim's deepest point, unless the face is so flat that noise would
    // choose it and the corners would wander from step to step.
    rw_vec3 rim =
        rw_scale(rw_length(lean) > 0.01f ? rw_normalize_or(lean, {}) : rw_unit_axis(0), half.x);
    if (fabsf(direction.z) < 0.7f) {
        feature.add({rim.x, rim.y, half.z});
        feature.add({rim.x, rim.y, -half.z});
        return;
    }
    const float side = copysignf(1, direction.z);
    feature.normal = {0, 0, side};
    for (int corner = 0; corner < 8; corner++) {
        feature.add({rim.x, rim.y, side * half.z});
        rim = rw_scale(rw_add(rim, rw_cross(feature.normal, rim)), sqrtf(0.5f));
    }
}

// The part of the shape that lies furthest along a direction.
Feature feature_towards(const rw_shape &shape, rw_vec3 direction) {
    const rw_vec3 local = rw_unrotate(shape.pose.rotation, direction), half = shape.half;
    Feature feature;
    if (shape.kind == RW_SHAPE_BOX) {
        add_box_face(feature, half, local);
    } else if (shape.kind == RW_SHAPE_CYLINDER) {
        add_cylinder_feature(feature, half, local);
    } else {
        const rw_vec3 surface = rw_scale(local, half.x), shaft = {0, 0, half.z - half.x};
        feature.add(rw_add(surface, shaft));
        if (shaft.z > 0) {
            feature.add(rw_sub(surface, shaft));
        }
    }
    for (size_t i = 0; i < feature.count; i++) {
        feature.corners[i] = rw_transform(shape.pose, feature.corners[i]);
    }
    feature.normal = rw_rotate(shape.pose.rotation, feature.normal);
    return feature;
}

// Keeps what lies on the `inward` side of the plane through `origin`.
void clip(Feature &feature, rw_vec3 origin, rw_vec3 inward) {
    std::array<float, std::tuple_size_v<decltype(feature.corners)>> depths{};
    bool whole = true;
    for (size_t i = 0; i < feature.count; i++) {
        depths[i] = rw_dot(rw_sub(feature.corners[i], origin), inward);
        whole = whole && depths[i] >= 0;
    }
    if (whole) {
        return;
    }
    Feature kept;
    for (size_t i = 0; i < feature.count; i++) {
        const size_t next = (i + 1) % feature.count;
        if (depths[i] >= 0) {
            kept.add(feature.corners[i]);
        }
        const bool edge_seen_before = feature.count == 2 && i == 1;
        if (!edge_seen_before && (depths[i] >= 0) != (depths[next] >= 0)) {
            const float crossing = depths[i] / (depths[i] - depths[next]);
            kept.add(rw_lerp(feature.corners[i], feature.corners[next], crossing));
        }
    }
    feature = kept;
}

struct Candidates {
    std::array<ManifoldPoint, 21> points;
    size_t count = 0;

    // Earlier points win near ties, so that noise does not swap the chosen ones between steps.
    template <typename Score> ManifoldPoint take_best(const Score &score) {
        size_t best = 0;
        for (size_t i = 1; i < count; i++) {
            const float lead = score(points[best]);
            best = score(points[i]) > lead + 0.02f * fabsf(lead) + 1e-5f ? i : best;
        }
        const ManifoldPoint taken = points[best];
        std::copy(&points[best + 1], &points[count], &points[best]);
        count--;
        return taken;
    }
};

// The corners of `incident` that lie over `face`, with their heights above it.
void add_overlap(Feature incident, const Feature &face, float margin, Candidates &candidates) {
    for (size_t i = 0; i < face.count && incident.count > 0; i++) {
        const rw_vec3 edge = rw_sub(face.corners[(i + 1) % face.count], face.corners[i]);
        clip(incident, face.corners[i], rw_cross(face.normal, edge));
    }
    for (size_t i = 0; i < incident.count; i++) {
        const float height = rw_dot(rw_sub(incident.corners[i], face.corners[0]), face.normal);
        if (height <= margin) {
            candidates.points[candidates.count++] = {incident.corners[i], height};
        }
    }
}

// Keeps the deepest point, the one furthest from it, and the furthest to each side of those two.
void keep_widest(Candidates &candidates, Manifold &manifold) {
    manifold.count = std::min(candidates.count, Manifold::capacity);
    auto &kept = manifold.points;
    if (candidates.count <= Manifold::capacity) {
        std::copy_n(candidates.points.begin(), candidates.count, kept.begin());
        return;
    }
    const auto offset = [&](const ManifoldPoint &point) {
        return rw_sub(point.position, kept[0].position);
    };
    kept[0] = candidates.take_best([](const ManifoldPoint &point) { return -point.distance; });
    kept[1] = candidates.take_best([&](const auto &point) { return rw_length(offset(point)); });
    const rw_vec3 side = rw_normalize_or(rw_cross(manifold.normal, offset(kept[1])), {});
    kept[2] = candidates.take_best([&](const auto &point) { return rw_dot(offset(point), side); });
    kept[3] = candidates.take_best([&](const auto &point) { return -rw_dot(offset(point), side); });
}

void add_overlap_on_second(const rw_shape &first, const Feature &face, float margin,
                           Candidates &candidates) {
    add_overlap(feature_towards(first, rw_negate(face.normal)), face, margin, candidates);
    for (size_t i = 0; i < candidates.count; i++) {
        ManifoldPoint &point = candidates.points[i];
        point.position = rw_add_scaled(point.position, face.normal, -point.distance);
    }
}

// The face of the box whose plane the shape is clear of, if there is one. Of several, it is the
// one that stays clearest over the step. That is what lets a body slide from one floor slab or
// wall panel to the next without catching on the edge between them.
bool find_clear_face(const rw_shape &shape, const rw_shape &box, rw_vec3 shift, rw_vec3 &normal) {
    rw_shape local = shape;
    local.pose = rw_relative(box.pose, shape.pose);
    const rw_bounds bounds = rw_shape_bounds(&local);
    const rw_vec3 gaps = rw_sub(rw_max_each(bounds.low, rw_negate(bounds.high)), box.half);
    const rw_vec3 local_shift = rw_unrotate(box.pose.rotation, shift);
    float clearest = -INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        const float side = copysignf(1, rw_component(local.pose.position, axis));
        const float gap = rw_component(gaps, axis);
        // A face that is being approached loses a near tie.
        const float parting = side * rw_component(local_shift, axis);
        const float later = gap + parting + rw_clamp(parting, -graze_depth, 0);
        const bool centre_outside =
            fabsf(rw_component(local.pose.position, axis)) > rw_component(box.half, axis);
        if (gap > -graze_depth && centre_outside && later > clearest) {
            clearest = later;
            normal = rw_rotate(box.pose.rotation, rw_scale(rw_unit_axis(axis), side));
        }
    }
    return clearest > -INFINITY;
}

// Widens the nearest point to a patch where one of the shapes meets the other face on.
void add_patch(const rw_shape &first, const rw_shape &second, const rw_gap &gap, float margin,
               Candidates &candidates) {
    const Feature of_first = feature_towards(first, rw_negate(gap.normal));
    const Feature of_second = feature_towards(second, gap.normal);
    const float first_facing = -rw_dot(of_first.normal, gap.normal);
    const float second_facing = rw_dot(of_second.normal, gap.normal);
    if (rw_max(first_facing, second_facing) > 0.99f) {
        if (second_facing + 1e-4f >= first_facing) {
            add_overlap_on_second(first, of_second, margin, candidates);
        } else {
            add_overlap(of_second, of_first, margin, candidates);
        }
    }
    const auto as_deep = [&](const ManifoldPoint &point) {
        return point.distance < gap.distance + 0.001f;
    };
    const auto *const begin = candidates.points.data();
    if (std::none_of(begin, begin + candidates.count, as_deep)) {
        candidates.points[candidates.count++] = {gap.point, gap.distance};
    }
}

} // namespace

bool find_manifold(const rw_shape &first, const rw_shape &second, rw_vec3 shift, float margin,
                   Manifold &manifold) {
    Candidates candidates;
    rw_gap gap{};
    if (second.kind == RW_SHAPE_BOX && find_clear_face(first, second, shift, manifold.normal)) {
        add_overlap_on_second(first, feature_towards(second, manifold.normal), margin, candidates);
    } else if (rw_shape_gap(&first, &second, margin, &gap)) {
        manifold.normal = gap.normal;
        add_patch(first, second, gap, margin, candidates);
    }
    keep_widest(candidates, manifold);
    return manifold.count > 0;
}

} // namespace rw
