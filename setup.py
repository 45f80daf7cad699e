"""Hands the extensions over to build_support. The package's metadata is in pyproject.toml."""

import sys
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import CompileError

# A build frontend does not put the project on the import path.
sys.path.insert(0, str(Path(__file__).resolve().parent))

from build_support.core import VR_EXTENSION_NAME, Core
from build_support.errors import BuildError


class BuildCore(build_ext):
    """Replaces setuptools' compilation, which is serial and has one set of flags for C and C++."""

    def build_extension(self, extension: Extension) -> None:
        if extension.optional:
            return  # it is made, or left out, beside the core
        output = Path(self.get_ext_fullpath(extension.name)).resolve()
        core = Core()
        try:
            core.build_extension(output)
            core.build_vr_extension(output.with_name(VR_EXTENSION_NAME))
        except BuildError as error:
            raise CompileError(str(error)) from None

    def copy_extensions_to_source(self) -> None:
        """For an editable install, which must not keep a VR module that is now left out."""
        (Path(__file__).parent / "python/rollwalk" / VR_EXTENSION_NAME).unlink(missing_ok=True)
        super().copy_extensions_to_source()


setup(
    ext_modules=[
        Extension("rollwalk._core", sources=[]),
        Extension("rollwalk._xr", sources=[], optional=True),
    ],
    cmdclass={"build_ext": BuildCore},
)
