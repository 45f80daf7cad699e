// The renderer against an independent ray caster, on seeded random scenes.
#include "render_reference.h"
#include "render_studio.h"

#define DEPTH_BOUND 1e-3

// The box and the ring follow the shapes' own kinds. The finer meshes would only take longer.
#define KIND_COUNT (RW_PRIMITIVE_COUNT + RW_MESH_RING + 1)

typedef struct score {
    long covered, different;
    double worst_distance;
} score;

static void compare_pixel(const studio *room, const rw_view *view, int column, int row,
                          score *total) {
    ray line = pixel_ray(view, column, row);
    sighting truth = cast(view, &room->list, line);
    rw_id id = room->frame.ids[row * view->width + column];
    double depth = room->frame.depth[row * view->width + column];
    total->covered += truth.id != 0;
    // Where two shapes cross, either may win within the renderer's tolerance. On one surface the
    // bound is looser, because a grazing ray magnifies a tiny distance from it.
    total->different += fabs(depth - truth.depth) > (id == truth.id ? 1e-3 : 1e-5) * depth;
    REQUIRE(id >= 0 && id <= room->list.count && (id == 0) == (depth == 0.0));
    if (id != 0) {
        double distance = surface_distance(&room->list.items[id - 1], line, depth);
        REQUIRE(distance < DEPTH_BOUND);
        total->worst_distance = fmax(total->worst_distance, distance);
    }
}

static void compare(studio *room, const rw_view *view, score *total) {
    take_picture(room, view);
    for (int row = 0; row < view->height; row++) {
        for (int column = 0; column < view->width; column++) {
            compare_pixel(room, view, column, row, total);
        }
    }
}

// Adds a shape or mesh with each half extent between two sizes.
static rw_draw_item *add_any(studio *room, int kind, rw_vec3 centre, float low, float high) {
    rw_vec3 half;
    half.x = any_size(room, low, high);
    half.y = any_size(room, low, high);
    half.z = any_size(room, low, high);
    if (kind == RW_SHAPE_CAPSULE) {
        half = rw_v3(rw_min(half.x, half.z), rw_min(half.x, half.z), rw_max(half.x, half.z));
    }
    rw_draw_item *item =
        add_shape(room, (rw_shape){kind, half, .pose = {centre, any_rotation(room)}});
    if (kind >= RW_PRIMITIVE_COUNT) {
        item->shape.kind = RW_SHAPE_BOX;
        item->mesh = rw_assets_builtin(room->assets, (rw_builtin_mesh)(kind - RW_PRIMITIVE_COUNT));
    }
    return item;
}

static rw_view any_view(studio *room, rw_vec3 position) {
    rw_view view = {{position, any_rotation(room)}, .near = 0.02f, .far = 200.0f};
    view.width = (int)uniform(room, 20.0f, 60.0f);
    view.height = (int)uniform(room, 20.0f, 60.0f);
    view.fov = uniform(room, 0.4f, 2.4f);
    return view;
}

static rw_view clutter_around(studio *room, rw_vec3 centre) {
    for (int i = 0; i < 45; i++) {
        add_any(room, i % KIND_COUNT, rw_add(centre, any_point(room, 3.0f)), 0.03f, 1.5f);
    }
    return any_view(room, centre);
}

static rw_view clutter(studio *room, int round) {
    (void)round;
    return clutter_around(room, rw_v3(0.0f, 0.0f, 0.0f));
}

static rw_view far_from_the_origin(studio *room, int round) {
    (void)round;
    return clutter_around(room, any_point(room, 20000.0f));
}

static rw_view cut_by_near_and_far(studio *room, int round) {
    rw_view view = clutter(room, round);
    view.near = uniform(room, 0.5f, 1.5f);
    view.far = uniform(room, 2.0f, 3.0f);
    return view;
}

// The camera is inside some shapes, and within the bounding boxes of others.
static rw_view around_the_camera(studio *room, int round) {
    for (int i = 0; i < 4; i++) {
        add_any(room, (round + i) % KIND_COUNT, any_point(room, 0.5f), 0.1f, 1.0f);
    }
    return any_view(room, rw_v3(0.0f, 0.0f, 0.0f));
}

