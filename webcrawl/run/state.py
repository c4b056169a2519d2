"""The SQLite database that holds all that a run knows. Its tables are described in schema.sql."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files

from webcrawl.errors import WriteError


class State:
    def __init__(self) -> None:
        self.db = sqlite3.connect("", isolation_level=None)  # a file that SQLite deletes, so memory stays flat
        self.db.executescript((files(__package__) / "schema.sql").read_text(encoding="utf-8"))

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Keep all that the block does to the state, or none of it. Nothing inside may await."""
        try:
            with self.db:
                self.db.execute("BEGIN")
                yield
        except sqlite3.OperationalError as error:
            raise WriteError(f"cannot write the state: {error}") from error

    def close(self) -> None:
        self.db.close()
