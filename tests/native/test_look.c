// The geometry of the built-in look: it is sound, and lies where the simulation has the body.
#include "assets/skin.h"
#include "replicant/look.h"
#include "require.h"
#include "world/edit.h"

#define MOST_VERTICES 4096

// The cubic metres that triangles enclose, and the sum of their areas as vectors.
typedef struct tally {
    double volume;
    rw_vec3 opening;
} tally;

// Each triangle must also face the way that its corners' normals do, but for a few in creases.
static void add_up(const rw_mesh *mesh, tally *sum) {
    float area = 0.0f, astray = 0.0f;
    for (int i = 0; i < mesh->triangle_count; i++) {
        rw_triangle triangle = rw_mesh_triangle(mesh, i);
        rw_vec3 cross = rw_triangle_cross(&triangle), normal = {0};
        for (int corner = 0; corner < 3; corner++) {
            normal = rw_add(normal, mesh->normals[mesh->indices[3 * i + corner]]);
        }
        area += rw_length(cross);
        astray += rw_dot(normal, cross) < 0.0f ? rw_length(cross) : 0.0f;
        sum->volume += rw_dot(triangle.corners[0], cross) / 6.0;
        sum->opening = rw_add_scaled(sum->opening, cross, 0.5f);
    }
    REQUIRE(astray < 0.05f * area);
}

static void test_smooth_meshes_are_closed_and_fit_their_cube(const rw_assets *assets) {
    for (int which = RW_MESH_TYRE; which < RW_MESH_BUILTIN_COUNT; which++) {
        const rw_mesh *mesh = rw_assets_builtin(assets, (rw_builtin_mesh)which);
        rw_vec3 reach = rw_max_each(mesh->bounds.high, rw_negate(mesh->bounds.low));
        REQUIRE(rw_max(reach.x, rw_max(reach.y, reach.z)) < 1.0001f);
        REQUIRE(rw_min(reach.x, rw_min(reach.y, reach.z)) > 0.75f);
        tally sum = {0};
        add_up(mesh, &sum);
        REQUIRE(sum.volume > 0.0 && rw_length(sum.opening) < 1e-4f);
    }
}

// How much a line of texels differs from the one before it, round the edge for the first.
static int step_at(const rw_texture *texture, int line, bool is_row) {
    int width = 1 << texture->width_bits, height = 1 << texture->height_bits, sum = 0;
    for (int i = 0; i < (is_row ? width : height); i++) {
        int x = is_row ? i : line, y = is_row ? line : i;
        int before =
            is_row ? (y + height - 1) % height * width + x : y * width + (x + width - 1) % width;
        sum += abs((int)(texture->texels[y * width + x] & 255U) -
                   (int)(texture->texels[before] & 255U));
    }
    return sum;
}

static void test_finishes_repeat_without_a_seam(const rw_assets *assets) {
    for (int i = 0; i < 2 * (RW_FINISH_COUNT - 1); i++) {
        const rw_texture *texture = rw_assets_finish(assets, (rw_finish)(1 + i / 2));
        bool is_row = i % 2 != 0;
        int greatest = 0;
        for (int line = 1; line < 1 << (is_row ? texture->height_bits : texture->width_bits);
             line++) {
            int step = step_at(texture, line, is_row);
            greatest = step > greatest ? step : greatest;
        }
        REQUIRE(greatest > 0 && step_at(texture, 0, is_row) <= greatest + greatest / 10);
    }
}

// Without them a finish looks the same, but takes half as long again to sample.
static void test_finishes_have_shades(const rw_assets *assets) {
    for (int finish = 1; finish < RW_FINISH_COUNT; finish++) {
        REQUIRE(rw_assets_finish(assets, (rw_finish)finish)->shades != NULL);
    }
}

