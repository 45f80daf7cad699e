// Makes a draw list independent of its world, so that it can be drawn later or on another thread.
#ifndef RW_WORLD_STOCK_H
#define RW_WORLD_STOCK_H

#include "render/plain_item.h"
#include "world/world.h"

// Writes an item for each of the list's. The stock keeps all that they name alive.
rw_stock *rw_stock_create(const rw_world *world, const rw_draw_list *list, rw_plain_item *items,
                          rw_error *error);
void rw_stock_destroy(rw_stock *stock);

#endif
