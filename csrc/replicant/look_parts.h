// What the files that draw a replicant share.
#ifndef RW_REPLICANT_LOOK_PARTS_H
#define RW_REPLICANT_LOOK_PARTS_H

#include "render/draw_list.h"
#include "replicant/replicant.h"

typedef enum rw_dye {
    RW_DYE_SKIN,
    RW_DYE_NAIL,
    RW_DYE_SHIRT,
    RW_DYE_TRIM, // a collar or a cuff
    RW_DYE_TROUSERS,
    RW_DYE_SHOE,
    RW_DYE_SOLE,
    RW_DYE_FACE, // from here to the chair's, they are on the head
    RW_DYE_HAIR,
    RW_DYE_BROW,
    RW_DYE_LIPS,
    RW_DYE_CREASE,
    RW_DYE_EYE_WHITE,
    RW_DYE_IRIS,
    RW_DYE_PUPIL,
    RW_DYE_FRAME,
    RW_DYE_TYRE,
    RW_DYE_RIM,
    RW_DYE_STEEL,
    RW_DYE_CUSHION,
    RW_DYE_COUNT
} rw_dye;

typedef struct rw_portrait {
    const rw_replicant *replicant;
    const rw_assets *assets;
    rw_draw_list *list;
    bool headless;
    rw_color dyes[RW_DYE_COUNT];
} rw_portrait;

// Each is over that of the average masculine body.
typedef struct rw_girths {
    float neck, chest, waist, hips, arms, legs;
    float belly, bust; // these are metres, added in front
} rw_girths;

rw_girths rw_girths_of(const rw_appearance *appearance);

rw_color rw_nail_color(rw_color skin);

static inline rw_sheen rw_dye_sheen(rw_dye dye) {
    bool is_matt = dye == RW_DYE_HAIR || dye == RW_DYE_SHIRT || dye == RW_DYE_TRIM ||
                   dye == RW_DYE_TROUSERS || dye == RW_DYE_CUSHION;
    return is_matt ? RW_SHEEN_MATT : RW_SHEEN_SATIN;
}

// The list must have room.
static inline rw_draw_item *rw_portray(const rw_portrait *of, rw_pose frame, rw_shape shape,
                                       rw_dye dye, int part) {
    rw_draw_item *item = &of->list->items[of->list->count++];
    rw_draw_item_start(item, rw_shape_placed(frame, shape), of->replicant->id, of->dyes[dye]);
    item->part = (uint8_t)(part + 1);
    item->sheen = rw_dye_sheen(dye);
    return item;
}

// The person in a few primitives, for small frames; and as a smooth skin.
bool rw_portray_figure(const rw_portrait *of, rw_error *error);
bool rw_portray_person(const rw_portrait *of, rw_error *error);

bool rw_portray_chair(const rw_portrait *of, rw_error *error);

#endif
