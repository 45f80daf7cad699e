// What a replicant looks like. It is stored, and zeros are the default. Nothing that is simulated
// depends on it.
#ifndef RW_REPLICANT_APPEARANCE_H
#define RW_REPLICANT_APPEARANCE_H

#include "scene/body.h"

// Add to the end of each of these, and to its names in rollwalk/appearance.py.
typedef enum rw_build {
    RW_BUILD_AVERAGE,
    RW_BUILD_SLIM,
    RW_BUILD_BROAD,
    RW_BUILD_HEAVY,
    RW_BUILD_COUNT
} rw_build;

typedef enum rw_figure {
    RW_FIGURE_MASCULINE,
    RW_FIGURE_FEMININE,
    RW_FIGURE_COUNT
} rw_figure;

typedef enum rw_hair_style {
    RW_HAIR_SHORT,
    RW_HAIR_CROPPED,
    RW_HAIR_CURLY,
    RW_HAIR_BOB,
    RW_HAIR_BUN,
    RW_HAIR_BALD,
    RW_HAIR_STYLE_COUNT
} rw_hair_style;

typedef enum rw_sleeves {
    RW_SLEEVES_SHORT,
    RW_SLEEVES_LONG,
    RW_SLEEVES_COUNT
} rw_sleeves;

typedef struct rw_appearance {
    int32_t build, figure, hair_style, sleeves;
    rw_paint skin, hair, trousers, shoes, frame;
} rw_appearance;

#endif
