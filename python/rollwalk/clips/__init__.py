"""Animation clips: reading BVH, retargeting it to any skeleton, and writing poses as BVH."""

from rollwalk.clips.bvh_reader import ClipFileError
from rollwalk.clips.clip import Clip

__all__ = ["Clip", "ClipFileError"]
