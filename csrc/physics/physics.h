// Rigid bodies on Bullet. This and geometry.h are the only way that the core reaches it.
// Callers check their input first: nothing here does.
#ifndef RW_PHYSICS_PHYSICS_H
#define RW_PHYSICS_PHYSICS_H

#include "base/error.h"
#include "physics/geometry.h"

#ifdef __cplusplus
extern "C" {
#endif

// No body moves faster, in metres a second.
#define RW_MAX_SPEED 500.0f
#define RW_MAX_ROWS 16

typedef struct rw_physics rw_physics;
typedef struct rw_collider rw_collider;

// What a collider is. The values are bits, so that a query can ask for several.
typedef enum rw_layer {
    RW_LAYER_STATIC = 1,
    RW_LAYER_KINEMATIC = 2, // keeps the velocity that it is given
    RW_LAYER_DYNAMIC = 4,
    // The next two push with the velocity that they are given, but go where they are placed.
    RW_LAYER_BASE = 8, // a replicant's hull; dynamic instead, if it is upright
    RW_LAYER_LIMB = 16 // an arm, or a held body: it meets only RW_LAYER_DYNAMIC
} rw_layer;

#define RW_LAYERS_FIXED (RW_LAYER_STATIC | RW_LAYER_KINEMATIC)
#define RW_LAYERS_BODIES (RW_LAYERS_FIXED | RW_LAYER_DYNAMIC)
#define RW_LAYERS_ALL (RW_LAYERS_BODIES | RW_LAYER_BASE | RW_LAYER_LIMB)

typedef struct rw_material {
    float friction;           // a pair uses the geometric mean
    float bounce;             // a pair uses the larger
    float rolling_resistance; // force per unit load on what rolls over this
} rw_material;

// A dynamic body that contacts can turn only about its own Z, and that never sleeps.
typedef struct rw_upright {
    rw_vec3 centre_of_mass;
    float inertia;
} rw_upright;

// How a mass is spread, where that is not evenly through the shapes.
typedef struct rw_inertial {
    int32_t is_given;
    rw_pose frame;   // the centre of mass and the principal axes
    rw_vec3 moments; // about those
} rw_inertial;

typedef struct rw_collider_def {
    rw_id id;
    int member; // tells apart the colliders of one id
    rw_layer layer;
    rw_pose pose;
    const rw_shape *shapes; // in the collider's frame; copied
    int shape_count;
    rw_material material;
    float mass;                // spread evenly through the shapes, unless upright
    const rw_upright *upright; // or NULL
    bool asleep;
    rw_inertial inertial;
} rw_collider_def;

// A velocity constraint on one body: push along `direction` at `point`, with a force between the
// limits, to bring that point's speed along it to `speed`. It is solved with the contacts.
typedef struct rw_row {
    rw_vec3 point, direction;
    float speed;
    float least_force, most_force;
} rw_row;

typedef struct rw_filter {
    unsigned layers;
    rw_id owner; // skips this replicant's colliders and what it holds; or 0
    rw_id id;    // skips this body, held or not; or 0
    // Static and kinematic shapes that lie wholly below this height are skipped.
    float ground_height;
} rw_filter;

static inline rw_filter rw_filter_for(unsigned layers, rw_id owner) {
    rw_filter filter = {layers, owner, 0, -INFINITY};
    return filter;
}

// Whose shape a query found.
typedef struct rw_surface {
    rw_id id;
    rw_id owner; // the holder of a held body; otherwise the id
    rw_layer layer;
    rw_material material;
    const rw_shape *shape; // in the world; valid until the physics next changes
} rw_surface;

typedef struct rw_contact {
    int index; // among the query's shapes
    const rw_shape *shape;
    rw_gap gap;
    rw_surface other;
} rw_contact;

typedef struct rw_hit {
    float distance;
    rw_vec3 normal;
    rw_surface other;
} rw_hit;

// It must not change the physics, nor start another query of it.
typedef void rw_contact_visitor(void *context, const rw_contact *contact);

rw_physics *rw_physics_create(float dt, rw_error *error);
// Destroys its colliders too.
void rw_physics_destroy(rw_physics *physics);
// Afterwards, every base and limb must be placed before a query looks for one.
bool rw_physics_step(rw_physics *physics, rw_error *error);
// Brings into the cache what the next step is likely to read.
void rw_physics_prefetch(const rw_physics *physics);

// Visits each pair of one of `shapes` and a collider's shape that are within `margin`, in order
// of id. A mesh comes once for each way in which it faces the shape. Queries never change what a
// later step does.
void rw_physics_contacts(rw_physics *physics, const rw_shape *shapes, int count, float margin,
                         rw_filter filter, rw_contact_visitor *visit, void *context);

// Whether that would visit any.
bool rw_physics_is_near(rw_physics *physics, const rw_shape *shape, float margin, rw_filter filter);

// Writes the ids that it would visit, each once and up to `most`, and returns their number.
int rw_physics_ids_near(rw_physics *physics, const rw_shape *shape, float margin, rw_filter filter,
                        rw_id *ids, int most);

// A visitor that keeps the least of their distances in a float.
void rw_note_least_gap(void *least, const rw_contact *contact);

bool rw_physics_raycast(rw_physics *physics, rw_ray ray, rw_filter filter, rw_hit *hit);

// Visits each shape whose box overlaps the region, likewise.
typedef void rw_surface_visitor(void *context, const rw_surface *surface);
void rw_physics_shapes_within(rw_physics *physics, rw_bounds region, rw_filter filter,
                              rw_surface_visitor *visit, void *context);

rw_collider *rw_collider_create(rw_physics *physics, const rw_collider_def *def, rw_error *error);
void rw_collider_destroy(rw_collider *collider);

rw_pose rw_collider_pose(const rw_collider *collider);
rw_vec3 rw_collider_centre_of_mass(const rw_collider *collider);
bool rw_collider_asleep(const rw_collider *collider);

// Its shapes as they lie in the world, valid until it moves.
const rw_shape *rw_collider_shapes(const rw_collider *collider, int *count);

// The gap from a shape to the nearest of them, if that is within `limit`.
bool rw_collider_gap(const rw_collider *collider, const rw_shape *shape, float limit, rw_gap *gap);

// Velocities are given at the centre of mass, in the world's axes.
rw_twist rw_collider_velocity(const rw_collider *collider);
void rw_collider_set_velocity(rw_collider *collider, rw_twist velocity);

// Gives it the velocity that would take it to `pose` in one step.
void rw_collider_aim(rw_collider *collider, rw_pose pose);

// Placing is for small moves that the step has allowed for. Teleporting also wakes what was
// around it and what is around it now.
void rw_collider_place(rw_collider *collider, rw_pose pose);
void rw_collider_teleport(rw_collider *collider, rw_pose pose);

// Forces and rows last for the next step. The torque is about the centre of mass.
void rw_collider_apply_force(rw_collider *collider, rw_vec3 force, rw_vec3 torque);
void rw_collider_set_rows(rw_collider *upright, const rw_row *rows, int count);

// Makes a dynamic body a limb of `holder`, or with 0 lets it go.
void rw_collider_set_holder(rw_collider *collider, rw_id holder);

// An inert limb pushes nothing, though queries still see it.
void rw_collider_set_inert(rw_collider *limb, bool inert);

// Lets a dynamic body through a replicant's arms and loads for some seconds, to leave its hand.
void rw_collider_pass_limbs(rw_collider *collider, rw_id owner, float duration);

#ifdef __cplusplus
}
#endif

#endif
