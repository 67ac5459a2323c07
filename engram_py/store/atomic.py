"""Writing a file so that a crash leaves it wholly old or wholly new."""

import errno
import os
import time
from collections.abc import Callable
from contextlib import suppress

_RETRY_SECONDS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8)


def write_atomically(
    path: str, data: bytes, *, scratch: str | None = None, mode: int | None = None
) -> None:
    """Replace `path`, keeping its permissions unless `mode` is given.

    The temporary file goes in `scratch` where that is on the same disk, so that a killed
    process leaves nothing for `git status` to show.
    """
    folder = os.path.dirname(path)
    os.makedirs(folder, exist_ok=True)
    if mode is None:
        with suppress(FileNotFoundError):
            mode = os.stat(path).st_mode & 0o7777
    temporary = os.path.join(scratch or folder, f".engram-{os.urandom(6).hex()}.tmp")
    try:
        with open(temporary, "xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if mode is not None:
            os.chmod(temporary, mode)
        when_closed(lambda: os.replace(temporary, path))
    except OSError as error:
        if error.errno != errno.EXDEV or scratch is None:
            raise
        write_atomically(path, data, mode=mode)
    finally:
        with suppress(OSError):
            os.unlink(temporary)


def when_closed(change: Callable[[], None]) -> None:
    """Windows refuses to replace or delete a file while a reader or a scanner has it open."""
    for seconds in _RETRY_SECONDS:
        with suppress(PermissionError):
            return change()
        time.sleep(seconds)
    return change()
