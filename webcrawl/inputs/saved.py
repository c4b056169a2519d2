"""Pages saved as files."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime
from io import BufferedIOBase
from pathlib import Path

from webcrawl.errors import PageError
from webcrawl.page import Kind, Page
from webcrawl.urls import host_of, resolve

MAX_PAGE_BYTES = 64 * 1024 * 1024

_SAVED_FROM = re.compile(rb"<!--\s*saved from url=\(\d+\)(https?://[\w.:-]+(?:/\S*?)?)\s*-->")  # as browsers note it


@dataclass(frozen=True)
class Saved:
    """A page, with what the crawl knew of it if it comes from one of our archives."""

    page: Page
    site: str | None = None
    kind: Kind | None = None
    parent: str | None = None
    walk: int = 1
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


def read_limited(stream: BufferedIOBase) -> bytes:
    body = stream.read(MAX_PAGE_BYTES + 1)
    if len(body) > MAX_PAGE_BYTES:
        raise PageError(f"it is larger than the limit of {MAX_PAGE_BYTES // 2**20} MiB")
    return body


def read_file(path: Path, url: str | None = None) -> Saved:
    """The page in a file. Its URL is `url`, or the one that the browser noted in it, or the file's own."""
    with path.open("rb") as file:
        body = read_limited(file)
    own = path.resolve().as_uri()
    noted = _SAVED_FROM.search(body, 0, 2000)
    url = url or (noted and resolve(own, noted[1].decode("ascii", "replace"))) or own
    page = Page.decode(body, url, fetched=datetime.fromtimestamp(path.stat().st_mtime, UTC))
    if "\0" in page.text[:1000]:
        raise PageError("it is not text: give HTML, JSON or a WARC file")
    return Saved(page)
