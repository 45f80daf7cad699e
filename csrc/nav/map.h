// What a traveller finds at each place, worked out only where a search goes. A place has a cell for
// each level of ground there, so floors may lie over each other.
#ifndef RW_NAV_MAP_H
#define RW_NAV_MAP_H

#include "nav/terrain.h"

#define RW_CELL_SIZE 0.1f

// A tile has this many cells along a side.
#define RW_MAP_TILE_SIDE 8
#define RW_TILE_CELLS (RW_MAP_TILE_SIDE * RW_MAP_TILE_SIDE)

typedef struct rw_cell {
    int number;      // the map's for it, from 1; 0 until it is first asked for
    int column, row; // cell (0, 0) is centred on the origin
    // Its centre, or if that is too cramped, the roomiest place in it. So a gap is found wherever
    // the grid happens to lie.
    rw_vec3 place;
    // There, around the body's width and around all that it sweeps as it turns; up to a little more
    // than RW_AMPLE_ROOM.
    float room, turning_room;

    // A field's.
    float distance;
    int parent; // the number of the next cell towards the goal, or 0
    bool is_settled;

    uint32_t visited[4]; // a search's: for each quarter of the cell, a bit for each heading
    int fine_visits;     // a fine search's: where it keeps the like, from 1
} rw_cell;

// A feature that is near a tile, and the traveller's parts that are at its height.
typedef struct rw_neighbour {
    const rw_feature *feature;
    unsigned parts;
    float reach, girth; // the greatest of those parts'
} rw_neighbour;

// A square of the floor, at one band of heights.
typedef struct rw_patch_key {
    int column, row, band;
    bool is_district;
} rw_patch_key;

// A tile has cells, and a district has the features for the tiles in it.
typedef struct rw_patch {
    rw_patch_key key;
    int index;
    int count;
    rw_feature *features; // a district's

    rw_neighbour *neighbours; // obstacles, and then treads
    int obstacle_count;
    float level;           // for which the neighbours' parts were last worked out
    float lowest, highest; // of its treads
    rw_cell cells[];
} rw_patch;

typedef struct rw_map {
    rw_traveller traveller;
    rw_patch **patches; // in the order that they were made
    int patch_count, patch_capacity;
    rw_patch **table; // the same, by their hashes
    int table_size;
    rw_patch *latest; // the tile that was last asked for
    bool is_full;     // it has reached its limit, or memory has run out
} rw_map;

static inline rw_map rw_map_for(const rw_traveller *traveller) {
    return (rw_map){.traveller = *traveller};
}

void rw_map_free(rw_map *map);

// Ends every search of the map. See rw_scene_check_memory.
void rw_map_lack_memory(rw_map *map);

static inline int rw_cell_index(float coordinate) {
    // Quicker than floorf, which the baseline processor has no instruction for.
    float scaled = coordinate * (1.0f / RW_CELL_SIZE) + 0.5f;
    int index = (int)scaled;
    return index - (scaled < (float)index);
}

// With the ground at `level`. NULL if the map is full.
rw_cell *rw_map_cell(rw_map *map, int column, int row, float level);

// NULL unless it has been asked for before.
const rw_cell *rw_map_known_cell(const rw_map *map, int column, int row, float level);

static inline rw_cell *rw_map_numbered(const rw_map *map, int number) {
    return &map->patches[(number - 1) / RW_TILE_CELLS]->cells[(number - 1) % RW_TILE_CELLS];
}

static inline bool rw_cell_is_open(const rw_cell *cell) {
    return cell != NULL && cell->room >= RW_LEAST_ROOM;
}

// The height of the ground at a point, for a traveller that comes from `from`, which is near.
float rw_map_level(rw_map *map, rw_vec3 from, rw_point point);

// Between the traveller and the nearest obstacle, up to RW_AMPLE_ROOM.
float rw_map_room(rw_map *map, rw_station station);

// The tile that has a point, with its neighbours as they are for the point's height; or NULL.
const rw_patch *rw_map_tile_at(rw_map *map, rw_vec3 point);

#endif