// From the nearest of the capsules that the person feels with.
static float distance_outside(const rw_replicant *person, rw_vec3 point) {
    float least = INFINITY;
    for (int part = 0; part < RW_PERSON_PART_COUNT; part++) {
        const rw_shape *capsule = &person->shapes[part];
        rw_vec3 local = rw_untransform(capsule->pose, point);
        local.z = rw_max(fabsf(local.z) - (capsule->half.z - capsule->half.x), 0.0f);
        least = rw_min(least, rw_length(local) - capsule->half.x);
    }
    return least;
}

// Returns the furthest that it is outside them. Fingers touch nothing, so they do not count.
static float check_skin(const rw_replicant *person, const rw_draw_list *list,
                        const rw_draw_item *item) {
    static rw_vec3 posed[MOST_VERTICES], normals[MOST_VERTICES];
    const rw_mesh *skin = item->mesh;
    REQUIRE(skin->vertex_count <= MOST_VERTICES);
    rw_bounds bounds =
        rw_skin_pose(skin, item->skin_scale, list->bones + item->first_bone, posed, normals);
    rw_bounds box = rw_shape_bounds(&item->shape);
    REQUIRE(rw_distance(rw_min_each(bounds.low, box.low), box.low) == 0.0f);
    REQUIRE(rw_distance(rw_max_each(bounds.high, box.high), box.high) == 0.0f);
    float furthest = 0.0f;
    for (int i = 0; i < skin->triangle_count; i++) {
        int part = skin->parts[i] - 1;
        REQUIRE(part >= 0 && part < RW_PERSON_PART_COUNT);
        if (part != rw_part_of(RW_LEFT, RW_HAND) && part != rw_part_of(RW_RIGHT, RW_HAND)) {
            furthest = rw_max(furthest, distance_outside(person, posed[skin->indices[3 * i]]));
        }
    }
    return furthest;
}

static float check_person(rw_assets *assets, rw_physique_def physique) {
    rw_error error;
    rw_world *world = rw_world_create(assets, 0.01f, &error);
    rw_edit edit = {RW_EDIT_ADD_REPLICANT, .byte_count = 2, .replicant = {physique}};
    REQUIRE(world != NULL && rw_world_apply(world, &edit, "\0", &error) != 0);
    const rw_replicant *person = world->crowd.items[0];
    rw_draw_list list = {.detail = RW_DETAIL_HIGH};
    REQUIRE(rw_replicant_draw(person, assets, false, &list, &error) && list.count <= list.capacity);
    float furthest = 0.0f;
    tally sum = {0};
    for (int i = 0; i < list.count && list.items[i].skin_scale > 0.0f; i++) {
        furthest = rw_max(furthest, check_skin(person, &list, &list.items[i]));
        add_up(list.items[i].mesh, &sum);
    }
    // Bodies are about as dense as water, and these are clothed and overlap at their hems.
    REQUIRE(sum.volume > 0.06 && sum.volume < 0.11);

    furthest /= person->physique.scale;
    rw_draw_list_free(&list);
    rw_world_destroy(world);
    return furthest;
}

static void test_everyone_is_drawn_near_what_they_feel_with(rw_assets *assets) {
    for (int i = 0; i < 2 * RW_BUILD_COUNT * RW_FIGURE_COUNT; i++) {
        rw_physique_def physique = {
            .has_wheels = i % 2,
            .height = 1.0f + 0.08f * (float)i,
            .max_speed = 2.0f,
            .ability = {INFINITY, INFINITY, {1, 1}},
            .chair = {0.65f, 1.04f, 0.3f, 0.48f, 90.0f, 40.0f, 60.0f},
            .appearance = {i / 4, i / 2 % 2, i % RW_HAIR_STYLE_COUNT, i % 3 == 0}};
        REQUIRE(check_person(assets, physique) < 0.065f);
    }
}

int main(void) {
    rw_error error;
    rw_assets *assets = rw_assets_create(&error);
    REQUIRE(assets != NULL);
    test_smooth_meshes_are_closed_and_fit_their_cube(assets);
    test_finishes_repeat_without_a_seam(assets);
    test_finishes_have_shades(assets);
    test_everyone_is_drawn_near_what_they_feel_with(assets);
    rw_assets_release(assets);
    return 0;
}
