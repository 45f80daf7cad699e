#include "nav/map.h"

#include <stdlib.h>

#include "base/memory.h"

#define DISTRICT_SIDE 4 // in tiles
#define BAND_HEIGHT 0.25f

// About 10,000 square metres of floor, and 80 MB.
#define MOST_PATCHES 16384

// No point of a cell is further than this from its place.
#define CELL_DIAGONAL (1.42f * RW_CELL_SIZE)

#define MOST_ROOM (RW_AMPLE_ROOM + CELL_DIAGONAL)
#define NUDGES 5

void rw_map_lack_memory(rw_map *map) {
    map->is_full = map->traveller.replicant->scene->lacked_memory = true;
}

void rw_map_free(rw_map *map) {
    for (int i = 0; i < map->patch_count; i++) {
        free(map->patches[i]->features);
        free(map->patches[i]->neighbours);
        free(map->patches[i]);
    }
    free((void *)map->patches);
    free((void *)map->table);
}

static int divided_down(int value, int divisor) {
    return (value - (value < 0 ? divisor - 1 : 0)) / divisor;
}

// The same rounding as a cell's, so that level 0 is in the middle of a band.
static int band_of(float level) {
    return rw_cell_index(level * (RW_CELL_SIZE / BAND_HEIGHT));
}

static bool is_same_patch(const rw_patch_key *a, const rw_patch_key *b) {
    return a->column == b->column && a->row == b->row && a->band == b->band &&
           a->is_district == b->is_district;
}

// Where the patch is, or would go. The table is never more than half full.
static rw_patch **slot_of(const rw_map *map, const rw_patch_key *key) {
    uint32_t hash = (uint32_t)key->column * 0x9e3779b1U + (uint32_t)key->row * 0x85ebca77U +
                    (uint32_t)(2 * key->band + key->is_district) * 0xc2b2ae3dU;
    uint32_t mask = (uint32_t)map->table_size - 1U, slot = hash >> 12U & mask;
    while (map->table[slot] != NULL && !is_same_patch(&map->table[slot]->key, key)) {
        slot = (slot + 1U) & mask;
    }
    return &map->table[slot];
}

static rw_patch *find_patch(const rw_map *map, const rw_patch_key *key) {
    return map->table_size > 0 ? *slot_of(map, key) : NULL;
}

static bool make_room(rw_map *map) {
    rw_error error;
    rw_patch **patches = (rw_patch **)rw_reserve((void *)map->patches, &map->patch_capacity,
                                                 map->patch_count + 1, sizeof(rw_patch *), &error);
    map->patches = patches != NULL ? patches : map->patches;
    if (patches == NULL || 2 * (map->patch_count + 1) <= map->table_size) {
        return patches != NULL;
    }
    int size = map->table_size > 0 ? 4 * map->table_size : 512;
    rw_patch **table = (rw_patch **)calloc((size_t)size, sizeof(rw_patch *));
    if (table == NULL) {
        return false;
    }
    free((void *)map->table);
    map->table = table;
    map->table_size = size;
    for (int i = 0; i < map->patch_count; i++) {
        *slot_of(map, &patches[i]->key) = patches[i];
    }
    return true;
}

static rw_patch *add_patch(rw_map *map, const rw_patch_key *key) {
    size_t size = sizeof(rw_patch) + (key->is_district ? 0 : RW_TILE_CELLS * sizeof(rw_cell));
    map->is_full |= map->patch_count == MOST_PATCHES;
    if (map->is_full) {
        return NULL;
    }
    rw_patch *patch = make_room(map) ? calloc(1, size) : NULL;
    if (patch == NULL) {
        rw_map_lack_memory(map);
        return NULL;
    }
    patch->key = *key;
    patch->index = map->patch_count++;
    return map->patches[patch->index] = *slot_of(map, key) = patch;
}

static rw_point centre_of(const rw_patch_key *key, int cells) {
    float middle = 0.5f * (float)(cells - 1);
    return (rw_point){((float)(key->column * cells) + middle) * RW_CELL_SIZE,
                      ((float)(key->row * cells) + middle) * RW_CELL_SIZE};
}

typedef struct gathering {
    rw_map *map;
    rw_patch *district;
    int capacity;
} gathering;

static void keep_feature(void *context, const rw_feature *feature) {
    gathering *into = context;
    rw_patch *district = into->district;
    rw_error error;
    rw_feature *features = rw_reserve(district->features, &into->capacity, district->count + 1,
                                      sizeof *features, &error);
    if (features == NULL) {
        rw_map_lack_memory(into->map);
        return;
    }
    district->features = features;
    features[district->count++] = *feature;
}

static const rw_patch *district_of(rw_map *map, const rw_patch_key *tile) {
    const rw_patch_key key = {divided_down(tile->column, DISTRICT_SIDE),
                              divided_down(tile->row, DISTRICT_SIDE), tile->band,
                              .is_district = true};
    rw_patch *district = find_patch(map, &key);
    bool is_new = district == NULL;
    district = is_new ? add_patch(map, &key) : district;
    if (is_new && district != NULL) {
        const int cells = DISTRICT_SIDE * RW_MAP_TILE_SIDE;
        float radius = 0.5f * (float)cells * CELL_DIAGONAL + map->traveller.reach + MOST_ROOM;
        rw_visit_features(&map->traveller, centre_of(&key, cells), radius,
                          ((float)key.band + 0.5f) * BAND_HEIGHT, keep_feature,
                          &(gathering){map, district, 0});
    }
    return map->is_full ? NULL : district;
}

