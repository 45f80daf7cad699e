#include "xr/vulkan_texture.h"

#include "xr/vulkan_device.h"

// It keeps a floor sharp into the distance. A device that can do it at all can do this much.
#define ANISOTROPY 8.0f

static const rw_vulkan_use stale = {VK_IMAGE_LAYOUT_UNDEFINED,
                                    VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT, 0};
static const rw_vulkan_use written = {VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                                      VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT};
static const rw_vulkan_use copied = {VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                                     VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_READ_BIT};
static const rw_vulkan_use sampled = {VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL,
                                      VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT,
                                      VK_ACCESS_SHADER_READ_BIT};

bool rw_vulkan_sampling_create(const rw_vulkan_device *on, VkDescriptorSetLayout layout,
                               bool is_for_surfaces, rw_vulkan_sampling *sampling,
                               rw_error *error) {
    VkSamplerAddressMode beyond =
        is_for_surfaces ? VK_SAMPLER_ADDRESS_MODE_REPEAT : VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
    VkSamplerCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                .magFilter = VK_FILTER_LINEAR,
                                .minFilter = VK_FILTER_LINEAR,
                                .mipmapMode = VK_SAMPLER_MIPMAP_MODE_LINEAR,
                                .addressModeU = beyond,
                                .addressModeV = beyond,
                                .anisotropyEnable =
                                    rw_vulkan_features(on->physical).samplerAnisotropy,
                                .maxAnisotropy = ANISOTROPY,
                                .maxLod = VK_LOD_CLAMP_NONE};
    sampling->layout = layout;
    return RW_VULKAN_MAKE(vkCreateSampler, on->device, &info, &sampling->sampler, "make a sampler",
                          error);
}

void rw_vulkan_texture_destroy(const rw_vulkan_device *on, rw_vulkan_texture *texture) {
    rw_vulkan_image_destroy(on, &texture->image);
    rw_vulkan_descriptor_destroy(on, &texture->descriptor);
    *texture = (rw_vulkan_texture){0};
}

static bool make_image(const rw_vulkan_device *on, rw_vulkan_sampling sampling,
                       rw_vulkan_image_def def, rw_vulkan_texture *texture, rw_error *error) {
    def.usage |= VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    def.samples = 1;
    if (!rw_vulkan_image_create(on, &def, &texture->image, error)) {
        return false;
    }
    VkDescriptorImageInfo image = {sampling.sampler, texture->image.view, sampled.layout};
    if (!rw_vulkan_describe(on, sampling.layout, &image, NULL, &texture->descriptor, error)) {
        return false;
    }
    texture->width = def.width;
    texture->height = def.height;
    return true;
}

static VkImageSubresourceLayers layer(int level) {
    return (VkImageSubresourceLayers){VK_IMAGE_ASPECT_COLOR_BIT, (uint32_t)level, 0, 1};
}

static void copy_levels(VkCommandBuffer commands, const rw_texture *source, VkBuffer texels,
                        VkImage image) {
    for (int level = 0; level < source->level_count; level++) {
        VkBufferImageCopy copy = {
            .bufferOffset = (size_t)source->starts[level] * sizeof *source->texels,
            .imageSubresource = layer(level),
            .imageExtent = {(uint32_t)rw_texture_side(source->width_bits, level),
                            (uint32_t)rw_texture_side(source->height_bits, level), 1}};
        rw_vulkan_barrier(commands, image, level, stale, written);
        vkCmdCopyBufferToImage(commands, texels, image, written.layout, 1, &copy);
        rw_vulkan_barrier(commands, image, level, written, sampled);
    }
}

bool rw_vulkan_texture_upload(const rw_vulkan_device *on, rw_vulkan_commands *commands,
                              rw_vulkan_sampling sampling, const rw_texture *source,
                              rw_vulkan_texture *texture, rw_error *error) {
    // Every device has images as large as the core's largest.
    rw_vulkan_image_def def = {.format = VK_FORMAT_R8G8B8A8_UNORM,
                               .width = rw_texture_side(source->width_bits, 0),
                               .height = rw_texture_side(source->height_bits, 0),
                               .levels = source->level_count};
    size_t size = (size_t)source->texel_count * sizeof *source->texels;
    rw_vulkan_buffer staging = {0};
    if (make_image(on, sampling, def, texture, error) &&
        rw_vulkan_reserve(on, &staging, size, VK_BUFFER_USAGE_TRANSFER_SRC_BIT, true, error) &&
        rw_vulkan_begin(on, commands, error)) {
        memcpy(staging.mapped, source->texels, size);
        copy_levels(commands->buffer, source, staging.buffer, texture->image.image);
        texture->is_filled =
            rw_vulkan_submit(on, commands, error) && rw_vulkan_wait(on, commands, error);
        texture->stamp = source->key;
    }
    rw_vulkan_buffer_destroy(on, &staging);
    return texture->is_filled;
}

// Down to where the shorter side is one pixel.
static int level_count(int width, int height) {
    int count = 1;
    while (width >> count > 0 && height >> count > 0) {
        count++;
    }
    return count;
}

bool rw_vulkan_texture_create(const rw_vulkan_device *on, rw_vulkan_sampling sampling, int width,
                              int height, rw_vulkan_texture *texture, rw_error *error) {
    // Every device can filter and blit this format.
    rw_vulkan_image_def def = {.format = VK_FORMAT_R8G8B8A8_SRGB,
                               .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT,
                               .width = width,
                               .height = height,
                               .levels = level_count(width, height)};
    return make_image(on, sampling, def, texture, error);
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
