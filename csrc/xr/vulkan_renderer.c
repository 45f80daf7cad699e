// Makes and destroys a renderer.
#include <stdlib.h>

#include "base/memory.h"
#include "xr/vulkan_state.h"

#define MOST_SAMPLES 64

bool rw_vulkan_choose_format(const int64_t *formats, int count, VkFormat *chosen, rw_error *error) {
    // The shaders give linear light, which is what a runtime takes any format but sRGB to hold.
    // Eight bits of that show bands in the dark, so those come last.
    static const VkFormat best_first[] = {VK_FORMAT_R8G8B8A8_SRGB,
                                          VK_FORMAT_B8G8R8A8_SRGB,
                                          VK_FORMAT_A8B8G8R8_SRGB_PACK32,
                                          VK_FORMAT_R16G16B16A16_SFLOAT,
                                          VK_FORMAT_A2B10G10R10_UNORM_PACK32,
                                          VK_FORMAT_R8G8B8A8_UNORM,
                                          VK_FORMAT_B8G8R8A8_UNORM};
    for (int rank = 0; rank < RW_COUNT_OF(best_first); rank++) {
        for (int i = 0; i < count; i++) {
            if (formats[i] == (int64_t)best_first[rank]) {
                *chosen = best_first[rank];
                return true;
            }
        }
    }
    return RW_FAIL(error, RW_ERROR_FAILED,
                   "none of the runtime's %d image formats is a colour format that can be drawn in",
                   count);
}

bool rw_vulkan_check_size(VkPhysicalDevice physical, int width, int height, rw_error *error) {
    VkPhysicalDeviceProperties device;
    vkGetPhysicalDeviceProperties(physical, &device);
    uint32_t widest = device.limits.maxFramebufferWidth;
    uint32_t tallest = device.limits.maxFramebufferHeight;
    return (width > 0 && height > 0 && (uint32_t)width <= widest && (uint32_t)height <= tallest) ||
           RW_FAIL(error, RW_ERROR_INVALID, "size must be from (1, 1) to (%u, %u), got (%d, %d)",
                   widest, tallest, width, height);
}

static bool check_target(const rw_vulkan_device *on, const rw_vulkan_target *target,
                         rw_error *error) {
    if (target->samples < 1 || target->samples > MOST_SAMPLES) {
        return RW_FAIL(error, RW_ERROR_INVALID, "samples must be from 1 to %d, got %d",
                       MOST_SAMPLES, target->samples);
    }
    for (int eye = 0; eye < RW_EYE_COUNT; eye++) {
        const rw_vulkan_images *images = &target->eyes[eye];
        if (images->count < 1) {
            return RW_FAIL(error, RW_ERROR_INVALID, "each eye needs an image to draw in");
        }
        if (!rw_vulkan_check_size(on->physical, images->width, images->height, error)) {
            return false;
        }
    }
    return true;
}

static bool make_canvas(const rw_vulkan *self, const rw_vulkan_screen *screen, VkImage image,
                        rw_vulkan_canvas *canvas, rw_error *error) {
    if (!rw_vulkan_view_create(&self->on, image, self->pipelines.color_format,
                               VK_IMAGE_ASPECT_COLOR_BIT, &canvas->view, error)) {
        return false;
    }
    bool resolves = self->pipelines.samples > 1;
    const VkImageView views[] = {screen->depth.view, resolves ? screen->samples.view : canvas->view,
                                 canvas->view};
    VkFramebufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                    .renderPass = self->pipelines.pass,
                                    .attachmentCount = resolves ? 3 : 2,
                                    .pAttachments = views,
                                    .width = (uint32_t)screen->width,
                                    .height = (uint32_t)screen->height,
                                    .layers = 1};
    return RW_VULKAN_MAKE(vkCreateFramebuffer, self->on.device, &info, &canvas->framebuffer,
                          "make a framebuffer", error);
}

// One that lasts only for a pass.
static bool make_attachment(const rw_vulkan *self, const rw_vulkan_screen *screen, VkFormat format,
                            VkImageUsageFlags usage, rw_vulkan_image *image, rw_error *error) {
    rw_vulkan_image_def def = {.format = format,
                               .usage = usage | VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT,
                               .width = screen->width,
                               .height = screen->height,
                               .levels = 1,
                               .samples = self->pipelines.samples};
    return rw_vulkan_image_create(&self->on, &def, image, error);
}

