// The kernels' vocabulary: eight floats, ints or 3-vectors at once. Only the path_*.c files include
// the kernels, so the names in them are private and have no prefix.
#ifndef RW_RENDER_LANES_H
#define RW_RENDER_LANES_H

// In AVX2 a call would cost more than most of these functions do. In plain C each is a loop, and
// inlining them all takes GCC over a minute once AddressSanitizer has guarded every temporary.
#if defined(RW_LANES_AVX2)
#define LANE_FUNCTION static inline __attribute__((always_inline))
#elif defined(__SANITIZE_ADDRESS__) && defined(__GNUC__)
#define LANE_FUNCTION static __attribute__((noinline, unused))
#else
#define LANE_FUNCTION static inline
#endif

#ifdef RW_LANES_AVX2
#include "render/lanes_avx2.h"
#else
#include "render/lanes_portable.h"
#endif

#define ALL_LANES ((1u << RW_LANES) - 1)

typedef struct vectors {
    floats x, y, z;
} vectors;

// The bits of the first `count` lanes, or of all if there are fewer.
LANE_FUNCTION unsigned leading_lanes(int count) {
    return count < RW_LANES ? (1u << count) - 1 : ALL_LANES;
}

LANE_FUNCTION floats lane_numbers(void) {
    static const float numbers[RW_LANES] = {0.0f, 1.0f, 2.0f, 3.0f, 4.0f, 5.0f, 6.0f, 7.0f};
    return load(numbers);
}

LANE_FUNCTION floats zeros(void) {
    return repeat(0.0f);
}

LANE_FUNCTION floats negate(floats a) {
    return subtract(zeros(), a);
}

LANE_FUNCTION floats scale(floats a, float factor) {
    return multiply(a, repeat(factor));
}

LANE_FUNCTION floats offset(floats a, float shift) {
    return add(a, repeat(shift));
}

LANE_FUNCTION floats square(floats a) {
    return multiply(a, a);
}

LANE_FUNCTION floats reciprocal(floats a) {
    return divide(repeat(1.0f), a);
}

// NaN becomes `low`, so the result can safely be made an int.
LANE_FUNCTION floats clamp(floats a, float low, float high) {
    return minimum(maximum(a, repeat(low)), repeat(high));
}

LANE_FUNCTION float largest_lane(floats a) {
    return -smallest_lane(negate(a));
}

LANE_FUNCTION vectors repeat_vector(rw_vec3 a) {
    return (vectors){repeat(a.x), repeat(a.y), repeat(a.z)};
}

LANE_FUNCTION vectors load_vectors(const rw_vec3 *const points[RW_LANES]) {
    vectors loaded;
    load_points(points, &loaded.x, &loaded.y, &loaded.z);
    return loaded;
}

LANE_FUNCTION vectors add_vectors(vectors a, vectors b) {
    return (vectors){add(a.x, b.x), add(a.y, b.y), add(a.z, b.z)};
}

LANE_FUNCTION vectors subtract_vectors(vectors a, vectors b) {
    return (vectors){subtract(a.x, b.x), subtract(a.y, b.y), subtract(a.z, b.z)};
}

LANE_FUNCTION vectors scale_vectors(vectors a, floats factor) {
    return (vectors){multiply(a.x, factor), multiply(a.y, factor), multiply(a.z, factor)};
}

LANE_FUNCTION vectors multiply_vectors(vectors a, vectors b) {
    return (vectors){multiply(a.x, b.x), multiply(a.y, b.y), multiply(a.z, b.z)};
}

LANE_FUNCTION vectors choose_vectors(ints mask, vectors chosen, vectors otherwise) {
    return (vectors){choose(mask, chosen.x, otherwise.x), choose(mask, chosen.y, otherwise.y),
                     choose(mask, chosen.z, otherwise.z)};
}

LANE_FUNCTION vectors magnitudes(vectors a) {
    return (vectors){magnitude(a.x), magnitude(a.y), magnitude(a.z)};
}

LANE_FUNCTION floats sum_of_parts(vectors a) {
    return add(add(a.x, a.y), a.z);
}

LANE_FUNCTION floats dot(vectors a, vectors b) {
    return add(add(multiply(a.x, b.x), multiply(a.y, b.y)), multiply(a.z, b.z));
}

// Zero stays zero.
LANE_FUNCTION vectors normalize(vectors a) {
    return scale_vectors(a, reciprocal(square_root(maximum(dot(a, a), repeat(1e-30f)))));
}

LANE_FUNCTION vectors cross(vectors a, vectors b) {
    return (vectors){subtract(multiply(a.y, b.z), multiply(a.z, b.y)),
                     subtract(multiply(a.z, b.x), multiply(a.x, b.z)),
                     subtract(multiply(a.x, b.y), multiply(a.y, b.x))};
}

// axes.x * a.x + axes.y * a.y + axes.z * a.z
LANE_FUNCTION vectors along_axes(const rw_axes *axes, vectors a) {
    return add_vectors(add_vectors(scale_vectors(repeat_vector(axes->x), a.x),
                                   scale_vectors(repeat_vector(axes->y), a.y)),
                       scale_vectors(repeat_vector(axes->z), a.z));
}

#endif
