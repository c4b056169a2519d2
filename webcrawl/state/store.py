"""The base of the stores, and the form in which they keep long texts."""

import zlib
from sqlite3 import Connection


class Store:
    """The SQL for one group of tables. It writes inside its caller's transaction."""

    def __init__(self, db: Connection) -> None:
        self._db = db


def compress(text: str) -> bytes:
    return zlib.compress(text.encode("utf-8", "replace"), 1)


def decompress(packed: bytes) -> str:
    return zlib.decompress(packed).decode()
