// Pools what the rays of neighbouring pixels found, and works out the light on each pixel.
//
// Every place in the pattern counts once, so an even surface has no noise left. Only shares of the
// light are pooled; the light itself follows each pixel's own normal, so faces stay sharp.
#ifndef RW_RENDER_FINE_POOLING_H
#define RW_RENDER_FINE_POOLING_H

#include "render/fine_layers.h"

LANE_FUNCTION floats pooling_weight(const rw_film *film, const planes *own, int steps,
                                    bool is_down) {
    floats match =
        subtract(repeat(1.0f), mismatch(film, own, is_down ? 0 : steps, is_down ? steps : 0));
    return scale(maximum(match, zeros()), 1.0f - fabsf((float)steps) / RW_PATTERN_SIDE);
}

// Pools along a row or a column. Each other place in the pattern has a pixel on either side, and
// if one is of another surface, the other stands in for it.
static void pool(const rw_film *film, const planes *own, float *const from[RW_FINDINGS],
                 ptrdiff_t at, bool is_down, floats pooled[RW_FINDINGS]) {
    ptrdiff_t step = is_down ? film->stride : 1;
    floats total = repeat(1.0f);
    for (int layer = 0; layer < RW_FINDINGS; layer++) {
        pooled[layer] = load(from[layer] + at);
    }
    for (int after = 1; after < RW_PATTERN_SIDE; after++) {
        int before = after - RW_PATTERN_SIDE;
        floats later = pooling_weight(film, own, after, is_down),
               earlier = pooling_weight(film, own, before, is_down);
        floats factor = reciprocal(maximum(add(later, earlier), repeat(0.15f)));
        later = multiply(later, factor);
        earlier = multiply(earlier, factor);
        total = add(total, add(later, earlier));
        for (int layer = 0; layer < RW_FINDINGS; layer++) {
            pooled[layer] =
                add(pooled[layer], add(multiply(load(from[layer] + at + after * step), later),
                                       multiply(load(from[layer] + at + before * step), earlier)));
        }
    }
    for (int layer = 0; layer < RW_FINDINGS; layer++) {
        pooled[layer] = divide(pooled[layer], total);
    }
}

LANE_FUNCTION vectors finding(const floats pooled[RW_FINDINGS], int layer) {
    const floats *first = &pooled[layer - RW_LAYER_AMBIENT];
    return (vectors){first[0], first[1], first[2]};
}

// Schlick's rise in reflection at a glancing angle, as a satin varnish has it.
LANE_FUNCTION floats mirrored_share(const surfaces *seen) {
    floats glance = subtract(repeat(1.0f), magnitude(dot(seen->normal, normalize(seen->rays))));
    return choose(has_sheen(seen, RW_SHEEN_POLISHED),
                  offset(scale(square(square(glance)), 0.4f), 0.025f), zeros());
}

// On the background, only what is taken from the light shows, and that faintly.
LANE_FUNCTION vectors light_on_background(const surfaces *seen, const floats pooled[RW_FINDINGS],
                                          const lit *sun) {
    floats sunny = minimum(scale(sum_of_parts(sun->diffuse), 0.15f), repeat(0.25f));
    floats shade =
        subtract(repeat(1.0f),
                 multiply(sunny, subtract(repeat(1.0f), pooled[RW_LAYER_SUN - RW_LAYER_AMBIENT])));
    vectors open = repeat_vector(rw_v3(1.0f, 1.0f, 1.0f));
    vectors light =
        scale_vectors(add_vectors(finding(pooled, RW_LAYER_AMBIENT), open), scale(shade, 0.5f));
    return choose_vectors(seen->is_sky, open, light);
}

static void store_light(const rw_canvas *canvas, const surfaces *seen, ptrdiff_t at,
                        const floats pooled[RW_FINDINGS]) {
    lit sun, lamps;
    shine(canvas, seen, &sun, &lamps);
    floats of_sun = pooled[RW_LAYER_SUN - RW_LAYER_AMBIENT], mirrored = mirrored_share(seen);
    vectors of_lamps = finding(pooled, RW_LAYER_LAMPS);
    vectors diffuse =
        multiply_vectors(ambient_light(&canvas->lighting, seen), finding(pooled, RW_LAYER_AMBIENT));
    diffuse = add_vectors(diffuse, add_vectors(scale_vectors(sun.diffuse, of_sun),
                                               multiply_vectors(lamps.diffuse, of_lamps)));
    diffuse = scale_vectors(diffuse, subtract(repeat(1.0f), mirrored));
    vectors specular = add_vectors(scale_vectors(sun.specular, of_sun),
                                   multiply_vectors(lamps.specular, of_lamps));
    specular = add_vectors(specular, scale_vectors(finding(pooled, RW_LAYER_REFLECTION), mirrored));
    ints is_background = either(seen->is_sky, has_sheen(seen, SHEEN_OF_GROUND));
    store_layers(canvas->film, RW_LAYER_DIFFUSE, at,
                 choose_vectors(is_background, light_on_background(seen, pooled, &sun), diffuse));
    store_layers(canvas->film, RW_LAYER_SPECULAR, at, specular);
}

static void pool_row(const rw_canvas *canvas, int top, bool is_down) {
    rw_film *film = canvas->film;
    for (int left = 0; left < canvas->view.width; left += RW_LANES) {
        surfaces seen;
        floats pooled[RW_FINDINGS];
        load_surfaces(canvas, left, top, &seen);
        planes own = planes_of(canvas, &seen, left, top);
        if (is_down) {
            pool(film, &own, &film->layers[RW_LAYER_AMBIENT], own.at, true, pooled);
            for (int layer = 0; layer < RW_FINDINGS; layer++) {
                store(film->row[layer] + left, pooled[layer]);
            }
        } else {
            pool(film, &own, film->row, left, false, pooled);
            store_light(canvas, &seen, own.at, pooled);
        }
    }
}

static void find_light(const rw_canvas *canvas) {
    for (int top = 0; top < canvas->view.height; top++) {
        pool_row(canvas, top, true);
        pool_row(canvas, top, false);
    }
}

#endif
