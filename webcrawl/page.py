"""A page, decoded and parsed once, with the views that spiders and stages share."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import StrEnum
from functools import cached_property, wraps
from typing import Any, Self, TypeVar

from w3lib.encoding import html_to_unicode

from webcrawl.dom.reading import settle
from webcrawl.dom.sheets import sheets_of
from webcrawl.fetch import Fetch
from webcrawl.parsing import Element, parse_html
from webcrawl.urls import resolve

__all__ = ["Kind", "Page", "Rendered", "paging_headers", "view"]

T = TypeVar("T")

_TEXTUAL = re.compile(r"\s*(?:text/|[^;]*(?:html|[/+]xml|json|javascript))", re.IGNORECASE)
# JSON, bare or in a script, and XML are read under any type but that of an office document.
_DATA = re.compile(rb"""(?:\xef\xbb\xbf)?\s*+(?:<\?xml|[ -$&-;=-~\s]{0,200}?(?:\{\s*"|\[\s*[\[\]{]))""")
_DOCUMENT = re.compile(r"word|excel|rtf|pdf|image/", re.IGNORECASE)
_PAGING_HEADER = re.compile(
    r"link|content-range|(?!.*(?:limit-|cookie|auth|session|csrf))"
    r"(?:\w+-)*(?:total\w*|count|pages?|pagination|next\w*|cursor|continuation|more)(?:-\w+)*"
)


class Kind(StrEnum):
    LIST = "list"
    INDEX = "index"  # it only leads to other pages
    BOARD = "board"
    THREAD = "thread"
    ARTICLE = "article"
    DETAIL = "detail"


@dataclass(frozen=True)
class Rendered:
    """What the browser found: the request that leads on, if there is one, and the JSON records behind the rows."""

    onward: Fetch | None = None
    records: tuple[dict[str, str | None], ...] = ()


@dataclass(eq=False, repr=False)
class Page:
    """`Page(html, url)` is all that the methods need. `request` is what was sent to get it, if that is known.

    `headers` holds those of the reply that page a list, as `paging_headers` picks them.
    `style_sheets` holds the CSS of linked sheets by URL. Once `tree` may have been read, set it by `use_style_sheets`.
    """

    text: str
    url: str = "http://localhost/"
    fetched: datetime = field(default_factory=lambda: datetime.now(UTC))
    encoding: str = "utf-8"
    content_type: str = "text/html"
    request: Fetch | None = None
    rendered: Rendered | None = None
    style_sheets: dict[str, str] = field(default_factory=dict)
    extension: str | None = None  # of the document that it was made from, as told by its bytes
    is_from_frames: bool = False  # its text is not that of the reply to its request
    parts: list["Page"] = field(default_factory=list, init=False)  # an archive's members
    problems: list[str] = field(default_factory=list, init=False)  # what of it could not be read
    script_files: dict[str, str] = field(default_factory=dict)
    headers: dict[str, str] = field(default_factory=dict)
    malformed_links: set[str] = field(default_factory=set, init=False)
    _views: dict[Callable[..., Any], Any] = field(default_factory=dict, init=False)

    @classmethod
    def decode(cls, body: bytes, url: str, content_type: str | None = None, **known: Any) -> Self:
        """The page in these bytes, decoded as a browser would. A document or an image has no text."""
        binary = content_type and not _TEXTUAL.match(content_type) and not _is_data(body, content_type)
        encoding, text = ("utf-8", "") if binary else html_to_unicode(content_type, body, url=url)
        return cls(text, url, encoding=encoding, content_type=content_type or "text/html", **known)

    def __repr__(self) -> str:
        return f"<Page {self.url}>"

    def use_style_sheets(self, sheets: dict[str, str]) -> None:
        """Read the page with these sheets from now on. What was read without them is read anew."""
        if sheets != self.style_sheets and "tree" in vars(self):
            del self.tree, self.document
            self._views.clear()
        self.style_sheets = sheets

    def use_script_files(self, files: dict[str, str]) -> None:
        """Read the page's handlers with these scripts, given by URL, from now on."""
        self.script_files = files
        self._views.clear()

    @cached_property
    def document(self) -> Element:
        """The parsed document, for finding its sheets before it is read. `tree` is made of it, in place."""
        return parse_html(self.text)

    @cached_property
    def tree(self) -> Element:
        """The document as a reader sees it. Every view shares it, so none may change it."""
        return settle(self.document, sheets_of(self.document, self.base, self.link, self.style_sheets))

    @cached_property
    def base(self) -> str:
        """The URL that relative links start from."""
        base = self.document.find(".//base[@href]")
        return (base is not None and self._resolve(self.url, base.get("href", ""))) or self.url

    def link(self, href: str | None) -> str | None:
        """The absolute form of a link on this page; None if it is missing, malformed or not http(s)."""
        return None if href is None else self._resolve(self.base, href)

    def _resolve(self, base: str, href: str) -> str | None:
        try:
            return resolve(base, href, self.encoding)
        except ValueError:
            self.malformed_links.add(href)
            return None


def _is_data(body: bytes, content_type: str) -> bool:
    return bool(_DATA.match(body)) and not _DOCUMENT.search(content_type)


def paging_headers(headers: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Links, totals and cursors, by their names in lower case. Cookies and all others are left out."""
    kept: dict[str, str] = {}
    for name, value in ((name.lower(), value) for name, value in headers):
        if _PAGING_HEADER.fullmatch(name):
            kept[name] = f"{kept[name]}, {value}" if name == "link" and name in kept else value
    return kept


def view(compute: Callable[[Page], T]) -> Callable[[Page], T]:
    """Make a function of a page run once for each page, however many spiders and stages ask."""

    @wraps(compute)
    def cached(page: Page) -> T:
        if compute not in page._views:
            page._views[compute] = compute(page)
        result: T = page._views[compute]
        return result

    return cached
