"""The system and the installed software, which every life may read."""

import os
import re
import stat
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache
from glob import glob
from pathlib import Path

import yokohama
from yokohama.bots.files import INSTALLED

_SYSTEM = (
    *("/bin", "/sbin", "/lib", "/lib32", "/lib64", "/usr", "/etc", "/nix/store", "/snap"),
    *("/sys/devices/system", "/sys/fs/cgroup", "/sys/kernel/mm", "/sys/module"),
    *("/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/proc/loadavg", "/proc/cgroups"),
    *("/proc/filesystems", "/proc/version", "/proc/uptime", "/proc/driver", "/proc/sys/vm"),
    *("/dev/random", "/dev/urandom", "/etc/resolv.conf"),  # the last is often a link into /run
)
_DEVICES = "/dev/null", "/dev/zero", "/dev/full", "/dev/nvidia*", "/dev/kfd", "/dev/dri/render*"
_INTERPRETER = re.compile(r"(python|pypy|java|node|ruby|perl|php|lua|julia|R|go|cargo|gcc)[\d.]*")
# What an installation consists of. Its folder may also be ~/.local, or the home itself.
_PARTS = (
    *("bin", "lib", "lib64", "libexec", "include", "pyvenv.cfg", "conda-meta", "ssl"),
    *("conf", "jmods", "release", "pkg", "src/runtime"),  # Java's and Go's
    *("shims", "versions", "version", "plugins", "pyenv.d", "completions", "installs"),
)
_VARIABLES = "PATH", "JAVA_HOME", "CLASSPATH", "PYTHONPATH", "LD_LIBRARY_PATH"


def readable() -> list[str]:
    return _readable(tuple(os.environ.get(name, "") for name in _VARIABLES), tuple(sys.path))


@cache
def devices() -> list[str]:
    return [path for pattern in _DEVICES for path in glob(pattern)]


@cache
def roots_secrets() -> list[str]:
    """The system's files that only root can read. Other users have no need of this list."""
    found = []
    for parent, folders, names in os.walk("/etc") if os.geteuid() == 0 else ():
        for path in (os.path.join(parent, name) for name in folders + names):
            with suppress(OSError):
                found += [path] * (not os.lstat(path).st_mode & stat.S_IROTH)
    return found


def installation_of(program: str) -> Iterator[str]:
    """What an interpreter needs: the installation that it is in, and any that it is a link to."""
    for path in {Path(program), Path(os.path.realpath(program))}:
        if path.parent.name in ("bin", "shims") and _INTERPRETER.fullmatch(path.name):
            yield from (str(path.parent.parent / part) for part in _PARTS)


@lru_cache(maxsize=4)
def _readable(variables: tuple[str, ...], python_path: tuple[str, ...]) -> list[str]:
    programs, java_home, *libraries = (_folders(text) for text in variables)
    found = [*_SYSTEM, *INSTALLED, *yokohama.__path__, *_editable_packages(), *java_home]
    found += [*programs, *(each for listed in libraries for each in listed)]
    # The first is the folder of the user's script, unless Python was started in another way.
    found += filter(os.path.isabs, python_path[0 if sys.flags.safe_path else 1 :])
    for prefix in sys.prefix, sys.base_prefix:
        found += (os.path.join(prefix, part) for part in _PARTS)
    for folder in programs:
        with suppress(OSError):
            for name in filter(_INTERPRETER.fullmatch, os.listdir(folder)):
                found += installation_of(os.path.join(folder, name))
    found.append(os.environ.get("RUSTUP_HOME") or os.path.expanduser("~/.rustup"))
    return sorted({os.path.realpath(path) for path in found if os.path.exists(path)})


def _folders(variable: str) -> list[str]:
    return [each.removesuffix("*") for each in variable.split(os.pathsep) if os.path.isabs(each)]


def _editable_packages() -> Iterator[str]:
    """The packages that `pip install -e` has put elsewhere than on `sys.path`."""
    for name, module in list(sys.modules.items()):
        if name.startswith("__editable__"):
            for path in getattr(module, "MAPPING", {}).values():
                yield from (path, f"{path}.py")
