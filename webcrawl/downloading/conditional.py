"""Conditional requests, by which a server can say in a few bytes that a page has not changed."""

from contextlib import suppress
from email.utils import parsedate_to_datetime
from http import HTTPStatus

from scrapy.http import Response

from webcrawl.downloading.failures import header
from webcrawl.downloading.responses import paging_headers_in
from webcrawl.items import digest
from webcrawl.state.downloads import Validator, ValidatorStore
from webcrawl.state.frontier import Task

_SETTLED = 2  # seconds; a page changed again within its own second would keep its Last-Modified


class Validators:
    def __init__(self, store: ValidatorStore) -> None:
        self._store = store

    def headers(self, task: Task) -> dict[str, str]:
        is_same_page = task.was_read and not task.fetch.memo.get("perishable")
        validator = self._store.get(*_key(task)) if task.transient or is_same_page else None
        return validator.headers if validator else {}

    def kept(self, task: Task, response: Response) -> Response | None:
        """The reply that a 304 stands for, if its body was kept."""
        validator = self._store.get(*_key(task))
        if not (validator and validator.body):
            return None
        headers = {"Content-Type": validator.content_type} | validator.paging | paging_headers_in(response)
        lines = {name: value.encode("latin-1") for name, value in headers.items()}
        return Response(response.url, response.status, lines, validator.body, request=response.request)

    def note(self, task: Task, response: Response, *, keep_body: bool) -> None:
        if response.status == HTTPStatus.NOT_MODIFIED or task.fetch.method != "GET":
            return
        headers = _conditions(response) if keep_body or task.first_seen is not None else {}
        if headers:
            body = response.body if keep_body else None
            paging = paging_headers_in(response) if keep_body else {}
            self._store.save(*_key(task), Validator(headers, header(response, "Content-Type"), body, paging))
        else:
            self._store.delete(*_key(task))


def can_revalidate(task: Task, response: Response) -> bool:
    """Whether the server can later be asked if this reply has changed, without sending it again."""
    return task.fetch.method == "GET" and not task.fetch.memo.get("perishable") and bool(_conditions(response))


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
