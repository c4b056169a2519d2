"""What is left to fetch: plain rows in the state, in a queue for each host."""

import json
import time
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from sqlite3 import Connection
from typing import Any

from webcrawl.fetch import Fetch
from webcrawl.items import digest
from webcrawl.page import Kind
from webcrawl.urls import host_of

_REQUEST = "site, kind, url, method, body, headers, memo, source, parent, priority, transient, first_seen"
_COLUMNS = f"{_REQUEST}, id, failures, was_read"
_UNFINISHED = "site = ? AND status != 'done'"  # as the index has it
# Such a task's URL holds for one run. When it is due, it waits with `due = 0` until it is added again with a fresh one.
_PERISHABLE = "json_extract(memo, '$.perishable')"

_DAY = 86_400.0
MIN_RECHECK = _DAY / 2
RECHECKED_FOR = 30 * _DAY
PATIENCE = 3  # runs in a row in which a page that fails is asked for; after them, at a falling rate
_LAST = -1.0  # the priority of rechecks and of pages that failed before
_HELD = -2.0  # and of doubtful pages, which are judged after all others


@dataclass(slots=True)
class Task:
    """A request to make. A site has one task for each `key`, which is the request's own unless given.

    A `transient` one belongs to this run alone. One with a `first_seen` time is rechecked while it is young.
    With `again`, it is queued even if it was done before.
    """

    site: int
    kind: Kind
    fetch: Fetch
    source: str | None = None
    parent: str | None = None
    priority: float = 0.0
    transient: bool = False
    first_seen: float | None = None
    id: int = 0
    failures: int = 0
    was_read: bool = False
    key: str | None = None
    again: bool = False
    attempts: int = 0

    @property
    def host(self) -> str:
        return host_of(self.fetch.url)

    @property
    def is_start(self) -> bool:
        """Whether the user gave this request as a site's first."""
        return self.transient and self.source is None

    @property
    def is_notice(self) -> bool:
        """Whether it asks for a row's detail page, or a story."""
        return self.kind is Kind.ARTICLE or (
            self.kind is Kind.DETAIL and self.parent is not None and not self.is_attachment
        )

    @property
    def is_attachment(self) -> bool:
        return "notice" in self.fetch.memo


