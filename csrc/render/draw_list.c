#include "render/draw_list.h"

#include <limits.h>
#include <stdlib.h>

#include "base/memory.h"

bool rw_draw_list_reserve(rw_draw_list *list, int extra, rw_error *error) {
    if (extra > INT_MAX - list->count) {
        return rw_fail_memory(error);
    }
    rw_draw_item *items =
        rw_reserve(list->items, &list->capacity, list->count + extra, sizeof *items, error);
    if (items == NULL) {
        return false;
    }
    list->items = items;
    return true;
}

rw_pose *rw_draw_list_add_bones(rw_draw_list *list, int count, rw_error *error) {
    rw_pose *bones = rw_reserve(list->bones, &list->bone_capacity, list->bone_count + count,
                                sizeof *bones, error);
    if (bones == NULL) {
        return NULL;
    }
    list->bones = bones;
    list->bone_count += count;
    return bones + list->bone_count - count;
}

void rw_draw_list_free(rw_draw_list *list) {
    free(list->bones);
    free(list->items);
    *list = (rw_draw_list){0};
}