static rw_neighbour neighbour_for(const rw_traveller *traveller, const rw_feature *feature,
                                  unsigned parts) {
    rw_neighbour neighbour = {feature, parts, -INFINITY, -INFINITY};
    for (int i = 0; i < traveller->part_count; i++) {
        const rw_footprint_part *part = &traveller->parts[i];
        if ((parts >> i & 1U) != 0) {
            neighbour.reach = rw_max(neighbour.reach, part->reach);
            neighbour.girth =
                part->girth > 0.0f ? rw_max(neighbour.girth, part->girth) : neighbour.girth;
        }
    }
    return neighbour;
}

static void find_obstacles(const rw_traveller *traveller, const rw_patch *district,
                           const rw_outline *square, rw_patch *tile) {
    float level = (float)tile->key.band * BAND_HEIGHT;
    for (int i = 0; i < district->count; i++) {
        const rw_feature *feature = &district->features[i];
        if (rw_outline_distance(&feature->outline, square->centre) >
            1.42f * square->half.x + traveller->reach + MOST_ROOM) {
            continue;
        }
        rw_feature taller = *feature;
        taller.outline.low -= 0.5f * BAND_HEIGHT;
        taller.outline.high += 0.5f * BAND_HEIGHT;
        taller.measure += 0.5f * BAND_HEIGHT; // a tread's height
        rw_neighbour neighbour =
            neighbour_for(traveller, feature, rw_parts_facing(traveller, &taller, level));
        float range = neighbour.reach + RW_AMPLE_ROOM;
        if (neighbour.parts != 0 && rw_outline_gap(square, &feature->outline, range) < range) {
            tile->neighbours[tile->count++] = neighbour;
        }
    }
    tile->obstacle_count = tile->count;
}

static void find_treads(const rw_patch *district, const rw_outline *square, rw_patch *tile) {
    for (int i = 0; i < district->count; i++) {
        const rw_feature *feature = &district->features[i];
        if (feature->kind == RW_FEATURE_TREAD &&
            rw_outline_gap(square, &feature->outline, 0.01f) < 0.01f) {
            float fall = feature->outline.high - feature->measure;
            tile->neighbours[tile->count++].feature = feature;
            tile->lowest = rw_min(tile->lowest, feature->measure - fall);
            tile->highest = rw_max(tile->highest, feature->outline.high);
        }
    }
}

static rw_patch *add_tile(rw_map *map, const rw_patch_key *key) {
    const rw_patch *district = district_of(map, key);
    rw_patch *tile = district != NULL ? add_patch(map, key) : NULL;
    if (tile == NULL) {
        return NULL;
    }
    // A tread may be an obstacle too.
    rw_neighbour *all = malloc((size_t)(2 * district->count + 1) * sizeof *all);
    if (all == NULL) {
        rw_map_lack_memory(map);
        return NULL;
    }
    const float half = 0.5f * RW_MAP_TILE_SIDE * RW_CELL_SIZE;
    const rw_outline square = {
        centre_of(key, RW_MAP_TILE_SIDE), {1.0f, 0.0f}, .half = {half, half}};
    tile->neighbours = all;
    tile->level = tile->lowest = INFINITY;
    tile->highest = -INFINITY;
    find_obstacles(&map->traveller, district, &square, tile);
    find_treads(district, &square, tile);
    rw_neighbour *used = realloc(all, (size_t)(tile->count + 1) * sizeof *all);
    tile->neighbours = used != NULL ? used : all;
    return tile;
}

static rw_patch_key key_of(int column, int row, float level) {
    return (rw_patch_key){divided_down(column, RW_MAP_TILE_SIDE),
                          divided_down(row, RW_MAP_TILE_SIDE), .band = band_of(level)};
}

static rw_patch *tile_of(rw_map *map, int column, int row, float level) {
    const rw_patch_key key = key_of(column, row, level);
    if (map->latest == NULL || !is_same_patch(&map->latest->key, &key)) {
        rw_patch *tile = find_patch(map, &key);
        map->latest = tile != NULL ? tile : add_tile(map, &key);
    }
    return map->is_full ? NULL : map->latest;
}

static void set_level(const rw_traveller *traveller, rw_patch *tile, float level) {
    for (int i = 0; i < tile->obstacle_count && tile->level != level; i++) {
        const rw_feature *feature = tile->neighbours[i].feature;
        tile->neighbours[i] =
            neighbour_for(traveller, feature, rw_parts_facing(traveller, feature, level));
    }
    tile->level = level;
}

const rw_patch *rw_map_tile_at(rw_map *map, rw_vec3 point) {
    rw_patch *tile = tile_of(map, rw_cell_index(point.x), rw_cell_index(point.y), point.z);
    if (tile != NULL) {
        set_level(&map->traveller, tile, point.z);
    }
    return tile;
}

