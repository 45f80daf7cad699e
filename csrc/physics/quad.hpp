// Four floats that are worked on at once: a quaternion, or a vector and a lane that is never read.
// Each lane rounds as a float does, so no result depends on the processor.
#ifndef RW_PHYSICS_QUAD_HPP
#define RW_PHYSICS_QUAD_HPP

#include <cstdint>
#include <cstring>

#include "base/pose.h"

namespace rw {

using Quad = float __attribute__((vector_size(16)));

// What comparing two gives: all ones in each lane where it holds.
using QuadMask = int32_t __attribute__((vector_size(16)));

// The four floats that start at an address.
inline Quad load_quad(const void *floats) {
    Quad quad;
    std::memcpy(&quad, floats, sizeof quad);
    return quad;
}

inline Quad to_quad(rw_vec3 vector) {
    return Quad{vector.x, vector.y, vector.z, 0};
}

inline rw_vec3 to_vec3(Quad quad) {
    return {quad[0], quad[1], quad[2]};
}

// The lanes in another order. As integers, they are moved by one instruction instead of two.
template <int x, int y, int z, int w = 3> Quad pick(Quad quad) {
#ifdef __clang__
    return __builtin_shufflevector(quad, quad, x, y, z, w);
#else
    return Quad(__builtin_shuffle(QuadMask(quad), QuadMask{x, y, z, w}));
#endif
}

template <int lane> Quad spread(Quad quad) {
    return pick<lane, lane, lane, lane>(quad);
}

inline Quad abs_each(Quad quad) {
    return Quad(QuadMask(quad) & INT32_MAX);
}

inline Quad min_each(Quad a, Quad b) {
    return a < b ? a : b;
}

inline Quad max_each(Quad a, Quad b) {
    return a > b ? a : b;
}

// The rest take the first three lanes as a vector.

inline bool all_hold(QuadMask mask) {
#ifdef __SSE__
    return (__builtin_ia32_movmskps(Quad(mask)) & 7) == 7;
#else
    return (mask[0] & mask[1] & mask[2]) != 0;
#endif
}

inline float sum(Quad quad) {
    return (quad + spread<1>(quad) + spread<2>(quad))[0];
}

inline Quad cross(Quad a, Quad b) {
    return pick<1, 2, 0>(a * pick<1, 2, 0>(b) - pick<1, 2, 0>(a) * b);
}

// A 3 by 3 matrix, by its columns.
struct Matrix {
    Quad x, y, z;

    Quad operator*(Quad vector) const {
        return x * spread<0>(vector) + y * spread<1>(vector) + z * spread<2>(vector);
    }

    [[nodiscard]] Matrix magnitudes() const {
        return {abs_each(x), abs_each(y), abs_each(z)};
    }
};

// As rw_quat_axes.
inline Matrix axes_of(Quad q) {
    const Quad twice = q + q;
    return {Quad{1, 0, 0, 0} + (pick<1, 0, 0>(q) * pick<1, 1, 2>(twice) * Quad{-1, 1, 1, 0} +
                                pick<2, 3, 3>(q) * pick<2, 2, 1>(twice) * Quad{-1, 1, -1, 0}),
            Quad{0, 1, 0, 0} + (pick<0, 0, 1>(q) * pick<1, 0, 2>(twice) * Quad{1, -1, 1, 0} +
                                pick<3, 2, 3>(q) * pick<2, 2, 0>(twice) * Quad{-1, -1, 1, 0}),
            Quad{0, 0, 1, 0} + (pick<0, 1, 0>(q) * pick<2, 2, 0>(twice) * Quad{1, 1, -1, 0} +
                                pick<3, 3, 1>(q) * pick<1, 0, 1>(twice) * Quad{1, -1, -1, 0})};
}

// An rw_pose, for when much is to be placed in it.
struct Frame {
    Quad position, rotation;

    Frame(Quad at, Quad turned) : position(at), rotation(turned) {}

    explicit Frame(const rw_pose &pose)
        : position(to_quad(pose.position)), rotation(load_quad(&pose.rotation)) {}

    // As rw_rotate.
    [[nodiscard]] Quad rotate(Quad vector) const {
        const Quad twice = cross(rotation, vector) * 2;
        return vector + twice * spread<3>(rotation) + cross(rotation, twice);
    }

    // As rw_quat_multiply.
    [[nodiscard]] Quad turn(Quad q) const {
        return spread<3>(rotation) * q +
               spread<0>(rotation) * Quad{1, -1, 1, -1} * pick<3, 2, 1, 0>(q) +
               spread<1>(rotation) * Quad{1, 1, -1, -1} * pick<2, 3, 0, 1>(q) +
               spread<2>(rotation) * Quad{-1, 1, 1, -1} * pick<1, 0, 3, 2>(q);
    }

    // As rw_compose.
    [[nodiscard]] Frame compose(const Frame &child) const {
        return {position + rotate(child.position), turn(child.rotation)};
    }

    // As rw_relative.
    [[nodiscard]] Frame relative(const Frame &other) const {
        const Frame back(position, rotation * Quad{-1, -1, -1, 1});
        return {back.rotate(other.position - position), back.turn(other.rotation)};
    }

    void store(rw_pose &pose) const {
        pose.position = to_vec3(position);
        std::memcpy(&pose.rotation, &rotation, sizeof rotation);
    }
};

} // namespace rw

#endif
