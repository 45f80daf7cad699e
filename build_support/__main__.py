"""The development build: `python -m build_support`, which `./run` calls."""

import argparse
import shutil
import sys
from pathlib import Path

from build_support.core import EXTENSION_NAME, PROJECT, VR_EXTENSION_NAME, Core
from build_support.errors import BuildError

PACKAGE = PROJECT / "python/rollwalk"


def main() -> None:
    parser = argparse.ArgumentParser(description="Compile the extension modules in place.")
    parser.add_argument("--strict", action="store_true", help="make warnings errors")
    parser.add_argument("--sanitize", action="store_true", help="build with ASan and UBSan")
    parser.add_argument("--into", type=Path, help="build a copy of the package in this folder")
    options = parser.parse_args()
    if options.sanitize and options.into is None:
        parser.error("--sanitize needs --into, as a plain Python cannot load the result")
    package = _copy_package(options.into) if options.into else PACKAGE
    core = Core(sanitize=options.sanitize, strict=options.strict)
    try:
        core.build_extension(package / EXTENSION_NAME)
        core.build_vr_extension(package / VR_EXTENSION_NAME)
    except BuildError as error:
        sys.exit(str(error))


def _copy_package(folder: Path) -> Path:
    copy = folder.resolve() / PACKAGE.name
    if copy == PACKAGE:
        return PACKAGE
    shutil.rmtree(copy, ignore_errors=True)
    shutil.copytree(PACKAGE, copy, ignore=shutil.ignore_patterns("*.so", "__pycache__"))
    return copy


if __name__ == "__main__":
    main()
