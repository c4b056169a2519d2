"""The SQLite database that holds all that a run knows. Its tables are described in schema.sql."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from time import monotonic

from webcrawl.errors import BusyError, InputError, WriteError, writing
from webcrawl.state.addresses import AddressStore
from webcrawl.state.aliases import AliasStore
from webcrawl.state.attachments import AttachmentStore
from webcrawl.state.downloads import LinkedFileStore, PauseStore, ValidatorStore
from webcrawl.state.files import FileStore
from webcrawl.state.filling import FillStore
from webcrawl.state.frontier import Frontier
from webcrawl.state.graph import GraphStore
from webcrawl.state.migrations import APPLICATION_ID, FORMAT, migrate
from webcrawl.state.notices import NoticeStore
from webcrawl.state.outbox import Outbox
from webcrawl.state.rows import RowStore
from webcrawl.state.sets import SetStore
from webcrawl.state.sites import SiteStore
from webcrawl.state.templates import TemplateStore
from webcrawl.state.threads import ThreadStore

FILE_NAME = "state.sqlite"
MIN_SQLITE = (3, 34)


class State:
    """Kept in `folder`, which only one run may use at a time. Without one, it is a file that SQLite deletes.

    With `only_reads` it takes no lock, so that it opens during a crawl.
    """

    def __init__(self, folder: Path | None = None, *, only_reads: bool = False) -> None:
        _check_sqlite()
        self.folder = folder
        with ExitStack() as held:
            if folder and not only_reads:
                _lock(folder, held)
            db, version = _connect(folder / FILE_NAME if folder else "")
            self._db = db = _copy_of(db) if only_reads and version < FORMAT else db
            held.callback(db.close)
            with self._writing():
                journal = "journal_mode = WAL; PRAGMA synchronous = NORMAL" if folder else "journal_mode = MEMORY"
                db.executescript(f"PRAGMA {journal}; PRAGMA foreign_keys = ON")
                if version < FORMAT:
                    with db:
                        db.execute("BEGIN")
                        migrate(db, version)
            self.close = held.pop_all().close
        self.addresses = AddressStore(db)
        self.aliases = AliasStore(db)
        self.files = FileStore(db)
        self.filling = FillStore(db)
        self.graph = GraphStore(db)
        self.notices = NoticeStore(db)
        self.attachments = AttachmentStore(db)
        self.outbox = Outbox(db)
        self.pauses = PauseStore(db)
        self.rows = RowStore(db)
        self.sets = SetStore(db)
        self.sites = SiteStore(db)
        self.linked_files = LinkedFileStore(db)
        self.templates = TemplateStore(db)
        self.threads = ThreadStore(db)
        self.validators = ValidatorStore(db)

    def frontier(self, per_host: int = 1, timer: Callable[[], float] = monotonic) -> Frontier:
        return Frontier(self._db, per_host, timer)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Keep all that the block does to the state, or none of it. Nothing inside may await."""
        try:
            with self._writing(), self._db:
                self._db.execute("BEGIN")
                yield
        except Exception:
            self.templates.forget_unsaved()
            raise

    def compact(self) -> None:
        """Leave nothing that was deleted in the files. Outside a transaction."""
        with self._writing():
            self._db.executescript("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")

    @contextmanager
    def trial(self) -> Iterator[None]:
        """Undo all that the block does to the state."""
        self._db.execute("BEGIN")
        try:
            yield
        finally:
            self._db.rollback()

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            if is_storage_failure(error):
                where = self.folder or "the temporary folder"
                raise WriteError(f"cannot write the state in {where}: {error}") from error
            raise


def check_folder(folder: Path) -> None:
    if not (folder / FILE_NAME).is_file():
        raise InputError(f"{folder} holds no state; name the folder that a crawl was given as state")


def is_storage_failure(error: Exception) -> bool:
    """A full disk or a damaged file, as against a statement or a value that SQLite does not take."""
    return type(error) in (sqlite3.OperationalError, sqlite3.DatabaseError)


def _check_sqlite() -> None:
    way_out = "use a Python that brings a newer one, as those of python.org and conda-forge do"
    if sqlite3.sqlite_version_info < MIN_SQLITE:
        needed = ".".join(map(str, MIN_SQLITE))
        raise InputError(f"this Python has SQLite {sqlite3.sqlite_version}, and {needed} or later is needed; {way_out}")
    with closing(sqlite3.connect(":memory:")) as db:
        try:
            db.execute("SELECT json('1')")  # a build before 3.38 may lack it
        except sqlite3.OperationalError:
            raise InputError(f"this Python's SQLite {sqlite3.sqlite_version} lacks JSON functions; {way_out}") from None


def _connect(path: Path | str) -> tuple[sqlite3.Connection, int]:
    """The database and its format, if it is empty or ours and of a format that we know. Nothing is written to it."""
    try:
        db = sqlite3.connect(path, isolation_level=None)
        owner, version, tables = db.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
        ).fetchone()
    except sqlite3.DatabaseError as error:
        raise InputError(f"state: {path} cannot be opened ({error}); restore it, or name another folder") from None
    if (tables and owner != APPLICATION_ID) or version > FORMAT:
        db.close()
        if owner != APPLICATION_ID:
            raise InputError(f"state: {path} belongs to another program; name another folder")
        raise InputError(f"state: {path} has format {version}, from a newer webcrawl than this one; upgrade webcrawl")
    return db, version


def _copy_of(db: sqlite3.Connection) -> sqlite3.Connection:
    """A temporary copy in place of the database, which can be migrated while the file stays as it is."""
    copy = sqlite3.connect("", isolation_level=None)
    db.backup(copy)
    db.close()
    return copy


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
