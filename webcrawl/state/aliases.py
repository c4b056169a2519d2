"""Items that have no one stable key are known by several marks. Any of those finds the item's id again."""

from collections.abc import Container
from sqlite3 import Connection

from webcrawl.items import digest


def id_by_marks(db: Connection, site: int, marks: list[str], taken: Container[str] = ()) -> str:
    """The id that the best known mark has, the best coming last; else a new one, from the first. All are noted."""
    found = (db.execute("SELECT id FROM marks WHERE mark = ?", (mark,)).fetchone() for mark in reversed(marks))
    own: str = next((row[0] for row in found if row and row[0] not in taken), marks[0])
    while own in taken:
        own = digest(own, marks[-1])
    db.executemany("INSERT OR IGNORE INTO marks VALUES (?, ?, ?)", [(mark, site, own) for mark in marks])
    return own
