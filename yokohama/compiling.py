"""The step of `pip install` that compiles the modules listed in pyproject.toml.

setuptools loads this file alone, so it imports nothing from the package. compiled.py reads the
checksums that it writes.
"""

import os
import zlib
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension
from setuptools.command.build_ext import build_ext

# C types come from the .pxd files alone: an annotation such as `int` keeps Python's meaning.
DIRECTIVES = {"language_level": 3, "annotation_typing": False, "auto_pickle": False}
# A fused multiply-add rounds differently from Python, and would change the figures for a seed.
FLAGS = ["-O2", "-g0", "-ffp-contract=off", "-fno-plt", "-w"]
# Cython's own helpers are compiled once, as this module, rather than into each of ours.
SHARED = "yokohama.cython_helpers"


class Compile(build_ext):
    def run(self) -> None:
        package = Path(self.get_ext_fullpath("yokohama.built")).parent
        record = package / f"built{EXTENSION_SUFFIXES[0]}.txt"
        sources = [Path(each.sources[0]) for each in self.extensions if each.name != SHARED]
        checksums = "".join(
            f"{path.relative_to('yokohama').as_posix()} {zlib.crc32(path.read_bytes())}\n"
            for path in [*sources, *sorted(Path("yokohama").rglob("*.pxd"))]
        )
        # Adding an extra to an install in a clone builds it again, with nothing changed.
        outputs = [record, *(Path(self.get_ext_fullpath(each.name)) for each in self.extensions)]
        if self.inplace and all(map(Path.exists, outputs)) and record.read_text() == checksums:
            return
        record.unlink(missing_ok=True)
        self.force, self.parallel = True, os.cpu_count()
        self.built: set[str] = set()
        super().run()
        if len(self.built) == len(self.extensions):
            record.write_text(checksums)
        else:
            self.warn("Yokohama could not be compiled, so it will run from its Python source")

    def build_extensions(self) -> None:
        # An error in our own source stops the install. Only the C compiler is optional.
        translated = cythonize(  # type: ignore[no-untyped-call]
            self.extensions,
            build_dir=self.build_temp,
            compiler_directives=DIRECTIVES,
            shared_utility_qualified_name=SHARED,
            nthreads=min(8, os.cpu_count() or 1),  # each starts slowly, so more would not help
            force=True,
        )
        for extension, in_c in zip(self.extensions, translated):
            extension.sources = in_c.sources
            extension.extra_compile_args = FLAGS if self.compiler.compiler_type == "unix" else []
        super().build_extensions()

    def build_extension(self, ext: Extension) -> None:
        super().build_extension(ext)
        self.built.add(ext.name)
