#include "xr/vulkan_offscreen.h"

#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "xr/vulkan_device.h"

#define MOST_DEVICES 16

static VKAPI_ATTR VkBool32 VKAPI_CALL note(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                           VkDebugUtilsMessageTypeFlagsEXT type,
                                           const VkDebugUtilsMessengerCallbackDataEXT *data,
                                           void *context) {
    (void)severity;
    (void)type;
    rw_offscreen *self = context;
    if (self->complaint[0] == '\0') {
        (void)snprintf(self->complaint, sizeof self->complaint, "%s", data->pMessage);
    }
    return VK_FALSE;
}

static bool make_validated_instance(rw_offscreen *self, VkInstanceCreateInfo info,
                                    rw_error *error) {
    static const char *const layer = "VK_LAYER_KHRONOS_validation";
    static const char *const extensions[] = {VK_EXT_DEBUG_UTILS_EXTENSION_NAME,
                                             VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME};
    VkValidationFeatureEnableEXT feature =
        VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    VkDebugUtilsMessengerCreateInfoEXT listener = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                           VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT |
                       VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
        .pfnUserCallback = note,
        .pUserData = self};
    VkValidationFeaturesEXT features = {.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                        .enabledValidationFeatureCount = 1,
                                        .pEnabledValidationFeatures = &feature};
    info.pNext = &features;
    info.enabledLayerCount = 1;
    info.ppEnabledLayerNames = &layer;
    info.enabledExtensionCount = RW_COUNT_OF(extensions);
    info.ppEnabledExtensionNames = extensions;
    VkInstance instance = VK_NULL_HANDLE;
    if (!rw_vulkan_check(vkCreateInstance(&info, NULL, &instance), "start", error)) {
        return false;
    }
    self->instance = instance;
    PFN_vkCreateDebugUtilsMessengerEXT create =
        (PFN_vkCreateDebugUtilsMessengerEXT)vkGetInstanceProcAddr(instance,
                                                                  "vkCreateDebugUtilsMessengerEXT");
    return RW_VULKAN_MAKE(create, instance, &listener, &self->messenger, "listen to its layer",
                          error);
}

static bool make_instance(rw_offscreen *self, rw_error *error) {
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .pApplicationName = "rollwalk",
                                     .apiVersion = VK_API_VERSION_1_0};
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .pApplicationInfo = &application};
    if (self->def.validates) {
        return make_validated_instance(self, info, error);
    }
    VkInstance instance = VK_NULL_HANDLE;
    bool made = rw_vulkan_check(vkCreateInstance(&info, NULL, &instance), "start", error);
    self->instance = made ? instance : VK_NULL_HANDLE;
    return made;
}

static bool choose_device(rw_offscreen *self, rw_error *error) {
    VkPhysicalDevice devices[MOST_DEVICES];
    uint32_t count = MOST_DEVICES;
    VkResult result = vkEnumeratePhysicalDevices(self->instance, &count, devices);
    for (uint32_t i = 0; result >= VK_SUCCESS && i < count; i++) {
        self->on = (rw_vulkan_device){.physical = devices[i]};
        if (rw_vulkan_choose_queue(&self->on)) {
            return true;
        }
    }
    return rw_vulkan_check(VK_ERROR_INCOMPATIBLE_DRIVER, "find a device that draws", error);
}

static bool make_device(rw_offscreen *self, rw_error *error) {
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(self->on.physical, &properties);
    memcpy(self->device_name, properties.deviceName, sizeof self->device_name);
    rw_vulkan_device_request wanted;
    rw_vulkan_request_device(&self->on, &wanted);
    if (!RW_VULKAN_MAKE(vkCreateDevice, self->on.physical, &wanted.info, &self->on.device,
                        "create the device", error)) {
        return false;
    }
    vkGetDeviceQueue(self->on.device, self->on.queue_family, 0, &self->on.queue);
    return true;
}

