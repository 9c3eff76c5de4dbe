"""This module writes a file whole or not at all."""

import errno
import os
import re
import secrets
import shutil
import sys
from contextlib import suppress
from pathlib import Path

from guiapp.files.problems import FileProblem, cause_of, quoted
from guiapp.model.progress import checkpoint

_CAUSES = {
    errno.ENOSPC: "the disk is full",
    errno.EDQUOT: "your share of the disk is full",
    errno.EROFS: "the disk is read-only",
    errno.EACCES: "its folder is read-only, or another program has the file open",
    errno.EPERM: "its folder is read-only, or another program has the file open",
    errno.ENOENT: "its folder does not exist",
    errno.ENOTDIR: "its folder does not exist",
}
_WINDOWS_DEVICE = re.compile(r"CON|PRN|AUX|NUL|CONIN\$|CONOUT\$|(COM|LPT)[1-9¹²³]", re.IGNORECASE)


def write_atomically(path: str | os.PathLike[str], data: bytes) -> None:
    """Write beside the file and then take its place. After a FileProblem the old file is as it was."""

    def problem(cause: str) -> FileProblem:
        return FileProblem(f"{quoted(Path(path).name or path)} cannot be saved: {cause}.")

    if sys.platform == "win32":
        if _WINDOWS_DEVICE.fullmatch(Path(path).name.partition(".")[0].rstrip()):
            raise problem("Windows keeps that name for a device. Choose another name")
        if re.search(r'[<>:"|?*]', Path(path).name):
            raise problem('on Windows, a name cannot contain any of < > : " | ? *')
    target = Path(os.path.realpath(path))  # a link keeps pointing at the file
    draft = target.parent / f".overfit-lab-{secrets.token_hex(6)}.tmp"
    try:
        if exists := target.exists():
            if not target.is_file():
                raise problem("it is a folder" if target.is_dir() else "it is not an ordinary file")
            if not os.access(target, os.W_OK):
                raise problem("it is read-only")
        with draft.open("xb") as file:
            if exists:
                with suppress(OSError):  # memory sticks have no permissions to keep
                    shutil.copymode(target, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        checkpoint(1.0)
        draft.replace(target)
    except OSError as error:
        raise problem(_CAUSES.get(error.errno or 0) or cause_of(error)) from None
    finally:
        with suppress(OSError):
            draft.unlink()
