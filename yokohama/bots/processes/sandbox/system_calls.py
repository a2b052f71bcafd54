"""A seccomp filter, for what Landlock does not cover, and a process's other privileges.

A call that would change another process, or leave something where another life could find it, is
refused. One that programs make in passing and can do without, such as `chmod` on a file that they
have just copied, reports success and does nothing.
"""

import ctypes
import errno
import os
import platform
import re
import socket
import struct
import sys
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from yokohama.bots.processes.protocol import Rights

# By machine: its name in the kernel's audit records, and its column in the table below.
_MACHINES = {"x86_64": (0xC000003E, 0), "aarch64": (0xC00000B7, 1)}
_NUMBERS = {
    name: (int(on_x86), int(on_arm))
    for name, on_x86, on_arm in re.findall(
        r"(\w+) (\d+) (-?\d+)",
        """add_key 248 217, capset 126 91, chmod 90 -1, chown 92 -1, fallocate 285 47,
        fanotify_init 300 262, fchmod 91 52, fchmodat 268 53, fchmodat2 452 452, fchown 93 55,
        fchownat 260 54, fcntl 72 25, file_setattr 469 469, fremovexattr 199 16, fsetxattr 190 7,
        futimesat 261 -1, inotify_add_watch 254 27, io_uring_setup 425 425, ioctl 16 29,
        ioprio_set 251 30, keyctl 250 219, kill 62 129, lchown 94 -1, listen 50 201,
        lremovexattr 198 15, lsetxattr 189 6, mq_open 240 180, mq_unlink 241 181, msgctl 71 187,
        msgget 68 186, msgrcv 70 188, msgsnd 69 189, perf_event_open 298 241,
        pidfd_send_signal 424 424, prlimit64 302 261, ptrace 101 117, removexattr 197 14,
        removexattrat 466 466, request_key 249 218, rt_sigqueueinfo 129 138,
        rt_tgsigqueueinfo 297 240, sched_setaffinity 203 122, sched_setattr 314 274,
        sched_setparam 142 118, sched_setscheduler 144 119, seccomp 317 277, semctl 66 191,
        semget 64 190, semop 65 193, semtimedop 220 192, sendmmsg 307 269, sendmsg 46 211,
        sendto 44 206, setpgid 109 154, setpriority 141 140, setsid 112 157, setxattr 188 5,
        setxattrat 463 463, shmat 30 196, shmctl 31 195, shmget 29 194, socket 41 198,
        socketpair 53 199, tgkill 234 131, tkill 200 130, truncate 76 45, unshare 272 97,
        utime 132 -1, utimensat 280 88, utimes 235 -1, open 2 -1, openat 257 56, openat2 437 437""",
    )
}
_ALLOW, _FAIL = 0x7FFF0000, 0x50000  # the second plus an errno, of which 0 reports success
_DENY, _PRETEND, _UNSUPPORTED = _FAIL + errno.EACCES, _FAIL, _FAIL + errno.EOPNOTSUPP
_LOAD, _AND, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
_ALL = 0xFFFFFFFF
_NUMBER_AT, _MACHINE_AT, _ARGUMENTS_AT = 0, 4, 16  # in what the filter is shown
_X32 = 0x40000000  # which marks the calls of another ABI
_SET_NO_NEW_PRIVILEGES, _SET_CHILD_SUBREAPER = 38, 36
_OVERRIDE_FILE_MODES = 1 << 1  # the capability with which root reads other users' files
_FAST_OPEN = 0x20000000  # a send with this flag connects, unseen by Landlock
_SET_OWNER, _SET_OWNER_EXTENDED = 8, 15  # of fcntl: they name a process to be signalled
_IOCTLS = 0x8901, 0x8902, 0x40086602, 0x401C5820  # the same for sockets, and files' flags
SCOPES_TRUNCATING, SCOPES_SIGNALS = 3, 6  # the first versions of Landlock to cover these

libc = ctypes.CDLL(None, use_errno=True) if sys.platform == "linux" else None


class _Rule(NamedTuple):
    calls: str
    outcome: int
    tests: tuple[tuple[int, int, int], ...] = ()  # an argument, a mask, and the value to match


