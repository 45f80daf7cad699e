// A whole floor as one plain grid, for a world that is given goal after goal while its obstacles
// stay. A field on it costs a fraction of a geodesic's, and its distances are up to 3% longer.
#ifndef RW_NAV_CHART_H
#define RW_NAV_CHART_H

#include "nav/geodesic.h"

typedef struct rw_chart rw_chart;

void rw_chart_destroy(rw_chart *chart);

// Charts the floor that the traveller can get to from `origin`, unless `*chart` is of that already.
bool rw_chart_update(rw_chart **chart, const rw_traveller *traveller, rw_vec3 origin,
                     rw_error *error);

// False for a floor that is very large, or that lies over itself. Use a geodesic there.
bool rw_chart_is_usable(const rw_chart *chart);

// The goal is one from rw_goal_around.
bool rw_chart_bearing(rw_chart *chart, const rw_traveller *traveller, const rw_goal *goal,
                      rw_vec3 position, rw_bearing *bearing, rw_error *error);

#endif
