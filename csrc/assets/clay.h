// Modelling a skin in code: rings of points are joined into a coarse cage, which is then smoothed.
// Each point carries how much it follows each bone, and each face a paint.
#ifndef RW_ASSETS_CLAY_H
#define RW_ASSETS_CLAY_H

#include "base/error.h"
#include "base/mesh.h"
#include "base/pose.h"

#define RW_CLAY_BONES 57
#define RW_CLAY_PAINTS 20
#define RW_CLAY_CAPACITY 32768 // of points, and of faces
#define RW_MOST_LOOP_POINTS 12

typedef struct rw_clay_point {
    rw_vec3 at;
    float weights[RW_CLAY_BONES];
} rw_clay_point;

// Its corners go anticlockwise, seen from outside.
typedef struct rw_clay_face {
    int corners[4];
    int paint;
} rw_clay_face;

typedef struct rw_clay {
    int paint; // of the faces that are added next
    int point_count, face_count;
    int first_point, first_face; // of the lump that is being made
    bool is_spoilt;              // memory or room ran out; all that follows is harmless
    rw_clay_point points[RW_CLAY_CAPACITY];
    rw_clay_face faces[RW_CLAY_CAPACITY];
} rw_clay;

// Points that go anticlockwise about the way in which a tube is being drawn out.
typedef struct rw_loop {
    int count;
    int points[RW_MOST_LOOP_POINTS];
} rw_loop;

// A contour across a tube, as it will be once smoothed.
typedef struct rw_contour {
    rw_vec3 centre;
    rw_vec3 along, ahead;      // unit vectors: the tube's way, and that to the first point
    float front, back, across; // how far it reaches from the centre
    float squareness;          // 0 is an oval, and 1 nearly a rectangle
    float turn;                // of the first point from `ahead`, in steps between points
} rw_contour;

// One mesh for each paint, of which some may be empty. It is one block of memory.
typedef struct rw_sculpture {
    rw_mesh skins[RW_CLAY_PAINTS];
} rw_sculpture;

int rw_clay_add_point(rw_clay *clay, rw_vec3 at);
void rw_clay_add_face(rw_clay *clay, int first, int second, int third, int fourth);
rw_loop rw_clay_add_ring(rw_clay *clay, rw_contour contour, int count);

// Joins each point to the one in the same place of the next loop. Bit i of `gaps` leaves out the
// face that follows point i.
void rw_clay_join(rw_clay *clay, const rw_loop *from, const rw_loop *to, unsigned gaps);

// The same for a loop that starts anywhere, such as the edge of a gap.
void rw_clay_graft(rw_clay *clay, rw_loop from, const rw_loop *to);

// Draws a tube out from `end` to a new ring, which becomes its end. An empty loop starts one.
void rw_clay_extend(rw_clay *clay, rw_loop *end, rw_contour contour, int count);

// Closes the end of a tube, or its start. The loop has an even number of points.
void rw_clay_cap(rw_clay *clay, const rw_loop *loop, bool is_start);

// Moves `share` of the point's weight to a bone.
void rw_clay_pull(rw_clay_point *point, int bone, float share);

// Ends a lump, with so many rounds of Catmull and Clark's subdivision. If any, it must be closed.
void rw_clay_smooth(rw_clay *clay, int rounds);

// Moves the points with their bones, along arcs, so that a bent joint keeps its volume.
void rw_clay_bend(rw_clay *clay, const rw_pose *moves, int bone_count);

// A triangle's part is that of the bone which it follows most. The caller frees the result.
rw_sculpture *rw_clay_fire(const rw_clay *clay, const uint8_t *bone_parts, int bone_count,
                           rw_error *error);

#endif
