#include "teleop/settings.h"

#include <string.h>

#include "base/check.h"

#define NUMBER_ROW(name, initial, least, most, unit)                                               \
    {#name, unit, offsetof(SETTINGS, name), least, most},
#define WHOLE_ROW(name, initial, least, most) {#name, NULL, offsetof(SETTINGS, name), least, most},
#define DEFAULT(name, initial, ...) .name = (initial),

#define SETTINGS rw_swing_settings
const rw_setting rw_swing_setting_table[] = {RW_SWING_SETTINGS(NUMBER_ROW, WHOLE_ROW){0}};
#undef SETTINGS

#define SETTINGS rw_operator_settings
const rw_setting rw_operator_setting_table[] = {RW_OPERATOR_SETTINGS(NUMBER_ROW, WHOLE_ROW){0}};
#undef SETTINGS

rw_swing_settings rw_swing_defaults(void) {
    return (rw_swing_settings){.curve = {2, {0.0f, 1.0f}}, RW_SWING_SETTINGS(DEFAULT, DEFAULT)};
}

rw_operator_settings rw_operator_defaults(void) {
    return (rw_operator_settings){RW_OPERATOR_SETTINGS(DEFAULT, DEFAULT)};
}

static bool check_table(const rw_setting *table, const void *settings, rw_error *error) {
    for (const rw_setting *setting = table; setting->name != NULL; setting++) {
        float number = 0.0f;
        int32_t whole = 0;
        bool is_whole = setting->unit == NULL;
        memcpy(is_whole ? (void *)&whole : (void *)&number,
               (const char *)settings + setting->offset, sizeof number);
        if (!rw_check_range(is_whole ? (float)whole : number, setting->least, setting->most,
                            setting->name, is_whole ? "" : setting->unit, error)) {
            return false;
        }
    }
    return true;
}

static bool check_curve(const rw_curve *curve, rw_error *error) {
    bool is_valid = rw_check_range((float)curve->count, 2.0f, RW_MAX_CURVE_POINTS,
                                   "the number of the curve's points", "", error);
    for (int i = 0; is_valid && i < curve->count; i++) {
        is_valid = rw_check_range(curve->points[i], 0.0f, 1.0f, "each point of curve", "", error);
    }
    return is_valid;
}

bool rw_swing_settings_check(const rw_swing_settings *settings, rw_error *error) {
    return check_table(rw_swing_setting_table, settings, error) &&
           check_curve(&settings->curve, error) &&
           (settings->checkpoints_rewound <= settings->checkpoints_kept ||
            RW_FAIL(error, RW_ERROR_INVALID,
                    "checkpoints_rewound must be at most checkpoints_kept, which is %d, not %d",
                    settings->checkpoints_kept, settings->checkpoints_rewound));
}

bool rw_operator_settings_check(const rw_operator_settings *settings, rw_error *error) {
    return check_table(rw_operator_setting_table, settings, error);
}
