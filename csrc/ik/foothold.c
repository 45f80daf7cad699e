#include "ik/foothold.h"

#include <stddef.h>

// A shoe's outline about the ankle, at the reference height.
#define HEEL (-0.07f)
#define TOE 0.18f
#define HALF_WIDTH 0.04f

// The part of the sole that is never left to overhang an edge.
#define ARCH_START 0.03f
#define ARCH_END 0.1f

// No body fits nearer than this to an obstacle, so there is no need to look.
#define BODY_RADIUS 0.16f

#define WALL_GAP 0.012f
#define WALL_SIGHT 0.035f
#define RISER_GAP 0.02f
#define SHORTEST_TREAD 0.2f
#define SAME_LEVEL 0.012f
#define STEEPEST_NORMAL 0.75f
#define MOST_STAIRS 6
#define EDGE_HALVINGS 4

// So that a ray starts above a step of exactly the greatest height.
#define HEADROOM 0.01f

bool rw_terrain_near(const rw_terrain *terrain, rw_vec3 point, rw_terrain_hit *hit) {
    float reach = terrain->step_height + HEADROOM;
    point.z += reach;
    return terrain->ground(terrain->context, point, rw_v3(0, 0, -1), 2.0f * reach, hit) &&
           hit->normal.z > STEEPEST_NORMAL;
}

static float height_on_plane(const rw_terrain_hit *plane, rw_vec3 point) {
    rw_vec3 offset = rw_horizontal(rw_sub(point, plane->point));
    return plane->point.z - rw_dot(offset, plane->normal) / plane->normal.z;
}

static bool is_on_plane(const rw_terrain_hit *plane, rw_vec3 point) {
    return fabsf(point.z - height_on_plane(plane, point)) < SAME_LEVEL;
}

// Looks from `root` to `end` just above a step's height, climbing any stairs on the way. `end`
// takes the height that was climbed to.
static bool find_wall(const rw_terrain *terrain, rw_vec3 root, rw_vec3 *end, rw_terrain_hit *wall) {
    rw_vec3 way = rw_normalize_or(rw_horizontal(rw_sub(*end, root)), rw_unit_axis(0));
    for (int stair = 0; stair < MOST_STAIRS; stair++) {
        end->z = root.z;
        rw_vec3 eye = rw_v3(root.x, root.y, root.z + terrain->step_height + HEADROOM);
        if (!terrain->obstacle(terrain->context, eye, way, rw_distance(root, *end), wall)) {
            return false;
        }
        rw_vec3 before = rw_add_scaled(wall->point, way, -RISER_GAP);
        before.z = root.z;
        rw_terrain_hit ground;
        if (!rw_terrain_near(terrain, before, &ground) || ground.point.z < root.z + SAME_LEVEL) {
            return true;
        }
        root = ground.point;
    }
    return true;
}

float rw_foothold_intrusion(const rw_foothold *hold, float scale, const rw_terrain_hit *wall) {
    float along = rw_dot(hold->facing, wall->normal);
    float nearest = rw_min((HEEL + HALF_WIDTH) * along, (TOE - HALF_WIDTH) * along) - HALF_WIDTH;
    float gap = rw_dot(rw_sub(hold->point, wall->point), wall->normal) + nearest * scale;
    return rw_max(WALL_GAP - gap, 0.0f);
}

void rw_foothold_back_away(rw_foothold *hold, float scale, const rw_terrain_hit *wall) {
    hold->point =
        rw_add_scaled(hold->point, wall->normal, rw_foothold_intrusion(hold, scale, wall));
}

// Also raises the foothold to the highest stair on the way to it.
static bool keep_clear(const rw_terrain *terrain, rw_vec3 root, float scale, rw_foothold *hold,
                       rw_terrain_hit *nearby) {
    bool blocked = false;
    for (int corner = 0; corner < 4 && terrain->obstacle != NULL; corner++) {
        float along = corner < 2 ? TOE * scale + WALL_SIGHT : HEEL * scale - WALL_SIGHT;
        float across = (HALF_WIDTH * scale + WALL_SIGHT) * (corner % 2 == 0 ? 1.0f : -1.0f);
        rw_vec3 end = rw_add_scaled(rw_add_scaled(hold->point, hold->facing, along),
                                    rw_left_of(hold->facing), across);
        if (rw_length(rw_horizontal(rw_sub(end, root))) < BODY_RADIUS * scale) {
            continue;
        }
        rw_terrain_hit wall;
        if (find_wall(terrain, root, &end, &wall)) {
            *nearby = (rw_terrain_hit){wall.point,
                                       rw_normalize_or(rw_horizontal(wall.normal), (rw_vec3){0})};
            blocked = blocked || rw_foothold_intrusion(hold, scale, nearby) > 0.0f;
            rw_foothold_back_away(hold, scale, nearby);
        }
        hold->point.z = rw_max(hold->point.z, end.z);
    }
    return blocked;
}

