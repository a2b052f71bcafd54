"""Tells a bot's author that an error came from the sandbox, and which option lifts it."""

import errno
import os
import socket
from functools import partial

from yokohama.bots.processes.sandbox.private_folder import original_of
from yokohama.guard import explain

_READ = "; it is confined, and --allow-read {} lets it read that"
_NETWORK = "; it is confined, and --allow-network lets it use the network"
_WRITE = "; it is confined, and writes only to its own folder, less large files, and to TMPDIR"
_DATABASE = "; it is confined, so open a large database as file:PATH?immutable=1, with uri=True"
_ANY = "; it is confined, so it may need --allow-read PATH or --allow-network"


def explain_in(private_folder: str) -> None:
    """Add the remedy to every error that this process's sandbox causes from now on."""
    explain.sandbox_remedy = partial(_remedy, private_folder)


def in_output(text: str) -> str:
    """The remedy for a program that has failed, if its last output suggests the sandbox."""
    words = "Permission denied", "AccessDenied", "No such file", "No module named"
    return _ANY if any(each in text for each in words) else ""


def _remedy(private_folder: str, error: BaseException) -> str:
    """Libraries wrap such errors in their own, so this goes through the causes too."""
    causes: list[BaseException] = [error]
    for cause in causes:
        if remedy := _remedy_for(private_folder, cause):
            return remedy
        if (earlier := cause.__cause__ or cause.__context__) and earlier not in causes:
            causes.append(earlier)
    return ""


def _remedy_for(private_folder: str, error: BaseException) -> str:
    if isinstance(error, ModuleNotFoundError):
        return "; it is confined, so a module outside its own folder needs --allow-read PATH"
    if isinstance(error, socket.gaierror):
        return _NETWORK
    if "readonly database" in str(error.args[:1]):
        return _DATABASE
    if "unable to open database" in str(error.args[:1]):
        return _ANY
    if not isinstance(error, OSError) or error.errno not in (errno.EACCES, errno.ENOENT):
        return ""
    if not isinstance(error.filename, str | bytes | os.PathLike):
        return _NETWORK if error.errno == errno.EACCES else ""
    path = os.path.abspath(os.fsdecode(error.filename))
    original = original_of(private_folder, path) or path
    if not os.path.exists(original):
        return _WRITE if error.errno == errno.EACCES else ""
    return _WRITE if _can_read(path) else _READ.format(original)


def _can_read(path: str) -> bool:
    try:
        os.close(os.open(path, os.O_RDONLY | os.O_NONBLOCK))
    except OSError:
        return False
    return True
