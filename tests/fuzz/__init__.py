"""Fuzzes every reader of files that rollwalk has. docs/limits.md says how to run it."""
