// A gap proves itself: its two ends lie on the shapes, and the planes through them part the shapes.
#include <string.h>

#include "physics/geometry.h"
#include "require.h"

// Corners may be rounded by a millimetre on each shape, which takes up to 0.73 mm off each.
#define TOLERANCE 0.0016f

static float uniform(uint32_t *seed, float low, float high) {
    *seed = *seed * 1664525U + 1013904223U;
    return low + (high - low) * (float)(*seed >> 8U) / 16777216.0f;
}

static rw_vec3 vector_within(uint32_t *seed, float low, float high) {
    float x = uniform(seed, low, high), y = uniform(seed, low, high);
    return rw_v3(x, y, uniform(seed, low, high));
}

// `tilt` is 0 for what stands upright, as most things in a home do.
static rw_shape random_shape(uint32_t *seed, rw_shape_kind kind, float tilt) {
    rw_shape shape = {(int32_t)kind, vector_within(seed, 0.01f, 0.4f), .pose = {.position = {0}}};
    shape.half.y = kind == RW_SHAPE_BOX ? shape.half.y : shape.half.x;
    shape.pose.position = vector_within(seed, -0.5f, 0.5f);
    rw_quat heading = rw_quat_from_heading(uniform(seed, -RW_PI, RW_PI));
    shape.pose.rotation = rw_quat_turned(heading, vector_within(seed, -tilt, tilt));
    return shape;
}

static float distance_to(const rw_shape *shape, rw_vec3 point) {
    rw_vec3 local = rw_abs_each(rw_untransform(shape->pose, point));
    if (shape->kind == RW_SHAPE_CYLINDER) {
        local = rw_v3(rw_length(rw_horizontal(local)), 0, local.z);
    }
    return rw_length(rw_max_each(rw_sub(local, shape->half), (rw_vec3){0}));
}

static bool is_proved(const rw_shape *first, const rw_shape *second, rw_gap gap) {
    rw_vec3 between = rw_sub(rw_shape_extreme(first, rw_negate(gap.normal)),
                             rw_shape_extreme(second, gap.normal));
    rw_gap limited;
    return distance_to(second, gap.point) < TOLERANCE &&
           distance_to(first, rw_add_scaled(gap.point, gap.normal, gap.distance)) < TOLERANCE &&
           rw_dot(between, gap.normal) > gap.distance - 2 * TOLERANCE &&
           rw_shape_gap(first, second, gap.distance + TOLERANCE, &limited) &&
           !rw_shape_gap(first, second, gap.distance - 2 * TOLERANCE, &limited);
}

static void check_placing(const rw_shape *shape, rw_pose frame) {
    rw_shape whole;
    rw_place_shapes(&frame, shape, 1, &whole);
    // A whole shape has padding, which need not match.
    rw_plain_shape placed = rw_shape_plain(whole);
    rw_plain_shape expected = rw_shape_plain(rw_shape_placed(frame, *shape));
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the promise is of equal bits
    REQUIRE(memcmp(&placed, &expected, sizeof placed) == 0);
}

int main(void) {
    const float tilts[] = {0.0f, 1e-4f, 0.02f, 3.0f};
    uint32_t seed = 1;
    int apart = 0, proved = 0;
    for (int i = 0; i < 20000; i++) {
        float tilt = tilts[i / 2 % 4];
        rw_shape first = random_shape(&seed, i % 2 ? RW_SHAPE_BOX : RW_SHAPE_CYLINDER, tilt);
        rw_shape second = random_shape(&seed, RW_SHAPE_BOX, tilt);
        rw_gap gap;
        REQUIRE(rw_shape_gap(&first, &second, 10.0f, &gap));
        if (gap.distance > 0.002f) {
            apart++;
            proved += is_proved(&first, &second, gap);
        }
        if (tilt > 0.0f) { // a zero may differ in its sign
            check_placing(&first, second.pose);
        }
    }
    // Pairs that have no closed form go to Bullet's GJK, which stops short on a few of them.
    REQUIRE(apart > 5000 && proved > apart - apart / 200);
    return 0;
}