static rw_view thin_and_distant(studio *room, int round) {
    rw_vec3 camera = rw_scale(rw_rotate(any_rotation(room), rw_unit_axis(0)), 25.0f);
    for (int i = 0; i < 12; i++) {
        add_any(room, (round + i) % KIND_COUNT, any_point(room, 0.1f), 0.001f, 0.2f);
    }
    rw_view view = look(camera, rw_v3(0.0f, 0.0f, 0.0f), 48, 48);
    view.fov = 0.01f;
    return view;
}

// The camera is a hand's breadth above a surface that is hundreds of metres across.
static rw_view huge(studio *room, int round) {
    rw_shape shape =
        add_any(room, round % (KIND_COUNT - 1), any_point(room, 1.0f), 50.0f, 300.0f)->shape;
    rw_vec3 above = rw_v3(shape.half.x + 0.1f, 0.0f, 0.0f);
    return any_view(room, rw_transform(shape.pose, above));
}

static rw_view grazing_floor(studio *room, int round) {
    rw_draw_item *floor = add_shape(room, rw_box(rw_v3(0, 0, -0.1f), rw_v3(50.0f, 50.0f, 0.1f)));
    floor->shape.pose.rotation = rw_quat_from_heading(uniform(room, -3.0f, 3.0f));
    floor->mesh = round % 2 == 0 ? NULL : rw_assets_builtin(room->assets, RW_MESH_BOX);
    rw_vec3 camera = any_point(room, 30.0f);
    camera.z = any_size(room, 0.01f, 1.5f);
    rw_view view = look(camera, rw_v3(0.0f, 0.0f, 0.0f), 31, 63);
    view.fov = any_size(room, 0.01f, 1.5f);
    return view;
}

// Rays run exactly along axes and faces, where formulas tend to divide zero by zero.
static rw_view aligned(studio *room, int round) {
    rw_vec3 axis = rw_scale(rw_unit_axis(round / KIND_COUNT % 3), round % 5 < 3 ? 2.0f : -2.0f);
    rw_draw_item *item = add_any(room, round % KIND_COUNT, rw_v3(0, 0, 0), 0.3f, 1.0f);
    item->shape.pose.rotation = rw_quat_identity();
    return look(axis, rw_v3(0.0f, 0.0f, 0.0f), 33, 33);
}

static void check(studio *room, const char *name, rw_view (*build)(studio *, int), int rounds) {
    score total = {0};
    for (int round = 0; round < rounds; round++) {
        room->list.count = 0;
        rw_view view = build(room, round);
        compare(room, &view, &total);
    }
    printf("%-20s %7ld pixels, %3ld differ, at most %.4f mm from the surface\n", name,
           total.covered, total.different, 1e3 * total.worst_distance);
    REQUIRE(total.covered > 3000);
    REQUIRE(total.different * 2000 < total.covered);
}

static void check_every_small_size(studio *room) {
    static const int sides[] = {1, 2, 7, 8, 9, 17, 65};
    score total = {0};
    room->list.count = 0;
    rw_view view = clutter(room, 0);
    for (int i = 0; i < RW_COUNT_OF(sides); i++) {
        for (int j = 0; j < RW_COUNT_OF(sides); j++) {
            view.width = sides[i];
            view.height = sides[j];
            compare(room, &view, &total);
        }
    }
    view.width = 1;
    view.height = RW_MAX_IMAGE_SIDE;
    compare(room, &view, &total);
    view.width = RW_MAX_IMAGE_SIDE;
    view.height = 1;
    view.fov = 3e-4f;
    compare(room, &view, &total);
    REQUIRE(total.covered > 3000);
    REQUIRE(total.different * 2000 < total.covered);
}

int main(void) {
    studio room = open_studio();
    check(&room, "clutter", clutter, 40);
    check(&room, "far from the origin", far_from_the_origin, 15);
    check(&room, "cut by near and far", cut_by_near_and_far, 15);
    check(&room, "around the camera", around_the_camera, 90);
    check(&room, "thin and distant", thin_and_distant, 30);
    check(&room, "huge", huge, 100);
    check(&room, "grazing floor", grazing_floor, 60);
    check(&room, "aligned", aligned, 36);
    check_every_small_size(&room);
    close_studio(&room);
    return EXIT_SUCCESS;
}
