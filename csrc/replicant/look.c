#include "replicant/look.h"

#include "replicant/avatar.h"
#include "replicant/look_parts.h"

rw_girths rw_girths_of(const rw_appearance *appearance) {
    static const rw_girths girths[RW_FIGURE_COUNT][RW_BUILD_COUNT] = {
        {{1, 1, 1, 1, 1, 1, 0, 0},
         {0.92f, 0.92f, 0.88f, 0.93f, 0.9f, 0.9f, 0, 0},
         {1.1f, 1.1f, 1.06f, 1.03f, 1.15f, 1.08f, 0, 0.004f},
         {1.12f, 1.1f, 1.2f, 1.12f, 1.15f, 1.15f, 0.022f, 0.004f}},
        {{0.86f, 0.89f, 0.85f, 1.03f, 0.89f, 0.98f, 0, 0.03f},
         {0.82f, 0.84f, 0.77f, 0.96f, 0.83f, 0.9f, 0, 0.024f},
         {0.92f, 0.98f, 0.95f, 1.07f, 0.97f, 1.06f, 0, 0.03f},
         {0.97f, 1.02f, 1.09f, 1.16f, 1.06f, 1.17f, 0.012f, 0.034f}}};
    return girths[appearance->figure][appearance->build];
}

static rw_color chosen(rw_paint paint, rw_color otherwise) {
    return paint.applied ? paint.color : otherwise;
}

static rw_color mixed(rw_color from, rw_color to, int percent) {
    return (rw_color){(uint8_t)(from.red + (to.red - from.red) * percent / 100),
                      (uint8_t)(from.green + (to.green - from.green) * percent / 100),
                      (uint8_t)(from.blue + (to.blue - from.blue) * percent / 100)};
}

rw_color rw_nail_color(rw_color skin) {
    return mixed(skin, (rw_color){250, 214, 204}, 35);
}

static void mix_dyes(const rw_physique_def *def, rw_color *dyes) {
    const rw_appearance *look = &def->appearance;
    const rw_color black = {0};
    rw_color skin = chosen(look->skin, (rw_color){214, 164, 128});
    dyes[RW_DYE_SKIN] = dyes[RW_DYE_FACE] = skin;
    dyes[RW_DYE_NAIL] = rw_nail_color(skin);
    dyes[RW_DYE_SHIRT] = def->color;
    dyes[RW_DYE_TRIM] = mixed(def->color, black, 14);
    dyes[RW_DYE_TROUSERS] = chosen(look->trousers, (rw_color){62, 78, 112});
    dyes[RW_DYE_SHOE] = chosen(look->shoes, (rw_color){150, 104, 68});
    dyes[RW_DYE_SOLE] = (rw_color){240, 238, 232};
    dyes[RW_DYE_HAIR] = chosen(look->hair, (rw_color){62, 42, 30});
    dyes[RW_DYE_BROW] = mixed(dyes[RW_DYE_HAIR], black, 20);
    dyes[RW_DYE_LIPS] = mixed(mixed(skin, black, 10), (rw_color){170, 64, 72},
                              look->figure == RW_FIGURE_FEMININE ? 38 : 20);
    dyes[RW_DYE_CREASE] = mixed(skin, (rw_color){50, 16, 16}, 62);
    dyes[RW_DYE_EYE_WHITE] = mixed((rw_color){242, 238, 232}, skin, 22);
    dyes[RW_DYE_IRIS] = (rw_color){84, 56, 38};
    dyes[RW_DYE_PUPIL] = (rw_color){28, 22, 22};
    dyes[RW_DYE_FRAME] = chosen(look->frame, (rw_color){196, 44, 44});
    dyes[RW_DYE_TYRE] = (rw_color){44, 44, 48};
    dyes[RW_DYE_RIM] = (rw_color){104, 108, 116};
    dyes[RW_DYE_STEEL] = (rw_color){196, 200, 208};
    dyes[RW_DYE_CUSHION] = (rw_color){58, 60, 68};
}

static bool draw_person(const rw_portrait *of, rw_error *error) {
    const rw_avatar *avatar = of->replicant->physique.avatar;
    if (avatar != NULL) {
        return rw_outfit_draw(&avatar->outfit, of->replicant, of->headless, of->list, error);
    }
    return of->list->detail == RW_DETAIL_HIGH ? rw_portray_person(of, error)
                                              : rw_portray_figure(of, error);
}

bool rw_replicant_draw(const rw_replicant *replicant, const rw_assets *assets, bool headless,
                       rw_draw_list *list, rw_error *error) {
    rw_portrait portrait = {replicant, assets, list, .headless = headless};
    mix_dyes(&replicant->physique.def, portrait.dyes);
    return draw_person(&portrait, error) &&
           (!rw_has_wheels(replicant) || rw_portray_chair(&portrait, error));
}
