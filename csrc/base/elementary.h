// Sines, arctangents and exponentials that give the same bits everywhere.
//
// The C library's change with its version and with the processor, so a demonstration recorded on
// one machine would not repeat on the next. These sum Taylor series in double precision, and are
// within one unit in a float's last place.
#ifndef RW_BASE_ELEMENTARY_H
#define RW_BASE_ELEMENTARY_H

#include <math.h>

// Lets the compiler make one call for the sine and the cosine of one angle.
#if defined(__GNUC__)
#define RW_PURE __attribute__((const))
#else
#define RW_PURE
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct rw_sine_cosine {
    float sine, cosine;
} rw_sine_cosine;

// Beyond a million radians it keeps only the fraction of a turn that a double holds.
RW_PURE rw_sine_cosine rw_sin_cos(float angle);

float rw_atan2(float y, float x);
float rw_acos(float cosine);
float rw_asin(float sine);
float rw_exp(float power);

// The logarithm of one more than a value from 0 to 1.
float rw_log1p(float value);

#ifdef __cplusplus
}
#endif

static inline float rw_sin(float angle) {
    return rw_sin_cos(angle).sine;
}

static inline float rw_cos(float angle) {
    return rw_sin_cos(angle).cosine;
}

static inline float rw_tan(float angle) {
    rw_sine_cosine both = rw_sin_cos(angle);
    return both.sine / both.cosine;
}

static inline float rw_hypot(float x, float y) {
    return (float)sqrt((double)x * x + (double)y * y);
}

#endif
