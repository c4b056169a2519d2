"""What the state knows of a forum: which threads have moved, where each was left, and which post is which."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import timedelta

from webcrawl.forums import Post, Thread, thread_key
from webcrawl.items import digest
from webcrawl.state.aliases import AliasStore
from webcrawl.state.threads import Sighting, ThreadStore
from webcrawl.tracking.visit import Visit

REREAD = "reread"  # in the memo of each page of a thread that is read again from its start

_WESTMOST = timedelta(hours=12)  # how far a forum's clock may be behind ours
_LEADING = 2  # posts that tell where a page begins; some forums put the opening post on every page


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
        self._reread: defaultdict[str, set[str]] = defaultdict(set)  # by thread, the posts found again so far

    def meet(self, visit: Visit, thread: Thread) -> Movement:
        """Whether a board's row says that its thread has moved. From now on this is how it stands."""
        key, site = thread_id(visit, thread.link), visit.site
        updated = None if thread.relative else thread.updated
        today = (visit.page.fetched - _WESTMOST).date().isoformat()
        last, now = (
            self._threads.last_sighting(key),
            Sighting(thread_fingerprint(thread), updated, visit.run_number, today),
        )
        self._threads.save_sighting(site.id, key, now)
        if last is None or last.run < site.memory.known_from:
            site.memory.rows += last is None
            return Movement(True)
        return Movement(_has_moved(thread, last, now), self.resume(key))

    def was_met_since(self, visit: Visit, thread: Thread, run: int) -> bool:
        last = self._threads.last_sighting(thread_id(visit, thread.link))
        return last is not None and last.run >= run

    def leave(self, visit: Visit, key: str, posts: list[Post]) -> None:
        """This is the last page read of the thread."""
        self._threads.save_last_page(visit.site.id, key, visit.page.url, _digests(posts), visit.run_number)

    def begins_as_left(self, key: str, posts: list[Post]) -> bool:
        """Whether the last page still begins with posts that it had. If not, new ones may have slipped before it."""
        old, new = self._threads.last_posts(key), _digests(posts)
        has_only_grown = bool(old) and new[: len(old)] == old
        return has_only_grown or (len(new) >= _LEADING and set(new[:_LEADING]) <= set(old))

    def readable_page(self, site: int, but: Collection[str]) -> tuple[str, str] | None:
        """Another thread that has shown posts, and the page on which it did."""
        return next((pair for pair in self._threads.last_pages(site, len(but) + 1) if pair[0] not in but), None)

    def resume(self, key: str) -> str | None:
        return self._threads.last_page(key)

    def post_ids(self, visit: Visit, thread: str, posts: list[Post]) -> list[str]:
        """A post is known by the forum's number for it. Without one, by its author with its time or its text.

        Both are kept, so that it stays the same post when it is edited, or when "an hour ago" becomes a date.
        """
        is_reread = bool(visit.page.request and REREAD in visit.page.request.memo)
        taken, ids = self._reread[thread] if is_reread else set(), list[str]()
        for post in posts:
            aliases = _aliases_of(post, thread, visit.site.as_first(visit.key), is_first=not ids)
            if not post.number and not _is_timed(post):
                own = self._id_by_text(visit.site.id, thread, post, aliases[0], taken, may_have_slipped=is_reread)
            elif post.number and len(aliases) == 1:
                own = aliases[0]
            else:
                own = self._aliases.resolve(visit.site.id, aliases, ids)
            ids.append(own)
            taken.add(own)
        return ids

    def _id_by_text(
        self, site: int, thread: str, post: Post, on_page: str, taken: set[str], *, may_have_slipped: bool
    ) -> str:
        """The same words on another page are another post, unless deletions have moved the posts."""
        anywhere = digest(thread, post.author, post.text)
        own = self._aliases.resolve(site, [on_page, anywhere, on_page] if may_have_slipped else [on_page], taken)
        self._aliases.add(site, anywhere, own)
        return own


def _digests(posts: list[Post]) -> list[str]:
    return [digest(post.number or (post.author, post.text, _is_timed(post) and post.date)) for post in posts]


def _is_timed(post: Post) -> bool:
    return "T" in (post.date or "") and not post.relative


def _has_moved(thread: Thread, last: Sighting, now: Sighting) -> bool:
    is_later = bool(now.updated and last.updated and now.updated > last.updated)
    # A deletion hides a new post from the count, so a vague date on or after our last look may be all that shows it.
    is_vague = thread.relative or "T" not in (thread.updated or "")
    is_recent = is_vague and (thread.updated or "") >= last.seen
    return now.fingerprint != last.fingerprint or is_later or (is_recent and last.run != now.run)


def _aliases_of(post: Post, thread: str, page: str, *, is_first: bool) -> list[str]:
    timed = [digest(thread, post.author, post.date)] if _is_timed(post) else []
    worded = digest(thread, post.author, post.text, page)
    if not post.number:
        return [*timed, worded]
    # A lone post's record is cut otherwise once it has replies, and may then show another number.
    own = digest(thread, post.number)
    return [own, digest(worded, post.date_text if timed else None), own] if is_first else [own]
