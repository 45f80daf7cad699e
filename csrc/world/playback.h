// Taking a world through a recording: by simulating it again, or by setting the stored poses.
// Records come from a file, so these check them. After an error the world is only fit to be
// dropped.
#ifndef RW_WORLD_PLAYBACK_H
#define RW_WORLD_PLAYBACK_H

#include "world/edit.h"
#include "world/messages.h"

// Steps with the recorded controls, and no actions.
bool rw_world_replay_step(rw_world *world, const rw_command_record *commands, size_t count,
                          rw_error *error);

// One step of a recording, as it looked.
typedef struct rw_scene_moment {
    const rw_command_record *commands;
    const rw_motion_record *bodies;
    const rw_figure_record *figures;
    const rw_carried_record *carried;
    size_t command_count, body_count, figure_count, carried_count;
} rw_scene_moment;

bool rw_world_show_step(rw_world *world, const rw_scene_moment *moment, rw_error *error);

// Applies an edit only as far as stored poses leave it out, whatever the physics would now say.
bool rw_world_show_edit(rw_world *world, rw_edit edit, const void *payload,
                        const rw_library *library, rw_error *error);

#endif
