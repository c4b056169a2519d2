"""Making the schema, and bringing a state that an earlier release wrote to the present format."""

import json
from collections.abc import Callable, Iterator
from importlib.resources import files
from sqlite3 import Connection, complete_statement

FORMAT = 2
APPLICATION_ID = int.from_bytes(b"wcrl")

_MEMORY_KEYS_OF_1 = {
    "usual": "baseline",
    "restless": "volatile_columns",
    "drawn": "rendered",
    "untold": "pending_alarms",
}


def migrate(db: Connection, version: int) -> None:
    """`version` is 0 for an empty database. The caller's transaction makes it all or nothing."""
    if not version:
        _run_script(db, "schema.sql")
    for old in range(version or FORMAT, FORMAT):
        _STEPS[old](db)
    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    db.execute(f"PRAGMA user_version = {FORMAT}")


def _from_1(db: Connection) -> None:
    _run_script(db, "from_format_1.sql")
    for site, text in db.execute("SELECT id, memory FROM sites").fetchall():
        memory = {_MEMORY_KEYS_OF_1.get(key, key): value for key, value in json.loads(text).items()}
        memory.pop("restless_links", None)  # which parts of them are volatile is learned anew
        db.execute("UPDATE sites SET memory = ? WHERE id = ?", (json.dumps(memory), site))


_STEPS: dict[int, Callable[[Connection], None]] = {1: _from_1}


def _run_script(db: Connection, name: str) -> None:
    """`executescript` would commit the caller's transaction first."""
    for statement in _statements((files(__package__) / name).read_text(encoding="utf-8")):
        db.execute(statement)


def _statements(script: str) -> Iterator[str]:
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if complete_statement(statement):
            yield statement
            statement = ""
