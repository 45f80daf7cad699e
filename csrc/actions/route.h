// Finding a way for a hand, its arm and its load. A straight line from the side to a table top
// passes through the table's edge. Poses are in the replicant's frame.
#ifndef RW_ACTIONS_ROUTE_H
#define RW_ACTIONS_ROUTE_H

#include "actions/clearance.h"

#define RW_MAX_WAYPOINTS 6

// From where the arm is now to a goal.
typedef struct rw_route {
    rw_waypoint points[RW_MAX_WAYPOINTS];
    int count;
} rw_route;

// The shortest clear route through a few likely places, or with `straight` through none. If there
// is none, it gives the straight one and returns false; the collision rules then decide.
bool rw_plan_route(const rw_replicant *replicant, int side, rw_pose goal, bool straight,
                   rw_route *route);

// Of the wrist's travel and the elbow's swivel together, in metres.
float rw_route_length(const rw_route *route);

// `goal` takes the place of the last wrist, since a goal may move.
rw_waypoint rw_along_route(const rw_route *route, rw_pose goal, float fraction);

typedef struct rw_choice {
    int index; // among those offered
    rw_pose goal;
    rw_route route;
    float shortfall; // of the hand
    float
        crowding; // how much room the arm and its load lack, once there; infinite if it falls short
} rw_choice;

// The first of some goals that the arm can get to, or else the one that it comes nearest to that.
// There, its load must be `load_room` clear of everything.
rw_choice rw_choose_goal(const rw_replicant *replicant, int side, const rw_pose *goals, int count,
                         float load_room);

#endif
