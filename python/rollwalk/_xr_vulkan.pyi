# The part of rollwalk._xr that csrc/bindings/xr_offscreen.c adds.