// The height reached by walking from `root` to `end` a tread at a time.
static float walk_to(const rw_terrain *terrain, rw_vec3 root, rw_vec3 end) {
    float treads = rw_length(rw_horizontal(rw_sub(end, root))) / SHORTEST_TREAD;
    int count = 1 + (int)rw_min(treads, MOST_STAIRS);
    float height = root.z;
    for (int i = 1; i <= count; i++) {
        rw_vec3 point = rw_lerp(root, end, (float)i / (float)count);
        point.z = height;
        rw_terrain_hit ground;
        height = rw_terrain_near(terrain, point, &ground) ? ground.point.z : height;
    }
    return height;
}

// A line across the sole, along which to look for an edge.
typedef struct section {
    rw_vec3 middle, axis;
    float ends[2];  // along the axis: behind the middle, then ahead
    float needs[2]; // how far a tread that holds only that end must reach, to be stood on
} section;

typedef struct probe {
    bool found;
    rw_terrain_hit hit;
} probe;

static probe probe_at(const rw_terrain *terrain, const section *line, float along) {
    probe result = {0};
    result.found =
        rw_terrain_near(terrain, rw_add_scaled(line->middle, line->axis, along), &result.hit);
    return result;
}

// Slides the section off any edge that it lies across, the shorter way: on to the upper tread, or
// clear of the riser. Returns the ground that it then rests on.
static probe settle(const rw_terrain *terrain, section *line) {
    probe ends[2] = {probe_at(terrain, line, line->ends[0]),
                     probe_at(terrain, line, line->ends[1])};
    int high = !ends[0].found || (ends[1].found && ends[1].hit.point.z > ends[0].hit.point.z);
    probe upper = ends[high], lower = ends[1 - high];
    if (!upper.found || (lower.found && is_on_plane(&upper.hit, lower.hit.point))) {
        return upper;
    }
    float on = line->ends[high], off = line->ends[1 - high];
    for (int i = 0; i < EDGE_HALVINGS; i++) {
        float between = 0.5f * (on + off);
        probe middle = probe_at(terrain, line, between);
        if (middle.found && is_on_plane(&upper.hit, middle.hit.point)) {
            on = between;
        } else {
            off = between;
            lower = middle;
        }
    }
    float upwards = high == 1 ? 1.0f : -1.0f;
    float on_to = rw_max((on - line->needs[high]) * upwards, 0.0f);
    float clear = (line->ends[high] - off) * upwards;
    bool goes_up = !lower.found || on_to <= clear;
    line->middle = rw_add_scaled(line->middle, line->axis, (goes_up ? on_to : -clear) * upwards);
    return goes_up ? upper : lower;
}

static void rest_on_ground(const rw_terrain *terrain, float scale, rw_foothold *hold) {
    float arch = 0.5f * (ARCH_START + ARCH_END) * scale, half = arch - ARCH_START * scale;
    section line = {rw_add_scaled(hold->point, hold->facing, arch),
                    hold->facing,
                    {HEEL * scale - arch - RISER_GAP, TOE * scale - arch + RISER_GAP},
                    {half, -half}};
    probe ground = settle(terrain, &line);
    if (ground.found) {
        line.middle.z = height_on_plane(&ground.hit, line.middle);
    }
    float side = HALF_WIDTH * scale + RISER_GAP;
    line = (section){line.middle, rw_left_of(hold->facing), {-side, side}, {RISER_GAP, -RISER_GAP}};
    probe beside = settle(terrain, &line);
    ground = beside.found ? beside : ground;
    hold->point = rw_add_scaled(line.middle, hold->facing, -arch);
    hold->normal = ground.found ? ground.hit.normal : rw_unit_axis(2);
    if (ground.found) {
        hold->point.z = height_on_plane(&ground.hit, hold->point);
    }
}

bool rw_foothold_find(const rw_terrain *terrain, rw_vec3 root, float scale, rw_foothold *hold,
                      rw_terrain_hit *wall) {
    hold->point.z = root.z;
    bool blocked = keep_clear(terrain, root, scale, hold, wall);
    rw_vec3 arch = rw_add_scaled(hold->point, hold->facing, ARCH_START * scale);
    rw_terrain_hit ground;
    bool is_near = rw_terrain_near(terrain, arch, &ground);
    hold->point.z = is_near ? ground.point.z : walk_to(terrain, root, arch);
    rest_on_ground(terrain, scale, hold);
    return blocked;
}

bool rw_foothold_feel(const rw_terrain *terrain, const rw_foothold *hold, float scale,
                      rw_terrain_hit *hit) {
    rw_vec3 arch = rw_add_scaled(hold->point, hold->facing, 0.5f * (ARCH_START + ARCH_END) * scale);
    if (!rw_terrain_near(terrain, arch, hit)) {
        return false;
    }
    hit->point = rw_v3(hold->point.x, hold->point.y, height_on_plane(hit, hold->point));
    return true;
}
