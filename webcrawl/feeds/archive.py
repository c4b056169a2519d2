"""WARC files: keeping the pages of a crawl, and reading saved pages back."""

import json
import os
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import asdict
from datetime import UTC, datetime
from http import HTTPStatus
from io import BytesIO
from pathlib import Path
from typing import IO, Any

from warcio.archiveiterator import ArchiveIterator
from warcio.bufferedreaders import ChunkedDataReader
from warcio.exceptions import ArchiveLoadFailed
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from webcrawl.documents.pages import as_document
from webcrawl.dom.styles import imported_sheets, sheet_urls
from webcrawl.errors import PageError, writing
from webcrawl.feeds.appending import AppendFile
from webcrawl.fetch import Fetch
from webcrawl.inputs.saved import Saved, Unreadable
from webcrawl.inputs.unpacking import as_page, decoded, read_limited
from webcrawl.page import Kind, Page, Rendered, paging_headers
from webcrawl.scripting import script_urls
from webcrawl.state.files import FileStore

_CRAWL_HEADER = "Webcrawl-Visit"  # what the spider knew of the page, so that `extract` gives the crawl's own items
_CSS, _SCRIPT = "text/css", "text/javascript"
_MEDIA = ("image/", "audio/", "video/", "font/", "application/font")
_MAX_PACKING = 200  # how many times its packed size a WARC file in a WACZ file may be