class Frontier:
    """Hands out, host after host, the best task of each host that is ready for one."""

    def __init__(self, db: Connection, per_host: int = 1, timer: Callable[[], float] = time.monotonic) -> None:
        self._db = db
        self._per_host = per_host
        self._timer = timer
        self._turns: dict[str, None] = {}  # the hosts that may have queued tasks, in the order of their turns
        self._busy: Counter[str] = Counter()
        self._paused: dict[str, float] = {}
        self._closed: set[tuple[str, int | None]] = set()
        self._retries: list[tuple[float, int, Task]] = []

    @property
    def in_flight(self) -> int:
        return self._busy.total()

    @property
    def is_busy(self) -> bool:
        return bool(self.in_flight) or self.has_work()

    def resume(self, sites: Collection[int], now: float) -> None:
        """Queue what earlier runs left of these sites, and their rechecks. Other sites' tasks are set aside."""
        db = self._db
        db.execute("DELETE FROM tasks INDEXED BY transient WHERE transient")
        for (site,) in db.execute("SELECT id FROM sites").fetchall():
            old, new = ("taken", "queued") if site in sites else ("queued", "taken")
            db.execute(f"UPDATE tasks SET status = ? WHERE {_UNFINISHED} AND status = ?", (new, site, old))
        for site in sites:
            recheck = "UPDATE tasks SET status = 'queued', due = NULL, priority = ? WHERE site = ? AND due <= ?"
            db.execute(recheck, (_LAST, site, now))
            db.execute(f"UPDATE tasks SET status = 'done', due = 0 WHERE {_UNFINISHED} AND {_PERISHABLE}", (site,))
            self._turns.update(dict.fromkeys(self.unfinished(site)))

    def redo(self, site: int) -> None:
        """Queue all that was done for the site."""
        self._db.execute("UPDATE tasks SET status = 'queued', due = NULL WHERE site = ? AND status = 'done'", (site,))

    def add(self, tasks: Iterable[Task]) -> None:
        """Queue those of the tasks that are new."""
        tasks = list(tasks)
        rows = [(*_row(task), self._status_of(task), task.again) for task in tasks]
        self._db.executemany(
            f"INSERT INTO tasks (host, key, {_REQUEST}, status) VALUES ({', '.join('?' * 15)})"
            " ON CONFLICT (site, key) DO UPDATE SET status = excluded.status, url = excluded.url, body = excluded.body,"
            " memo = excluded.memo, priority = excluded.priority,"
            " first_seen = excluded.first_seen, due = NULL WHERE ? AND status = 'done'",
            rows,
        )
        self._renew(task for task in tasks if task.fetch.memo.keys() & {"perishable", "scripted"})
        self._turns.update((str(row[0]), None) for row in rows)

    def _renew(self, tasks: Iterable[Task]) -> None:
        self._db.executemany(
            "UPDATE tasks SET url = ?, method = ?, body = ?, headers = ?, memo = ?, host = ?, source = ?,"
            " status = iif(due = 0, ?, status), due = nullif(due, 0) WHERE site = ? AND key = ?",
            [(*_request(t.fetch), t.host, t.source, self._status_of(t), t.site, digest(t.key)) for t in tasks],
        )

    def _status_of(self, task: Task) -> str:
        return "taken" if self.is_closed(task) else "queued"

    def knows(self, task: Task) -> bool:
        known = "SELECT 1 FROM tasks WHERE site = ? AND key = ?"
        return self._db.execute(known, (task.site, digest(task.key or task.fetch.key))).fetchone() is not None

    def take(self) -> Task | None:
        """The next task, or None if no host is ready. It is in flight until it is given to `release`."""
        task = self._due_retry() or self._next_queued()
        if task:
            task.attempts += 1
            self._busy[task.host] += 1
        return task

    def release(self, task: Task) -> None:
        """The task is no longer in flight. Unless it was finished or will be retried, it is left for a later run."""
        self._busy -= Counter([task.host])

    def finish(self, task: Task, now: float | None = None) -> None:
        """With `now`, the page was read, and is due again after about as long as it has existed."""
        if task.transient:
            self._db.execute("DELETE FROM tasks WHERE id = ?", (task.id,))
            return
        due = None
        if now is not None and task.first_seen is not None and now - task.first_seen < RECHECKED_FOR:
            due = now + max(
                MIN_RECHECK, 0.9 * (now - task.first_seen)
            )  # a little less, or cron's jitter would skip a night
        update = "UPDATE tasks SET status = 'done', due = ?, failures = 0, was_read = was_read OR ? WHERE id = ?"
        self._db.execute(update, (due, now is not None, task.id))

    def postpone(self, task: Task, now: float, *, nightly: bool = False) -> None:
        """The task failed, and is left to a later run: at a falling rate, unless it is to be tried `nightly`."""
        failures = task.failures + 1
        due = (
            None
            if failures < PATIENCE or nightly
            else now + min(2 ** min(failures - PATIENCE, 5) * _DAY, RECHECKED_FOR)
        )
        update = "UPDATE tasks SET status = ?, due = ?, failures = ?, priority = ? WHERE id = ?"
        self._db.execute(update, ("done" if due else "taken", due, failures, _LAST, task.id))

    def hold(self, task: Task) -> None:
        """Queue the task again, behind all that its host has."""
        status = "taken" if self.is_closed(task) else "queued"
        self._db.execute("UPDATE tasks SET status = ?, priority = ? WHERE id = ?", (status, _HELD, task.id))
        self._turns[task.host] = None

    def has_read_notice(self, site: int) -> bool:
        query = "SELECT 1 FROM tasks WHERE site = ? AND was_read AND kind IN (?, ?)"
        return self._db.execute(query, (site, Kind.DETAIL.value, Kind.ARTICLE.value)).fetchone() is not None

    def retry(self, task: Task, wait: float) -> None:
        if not self.is_closed(task):
            self._retries.append((self._timer() + wait, task.id, task))

    def pause(self, host: str, seconds: float) -> None:
        self._paused[host] = max(self._paused.get(host, 0.0), self._timer() + seconds)

    def close(self, host: str, site: int | None = None) -> None:
        """Hand out nothing more for this host in this run; or, with `site`, nothing more of that site's."""
        self._closed.add((host, site))
        held = "UPDATE tasks SET status = 'taken' WHERE status = 'queued' AND host = ? AND site = coalesce(?, site)"
        self._db.execute(held, (host, site))
        self._retries = [retry for retry in self._retries if not self.is_closed(retry[2])]

    def has_work(self) -> bool:
        for host in [host for host in self._turns if not self._head(host)]:
            del self._turns[host]
        return bool(self._retries or self._turns)

    def wait(self) -> float | None:
        """The seconds until time alone makes a task ready, if it will."""
        now = self._timer()
        moments = [*(moment for moment, _, _ in self._retries), *self._paused.values()]
        return min((moment - now for moment in moments if moment > now), default=None)

    def unfinished(self, site: int) -> list[str]:
        """The hosts for which this site has tasks left."""
        left = self._db.execute(f"SELECT DISTINCT host FROM tasks WHERE {_UNFINISHED}", (site,))
        return [host for (host,) in left]

    def waiting(self, site: int) -> int:
        """How many tasks earlier runs have left for the site."""
        query = f"SELECT count(*) FROM tasks WHERE {_UNFINISHED} AND NOT transient"
        return int(self._db.execute(query, (site,)).fetchone()[0])

    def unreached(self, site: int) -> bool:
        """Whether the site has tasks that this run would still hand out."""
        queued = self._db.execute(f"SELECT 1 FROM tasks WHERE {_UNFINISHED} AND status = 'queued'", (site,)).fetchone()
        return bool(queued) or any(task.site == site for _, _, task in self._retries)

    def is_closed(self, task: Task) -> bool:
        return bool(self._closed) and not self._closed.isdisjoint([(task.host, None), (task.host, task.site)])

    def _is_ready(self, host: str) -> bool:
        return self._busy[host] < self._per_host and self._paused.get(host, 0.0) <= self._timer()

    def _due_retry(self) -> Task | None:
        now = self._timer()
        due = min((retry for retry in self._retries if retry[0] <= now and self._is_ready(retry[2].host)), default=None)
        if due is None:
            return None
        self._retries.remove(due)
        return due[2]

    def _head(self, host: str) -> Any:
        query = f"SELECT {_COLUMNS} FROM tasks WHERE status = 'queued' AND host = ? ORDER BY priority DESC, id LIMIT 1"
        return self._db.execute(query, (host,)).fetchone()

    def _next_queued(self) -> Task | None:
        while (host := next(filter(self._is_ready, self._turns), None)) is not None:
            del self._turns[host]
            if row := self._head(host):
                self._turns[host] = None
                task = _task(row)
                self._db.execute("UPDATE tasks SET status = 'taken' WHERE id = ?", (task.id,))
                return task
        return None


def _request(fetch: Fetch) -> tuple[str, ...]:
    return fetch.url, fetch.method, fetch.body, json.dumps(fetch.headers), json.dumps(fetch.memo)


def _row(task: Task) -> tuple[Any, ...]:
    fetch = task.fetch
    key = digest(task.key or fetch.key)
    return (
        task.host,
        key,
        task.site,
        task.kind.value,
        *_request(fetch),
        task.source,
        task.parent,
        task.priority,
        task.transient,
        task.first_seen,
    )


def _task(row: tuple[Any, ...]) -> Task:
    site, kind, url, method, body, headers, memo, *rest = row
    return Task(site, Kind(kind), Fetch(url, method, body, json.loads(headers), json.loads(memo)), *rest)
