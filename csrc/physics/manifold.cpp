// Finds a normal, takes the face that each shape turns to the other, and clips one by the other.
#include "physics/manifold.hpp"

#include <algorithm>
#include <utility>

#include "physics/bounds.hpp"

namespace rw {
namespace {

// A face, an edge or a point. Clipping an octagon by an octagon leaves at most 16 corners.
struct Feature {
    std::array<Quad, 20> corners;
    size_t count = 0;
    Quad normal{}; // faces only; corners run anticlockwise about it

    void add(Quad corner) {
        if (count < corners.size()) {
            corners[count++] = corner;
        }
    }
};

// A shape, with its rotation as a matrix.
struct Placed {
    const rw_shape &shape;
    Quad position;
    Matrix axes;

    Placed(const rw_shape &it, const Frame &frame)
        : shape(it), position(frame.position), axes(axes_of(frame.rotation)) {}

    explicit Placed(const rw_shape &it) : Placed(it, Frame(it.pose)) {}

    [[nodiscard]] Quad axis(int index) const {
        return index == 0 ? axes.x : index == 1 ? axes.y : axes.z;
    }

    [[nodiscard]] Quad extent(int index) const {
        return axis(index) * rw_component(shape.half, index);
    }
};

void add_box_face(Feature &face, const Placed &box, int axis, float side) {
    const Quad centre = box.position + box.extent(axis) * side;
    const Quad u = box.extent((axis + 1) % 3) * side, v = box.extent((axis + 2) % 3);
    face.normal = box.axis(axis) * side;
    face.add(centre + (u + v));
    face.add(centre + (v - u));
    face.add(centre - (u + v));
    face.add(centre + (u - v));
}

void add_cylinder_feature(Feature &feature, const Placed &cylinder, rw_vec3 direction) {
    const rw_vec3 lean = rw_horizontal(direction);
    // The first corner is the rim's deepest point, unless the face is so flat that noise would
    // choose it and the corners would wander from step to step.
    const rw_vec3 way = rw_length(lean) > 0.01f ? rw_normalize_or(lean, {}) : rw_unit_axis(0);
    Quad rim = cylinder.axes * to_quad(way) * cylinder.shape.half.x;
    if (fabsf(direction.z) < 0.7f) {
        feature.add(cylinder.position + (rim + cylinder.extent(2)));
        feature.add(cylinder.position + (rim - cylinder.extent(2)));
        return;
    }
    const float side = copysignf(1, direction.z);
    feature.normal = cylinder.axes.z * side;
    for (int corner = 0; corner < 8; corner++) {
        feature.add(cylinder.position + (rim + cylinder.extent(2) * side));
        rim = (rim + cross(feature.normal, rim)) * sqrtf(0.5f);
    }
}

// Of the faces at the furthest vertex, it is the one that looks most nearly that way.
void add_hull_face(Feature &feature, const Placed &placed, rw_vec3 direction) {
    const rw_hull &hull = *placed.shape.hull;
    const rw_vec3 furthest = rw_hull_extreme(&hull, direction);
    const rw_hull_face *const best = std::max_element(
        hull.faces, hull.faces + hull.face_count, [&](const auto &a, const auto &b) {
            const auto score = [&](const rw_hull_face &face) {
                const bool is_there = rw_dot(furthest, face.normal) > face.offset - 2e-4f;
                return rw_dot(face.normal, direction) + (is_there ? 2.0f : 0.0f);
            };
            return score(a) < score(b);
        });
    float reach = -INFINITY;
    for (int i = 0; i < best->corner_count; i++) {
        const rw_vec3 corner = hull.vertices[best->corners[i]];
        reach = rw_max(reach, rw_dot(corner, direction));
        feature.add(placed.position + placed.axes * to_quad(corner));
    }
    // A face of many corners keeps few. Once it tips, it stands on one that it may have left out.
    if (reach < rw_dot(furthest, direction) - 3e-4f) {
        feature.count = 0;
        feature.add(placed.position + placed.axes * to_quad(furthest));
    }
    feature.normal = feature.count > 2 ? placed.axes * to_quad(best->normal) : Quad{};
}

// The part of the shape that lies furthest along a direction.
Feature feature_towards(const Placed &placed, Quad direction) {
    const Matrix &axes = placed.axes;
    const rw_vec3 local = {sum(direction * axes.x), sum(direction * axes.y),
                           sum(direction * axes.z)};
    const rw_vec3 half = placed.shape.half;
    Feature feature;
    if (placed.shape.kind == RW_SHAPE_BOX) {
        const rw_vec3 size = rw_abs_each(local);
        const int axis = size.x > size.y && size.x > size.z ? 0 : size.y > size.z ? 1 : 2;
        add_box_face(feature, placed, axis, copysignf(1, rw_component(local, axis)));
    } else if (placed.shape.kind == RW_SHAPE_CYLINDER) {
        add_cylinder_feature(feature, placed, local);
    } else if (placed.shape.kind == RW_SHAPE_HULL) {
        add_hull_face(feature, placed, local);
    } else {
        const Quad surface = direction * half.x, shaft = axes.z * (half.z - half.x);
        feature.add(placed.position + (surface + shaft));
        if (half.z > half.x) {
            feature.add(placed.position + (surface - shaft));
        }
    }
    return feature;
}

// Keeps what lies on the `inward` side of the plane through `origin`.
void clip(Feature &feature, Quad origin, Quad inward) {
    std::array<float, std::tuple_size_v<decltype(feature.corners)>> depths;
    bool whole = true;
    for (size_t i = 0; i < feature.count; i++) {
        depths[i] = sum((feature.corners[i] - origin) * inward);
        whole = whole && depths[i] >= 0;
    }
    if (whole) {
        return;
    }
    Feature kept;
    for (size_t i = 0; i < feature.count; i++) {
        const size_t next = i + 1 < feature.count ? i + 1 : 0;
        const Quad corner = feature.corners[i];
        if (depths[i] >= 0) {
            kept.add(corner);
        }
        const bool edge_seen_before = feature.count == 2 && i == 1;
        if (!edge_seen_before && (depths[i] >= 0) != (depths[next] >= 0)) {
            const float crossing = depths[i] / (depths[i] - depths[next]);
            kept.add(corner + (feature.corners[next] - corner) * crossing);
        }
    }
    feature.count = 0;
    std::for_each_n(kept.corners.begin(), kept.count, [&](Quad corner) { feature.add(corner); });
}

struct Candidates {
    std::array<ManifoldPoint, 21 + Manifold::capacity> points;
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

// Keeps the part of `incident` that lies over `face`.
void clip_to(Feature &incident, const Feature &face) {
    for (size_t i = 0; i < face.count && incident.count > 0; i++) {
        const Quad edge = face.corners[i + 1 < face.count ? i + 1 : 0] - face.corners[i];
        clip(incident, face.corners[i], cross(face.normal, edge));
    }
}

// Adds the corners of `incident` with their heights above `face`. A point must lie on the second
// shape, so they are dropped onto the face if that is the second's.
void add_corners(const Feature &incident, const Feature &face, bool drop, float margin,
                 Candidates &candidates) {
    for (size_t i = 0; i < incident.count; i++) {
        const Quad corner = incident.corners[i];
        const float height = sum((corner - face.corners[0]) * face.normal);
        if (height <= margin) {
            candidates.points[candidates.count++] = {
                to_vec3(drop ? corner - face.normal * height : corner), height};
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
    // A patch that is level to a fraction of a degree has no steady deepest point. Tipping it
    // one way keeps the same points from step to step, and with them their impulses.
    const rw_vec3 tip = rw_scale(rw_perpendicular(manifold.normal), 0.002f),
                  origin = candidates.points[0].position;
    kept[0] = candidates.take_best([&](const ManifoldPoint &point) {
        return rw_dot(rw_sub(point.position, origin), tip) - point.distance;
    });
    kept[1] = candidates.take_best([&](const auto &point) { return rw_length(offset(point)); });
    const rw_vec3 side = rw_normalize_or(rw_cross(manifold.normal, offset(kept[1])), {});
    kept[2] = candidates.take_best([&](const auto &point) { return rw_dot(offset(point), side); });
    kept[3] = candidates.take_best([&](const auto &point) { return -rw_dot(offset(point), side); });
}

// A face of a box, and how a shape lies to it.
struct ClearFace {
    int axis = -1;
    float side = 0, gap = 0;
    bool covers = false; // the whole shape is over it
};

// The face of the box whose plane the shape is clear of, if there is one. Of several, it is the
// one that stays clearest over the step. That is what lets a body slide from one floor slab or
// wall panel to the next without catching on the edge between them.
ClearFace find_clear_face(const rw_shape &shape, const rw_shape &box, rw_vec3 shift) {
    const Frame frame(box.pose), local = frame.relative(Frame(shape.pose));
    const Bounds bounds = bounds_of(shape, local);
    const Quad half = to_quad(box.half), gaps = max_each(bounds.low, -bounds.high) - half;
    const QuadMask within = max_each(bounds.high, -bounds.low) < half;
    const rw_vec3 local_shift = rw_unrotate(box.pose.rotation, shift);
    ClearFace face;
    float clearest = -INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        const float side = copysignf(1, local.position[axis]);
        const float later = later_gap(gaps[axis], side * rw_component(local_shift, axis));
        const bool centre_outside = fabsf(local.position[axis]) > half[axis];
        if (gaps[axis] > -graze_depth && centre_outside && later > clearest) {
            clearest = later;
            face = {axis, side, gaps[axis], (within[(axis + 1) % 3] & within[(axis + 2) % 3]) != 0};
        }
    }
    return face;
}

// Returns the face's normal.
rw_vec3 add_patch_on(const ClearFace &clear, const rw_shape &shape, const rw_shape &box,
                     float margin, Candidates &candidates) {
    Feature face;
    add_box_face(face, Placed(box), clear.axis, clear.side);
    Feature incident = feature_towards(Placed(shape), -face.normal);
    if (!clear.covers) {
        clip_to(incident, face);
    }
    add_corners(incident, face, true, margin, candidates);
    return to_vec3(face.normal);
}

// Adds the patch where a shape meets the second's feature, if either is face on.
void add_patch(const rw_shape &first, Feature &of_second, Quad normal, float margin,
               Candidates &candidates) {
    const Placed placed_first(first);
    const Feature of_first = feature_towards(placed_first, -normal);
    const float first_facing = -sum(of_first.normal * normal);
    const float second_facing = sum(of_second.normal * normal);
    if (rw_max(first_facing, second_facing) > 0.99f) {
        if (second_facing + 1e-4f >= first_facing) {
            Feature incident = feature_towards(placed_first, -of_second.normal);
            clip_to(incident, of_second);
            add_corners(incident, of_second, true, margin, candidates);
        } else {
            clip_to(of_second, of_first);
            add_corners(of_second, of_first, false, margin, candidates);
        }
    }
}

void add_unless_as_deep(const rw_gap &gap, Candidates &candidates) {
    const auto as_deep = [&](const ManifoldPoint &point) {
        return point.distance < gap.distance + 0.001f;
    };
    const auto *const begin = candidates.points.data();
    if (std::none_of(begin, begin + candidates.count, as_deep)) {
        candidates.points[candidates.count++] = {gap.point, gap.distance};
    }
}

Candidates candidates_in(const Manifold &manifold) {
    Candidates candidates;
    candidates.count = manifold.count;
    std::copy_n(manifold.points.begin(), manifold.count, candidates.points.begin());
    return candidates;
}

// Whether a point is on the line between two others, and no deeper than they make it.
bool is_between(const ManifoldPoint &point, const ManifoldPoint &from, const ManifoldPoint &to) {
    const rw_vec3 along = rw_sub(to.position, from.position);
    const float share = rw_clamp(rw_dot(rw_sub(point.position, from.position), along) /
                                     (rw_dot(along, along) + 1e-12f),
                                 0, 1);
    const rw_vec3 apart = rw_sub(rw_add_scaled(from.position, along, share), point.position);
    return rw_dot(apart, apart) < 4e-8f &&
           point.distance > from.distance + share * (to.distance - from.distance) - 1e-4f;
}

// The edges between triangles give points that a whole face would not. What rolls must have only
// the two ends of its line.
void drop_seams(Candidates &candidates) {
    auto &points = candidates.points;
    for (size_t i = candidates.count; i-- > 0;) {
        bool is_spare = false;
        for (size_t from = 0; from < candidates.count && !is_spare; from++) {
            for (size_t to = from; to < candidates.count && !is_spare; to++) {
                is_spare = from != i && to != i && is_between(points[i], points[from], points[to]);
            }
        }
        if (is_spare) {
            std::copy(&points[i] + 1, points.data() + candidates.count--, &points[i]);
        }
    }
}

} // namespace

void add_triangle_patch(const rw_shape &shape, const rw_triangle &triangle, float margin,
                        Manifold &manifold) {
    const rw_vec3 normal = rw_normalize_or(rw_triangle_cross(&triangle), {});
    const bool is_reversed = rw_dot(normal, manifold.normal) < 0;
    Feature face;
    face.normal = to_quad(is_reversed ? rw_negate(normal) : normal);
    for (int i = 0; i < 3; i++) {
        face.add(to_quad(triangle.corners[is_reversed ? 2 - i : i]));
    }
    Candidates candidates = candidates_in(manifold);
    add_patch(shape, face, to_quad(manifold.normal), margin, candidates);
    if (candidates.count > manifold.count) {
        drop_seams(candidates);
        keep_widest(candidates, manifold);
    }
}

Corners corners_towards(const rw_shape &shape, rw_vec3 direction) {
    const Feature feature = feature_towards(Placed(shape), to_quad(direction));
    Corners corners{{}, std::min(feature.count, Corners::capacity)};
    std::transform(feature.corners.begin(), feature.corners.begin() + corners.count,
                   corners.points.begin(), to_vec3);
    return corners;
}

void set_points(const ManifoldPoint *points, size_t count, Manifold &manifold) {
    Candidates candidates;
    candidates.count = count;
    std::copy_n(points, count, candidates.points.begin());
    keep_widest(candidates, manifold);
}

void add_nearest_point(const rw_gap &gap, Manifold &manifold) {
    Candidates candidates = candidates_in(manifold);
    add_unless_as_deep(gap, candidates);
    keep_widest(candidates, manifold);
}

bool find_manifold(const rw_shape &first, const rw_shape &second, rw_vec3 shift, float margin,
                   Manifold &manifold) {
    Candidates candidates;
    rw_gap gap{};
    const ClearFace clear =
        second.kind == RW_SHAPE_BOX ? find_clear_face(first, second, shift) : ClearFace{};
    if (clear.gap > margin) {
        return false;
    }
    if (clear.axis >= 0) {
        manifold.normal = add_patch_on(clear, first, second, margin, candidates);
    } else if (rw_shape_gap(&first, &second, margin, &gap)) {
        manifold.normal = gap.normal;
        Feature of_second = feature_towards(Placed(second), to_quad(gap.normal));
        add_patch(first, of_second, to_quad(gap.normal), margin, candidates);
        add_unless_as_deep(gap, candidates);
    }
    keep_widest(candidates, manifold);
    return manifold.count > 0;
}

} // namespace rw
