"""The links of a front page or a section: to stories, to sections, and to a story's next page."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from itertools import islice

from webcrawl.dom.conventions import dates_on
from webcrawl.dom.markup import is_named
from webcrawl.dom.menus import is_menu
from webcrawl.dom.visible import text_of
from webcrawl.fetch import Fetch
from webcrawl.news.published import day_in
from webcrawl.page import Page
from webcrawl.paging import find_pager, with_embedded_rows
from webcrawl.paging.addresses import is_same_page, is_same_path
from webcrawl.paging.controls import links_to_first
from webcrawl.parsing import Element
from webcrawl.text.dates import DateSpan
from webcrawl.text.normalize import byte_size
from webcrawl.urls import is_document, is_within
from webcrawl.words import pattern

_HEADLINE = 22  # bytes of a link's text, at least
_MAX_DATE_TEXT = 40  # characters
_NAMES_STORY = re.compile(r"\d{4,}|(?:[a-z0-9]+-){3}[a-z0-9]|[?&]\w*(?:id|p)=\d|/[A-Za-z0-9]*\d[A-Za-z0-9]{8,}")
_ARCHIVE = re.compile(r"/20\d\d(?:/\d\d){0,2}/?$")
_ENDING = re.compile(r"(?:\.\w{3,5})?/?$")
_PART = re.compile(r"(?:[_-]p?|/(?:page/)?)\d{1,2}")


class _Place(Enum):
    CONTENT = auto()
    SIDEBAR = auto()
    NAVIGATION = auto()


@dataclass(frozen=True)
class Link:
    url: str
    date: str | None = None
    is_story: bool = True
    title: str = ""


def is_front(url: str) -> bool:
    return bool(re.fullmatch(r"(?:(?:index|default|home)\.\w+)?", url.split("/", 3)[-1].partition("?")[0]))


def is_utility(url: str) -> bool:
    """About the site, or a tool of it."""
    return bool(pattern("news", "idle_address").search(_path_of(url).lower()))


def is_section(url: str) -> bool:
    return bool(pattern("news", "section_address").search(_path_of(url).lower()))


def _is_archive(url: str) -> bool:
    return bool(_ARCHIVE.search(_path_of(url)))


def _path_of(url: str) -> str:
    """With the query."""
    return f"/{url.split('/', 3)[-1]}"


def _stem_of(url: str) -> str:
    """Without the query and the file's extension."""
    return _ENDING.sub("", url.partition("?")[0])


def _without_part(stem: str) -> str:
    return re.sub(rf"{_PART.pattern}$", "", stem)


def links_on(page: Page) -> list[Link]:
    """The links within the site that look like stories, and the others as sections. Sidebars count on a front page."""
    page, links = with_embedded_rows(page), dict[str, Link]()
    for anchor, url in _internal_links(page):
        place, title = _place(anchor), text_of(anchor) or anchor.get("title", "")
        if place is not _Place.NAVIGATION and _looks_like_story(url, title):
            if place is _Place.CONTENT or is_front(page.url):
                links[url] = _story_link(page, anchor, title, links.get(url, Link(url)))
        elif title and not (is_utility(url) or _is_archive(url)):
            links.setdefault(url, Link(url, is_story=False))
    return list(links.values())


def _internal_links(page: Page) -> Iterator[tuple[Element, str]]:
    """The links to the site's other pages, less its front page and its documents."""
    for anchor in page.tree.iter("a"):
        url = (page.link(anchor.get("href")) or "").partition("#")[0]
        if url and is_within(url, page.url) and not (is_same_page(url, page.url) or is_document(url) or is_front(url)):
            yield anchor, url


def _looks_like_story(url: str, title: str) -> bool:
    """A headline or a story's address will do. Under a section's or an archive's address, it takes both."""
    path, is_headline = _path_of(url), byte_size(title) >= _HEADLINE
    if is_section(url) or _is_archive(url):
        return is_headline and bool(_NAMES_STORY.search(path.rstrip("/").rpartition("/")[2]))
    return is_headline or bool(_NAMES_STORY.search(path))


def _story_link(page: Page, anchor: Element, title: str, known: Link) -> Link:
    """Of several links to one story, the first date and the longest title are kept."""
    date = known.date or _date_beside(page, anchor) or day_in(known.url)
    return Link(known.url, date, title=max(title, known.title, key=len))


def continuation_of(page: Page) -> Fetch | None:
    """The next page of the same story, as against the next story."""
    stem = _stem_of(page.url)
    is_later_page = page.request and "story" in page.request.memo
    first = _without_part(stem) if is_later_page else stem
    if not _may_have_parts(page, first):
        return None
    following = find_pager(page).next
    if following is None or following.body:
        return None
    is_part = _is_part_of(stem, following.url) or _is_part_of(first, following.url)
    return following if is_part or _differs_in_page(page.url, following.url) else None


def _may_have_parts(page: Page, stem: str) -> bool:
    """A quick look at the source, which spares most stories the search for a pager."""
    name = re.escape(stem.rpartition("/")[2])
    return bool(re.search(rf"{name}{_PART.pattern}|[?&;](?:page\w*|pn?|seite)=\d|createPageHTML|countPage", page.text))


def _is_part_of(stem: str, url: str) -> bool:
    other = _stem_of(url)
    return other.startswith(stem) and bool(_PART.fullmatch(other[len(stem) :]))


def _differs_in_page(url: str, following: str) -> bool:
    """Whether it keeps the path and every parameter but the page's number, and does not page the comments."""
    pairs = set(url.partition("?")[2].split("&")) - {""}
    keeps_query = all(pair in following or re.match(r"(?:page\w*|pn)=", pair) for pair in pairs)
    return is_same_path(url, following) and keeps_query and "comment" not in following


def beginning_of(page: Page) -> str | None:
    """The first page of the story, if this is a later one."""
    stem, query = _stem_of(page.url), page.url.partition("?")[2]
    first = _without_part(stem)
    later = re.search(r"(?:^|&)(?:page\w*|pn)=(?![01]\b)\d", query)
    is_later_part = first != stem and _NAMES_STORY.search(first.split("/", 3)[-1]) and not re.search(r"\D1$", stem)
    if not (later or is_later_part):
        return None
    wanted = (stem,) if later else (first, f"{first}_1", f"{first}-1")
    return next((url for url in links_to_first(page) if _stem_of(url) in wanted), None)


def _place(anchor: Element) -> _Place:
    for node in islice(anchor.iterancestors(), 6):
        if node.tag == "body" or node.find("h1") is not None:
            break
        if is_menu(node):
            return _Place.NAVIGATION
        if node.tag == "aside" or is_named(node, "news", "margin_class"):
            return _Place.SIDEBAR
    return _Place.CONTENT


def _date_beside(page: Page, anchor: Element) -> str | None:
    """The date in the link's own row, which is the largest element with no other story's link."""
    for node in islice(anchor.iterancestors(), 3):
        if _has_other_headline(node, anchor.get("href")):
            return None
        parts = (str(part).strip() for part in islice(node.itertext(), 30))
        texts = (text for text in parts if len(text) < _MAX_DATE_TEXT and text != anchor.text)
        if span := _first_sure_date(page, texts):
            return span.iso
    return None


def _first_sure_date(page: Page, texts: Iterator[str]) -> DateSpan | None:
    return next((span for text in texts for span in dates_on(page, text) if not span.ambiguous), None)


def _has_other_headline(node: Element, href: str | None) -> bool:
    anchors = islice(node.iter("a"), 8)
    return any(anchor.get("href") != href and byte_size(text_of(anchor)) >= _HEADLINE for anchor in anchors)