static bool make_renderer(rw_offscreen *self, rw_error *error) {
    const rw_offscreen_def *def = &self->def;
    rw_vulkan_target target = {.format = def->format, .samples = def->samples};
    rw_vulkan_image_def image = {.format = def->format,
                                 .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT |
                                          VK_IMAGE_USAGE_TRANSFER_SRC_BIT,
                                 .width = def->width,
                                 .height = def->height,
                                 .levels = 1,
                                 .samples = 1};
    for (int eye = 0; eye < RW_EYE_COUNT; eye++) {
        if (!rw_vulkan_image_create(&self->on, &image, &self->images[eye], error)) {
            return false;
        }
        target.eyes[eye] = (rw_vulkan_images){&self->images[eye].image, 1, def->width, def->height};
    }
    self->renderer = rw_vulkan_create(&self->on, &target, error);
    return self->renderer != NULL;
}

bool rw_offscreen_open(rw_offscreen *self, const rw_offscreen_def *def, rw_error *error) {
    self->def = *def;
    return make_instance(self, error) && choose_device(self, error) &&
           rw_vulkan_check_size(self->on.physical, def->width, def->height, error) &&
           make_device(self, error) &&
           rw_vulkan_commands_create(&self->on, &self->commands, error) &&
           make_renderer(self, error);
}

void rw_offscreen_close(rw_offscreen *self) {
    if (self->on.device != VK_NULL_HANDLE) {
        rw_vulkan_commands_destroy(&self->on, &self->commands);
        rw_vulkan_destroy(self->renderer);
        rw_vulkan_buffer_destroy(&self->on, &self->pixels);
        for (int eye = 0; eye < RW_EYE_COUNT; eye++) {
            rw_vulkan_image_destroy(&self->on, &self->images[eye]);
        }
        vkDestroyDevice(self->on.device, NULL);
    }
    if (self->messenger != VK_NULL_HANDLE) {
        ((PFN_vkDestroyDebugUtilsMessengerEXT)vkGetInstanceProcAddr(
            self->instance, "vkDestroyDebugUtilsMessengerEXT"))(self->instance, self->messenger,
                                                                NULL);
    }
    vkDestroyInstance(self->instance, NULL);
    self->renderer = NULL;
    self->on.device = VK_NULL_HANDLE;
    self->messenger = VK_NULL_HANDLE;
    self->instance = VK_NULL_HANDLE;
}

static void record_copy(const rw_offscreen *self, int eye, size_t eye_size) {
    static const rw_vulkan_use drawn = {VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
                                        VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
                                        VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT};
    static const rw_vulkan_use copied = {VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                                         VK_PIPELINE_STAGE_TRANSFER_BIT,
                                         VK_ACCESS_TRANSFER_READ_BIT};
    VkCommandBuffer commands = self->commands.buffer;
    VkImage image = self->images[eye].image;
    VkBufferImageCopy copy = {
        .bufferOffset = (size_t)eye * eye_size,
        .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
        .imageExtent = {(uint32_t)self->def.width, (uint32_t)self->def.height, 1}};
    rw_vulkan_barrier(commands, image, 0, drawn, copied);
    vkCmdCopyImageToBuffer(commands, image, copied.layout, self->pixels.buffer, 1, &copy);
    rw_vulkan_barrier(commands, image, 0, copied, drawn);
}

bool rw_offscreen_read(rw_offscreen *self, uint8_t *pixels, rw_error *error) {
    size_t eye_size = (size_t)self->def.width * (size_t)self->def.height * 4;
    if (!rw_vulkan_reserve(&self->on, &self->pixels, RW_EYE_COUNT * eye_size,
                           VK_BUFFER_USAGE_TRANSFER_DST_BIT, true, error) ||
        !rw_vulkan_begin(&self->on, &self->commands, error)) {
        return false;
    }
    for (int eye = 0; eye < RW_EYE_COUNT; eye++) {
        record_copy(self, eye, eye_size);
    }
    VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_TRANSFER_WRITE_BIT,
                               VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(self->commands.buffer, VK_PIPELINE_STAGE_TRANSFER_BIT,
                         VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0, NULL, 0, NULL);
    if (!rw_vulkan_submit(&self->on, &self->commands, error) ||
        !rw_vulkan_wait(&self->on, &self->commands, error)) {
        return false;
    }
    memcpy(pixels, self->pixels.mapped, RW_EYE_COUNT * eye_size);
    return true;
}
