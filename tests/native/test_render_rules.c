// What the renderer promises about seams, ties, lighting and bad input.
#include "render/png.h"
#include "render_studio.h"

static const rw_vec3 origin = {0.0f, 0.0f, 0.0f};

static int pixel_count(const rw_view *view) {
    return view->width * view->height;
}

// A wall of 16 by 16 abutting tiles, turned any way, seen from close enough to fill the picture.
static rw_view tiled_wall(studio *room, const rw_mesh *mesh) {
    rw_pose wall = {origin, any_rotation(room)};
    room->list.count = 0;
    for (int row = 0; row < 16; row++) {
        for (int column = 0; column < 16; column++) {
            rw_vec3 centre = rw_v3(0.5f * (float)column - 3.75f, 0.5f * (float)row - 3.75f, 0.0f);
            rw_shape tile = rw_box(centre, rw_v3(0.25f, 0.25f, 0.05f));
            add_shape(room, rw_shape_placed(wall, tile))->mesh = mesh;
        }
    }
    rw_vec3 camera = rw_add(rw_v3(0.0f, 0.0f, 2.5f), any_point(room, 0.4f));
    return look(rw_transform(wall, camera), origin, 129, 129);
}

static void test_abutting_boxes_show_no_seams(studio *room) {
    for (int round = 0; round < 12; round++) {
        rw_view view = tiled_wall(room, NULL);
        take_picture(room, &view);
        REQUIRE(count_pixels(room, &view, 0) == 0);
        for (int i = 1; i < pixel_count(&view); i++) {
            REQUIRE(i % view.width == 0 ||
                    abs(room->frame.rgb[3 * i] - room->frame.rgb[3 * (i - 1)]) <= 1);
        }
    }
}

enum {
    CELLS = 24,
    SIDE = CELLS + 1
};

// The vertices and edges of a rough sheet are put on pixels' rays, where rounding decides coverage.
static void test_a_mesh_has_no_cracks(studio *room) {
    rw_vec3 vertices[SIDE * SIDE];
    uint32_t indices[6 * CELLS * CELLS];
    for (int i = 0; i < RW_COUNT_OF(indices); i++) {
        static const int corners[] = {0, SIDE, SIDE + 1, 0, SIDE + 1, 1};
        int cell = i / 6;
        indices[i] = (uint32_t)(cell / CELLS * SIDE + cell % CELLS + corners[i % 6]);
    }
    rw_mesh sheet = {vertices, indices, SIDE * SIDE, 2 * CELLS * CELLS,
                     .bounds = {{-9, -9, 0}, {9, 9, 9}}};
    for (int round = 0; round < 20; round++) {
        rw_view view = {{origin, any_rotation(room)}, 41, 41, RW_PI / 2.0f, 0.1f, 20.0f};
        for (int i = 0; i < SIDE * SIDE; i++) {
            int column = 2 * (i % SIDE) - CELLS, row = 2 * (i / SIDE) - CELLS;
            rw_vec3 ray = rw_v3((float)column / 20.5f, (float)row / 20.5f, 1.0f);
            vertices[i] = rw_scale(ray, uniform(room, 3.0f, 4.0f));
        }
        room->list.count = 0;
        add_shape(room, (rw_shape){RW_SHAPE_BOX, {1.0f, 1.0f, 1.0f}, .pose = view.pose})->mesh =
            &sheet;
        take_picture(room, &view);
        REQUIRE(count_pixels(room, &view, 1) == pixel_count(&view));
    }
    room->list.count = 0;
}

