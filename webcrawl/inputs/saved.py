"""Pages saved as files."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache
from html import unescape
from pathlib import Path
from urllib.parse import urlsplit

from w3lib.encoding import html_to_unicode

from webcrawl.documents.pages import as_document
from webcrawl.dom.css import imports_in
from webcrawl.errors import PageError
from webcrawl.inputs.mhtml import is_mhtml, page_in_mhtml
from webcrawl.inputs.unpacking import HEAD_BYTES, as_page, read_limited
from webcrawl.page import Kind, Page
from webcrawl.urls import host_of, resolve

_MAX_SHEETS = 64
_MAX_SHEET_BYTES = 4 * 1024 * 1024
# Found without parsing, which is left to the process that reads the page.
_SHEET = re.compile(
    r"""(?:<(?:link|LINK)\b[^<>]*?(?:href|HREF)\s*=|@import\s*(?:url\()?)\s*["']?([^"'<>]+?\.css[^"'<>\s)]*)"""
)
_CONTROL = re.compile("[\\x00-\\x08\\x0e-\\x1a]")
_TAG = re.compile(r"\s*<[!?A-Za-z]")
_SAVED_FROM = re.compile(rb"<!--\s*saved from url=\(\d+\)(https?://[\w.:-]+(?:/\S*?)?)\s*-->")  # as browsers note it


@dataclass(frozen=True)
class Saved:
    """A page, with what the crawl knew of it if it comes from one of our archives."""

    page: Page
    site: str | None = None
    kind: Kind | None = None
    parent: str | None = None
    run_number: int = 1
    key: str = ""

    @property
    def home(self) -> str:
        """What stands for its site. Saved files have no host, so those of one folder are one site."""
        host = host_of(self.page.url)
        return self.site or (f"http://{host}/" if host else self.page.url.rpartition("/")[0])


@dataclass(frozen=True)
class Unreadable:
    what: str
    reason: str


def read_file(path: Path, url: str | None = None) -> Saved:
    """The page in a file. Its URL is `url`, or the one that the browser noted in it, or the file's own."""
    with path.open("rb") as file:
        body, _ = as_page(read_limited(file))
    own, changed = path.resolve().as_uri(), datetime.fromtimestamp(path.stat().st_mtime, UTC)
    if not body.strip():
        raise PageError("it is empty")
    if is_mhtml(body[:HEAD_BYTES]):
        return Saved(page_in_mhtml(body, url, own, changed))
    page = Page.decode(body, url or _noted_url(body, own), fetched=changed)
    if (document := as_document(page, body)).extension:
        return Saved(document)
    if _is_binary(page.text[:HEAD_BYTES]):
        raise PageError("it is not text: give HTML, MHTML, JSON, a document, or a WARC or WACZ file")
    page.style_sheets = _sheets_beside(page, own)
    return Saved(page)


def _noted_url(body: bytes, own: str) -> str:
    noted = _SAVED_FROM.search(body, 0, 2000)
    return (noted and resolve(own, noted[1].decode("ascii", "replace"))) or own


def _is_binary(head: str) -> bool:
    """A page may have a stray control character."""
    return bool(_CONTROL.search(head)) and not _TAG.match(head)


def _sheets_beside(page: Page, own: str) -> dict[str, str]:
    """The sheets that were saved with the page, each under the URL that the page knows it by."""
    sheets: dict[str, str] = {}
    pending = [(page.url, own, unescape(href)) for href in _SHEET.findall(page.text)]
    while pending and len(sheets) < _MAX_SHEETS:
        base, folder, href = pending.pop()
        with suppress(OSError, ValueError):  # a page is read without a sheet that cannot be had
            url, file = resolve(base, href), resolve(folder, href)
            if url and file and url not in sheets and (path := _local_path(file)):
                sheets[url] = _read_sheet(path, path.stat().st_mtime_ns)
                pending += ((url, file, imported) for imported in imports_in(sheets[url]))
    return sheets


def _local_path(url: str) -> Path | None:
    from urllib.request import url2pathname  # slow to import: it brings HTTP and TLS

    path = Path(url2pathname(urlsplit(url).path))
    is_local = url.startswith("file:///") and not url.startswith("file:////")  # Windows would ask another machine
    return path if is_local and path.is_file() else None


@lru_cache(maxsize=_MAX_SHEETS)
def _read_sheet(path: Path, changed: int) -> str:
    """The pages of a folder share their sheets. `changed` keeps an edited one from being served stale."""
    with path.open("rb") as file:
        return html_to_unicode(None, file.read(_MAX_SHEET_BYTES))[1]
