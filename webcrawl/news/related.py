"""The block of links to related stories."""

from itertools import islice

from webcrawl.dom.visible import text_of
from webcrawl.page import Page
from webcrawl.parsing import Element
from webcrawl.text.normalize import byte_size
from webcrawl.words import pattern
from webcrawl.wrappers.regions import Region, regions_in

_MAX_LINKS = 20
_MAX_ANCHORS = 200  # a box with more is most of the page
_MAX_HEADING = 40  # characters
_TITLE = 18  # bytes, at least
_BY_CLASS = (
    "//*[contains(@class, 'elat') or contains(@id, 'elat') or contains(@class, 'xgxw') or contains(@class, 'xgyd')]"
)


def related_of(page: Page) -> list[dict[str, str]]:
    """The rows of the first list that is named, or headed, as one of related stories."""
    heading = pattern("news", "related", r"\W*{}\W*")
    nodes = page.tree.iter("h2", "h3", "h4", "h5", "dt", "strong", "b", "span", "div", "p")
    headed = (
        node
        for node in nodes
        if (text := node.text) and len(text) < _MAX_HEADING and heading.fullmatch(text.strip().lower())
    )
    boxes = [box for node in islice(headed, 3) for box in islice(node.iterancestors(), 3)]
    for box in [*boxes, *islice(page.tree.xpath(_BY_CLASS), 5)]:
        if box.find(".//h1") is None and (links := _links(page, box)):
            return links
    return []


def _links(page: Page, box: Element) -> list[dict[str, str]]:
    if len(list(islice(box.iter("a"), _MAX_ANCHORS))) == _MAX_ANCHORS:
        return []
    best = max((_titles_by_link(page, region) for region in regions_in(box)), key=len, default={})
    return [{"title": title, "link": link} for link, title in islice(best.items(), _MAX_LINKS)]


def _titles_by_link(page: Page, region: Region) -> dict[str, str]:
    """Each row's link with the longest title."""
    links: dict[str, str] = {}
    for row in region.rows:
        anchors = dict.fromkeys(region.outline.anchors[row.start : row.end])
        titled = [(_title(anchor), anchor) for anchor in anchors if anchor is not None]
        title, anchor = max(titled, key=lambda pair: len(pair[0]), default=("", None))
        link = None if anchor is None else page.link(anchor.get("href"))
        if link and link.partition("#")[0] != page.url and byte_size(title) >= _TITLE:
            links.setdefault(link, title)
    return links


def _title(anchor: Element) -> str:
    return text_of(next(anchor.iter("h2", "h3", "h4", "h5"), anchor))
