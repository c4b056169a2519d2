"""WARC files: keeping the pages of a crawl, and reading saved pages back."""

import json
import os
import zlib
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime
from http import HTTPStatus
from io import BytesIO
from pathlib import Path
from sqlite3 import Connection
from typing import Any

from warcio.archiveiterator import ArchiveIterator
from warcio.exceptions import ArchiveLoadFailed
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from webcrawl.errors import PageError, writing
from webcrawl.feeds.appending import AppendFile
from webcrawl.fetch import Fetch
from webcrawl.inputs.saved import Saved, Unreadable, read_limited
from webcrawl.page import Kind, Page, Rendered
from webcrawl.tracking.visit import Visit

_CRAWL_HEADER = "Webcrawl-Visit"  # what the spider knew of the page, so that `extract` gives the crawl's own items


@dataclass(frozen=True)
class _Noted:
    site: str
    kind: str
    parent: str | None
    walk: int
    key: str
    request: dict[str, Any]
    drawn: dict[str, Any] | None


class Archive:
    """Appends each page, with no cookies. A name that ends in .gz is compressed."""

    def __init__(self, path: Path, db: Connection) -> None:
        self.path = path
        self._db = db
        for killed, size in db.execute("SELECT path, size FROM archives").fetchall():
            _cut_torn_record(Path(killed), size)
        db.execute("DELETE FROM archives")
        self._file = AppendFile(path)
        self._note_size()

    def add(self, visit: Visit, body: bytes) -> None:
        page = visit.page
        request = asdict(page.request or Fetch(page.url))
        noted = _Noted(
            visit.site.start.url,
            visit.kind,
            visit.parent,
            visit.walk,
            visit.key,
            request,
            asdict(page.rendered) if page.rendered else None,
        )
        buffer = BytesIO()
        writer = WARCWriter(buffer, gzip=self.path.suffix == ".gz")
        headers = [("Content-Type", page.content_type), ("Content-Length", str(len(body)))]
        record = writer.create_warc_record(
            page.url,
            "response",
            payload=BytesIO(body),
            length=len(body),
            http_headers=StatusAndHeaders("200 OK", headers, protocol="HTTP/1.1"),
            warc_headers_dict={
                "WARC-Date": page.fetched.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
                _CRAWL_HEADER: json.dumps(asdict(noted)),
            },
        )
        writer.write_record(record)
        self._file.write(buffer.getvalue())
        self._note_size()

    def close(self) -> None:
        self._file.close()
        self._db.execute("DELETE FROM archives")

    def _note_size(self) -> None:
        self._db.execute("INSERT OR REPLACE INTO archives VALUES (?, ?)", (str(self.path.resolve()), self._file.size))


def _cut_torn_record(path: Path, size: int) -> None:
    with writing(path):
        if (
            path.is_file()
            and path.stat().st_size > size
            and not any(isinstance(p, Saved) for p in read_archive(path, size))
        ):
            os.truncate(path, size)


def read_archive(path: Path, start: int = 0) -> Iterator[Saved | Unreadable]:
    """The pages of a WARC file. Error replies and robots.txt are not pages."""
    with path.open("rb") as file:
        file.seek(start)
        try:
            for record in ArchiveIterator(file):
                url = record.rec_headers.get_header("WARC-Target-URI", "").strip("<>")
                if _is_page(record, url):
                    try:
                        yield _saved(record, url)
                    except PageError as error:
                        yield Unreadable(f"{url} in {path}", str(error))
        except (ArchiveLoadFailed, zlib.error, EOFError) as error:
            yield Unreadable(str(path), f"it is not a whole WARC file ({' '.join(str(error).split())[:120]})")


def _is_page(record: Any, url: str) -> bool:
    if record.rec_type not in ("response", "resource") or not url.startswith("http") or url.endswith("/robots.txt"):
        return False
    return not record.http_headers or record.http_headers.get_statuscode() == str(HTTPStatus.OK.value)


def _saved(record: Any, url: str) -> Saved:
    body = read_limited(record.content_stream())
    record.raw_stream.read()
    if getattr(record.raw_stream, "limit", 0):
        raise PageError("the file ends in the middle of this page")
    content_type = (record.http_headers or record.rec_headers).get_header("Content-Type")
    try:
        fetched = datetime.fromisoformat(record.rec_headers.get_header("WARC-Date", "")).astimezone(UTC)
    except ValueError:
        raise PageError("its WARC-Date is missing or is no date") from None
    saved = Saved(Page.decode(body, url, content_type, fetched=fetched))
    if header := record.rec_headers.get_header(_CRAWL_HEADER):
        noted = _Noted(**json.loads(header))
        saved.page.request = Fetch(**noted.request)
        if noted.drawn:
            saved.page.rendered = Rendered(noted.drawn["onward"] and Fetch(**noted.drawn["onward"]))
        return replace(
            saved, site=noted.site, kind=Kind(noted.kind), parent=noted.parent, walk=noted.walk, key=noted.key
        )
    return saved
