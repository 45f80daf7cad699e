// rw_bounds in quads. A step makes and compares hundreds of them.
#ifndef RW_PHYSICS_BOUNDS_HPP
#define RW_PHYSICS_BOUNDS_HPP

#include "base/shape.h"
#include "physics/quad.hpp"

namespace rw {

struct Bounds {
    Quad low, high;

    // Holds nothing, and leaves any box unchanged in a union.
    static Bounds empty() {
        return {Quad{} + 1e30f, Quad{} - 1e30f};
    }

    [[nodiscard]] bool overlaps(const Bounds &other) const {
        return all_hold((low <= other.high) & (other.low <= high));
    }

    [[nodiscard]] bool holds(const Bounds &other) const {
        return all_hold((low <= other.low) & (other.high <= high));
    }

    [[nodiscard]] Bounds with(const Bounds &other) const {
        return {min_each(low, other.low), max_each(high, other.high)};
    }

    [[nodiscard]] Bounds grown(float margin) const {
        return {low - margin, high + margin};
    }

    // All that it covers while it moves by `shift`.
    [[nodiscard]] Bounds swept(rw_vec3 shift) const {
        return with({low + to_quad(shift), high + to_quad(shift)});
    }
};

// Kept out of line, so that bounds_of stays short for primitives.
[[gnu::noinline]] inline Bounds bounds_of_asset(const rw_shape &shape, Quad position,
                                                Quad rotation) {
    const Matrix axes = axes_of(rotation);
    if (shape.kind == RW_SHAPE_MESH) {
        const Quad extents = axes.magnitudes() * to_quad(shape.half);
        return {position - extents, position + extents};
    }
    Bounds bounds = Bounds::empty();
    for (int i = 0; i < shape.hull->vertex_count; i++) {
        const Quad vertex = axes * to_quad(shape.hull->vertices[i]);
        bounds = bounds.with({vertex, vertex});
    }
    return {position + bounds.low, position + bounds.high};
}

// The tightest box about a shape, were it at `frame`. A mesh's is that of its own box.
inline Bounds bounds_of(const rw_shape &shape, const Frame &frame) {
    const Quad half = load_quad(&shape.half);
    const Matrix axes = axes_of(frame.rotation);
    Quad extents;
    if (shape.kind == RW_SHAPE_BOX) {
        extents = axes.magnitudes() * half;
    } else if (shape.kind == RW_SHAPE_CYLINDER) {
        const Quad squares = axes.x * axes.x + axes.y * axes.y;
        const Quad disc = {sqrtf(squares[0]), sqrtf(squares[1]), sqrtf(squares[2]), 0};
        extents = abs_each(axes.z) * spread<2>(half) + disc * spread<0>(half);
    } else if (rw_is_primitive(shape.kind)) {
        extents = spread<0>(half) + abs_each(axes.z) * (spread<2>(half) - spread<0>(half));
    } else {
        return bounds_of_asset(shape, frame.position, frame.rotation);
    }
    return {frame.position - extents, frame.position + extents};
}

inline Bounds bounds_of(const rw_shape &shape) {
    return bounds_of(shape, Frame(shape.pose));
}

} // namespace rw

#endif
