"""Measures and removes a scratch folder, whatever student code has made of it."""

import os
import stat
from contextlib import suppress
from itertools import count
from pathlib import Path

PREFIX = "orthograde-scratch-"


def measure(folder: Path, most: int) -> tuple[int, int]:
    """The number of entries and their bytes. It gives up, with more than `most`, if it must."""
    entries = size = 0
    folders = [str(folder)]
    while folders and entries <= most:
        try:
            with os.scandir(folders.pop()) as found:
                for entry in found:
                    entries += 1
                    if entries > most:
                        break
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
                    else:
                        size += entry.stat(follow_symlinks=False).st_size
        except (FileNotFoundError, NotADirectoryError):
            pass  # removed meanwhile
        except OSError:
            return most + 1, size  # locked, or too deep for a path: it could hide anything
    return entries, size


def empty(folder: Path) -> None:
    """Subfolders are moved to the top as they are met, so that no depth is too great."""
    pending = list(folder.iterdir())
    if not pending:
        return
    prefix = os.urandom(8).hex()
    spare_names = (folder / f"{prefix}-{number}" for number in count())
    while pending:
        path = pending.pop()
        if _unlock_folder(path):
            for child in list(path.iterdir()):
                _unlock_folder(child)
                pending.append(child.rename(next(spare_names)))
            path.rmdir()
        else:
            path.unlink()


def remove(folder: Path) -> None:
    with suppress(FileNotFoundError):
        empty(folder)
        folder.rmdir()


def _unlock_folder(path: Path) -> bool:
    is_folder = stat.S_ISDIR(path.lstat().st_mode)
    if is_folder:
        path.chmod(0o700)
    return is_folder
