"""Reads avatars from glTF and VRM files. docs/avatars.md gives the method."""
