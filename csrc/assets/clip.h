// An animation clip. It never changes once made, so any number of worlds and threads share one.
//
// A clip suits any rig: its lengths are in legs, from the hip joint to the ankle, and its heights
// are above the ankle of a foot that stands flat on the floor. It is made from a block of bytes
// with no pointers, an rw_clip_header and then its rw_clip_frames, which can be saved as it is.
#ifndef RW_ASSETS_CLIP_H
#define RW_ASSETS_CLIP_H

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"
#include "base/pose.h"

enum {
    RW_CLIP_FORMAT = 0x31435752, // "RWC1", little-endian
    RW_CLIP_BONES = 22,          // in the order of rw_bone
    RW_CLIP_FEET = 2,            // left, then right
    RW_CLIP_MOST_FRAMES = 1000000
};

typedef struct rw_clip_header {
    int32_t format; // RW_CLIP_FORMAT
    int32_t frame_count;
    int32_t loops;              // 0 or 1
    float frame_time;           // seconds
    rw_vec3 feet[RW_CLIP_FEET]; // the performer's, from ankle to toe joint in the T-pose
} rw_clip_header;

// The root is a smooth path on the ground beneath the hips. All the rest is in the root's frame.
typedef struct rw_clip_frame {
    float root_x, root_y;
    float root_heading; // continuous: it does not wrap at a half turn
    rw_vec3 pelvis;     // midway between the hip joints
    rw_vec3 ankles[RW_CLIP_FEET];
    // Away from a T-pose whose arms lie exactly along Y, and whose legs lie exactly along Z.
    rw_quat rotations[RW_CLIP_BONES];
} rw_clip_frame;

typedef struct rw_clip rw_clip;

// Checks and copies a block, which need not be aligned. The caller owns one reference.
rw_clip *rw_clip_create(const void *block, size_t size, rw_error *error);
void rw_clip_retain(rw_clip *clip);
void rw_clip_release(rw_clip *clip);

// These are valid for as long as the clip is.
const void *rw_clip_block(const rw_clip *clip, size_t *size);
const rw_clip_header *rw_clip_info(const rw_clip *clip);
const rw_clip_frame *rw_clip_frames(const rw_clip *clip);

// Of its block, from a seed of 0.
uint64_t rw_clip_digest(const rw_clip *clip);

// Seconds from the first frame to the last. A single frame lasts for one frame time.
float rw_clip_duration(const rw_clip *clip);

#endif
