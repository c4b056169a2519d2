"""The workers of one focused crawl, as they know of each other through Redis: inboxes, a budget, and who is busy."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from redis import Redis, RedisError
from scrapy import Spider
from scrapy_redis.queue import FifoQueue

from webcrawl.errors import InputError, WriteError
from webcrawl.inputs.shards import Shard

_BATCH = 200
_POOR = 0.5  # of the best worker's harvest, below which a worker leaves most of the budget to the others
_YIELDS = 15  # pages of all workers, for each that a poor one fetches
_RECENT = 5.0  # seconds, within which a busy worker must have been heard to count as fetching
_REPLY_TIMEOUT, _CONNECT_TIMEOUT = 60, 10  # seconds
_FULL_HARVEST = 1.0  # what a worker claims until it has fetched
_EXPIRY = 30 * 86_400  # seconds, after which Redis forgets a crawl that nobody has touched

# A worker that had ended begins a new crawl if all have; else it goes on with the present one.
_JOIN = """
local ended = redis.call('hexists', KEYS[1], ARGV[1]) == 1
for n = 1, tonumber(ARGV[2]) do
  local said = redis.call('hget', KEYS[1], n)
  if said and cjson.decode(said).status ~= 'done' then ended = false end
end
if ended then redis.call('del', KEYS[1]) end
redis.call('hset', KEYS[1], ARGV[1], ARGV[3])
"""


class Inbox(FifoQueue):  # type: ignore[misc]
    """Holds JSON, never pickles. Messages stay until their reader has committed them."""

    def _encode_request(self, message: dict[str, Any]) -> str:
        return json.dumps(message)

    def peek(self) -> list[bytes]:
        return list(reversed(self.server.lrange(self.key, -_BATCH, -1)))

    def drop(self, count: int) -> None:
        self.server.ltrim(self.key, 0, -count - 1)


@dataclass
class _Peer:
    """Another worker, by its last heartbeat."""

    number: int
    heard_at: float
    heartbeat: bytes = b""
    status: str = "absent"
    harvest: float = 0.0

    def hear(self, heartbeat: bytes | None, now: float) -> None:
        if not heartbeat:
            self.status = "absent"
            return
        if heartbeat != self.heartbeat:
            self.heartbeat, self.heard_at = heartbeat, now
        said = json.loads(heartbeat)
        self.status, self.harvest = said["status"], said["harvest"]

    def is_silent(self, now: float, patience: float) -> bool:
        return self.status != "done" and now - self.heard_at > patience


def _best_harvest(peers: list[_Peer], now: float) -> float:
    """Of those that are fetching."""
    return max((peer.harvest for peer in peers if peer.status == "busy" and now - peer.heard_at < _RECENT), default=0)


class Workers:
    def __init__(self, url: str, name: str, shard: Shard, spider: Spider, patience: float) -> None:
        self._shard, self._key, self._patience = shard, f"webcrawl:{name}:{shard.count}", patience
        try:
            self._redis: Any = Redis.from_url(
                url, socket_timeout=_REPLY_TIMEOUT, socket_connect_timeout=_CONNECT_TIMEOUT
            )
            self._redis.eval(_JOIN, 1, self._key, shard.number, shard.count, self._heartbeat("busy", _FULL_HARVEST))
        except (RedisError, ValueError) as error:
            raise InputError(f"queue: Redis cannot be reached: {error}") from None
        self._inboxes = {n: Inbox(self._redis, spider, f"{self._key}:{n}", json) for n in range(1, shard.count + 1)}
        self.others = [n for n in self._inboxes if n != shard.number]
        self._peers = [_Peer(number, time.monotonic()) for number in self.others]
        self.pages = 0  # of all workers
        self.is_over = False
        self.silent: list[int] = []
        self._is_poor, self._fetched_at = False, 0

    def send(self, worker: int, message: dict[str, Any]) -> None:
        with _reaching():
            self._inboxes[worker].push(message)

    @contextmanager
    def messages(self, harvest: float) -> Iterator[list[bytes]]:
        """They leave the inbox when the block has ended well, and this worker then counts as busy."""
        inbox = self._inboxes[self._shard.number]
        with _reaching():
            yield (found := inbox.peek())
            if found:
                self._redis.hset(self._key, self._shard.number, self._heartbeat("busy", harvest))
                inbox.drop(len(found))

    def report(self, status: str, harvest: float, new_pages: int) -> None:
        """Say how this worker stands, and hear of the others. The crawl is over when nobody has anything to do."""
        with _reaching(), self._redis.pipeline() as together:
            together.hset(self._key, self._shard.number, self._heartbeat(status, harvest)).expire(self._key, _EXPIRY)
            together.hincrby(self._key, "pages", new_pages).hmget(self._key, self.others)
            for inbox in self._inboxes.values():
                together.llen(inbox.key)
            _, _, self.pages, heartbeats, *lengths = together.execute()
        now = time.monotonic()
        for peer, heartbeat in zip(self._peers, heartbeats, strict=True):
            peer.hear(heartbeat, now)
        self.silent = [peer.number for peer in self._peers if peer.is_silent(now, self._patience)]
        live = [peer for peer in self._peers if peer.status != "done" and peer.number not in self.silent]
        self.is_over = self._is_all_idle(status, live, dict(zip(self._inboxes, lengths, strict=True)))
        self._is_poor = harvest < _POOR * _best_harvest(live, now)

    def _is_all_idle(self, status: str, live: list[_Peer], unread: dict[int, int]) -> bool:
        is_resting = status != "busy" and not unread[self._shard.number]
        return is_resting and all(peer.status == "idle" and not unread[peer.number] for peer in live)

    def takes_turn(self) -> bool:
        """Whether this worker should fetch now. One whose hosts have little on the topics mostly waits."""
        if self._is_poor and self.pages - self._fetched_at < _YIELDS:
            return False
        self._fetched_at = self.pages
        return True

    @staticmethod
    def _heartbeat(status: str, harvest: float) -> str:
        return json.dumps({"status": status, "harvest": harvest, "time": time.time()})


@contextmanager
def _reaching() -> Iterator[None]:
    try:
        yield
    except RedisError as error:
        raise WriteError(f"queue: Redis cannot be reached: {error}") from error
