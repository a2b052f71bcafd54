"""Opens and closes a run's SQLite file, in the way that suits the disk that it is on."""

import os
import re
import sqlite3
from contextlib import suppress
from pathlib import Path, PurePath

from yokohama.errors import InputError

_SHARED = re.compile(
    r"(fuse\.)?(nfs4?|cifs|smb.*|lustre|gpfs|beegfs|ceph.*|panfs|wekafs|glusterfs|pvfs2|afs|gfs2"
    r"|ocfs2|sshfs|juicefs|9p|virtiofs|vboxsf)"
)


def connect(path: Path, writing: bool) -> sqlite3.Connection:
    path = path.resolve()
    # Only a connection that may write can undo the half transaction that a kill has left.
    db = _open(path, "mode=rw" if writing or os.path.exists(f"{path}-journal") else "mode=ro")
    try:
        db.execute("PRAGMA application_id")
    except sqlite3.Error as error:
        db.close()
        needs_to_write = error.sqlite_errorname.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN"))
        if writing or not needs_to_write:
            raise
        for beside in (Path(f"{path}-wal"), Path(f"{path}-journal")):
            if beside.exists() and beside.stat().st_size:
                raise InputError(
                    f"{path} was not closed, and is read-only here: copy it and {beside.name} "
                    "to a folder that you can write to"
                ) from None
        return _open(path, "immutable=1")  # it is whole, so it needs no -wal and -shm files
    return db


def start_writing(db: sqlite3.Connection, path: Path) -> None:
    """With WAL, readers never hold up the writer. But it shares memory between them, so it is
    unsafe where they may be on different machines: https://sqlite.org/wal.html"""
    if is_on_shared_disk(path.resolve()):
        db.execute("PRAGMA journal_mode = DELETE")
    else:
        db.execute("PRAGMA journal_mode = WAL")
        db.execute("PRAGMA synchronous = NORMAL")


def finish_writing(db: sqlite3.Connection) -> None:
    """Move the write-ahead log into the file, unless the disk is full or a reader is busy."""
    with suppress(sqlite3.Error):
        db.rollback()
        db.execute("PRAGMA busy_timeout = 1000")
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
        db.execute("PRAGMA busy_timeout = 0")
        db.execute("PRAGMA journal_mode = DELETE")  # fails while anybody else has it open


def address(path: PurePath) -> str:
    """The file's URI. SQLite refuses a host in one, so a Windows network path goes in whole."""
    return re.sub("^file://(?=[^/])", "file:////", path.as_uri())


def is_on_shared_disk(path: PurePath) -> bool:
    """True if `path`, which is resolved, is on a file system that other machines may mount."""
    import psutil

    if path.drive.startswith("\\\\"):  # on Windows, resolving turns a mapped drive into its share
        return True
    try:
        kinds = {each.mountpoint: each.fstype for each in psutil.disk_partitions(all=True)}
    except OSError:  # a container without /proc
        return False
    kind = next((kinds[str(each)] for each in path.parents if str(each) in kinds), "")
    return bool(_SHARED.fullmatch(kind))


def _open(path: Path, query: str) -> sqlite3.Connection:
    uri = f"{address(path)}?{query}"
    return sqlite3.connect(uri, uri=True, timeout=60, check_same_thread=False)
