#include "xr/vulkan_pipelines.h"

#include "base/memory.h"
#include "xr/vulkan_instances.h"
#include "xr/vulkan_meshes.h"

// The build compiles these from xr/shaders.
static const uint32_t scene_vertex[] = {
#include "scene.vert.inc"
};
static const uint32_t scene_fragment[] = {
#include "scene.frag.inc"
};
static const uint32_t mesh_vertex[] = {
#include "mesh.vert.inc"
};
static const uint32_t veil_vertex[] = {
#include "veil.vert.inc"
};
static const uint32_t veil_fragment[] = {
#include "veil.frag.inc"
};
static const uint32_t panel_vertex[] = {
#include "panel.vert.inc"
};
static const uint32_t panel_fragment[] = {
#include "panel.frag.inc"
};

#define STAGE_COUNT 2

static const struct {
    const uint32_t *words;
    size_t size;
} programs[RW_PIPELINE_COUNT][STAGE_COUNT] = {
    {{scene_vertex, sizeof scene_vertex}, {scene_fragment, sizeof scene_fragment}},
    {{mesh_vertex, sizeof mesh_vertex}, {scene_fragment, sizeof scene_fragment}},
    {{mesh_vertex, sizeof mesh_vertex}, {scene_fragment, sizeof scene_fragment}},
    {{veil_vertex, sizeof veil_vertex}, {veil_fragment, sizeof veil_fragment}},
    {{panel_vertex, sizeof panel_vertex}, {panel_fragment, sizeof panel_fragment}}};

// Zero if the format cannot be used so at all.
static VkSampleCountFlags sample_counts(const rw_vulkan_device *on, VkFormat format,
                                        VkImageUsageFlags usage) {
    VkImageFormatProperties properties;
    VkResult result = vkGetPhysicalDeviceImageFormatProperties(
        on->physical, format, VK_IMAGE_TYPE_2D, VK_IMAGE_TILING_OPTIMAL, usage, 0, &properties);
    return result == VK_SUCCESS ? properties.sampleCounts : 0;
}

static bool choose_attachments(const rw_vulkan_device *on, int most_samples,
                               rw_vulkan_pipelines *made, rw_error *error) {
    // Every device has one of these. Reversed depth is at its best in floats.
    static const VkFormat depths[] = {VK_FORMAT_D32_SFLOAT, VK_FORMAT_X8_D24_UNORM_PACK32};
    VkSampleCountFlags counts = 0;
    for (int i = 0; i < RW_COUNT_OF(depths) && counts == 0; i++) {
        made->depth_format = depths[i];
        counts = sample_counts(on, depths[i], VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT);
    }
    VkPhysicalDeviceProperties device;
    vkGetPhysicalDeviceProperties(on->physical, &device);
    counts &= sample_counts(on, made->color_format, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT) &
              device.limits.framebufferColorSampleCounts &
              device.limits.framebufferDepthSampleCounts;
    made->samples = 1;
    for (int samples = 2; samples <= most_samples; samples *= 2) {
        made->samples = (counts & (unsigned)samples) != 0 ? samples : made->samples;
    }
    return rw_vulkan_check(counts != 0 ? VK_SUCCESS : VK_ERROR_FORMAT_NOT_SUPPORTED,
                           "draw in this format", error);
}

static VkAttachmentDescription attachment(VkFormat format, int samples, VkAttachmentLoadOp load,
                                          bool is_kept, VkImageLayout layout) {
    return (VkAttachmentDescription){.format = format,
                                     .samples = (VkSampleCountFlagBits)samples,
                                     .loadOp = load,
                                     .storeOp = is_kept ? VK_ATTACHMENT_STORE_OP_STORE
                                                        : VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                     .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                     .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                     .finalLayout = layout};
}

static bool make_pass(const rw_vulkan_device *on, rw_vulkan_pipelines *made, rw_error *error) {
    bool resolves = made->samples > 1;
    VkAttachmentReference depth = {0, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL};
    VkAttachmentReference color = {1, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    VkAttachmentReference resolved = {2, color.layout};
    VkAttachmentLoadOp clear = VK_ATTACHMENT_LOAD_OP_CLEAR;
    const VkAttachmentDescription attachments[] = {
        attachment(made->depth_format, made->samples, clear, false, depth.layout),
        attachment(made->color_format, made->samples, clear, !resolves, color.layout),
        attachment(made->color_format, 1, VK_ATTACHMENT_LOAD_OP_DONT_CARE, true, color.layout)};
    VkSubpassDescription subpass = {.colorAttachmentCount = 1,
                                    .pColorAttachments = &color,
                                    .pResolveAttachments = resolves ? &resolved : NULL,
                                    .pDepthStencilAttachment = &depth};
    // Frames in flight share the depth and the samples, so each waits for the last to write them.
    VkPipelineStageFlags stages = VK_PIPELINE_STAGE_EARLY_FRAGMENT_TESTS_BIT |
                                  VK_PIPELINE_STAGE_LATE_FRAGMENT_TESTS_BIT |
                                  VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
    VkAccessFlags writes =
        VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT | VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT;
    VkAccessFlags reads =
        VK_ACCESS_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_READ_BIT;
    VkSubpassDependency order = {VK_SUBPASS_EXTERNAL, 0, stages, stages, writes, writes | reads, 0};
    VkRenderPassCreateInfo info = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                   .attachmentCount = resolves ? 3 : 2,
                                   .pAttachments = attachments,
                                   .subpassCount = 1,
                                   .pSubpasses = &subpass,
                                   .dependencyCount = 1,
                                   .pDependencies = &order};
    return RW_VULKAN_MAKE(vkCreateRenderPass, on->device, &info, &made->pass, "make a render pass",
                          error);
}

