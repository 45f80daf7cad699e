#include "xr/vulkan_meshes.h"

#include <stdlib.h>

#include "base/memory.h"

// Corners are counted in 32 bits.
#define MOST_CORNERS (1U << 30U)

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

// Gives each that is new a place after the rest.
static bool place_new(const rw_mesh_list *list, rw_vulkan_meshes *meshes, rw_error *error) {
    rw_vulkan_mesh *items = rw_reserve(meshes->items, &meshes->capacity,
                                       meshes->count + list->count, sizeof *items, error);
    if (items == NULL) {
        return false;
    }
    meshes->items = items;
    for (int i = 0; i < list->count; i++) {
        const rw_mesh *mesh = list->items[i];
        if (rw_vulkan_find_mesh(meshes, mesh) != NULL) {
            continue;
        }
        int place = meshes->count++;
        for (; place > 0 && items[place - 1].digest > mesh->digest; place--) {
            items[place] = items[place - 1];
        }
        items[place] = (rw_vulkan_mesh){mesh->digest, (uint32_t)meshes->used,
                                        3U * (uint32_t)mesh->triangle_count};
        meshes->used += items[place].count;
    }
    return meshes->used < MOST_CORNERS || rw_fail_memory(error);
}

static void write_corners(const rw_mesh *mesh, rw_vulkan_corner *corners) {
    for (int i = 0; i < 3 * mesh->triangle_count; i++) {
        corners[i] = (rw_vulkan_corner){.position = mesh->vertices[mesh->indices[i]]};
        if (mesh->colors != NULL) {
            corners[i].color = mesh->colors[i / 3];
            corners[i].is_colored = UINT8_MAX;
        }
    }
}

// Of those whose places are from `first` on.
static bool copy_from(const rw_vulkan_device *on, rw_vulkan_commands *commands,
                      const rw_mesh_list *list, const rw_vulkan_meshes *meshes, size_t first,
                      rw_error *error) {
    const size_t each = sizeof(rw_vulkan_corner);
    const VkBufferCopy region = {0, first * each, (meshes->used - first) * each};
    rw_vulkan_buffer staging = {0};
    bool copied =
        rw_vulkan_reserve(on, &staging, region.size, VK_BUFFER_USAGE_TRANSFER_SRC_BIT, true, error);
    for (int i = 0; i < list->count && copied; i++) {
        const rw_vulkan_mesh *placed = rw_vulkan_find_mesh(meshes, list->items[i]);
        if (placed->first >= first) {
            write_corners(list->items[i],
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
                             const rw_mesh_list *list, rw_vulkan_meshes *meshes, rw_error *error) {
    size_t first = meshes->used;
    bool is_placed = place_new(list, meshes, error);
    if (!is_placed || meshes->used * sizeof(rw_vulkan_corner) > meshes->buffer.size) {
        first = 0;
        forget_all(meshes);
        is_placed =
            place_new(list, meshes, error) &&
            rw_vulkan_reserve(
                on, &meshes->buffer, (meshes->used + meshes->used / 4) * sizeof(rw_vulkan_corner),
                VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT, false, error);
    }
    if (!is_placed || !copy_from(on, commands, list, meshes, first, error)) {
        forget_all(meshes);
        return false;
    }
    return true;
}

void rw_vulkan_meshes_destroy(const rw_vulkan_device *on, rw_vulkan_meshes *meshes) {
    rw_vulkan_buffer_destroy(on, &meshes->buffer);
    free(meshes->items);
}
