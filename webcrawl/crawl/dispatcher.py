"""Handing a planner's best links to the frontier, a few at a time, so that each is chosen by the latest model."""

import time
from collections import Counter
from collections.abc import Callable

from webcrawl.focus.planner import Planner
from webcrawl.urls import host_of

_AHEAD = 4  # links that are handed out before their pages have come
_WAITING = 0.3  # seconds, after which a link is waiting for its host
_REFILL_AT = 1  # links under way, those that wait aside, at which more are handed out
_INTERVAL = 0.1  # seconds between looks that find nothing
_MAX_WAITING = 2  # links for one host
_MARGIN = 2.0  # how much worse than the best a link may be, so as not to wait; it grows by 1 a second


class Dispatcher:
    """Links that wait for a slow or a resting host do not count, so other hosts go on meanwhile."""

    def __init__(self, planner: Planner, timer: Callable[[], float] = time.monotonic) -> None:
        self._planner, self._timer = planner, timer
        self._pending: dict[int, tuple[str, float]] = {}
        self._progress = self._looked = timer()

    @property
    def is_idle(self) -> bool:
        return not self._pending

    def settle(self, node: int) -> None:
        self._pending.pop(node, None)
        self._progress, self._looked = self._timer(), 0.0

    def more(self, is_closed: Callable[[int], bool]) -> list[int]:
        now, graph = self._timer(), self._planner.graph
        if self._pending and now - self._looked < _INTERVAL:
            return []
        self._pending = {node: since for node, since in self._pending.items() if not is_closed(node)}
        waiting = Counter(host for host, since in self._pending.values() if now - since > _WAITING)
        if len(self._pending) - waiting.total() > _REFILL_AT:
            return []
        nodes = self._take(waiting, now)
        self._looked = 0.0 if nodes else now
        self._pending |= {node: (host_of(graph.urls[node]), now) for node in nodes}
        return nodes

    def _take(self, waiting: Counter[str], now: float) -> list[int]:
        """The best links, or nearly as good ones where the best would only join a host's queue."""
        margin = _MARGIN + now - self._progress if waiting else float("inf")
        return self._planner.take(_AHEAD, lambda url: not waiting or waiting[host_of(url)] < _MAX_WAITING, margin)
