# The part of rollwalk._core that csrc/bindings/teleop.c adds.
