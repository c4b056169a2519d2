"""What is left to fetch: plain rows in the state, in a queue for each host."""

import json
import time
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from sqlite3 import Connection
from typing import Any

from webcrawl.fetch import Fetch
from webcrawl.items import digest
from webcrawl.page import Kind
from webcrawl.urls import host_of

_COLUMNS = "site, kind, url, method, body, headers, memo, source, parent, priority, id"


@dataclass(slots=True)
class Task:
    """A request to make. A site has one task for each `key`, which is the request's own unless given."""

    site: int
    kind: Kind
    fetch: Fetch
    source: str | None = None
    parent: str | None = None
    priority: float = 0.0
    id: int = 0
    key: str | None = None
    attempts: int = 0

    @property
    def host(self) -> str:
        return host_of(self.fetch.url)


class Frontier:
    """Hands out, host after host, the best task of each host that is ready for one."""

    def __init__(self, db: Connection, per_host: int = 1, timer: Callable[[], float] = time.monotonic) -> None:
        self._db = db
        self._per_host = per_host
        self._timer = timer
        self._turns: dict[str, None] = {}  # the hosts that may have queued tasks, in the order of their turns
        self._busy: Counter[str] = Counter()
        self._paused: dict[str, float] = {}
        self._closed: set[str] = set()
        self._retries: list[tuple[float, int, Task]] = []

    @property
    def in_flight(self) -> int:
        return self._busy.total()

    def add(self, tasks: Iterable[Task]) -> None:
        """Queue those of the tasks that are new."""
        rows = [_row(task) for task in tasks]
        self._db.executemany(
            "INSERT OR IGNORE INTO tasks (host, key, site, kind, url, method, body, headers, memo, source, parent,"
            " priority) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            rows,
        )
        self._turns.update((row[0], None) for row in rows if row[0] not in self._closed)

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

    def finish(self, task: Task) -> None:
        self._db.execute(
            "UPDATE tasks SET status = 'done', body = '', memo = '{}' WHERE id = ?",  # form state is large
            (task.id,),
        )

    def retry(self, task: Task, wait: float) -> None:
        if task.host not in self._closed:
            self._retries.append((self._timer() + wait, task.id, task))

    def pause(self, host: str, seconds: float) -> None:
        self._paused[host] = max(self._paused.get(host, 0.0), self._timer() + seconds)

    def close(self, host: str) -> None:
        """Hand out nothing more for this host in this run."""
        self._closed.add(host)
        self._turns.pop(host, None)
        self._retries = [retry for retry in self._retries if retry[2].host != host]

    def rerank(self, score: Callable[[Task], float]) -> None:
        """Give every queued task a new priority."""
        queued = self._db.execute(f"SELECT {_COLUMNS} FROM tasks WHERE status = 'queued'")
        scores = [(score(task), task.id) for task in map(_task, queued)]
        self._db.executemany("UPDATE tasks SET priority = ? WHERE id = ?", scores)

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
        left = self._db.execute("SELECT DISTINCT host FROM tasks WHERE site = ? AND status != 'done'", (site,))
        return [host for (host,) in left]

    def unreached(self, site: int) -> bool:
        """Whether the site has tasks that this run would still hand out."""
        queued = self._db.execute("SELECT DISTINCT host FROM tasks WHERE status = 'queued' AND site = ?", (site,))
        return any(host not in self._closed for (host,) in queued) or any(t.site == site for _, _, t in self._retries)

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


def _row(task: Task) -> tuple[Any, ...]:
    fetch = task.fetch
    request = (fetch.url, fetch.method, fetch.body, json.dumps(fetch.headers), json.dumps(fetch.memo))
    key = digest(task.key or fetch.key)
    return (task.host, key, task.site, task.kind.value, *request, task.source, task.parent, task.priority)


def _task(row: tuple[Any, ...]) -> Task:
    site, kind, url, method, body, headers, memo, *rest = row
    return Task(site, Kind(kind), Fetch(url, method, body, json.loads(headers), json.loads(memo)), *rest)
