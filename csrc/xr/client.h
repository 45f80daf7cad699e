// An OpenXR application: each frame it gives a person's tracked head and hands, and shows a
// picture.
//
// Use it from one thread at a time. Any call may wait for the runtime.
#ifndef RW_XR_CLIENT_H
#define RW_XR_CLIENT_H

#include "xr/controllers.h"
#include "xr/vulkan_renderer.h"

typedef struct rw_xr_client rw_xr_client;

typedef struct rw_xr_options {
    unsigned profiles; // a bit for each rw_xr_profile to offer the runtime
    bool tracks_hands;
    bool wants_stage;
    float eye_height; // metres from the floor to the local space's origin, if there is no stage
    int samples;
} rw_xr_options;

typedef struct rw_xr_description {
    const char *runtime, *headset; // the client's own
    int version[3];
    char gpu[VK_MAX_PHYSICAL_DEVICE_NAME_SIZE];
    int width, height, samples; // of the left eye's image
    bool tracks_hands, has_stage;
} rw_xr_description;

typedef enum rw_xr_state {
    RW_XR_IDLE,      // the runtime wants no frames
    RW_XR_TAKEN_OFF, // no one is wearing the headset
    RW_XR_UNFOCUSED, // something else has the controllers, and perhaps the view
    RW_XR_FOCUSED,
    RW_XR_EXITING // close the client
} rw_xr_state;

// When idle or exiting, all but its state is zeros.
typedef struct rw_xr_frame {
    rw_xr_state state;
    rw_tracked tracked; // as predicted for when it will be shown; hands only when focused
    rw_vulkan_eye eyes[RW_EYE_COUNT]; // if the head is tracked
    bool is_seen;                     // whether a picture would be shown
    bool is_recentred;                // since the last frame
    bool has_stage;
    int dropped; // refreshes of the display since the last frame that had none of their own
    rw_xr_profile profiles[RW_SIDE_COUNT];
} rw_xr_frame;

rw_xr_client *rw_xr_client_create(const rw_xr_options *options, rw_error *error);

// Takes its leave of a runtime that is still there. NULL is allowed.
void rw_xr_client_destroy(rw_xr_client *client);

rw_xr_description rw_xr_client_describe(const rw_xr_client *client);

// Waits until the runtime wants a frame, and begins it. When idle it returns at once.
bool rw_xr_client_begin_frame(rw_xr_client *client, rw_xr_frame *frame, rw_error *error);

// Ends the frame, if one was begun. With no picture, nothing is shown. Pulses are from 0 to 1.
bool rw_xr_client_end_frame(rw_xr_client *client, const rw_vulkan_picture *picture,
                            const float pulses[RW_SIDE_COUNT], rw_error *error);

// Asks the runtime to wind the session down, as if the person had quit. Frames go on until one
// is RW_XR_EXITING.
bool rw_xr_client_request_exit(rw_xr_client *client, rw_error *error);

#endif
