// Skins, and every style of frame on scenes that are meant to be awkward.
#include "render_studio.h"

enum {
    BONES = 3,
    VERTICES = 60,
    TRIANGLES = VERTICES / 3
};

typedef struct rag {
    rw_vec3 vertices[VERTICES], normals[VERTICES];
    rw_uv uvs[VERTICES];
    rw_influence influences[VERTICES];
    uint32_t indices[VERTICES];
    uint8_t parts[TRIANGLES];
    rw_mesh mesh;
} rag;

// Loose triangles, which follow the list's first bones.
static rw_draw_item *add_rag(studio *room, rag *skin) {
    for (int i = 0; i < VERTICES; i++) {
        uint8_t weight = (uint8_t)uniform(room, 128.0f, 255.0f);
        skin->vertices[i] = any_point(room, 0.5f);
        skin->normals[i] = rw_normalize_or(any_point(room, 1.0f), rw_unit_axis(2));
        skin->uvs[i] = (rw_uv){uniform(room, -3.0f, 3.0f), any_size(room, 1e-3f, 1e9f)};
        skin->influences[i] = (rw_influence){{(uint8_t)(i % BONES), (uint8_t)((i + 1) % BONES)},
                                             {weight, (uint8_t)(RW_FULL_WEIGHT - weight)}};
        skin->indices[i] = (uint32_t)i;
        skin->parts[i / 3] = (uint8_t)(1 + i / 3);
    }
    skin->mesh = (rw_mesh){skin->vertices,
                           skin->indices,
                           VERTICES,
                           TRIANGLES,
                           .normals = skin->normals,
                           .uvs = skin->uvs,
                           .influences = skin->influences,
                           .parts = skin->parts,
                           .bone_count = BONES};
    rw_error error;
    rw_pose *bones = rw_draw_list_add_bones(&room->list, BONES, &error);
    REQUIRE(bones != NULL);
    for (int i = 0; i < BONES; i++) {
        bones[i].position = any_point(room, 0.3f);
        bones[i].rotation = any_rotation(room);
    }
    rw_draw_item *item = add_shape(room, rw_box(rw_v3(0, 0, 0), rw_v3(2.0f, 2.0f, 2.0f)));
    item->mesh = &skin->mesh;
    item->skin_scale = 1.3f;
    return item;
}

// The mean of where each bone alone would put it, which is not how the core works it out.
static rw_vec3 posed_vertex(const studio *room, const rag *skin, int index) {
    rw_vec3 sum = {0};
    for (int i = 0; i < 2; i++) {
        rw_pose bone = room->list.bones[skin->influences[index].bones[i]];
        sum = rw_add_scaled(sum, rw_transform(bone, rw_scale(skin->vertices[index], 1.3f)),
                            (float)skin->influences[index].weights[i] / RW_FULL_WEIGHT);
    }
    return sum;
}

static void each_pixel_of_a_skin_lies_on_the_posed_triangle_that_its_part_names(studio *room) {
    rag skin;
    rw_draw_list_clear(&room->list);
    add_rag(room, &skin);
    rw_view view = look(rw_v3(1.5f, 0.4f, 0.3f), rw_v3(0, 0, 0), 61, 47);
    take_picture(room, &view);
    REQUIRE(room->frame.parts != NULL && count_pixels(room, &view, 1) > 200);
    float pixel = 2.0f * tanf(0.5f * view.fov) / (float)view.height;
    for (int i = 0; i < view.width * view.height; i++) {
        REQUIRE((room->frame.parts[i] >= 0) == (room->frame.ids[i] == 1));
        if (room->frame.ids[i] == 1) {
            int column = i % view.width - view.width / 2, row = i / view.width - view.height / 2,
                first = 3 * room->frame.parts[i];
            rw_vec3 at = rw_transform(
                view.pose, rw_scale(rw_v3((float)column * pixel, (float)row * pixel, 1.0f),
                                    room->frame.depth[i]));
            rw_triangle posed = {{posed_vertex(room, &skin, first),
                                  posed_vertex(room, &skin, first + 1),
                                  posed_vertex(room, &skin, first + 2)}};
            REQUIRE(rw_distance(at, rw_triangle_nearest(&posed, at)) < 1e-3f);
        }
    }
}

static void clutter(studio *room, int count) {
    for (int i = 0; i < count; i++) {
        float radius = any_size(room, 1e-3f, 3.0f);
        rw_pose pose = rw_pose_at(any_point(room, 2.0f));
        pose.rotation = any_rotation(room);
        rw_vec3 half = rw_v3(radius, radius, radius * any_size(room, 1.0f, 9.0f));
        half.x = i == 7 ? NAN : i == 8 ? 0.0f : half.x;
        rw_draw_item *item = add_shape(room, rw_primitive(i % RW_PRIMITIVE_COUNT, half, pose));
        item->mesh = i % 5 == 4 ? rw_assets_builtin(room->assets, RW_MESH_RING) : NULL;
        item->texture = i % 3 != 0 ? rw_assets_finish(room->assets, RW_FINISH_PLANKS) : NULL;
        item->texture_size = any_size(room, 1e-6f, 1e3f);
        item->tint = item->color;
        item->sheen = (unsigned)(i / 2) % 4U;
    }
}

// Taking a picture requires that the paths agree; sanitizers watch for the rest.
static void styles_leave_the_geometry_alone(studio *room, int round) {
    static const rw_lighting lighting = {{0.5f, 0.5f, 0.5f},
                                         {1.0f, 1.0f, 1.0f},
                                         {0.0f, 0.6f, 0.8f},
                                         0.1f,
                                         2.0f,
                                         {0.5f, 0.5f, 0.5f},
                                         .lamp_count = 1,
                                         .lamps = {{.light = {1.0f, 1.0f, 1.0f}}}};
    rag skin;
    rw_draw_list_clear(&room->list);
    clutter(room, 3 * round);
    if (round > 0) {
        add_rag(room, &skin)->texture = rw_assets_finish(room->assets, RW_FINISH_TILE);
    }
    rw_view view = look(any_point(room, 4.0f), rw_v3(0, 0, 0), 1 + 3 * round, 1 + 2 * round);
    size_t count = (size_t)view.width * (size_t)view.height;
    room->style = (rw_style){0};
    take_picture(room, &view);
    rw_frame plain = render_on(room, &view, RW_SIMD_PORTABLE);
    for (int quality = 0; quality < RW_QUALITY_COUNT; quality++) {
        room->style = (rw_style){(rw_quality)quality, &lighting, {(uint64_t)round, 1.0f, 1.0f}};
        take_picture(room, &view);
        REQUIRE(memcmp((const void *)plain.depth, room->frame.depth, count * sizeof(float)) == 0);
        REQUIRE(plain.parts != NULL && room->frame.parts != NULL);
        REQUIRE(memcmp(plain.parts, room->frame.parts, count) == 0);
    }
    free_frame(plain);
}

int main(void) {
    studio room = open_studio();
    room.wants_extras = true;
    for (int round = 0; round < 9; round++) {
        room.style = (rw_style){0};
        each_pixel_of_a_skin_lies_on_the_posed_triangle_that_its_part_names(&room);
        styles_leave_the_geometry_alone(&room, round);
    }
    close_studio(&room);
    return 0;
}
