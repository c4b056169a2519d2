"""What the state knows of a forum: which threads have moved, where each was left, and which post is which."""

from dataclasses import dataclass
from sqlite3 import Connection

from webcrawl.forums import Post, Thread, thread_key
from webcrawl.items import digest
from webcrawl.state.aliases import id_by_marks
from webcrawl.tracking.visit import Visit


@dataclass(frozen=True)
class Movement:
    """`resume` is the last page that was read of a thread that is known."""

    moved: bool
    resume: str | None = None


def thread_id(visit: Visit, url: str) -> str:
    return visit.new_id("thread", thread_key(url))


def thread_fingerprint(thread: Thread) -> str:
    """Views grow by themselves. Of a relative date nothing is certain, so replies and the last poster must tell."""
    dated = thread.replies is None and not thread.relative
    return digest(thread.title, thread.author, thread.replies, thread.last_poster, thread.updated if dated else None)


class KnownThreads:
    def __init__(self, db: Connection) -> None:
        self._db = db

    def meet(self, visit: Visit, thread: Thread) -> Movement:
        """Whether a board's row says that its thread has moved. From now on this is how it stands."""
        key, site = thread_id(visit, thread.link), visit.site
        mark, updated = thread_fingerprint(thread), None if thread.relative else thread.updated
        known = self._db.execute(
            "SELECT mark, updated, resume, walk, seen FROM threads WHERE id = ?", (key,)
        ).fetchone()
        self._db.execute(
            "INSERT INTO threads VALUES (?1, ?2, ?3, ?4, NULL, ?5, ?6)"
            " ON CONFLICT DO UPDATE SET mark = ?3, updated = ?4, walk = ?5, seen = ?6",
            (key, site.id, mark, updated, visit.walk, visit.page.fetched.date().isoformat()),
        )
        if known is None or known[3] < site.memory.known_from:
            site.memory.rows += known is None
            return Movement(True)
        # Without a count, a day on or after our last look is all that can show a new post.
        lately = (
            thread.replies is None and thread.relative and (thread.updated or "") >= known[4] and known[3] != visit.walk
        )
        later = bool(updated and known[1] and updated > known[1])
        return Movement(mark != known[0] or later or lately, known[2])

    def leave(self, visit: Visit, key: str) -> None:
        """This is the last page read of the thread."""
        self._db.execute(
            "INSERT INTO threads VALUES (?1, ?2, '', NULL, ?3, ?4, '') ON CONFLICT DO UPDATE SET resume = ?3",
            (key, visit.site.id, visit.page.url, visit.walk),
        )

    def resume(self, key: str) -> str | None:
        row = self._db.execute("SELECT resume FROM threads WHERE id = ?", (key,)).fetchone()
        return row[0] if row else None


def post_ids(db: Connection, visit: Visit, thread: str, posts: list[Post]) -> list[str]:
    """A post is known by the forum's number for it. Without one, by its author with its time or its text.

    Both are kept, so that it stays the same post when it is edited, or when "an hour ago" becomes a date.
    """
    ids: dict[str, None] = {}
    for post in posts:
        timed = [digest(thread, post.author, post.date)] if "T" in (post.date or "") and not post.relative else []
        marks = [*timed, digest(thread, post.author, post.text, visit.key)]
        if post.number:
            # A lone post's record is cut otherwise once it has replies, and may then show another number.
            own = digest(thread, post.number)
            marks = [own] if ids else [own, digest(marks[-1], post.date_text if timed else None), own]
        ids[marks[0] if len(marks) == 1 and post.number else id_by_marks(db, visit.site.id, marks, ids)] = None
    return list(ids)