// Two walls of different sizes and thicknesses, the second standing `proud` of the first.
static int pixels_of_second_wall(studio *room, float proud, bool first_is_larger) {
    rw_pose frame = {any_point(room, 10.0f), any_rotation(room)};
    room->list.count = 0;
    for (int i = 0; i < 2; i++) {
        rw_vec3 half = (i == 0) == first_is_larger ? rw_v3(9, 8, 0.1f) : rw_v3(5, 5, 0.003f);
        rw_shape wall = rw_box(rw_v3(0.0f, 0.0f, (i == 0 ? 0.0f : proud) - half.z), half);
        add_shape(room, rw_shape_placed(frame, wall));
    }
    rw_vec3 camera = rw_rotate(rw_quat_about(rw_unit_axis(0), uniform(room, -1.1f, 1.1f)),
                               rw_v3(0.0f, 0.0f, 15.0f));
    rw_view view = look(rw_transform(frame, camera), frame.position, 20, 20);
    view.fov = 0.1f;
    take_picture(room, &view);
    REQUIRE(count_pixels(room, &view, 0) == 0);
    return count_pixels(room, &view, 2);
}

static void test_ties_go_to_the_earlier_item_and_a_millimetre_wins(studio *room) {
    for (int round = 0; round < 50; round++) {
        REQUIRE(pixels_of_second_wall(room, 0.0f, round % 2 == 0) == 0);
        REQUIRE(pixels_of_second_wall(room, 0.001f, round % 2 == 0) == 400);
        REQUIRE(pixels_of_second_wall(room, -0.001f, round % 2 == 0) == 0);
    }
}

static void test_a_camera_inside_a_shape_sees_through_it(studio *room) {
    room->list.count = 0;
    add_shape(room, rw_box(origin, rw_v3(1.0f, 2.0f, 3.0f)));
    add_shape(room, rw_box(origin, rw_v3(1.0f, 2.0f, 3.0f)))->mesh =
        rw_assets_builtin(room->assets, RW_MESH_BOX);
    add_shape(room, rw_sphere(origin, 1.0f));
    add_shape(room, rw_capsule(origin, rw_v3(1.0f, 1.0f, 1.0f), 1.0f));
    add_shape(room, rw_cylinder(rw_v3(-1.0f, 0.0f, 0.0f), rw_v3(1.0f, 1.0f, 1.0f), 1.5f));
    for (int round = 0; round < 20; round++) {
        rw_view view = look(any_point(room, 0.3f), any_point(room, 5.0f), 16, 16);
        take_picture(room, &view);
        REQUIRE(count_pixels(room, &view, 0) == pixel_count(&view));
        REQUIRE(room->frame.rgb[0] > 200 && room->frame.depth[0] == 0.0f);
    }
}

// The grey level of a lone wall, floor or ceiling, seen square on.
static int shade_of_face(studio *room, rw_vec3 towards, float distance) {
    room->list.count = 0;
    add_shape(room, rw_box(rw_scale(towards, distance + 1.0f), rw_v3(1.0f, 1.0f, 1.0f)));
    rw_view view = look(origin, towards, 1, 1);
    take_picture(room, &view);
    REQUIRE(room->frame.ids[0] == 1);
    return room->frame.rgb[1];
}

static void test_faces_of_one_colour_are_told_apart(studio *room) {
    rw_vec3 faces[6];
    for (int i = 0; i < 6; i++) {
        faces[i] = rw_scale(rw_unit_axis(i % 3), i < 3 ? 1.0f : -1.0f);
    }
    for (int i = 0; i < 6; i++) {
        int shade = shade_of_face(room, faces[i], 2.0f);
        for (int j = 0; j < 6; j++) {
            REQUIRE(i % 3 == j % 3 || abs(shade - shade_of_face(room, faces[j], 2.0f)) >= 8);
        }
        REQUIRE(shade - shade_of_face(room, faces[i], 5.0f) >= 8);
        REQUIRE(shade_of_face(room, faces[i], 100.0f) >= 100);
    }
}

static void test_colour_channels_keep_their_order(studio *room) {
    room->list.count = 0;
    add_shape(room, rw_box(rw_v3(0.0f, 0.0f, -1.1f), rw_v3(1.0f, 1.0f, 1.0f)))->color =
        (rw_color){255, 128, 7};
    rw_view view = look(origin, rw_v3(0.0f, 0.0f, -1.0f), 1, 1);
    take_picture(room, &view);
    const uint8_t *rgb = room->frame.rgb;
    REQUIRE(rgb[0] >= 253 && abs(rgb[1] - 128) <= 1 && abs(rgb[2] - 7) <= 1);
}

