// What blocks a replicant's moves. The walker's base, trunk and hands are not moved by
// the physics; each gathers the planes that it may not cross, and slides along them.
//
// Every shape is convex, so it lies wholly behind its plane. A move that respects the planes
// within its own length therefore crosses nothing, however fast it is and however thin the wall.
#ifndef RW_REPLICANT_STOPS_H
#define RW_REPLICANT_STOPS_H

#include "replicant/replicant.h"

#define RW_MAX_STOPS 24

// A turning load's far end goes no faster than this, in metres a second. Stops allow only for
// straight moves, so a long step turns it in several pieces.
#define RW_LOAD_SWING 1.5f

static inline int rw_swing_pieces(float dt) {
    return 1 + (int)(99.0f * dt);
}

typedef struct rw_stop {
    rw_vec3 normal, point;
    float room; // how far the mover may go against the normal; negative if it must back out
} rw_stop;

// The deepest overlaps with what does not give way, or zeros. The building's is kept apart, so
// that being deep in something else never hides a move into a wall.
typedef struct rw_overlap {
    float building, other;
    rw_id id; // of the deeper
} rw_overlap;

static inline float rw_overlap_depth(rw_overlap overlap) {
    return rw_max(overlap.building, overlap.other);
}

// Whether either depth has grown, and to more than `allowed`.
static inline bool rw_deepens(rw_overlap before, rw_overlap after, float allowed) {
    return after.building > rw_max(before.building + 1e-6f, allowed) ||
           after.other > rw_max(before.other + 1e-6f, allowed);
}

// Start with rw_stops_clear. When it is full, it keeps those with the least room.
typedef struct rw_stops {
    rw_stop items[RW_MAX_STOPS];
    int count;
    rw_overlap overlap;
} rw_stops;

static inline void rw_stops_clear(rw_stops *stops) {
    stops->count = 0;
    stops->overlap = (rw_overlap){0};
}

void rw_stops_add(rw_stops *stops, rw_stop stop);

// The layers that block or are pushed by the hull, and by the head, hands and loads.
unsigned rw_hull_layers(const rw_replicant *replicant);
unsigned rw_limb_layers(const rw_replicant *replicant);

// Visits the contacts of the hull on a base at `base`. The ground is not among them.
void rw_hull_contacts(const rw_replicant *replicant, rw_pose base, float margin, unsigned layers,
                      rw_contact_visitor *visit, void *context);

// Visits the contacts of what a hand holds and its contents, were its wrist at `wrist` in the
// world.
void rw_load_contacts(const rw_replicant *replicant, int side, rw_pose wrist, float margin,
                      unsigned layers, rw_contact_visitor *visit, void *context);

// Each adds the stops for a move of up to `distance`: of the hull, and of the effectors and loads
// that stick out of it.
void rw_gather_hull_stops(const rw_replicant *replicant, rw_pose base, float distance,
                          rw_stops *stops);
void rw_gather_outstretched_stops(const rw_replicant *replicant, rw_pose base, float distance,
                                  rw_stops *stops);

// Of an effector and any load, at a pose in the replicant's frame.
rw_overlap rw_limb_overlap(const rw_replicant *replicant, int limb, rw_pose pose);

// The first thing on a ray that is in `layers` and would block a hand. The ray is in the
// replicant's frame, and so is the hit's normal.
bool rw_limb_raycast(const rw_replicant *replicant, rw_ray ray, unsigned layers, rw_hit *hit);

// The point on the way from `from` to `to` that is `room` short of what would block a hand, or else
// `to`. All are in the replicant's frame. What can be seen from this side is not beyond a wall.
rw_vec3 rw_in_sight_of(const rw_replicant *replicant, rw_vec3 from, rw_vec3 to, float room);

static inline bool rw_is_hidden(const rw_replicant *replicant, rw_vec3 from, rw_vec3 to) {
    return rw_distance(rw_in_sight_of(replicant, from, to, 0.0f), to) > 0.0f;
}

// How far from the base's axis a turn can bring anything against a stop.
float rw_swing_radius(const rw_replicant *replicant);

// Of the hull and what sticks out of it.
rw_overlap rw_deepest_overlap(const rw_replicant *replicant, rw_pose base);

// Makes the stops upright, for a move over the ground, and drops those overhead or underfoot.
void rw_stops_level(rw_stops *stops);

// The move nearest to `wanted` that the stops allow.
rw_vec3 rw_stops_slide(const rw_stops *stops, rw_vec3 wanted);

// Slides an effector's `pose` by `move`, both in the replicant's frame, and keeps a hand within its
// arm's reach. Returns false if nothing was near enough to matter.
bool rw_slide_limb(const rw_replicant *replicant, int limb, rw_pose *pose, rw_vec3 move);

#endif
