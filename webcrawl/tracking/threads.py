"""What the state knows of a forum: which threads have moved, where each was left, and which post is which."""

from dataclasses import dataclass

from webcrawl.forums import Post, Thread, thread_key
from webcrawl.items import digest
from webcrawl.state.aliases import AliasStore
from webcrawl.state.threads import Sighting, ThreadStore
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


class ThreadTracker:
    def __init__(self, threads: ThreadStore, aliases: AliasStore) -> None:
        self._threads, self._aliases = threads, aliases

    def meet(self, visit: Visit, thread: Thread) -> Movement:
        """Whether a board's row says that its thread has moved. From now on this is how it stands."""
        key, site = thread_id(visit, thread.link), visit.site
        updated, today = None if thread.relative else thread.updated, visit.page.fetched.date().isoformat()
        last, now = (
            self._threads.last_sighting(key),
            Sighting(thread_fingerprint(thread), updated, visit.run_number, today),
        )
        self._threads.save_sighting(site.id, key, now)
        if last is None or last.run < site.memory.known_from:
            site.memory.rows += last is None
            return Movement(True)
        return Movement(_has_moved(thread, last, now), self.resume(key))

    def leave(self, visit: Visit, key: str) -> None:
        """This is the last page read of the thread."""
        self._threads.save_last_page(visit.site.id, key, visit.page.url, visit.run_number)

    def resume(self, key: str) -> str | None:
        return self._threads.last_page(key)

    def post_ids(self, visit: Visit, thread: str, posts: list[Post]) -> list[str]:
        """A post is known by the forum's number for it. Without one, by its author with its time or its text.

        Both are kept, so that it stays the same post when it is edited, or when "an hour ago" becomes a date.
        """
        ids: dict[str, None] = {}
        for post in posts:
            aliases = _aliases_of(post, thread, visit.site.as_first(visit.key), is_first=not ids)
            is_numbered = len(aliases) == 1 and post.number
            ids[aliases[0] if is_numbered else self._aliases.resolve(visit.site.id, aliases, ids)] = None
        return list(ids)


def _has_moved(thread: Thread, last: Sighting, now: Sighting) -> bool:
    is_later = bool(now.updated and last.updated and now.updated > last.updated)
    # Without a count, a day on or after our last look is all that can show a new post.
    is_recent = thread.replies is None and thread.relative and (thread.updated or "") >= last.seen
    return now.fingerprint != last.fingerprint or is_later or (is_recent and last.run != now.run)


def _aliases_of(post: Post, thread: str, page: str, *, is_first: bool) -> list[str]:
    timed = [digest(thread, post.author, post.date)] if "T" in (post.date or "") and not post.relative else []
    worded = digest(thread, post.author, post.text, page)
    if not post.number:
        return [*timed, worded]
    # A lone post's record is cut otherwise once it has replies, and may then show another number.
    own = digest(thread, post.number)
    return [own, digest(worded, post.date_text if timed else None), own] if is_first else [own]