// A simulation that has diverged must still render, and so must views at the limits of a float.
static void test_extreme_numbers_are_safe(studio *room) {
    const float extremes[] = {NAN, INFINITY, -INFINITY, 0.0f, -1.0f, 1e-40f, 1e-20f, 1e15f, 3e38f};
    const float ranges[][3] = {{1.2f, 0.02f, 200.0f}, {1e-40f, 1e-44f, 3e38f}, {3.1415f, 1e-9f, 9}};
    room->list.count = 0;
    for (int i = 0; i < 600; i++) {
        rw_draw_item *item = add_shape(room, rw_sphere(any_point(room, 3.0f), 0.3f));
        rw_shape *shape = &item->shape;
        float *fields[] = {&shape->half.x, &shape->half.z, &shape->pose.position.y,
                           &shape->pose.rotation.x, &shape->pose.rotation.w};
        *fields[i % RW_COUNT_OF(fields)] = extremes[i % RW_COUNT_OF(extremes)];
        shape->kind = i % RW_PRIMITIVE_COUNT;
        item->mesh = i % 7 == 0 ? rw_assets_builtin(room->assets, RW_MESH_BOX) : NULL;
    }
    for (int round = 0; round < 12; round++) {
        const float *range = ranges[round % RW_COUNT_OF(ranges)];
        rw_view view = {{origin, any_rotation(room)}, 19, 11, range[0], range[1], range[2]};
        take_picture(room, &view);
        for (int i = 0; i < pixel_count(&view); i++) {
            REQUIRE(isfinite(room->frame.depth[i]) && room->frame.depth[i] >= 0.0f);
        }
    }
}

static bool is_refused(studio *room, rw_view view, const char *cause) {
    rw_error error = {0};
    return !rw_render(room->renderer, &view, &room->list, &room->style, RW_SIMD_PORTABLE,
                      (rw_frame){0}, &error) &&
           error.kind == RW_ERROR_INVALID && strstr(error.message, cause) != NULL;
}

static void test_bad_views_are_refused(studio *room) {
    const rw_pose pose = rw_pose_at(origin);
    REQUIRE(is_refused(room, (rw_view){pose, 0, 8, 1, 1, 2}, "(0, 8)"));
    REQUIRE(is_refused(room, (rw_view){pose, 8, -1, 1, 1, 2}, "size"));
    REQUIRE(is_refused(room, (rw_view){pose, RW_MAX_IMAGE_SIDE + 1, 8, 1, 1, 2}, "8192"));
    REQUIRE(is_refused(room, (rw_view){pose, 8, 8, 0, 1, 2}, "fov"));
    REQUIRE(is_refused(room, (rw_view){pose, 8, 8, NAN, 1, 2}, "fov"));
    REQUIRE(is_refused(room, (rw_view){pose, 8, 8, RW_PI, 1, 2}, "fov"));
    REQUIRE(is_refused(room, (rw_view){pose, 8, 8, 60, 1, 2}, "60 degrees is 1.047 radians"));
    REQUIRE(is_refused(room, (rw_view){pose, 8, 8, 1, 0, 2}, "near"));
    REQUIRE(is_refused(room, (rw_view){pose, 8, 8, 1, NAN, 2}, "near"));
    REQUIRE(is_refused(room, (rw_view){pose, 8, 8, 1, 2, 2}, "near < far"));
    REQUIRE(is_refused(room, (rw_view){pose, 8, 8, 1, 1, INFINITY}, "far"));
    REQUIRE(is_refused(room, (rw_view){{{0, NAN, 0}, pose.rotation}, 8, 8, 1, 1, 2}, "position"));
    REQUIRE(is_refused(room, (rw_view){{origin, {0, 0, 0, 0}}, 8, 8, 1, 1, 2}, "rotation"));
    REQUIRE(is_refused(room, (rw_view){{origin, {0, NAN, 0, 1}}, 8, 8, 1, 1, 2}, "rotation"));

    rw_error error;
    rw_view good = {pose, 8, 8, 1, 1, 2};
    REQUIRE(rw_view_check(&good, &error));
    REQUIRE(!rw_render(room->renderer, &good, &room->list, &room->style, RW_SIMD_COUNT,
                       (rw_frame){0}, &error));
    REQUIRE(strstr(error.message, rw_simd_name(rw_simd_best())) != NULL);
}

