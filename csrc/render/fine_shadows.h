// Sends rays from the surface at each pixel, and notes how much of each light reaches it.
#ifndef RW_RENDER_FINE_SHADOWS_H
#define RW_RENDER_FINE_SHADOWS_H

#include "render/fine_layers.h"
#include "render/fine_rays.h"

// Only what is within this many metres keeps ambient light off a surface. What does so sends back
// this share of the light, in its own colour.
#define AMBIENT_REACH 1.0f
#define AMBIENT_BOUNCE 0.42f

#define REFLECTION_REACH 6.0f
#define REFLECTION_BLUR 0.07f // radians

// A smaller sun than this many radians has half the rays.
#define SMALL_SUN 0.05f

// A lamp's rays are each sent only where it gives more light than this. With none, its shadows are
// taken to be like the other lamps'.
static const float light_for_ray[RW_SHADOW_RAYS] = {0.004f, 0.05f, 0.09f, 0.13f};

// Eight pixels with the same place in the pattern.
typedef struct probe {
    surfaces seen;
    vectors position;
    packet rays;
    int place;
} probe;

LANE_FUNCTION void send(const rw_film *film, probe *from, vectors direction, floats reach,
                        ints is_wanted, bool stops_at_any_hit) {
    from->rays.direction = direction;
    from->rays.reach = choose(is_wanted, reach, repeat(NO_HIT));
    from->rays.stops_at_any_hit = stops_at_any_hit;
    trace(&film->obstacles, &from->rays);
}

// A normal plus a point of a sphere is spread as a matt surface takes in light.
static void find_ambient(const rw_film *film, probe *from, vectors *share) {
    *share = (vectors){zeros(), zeros(), zeros()};
    for (int ray = 0; ray < RW_AMBIENT_RAYS; ray++) {
        vectors direction = normalize(
            add_vectors(from->seen.normal, repeat_vector(film->on_sphere[ray][from->place])));
        send(film, from, direction, repeat(AMBIENT_REACH), is_less(zeros(), from->seen.depth),
             false);
        floats gone = divide(from->rays.reach, repeat(AMBIENT_REACH));
        floats open = multiply(square(gone), subtract(repeat(2.0f), gone));
        vectors back = scale_vectors(linear_colors(from->rays.colors),
                                     scale(subtract(repeat(1.0f), open), AMBIENT_BOUNCE));
        *share = add_vectors(*share, add_vectors(back, (vectors){open, open, open}));
    }
    *share = scale_vectors(*share, repeat(1.0f / RW_AMBIENT_RAYS));
}

static void find_sun(const rw_canvas *canvas, probe *from, floats *share) {
    const rw_lighting *lighting = &canvas->lighting;
    rw_vec3 to_sun = lighting->to_sun,
            aside = rw_normalize_or(rw_perpendicular(to_sun), rw_unit_axis(0));
    rw_vec3 above = rw_cross(to_sun, aside);
    ints faces_it = is_less(zeros(), scale(sun_beam(lighting, from->seen.normal).strength,
                                           rw_length(lighting->sunlight)));
    *share = zeros();
    int step = lighting->sun_radius < SMALL_SUN ? 2 : 1;
    for (int ray = 0; ray < RW_SHADOW_RAYS && mask_bits(faces_it) != 0; ray += step) {
        rw_vec3 point = rw_scale(canvas->film->on_disc[ray][from->place], lighting->sun_radius);
        rw_vec3 direction = rw_add_scaled(rw_add_scaled(to_sun, aside, point.x), above, point.y);
        send(canvas->film, from, repeat_vector(direction), repeat(1e5f), faces_it, true);
        *share = add(*share, choose(is_less(zeros(), from->rays.reach),
                                    repeat((float)step / RW_SHADOW_RAYS), zeros()));
    }
}

// The share of a lamp that is in sight.
static void find_lamp(const rw_film *film, probe *from, const rw_source_of_light *lamp,
                      const floats *brightness, floats *share) {
    floats tried = repeat(1e-9f), clear = zeros();
    for (int ray = 0; ray < RW_SHADOW_RAYS; ray++) {
        ints is_wanted = is_less(repeat(light_for_ray[ray]), *brightness);
        if (mask_bits(is_wanted) == 0) {
            break;
        }
        // The one ray of a faint lamp goes to a ring halfway out.
        rw_vec3 point = film->on_disc[(ray + 1) % RW_SHADOW_RAYS][from->place];
        point.z = film->on_sphere[(2 * ray + from->place) % RW_AMBIENT_RAYS][from->place].z;
        point = rw_v3(point.x * lamp->spread.x, point.y * lamp->spread.y, point.z * lamp->spread.z);
        vectors gap =
            subtract_vectors(repeat_vector(rw_add(lamp->position, point)), from->rays.origin);
        floats reach = offset(square_root(dot(gap, gap)), -2.0f * lamp->spread.z);
        send(film, from, normalize(gap), reach, is_wanted, true);
        floats counted = choose(is_wanted, repeat(1.0f), zeros());
        tried = add(tried, counted);
        clear = add(clear, choose(from->rays.is_hit, zeros(), counted));
    }
    *share = divide(clear, tried);
}

