"""What the core is made of, and how it becomes an extension module or a program."""

import sysconfig
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy

from build_support import libraries, shaders, toolchain, vr
from build_support.compilation import Unit, compile_units, link
from build_support.errors import BuildError
from build_support.installed import Library

PROJECT = Path(__file__).resolve().parent.parent
EXTENSION_NAME = f"_core{sysconfig.get_config_var('EXT_SUFFIX')}"
VR_EXTENSION_NAME = f"_xr{sysconfig.get_config_var('EXT_SUFFIX')}"


@dataclass(frozen=True)
class Core:
    """One way of building the sources under `root`. `strict` makes warnings errors."""

    root: Path = PROJECT
    sanitize: bool = False
    strict: bool = False
    sanitize_threads: bool = False  # ThreadSanitizer cannot be combined with the others
    fuzz: bool = False  # sanitized too, and a program is a target of libFuzzer's

    @cached_property
    def bullet(self) -> Library:
        return libraries.bullet(self._cache)

    @cached_property
    def stb(self) -> Library:
        return libraries.stb(self._cache)

    @cached_property
    def vr_kit(self) -> vr.Kit | str:
        """What VR is built with, or why it is left out."""
        return vr.find_kit()

    def sources(self) -> list[Path]:
        """All but those of VR."""
        return sorted({*self._find(["csrc/*/*.c", "csrc/physics/*.cpp"])} - {*self.vr_sources()})

    def vr_sources(self) -> list[Path]:
        return self._find(vr.OWN_SOURCES)

    def native_tests(self) -> list[Path]:
        return sorted(self.root.glob("tests/native/*.c"))

    def fuzz_sources(self) -> list[Path]:
        return self._find(["tests/fuzz/*.c"])

    def vr_tests(self) -> list[Path]:
        return self._find(["tests/native/vr/*.c"])

    def unit(self, source: Path) -> Unit:
        includes = [word for folder in self._includes(source) for word in ("-isystem", str(folder))]
        flags = toolchain.flags(source, self._mode)
        # Instrumentation makes GCC warn about code that it added itself.
        warnings = toolchain.warnings(source) if self._mode == toolchain.RELEASE else ("-w",)
        return Unit(source, (*flags, *warnings, f"-I{self._csrc}", *includes))

    def build_extension(self, output: Path) -> None:
        print(f"using Bullet from {self.bullet.include} and stb from {self.stb.include}")
        self._build(self.sources(), ("-shared", *self.bullet.link_arguments), output)

    def build_vr_extension(self, output: Path) -> None:
        """Where VR is left out, says why, and removes what an earlier build made."""
        kit = self.vr_kit
        if isinstance(kit, str):
            print(kit)
            output.unlink(missing_ok=True)
            return
        print(f"using OpenXR from {kit.openxr.include} and Vulkan from {kit.vulkan.include}")
        sources = self._find([*vr.OWN_SOURCES, *vr.SHARED_SOURCES])
        self._build(sources, ("-shared", *kit.link_arguments), output)

    def build_program(self, main: Path, output: Path) -> None:
        """Links `main` with the core, leaving out Python."""
        sources = [source for source in self.sources() if source.parent.name != "bindings"]
        fuzzer = ("-fsanitize=fuzzer",) if self.fuzz else ()
        self._build([main, *sources], (*fuzzer, *self.bullet.link_arguments), output)

    def build_vr_program(self, main: Path, output: Path) -> None:
        """Links `main` with what the VR module has, leaving out Python."""
        found = self._find([*vr.OWN_SOURCES, *vr.SHARED_SOURCES])
        sources = [source for source in found if source.parent.name != "bindings"]
        self._build([main, *sources], self._needed_kit.link_arguments, output)

    def _find(self, patterns: Iterable[str]) -> list[Path]:
        return sorted(path for pattern in patterns for path in self.root.glob(pattern))

    def _build(self, sources: list[Path], options: tuple[str, ...], output: Path) -> None:
        units = [self.unit(source) for source in sources]
        folder = self.root / "build" / ("sanitized/objects" if self.sanitize else "objects")
        objects = map(str, compile_units(units, folder, strict=self.strict))
        command = toolchain.link_command(self._mode)
        link([*command, *objects, *options], output)

    def _includes(self, source: Path) -> list[Path]:
        """Each outside library is visible to one folder only, so the compiler keeps the layers."""
        match source.parent.name:
            case "physics":
                return [self.bullet.include]
            case "render":
                return [self.stb.include]
            case "xr" | "vr":
                return self._vr_includes
            case "bindings":
                python = [_python_include(), Path(numpy.get_include())]
                return python + self._vr_includes if source.name.startswith("xr") else python
        return []

    @property
    def _needed_kit(self) -> vr.Kit:
        if isinstance(self.vr_kit, str):
            raise BuildError(self.vr_kit)
        return self.vr_kit

    @cached_property
    def _vr_includes(self) -> list[Path]:
        kit = self._needed_kit
        sources, folder = self._csrc / "xr/shaders", self.root / "build/shaders"
        compiled = shaders.compile_shaders(kit.shader_compiler, sources, folder)
        # Naming the compiler's own folder would put it ahead of headers that must come first.
        outside = {kit.openxr.include, kit.vulkan.include} - {Path("/usr/include")}
        return [compiled, *sorted(outside)]

    @property
    def _csrc(self) -> Path:
        return self.root / "csrc"

    @property
    def _cache(self) -> Path:
        return libraries.cache_folder(fallback=self.root / "build/cache")

    @property
    def _mode(self) -> tuple[str, ...]:
        if self.fuzz:
            return toolchain.FUZZED
        if self.sanitize_threads:
            return toolchain.THREAD_SANITIZED
        return toolchain.SANITIZED if self.sanitize else toolchain.RELEASE


def _python_include() -> Path:
    folder = Path(sysconfig.get_path("include"))
    if not (folder / "Python.h").is_file():
        raise BuildError(
            f"Python.h is not in {folder}. On Debian or Ubuntu, run:\n"
            f"    sudo apt-get install python{sysconfig.get_python_version()}-dev"
        )
    return folder