static bool make_set_layout(const rw_vulkan_device *on, VkDescriptorType type,
                            VkShaderStageFlags stage, VkDescriptorSetLayout *layout,
                            rw_error *error) {
    VkDescriptorSetLayoutCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = 1,
        .pBindings = &(VkDescriptorSetLayoutBinding){0, type, 1, stage, NULL}};
    return RW_VULKAN_MAKE(vkCreateDescriptorSetLayout, on->device, &info, layout,
                          "lay out a descriptor", error);
}

static bool make_layouts(const rw_vulkan_device *on, rw_vulkan_pipelines *made, rw_error *error) {
    if (!make_set_layout(on, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                         VK_SHADER_STAGE_FRAGMENT_BIT, &made->texture_layout, error) ||
        !make_set_layout(on, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, VK_SHADER_STAGE_VERTEX_BIT,
                         &made->bone_layout, error)) {
        return false;
    }
    const VkDescriptorSetLayout sets[] = {
        [RW_TEXTURE_SET] = made->texture_layout, [RW_BONE_SET] = made->bone_layout};
    VkPushConstantRange constants = {RW_CONSTANT_STAGES, 0, sizeof(rw_vulkan_constants)};
    VkPipelineLayoutCreateInfo layout = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                         .setLayoutCount = RW_COUNT_OF(sets),
                                         .pSetLayouts = sets,
                                         .pushConstantRangeCount = 1,
                                         .pPushConstantRanges = &constants};
    return RW_VULKAN_MAKE(vkCreatePipelineLayout, on->device, &layout, &made->layout,
                          "lay out a pipeline", error);
}

#define INSTANCE_BINDING {1, sizeof(rw_vulkan_instance), VK_VERTEX_INPUT_RATE_INSTANCE}
#define INSTANCE_ATTRIBUTES                                                                        \
    {0, 1, VK_FORMAT_R32G32B32_SFLOAT, offsetof(rw_vulkan_instance, centre)},                      \
        {1, 1, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(rw_vulkan_instance, rotation)},             \
        {2, 1, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(rw_vulkan_instance, scale)},                \
        {3, 1, VK_FORMAT_R8G8B8A8_UNORM, offsetof(rw_vulkan_instance, color)},                     \
        {4, 1, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(rw_vulkan_instance, texture_offset)}, {     \
        5, 1, VK_FORMAT_R32G32_UINT, offsetof(rw_vulkan_instance, first_bone)                      \
    }

// Only the scene's have any. The others' shaders make their own corners.
static VkPipelineVertexInputStateCreateInfo vertex_input(bool is_scene, bool is_mesh) {
    static const VkVertexInputBindingDescription bindings[2][2] = {
        {{0, sizeof(rw_vulkan_vertex), VK_VERTEX_INPUT_RATE_VERTEX}, INSTANCE_BINDING},
        {{0, sizeof(rw_vulkan_corner), VK_VERTEX_INPUT_RATE_VERTEX}, INSTANCE_BINDING}};
    static const VkVertexInputAttributeDescription of_models[] = {
        INSTANCE_ATTRIBUTES,
        {6, 0, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(rw_vulkan_vertex, position)},
        {7, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(rw_vulkan_vertex, normal)}};
    static const VkVertexInputAttributeDescription of_meshes[] = {
        INSTANCE_ATTRIBUTES,
        {6, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(rw_vulkan_corner, position)},
        {7, 0, VK_FORMAT_R8G8B8A8_SNORM, offsetof(rw_vulkan_corner, normal)},
        {8, 0, VK_FORMAT_R8G8B8A8_UNORM, offsetof(rw_vulkan_corner, color)},
        {9, 0, VK_FORMAT_R32G32_SFLOAT, offsetof(rw_vulkan_corner, uv)},
        {10, 0, VK_FORMAT_R8G8B8A8_UINT, offsetof(rw_vulkan_corner, influence.bones)},
        {11, 0, VK_FORMAT_R8G8B8A8_UNORM, offsetof(rw_vulkan_corner, influence.weights)}};
    uint32_t count = is_mesh ? RW_COUNT_OF(of_meshes) : RW_COUNT_OF(of_models);
    return (VkPipelineVertexInputStateCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .vertexBindingDescriptionCount = is_scene ? RW_COUNT_OF(bindings[0]) : 0,
        .pVertexBindingDescriptions = bindings[is_mesh],
        .vertexAttributeDescriptionCount = is_scene ? count : 0,
        .pVertexAttributeDescriptions = is_mesh ? of_meshes : of_models};
}

