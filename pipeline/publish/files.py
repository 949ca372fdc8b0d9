"""Change several files in a folder together, so that a kill or a full disk harms none.

Everything is first written to a hidden folder. Renaming that to `ready` is the point of no
return: before it the old files stand, and after it `recover` moves the new ones in, in this run
or the next. The caller holds the folder's lock.
"""

import json
import os
import shutil
import stat
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock

STAGING = ".pipeline-staging"
RESERVE = ".pipeline-reserve"
RESERVE_BYTES = 1_000_000
Contents = bytes | Iterable[bytes]  # a long file comes in blocks, made as they are written


def lock_of(folder: Path) -> BaseFileLock:
    """The system's own lock, which ends with the process that holds it. Any user may take it."""
    make_folder(folder)
    path = folder / ".pipeline-lock"
    with suppress(OSError):  # release 0.1.0 made it for its owner alone
        if stat.S_ISREG(path.lstat().st_mode):
            path.chmod(0o666)
    return FileLock(path, mode=0o666)


def make_folder(path: Path) -> None:
    """Whoever may write in the folder above may write in this one, as they could replace it.

    Cron's usual umask would otherwise keep a second user out of a shared output folder.
    """
    if path.is_dir():
        return
    make_folder(path.parent)
    path.mkdir(exist_ok=True)
    above, own = path.parent.stat(), path.stat()
    writers = stat.S_IWOTH | (stat.S_IWGRP if above.st_gid == own.st_gid else 0)
    writers |= stat.S_IWGRP if above.st_mode & stat.S_IWOTH else 0
    shared = above.st_mode & writers & (own.st_mode >> 1)  # and only those who may read it
    if shared & ~own.st_mode and not above.st_mode & stat.S_ISVTX:
        with suppress(OSError):
            path.chmod(own.st_mode | shared)


def keep_reserve(out: Path) -> None:
    """Room to say that the disk is full. Deleting the file frees it."""
    with suppress(OSError):
        if not (out / RESERVE).exists():
            commit(out, {RESERVE: os.urandom(RESERVE_BYTES)})  # which no disk can compress


def blocks_of(content: Contents) -> Iterable[bytes]:
    return [content] if isinstance(content, bytes) else content


def commit(folder: Path, files: Mapping[str, Contents], remove: Iterable[str] = ()) -> None:
    staging = folder / STAGING
    recover(folder)
    try:
        for name, content in files.items():
            _stage(staging, staging / "new" / name, content)
        _stage(staging, staging / "remove", json.dumps(list(remove)).encode())
        (staging / "new").rename(staging / "ready")
    except OSError as error:
        shutil.rmtree(staging, ignore_errors=True)
        raise OSError(error.errno, error.strerror, str(folder)) from error
    recover(folder)


def recover(folder: Path) -> None:
    """Finish a change that is ready, and drop one that is not."""
    staging = folder / STAGING
    if not staging.exists():
        return
    if (staging / "ready").exists():
        _move_into(folder, staging / "ready")
        for name in json.loads((staging / "remove").read_bytes()):
            _remove(folder, name)
        (staging / "ready").rmdir()
    shutil.rmtree(staging)


def _stage(staging: Path, path: Path, content: Contents) -> None:
    # A plain `open` and `mkdir`, unlike tempfile's, respect the umask and the folder's group.
    make_folder(path.parent)
    with (staging / "part").open("wb") as file:
        file.writelines(blocks_of(content))
        file.flush()
        os.fsync(file.fileno())
    (staging / "part").replace(path)


def _move_into(target: Path, source: Path) -> None:
    # Folders go first, so that a page never arrives before its figures.
    for path in sorted(source.iterdir(), key=Path.is_file):
        if path.is_dir() and (target / path.name).is_dir():
            _move_into(target / path.name, path)
            path.rmdir()
        else:
            path.replace(target / path.name)


def _remove(folder: Path, name: str) -> None:
    path = folder / name
    if path.parent.resolve().is_relative_to(folder.resolve()):
        path.unlink(missing_ok=True)
        if path.parent != folder:
            with suppress(OSError):  # it still holds something
                path.parent.rmdir()
