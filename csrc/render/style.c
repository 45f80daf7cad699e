#include "render/style.h"

#include "base/check.h"
#include "base/digest.h"

bool rw_style_check(const rw_style *style, rw_error *error) {
    const rw_variation *variation = &style->variation;
    if ((unsigned)style->quality >= RW_QUALITY_COUNT) {
        return RW_FAIL(error, RW_ERROR_INVALID, "there is no quality %d", (int)style->quality);
    }
    if (style->lighting == NULL) {
        return (style->quality == RW_QUALITY_FAST && variation->colors == 0.0f &&
                variation->lighting == 0.0f) ||
               RW_FAIL(error, RW_ERROR_INVALID, "high quality and variation need a lighting");
    }
    return rw_check_range((float)style->lighting->lamp_count, 0.0f, RW_MAX_LAMPS,
                          "the number of lamps", "", error) &&
           rw_check_range(variation->colors, 0.0f, 1.0f, "colors", "", error) &&
           rw_check_range(variation->lighting, 0.0f, 1.0f, "lighting", "", error);
}

// The next number of a sequence, from 0 to 1.
static float roll(uint64_t *state) {
    uint64_t last = *state;
    *state = rw_digest(last ^ 0x9e3779b97f4a7c15U, "roll", 4);
    return (float)(*state >> 40U) / (float)(1 << 24);
}

// A factor whose logarithm is within `amount` times `logarithm` of zero.
static float roll_factor(uint64_t *state, float logarithm, float amount) {
    return rw_exp((2.0f * roll(state) - 1.0f) * logarithm * amount);
}

static rw_vec3 vary_light(rw_vec3 light, uint64_t *state, float range, float amount) {
    float level = roll_factor(state, range, amount), warmth = roll_factor(state, 0.3f, amount);
    float green = roll_factor(state, 0.1f, amount);
    return rw_scale(rw_v3(light.x * warmth, light.y * green, light.z / warmth), level);
}

void rw_vary_lighting(rw_lighting *lighting, rw_variation variation) {
    float amount = variation.lighting;
    if (amount == 0.0f) {
        return;
    }
    uint64_t state = rw_digest(variation.seed, "lighting", 8);
    lighting->ambient = vary_light(lighting->ambient, &state, 0.7f, amount);
    lighting->sunlight = vary_light(lighting->sunlight, &state, 1.0f, amount);
    lighting->room_light = vary_light(lighting->room_light, &state, 1.0f, amount);
    lighting->horizon = vary_light(lighting->horizon, &state, 0.3f, amount);
    lighting->zenith = vary_light(lighting->zenith, &state, 0.3f, amount);
    rw_vec3 sun = rw_rotate(rw_quat_from_heading((2.0f * roll(&state) - 1.0f) * RW_PI * amount),
                            lighting->to_sun);
    sun.z *= roll_factor(&state, 1.2f, amount);
    lighting->to_sun = rw_normalize_or(sun, lighting->to_sun);
    for (int i = 0; i < lighting->lamp_count; i++) {
        lighting->lamps[i].light = vary_light(lighting->lamps[i].light, &state, 1.0f, amount);
    }
}

static uint8_t vary_channel(uint8_t channel, uint64_t *state, float share) {
    return (uint8_t)((float)channel + (255.0f * roll(state) - (float)channel) * share + 0.5f);
}

rw_color rw_vary_color(rw_color color, const rw_draw_item *item, rw_variation variation) {
    if (variation.colors == 0.0f) {
        return color;
    }
    uint64_t state = rw_digest(variation.seed, &item->color, sizeof item->color);
    float share = variation.colors * roll(&state);
    color.red = vary_channel(color.red, &state, share);
    color.green = vary_channel(color.green, &state, share);
    color.blue = vary_channel(color.blue, &state, share);
    return color;
}
