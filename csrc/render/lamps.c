#include "render/lamps.h"

// A ceiling has a lamp for each stretch of up to this many metres, and this many along a side.
#define SPACING 4.4f
#define MOST_ALONG_A_SIDE 8
#define DROP 0.12f
#define REACH 6.5f
#define DOORWAY 0.4f // a camera this near a ceiling's edge is still indoors

static rw_source_of_light own_lamp(const rw_lamp *lamp) {
    float core_squared = lamp->radius * lamp->radius + 1e-6f, spread = 0.7f * lamp->radius;
    return (rw_source_of_light){.position = lamp->position,
                                .light = rw_scale(lamp->light, 1.0f + core_squared),
                                .spread = rw_v3(spread, spread, spread),
                                .core_squared = core_squared};
}

// When there is no room, it takes the place of the furthest from the camera.
static void add_room_lamp(rw_canvas *canvas, rw_source_of_light lamp) {
    if (canvas->lamp_count < RW_MAX_SOURCES_OF_LIGHT) {
        canvas->lamps[canvas->lamp_count++] = lamp;
        return;
    }
    rw_vec3 eye = canvas->view.pose.position;
    rw_source_of_light *furthest = &lamp;
    for (int i = canvas->lighting.lamp_count; i < canvas->lamp_count; i++) {
        if (rw_distance(canvas->lamps[i].position, eye) > rw_distance(furthest->position, eye)) {
            furthest = &canvas->lamps[i];
        }
    }
    *furthest = lamp;
}

static int lamps_along(float length) {
    return (int)rw_clamp(ceilf(length / SPACING), 1.0f, MOST_ALONG_A_SIDE);
}

static rw_bounds own_bounds(const rw_draw_item *item) {
    return item->mesh != NULL ? item->mesh->bounds
                              : rw_bounds_around(rw_v3(0, 0, 0), item->shape.half);
}

static bool is_over(const rw_draw_item *ceiling, rw_vec3 eye) {
    rw_bounds own = rw_bounds_grow(own_bounds(ceiling), DOORWAY);
    rw_vec3 at = rw_untransform(ceiling->shape.pose, eye);
    return own.low.x < at.x && at.x < own.high.x && own.low.y < at.y && at.y < own.high.y;
}

// Each is a broad panel whose light goes with its area, though a small room's walls take more.
static void light_ceiling(rw_canvas *canvas, const rw_draw_item *item) {
    rw_bounds own = own_bounds(item);
    rw_vec3 size = rw_sub(own.high, own.low);
    int columns = lamps_along(size.x), rows = lamps_along(size.y);
    rw_vec3 cell = rw_v3(size.x / (float)columns, size.y / (float)rows, 0.0f);
    float area = rw_min(cell.x * cell.y, SPACING * SPACING),
          spread = rw_min(0.25f * rw_min(cell.x, cell.y), 0.55f);
    rw_source_of_light lamp = {
        .light = rw_scale(canvas->lighting.room_light, 16.0f * area / (area + 9.0f)),
        .spread = rw_v3(spread, spread, 0.0f),
        .core_squared = 2.5f,
        .per_reach_squared = 1.0f / (REACH * REACH),
        .downward = 0.6f};
    for (int row = 0; row < rows; row++) {
        for (int column = 0; column < columns; column++) {
            rw_vec3 place =
                rw_v3(((float)column + 0.5f) * cell.x, ((float)row + 0.5f) * cell.y, -DROP);
            lamp.position = rw_transform(item->shape.pose, rw_add(own.low, place));
            add_room_lamp(canvas, lamp);
        }
    }
}

void rw_hang_lamps(rw_canvas *canvas, bool under_ceilings) {
    canvas->lamp_count = canvas->lighting.lamp_count;
    for (int i = 0; i < canvas->lamp_count; i++) {
        canvas->lamps[i] = own_lamp(&canvas->lighting.lamps[i]);
    }
    bool is_indoors = false, are_on = rw_length(canvas->lighting.room_light) > 0.0f;
    for (int i = 0; under_ceilings && i < canvas->list->count; i++) {
        const rw_draw_item *item = &canvas->list->items[i];
        if (item->sheen == RW_SHEEN_CEILING) {
            is_indoors = is_indoors || is_over(item, canvas->view.pose.position);
            if (are_on) {
                light_ceiling(canvas, item);
            }
        }
    }
    if (is_indoors) {
        canvas->lighting.sunlight =
            rw_scale(canvas->lighting.sunlight, canvas->lighting.sun_indoors);
    }
}
