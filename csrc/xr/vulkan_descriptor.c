#include "xr/vulkan_descriptor.h"

static bool make_set(const rw_vulkan_device *on, VkDescriptorSetLayout layout,
                     VkDescriptorType type, rw_vulkan_descriptor *descriptor, rw_error *error) {
    const char *doing = "make a descriptor";
    VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                       .maxSets = 1,
                                       .poolSizeCount = 1,
                                       .pPoolSizes = &(VkDescriptorPoolSize){type, 1}};
    if (!RW_VULKAN_MAKE(vkCreateDescriptorPool, on->device, &pool, &descriptor->pool, doing,
                        error)) {
        return false;
    }
    VkDescriptorSetAllocateInfo set = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                       .descriptorPool = descriptor->pool,
                                       .descriptorSetCount = 1,
                                       .pSetLayouts = &layout};
    return rw_vulkan_check(vkAllocateDescriptorSets(on->device, &set, &descriptor->set), doing,
                           error);
}

bool rw_vulkan_describe(const rw_vulkan_device *on, VkDescriptorSetLayout layout,
                        const VkDescriptorImageInfo *image, const VkDescriptorBufferInfo *buffer,
                        rw_vulkan_descriptor *descriptor, rw_error *error) {
    VkDescriptorType type = image != NULL ? VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER
                                          : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    if (descriptor->set == VK_NULL_HANDLE && !make_set(on, layout, type, descriptor, error)) {
        rw_vulkan_descriptor_destroy(on, descriptor);
        return false;
    }
    VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  .dstSet = descriptor->set,
                                  .descriptorCount = 1,
                                  .descriptorType = type,
                                  .pImageInfo = image,
                                  .pBufferInfo = buffer};
    vkUpdateDescriptorSets(on->device, 1, &write, 0, NULL);
    return true;
}

void rw_vulkan_descriptor_destroy(const rw_vulkan_device *on, rw_vulkan_descriptor *descriptor) {
    vkDestroyDescriptorPool(on->device, descriptor->pool, NULL);
    *descriptor = (rw_vulkan_descriptor){0};
}
