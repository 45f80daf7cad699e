"""Calls the whole public API at random, rightly and wrongly. docs/developing.md says how."""
