"""Compiles GLSL to SPIR-V, as lists of numbers that C can include."""

import hashlib
from pathlib import Path

from build_support.compilation import run_tool
from build_support.errors import BuildError
from build_support.locking import locked

# Each compiler's options for Vulkan 1.0 and for output as numbers.
COMPILERS = {
    "glslangValidator": ("-V", "-x"),
    "glslang": ("-V", "-x"),
    "glslc": ("--target-env=vulkan1.0", "-mfmt=num"),
}


def compile_shaders(compiler: Path, sources: Path, folder: Path) -> Path:
    """Returns a folder with NAME.inc for each NAME in `sources` that ends in .vert or .frag."""
    files = sorted(sources.glob("*"))
    # Shaders include one another, so a change to any of them makes all afresh.
    inputs = repr((str(compiler), [(file.name, file.read_bytes()) for file in files]))
    digest, record = hashlib.sha256(inputs.encode()).hexdigest(), folder / "digest"
    with locked(folder):
        if not record.is_file() or record.read_text() != digest:
            record.unlink(missing_ok=True)
            for file in files:
                if file.suffix in (".vert", ".frag"):
                    _compile(compiler, file, folder / f"{file.name}.inc")
            record.write_text(digest)
    return folder


def _compile(compiler: Path, source: Path, output: Path) -> None:
    result = run_tool([str(compiler), *COMPILERS[compiler.name], str(source), "-o", str(output)])
    if result.returncode != 0:
        raise BuildError(f"could not compile {source}:\n{result.stdout}")
