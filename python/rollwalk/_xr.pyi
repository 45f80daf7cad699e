# The optional module that links OpenXR and Vulkan.

from rollwalk._xr_vulkan import *  # noqa: F403
