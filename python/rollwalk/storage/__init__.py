"""Stored worlds: their file, and how one from an earlier version is brought up to date."""
