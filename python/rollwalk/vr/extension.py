"""Finds the optional module that links OpenXR and Vulkan, or says how to get it."""

import importlib

from rollwalk.errors import Error

_NAME = "rollwalk._xr"


def require_extension() -> None:
    """Raises Error, with what to install, unless `rollwalk._xr` can be imported."""
    try:
        importlib.import_module(_NAME)
    except ModuleNotFoundError:
        raise Error(
            "this rollwalk was built without VR. Install OpenXR, Vulkan and a GLSL compiler (on "
            "Debian or Ubuntu: sudo apt-get install libopenxr-dev libvulkan-dev glslang-tools "
            "pkg-config), then build it again: ROLLWALK_VR=yes pip install '.[vr]'"
        ) from None
    except ImportError as error:
        raise Error(
            f"rollwalk's VR module cannot be loaded: {error}. Install the OpenXR and Vulkan "
            "loaders (on Debian or Ubuntu: sudo apt-get install libopenxr-loader1 libvulkan1)"
        ) from None
