#include "assets/clip.h"

#include <stdlib.h>
#include <string.h>

#include "base/check.h"
#include "base/digest.h"
#include "base/memory.h"

#define FURTHEST_ROOT 1e5f // legs, and radians
#define FURTHEST_JOINT 100.0f
#define LONGEST_FOOT 10.0f

struct rw_clip {
    rw_references references;
    uint64_t digest;
    rw_clip_header header;
    rw_clip_frame frames[];
};

_Static_assert(offsetof(rw_clip, frames) == offsetof(rw_clip, header) + sizeof(rw_clip_header),
               "the header and the frames must form one block");

static size_t block_size(const rw_clip_header *header) {
    return sizeof *header + (size_t)header->frame_count * sizeof(rw_clip_frame);
}

static bool read_header(const void *block, size_t size, rw_clip_header *header, rw_error *error) {
    if (size < sizeof *header) {
        return RW_FAIL(error, RW_ERROR_INVALID, "a clip is cut off: it has only %zu bytes", size);
    }
    memcpy(header, block, sizeof *header);
    if (header->format != RW_CLIP_FORMAT) {
        return RW_FAIL(error, RW_ERROR_INVALID, "these bytes are not a clip of this version");
    }
    if (header->frame_count < 1 || header->frame_count > RW_CLIP_MOST_FRAMES) {
        return RW_FAIL(error, RW_ERROR_INVALID, "a clip must have from 1 to %d frames, not %d",
                       RW_CLIP_MOST_FRAMES, header->frame_count);
    }
    if (size != block_size(header)) {
        return RW_FAIL(error, RW_ERROR_INVALID, "a clip of %d frames must have %zu bytes, not %zu",
                       header->frame_count, block_size(header), size);
    }
    if (header->loops != 0 && header->loops != 1) {
        return RW_FAIL(error, RW_ERROR_INVALID, "a clip's loop flag must be 0 or 1, not %d",
                       header->loops);
    }
    return rw_check_range(header->frame_time, 1e-4f, 60.0f, "a clip's frame time", "s", error) &&
           rw_check_vector(header->feet[0], LONGEST_FOOT, "a clip's left foot", "legs", error) &&
           rw_check_vector(header->feet[1], LONGEST_FOOT, "a clip's right foot", "legs", error);
}

// False for NaN too.
static bool within(rw_vec3 vector, float limit) {
    return fabsf(vector.x) <= limit && fabsf(vector.y) <= limit && fabsf(vector.z) <= limit;
}

static bool check_frame(const rw_clip_frame *frame, int index, rw_error *error) {
    if (!within(rw_v3(frame->root_x, frame->root_y, frame->root_heading), FURTHEST_ROOT) ||
        !within(frame->pelvis, FURTHEST_JOINT) || !within(frame->ankles[0], FURTHEST_JOINT) ||
        !within(frame->ankles[1], FURTHEST_JOINT)) {
        return RW_FAIL(error, RW_ERROR_INVALID,
                       "frame %d of a clip must be finite, within %g legs of the origin, and "
                       "within %g legs of the floor and of the path that the frames around it take",
                       index, (double)FURTHEST_ROOT, (double)FURTHEST_JOINT);
    }
    for (int bone = 0; bone < RW_CLIP_BONES; bone++) {
        float squared = rw_quat_dot(frame->rotations[bone], frame->rotations[bone]);
        if (!(fabsf(squared - 1.0f) < 1e-3f)) {
            return RW_FAIL(
                error, RW_ERROR_INVALID,
                "the rotation of bone %d in frame %d of a clip must be a unit quaternion", bone,
                index);
        }
    }
    return true;
}

rw_clip *rw_clip_create(const void *block, size_t size, rw_error *error) {
    rw_clip_header header;
    if (!read_header(block, size, &header, error)) {
        return NULL;
    }
    size_t frames_size = size - sizeof header;
    rw_clip *clip = malloc(sizeof *clip + frames_size);
    if (clip == NULL) {
        rw_fail_memory(error);
        return NULL;
    }
    atomic_init(&clip->references, 1);
    clip->digest = rw_digest(0, block, size);
    clip->header = header;
    memcpy(clip->frames, (const char *)block + sizeof header, frames_size);
    for (int i = 0; i < header.frame_count; i++) {
        if (!check_frame(&clip->frames[i], i, error)) {
            free(clip);
            return NULL;
        }
    }
    return clip;
}

void rw_clip_retain(rw_clip *clip) {
    rw_references_add(&clip->references);
}

void rw_clip_release(rw_clip *clip) {
    if (clip != NULL && rw_references_drop(&clip->references)) {
        free(clip);
    }
}

const void *rw_clip_block(const rw_clip *clip, size_t *size) {
    *size = block_size(&clip->header);
    return (const char *)clip + offsetof(rw_clip, header);
}

uint64_t rw_clip_digest(const rw_clip *clip) {
    return clip->digest;
}

const rw_clip_header *rw_clip_info(const rw_clip *clip) {
    return &clip->header;
}

const rw_clip_frame *rw_clip_frames(const rw_clip *clip) {
    return clip->frames;
}

float rw_clip_duration(const rw_clip *clip) {
    return rw_max((float)(clip->header.frame_count - 1), 1.0f) * clip->header.frame_time;
}
