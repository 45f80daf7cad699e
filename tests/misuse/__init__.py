"""Calls the whole public API at random, rightly and wrongly. docs/limits.md says how to run it."""
