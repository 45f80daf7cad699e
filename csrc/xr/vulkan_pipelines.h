// The render pass, and the ways of drawing in it.
#ifndef RW_XR_VULKAN_PIPELINES_H
#define RW_XR_VULKAN_PIPELINES_H

#include "xr/vulkan_memory.h"

// In the order that they are drawn.
typedef enum rw_pipeline {
    RW_PIPELINE_SCENE,
    RW_PIPELINE_MESH,        // users' own, and skins
    RW_PIPELINE_CLOSED_MESH, // the same, seen only from outside
    RW_PIPELINE_VEIL,        // the fade and the vignette
    RW_PIPELINE_PANEL,
    RW_PIPELINE_COUNT
} rw_pipeline;

// As shaders/common.glsl has them.
typedef struct rw_vulkan_constants {
    float to_clip[4][4]; // by columns
    rw_vec3 eye;
    float unused;
    float left, right, up, down;
    float fade, vignette;
} rw_vulkan_constants;

// The shaders' descriptor sets.
enum {
    RW_TEXTURE_SET,
    RW_BONE_SET
};

#define RW_CONSTANT_STAGES (VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT)

// The pass's attachments are depth, colour and, with several samples, the image that they resolve
// to.
typedef struct rw_vulkan_pipelines {
    VkFormat color_format, depth_format;
    int samples;
    VkRenderPass pass;
    VkDescriptorSetLayout texture_layout, bone_layout;
    VkPipelineLayout layout;
    VkPipeline items[RW_PIPELINE_COUNT];
} rw_vulkan_pipelines;

// Start it zeroed, and destroy it even after a failure.
bool rw_vulkan_pipelines_create(const rw_vulkan_device *on, VkFormat format, int most_samples,
                                rw_vulkan_pipelines *pipelines, rw_error *error);
void rw_vulkan_pipelines_destroy(const rw_vulkan_device *on, rw_vulkan_pipelines *pipelines);

#endif