static bool make_screen(const rw_vulkan *self, const rw_vulkan_images *images,
                        rw_vulkan_screen *screen, rw_error *error) {
    screen->canvases = calloc((size_t)images->count, sizeof *screen->canvases);
    if (screen->canvases == NULL) {
        return rw_fail_memory(error);
    }
    screen->canvas_count = images->count;
    screen->width = images->width;
    screen->height = images->height;
    bool made =
        make_attachment(self, screen, self->pipelines.depth_format,
                        VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT, &screen->depth, error) &&
        (self->pipelines.samples == 1 ||
         make_attachment(self, screen, self->pipelines.color_format,
                         VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, &screen->samples, error));
    for (int i = 0; made && i < images->count; i++) {
        made = make_canvas(self, screen, images->images[i], &screen->canvases[i], error);
    }
    return made;
}

static void destroy_screen(const rw_vulkan_device *on, rw_vulkan_screen *screen) {
    for (int i = 0; i < screen->canvas_count; i++) {
        vkDestroyFramebuffer(on->device, screen->canvases[i].framebuffer, NULL);
        vkDestroyImageView(on->device, screen->canvases[i].view, NULL);
    }
    free(screen->canvases);
    rw_vulkan_image_destroy(on, &screen->depth);
    rw_vulkan_image_destroy(on, &screen->samples);
}

static bool make_parts(rw_vulkan *self, const rw_vulkan_target *target, rw_error *error) {
    const rw_vulkan_device *on = &self->on;
    bool made =
        rw_vulkan_pipelines_create(on, target->format, target->samples, &self->pipelines, error) &&
        rw_vulkan_sampling_create(on, self->pipelines.texture_layout, false, &self->panel_sampling,
                                  error);
    for (int eye = 0; made && eye < RW_EYE_COUNT; eye++) {
        made = make_screen(self, &target->eyes[eye], &self->screens[eye], error);
    }
    for (int i = 0; made && i < RW_FRAMES_IN_FLIGHT; i++) {
        made = rw_vulkan_commands_create(on, &self->frames[i].commands, error);
    }
    rw_vulkan_commands *commands = &self->frames[0].commands;
    return made && rw_vulkan_upload_models(on, commands, &self->models, error) &&
           rw_vulkan_surfaces_create(on, commands, self->pipelines.texture_layout, &self->surfaces,
                                     error);
}

rw_vulkan *rw_vulkan_create(const rw_vulkan_device *device, const rw_vulkan_target *target,
                            rw_error *error) {
    if (!check_target(device, target, error)) {
        return NULL;
    }
    rw_vulkan *self = calloc(1, sizeof *self);
    if (self == NULL) {
        rw_fail_memory(error);
        return NULL;
    }
    self->on = *device;
    if (!make_parts(self, target, error)) {
        rw_vulkan_destroy(self);
        return NULL;
    }
    return self;
}

void rw_vulkan_destroy(rw_vulkan *renderer) {
    if (renderer == NULL) {
        return;
    }
    const rw_vulkan_device *on = &renderer->on;
    for (int i = 0; i < RW_FRAMES_IN_FLIGHT; i++) {
        rw_vulkan_commands_destroy(on, &renderer->frames[i].commands);
        rw_vulkan_buffer_destroy(on, &renderer->frames[i].instances);
        rw_vulkan_buffer_destroy(on, &renderer->frames[i].panel_pixels);
        rw_vulkan_buffer_destroy(on, &renderer->frames[i].bones);
        rw_vulkan_descriptor_destroy(on, &renderer->frames[i].bone_descriptor);
    }
    for (int eye = 0; eye < RW_EYE_COUNT; eye++) {
        destroy_screen(on, &renderer->screens[eye]);
    }
    rw_vulkan_texture_destroy(on, &renderer->panel);
    vkDestroySampler(on->device, renderer->panel_sampling.sampler, NULL);
    rw_vulkan_surfaces_destroy(on, &renderer->surfaces);
    rw_vulkan_buffer_destroy(on, &renderer->models.buffer);
    rw_vulkan_meshes_destroy(on, &renderer->meshes);
    rw_vulkan_pipelines_destroy(on, &renderer->pipelines);
    rw_vulkan_groups_free(&renderer->groups);
    free(renderer);
}

int rw_vulkan_samples(const rw_vulkan *renderer) {
    return renderer->pipelines.samples;
}
