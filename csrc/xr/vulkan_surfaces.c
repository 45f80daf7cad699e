#include "xr/vulkan_surfaces.h"

#include <stdlib.h>

#include "base/memory.h"

bool rw_vulkan_surfaces_create(const rw_vulkan_device *on, rw_vulkan_commands *commands,
                               VkDescriptorSetLayout layout, rw_vulkan_surfaces *surfaces,
                               rw_error *error) {
    const rw_texture white = {&(uint32_t){UINT32_MAX}, .level_count = 1, .texel_count = 1};
    return rw_vulkan_sampling_create(on, layout, true, &surfaces->sampling, error) &&
           rw_vulkan_texture_upload(on, commands, surfaces->sampling, &white, &surfaces->blank,
                                    error);
}

void rw_vulkan_surfaces_destroy(const rw_vulkan_device *on, rw_vulkan_surfaces *surfaces) {
    for (int i = 0; i < surfaces->count; i++) {
        rw_vulkan_texture_destroy(on, &surfaces->items[i]);
    }
    free(surfaces->items);
    rw_vulkan_texture_destroy(on, &surfaces->blank);
    vkDestroySampler(on->device, surfaces->sampling.sampler, NULL);
}

const rw_vulkan_texture *rw_vulkan_find_surface(const rw_vulkan_surfaces *surfaces,
                                                const rw_texture *texture) {
    for (int i = 0; i < surfaces->count; i++) {
        if (surfaces->items[i].stamp == texture->key) {
            return &surfaces->items[i];
        }
    }
    return NULL;
}

static bool is_stocked(const rw_stock *stock, uint64_t key) {
    for (int i = 0; i < stock->texture_count; i++) {
        if (stock->textures[i]->key == key) {
            return true;
        }
    }
    return false;
}

static void drop_unwanted(const rw_vulkan_device *on, const rw_stock *stock,
                          rw_vulkan_surfaces *surfaces) {
    int kept = 0;
    for (int i = 0; i < surfaces->count; i++) {
        if (is_stocked(stock, surfaces->items[i].stamp)) {
            surfaces->items[kept++] = surfaces->items[i];
        } else {
            rw_vulkan_texture_destroy(on, &surfaces->items[i]);
        }
    }
    surfaces->count = kept;
}

bool rw_vulkan_upload_surfaces(const rw_vulkan_device *on, rw_vulkan_commands *commands,
                               const rw_stock *stock, rw_vulkan_surfaces *surfaces,
                               rw_error *error) {
    drop_unwanted(on, stock, surfaces);
    rw_vulkan_texture *items = rw_reserve(surfaces->items, &surfaces->capacity,
                                          stock->texture_count, sizeof *items, error);
    if (items == NULL) {
        return false;
    }
    surfaces->items = items;
    for (int i = 0; i < stock->texture_count; i++) {
        if (rw_vulkan_find_surface(surfaces, stock->textures[i]) != NULL) {
            continue;
        }
        rw_vulkan_texture made = {0};
        if (!rw_vulkan_texture_upload(on, commands, surfaces->sampling, stock->textures[i], &made,
                                      error)) {
            rw_vulkan_texture_destroy(on, &made);
            return false;
        }
        items[surfaces->count++] = made;
    }
    return true;
}
