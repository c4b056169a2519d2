"""What spares a host needless requests: validators, the pauses that it asked for, and its style sheets and scripts."""

import json
import zlib
from typing import NamedTuple

from webcrawl.state.store import Store


class Validator(NamedTuple):
    """The headers of a conditional request; and the reply, if the page must be read again even when unchanged."""

    headers: dict[str, str]
    content_type: str
    body: bytes | None
    paging: dict[str, str]  # the headers of the reply that page a list


class ValidatorStore(Store):
    def get(self, site: int, key: str) -> Validator | None:
        query = "SELECT headers, content_type, body, paging FROM validators WHERE site = ? AND key = ?"
        row = self._db.execute(query, (site, key)).fetchone()
        return (
            Validator(json.loads(row[0]), row[1], row[2] and zlib.decompress(row[2]), json.loads(row[3]))
            if row
            else None
        )

    def save(self, site: int, key: str, validator: Validator) -> None:
        body = None if validator.body is None else zlib.compress(validator.body, 1)
        self._db.execute(
            "INSERT OR REPLACE INTO validators (site, key, headers, content_type, body, paging)"
            " VALUES (?, ?, ?, ?, ?, ?)",
            (site, key, json.dumps(validator.headers), validator.content_type, body, json.dumps(validator.paging)),
        )

    def delete(self, site: int, key: str) -> None:
        self._db.execute("DELETE FROM validators WHERE site = ? AND key = ?", (site, key))

    def clear(self, site: int) -> None:
        self._db.execute("DELETE FROM validators WHERE site = ?", (site,))


class PauseStore(Store):
    def lasting(self, now: float) -> dict[str, float]:
        """The hosts that are still paused, each with the end of its pause."""
        return dict(self._db.execute("SELECT host, until FROM pauses WHERE until > ?", (now,)))

    def save(self, host: str, until: float) -> None:
        self._db.execute("INSERT OR REPLACE INTO pauses (host, until) VALUES (?, ?)", (host, until))


class LinkedFile(NamedTuple):
    """`text` is empty for one that could not be had."""

    url: str
    text: str
    fetched: float


class LinkedFileStore(Store):
    def versions(self, path: str) -> list[LinkedFile]:
        """The files whose URLs are `path` with any query, the latest first."""
        query = "SELECT url, text, fetched FROM linked_files WHERE path = ? ORDER BY fetched DESC"
        return [LinkedFile(*row) for row in self._db.execute(query, (path,))]

    def save(self, path: str, versions: list[LinkedFile]) -> None:
        self._db.execute("DELETE FROM linked_files WHERE path = ?", (path,))
        rows = [(path, *file) for file in versions]
        self._db.executemany("INSERT INTO linked_files (path, url, text, fetched) VALUES (?, ?, ?, ?)", rows)
