#include "xr/vulkan_meshes.h"

#include <stdlib.h>

#include "base/memory.h"

#define INDICES_IN_A_CORNER ((uint32_t)(sizeof(rw_vulkan_corner) / sizeof(uint32_t)))

// Places among the indices are counted in 32 bits.
#define MOST_CORNERS (UINT32_MAX / INDICES_IN_A_CORNER)

static int compare_digests(const void *first, const void *second) {
    uint64_t a = ((const rw_vulkan_mesh *)first)->digest,
             b = ((const rw_vulkan_mesh *)second)->digest;
    return (a > b) - (a < b);
}

const rw_vulkan_mesh *rw_vulkan_find_mesh(const rw_vulkan_meshes *meshes, const rw_mesh *mesh) {
    const rw_vulkan_mesh key = {.digest = mesh->digest};
    return meshes->count > 0
               ? bsearch(&key, meshes->items, (size_t)meshes->count, sizeof key, compare_digests)
               : NULL;
}

static rw_vulkan_mesh placed_at(const rw_mesh *mesh, size_t first) {
    uint32_t corners = 3U * (uint32_t)mesh->triangle_count;
    return mesh->colors != NULL ? (rw_vulkan_mesh){mesh->digest, (uint32_t)first, corners, 0}
                                : (rw_vulkan_mesh){mesh->digest, (uint32_t)first,
                                                   (uint32_t)mesh->vertex_count, corners};
}

// Gives each that is new a place after the rest.
static bool place_new(const rw_stock *stock, rw_vulkan_meshes *meshes, rw_error *error) {
    rw_vulkan_mesh *items = rw_reserve(meshes->items, &meshes->capacity,
                                       meshes->count + stock->mesh_count, sizeof *items, error);
    if (items == NULL) {
        return false;
    }
    meshes->items = items;
    for (int i = 0; i < stock->mesh_count; i++) {
        const rw_mesh *mesh = stock->meshes[i];
        if (rw_vulkan_find_mesh(meshes, mesh) != NULL) {
            continue;
        }
        int place = meshes->count++;
        for (; place > 0 && items[place - 1].digest > mesh->digest; place--) {
            items[place] = items[place - 1];
        }
        items[place] = placed_at(mesh, meshes->used);
        meshes->used +=
            items[place].corner_count + items[place].index_count / INDICES_IN_A_CORNER + 1;
    }
    return meshes->used < MOST_CORNERS || rw_fail_memory(error);
}

static rw_vulkan_corner corner_at(const rw_mesh *mesh, uint32_t vertex) {
    rw_vulkan_corner corner = {.position = mesh->vertices[vertex]};
    for (int axis = 0; mesh->normals != NULL && axis < 3; axis++) {
        corner.normal[axis] = (int8_t)lroundf(INT8_MAX * rw_component(mesh->normals[vertex], axis));
    }
    if (mesh->uvs != NULL) {
        corner.uv = mesh->uvs[vertex];
    }
    if (mesh->influences != NULL) {
        corner.influence = mesh->influences[vertex];
    }
    return corner;
}

static void write_mesh(const rw_mesh *mesh, const rw_vulkan_mesh *placed,
                       rw_vulkan_corner *corners) {
    for (uint32_t i = 0; i < placed->corner_count; i++) {
        rw_vulkan_corner corner = corner_at(mesh, mesh->colors != NULL ? mesh->indices[i] : i);
        if (mesh->colors != NULL) {
            corner.color = mesh->colors[i / 3];
            corner.is_colored = UINT8_MAX;
        }
        corners[i] = corner;
    }
    memcpy(corners + placed->corner_count, mesh->indices, placed->index_count * sizeof(uint32_t));
}

// Of those whose places are from `first` on.
static bool copy_from(const rw_vulkan_device *on, rw_vulkan_commands *commands,
                      const rw_stock *stock, const rw_vulkan_meshes *meshes, size_t first,
                      rw_error *error) {
    const size_t each = sizeof(rw_vulkan_corner);
    const VkBufferCopy region = {0, first * each, (meshes->used - first) * each};
    rw_vulkan_buffer staging = {0};
    bool copied =
        rw_vulkan_reserve(on, &staging, region.size, VK_BUFFER_USAGE_TRANSFER_SRC_BIT, true, error);
    for (int i = 0; i < stock->mesh_count && copied; i++) {
        const rw_vulkan_mesh *placed = rw_vulkan_find_mesh(meshes, stock->meshes[i]);
        if (placed->first >= first) {
            write_mesh(stock->meshes[i], placed,
                       (rw_vulkan_corner *)staging.mapped + (placed->first - first));
        }
    }
    copied =
        copied && rw_vulkan_copy_vertices(on, commands, &staging, &meshes->buffer, region, error);
    rw_vulkan_buffer_destroy(on, &staging);
    return copied;
}

static void forget_all(rw_vulkan_meshes *meshes) {
    meshes->count = 0;
    meshes->used = 0;
}

bool rw_vulkan_upload_meshes(const rw_vulkan_device *on, rw_vulkan_commands *commands,
                             const rw_stock *stock, rw_vulkan_meshes *meshes, rw_error *error) {
    size_t first = meshes->used;
    bool is_placed = place_new(stock, meshes, error);
    if (!is_placed || meshes->used * sizeof(rw_vulkan_corner) > meshes->buffer.size) {
        first = 0;
        forget_all(meshes);
        is_placed =
            place_new(stock, meshes, error) &&
            rw_vulkan_reserve(on, &meshes->buffer,
                              (meshes->used + meshes->used / 4) * sizeof(rw_vulkan_corner),
                              VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
                                  VK_BUFFER_USAGE_INDEX_BUFFER_BIT,
                              false, error);
    }
    if (!is_placed || !copy_from(on, commands, stock, meshes, first, error)) {
        forget_all(meshes);
        return false;
    }
    return true;
}

void rw_vulkan_draw_mesh(VkCommandBuffer commands, const rw_vulkan_mesh *mesh, uint32_t instance) {
    if (mesh->index_count == 0) {
        vkCmdDraw(commands, mesh->corner_count, 1, mesh->first, instance);
    } else {
        vkCmdDrawIndexed(commands, mesh->index_count, 1,
                         (mesh->first + mesh->corner_count) * INDICES_IN_A_CORNER,
                         (int32_t)mesh->first, instance);
    }
}

void rw_vulkan_meshes_destroy(const rw_vulkan_device *on, rw_vulkan_meshes *meshes) {
    rw_vulkan_buffer_destroy(on, &meshes->buffer);
    free(meshes->items);
}
