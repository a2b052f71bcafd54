"""Landlock, with which a process gives up files, ports and signals for itself and its children.

https://docs.kernel.org/userspace-api/landlock.html
"""

import ctypes
import os
import struct
from functools import cache
from typing import Any

from yokohama.bots.processes.protocol import Rights
from yokohama.bots.processes.sandbox.system_calls import (
    SCOPES_SIGNALS,
    SCOPES_TRUNCATING,
    call,
    libc,
)

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_PATH_RULE, _PORT_RULE = 1, 2
_EXECUTE, _WRITE, _READ, _LIST = 1, 2, 4, 8
_MAKE_DEVICES, _MOVE, _TRUNCATE, _CONTROL_DEVICES = 1 << 6 | 1 << 11, 1 << 13, 1 << 14, 1 << 15
_OF_A_FILE = _EXECUTE | _WRITE | _READ | _TRUNCATE | _CONTROL_DEVICES
_BIND, _CONNECT = 1, 2
_ABSTRACT_SOCKETS, _SIGNALS = 1, 2
SCOPES_PORTS = 4  # the first version to cover them

# Called hundreds of times as a life starts, so its types are declared once. A failure only denies.
_ARGUMENTS = *[ctypes.c_long] * 3, ctypes.c_char_p, ctypes.c_long
_add_rule: Any = libc and ctypes.CFUNCTYPE(ctypes.c_long, *_ARGUMENTS)(("syscall", libc))


@cache
def version() -> int:
    """The version of Landlock that this kernel has, or 0 for none."""
    try:
        return call(_CREATE_RULESET, None, 0, 1) if libc else 0
    except OSError:
        return 0


def restrict(rights: Rights) -> None:
    """Confine this process to its rights. A missing path is passed over. Raises OSError."""
    added = {2: _MOVE, SCOPES_TRUNCATING: _TRUNCATE, 5: _CONTROL_DEVICES}
    files = _MOVE - 1 | sum(bit for since, bit in added.items() if rights.version >= since)
    ports = _BIND | _CONNECT if rights.version >= SCOPES_PORTS and not rights.has_network else 0
    scoped = _ABSTRACT_SOCKETS | _SIGNALS if rights.version >= SCOPES_SIGNALS else 0
    handled = struct.pack("QQQ", files, ports, scoped)
    ruleset = call(_CREATE_RULESET, handled, len(handled), 0)
    # The rule for this process's own folder in /proc lasts only while that is held open.
    os.set_inheritable(os.open("/proc/self", os.O_PATH), True)
    for paths, access in (
        ([*rights.readable, "/proc/self"], _EXECUTE | _READ | _LIST),
        (rights.listable, _LIST),
        (rights.writable, files & ~_MAKE_DEVICES),
    ):
        for path in paths:
            _allow(ruleset, path, access)
    if ports and rights.port:
        call(_ADD_RULE, ruleset, _PORT_RULE, struct.pack("QQ", _CONNECT, rights.port), 0)
    call(_RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def _allow(ruleset: int, path: str, access: int) -> None:
    try:
        descriptor = os.open(path, os.O_PATH)
    except OSError:
        return
    # A file is refused the rights that only a folder can have. Trying is quicker than asking first.
    for rights in access, access & _OF_A_FILE:
        if not _add_rule(_ADD_RULE, ruleset, _PATH_RULE, struct.pack("=Qi", rights, descriptor), 0):
            break
    os.close(descriptor)
