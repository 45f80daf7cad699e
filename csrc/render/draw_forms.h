// Gives a plain shape its finer form.
#ifndef RW_RENDER_DRAW_FORMS_H
#define RW_RENDER_DRAW_FORMS_H

#include "assets/forms.h"
#include "render/draw_list.h"

// The result lies within the box that holds the item's shape, which is a primitive.
void rw_give_form(const rw_assets *assets, rw_form form, rw_draw_item *item);

#endif
