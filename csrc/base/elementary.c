#include "base/elementary.h"

#include <stdbool.h>

#define PI 3.14159265358979323846
#define LN_2 0.69314718055994530942

// A quarter turn in two parts. The first is short, so that its multiples are exact.
#define QUARTER_HIGH 0x1.921fb54p0
#define QUARTER_LOW 0x1.10b4611a62633p-30

static int nearest_whole(double value) {
    return (int)(value + copysign(0.5, value));
}

// Up to an eighth of a turn either way. The terms are paired, so that fewer wait for each other.
static rw_sine_cosine small_sin_cos(double x) {
    double x2 = x * x, x4 = x2 * x2, x8 = x4 * x4;
    double sine = (1 - x2 * (1 / 6.0)) + x4 * (1 / 120.0 - x2 * (1 / 5040.0)) +
                  x8 * (1 / 362880.0 - x2 * (1 / 39916800.0));
    double cosine = (1 - x2 * 0.5) + x4 * (1 / 24.0 - x2 * (1 / 720.0)) +
                    x8 * (1 / 40320.0 - x2 * (1 / 3628800.0));
    return (rw_sine_cosine){(float)(x * sine), (float)cosine};
}

rw_sine_cosine rw_sin_cos(float angle) {
    if (fabsf(angle) <= PI / 4) {
        return small_sin_cos(angle);
    }
    if (!isfinite(angle)) {
        return (rw_sine_cosine){NAN, NAN};
    }
    double x = fabsf(angle) < 1e6f ? angle : fmod(angle, 2 * PI);
    int quarters = nearest_whole(x * (2 / PI));
    rw_sine_cosine rest = small_sin_cos(x - quarters * QUARTER_HIGH - quarters * QUARTER_LOW);
    if (((unsigned)quarters & 1U) != 0) {
        rest = (rw_sine_cosine){rest.cosine, -rest.sine};
    }
    return ((unsigned)quarters & 2U) != 0 ? (rw_sine_cosine){-rest.sine, -rest.cosine} : rest;
}

// 1 + s / 3 + s^2 / 5..., for s within 0.18 of zero.
static double odd_series(double s) {
    double s2 = s * s, s4 = s2 * s2;
    return ((1 + s * (1 / 3.0)) + s2 * (1 / 5.0 + s * (1 / 7.0))) +
           s4 * (((1 / 9.0 + s * (1 / 11.0)) + s2 * (1 / 13.0 + s * (1 / 15.0))) +
                 s4 * (1 / 17.0 + s * (1 / 19.0)));
}

static float angle_of(double y, double x) {
    bool is_steep = fabs(y) > fabs(x);
    double near = fabs(is_steep ? x : y), far = fabs(is_steep ? y : x);
    // Past a sixteenth of a turn, it is measured from the diagonal.
    bool is_wide = near > 0.4142 * far;
    double ratio = is_wide ? (near - far) / (near + far) : near / (far == 0 ? 1 : far);
    double angle = (is_wide ? PI / 4 : 0) + ratio * odd_series(-ratio * ratio);
    angle = is_steep ? PI / 2 - angle : angle;
    return (float)copysign(signbit(x) ? PI - angle : angle, y);
}

float rw_atan2(float y, float x) {
    return angle_of(y, x);
}

static double other_side(double side) {
    return sqrt((1 - side) * (1 + side));
}

float rw_acos(float cosine) {
    return angle_of(other_side(cosine), cosine);
}

float rw_asin(float sine) {
    return angle_of(sine, other_side(sine));
}

float rw_exp(float power) {
    if (!(fabsf(power) < 120.0f)) {
        return power < 0.0f ? 0.0f : power * INFINITY;
    }
    int doublings = nearest_whole(power * (1 / LN_2));
    double x = power - doublings * LN_2, x2 = x * x, x4 = x2 * x2;
    double sum = ((1 + x) + x2 * (0.5 + x * (1 / 6.0))) +
                 x4 * ((1 / 24.0 + x * (1 / 120.0)) + x2 * (1 / 720.0 + x * (1 / 5040.0)) +
                       x4 * (1 / 40320.0));
    return (float)(doublings == 0 ? sum : ldexp(sum, doublings));
}

float rw_log1p(float value) {
    double ratio = value / (2.0 + value);
    return (float)(2 * ratio * odd_series(ratio * ratio));
}
