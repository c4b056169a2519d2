"""Conditional requests, by which a server can say in a few bytes that a page has not changed."""

import json
import zlib
from contextlib import suppress
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from sqlite3 import Connection

from scrapy.http import Response

from webcrawl.downloading.failures import header
from webcrawl.items import digest
from webcrawl.state.frontier import Task

_SETTLED = 2  # seconds; a page changed again within its own second would keep its Last-Modified


class Validators:
    def __init__(self, db: Connection) -> None:
        self._db = db

    def headers(self, task: Task) -> dict[str, str]:
        row = self._row(task, "headers") if task.fleeting or task.was_read else None
        return json.loads(row[0]) if row else {}

    def kept(self, task: Task, response: Response) -> Response | None:
        """The reply that a 304 stands for, if its body was kept."""
        row = self._row(task, "content_type, body")
        if not (row and row[1]):
            return None
        headers = {"Content-Type": row[0]}
        return Response(response.url, response.status, headers, zlib.decompress(row[1]), request=response.request)

    def note(self, task: Task, response: Response, *, keep_body: bool) -> None:
        if response.status == HTTPStatus.NOT_MODIFIED or task.fetch.method != "GET":
            return
        headers = _conditions(response) if keep_body or task.born is not None else {}
        if headers:
            body = zlib.compress(response.body, 1) if keep_body else None
            row = (*_key(task), json.dumps(headers), header(response, "Content-Type"), body)
            self._db.execute("INSERT OR REPLACE INTO validators VALUES (?, ?, ?, ?, ?)", row)
        else:
            self._db.execute("DELETE FROM validators WHERE site = ? AND key = ?", _key(task))

    def _row(self, task: Task, columns: str) -> tuple[str, bytes] | None:
        query = f"SELECT {columns} FROM validators WHERE site = ? AND key = ?"
        row: tuple[str, bytes] | None = self._db.execute(query, _key(task)).fetchone()
        return row


def _key(task: Task) -> tuple[int, str]:
    return task.site, digest(task.fetch.key)


def _conditions(response: Response) -> dict[str, str]:
    headers = {"If-None-Match": tag} if (tag := header(response, "ETag")) else {}
    modified = header(response, "Last-Modified")
    with suppress(ValueError, TypeError):
        if (
            parsedate_to_datetime(header(response, "Date")) - parsedate_to_datetime(modified)
        ).total_seconds() >= _SETTLED:
            headers["If-Modified-Since"] = modified
    return headers
