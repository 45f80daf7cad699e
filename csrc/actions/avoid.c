#include "actions/avoid.h"

#include "actions/rules.h"
#include "replicant/stops.h"
#include "replicant/travel.h"

// Between the places tried: less than a stair's tread, and than any hull is long.
#define SPACING 0.08f
#define TURN_SPACING 0.1f

// In metres or radians. Only a damaged snapshot gives a speed that needs more.
#define FURTHEST_LOOK 1000.0f

// The hull meets what it would enter by more than this; less is sliding along it.
#define ENTRY 0.002f

typedef struct lookout {
    const rw_driver *driver;
    // What the hull is already in, which is an obstacle only to going deeper.
    rw_old_contact entered[RW_MAX_OLD_CONTACTS];
    int entered_count;
    rw_id obstacle;
} lookout;

static void note_entered(void *context, const rw_contact *contact) {
    lookout *look = context;
    if (look->entered_count < RW_MAX_OLD_CONTACTS) {
        look->entered[look->entered_count++] =
            (rw_old_contact){contact->other.id, contact->gap.distance};
    }
}

static void note_obstacle(void *context, const rw_contact *contact) {
    lookout *look = context;
    float allowed = 0.0f;
    for (int i = 0; i < look->entered_count; i++) {
        if (look->entered[i].id == contact->other.id) {
            allowed = rw_min(allowed, look->entered[i].distance);
        }
    }
    if (look->obstacle == 0 && contact->gap.distance < allowed - ENTRY &&
        !rw_is_excluded(look->driver, contact->other.id)) {
        look->obstacle = contact->other.id;
    }
}

rw_id rw_find_obstacle(const rw_driver *driver, float distance, float turn) {
    const unsigned layers = RW_LAYERS_BODIES | RW_LAYER_BASE;
    const rw_replicant *replicant = driver->replicant;
    lookout look = {.driver = driver};
    rw_pose base = replicant->base;
    rw_hull_contacts(replicant, base, 0.0f, layers, note_entered, &look);
    distance = rw_clamp(distance, -FURTHEST_LOOK, FURTHEST_LOOK);
    turn = rw_clamp(turn, -FURTHEST_LOOK, FURTHEST_LOOK);
    int count = 1 + (int)rw_max(fabsf(distance) / SPACING, fabsf(turn) / TURN_SPACING);
    rw_pose piece = rw_make_pose(rw_v3(distance / (float)count, 0, 0),
                                 rw_quat_from_heading(turn / (float)count));
    for (int i = 0; i < count && look.obstacle == 0; i++) {
        base = rw_settle(replicant, rw_compose(base, piece));
        rw_hull_contacts(replicant, base, 0.0f, layers, note_obstacle, &look);
    }
    return look.obstacle;
}
