"""Fuzzes every reader of files that rollwalk has. docs/developing.md says how to run it."""
