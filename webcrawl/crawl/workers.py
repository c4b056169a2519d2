"""The workers of one focused crawl, as they know of each other through Redis: inboxes, a budget, and who is busy."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from redis import Redis, RedisError
from scrapy import Spider
from scrapy_redis.queue import FifoQueue

from webcrawl.errors import InputError, WriteError
from webcrawl.inputs.shards import Shard

_BATCH = 200
_POOR = 0.5  # of the best worker's harvest, below which a worker leaves most of the budget to the others
_YIELDS = 15  # pages of all workers, for each that a poor one fetches
_KEPT = 30 * 86_400  # seconds, after which Redis forgets a crawl that nobody has touched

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


class Workers:
    def __init__(self, url: str, name: str, shard: Shard, spider: Spider, patience: float) -> None:
        self._shard, self._key, self._patience = shard, f"webcrawl:{name}:{shard.count}", patience
        try:
            self._redis: Any = Redis.from_url(url, socket_timeout=60, socket_connect_timeout=10)
            self._redis.eval(_JOIN, 1, self._key, shard.number, shard.count, self._word("busy", 1.0))
        except (RedisError, ValueError) as error:
            raise InputError(f"queue: Redis cannot be reached: {error}") from None
        self._inboxes = {n: Inbox(self._redis, spider, f"{self._key}:{n}", json) for n in range(1, shard.count + 1)}
        self.others = [n for n in self._inboxes if n != shard.number]
        self._heard = dict.fromkeys(self.others, (b"", time.monotonic()))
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
                self._redis.hset(self._key, self._shard.number, self._word("busy", harvest))
                inbox.drop(len(found))

    def report(self, status: str, harvest: float, new_pages: int) -> None:
        """Say how this worker stands, and hear of the others. The crawl is over when nobody has anything to do."""
        with _reaching(), self._redis.pipeline() as together:
            together.hset(self._key, self._shard.number, self._word(status, harvest)).expire(self._key, _KEPT)
            together.hincrby(self._key, "pages", new_pages).hmget(self._key, self.others)
            for inbox in self._inboxes.values():
                together.llen(inbox.key)
            _, _, self.pages, words, *lengths = together.execute()
        now, said = (
            time.monotonic(),
            {n: json.loads(word or '{"status": "absent"}') for n, word in zip(self.others, words, strict=True)},
        )
        self._heard |= {
            n: (word, now) for n, word in zip(self.others, words, strict=True) if word and word != self._heard[n][0]
        }
        self.silent = [
            n for n in self.others if said[n]["status"] != "done" and now - self._heard[n][1] > self._patience
        ]
        live = {n: one for n, one in said.items() if one["status"] != "done" and n not in self.silent}
        resting = status != "busy" and not lengths[self._shard.number - 1]
        self.is_over = resting and all(one["status"] == "idle" and not lengths[n - 1] for n, one in live.items())
        fetching = (one for n, one in live.items() if one["status"] == "busy" and now - self._heard[n][1] < 5)
        self._is_poor = harvest < _POOR * max((one["harvest"] for one in fetching), default=0)

    def takes_turn(self) -> bool:
        """Whether this worker should fetch now. One whose hosts have little on the topics mostly waits."""
        if self._is_poor and self.pages - self._fetched_at < _YIELDS:
            return False
        self._fetched_at = self.pages
        return True

    @staticmethod
    def _word(status: str, harvest: float) -> str:
        return json.dumps({"status": status, "harvest": harvest, "time": time.time()})


@contextmanager
def _reaching() -> Iterator[None]:
    try:
        yield
    except RedisError as error:
        raise WriteError(f"queue: Redis cannot be reached: {error}") from error
