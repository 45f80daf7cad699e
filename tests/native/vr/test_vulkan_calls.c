// Stands between the renderer and a real driver, to count its calls and to make each fail in turn.
// The validation layer then says whether anything was misused or left behind.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <string.h>

#include "../require.h"
#include "base/memory.h"
#include "xr/vulkan_offscreen.h"

enum {
    SIDE = 16,
    PANEL_SIDE = 8,
    MANY = 500
};

static struct counts {
    int fallible, made, waits, geometry_copies, image_copies;
} counts;

static int doomed_call;
static VkResult doom;

static bool is_doomed(void) {
    return ++counts.fallible == doomed_call;
}

#define REAL(name) (__extension__(PFN_##name) dlsym(RTLD_NEXT, #name))

#define FALLIBLE(name, makes, parameters, ...)                                                     \
    VKAPI_ATTR VkResult VKAPI_CALL name parameters {                                               \
        counts.made += (makes);                                                                    \
        return is_doomed() ? doom : REAL(name)(__VA_ARGS__);                                       \
    }

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
#define CREATOR(Thing)                                                                             \
    FALLIBLE(vkCreate##Thing, 1,                                                                   \
             (VkDevice d, const Vk##Thing##CreateInfo *i, const VkAllocationCallbacks *a,          \
              Vk##Thing *made),                                                                    \
             d, i, a, made)

CREATOR(Buffer)
CREATOR(CommandPool)
CREATOR(DescriptorPool)
CREATOR(DescriptorSetLayout)
CREATOR(Fence)
CREATOR(Framebuffer)
CREATOR(Image)
CREATOR(ImageView)
CREATOR(PipelineLayout)
CREATOR(RenderPass)
CREATOR(Sampler)
CREATOR(ShaderModule)
FALLIBLE(vkAllocateMemory, 1,
         (VkDevice d, const VkMemoryAllocateInfo *i, const VkAllocationCallbacks *a,
          VkDeviceMemory *made),
         d, i, a, made)
FALLIBLE(vkAllocateCommandBuffers, 1,
         (VkDevice d, const VkCommandBufferAllocateInfo *i, VkCommandBuffer *made), d, i, made)
FALLIBLE(vkAllocateDescriptorSets, 1,
         (VkDevice d, const VkDescriptorSetAllocateInfo *i, VkDescriptorSet *made), d, i, made)
FALLIBLE(vkCreateGraphicsPipelines, 1,
         (VkDevice d, VkPipelineCache c, uint32_t n, const VkGraphicsPipelineCreateInfo *i,
          const VkAllocationCallbacks *a, VkPipeline *made),
         d, c, n, i, a, made)
FALLIBLE(vkMapMemory, 1,
         (VkDevice d, VkDeviceMemory m, VkDeviceSize o, VkDeviceSize s, VkMemoryMapFlags f,
          void **made),
         d, m, o, s, f, made)
FALLIBLE(vkBindBufferMemory, 0, (VkDevice d, VkBuffer b, VkDeviceMemory m, VkDeviceSize o), d, b, m,
         o)
FALLIBLE(vkBindImageMemory, 0, (VkDevice d, VkImage i, VkDeviceMemory m, VkDeviceSize o), d, i, m,
         o)
FALLIBLE(vkBeginCommandBuffer, 0, (VkCommandBuffer c, const VkCommandBufferBeginInfo *i), c, i)
FALLIBLE(vkEndCommandBuffer, 0, (VkCommandBuffer c), c)
FALLIBLE(vkQueueSubmit, 0, (VkQueue q, uint32_t n, const VkSubmitInfo *i, VkFence f), q, n, i, f)

// A lost device's work counts as done, so this one really waits.
VKAPI_ATTR VkResult VKAPI_CALL vkWaitForFences(VkDevice d, uint32_t n, const VkFence *f,
                                               VkBool32 all, uint64_t limit) {
    counts.waits++;
    VkResult result = REAL(vkWaitForFences)(d, n, f, all, limit);
    return is_doomed() ? doom : result;
}

VKAPI_ATTR void VKAPI_CALL vkCmdCopyBuffer(VkCommandBuffer c, VkBuffer from, VkBuffer to,
                                           uint32_t n, const VkBufferCopy *regions) {
    counts.geometry_copies++;
    REAL(vkCmdCopyBuffer)(c, from, to, n, regions);
}

VKAPI_ATTR void VKAPI_CALL vkCmdCopyBufferToImage(VkCommandBuffer c, VkBuffer from, VkImage to,
                                                  VkImageLayout layout, uint32_t n,
                                                  const VkBufferImageCopy *regions) {
    counts.image_copies++;
    REAL(vkCmdCopyBufferToImage)(c, from, to, layout, n, regions);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

static rw_plain_item items[MANY];
static uint8_t white[PANEL_SIDE * PANEL_SIDE * 4], pixels[RW_EYE_COUNT][SIDE][SIDE][4];
static const rw_vulkan_eye eyes[] = {{{.rotation.w = 1}, -0.8f, 0.8f, 0.8f, -0.8f, 0},
                                     {{.rotation.w = 1}, -0.8f, 0.8f, 0.8f, -0.8f, 0}};

// A white texture, and a skin of one triangle that is behind the eyes.
static rw_stock stock_of_one_each(void) {
    static uint32_t texel = UINT32_MAX;
    static const rw_texture texture = {&texel, .level_count = 1, .texel_count = 1, .key = 1};
    static const rw_vec3 vertices[] = {{-1, 0, 0}, {-1, 1, 0}, {-1, 0, 1}};
    static const uint32_t indices[] = {0, 1, 2};
    static const rw_influence influences[] = {{{0}, {255}}, {{0}, {255}}, {{0}, {255}}};
    static const rw_mesh skin = {
        vertices, indices, 3, 1, .digest = 1, .influences = influences, .bone_count = 1};
    static const rw_mesh *meshes[] = {&skin};
    static const rw_texture *textures[] = {&texture};
    static rw_pose bone = {.rotation.w = 1};
    return (rw_stock){meshes, textures, &bone, 1, 1, 1};
}

// A white panel in the middle of the view, in front of red boxes that fill it.
static rw_vulkan_picture picture_of(int count) {
    for (int i = 0; i < MANY; i++) {
        rw_shape box = rw_box(rw_v3(2.0f + (float)i, 0, 0), rw_v3(0.5f, 2, 2));
        items[i] = (rw_plain_item){rw_shape_plain(box), RW_NO_MESH, 1, {200, 0, 0}, .texture = 1};
    }
    items[1].shape.kind = RW_SHAPE_MESH;
    items[1].mesh = 0;
    memset(white, 255, sizeof white);
    return (rw_vulkan_picture){
        .items = items,
        .item_count = count,
        .rig.rotation.w = 1,
        .scale = 1,
        .stock = stock_of_one_each(),
        .panel = {white, PANEL_SIDE, PANEL_SIDE, 7, rw_pose_at(rw_v3(1, 0, 0)), 1}};
}

static void open_screen(rw_offscreen *screen, VkFormat format) {
    rw_error error;
    *screen = (rw_offscreen){0};
    REQUIRE(rw_offscreen_open(screen, &(rw_offscreen_def){SIDE, SIDE, 4, format, true}, &error));
}

static void close_screen(rw_offscreen *screen) {
    rw_offscreen_close(screen);
    fputs(screen->complaint, stderr);
    REQUIRE(screen->complaint[0] == '\0');
}

static void draw_frames(rw_offscreen *screen, const rw_vulkan_picture *picture, int count) {
    rw_error error;
    for (int i = 0; i < count; i++) {
        REQUIRE(rw_vulkan_draw(screen->renderer, picture, eyes, &error));
    }
}

static void test_a_steady_frame_makes_and_uploads_nothing(void) {
    rw_offscreen screen;
    open_screen(&screen, VK_FORMAT_R8G8B8A8_SRGB);
    REQUIRE(counts.geometry_copies == 1);
    rw_vulkan_picture picture = picture_of(40);
    counts = (struct counts){0};
    draw_frames(&screen, &picture, 3);
    // It has waited only for the skin and the texture.
    REQUIRE(counts.waits == 2 && counts.geometry_copies == 1 && counts.image_copies == 2);
    counts = (struct counts){0};
    picture.item_count++;
    draw_frames(&screen, &picture, 10);
    REQUIRE(counts.made == 0 && counts.image_copies == 0);
    picture.panel.stamp++;
    draw_frames(&screen, &picture, 10);
    REQUIRE(counts.made == 0 && counts.image_copies == 1);
    picture.item_count = MANY;
    picture.panel.height /= 2;
    draw_frames(&screen, &picture, 4);
    REQUIRE(counts.made > 0 && counts.image_copies == 2 && counts.geometry_copies == 0);
    close_screen(&screen);
}

static void require_the_picture(rw_offscreen *screen) {
    rw_error error;
    REQUIRE(rw_offscreen_read(screen, &pixels[0][0][0][0], &error));
    REQUIRE(pixels[1][SIDE / 2][SIDE / 2][1] == 255 && pixels[1][0][0][1] == 0);
    REQUIRE(pixels[1][0][0][0] > 150);
}

// Returns whether the doomed call was reached.
static bool survive(rw_offscreen *screen, int call, VkResult result, const char *words) {
    rw_vulkan_target target = {
        screen->def.format,
        4,
        {{&screen->images[0].image, 1, SIDE, SIDE}, {&screen->images[1].image, 1, SIDE, SIDE}}};
    rw_vulkan_picture picture = picture_of(2);
    rw_error error = {0};
    counts.fallible = 0;
    doomed_call = call;
    doom = result;
    rw_vulkan *renderer = rw_vulkan_create(&screen->on, &target, &error);
    bool failed = renderer == NULL;
    for (int frame = 0; !failed && frame < 4; frame++) {
        failed = !rw_vulkan_draw(renderer, &picture, eyes, &error);
    }
    REQUIRE(failed == (counts.fallible >= call));
    REQUIRE(!failed || (error.kind == RW_ERROR_FAILED && strstr(error.message, words) != NULL));
    doomed_call = 0;
    if (renderer != NULL) {
        REQUIRE(rw_vulkan_draw(renderer, &picture, eyes, &error));
        require_the_picture(screen);
    }
    rw_vulkan_destroy(renderer);
    return failed;
}

static void test_every_failure_is_reported_and_leaves_nothing_behind(void) {
    rw_offscreen screen;
    open_screen(&screen, VK_FORMAT_R8G8B8A8_SRGB);
    int call = 1;
    while (call % 2 == 0 ? survive(&screen, call, VK_ERROR_DEVICE_LOST, "device was lost")
                         : survive(&screen, call, VK_ERROR_OUT_OF_DEVICE_MEMORY, "out of memory")) {
        call++;
    }
    REQUIRE(call > 80);
    close_screen(&screen);
}

static const uint8_t *corner_in(VkFormat format) {
    rw_offscreen screen;
    rw_error error;
    open_screen(&screen, format);
    rw_vulkan_picture picture = picture_of(0);
    picture.panel.rgba = NULL;
    draw_frames(&screen, &picture, 1);
    REQUIRE(rw_offscreen_read(&screen, &pixels[0][0][0][0], &error));
    close_screen(&screen);
    return pixels[0][0][0];
}

static void test_formats(void) {
    const int64_t offered[] = {VK_FORMAT_D32_SFLOAT, VK_FORMAT_R8G8B8A8_UNORM,
                               VK_FORMAT_R16G16B16A16_SFLOAT, VK_FORMAT_B8G8R8A8_SRGB};
    VkFormat chosen = VK_FORMAT_UNDEFINED;
    rw_error error;
    REQUIRE(!rw_vulkan_choose_format(offered, 1, &chosen, &error));
    for (int count = 2; count <= RW_COUNT_OF(offered); count++) {
        REQUIRE(rw_vulkan_choose_format(offered, count, &chosen, &error));
        REQUIRE((int64_t)chosen == offered[count - 1]);
    }
    // The sky's red is 226 in sRGB, and so 194 in the linear light that other formats hold.
    REQUIRE(abs(corner_in(VK_FORMAT_B8G8R8A8_SRGB)[2] - 226) <= 1);
    REQUIRE(abs(corner_in(VK_FORMAT_R8G8B8A8_UNORM)[0] - 194) <= 1);
}

// Or its silence would prove nothing.
static void test_the_layer_objects_to_a_race(void) {
    rw_offscreen screen;
    rw_error error;
    rw_vulkan_buffer buffer = {0};
    open_screen(&screen, VK_FORMAT_R8G8B8A8_SRGB);
    REQUIRE(
        rw_vulkan_reserve(&screen.on, &buffer, 4, VK_BUFFER_USAGE_TRANSFER_DST_BIT, true, &error));
    REQUIRE(rw_vulkan_begin(&screen.on, &screen.commands, &error));
    vkCmdFillBuffer(screen.commands.buffer, buffer.buffer, 0, 4, 1);
    vkCmdFillBuffer(screen.commands.buffer, buffer.buffer, 0, 4, 2);
    rw_vulkan_buffer_destroy(&screen.on, &buffer);
    rw_offscreen_close(&screen);
    REQUIRE(strstr(screen.complaint, "WRITE_AFTER_WRITE") != NULL);
}

int main(void) {
    test_a_steady_frame_makes_and_uploads_nothing();
    test_every_failure_is_reported_and_leaves_nothing_behind();
    test_formats();
    test_the_layer_objects_to_a_race();
    return 0;
}
