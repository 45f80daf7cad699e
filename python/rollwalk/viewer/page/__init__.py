"""The process that serves the viewer's page, from a copy of the world. Only it imports viser."""
