// Our own elementary functions, against the C library's in double precision.
#include <float.h>

#include "base/elementary.h"
#include "require.h"

enum {
    SAMPLES = 200000
};

static bool is_within(float found, double exact, double units) {
    return fabs(found - exact) <= units * FLT_EPSILON * fabs(exact) + FLT_TRUE_MIN;
}

static void test_ranges(void) {
    for (int i = -SAMPLES; i <= SAMPLES; i++) {
        float share = (float)i / SAMPLES, small = share * share * share * share * share;
        float angles[] = {7.0f * share, small, 9e5f * share};
        for (int each = 0; each < 3; each++) {
            double angle = angles[each];
            REQUIRE(is_within(rw_sin(angles[each]), sin(angle), 1));
            REQUIRE(is_within(rw_cos(angles[each]), cos(angle), 1));
            REQUIRE(is_within(rw_tan(angles[each]), tan(angle), 2));
        }
        float x = rw_cos(3.2f * share) * (1e-3f + fabsf(small)), y = rw_sin(3.2f * share) * 0.3f;
        REQUIRE(is_within(rw_atan2(y, x), atan2((double)y, (double)x), 1));
        REQUIRE(is_within(rw_hypot(1e30f * x, 1e30f * y),
                          hypot((double)(1e30f * x), (double)(1e30f * y)), 1));
        REQUIRE(is_within(rw_acos(share), acos((double)share), 1));
        REQUIRE(is_within(rw_asin(small), asin((double)small), 1));
        REQUIRE(is_within(rw_exp(88.0f * small), exp((double)(88.0f * small)), 1));
        REQUIRE(is_within(rw_log1p(fabsf(small)), log1p((double)fabsf(small)), 1));
    }
}

static void test_edges(void) {
    const float values[] = {0.0f, -0.0f, 1.0f, -1.0f, 1e-40f, -3e38f};
    for (int i = 0; i < 36; i++) {
        float y = values[i / 6], x = values[i % 6];
        REQUIRE(rw_atan2(y, x) == (float)atan2((double)y, (double)x));
        REQUIRE(!signbit(rw_atan2(y, x)) == !signbit(y));
    }
    REQUIRE(isnan(rw_sin(INFINITY)) && isnan(rw_cos(NAN)) && fabsf(rw_sin(3e38f)) <= 1.0f);
    REQUIRE(isnan(rw_atan2(NAN, 0.0f)) && isnan(rw_atan2(0.0f, NAN)) && isnan(rw_acos(1.01f)));
    REQUIRE(rw_atan2(1.0f, INFINITY) == 0.0f && rw_acos(1.0f) == 0.0f);
    REQUIRE(rw_exp(-INFINITY) == 0.0f && rw_exp(-110.0f) == 0.0f && rw_exp(0.0f) == 1.0f);
    REQUIRE(isinf(rw_exp(200.0f)) && isnan(rw_exp(NAN)));
}

int main(void) {
    test_ranges();
    test_edges();
    return 0;
}
