"""Where a wheelchair can go in a scene, what its rider can reach, and what stops it."""
