"""Users' own meshes and URDF models."""
