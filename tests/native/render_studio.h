// Scenes, views and pictures for the renderer's tests.
#ifndef RW_TESTS_RENDER_STUDIO_H
#define RW_TESTS_RENDER_STUDIO_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "render/renderer.h"
#include "require.h"

typedef struct studio {
    rw_assets *assets;
    rw_renderer *renderer;
    rw_draw_list list;
    rw_style style;
    bool wants_extras; // normals and parts
    rw_frame frame;    // the last picture taken
    uint64_t seed;
} studio;

static inline studio open_studio(void) {
    rw_error error;
    studio room = {.assets = rw_assets_create(&error), .seed = 1};
    REQUIRE(room.assets != NULL);
    room.renderer = rw_renderer_create(room.assets, &error);
    REQUIRE(room.renderer != NULL);
    return room;
}

static inline void free_frame(rw_frame frame) {
    free(frame.rgb);
    free(frame.depth);
    free(frame.ids);
    free(frame.normals);
    free(frame.parts);
}

static inline void close_studio(studio *room) {
    free_frame(room->frame);
    rw_draw_list_free(&room->list);
    rw_assets_release(room->assets);
    rw_renderer_destroy(room->renderer);
}

static inline float uniform(studio *room, float low, float high) {
    room->seed = room->seed * 6364136223846793005u + 1442695040888963407u;
    return low + (high - low) * (float)(room->seed >> 40) / 16777216.0f;
}

// Evenly spread over the orders of magnitude.
static inline float any_size(studio *room, float low, float high) {
    return expf(uniform(room, logf(low), logf(high)));
}

static inline rw_vec3 any_point(studio *room, float reach) {
    rw_vec3 chosen;
    chosen.x = uniform(room, -reach, reach);
    chosen.y = uniform(room, -reach, reach);
    chosen.z = uniform(room, -reach, reach);
    return chosen;
}

static inline rw_quat any_rotation(studio *room) {
    rw_vec3 axis = any_point(room, 1.0f);
    return rw_quat_normalize(rw_q4(axis.x, axis.y, axis.z, uniform(room, -1.0f, 1.0f)));
}

// Adds a light grey shape, whose id is its place in the list counted from 1.
static inline rw_draw_item *add_shape(studio *room, rw_shape shape) {
    rw_error error;
    REQUIRE(rw_draw_list_reserve(&room->list, 1, &error));
    rw_draw_list_add(&room->list,
                     (rw_draw_item){shape, .id = room->list.count + 1, .color = {200, 200, 200}});
    return &room->list.items[room->list.count - 1];
}

static inline rw_view look(rw_vec3 from, rw_vec3 at, int width, int height) {
    rw_vec3 forward = rw_normalize_or(rw_sub(at, from), rw_unit_axis(0));
    rw_vec3 right = rw_normalize_or(rw_cross(forward, rw_unit_axis(2)), rw_unit_axis(0));
    rw_quat rotation = rw_quat_from_axes((rw_axes){right, rw_cross(forward, right), forward});
    return (rw_view){{from, rotation}, width, height, 1.2f, 0.02f, 200.0f};
}

// The buffers are of the exact size, so that a sanitizer sees any overrun, and start differently
// on each path, so that a pixel left unwritten shows up as a difference.
static inline rw_frame render_on(studio *room, const rw_view *view, rw_simd simd) {
    size_t count = (size_t)view->width * (size_t)view->height;
    rw_frame frame = {malloc(3 * count), malloc(count * sizeof(float)),
                      malloc(count * sizeof(rw_id)),
                      room->wants_extras ? malloc(count * sizeof(rw_vec3)) : NULL,
                      room->wants_extras ? malloc(count) : NULL};
    REQUIRE(frame.rgb != NULL && frame.depth != NULL && frame.ids != NULL);
    memset(frame.rgb, 0x55 + (int)simd, 3 * count);
    memset(frame.depth, 0x55 + (int)simd, count * sizeof(float));
    memset(frame.ids, 0x55 + (int)simd, count * sizeof(rw_id));
    rw_error error;
    REQUIRE(rw_render(room->renderer, view, &room->list, &room->style, simd, frame, &error));
    return frame;
}

// Renders into room->frame, and requires that every path gives the same bits.
static inline void take_picture(studio *room, const rw_view *view) {
    size_t count = (size_t)view->width * (size_t)view->height;
    free_frame(room->frame);
    room->frame = render_on(room, view, RW_SIMD_PORTABLE);
    for (int simd = RW_SIMD_PORTABLE + 1; simd <= (int)rw_simd_best(); simd++) {
        rw_frame other = render_on(room, view, (rw_simd)simd);
        REQUIRE(memcmp(other.rgb, room->frame.rgb, 3 * count) == 0);
        REQUIRE(memcmp((const void *)other.depth, room->frame.depth, count * sizeof(float)) == 0);
        REQUIRE(memcmp(other.ids, room->frame.ids, count * sizeof(rw_id)) == 0);
        REQUIRE(other.normals == NULL || memcmp((const void *)other.normals, room->frame.normals,
                                                count * sizeof(rw_vec3)) == 0);
        REQUIRE(other.parts == NULL || memcmp(other.parts, room->frame.parts, count) == 0);
        free_frame(other);
    }
}

static inline int count_pixels(const studio *room, const rw_view *view, rw_id id) {
    int count = 0;
    for (int i = 0; i < view->width * view->height; i++) {
        count += room->frame.ids[i] == id;
    }
    return count;
}

#endif