@cache
def is_supported() -> bool:
    return bool(libc) and platform.machine() in _MACHINES and sys.maxsize > 2**32


def call(number: int, *arguments: object) -> int:
    """Make a system call. Raises OSError."""
    assert libc
    words = [ctypes.c_long(each) if isinstance(each, int) else each for each in arguments]
    result: int = libc.syscall(ctypes.c_long(number), *words)
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def adopt_orphans() -> None:
    """Become the parent of what bots' processes leave behind, so that it is always reaped."""
    if libc:
        _prctl(_SET_CHILD_SUBREAPER)


def give_up_privileges() -> None:
    """Drop every capability for good, but root's to open files, which Landlock still limits."""
    _prctl(_SET_NO_NEW_PRIVILEGES)
    if is_supported():
        header, held = struct.pack("Ii", 0x20080522, 0), ctypes.create_string_buffer(24)
        call(_number("capset") - 1, ctypes.create_string_buffer(header), held)  # capget
        kept = struct.unpack_from("I", held)[0] & _OVERRIDE_FILE_MODES
        call(_number("capset"), header, struct.pack("6I", kept, kept, 0, 0, 0, 0))


def restrict(rights: Rights) -> None:
    """Filter the calls of this process, and of all that it starts."""
    if rights.is_build:
        os.umask(0o077)
    if steps := prepare(rights):
        code = ctypes.create_string_buffer(steps)
        set_filter, keep_speculating = 1, 4  # or older kernels would slow the bot down
        program = struct.pack("HP", len(steps) // 8, ctypes.addressof(code))
        call(_number("seccomp"), set_filter, keep_speculating, program)


def prepare(rights: Rights) -> bytes:
    """The filter for this process. It is cached, so a parent can make it for its children."""
    if not is_supported():
        return b""
    own = os.getpid() if rights.version < SCOPES_SIGNALS else 0
    return _filter(rights.version, rights.has_network, bool(rights.port), rights.is_build, own)


@cache
def _filter(version: int, has_network: bool, has_port: bool, is_build: bool, own: int) -> bytes:
    rights = Rights(version, [], [], [], has_network, has_port, is_build)
    steps = [
        (_LOAD, 0, 0, _MACHINE_AT),
        (_IF_EQUAL, 0, 2, _MACHINES[platform.machine()][0]),
        (_LOAD, 0, 0, _NUMBER_AT),
        (_IF_AT_LEAST, 0, 1, _X32),
        (_RETURN, 0, 0, _FAIL + errno.ENOSYS),
        *(step for rule in _rules(rights, own) for step in _compiled(rule)),
        (_RETURN, 0, 0, _ALLOW),
    ]
    return b"".join([struct.pack("HBBI", *step) for step in steps])


def _rules(rights: Rights, own: int) -> Iterator[_Rule]:
    """The filter's rules, of which the first to match a call decides. `own` is the process id."""
    yield from _network_rules(rights)
    # It stays in its group, so that killing that leaves nothing behind.
    yield _Rule("setsid setpgid", _PRETEND)
    scheduling = "prlimit64 sched_setaffinity sched_setattr sched_setparam sched_setscheduler"
    yield _Rule(scheduling, _ALLOW, ((0, _ALL, 0),))  # of itself
    yield _Rule("setpriority", _ALLOW, ((0, _ALL, os.PRIO_PROCESS), (1, _ALL, 0)))
    yield _Rule(f"{scheduling} setpriority ioprio_set ptrace perf_event_open unshare", _DENY)
    yield _Rule("add_key keyctl request_key mq_open mq_unlink msgctl msgget msgrcv msgsnd", _DENY)
    yield _Rule("semctl semget semop semtimedop shmat shmctl shmget", _DENY)
    yield _Rule("fanotify_init inotify_add_watch file_setattr", _DENY)
    yield from (_Rule("ioctl", _DENY, ((1, _ALL, request),)) for request in _IOCTLS)
    yield _Rule("io_uring_setup", _FAIL + errno.ENOSYS)  # whose operations pass no filter
    yield _Rule("fallocate", _UNSUPPORTED)  # it fills a disk between two looks at the size
    yield _Rule("setxattr lsetxattr fsetxattr setxattrat", _UNSUPPORTED)
    yield _Rule("removexattr lremovexattr fremovexattr removexattrat", _UNSUPPORTED)
    if rights.is_build:  # to rwx------, which is what a linker sets under a build's umask
        yield _Rule("chmod fchmod", _ALLOW, ((1, 0o7777, 0o700),))
        yield _Rule("fchmodat fchmodat2", _ALLOW, ((2, 0o7777, 0o700),))
    yield _Rule("chmod fchmod fchmodat fchmodat2 chown fchown fchownat lchown", _PRETEND)
    yield _Rule("futimesat utime utimensat utimes", _PRETEND)
    if rights.version < SCOPES_TRUNCATING:
        yield _Rule("truncate", _DENY)
        # O_TRUNC empties a file even if it is not opened for writing, which is all Landlock checks.
        for mode in os.O_RDONLY, os.O_ACCMODE:
            flags = os.O_ACCMODE | os.O_TRUNC, mode | os.O_TRUNC
            yield _Rule("open", _DENY, ((1, *flags),))
            yield _Rule("openat", _DENY, ((2, *flags),))
        yield _Rule("openat2", _FAIL + errno.ENOSYS)  # whose flags a filter cannot see
    if rights.version < SCOPES_SIGNALS:
        yield from (_Rule("kill", _ALLOW, ((0, _ALL, to & _ALL),)) for to in (0, own, -own))
        yield _Rule("tgkill", _ALLOW, ((0, _ALL, own),))
        signals = "kill tgkill tkill rt_sigqueueinfo rt_tgsigqueueinfo pidfd_send_signal"
        yield _Rule(signals, _FAIL + errno.ESRCH)  # which a pool that is ending passes over
        for command in _SET_OWNER, _SET_OWNER_EXTENDED:
            yield _Rule("fcntl", _DENY, ((1, _ALL, command),))


def _network_rules(rights: Rights) -> Iterator[_Rule]:
    internet = socket.AF_INET, socket.AF_INET6
    if rights.has_network:
        for family in *internet, socket.AF_NETLINK:  # the last is for looking names up
            yield _Rule("socket", _ALLOW, ((0, _ALL, family),))
    elif rights.port:  # Landlock holds TCP to that port
        for family in internet:
            for protocol in 0, socket.IPPROTO_TCP:
                tests = (0, _ALL, family), (1, 0xF, socket.SOCK_STREAM), (2, _ALL, protocol)
                yield _Rule("socket", _ALLOW, tests)
        yield _Rule("listen", _DENY)
        yield _Rule("sendto sendmmsg", _DENY, ((3, _FAST_OPEN, _FAST_OPEN),))
        yield _Rule("sendmsg", _DENY, ((2, _FAST_OPEN, _FAST_OPEN),))
    # A pair of datagram sockets could send to any other local socket.
    for kind in socket.SOCK_STREAM, socket.SOCK_SEQPACKET:
        yield _Rule("socketpair", _ALLOW, ((0, _ALL, socket.AF_UNIX), (1, 0xF, kind)))
    yield _Rule("socket socketpair", _DENY)


def _compiled(rule: _Rule) -> list[tuple[int, int, int, int]]:
    """Steps of (operation, skip if true, skip if false, value). They keep the call's number."""
    numbers = [number for number in map(_number, rule.calls.split()) if number >= 0]
    body = [(_RETURN, 0, 0, rule.outcome)]
    for argument, mask, value in rule.tests:
        load = _LOAD, 0, 0, _ARGUMENTS_AT + 8 * argument
        body[:0] = load, (_AND, 0, 0, mask), (_IF_EQUAL, 0, len(body), value)
    body += [(_LOAD, 0, 0, _NUMBER_AT)] * bool(rule.tests)
    last = len(numbers) - 1
    matches = [(_IF_EQUAL, last - at, len(body) * (at == last), n) for at, n in enumerate(numbers)]
    return matches + body


def _number(name: str) -> int:
    return _NUMBERS[name][_MACHINES[platform.machine()][1]]


def _prctl(option: int) -> None:
    assert libc
    if libc.prctl(option, *map(ctypes.c_ulong, (1, 0, 0, 0))):
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
