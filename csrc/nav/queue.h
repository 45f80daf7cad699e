// A priority queue, cheapest first. Start it zeroed, and free `items`.
#ifndef RW_NAV_QUEUE_H
#define RW_NAV_QUEUE_H

#include "base/memory.h"

typedef struct rw_queued {
    float key;
    int item;
} rw_queued;

typedef struct rw_queue {
    rw_queued *items;
    int count, capacity;
} rw_queue;

// False if memory has run out.
static inline bool rw_queue_push(rw_queue *queue, float key, int item) {
    if (queue->count == queue->capacity) {
        rw_error error;
        rw_queued *items =
            rw_reserve(queue->items, &queue->capacity, queue->count + 256, sizeof *items, &error);
        if (items == NULL) {
            return false;
        }
        queue->items = items;
    }
    int place = queue->count++;
    for (; place > 0 && queue->items[(place - 1) / 2].key > key; place = (place - 1) / 2) {
        queue->items[place] = queue->items[(place - 1) / 2];
    }
    queue->items[place] = (rw_queued){key, item};
    return true;
}

// It must not be empty.
static inline rw_queued rw_queue_pop(rw_queue *queue) {
    rw_queued *items = queue->items, first = items[0], last = items[--queue->count];
    int place = 0;
    for (int child = 1; child < queue->count; place = child, child = 2 * child + 1) {
        // The last item is still in its place, so there is always a second child to read.
        child += items[child + 1].key < items[child].key;
        if (items[child].key >= last.key) {
            break;
        }
        items[place] = items[child];
    }
    items[place] = last;
    return first;
}

#endif
