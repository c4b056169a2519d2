"""The SQLite database that holds all that a run knows. Its tables are described in schema.sql."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib.resources import files
from pathlib import Path

from webcrawl.errors import BusyError, InputError, WriteError, writing

FORMAT = 1
FILE_NAME = "state.sqlite"

_APPLICATION_ID = int.from_bytes(b"wcrl")


class State:
    """Kept in `folder`, which only one run may use at a time. Without one, it is a file that SQLite deletes."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder
        with ExitStack() as held:
            if folder:
                _lock(folder, held)
            self.db = connect(folder / FILE_NAME if folder else "")
            held.callback(self.db.close)
            with self._writing():
                journal = "journal_mode = WAL; PRAGMA synchronous = NORMAL" if folder else "journal_mode = MEMORY"
                self.db.executescript(f"PRAGMA {journal}; PRAGMA foreign_keys = ON")
                if not self.db.execute("PRAGMA user_version").fetchone()[0]:
                    schema = (files(__package__) / "schema.sql").read_text(encoding="utf-8")
                    stamp = f"PRAGMA application_id = {_APPLICATION_ID}; PRAGMA user_version = {FORMAT}"
                    self.db.executescript(f"BEGIN; {schema} {stamp}; COMMIT")
            self.close = held.pop_all().close

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Keep all that the block does to the state, or none of it. Nothing inside may await."""
        with self._writing(), self.db:
            self.db.execute("BEGIN")
            yield

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            if is_storage_failure(error):
                raise WriteError(
                    f"cannot write the state in {self.folder or 'the temporary folder'}: {error}"
                ) from error
            raise


def check_folder(folder: Path) -> None:
    if not (folder / FILE_NAME).is_file():
        raise InputError(f"{folder} holds no state; name the folder that a crawl was given as state")


def is_storage_failure(error: Exception) -> bool:
    """A full disk or a damaged file, as against a statement or a value that SQLite does not take."""
    return type(error) in (sqlite3.OperationalError, sqlite3.DatabaseError)


def connect(path: Path | str) -> sqlite3.Connection:
    """The database, if it is empty or ours and of a format that we know. Nothing is written to it."""
    try:
        db = sqlite3.connect(path, isolation_level=None)
        owner, version, tables = db.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
        ).fetchone()
    except sqlite3.DatabaseError as error:
        raise InputError(f"state: {path} cannot be opened ({error}); restore it, or name another folder") from None
    if (tables and owner != _APPLICATION_ID) or version > FORMAT:
        db.close()
        if owner != _APPLICATION_ID:
            raise InputError(f"state: {path} belongs to another program; name another folder")
        raise InputError(f"state: {path} has format {version}, from a newer webcrawl than this one; upgrade webcrawl")
    return db


def _lock(folder: Path, held: ExitStack) -> None:
    """The system frees the lock when its process ends, however it ends."""
    from filelock import FileLock, Timeout

    if folder.exists() and not folder.is_dir():
        raise InputError(f"state: {folder} is a file; name a folder")
    with writing(folder):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # it may hold what only members can see
        try:
            held.enter_context(FileLock(folder / "lock", blocking=False))
        except Timeout:
            raise BusyError(
                f"another run is using the state in {folder}; this one leaves, and has done nothing"
            ) from None