// What is laid over the scene leaves it opaque.
static VkPipelineColorBlendAttachmentState blending(bool is_scene) {
    return (VkPipelineColorBlendAttachmentState){
        .blendEnable = !is_scene,
        .srcColorBlendFactor = VK_BLEND_FACTOR_SRC_ALPHA,
        .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
        .srcAlphaBlendFactor = VK_BLEND_FACTOR_ZERO,
        .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
        .colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT |
                          VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT};
}

static bool link_stages(const rw_vulkan_device *on, rw_vulkan_pipelines *made, int which,
                        const VkPipelineShaderStageCreateInfo stages[STAGE_COUNT],
                        rw_error *error) {
    static const VkDynamicState dynamic[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    bool is_mesh = which == RW_PIPELINE_MESH || which == RW_PIPELINE_CLOSED_MESH;
    bool is_scene = is_mesh || which == RW_PIPELINE_SCENE;
    VkPipelineVertexInputStateCreateInfo input = vertex_input(is_scene, is_mesh);
    VkPipelineColorBlendAttachmentState blend = blending(is_scene);
    VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .stageCount = STAGE_COUNT,
        .pStages = stages,
        .pVertexInputState = &input,
        .pInputAssemblyState =
            &(VkPipelineInputAssemblyStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                .topology = is_scene ? VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST
                                     : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP},
        .pViewportState =
            &(VkPipelineViewportStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                .viewportCount = 1,
                .scissorCount = 1},
        .pRasterizationState =
            &(VkPipelineRasterizationStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
                .cullMode = is_scene && which != RW_PIPELINE_MESH ? VK_CULL_MODE_BACK_BIT
                                                                  : VK_CULL_MODE_NONE,
                .frontFace = VK_FRONT_FACE_COUNTER_CLOCKWISE,
                .lineWidth = 1.0f},
        .pMultisampleState =
            &(VkPipelineMultisampleStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                .rasterizationSamples = (VkSampleCountFlagBits)made->samples},
        .pDepthStencilState =
            &(VkPipelineDepthStencilStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
                .depthTestEnable = is_scene,
                .depthWriteEnable = is_scene,
                .depthCompareOp = VK_COMPARE_OP_GREATER},
        .pColorBlendState =
            &(VkPipelineColorBlendStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                .attachmentCount = 1,
                .pAttachments = &blend},
        .pDynamicState =
            &(VkPipelineDynamicStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                .dynamicStateCount = RW_COUNT_OF(dynamic),
                .pDynamicStates = dynamic},
        .layout = made->layout,
        .renderPass = made->pass};
    return rw_vulkan_check(
        vkCreateGraphicsPipelines(on->device, VK_NULL_HANDLE, 1, &info, NULL, &made->items[which]),
        "make a pipeline", error);
}

static bool make_pipeline(const rw_vulkan_device *on, rw_vulkan_pipelines *made, int which,
                          rw_error *error) {
    VkPipelineShaderStageCreateInfo stages[STAGE_COUNT];
    bool is_whole = true;
    for (int i = 0; i < STAGE_COUNT; i++) {
        stages[i] = (VkPipelineShaderStageCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
            .stage = i == 0 ? VK_SHADER_STAGE_VERTEX_BIT : VK_SHADER_STAGE_FRAGMENT_BIT,
            .pName = "main"};
        VkShaderModuleCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                         .codeSize = programs[which][i].size,
                                         .pCode = programs[which][i].words};
        is_whole = is_whole && RW_VULKAN_MAKE(vkCreateShaderModule, on->device, &info,
                                              &stages[i].module, "load a shader", error);
    }
    is_whole = is_whole && link_stages(on, made, which, stages, error);
    for (int i = 0; i < STAGE_COUNT; i++) {
        vkDestroyShaderModule(on->device, stages[i].module, NULL);
    }
    return is_whole;
}

bool rw_vulkan_pipelines_create(const rw_vulkan_device *on, VkFormat format, int most_samples,
                                rw_vulkan_pipelines *pipelines, rw_error *error) {
    pipelines->color_format = format;
    bool made = choose_attachments(on, most_samples, pipelines, error) &&
                make_pass(on, pipelines, error) && make_layouts(on, pipelines, error);
    for (int which = 0; made && which < RW_PIPELINE_COUNT; which++) {
        made = make_pipeline(on, pipelines, which, error);
    }
    return made;
}

void rw_vulkan_pipelines_destroy(const rw_vulkan_device *on, rw_vulkan_pipelines *pipelines) {
    for (int which = 0; which < RW_PIPELINE_COUNT; which++) {
        vkDestroyPipeline(on->device, pipelines->items[which], NULL);
    }
    vkDestroyPipelineLayout(on->device, pipelines->layout, NULL);
    vkDestroyDescriptorSetLayout(on->device, pipelines->texture_layout, NULL);
    vkDestroyDescriptorSetLayout(on->device, pipelines->bone_layout, NULL);
    vkDestroyRenderPass(on->device, pipelines->pass, NULL);
}
