#include "scene/scene.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/check.h"
#include "base/digest.h"
#include "base/memory.h"

bool rw_scene_init(rw_scene *scene, float dt, rw_error *error) {
    *scene = (rw_scene){.dt = dt, .next_id = 1};
    if (!rw_check_range(dt, 1e-4f, 0.05f, "dt", "s", error)) {
        return false;
    }
    scene->physics = rw_physics_create(dt, error);
    return scene->physics != NULL;
}

void rw_scene_free(rw_scene *scene) {
    for (int i = 0; i < scene->body_count; i++) {
        rw_body_free(scene->bodies[i]);
    }
    free((void *)scene->bodies);
    rw_scene_truncate_clips(scene, 0);
    free((void *)scene->clips);
    rw_physics_destroy(scene->physics);
}

rw_body *rw_scene_add(rw_scene *scene, const rw_body_def *def, const rw_piece *pieces,
                      int piece_count, const rw_library *library, const char *name,
                      const char *category, rw_error *error) {
    void *bodies = rw_reserve((void *)scene->bodies, &scene->body_capacity, scene->body_count + 1,
                              sizeof(rw_body *), error);
    if (bodies == NULL) {
        return NULL;
    }
    scene->bodies = (rw_body **)bodies;
    rw_body *body = rw_body_create(scene->physics, scene->next_id, def, pieces, piece_count,
                                   library, name, category, error);
    if (body != NULL) {
        scene->bodies[scene->body_count++] = body;
        scene->next_id++;
    }
    return body;
}

bool rw_scene_gather_assets(const rw_scene *scene, rw_library *library, rw_error *error) {
    bool whole = true;
    for (int i = 0; i < scene->body_count && whole; i++) {
        whole = rw_library_add_all(library, &scene->bodies[i]->assets, error);
    }
    return whole;
}

int rw_scene_find_clip(const rw_scene *scene, uint64_t digest) {
    for (int i = 0; i < scene->clip_count; i++) {
        if (rw_clip_digest(scene->clips[i]) == digest) {
            return i + 1;
        }
    }
    return 0;
}

int rw_scene_share_clip(rw_scene *scene, rw_clip *clip, rw_error *error) {
    void *clips = rw_reserve((void *)scene->clips, &scene->clip_capacity, scene->clip_count + 1,
                             sizeof(rw_clip *), error);
    if (clips == NULL) {
        return 0;
    }
    scene->clips = (rw_clip **)clips;
    rw_clip_retain(clip);
    scene->clips[scene->clip_count] = clip;
    return ++scene->clip_count;
}

int rw_scene_add_clip(rw_scene *scene, const void *block, size_t size, rw_error *error) {
    int id = rw_scene_find_clip(scene, rw_digest(0, block, size));
    rw_clip *clip = id == 0 ? rw_clip_create(block, size, error) : NULL;
    if (clip != NULL) {
        id = rw_scene_share_clip(scene, clip, error);
        rw_clip_release(clip);
    }
    return id;
}

void rw_scene_truncate_clips(rw_scene *scene, int count) {
    while (scene->clip_count > count) {
        rw_clip_release(scene->clips[--scene->clip_count]);
    }
}

// The place of the first body whose id is not less than `id`.
static int place_of(const rw_scene *scene, rw_id id) {
    int low = 0, high = scene->body_count;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (scene->bodies[middle]->id < id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

void rw_scene_remove(rw_scene *scene, rw_body *body) {
    int place = place_of(scene, body->id);
    scene->body_count--;
    memmove((void *)&scene->bodies[place], (void *)&scene->bodies[place + 1],
            (size_t)(scene->body_count - place) * sizeof(rw_body *));
    rw_collider_destroy(body->collider);
    rw_body_free(body);
}

rw_body *rw_scene_find(const rw_scene *scene, rw_id id) {
    int place = place_of(scene, id);
    return place < scene->body_count && scene->bodies[place]->id == id ? scene->bodies[place]
                                                                       : NULL;
}

bool rw_scene_fail_missing(const rw_scene *scene, rw_id id, rw_error *error) {
    if (id >= 1 && id < scene->next_id) {
        return RW_FAIL(error, RW_ERROR_REMOVED, "id %d has been removed from the world", id);
    }
    if (scene->next_id == 1) {
        return RW_FAIL(error, RW_ERROR_INVALID, "unknown id %d: the world is empty", id);
    }
    return RW_FAIL(error, RW_ERROR_INVALID, "unknown id %d: this world's ids run from 1 to %d", id,
                   scene->next_id - 1);
}

const char *rw_scene_label(const rw_scene *scene, rw_id id, char text[RW_LABEL_SIZE]) {
    const rw_body *body = rw_scene_find(scene, id);
    const char *name = body == NULL ? "" : body->name[0] != '\0' ? body->name : body->category;
    if (name[0] != '\0') {
        (void)snprintf(text, RW_LABEL_SIZE, "'%.60s' (id %d)", name, id);
    } else {
        (void)snprintf(text, RW_LABEL_SIZE, "%s %d", body != NULL ? "body" : "replicant", id);
    }
    return text;
}
