#include "xr/vulkan_texture.h"

static const rw_vulkan_use stale = {VK_IMAGE_LAYOUT_UNDEFINED,
                                    VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT, 0};
static const rw_vulkan_use written = {VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                                      VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT};
static const rw_vulkan_use copied = {VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                                     VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_READ_BIT};
static const rw_vulkan_use sampled = {VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL,
                                      VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT,
                                      VK_ACCESS_SHADER_READ_BIT};

bool rw_vulkan_texture_create(const rw_vulkan_device *on, VkDescriptorSetLayout layout,
                              rw_vulkan_texture *texture, rw_error *error) {
    VkSamplerCreateInfo sampler = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                   .magFilter = VK_FILTER_LINEAR,
                                   .minFilter = VK_FILTER_LINEAR,
                                   .mipmapMode = VK_SAMPLER_MIPMAP_MODE_LINEAR,
                                   .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                   .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                   .maxLod = VK_LOD_CLAMP_NONE};
    VkDescriptorPoolSize size = {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1};
    VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                       .maxSets = 1,
                                       .poolSizeCount = 1,
                                       .pPoolSizes = &size};
    const char *doing = "prepare the panel";
    if (!RW_VULKAN_MAKE(vkCreateSampler, on->device, &sampler, &texture->sampler, doing, error) ||
        !RW_VULKAN_MAKE(vkCreateDescriptorPool, on->device, &pool, &texture->pool, doing, error)) {
        return false;
    }
    VkDescriptorSetAllocateInfo set = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                       .descriptorPool = texture->pool,
                                       .descriptorSetCount = 1,
                                       .pSetLayouts = &layout};
    return rw_vulkan_check(vkAllocateDescriptorSets(on->device, &set, &texture->set), doing, error);
}

void rw_vulkan_texture_destroy(const rw_vulkan_device *on, rw_vulkan_texture *texture) {
    rw_vulkan_image_destroy(on, &texture->image);
    vkDestroyDescriptorPool(on->device, texture->pool, NULL);
    vkDestroySampler(on->device, texture->sampler, NULL);
}

// Down to where the shorter side is one pixel.
static int level_count(int width, int height) {
    int count = 1;
    while (width >> count > 0 && height >> count > 0) {
        count++;
    }
    return count;
}

bool rw_vulkan_texture_resize(const rw_vulkan_device *on, rw_vulkan_texture *texture, int width,
                              int height, rw_error *error) {
    rw_vulkan_image_destroy(on, &texture->image);
    texture->width = texture->height = 0;
    texture->is_filled = false;
    // Every device can filter and blit this format.
    rw_vulkan_image_def def = {VK_FORMAT_R8G8B8A8_SRGB,
                               VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                   VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                               width,
                               height,
                               level_count(width, height),
                               1};
    if (!rw_vulkan_image_create(on, &def, &texture->image, error)) {
        return false;
    }
    VkDescriptorImageInfo image = {texture->sampler, texture->image.view, sampled.layout};
    VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  .dstSet = texture->set,
                                  .descriptorCount = 1,
                                  .descriptorType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                                  .pImageInfo = &image};
    vkUpdateDescriptorSets(on->device, 1, &write, 0, NULL);
    texture->width = width;
    texture->height = height;
    return true;
}

static VkImageSubresourceLayers layer(int level) {
    return (VkImageSubresourceLayers){VK_IMAGE_ASPECT_COLOR_BIT, (uint32_t)level, 0, 1};
}

static VkOffset3D far_corner(const rw_vulkan_texture *texture, int level) {
    return (VkOffset3D){texture->width >> level, texture->height >> level, 1};
}

void rw_vulkan_texture_fill(const rw_vulkan_texture *texture, VkCommandBuffer commands,
                            VkBuffer pixels) {
    VkImage image = texture->image.image;
    VkBufferImageCopy copy = {
        .imageSubresource = layer(0),
        .imageExtent = {(uint32_t)texture->width, (uint32_t)texture->height, 1}};
    int count = level_count(texture->width, texture->height);
    for (int level = 0; level < count; level++) {
        rw_vulkan_barrier(commands, image, level, stale, written);
        if (level == 0) {
            vkCmdCopyBufferToImage(commands, pixels, image, written.layout, 1, &copy);
        } else {
            VkImageBlit halving = {layer(level - 1),
                                   {{0, 0, 0}, far_corner(texture, level - 1)},
                                   layer(level),
                                   {{0, 0, 0}, far_corner(texture, level)}};
            vkCmdBlitImage(commands, image, copied.layout, image, written.layout, 1, &halving,
                           VK_FILTER_LINEAR);
        }
        rw_vulkan_barrier(commands, image, level, written, copied);
    }
    for (int level = 0; level < count; level++) {
        rw_vulkan_barrier(commands, image, level, copied, sampled);
    }
}