static int count_edges(const rw_mesh *mesh, uint32_t from, uint32_t to) {
    int count = 0;
    for (int i = 0; i < 3 * mesh->triangle_count; i++) {
        count += mesh->indices[i] == from && mesh->indices[i % 3 == 2 ? i - 2 : i + 1] == to;
    }
    return count;
}

// The volume is positive only if the triangles wind the right way.
static float closed_volume(const rw_mesh *mesh) {
    float volume = 0.0f;
    for (int i = 0; i < mesh->triangle_count; i++) {
        const uint32_t *corners = &mesh->indices[3 * i];
        for (int edge = 0; edge < 3; edge++) {
            REQUIRE(count_edges(mesh, corners[(edge + 1) % 3], corners[edge]) == 1);
        }
        const rw_vec3 *at = mesh->vertices;
        volume += rw_dot(at[corners[0]], rw_cross(at[corners[1]], at[corners[2]])) / 6.0f;
    }
    return volume;
}

static void test_built_in_meshes_are_closed(const studio *room) {
    const rw_mesh *ring = rw_assets_builtin(room->assets, RW_MESH_RING);
    float torus_volume = 2.0f * RW_PI * 0.955f * RW_PI * 0.045f * 0.045f;
    REQUIRE(fabsf(closed_volume(rw_assets_builtin(room->assets, RW_MESH_BOX)) - 8.0f) < 1e-5f);
    REQUIRE(closed_volume(ring) > 0.8f * torus_volume && closed_volume(ring) < torus_volume);
    REQUIRE(ring->bounds.high.x == 1.0f && ring->bounds.low.y == -1.0f);
}

static void test_png_has_a_header_and_an_end(studio *room) {
    rw_view view = tiled_wall(room, rw_assets_builtin(room->assets, RW_MESH_RING));
    view.width = 300;
    view.height = 77;
    take_picture(room, &view);
    rw_error error;
    int size = 0;
    uint8_t *png = rw_png_encode(room->frame.rgb, view.width, view.height, &size, &error);
    REQUIRE(png != NULL && size > 100 && size < 3 * pixel_count(&view));
    REQUIRE(memcmp(png, "\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\1\x2c\0\0\0\x4d\x08\x02", 26) == 0);
    REQUIRE(memcmp(png + size - 8, "IEND\xae\x42\x60\x82", 8) == 0);
    free(png);
    REQUIRE(rw_png_encode(room->frame.rgb, 0, 1, &size, &error) == NULL);
    REQUIRE(error.kind == RW_ERROR_INVALID);
}

int main(void) {
    studio room = open_studio();
    test_abutting_boxes_show_no_seams(&room);
    test_a_mesh_has_no_cracks(&room);
    test_ties_go_to_the_earlier_item_and_a_millimetre_wins(&room);
    test_a_camera_inside_a_shape_sees_through_it(&room);
    test_faces_of_one_colour_are_told_apart(&room);
    test_colour_channels_keep_their_order(&room);
    test_extreme_numbers_are_safe(&room);
    test_bad_views_are_refused(&room);
    test_built_in_meshes_are_closed(&room);
    test_png_has_a_header_and_an_end(&room);
    close_studio(&room);
    return EXIT_SUCCESS;
}
