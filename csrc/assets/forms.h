// The finer forms that a plain shape can be drawn in. They change nothing but pictures.
#ifndef RW_ASSETS_FORMS_H
#define RW_ASSETS_FORMS_H

// Pieces store these, so add to the end, and to the names in rollwalk/shapes.py.
typedef enum rw_form {
    RW_FORM_PLAIN,
    RW_FORM_TRIM,    // as it is, but left out at low detail
    RW_FORM_ROUNDED, // a box with round edges
    RW_FORM_SOFT,    // a plump cushion
    RW_FORM_TAPERED, // narrower at the top, as a lampshade is
    RW_FORM_FLARED,  // narrower at the foot, as a flowerpot is
    RW_FORM_PLEATED, // a curtain, whose folds stand along Z and follow one another along X
    RW_FORM_LEAFY,
    RW_FORM_COUNT
} rw_form;

#endif
