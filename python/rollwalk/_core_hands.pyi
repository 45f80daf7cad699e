# The part of rollwalk._core that csrc/bindings/hands.c adds.