static void find_lamps(const rw_canvas *canvas, probe *from, vectors *share) {
    vectors all = repeat_vector(rw_v3(1e-9f, 1e-9f, 1e-9f)), reaching = all;
    for (int i = 0; i < canvas->lamp_count; i++) {
        const rw_source_of_light *lamp = &canvas->lamps[i];
        vectors light = scale_vectors(repeat_vector(lamp->light),
                                      lamp_beam(lamp, from->position, from->seen.normal).strength);
        floats brightness = scale(sum_of_parts(light), 1.0f / 3.0f), in_sight;
        find_lamp(canvas->film, from, lamp, &brightness, &in_sight);
        light = scale_vectors(
            light, choose(is_less(repeat(light_for_ray[0]), brightness), repeat(1.0f), zeros()));
        all = add_vectors(all, light);
        reaching = add_vectors(reaching, scale_vectors(light, in_sight));
    }
    *share =
        (vectors){divide(reaching.x, all.x), divide(reaching.y, all.y), divide(reaching.z, all.z)};
}

// What a polished surface mirrors is taken to be evenly lit, and fades with distance.
static void find_reflection(const rw_canvas *canvas, probe *from, vectors *light) {
    ints is_polished = has_sheen(&from->seen, RW_SHEEN_POLISHED);
    vectors along = normalize(from->seen.rays), normal = from->seen.normal;
    vectors mirrored =
        subtract_vectors(along, scale_vectors(normal, scale(dot(along, normal), 2.0f)));
    rw_vec3 blur = rw_scale(canvas->film->on_sphere[from->place % RW_AMBIENT_RAYS][from->place],
                            REFLECTION_BLUR);
    send(canvas->film, from, add_vectors(mirrored, repeat_vector(blur)), repeat(REFLECTION_REACH),
         is_polished, false);
    floats far = square(scale(from->rays.reach, 1.0f / REFLECTION_REACH));
    vectors near = scale_vectors(linear_colors(from->rays.colors), subtract(repeat(1.0f), far));
    *light = multiply_vectors(add_vectors(near, (vectors){far, far, far}),
                              repeat_vector(rw_scale(canvas->lighting.ambient, 1.3f)));
}

LANE_FUNCTION floats gather_layer(const rw_film *film, int layer, ptrdiff_t first, ints places) {
    float values[RW_LANES];
    int32_t at[RW_LANES];
    store_ints(at, places);
    for (int i = 0; i < RW_LANES; i++) {
        values[i] = film->layers[layer][first + at[i]];
    }
    return load(values);
}

// Rays start a little off the surface and towards the camera, where nothing else can be.
LANE_FUNCTION void start_rays(const rw_canvas *canvas, probe *from) {
    const surfaces *seen = &from->seen;
    from->position = positions_of(canvas, seen);
    floats rounding =
        add(scale(seen->depth, 5e-5f), scale(sum_of_parts(magnitudes(from->position)), 5e-7f));
    from->rays.origin =
        add_vectors(subtract_vectors(from->position, scale_vectors(seen->rays, rounding)),
                    scale_vectors(seen->normal, offset(rounding, 0.0015f)));
}

// `left` and `top` are those of the first pixel, which is in the first square of its block.
static void probe_pixels(const rw_canvas *canvas, int left, int top) {
    static const float columns[RW_LANES] = {0, 4, 8, 12, 0, 4, 8, 12},
                       rows[RW_LANES] = {0, 0, 0, 0, 4, 4, 4, 4};
    rw_film *film = canvas->film;
    ptrdiff_t first = top * film->stride + left;
    ints places = truncate_to_ints(add(load(columns), scale(load(rows), (float)film->stride)));
    probe from;
    from.seen.depth = gather_layer(film, RW_LAYER_DEPTH, first, places);
    if (mask_bits(is_less(zeros(), from.seen.depth)) == 0) {
        return;
    }
    from.place = top % RW_PATTERN_SIDE * RW_PATTERN_SIDE + left % RW_PATTERN_SIDE;
    from.seen.normal = (vectors){gather_layer(film, RW_LAYER_NORMAL, first, places),
                                 gather_layer(film, RW_LAYER_NORMAL + 1, first, places),
                                 gather_layer(film, RW_LAYER_NORMAL + 2, first, places)};
    from.seen.sheens = truncate_to_ints(gather_layer(film, RW_LAYER_SHEEN, first, places));
    from.seen.rays = rays_through(canvas, offset(load(columns), (float)left - canvas->centre_x),
                                  offset(load(rows), (float)top - canvas->centre_y));
    start_rays(canvas, &from);
    vectors ambient, lamps, reflection;
    floats sun;
    find_ambient(film, &from, &ambient);
    find_lamps(canvas, &from, &lamps);
    find_reflection(canvas, &from, &reflection);
    find_sun(canvas, &from, &sun);
    const floats found[RW_FINDINGS] = {ambient.x, ambient.y,    ambient.z,    lamps.x,      lamps.y,
                                       lamps.z,   reflection.x, reflection.y, reflection.z, sun};
    int32_t at[RW_LANES];
    store_ints(at, places);
    for (int layer = 0; layer < RW_FINDINGS; layer++) {
        float values[RW_LANES];
        store(values, found[layer]);
        for (int i = 0; i < RW_LANES; i++) {
            film->layers[RW_LAYER_AMBIENT + layer][first + at[i]] = values[i];
        }
    }
}

static void cast_shadows(const rw_canvas *canvas) {
    for (int top = 0; top < canvas->view.height; top += RW_BLOCK_HEIGHT) {
        for (int left = 0; left < canvas->view.width; left += RW_BLOCK_WIDTH) {
            for (int place = 0; place < RW_PATTERN_SIZE; place++) {
                probe_pixels(canvas, left + place % RW_PATTERN_SIDE, top + place / RW_PATTERN_SIDE);
            }
        }
    }
}

#endif
