"""Builds rollwalk's C core, for pip, for `./run` and for the native tests. It is not installed."""
