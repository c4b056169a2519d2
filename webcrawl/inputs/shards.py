"""Which worker a host belongs to."""

import re
from dataclasses import dataclass
from functools import lru_cache

from webcrawl.errors import InputError
from webcrawl.items import digest
from webcrawl.urls import host_of

MAX_SHARDS = 1024


@dataclass(frozen=True)
class Shard:
    number: int
    count: int

    def __str__(self) -> str:
        return f"{self.number}/{self.count}"

    def owner(self, url: str) -> int:
        return _owner(host_of(url), self.count) if self.count > 1 else 1


ALONE = Shard(1, 1)


def read_shard(text: str) -> Shard:
    match = re.fullmatch(r"([0-9]{1,4}) ?/ ?([0-9]{1,4})", text)
    if not (match and 1 <= int(match[1]) <= int(match[2]) <= MAX_SHARDS):
        raise InputError(f"write it as 2/8: this worker's number from 1, and how many there are, {MAX_SHARDS} at most")
    return Shard(int(match[1]), int(match[2]))


@lru_cache(maxsize=65536)
def _owner(host: str, count: int) -> int:
    """Rendezvous hashing: a new worker takes its share from all the others, and no other host moves."""
    return max(range(1, count + 1), key=lambda number: digest(host.removeprefix("www."), number))
