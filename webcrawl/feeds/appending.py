"""A file that grows by whole pieces or not at all."""

import os
import stat
import sys
from contextlib import suppress
from pathlib import Path

from webcrawl.errors import writing


class AppendFile:
    """Without a path it is standard output. It is unbuffered, so what `write` took is in the system's hands."""

    def __init__(self, path: Path | None, *, overwrite: bool = False) -> None:
        self._name = path or "to standard output"
        with writing(self._name):
            if path:
                path.parent.mkdir(parents=True, exist_ok=True)
            flags = os.O_WRONLY | os.O_CREAT | os.O_APPEND | os.O_TRUNC * overwrite | getattr(os, "O_BINARY", 0)
            self._descriptor = os.open(path, flags, 0o666) if path else os.dup(sys.stdout.fileno())
            # For a Windows console, `open` gives a writer that takes UTF-8 whatever the code page.
            self._file = open(self._descriptor, "wb", buffering=0)  # noqa: PTH123, SIM115
            found = os.fstat(self._descriptor)
        self.path = path.resolve() if path and stat.S_ISREG(found.st_mode) else None  # if it can be read back
        self.inode = str(found.st_ino)

    @property
    def size(self) -> int:
        return os.fstat(self._descriptor).st_size

    def write(self, data: bytes) -> None:
        rest = memoryview(data)
        with writing(self._name):
            try:
                while rest:
                    rest = rest[self._file.write(rest) :]
            except OSError:
                with suppress(OSError):  # a pipe cannot take anything back
                    os.ftruncate(self._descriptor, self.size - (len(data) - len(rest)))
                raise

    def sync(self) -> None:
        if self.path:
            with writing(self._name):
                os.fsync(self._descriptor)

    def close(self) -> None:
        with writing(self._name):
            self._file.close()
