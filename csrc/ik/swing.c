#include "ik/swing.h"

#include "ik/smoothing.h"

// A change of level this large is treated wholly as a stair, in metres.
#define STAIR 0.08f

// On stairs the foot rises before it moves on, and arrives before it sinks. Parts of the swing:
#define HEAD_START 0.23f
#define FIRST_CLIMB 0.33f // to clear one riser
#define LONGEST_CLIMB 0.6f
#define RISER 0.18f

#define PROBE_SPACING 0.25f
#define MOST_PROBES 4

static float off_plane(const rw_foothold *plane, rw_vec3 point) {
    return rw_dot(rw_sub(point, plane->point), plane->normal);
}

static void survey(rw_swing *swing, const rw_terrain *terrain) {
    rw_vec3 from = swing->from.point, to = swing->to.point;
    float bump = rw_max(fabsf(off_plane(&swing->from, to)), fabsf(off_plane(&swing->to, from)));
    swing->crest = rw_max(from.z, to.z);
    int count = (int)rw_min(rw_distance(from, to) / PROBE_SPACING, MOST_PROBES);
    for (int i = 1; i <= count; i++) {
        rw_vec3 point = rw_lerp(from, to, (float)i / (float)(count + 1));
        rw_terrain_hit ground;
        if (rw_terrain_near(terrain, point, &ground)) {
            swing->crest = rw_max(swing->crest, ground.point.z);
            bump = rw_max(bump, ground.point.z - point.z);
        }
    }
    swing->uneven = rw_min(bump / STAIR, 1.0f);
}

static float climb_time(float height) {
    return rw_clamp(FIRST_CLIMB + 1.1f * (height - RISER), FIRST_CLIMB, LONGEST_CLIMB);
}

// Without the offsets, and with its vectors not yet of unit length.
static rw_foothold on_path(const rw_swing *swing) {
    const rw_foothold *from = &swing->from, *to = &swing->to;
    float t = swing->progress;
    float up = swing->crest - from->point.z, down = swing->crest - to->point.z;
    float wait = HEAD_START * swing->uneven;
    // On the level it is a pendulum: slow to leave, and highest early.
    float late = t - 0.15f * (1.0f - swing->uneven) * t * (1.0f - t);
    float along =
        rw_ease(late, wait * rw_min(up / STAIR, 1.0f), 1.0f - wait * rw_min(down / STAIR, 1.0f));
    rw_vec3 point = rw_lerp(from->point, to->point, along);
    float over = from->point.z + up * rw_ease(t, 0.0f, climb_time(up)) -
                 down * rw_ease(t, 1.0f - climb_time(down), 1.0f);
    point.z =
        rw_mix(point.z, over, swing->uneven) + swing->lift * t * (1.0f - t) * (5.2f - 2.4f * t);
    return (rw_foothold){point, rw_lerp(from->normal, to->normal, along),
                         rw_lerp(from->facing, to->facing, along)};
}

static float fade(const rw_swing *swing) {
    return 1.0f - rw_ease(swing->progress, 0.0f, 1.0f);
}

void rw_swing_aim(rw_swing *swing, const rw_terrain *terrain, rw_foothold to, float lift) {
    rw_foothold before = swing->progress > 0.0f ? on_path(swing) : swing->from;
    swing->to = to;
    swing->lift = lift;
    survey(swing, terrain);
    rw_foothold after = on_path(swing);
    float weight = 1.0f / fade(swing);
    swing->offset = rw_add_scaled(swing->offset, rw_sub(before.point, after.point), weight);
    swing->facing_offset =
        rw_add_scaled(swing->facing_offset, rw_sub(before.facing, after.facing), weight);
}

rw_foothold rw_swing_place(const rw_swing *swing) {
    rw_foothold place = on_path(swing);
    float left = fade(swing);
    rw_vec3 facing = rw_add_scaled(place.facing, swing->facing_offset, left);
    return (rw_foothold){rw_add_scaled(place.point, swing->offset, left),
                         rw_normalize_or(place.normal, swing->to.normal),
                         rw_normalize_or(facing, swing->to.facing)};
}