class Archive:
    """Appends each page after its style sheets and scripts, with no cookies. A name that ends in .gz is compressed."""

    def __init__(self, path: Path, files: FileStore) -> None:
        self.path, self._files = path, files
        for killed, size in files.archives().items():
            _cut_torn_record(Path(killed), size)
        files.clear_archives()
        self._file = AppendFile(path)
        self._linked: set[str] = set()
        self._note_size()

    def add(self, saved: Saved, body: bytes) -> None:
        page, buffer = saved.page, BytesIO()
        writer = WARCWriter(buffer, gzip=self.path.suffix == ".gz")
        dated = {"WARC-Date": page.fetched.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")}
        for kind, files in ((_CSS, page.style_sheets), (_SCRIPT, page.script_files)):
            for url in files.keys() - self._linked:
                _write(writer, url, f"{kind}; charset=utf-8", files[url].encode("utf-8", "replace"), dated, {})
        noted = dated | {_CRAWL_HEADER: json.dumps(_noted(saved))}
        _write(writer, page.url, page.content_type, body, noted, page.headers)
        self._file.write(buffer.getvalue())
        self._linked.update(page.style_sheets, page.script_files)
        self._note_size()

    def close(self) -> None:
        self._file.close()
        self._files.clear_archives()

    def _note_size(self) -> None:
        self._files.note_archive(str(self.path.resolve()), self._file.size)


def _write(
    writer: Any, url: str, content_type: str, body: bytes, warc_headers: dict[str, str], paging: dict[str, str]
) -> None:
    headers = [("Content-Type", content_type), ("Content-Length", str(len(body))), *paging.items()]
    http = StatusAndHeaders("200 OK", headers, protocol="HTTP/1.1")
    options = {"payload": BytesIO(body), "length": len(body), "http_headers": http, "warc_headers_dict": warc_headers}
    writer.write_record(writer.create_warc_record(url, "response", **options))


def _noted(saved: Saved) -> dict[str, Any]:
    """The keys are part of the archive's format."""
    page = saved.page
    known = {"site": saved.site, "kind": saved.kind, "parent": saved.parent, "walk": saved.run_number, "key": saved.key}
    return known | {
        "request": asdict(page.request or Fetch(page.url)),
        "drawn": page.rendered and {"onward": page.rendered.onward and asdict(page.rendered.onward)},
    }


def _as_noted(page: Page, noted: dict[str, Any]) -> Saved:
    page.request = Fetch(**noted["request"])
    if rendered := noted["drawn"]:
        page.rendered = Rendered(rendered["onward"] and Fetch(**rendered["onward"]))
    return Saved(page, noted["site"], Kind(noted["kind"]), noted["parent"], noted["walk"], noted["key"])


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
        yield from _pages_in(file, str(path), {})


def read_wacz(path: Path) -> Iterator[Saved | Unreadable]:
    """The pages of a WACZ file, which is a zip file of WARC files."""
    sheets: dict[str, str] = {}
    try:
        with zipfile.ZipFile(path) as package:
            for part in (part for part in package.infolist() if part.filename.endswith((".warc", ".warc.gz"))):
                if part.file_size > _MAX_PACKING * part.compress_size:
                    raise PageError(f"{part.filename} unpacks to more than the limit of {_MAX_PACKING} times its size")
                with package.open(part) as file:
                    yield from _pages_in(file, f"{part.filename} in {path}", sheets)
    except (zipfile.BadZipFile, RuntimeError) as error:  # the second is for a password, or an unknown method
        raise PageError(f"it is not a whole WACZ file ({error})") from None


def _pages_in(file: IO[bytes], name: str, sheets: dict[str, str]) -> Iterator[Saved | Unreadable]:
    try:
        for record in ArchiveIterator(file):
            url = record.rec_headers.get_header("WARC-Target-URI", "").strip("<>")
            if _is_page(record, url) and not _is_media(record):
                try:
                    yield from _with_linked_files(_saved(record, url), sheets)
                except PageError as error:
                    yield Unreadable(f"{url} in {name}", str(error))
    except (ArchiveLoadFailed, zlib.error, EOFError) as error:
        yield Unreadable(name, f"it is not a whole WARC file ({' '.join(str(error).split())[:120]})")


def _content_type(record: Any) -> str:
    return str((record.http_headers or record.rec_headers).get_header("Content-Type", ""))


def _is_media(record: Any) -> bool:
    """A browser's archive has each page's pictures and fonts. Ours has only what a row led to."""
    return _content_type(record).lower().startswith(_MEDIA) and not record.rec_headers.get_header(_CRAWL_HEADER)


def _is_page(record: Any, url: str) -> bool:
    if record.rec_type not in ("response", "resource") or not url.startswith("http") or url.endswith("/robots.txt"):
        return False
    return not record.http_headers or record.http_headers.get_statuscode() == str(HTTPStatus.OK.value)


def _body(record: Any) -> bytes:
    """As the server meant it. Of the codings, warcio knows only some, and hands on what is cut or unknown."""
    headers = record.http_headers or record.rec_headers
    is_chunked = "chunked" in headers.get_header("Transfer-Encoding", "").lower()
    body = read_limited(ChunkedDataReader(record.raw_stream) if is_chunked else record.raw_stream)
    record.raw_stream.read()
    if getattr(record.raw_stream, "limit", 0):
        raise PageError("the file ends in the middle of this page")
    if cause := record.rec_headers.get_header("WARC-Truncated"):
        raise PageError(f"the archive has only its beginning (WARC-Truncated: {cause})")
    return decoded(body, headers.get_header("Content-Encoding", ""))


def _saved(record: Any, url: str) -> Saved:
    body, content_type = as_page(_body(record), _content_type(record))
    try:
        fetched = datetime.fromisoformat(record.rec_headers.get_header("WARC-Date", "")).astimezone(UTC)
    except ValueError:
        raise PageError("its WARC-Date is missing or is no date") from None
    page = as_document(Page.decode(body, url, content_type, fetched=fetched), body)
    header = record.rec_headers.get_header(_CRAWL_HEADER)
    page.headers = paging_headers(record.http_headers.headers if record.http_headers else ())
    return _as_noted(page, json.loads(header)) if header else Saved(page)


def _with_linked_files(saved: Saved, sheets: dict[str, str]) -> Iterator[Saved]:
    """A style sheet or a script is no page: it is added to `sheets`, for the pages after it."""
    page = saved.page
    if saved.kind is None and page.content_type.lower().startswith((_CSS, _SCRIPT)):
        sheets[page.url] = page.text
        return
    urls = sheet_urls(page) if sheets else []
    while urls:
        if (url := urls.pop()) in sheets and url not in page.style_sheets:
            page.style_sheets[url] = sheets[url]
            urls += imported_sheets(sheets[url], url)
    page.script_files = {url: sheets[url] for url in script_urls(page) if url in sheets} if sheets else {}
    yield saved