// Returns the obstacle that leaves the body's width least room, if any is near.
static const rw_feature *measure(const rw_patch *tile, rw_cell *cell) {
    const rw_feature *nearest = NULL;
    float room = MOST_ROOM, turning_room = MOST_ROOM;
    for (int i = 0; i < tile->obstacle_count; i++) {
        const rw_neighbour *each = &tile->neighbours[i];
        float distance = rw_outline_distance(&each->feature->outline, rw_point_of(cell->place));
        turning_room = rw_min(turning_room, distance - each->reach);
        if (distance - each->girth < room) {
            room = distance - each->girth;
            nearest = each->feature;
        }
    }
    cell->room = room;
    cell->turning_room = turning_room;
    return nearest;
}

// Backs away from whatever is nearest, by ever smaller moves, which closes in on a gap's middle.
static void nudge(const rw_patch *tile, const rw_feature *nearest, rw_cell *cell) {
    const rw_vec3 centre = cell->place;
    const float half = 0.5f * RW_CELL_SIZE;
    rw_cell trial = *cell;
    float move = 0.6f * half;
    for (int i = 0; i < NUDGES && nearest != NULL && cell->room < RW_LEAST_ROOM; i++) {
        rw_point on = rw_outline_nearest(&nearest->outline, rw_point_of(trial.place));
        rw_vec3 away =
            rw_normalize_or(rw_sub(trial.place, rw_point_at(on, centre.z)), (rw_vec3){0});
        rw_vec3 offset = rw_add_scaled(rw_sub(trial.place, centre), away, move);
        trial.place = rw_add(
            centre, rw_v3(rw_clamp(offset.x, -half, half), rw_clamp(offset.y, -half, half), 0.0f));
        nearest = measure(tile, &trial);
        *cell = trial.room > cell->room ? trial : *cell;
        move *= 0.55f;
    }
}

static int place_in_tile(const rw_patch *tile, int column, int row) {
    return (row - tile->key.row * RW_MAP_TILE_SIDE) * RW_MAP_TILE_SIDE + column -
           tile->key.column * RW_MAP_TILE_SIDE;
}

rw_cell *rw_map_cell(rw_map *map, int column, int row, float level) {
    rw_patch *tile = tile_of(map, column, row, level);
    if (tile == NULL) {
        return NULL;
    }
    int place = place_in_tile(tile, column, row);
    rw_cell *cell = &tile->cells[place];
    if (cell->number == 0) {
        *cell = (rw_cell){tile->index * RW_TILE_CELLS + place + 1, column, row,
                          rw_v3((float)column * RW_CELL_SIZE, (float)row * RW_CELL_SIZE, level),
                          .distance = INFINITY};
        set_level(&map->traveller, tile, level);
        const rw_feature *nearest = measure(tile, cell);
        if (cell->room > RW_LEAST_ROOM - 0.5f * CELL_DIAGONAL) {
            nudge(tile, nearest, cell);
        }
    }
    return cell;
}

const rw_cell *rw_map_known_cell(const rw_map *map, int column, int row, float level) {
    const rw_patch_key key = key_of(column, row, level);
    const rw_patch *tile = find_patch(map, &key);
    const rw_cell *cell = tile != NULL ? &tile->cells[place_in_tile(tile, column, row)] : NULL;
    return cell != NULL && cell->number != 0 ? cell : NULL;
}

float rw_map_level(rw_map *map, rw_vec3 from, rw_point point) {
    const rw_patch *tile = tile_of(map, rw_cell_index(point.x), rw_cell_index(point.y), from.z);
    if (tile == NULL || (tile->lowest > from.z - 1e-4f && tile->highest < from.z + 1e-4f)) {
        return from.z;
    }
    float change = rw_most_change(&map->traveller, rw_apart(rw_point_of(from), point));
    float level = -INFINITY;
    for (int i = tile->obstacle_count; i < tile->count; i++) {
        const rw_feature *tread = tile->neighbours[i].feature;
        float height = rw_tread_height(tread, point);
        if (height > level && fabsf(height - from.z) <= change && rw_tread_covers(tread, point)) {
            level = height;
        }
    }
    return level > -INFINITY && fabsf(level - from.z) > 1e-4f ? level : from.z;
}

float rw_map_room(rw_map *map, rw_station station) {
    const rw_patch *tile = rw_map_tile_at(map, station.position);
    if (tile == NULL) {
        return -INFINITY;
    }
    float room = RW_AMPLE_ROOM;
    rw_outline outlines[RW_MAX_FOOTPRINT_PARTS];
    bool is_placed = false;
    for (int i = 0; i < tile->obstacle_count; i++) {
        const rw_neighbour *each = &tile->neighbours[i];
        if (rw_outline_distance(&each->feature->outline, rw_point_of(station.position)) <
            each->reach + room) {
            if (!is_placed) {
                rw_traveller_place(&map->traveller, station, outlines);
                is_placed = true;
            }
            room = rw_feature_gap(each->feature, outlines, each->parts, room);
        }
    }
    return room;
}
