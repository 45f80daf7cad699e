#include "xr/vulkan_models.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

typedef struct builder {
    rw_buffer vertices, indices;
    uint32_t vertex_count, index_count;
} builder;

static void add_vertex(builder *made, rw_vulkan_vertex vertex) {
    rw_buffer_add(&made->vertices, &vertex, sizeof vertex);
    made->vertex_count++;
}

static void add_triangle(builder *made, uint32_t first, uint32_t second, uint32_t third) {
    const uint32_t corners[] = {first, second, third};
    rw_buffer_add(&made->indices, corners, sizeof corners);
    made->index_count += 3;
}

static void add_smooth_mesh(builder *made, const rw_mesh *mesh) {
    uint32_t first = made->vertex_count;
    for (int i = 0; i < mesh->vertex_count; i++) {
        add_vertex(made, (rw_vulkan_vertex){mesh->vertices[i], 0.0f, mesh->normals[i]});
    }
    for (int triangle = 0; triangle < mesh->triangle_count; triangle++) {
        const uint32_t *corners = &mesh->indices[3 * (size_t)triangle];
        add_triangle(made, first + corners[0], first + corners[1], first + corners[2]);
    }
}

static void add_flat_mesh(builder *made, const rw_mesh *mesh) {
    for (int triangle = 0; triangle < mesh->triangle_count; triangle++) {
        rw_vec3 corners[3];
        for (int i = 0; i < 3; i++) {
            corners[i] = mesh->vertices[mesh->indices[3 * triangle + i]];
        }
        rw_vec3 normal = rw_cross(rw_sub(corners[1], corners[0]), rw_sub(corners[2], corners[0]));
        normal = rw_normalize_or(normal, rw_unit_axis(2));
        add_triangle(made, made->vertex_count, made->vertex_count + 1, made->vertex_count + 2);
        for (int i = 0; i < 3; i++) {
            add_vertex(made, (rw_vulkan_vertex){corners[i], 0.0f, normal});
        }
    }
}

// Sweeps a vertex of the XZ plane about Z. If `joins`, a band goes down to the ring before it.
static void add_ring(builder *made, uint32_t segments, rw_vulkan_vertex profile, bool joins) {
    uint32_t ring = made->vertex_count, below = ring - segments;
    for (uint32_t i = 0; i < segments; i++) {
        float angle = 2.0f * RW_PI * (float)i / (float)segments, x = cosf(angle), y = sinf(angle);
        rw_vec3 position = profile.position, normal = profile.normal;
        add_vertex(made, (rw_vulkan_vertex){{position.x * x, position.x * y, position.z},
                                            profile.end,
                                            {normal.x * x, normal.x * y, normal.z}});
        uint32_t next = (i + 1) % segments;
        if (joins) {
            add_triangle(made, below + i, below + next, ring + next);
            add_triangle(made, below + i, ring + next, ring + i);
        }
    }
}

// A capsule has its equator twice, once on each cap.
static void add_ball(builder *made, uint32_t segments, bool is_capsule) {
    int quarter = (int)segments / 4;
    for (int row = -quarter; row <= quarter; row++) {
        float latitude = 0.5f * RW_PI * (float)row / (float)quarter;
        rw_vec3 point = {abs(row) == quarter ? 0.0f : cosf(latitude), 0.0f, sinf(latitude)};
        float end = !is_capsule ? 0.0f : row > 0 ? 1.0f : -1.0f;
        add_ring(made, segments, (rw_vulkan_vertex){point, end, point}, row > -quarter);
        if (is_capsule && row == 0) {
            add_ring(made, segments, (rw_vulkan_vertex){point, 1.0f, point}, true);
        }
    }
}

static void add_cylinder(builder *made, uint32_t segments) {
    static const rw_vulkan_vertex profile[] = {
        {{0, 0, -1}, 0, {0, 0, -1}}, {{1, 0, -1}, 0, {0, 0, -1}}, {{1, 0, -1}, 0, {1, 0, 0}},
        {{1, 0, 1}, 0, {1, 0, 0}},   {{1, 0, 1}, 0, {0, 0, 1}},   {{0, 0, 1}, 0, {0, 0, 1}}};
    for (int i = 0; i < RW_COUNT_OF(profile); i++) {
        add_ring(made, segments, profile[i], i % 2 == 1);
    }
}

static void add_model(builder *made, const rw_assets *assets, int model) {
    if (model < RW_MESH_BUILTIN_COUNT) {
        const rw_mesh *mesh = rw_assets_builtin(assets, (rw_builtin_mesh)model);
        (mesh->normals != NULL ? add_smooth_mesh : add_flat_mesh)(made, mesh);
        return;
    }
    int round = model - RW_MESH_BUILTIN_COUNT, kind = RW_SHAPE_SPHERE + round / RW_DETAIL_COUNT;
    uint32_t segments = (uint32_t)RW_FEWEST_SEGMENTS << round % RW_DETAIL_COUNT;
    if (kind == RW_SHAPE_CYLINDER) {
        add_cylinder(made, segments);
    } else {
        add_ball(made, segments, kind == RW_SHAPE_CAPSULE);
    }
}

static bool build(builder *made, rw_vulkan_model models[RW_MODEL_COUNT], rw_error *error) {
    rw_assets *assets = rw_assets_create(error);
    if (assets == NULL) {
        return false;
    }
    for (int model = 0; model < RW_MODEL_COUNT; model++) {
        uint32_t first = made->index_count;
        add_model(made, assets, model);
        models[model] = (rw_vulkan_model){first, made->index_count - first};
    }
    rw_assets_release(assets);
    return (!made->vertices.failed && !made->indices.failed) || rw_fail_memory(error);
}

static bool upload(const rw_vulkan_device *on, rw_vulkan_commands *commands, const builder *made,
                   rw_vulkan_buffer *staging, rw_vulkan_buffer *buffer, rw_error *error) {
    size_t size = made->vertices.size + made->indices.size;
    VkBufferUsageFlags usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                               VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT;
    if (!rw_vulkan_reserve(on, staging, size, VK_BUFFER_USAGE_TRANSFER_SRC_BIT, true, error) ||
        !rw_vulkan_reserve(on, buffer, size, usage, false, error)) {
        return false;
    }
    memcpy(staging->mapped, made->vertices.bytes, made->vertices.size);
    memcpy((char *)staging->mapped + made->vertices.size, made->indices.bytes, made->indices.size);
    return rw_vulkan_copy_vertices(on, commands, staging, buffer, (VkBufferCopy){.size = size},
                                   error);
}

bool rw_vulkan_upload_models(const rw_vulkan_device *on, rw_vulkan_commands *commands,
                             rw_vulkan_models *models, rw_error *error) {
    builder made = {0};
    rw_vulkan_buffer staging = {0};
    bool uploaded = build(&made, models->items, error) &&
                    upload(on, commands, &made, &staging, &models->buffer, error);
    models->index_offset = made.vertices.size;
    rw_vulkan_buffer_destroy(on, &staging);
    free(made.vertices.bytes);
    free(made.indices.bytes);
    return uploaded;
}
