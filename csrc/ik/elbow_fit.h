static const float position_weights[] = {0.2f, 0, 0, 0.3f};
static const float hand_weights[] = {0, 0, 0, 0};
