"""The links of a front page or a section: to stories, to sections, and to a story's next page."""

import re
from dataclasses import dataclass
from itertools import islice

from webcrawl.dom.markup import is_named
from webcrawl.dom.visible import text_of
from webcrawl.fetch import Fetch
from webcrawl.news.published import day_in
from webcrawl.page import Page
from webcrawl.paging import find_pager, with_embedded_rows
from webcrawl.paging.addresses import is_same_page, is_same_path
from webcrawl.paging.controls import links_to_first
from webcrawl.parsing import Element
from webcrawl.text.dates import find_dates
from webcrawl.urls import is_document, is_within
from webcrawl.words import pattern

_HEADLINE = 22  # bytes of a link's text, at least
_NAMES_STORY = re.compile(r"\d{4,}|(?:[a-z0-9]+-){3}[a-z0-9]|[?&]\w*(?:id|p)=\d|/[A-Za-z0-9]*\d[A-Za-z0-9]{8,}")
_ARCHIVE = re.compile(r"/20\d\d(?:/\d\d){0,2}/?$")
_ENDING = re.compile(r"(?:\.\w{3,5})?/?$")
_PART = re.compile(r"(?:[_-]p?|/(?:page/)?)\d{1,2}")


@dataclass(frozen=True)
class Link:
    url: str
    date: str | None = None
    is_story: bool = True
    title: str = ""


def is_front(url: str) -> bool:
    return bool(re.fullmatch(r"(?:(?:index|default|home)\.\w+)?", url.split("/", 3)[-1].partition("?")[0]))


def is_idle(url: str) -> bool:
    """About the site, or a tool of it."""
    return bool(pattern("news", "idle_address").search(f"/{url.split('/', 3)[-1].lower()}"))


def links_on(page: Page) -> list[Link]:
    """The links within the site that look like stories, and the others as sections. Margins count on a front page."""
    page, links = with_embedded_rows(page), dict[str, Link]()
    for anchor in page.tree.iter("a"):
        url = (page.link(anchor.get("href")) or "").partition("#")[0]
        if not url or not is_within(url, page.url) or is_same_page(url, page.url) or is_document(url) or is_front(url):
            continue
        path = f"/{url.split('/', 3)[-1]}"
        place = _place(anchor)
        title = text_of(anchor) or anchor.get("title", "")
        size = len(title.encode("utf-8", "replace"))
        listing = pattern("news", "section_address").search(path.lower()) or _ARCHIVE.search(path)
        headlined = size >= _HEADLINE and (not listing or _NAMES_STORY.search(path.rstrip("/").rpartition("/")[2]))
        if place != "navigation" and (headlined or (_NAMES_STORY.search(path) and not listing)):
            if place is None or is_front(page.url):
                known = links.get(url)
                links[url] = Link(
                    url,
                    (known and known.date) or _date_beside(page, anchor) or day_in(url),
                    title=max(title, known.title if known else "", key=len),
                )
        elif size and not is_idle(url) and not _ARCHIVE.search(path):
            links.setdefault(url, Link(url, is_story=False))
    return list(links.values())


def continuation_of(page: Page) -> Fetch | None:
    """The next page of the same story, as against the next story."""
    stem = _ENDING.sub("", page.url.partition("?")[0])
    stems = {stem, re.sub(rf"{_PART.pattern}$", "", stem) if page.request and "story" in page.request.memo else stem}
    last = min(stems, key=len).rpartition("/")[2]
    if not re.search(
        rf"{re.escape(last)}{_PART.pattern}|[?&;](?:page\w*|pn?|seite)=\d|createPageHTML|countPage", page.text
    ):
        return None  # which spares most stories the search for a pager
    following = find_pager(page).next
    if following is None or following.body:
        return None
    other = _ENDING.sub("", following.url.partition("?")[0])
    numbered = any(other.startswith(one) and _PART.fullmatch(other[len(one) :]) for one in stems)
    own = set(page.url.partition("?")[2].split("&")) - {""}
    kept = all(pair in following.url or re.match(r"(?:page\w*|pn)=", pair) for pair in own)
    return (
        following
        if numbered or (is_same_path(page.url, following.url) and kept and "comment" not in following.url)
        else None
    )


def beginning_of(page: Page) -> str | None:
    """The first page of the story, if this is a later one."""
    path, _, query = page.url.partition("?")
    stem = _ENDING.sub("", path)
    first = re.sub(rf"{_PART.pattern}$", "", stem)
    later = re.search(r"(?:^|&)(?:page\w*|pn)=(?![01]\b)\d", query)
    if not later and (first == stem or not _NAMES_STORY.search(first.split("/", 3)[-1]) or re.search(r"\D1$", stem)):
        return None
    wanted = (stem,) if later else (first, f"{first}_1", f"{first}-1")
    return next((url for url in links_to_first(page) if _ENDING.sub("", url.partition("?")[0]) in wanted), None)


def _place(anchor: Element) -> str | None:
    for node in islice(anchor.iterancestors(), 6):
        if node.tag == "body" or node.find("h1") is not None:
            break
        if node.tag in ("nav", "footer") or is_named(node, "columns", "navigation"):
            return "navigation"
        if node.tag == "aside" or is_named(node, "news", "margin_class"):
            return "aside"
    return None


def _date_beside(page: Page, anchor: Element) -> str | None:
    """The date in the link's own row, which is the largest element with no other story's link."""
    own = anchor.get("href")
    for node in islice(anchor.iterancestors(), 3):
        if any(
            a.get("href") != own and len(text_of(a).encode("utf-8", "replace")) >= _HEADLINE
            for a in islice(node.iter("a"), 8)
        ):
            return None
        parts = (
            text for part in islice(node.itertext(), 30) if len(text := str(part).strip()) < 40 and text != anchor.text
        )
        if span := next(
            (span for text in parts for span in find_dates(text, page.fetched) if not span.ambiguous), None
        ):
            return span.iso
    return None
