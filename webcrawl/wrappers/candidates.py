"""How much each of a page's regions is like a list: named features and one score."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from math import exp, log

from webcrawl.dom.markup import HEADINGS, href_of, is_named, landmark_of
from webcrawl.dom.menus import is_menu
from webcrawl.dom.outline import Node, Outline
from webcrawl.dom.visible import is_hidden
from webcrawl.page import Page, view
from webcrawl.parsing import Element
from webcrawl.text.date_forms import written_dates
from webcrawl.text.labels import ends_in_colon, is_known_label
from webcrawl.wrappers.header import header_of
from webcrawl.wrappers.regions import ROW_TAGS, Region, find_regions
from webcrawl.wrappers.roles import is_price
from webcrawl.wrappers.signposts import TITLE_SIZE, is_pager

# Each feature lies between 0 and 1, and multiplies a region's mass by up to e to its weight.
WEIGHTS = {
    "linked": 1.2,  # rows with a link of their own
    "dated": 1.0,
    "priced": 0.9,
    "pictured": 0.3,
    "headed": 0.4,  # rows with a heading
    "fields": 0.4,  # rows of several pieces of text
    "tabular": 0.7,  # rows of a table of three columns or more
    "paged": 0.7,  # a pager follows
    "in_main": 0.2,
    "terse": -1.0,  # a short link and nothing else
    "all_links": -1.0,  # many links and nothing else: a block of a menu
    "bulky": -1.0,  # one row holds most of the text: parts of a layout
    "few": -0.6,
    "in_navigation": -2.0,
    "in_aside": -1.3,
    "hidden": -1.0,
}
_PLAINLY_ASIDE = re.compile(r"[.#](?:side(?:bar)?|aside|footer|related)$")
_DIGIT = re.compile(r"\d")
_MAX_FACTOR = exp(4.0)  # that features make of a mass, in all but the rarest list
_SAMPLE = 8
_TERSE = 22  # bytes
_PROSE = 100  # bytes in one piece
_STORY = 1000  # bytes of prose

# Shares of a region's rows that have a feature.
_HALF = 0.5
_MOSTLY = 0.7

# The fewest rows that make a list.
_MIN_ROWS = 3  # with no date or price
_LONG_LIST = 8  # rich rows in a margin; also the rows that allow a long introduction
_MIN_TERSE_ROWS = 15
_MIN_UNLINKED_ROWS = 10  # for the list to be what its page is for

# The prose that a page may have beside its list, in sizes of the list.
_PROSE_BESIDE = {"margin": 1, "plain": 2, "short": 3, "long": 6}

MAX_SHORT_LIST = 4  # rows
_MAX_LONE_ROW = 400  # bytes
_BULKY_SHARE = 0.6  # of the region's text, in one row
_BULKY_ROW = 600  # bytes
_BULKY_MEAN = 5000  # bytes
_NOT_FEW = 6  # rows
_MAX_PIECES = 60  # read of one row
_MAX_DATE_TEXT = 70  # characters
_SHORT_TEXT = 30  # characters, as in a price or a pager's label
_DATE_SIZE = 14  # bytes
_MAX_DATES = 4
_MIN_CELLS = 3  # in a tabular row
_MENU_LINKS = 4
_MENU_SHARE = 0.85  # of a row's text, in links
_NEAR = 3  # ancestors
_FAR_WEIGHT = 0.4  # of a menu or margin that lies far outside the main content
_PAGER_PIECES = 14  # pieces of text after the rows


@dataclass(frozen=True)
class Candidate:
    region: Region
    features: dict[str, float]
    score: float

    @cached_property
    def prose_beside(self) -> int:
        """The bytes of running text that the page has outside this region."""
        outline, region = self.region.outline, self.region
        outside = (*range(region.start), *range(region.end, len(outline.texts)))
        return sum(size for n in outside if (size := outline.sizes[n]) > _PROSE and outline.anchors[n] is None)

    @property
    def is_list(self) -> bool:
        """Whether these could be records at all, as against a menu, a text's paragraphs or a form."""
        if self._is_beside_story:
            return False
        if self._is_unlinked:
            return self._is_data_grid
        if len(self.region.rows) == 1:
            return self._is_lone_record
        if self.has_dates_or_prices or self._is_paged:
            return True
        if self._is_in_margin:
            return self._is_rich and len(self.region.rows) >= _LONG_LIST and not self.features["all_links"]
        return self._is_rich or self._is_plain_list

    @property
    def is_bare(self) -> bool:
        """Its rows have nothing that the items of a menu lack."""
        return not (self.has_dates_or_prices or self._is_rich)

    @property
    def is_short_list(self) -> bool:
        """Whether these could be the few records of a list, if they stood in its place."""
        has, region = self.features, self.region
        if len(region.rows) > MAX_SHORT_LIST or self._is_in_margin or has["all_links"] or has["labelled"]:
            return False
        if self._is_unlinked:
            return self._is_tabular and self.has_dates_or_prices and bool(header_of([region.rows[0].element]))
        return self._are_rows_titled and self.prose_beside < _STORY

    @property
    def _are_rows_titled(self) -> bool:
        outline, rows = self.region.outline, self.region.rows
        if self.has_dates_or_prices:
            return all(outline.size(row.start, row.end) < _BULKY_ROW for row in rows)
        is_item = rows[0].element.tag in ROW_TAGS and not self.prose_beside
        return is_item and all(outline.linked_size(row.start, row.end) >= TITLE_SIZE for row in rows)

    @property
    def is_main_content(self) -> bool:
        """Whether the list is what its page is for, and not something beside its text."""
        is_beside = self._is_in_margin or self.prose_beside > self.region.size
        is_small_grid = self._is_unlinked and len(self.region.rows) < _MIN_UNLINKED_ROWS
        return self._is_paged or not (is_beside or is_small_grid)

    @property
    def _is_paged(self) -> bool:
        """A page that has a next one is full, so a pager does not vouch for a few words beside a story."""
        is_slight = len(self.region.rows) <= MAX_SHORT_LIST and self.region.size < _MAX_LONE_ROW
        return bool(self.features["paged"]) and not (is_slight and self.prose_beside > _STORY)

    @property
    def _is_in_margin(self) -> bool:
        return bool(self.features["in_aside"] or self.features["in_navigation"])

    @property
    def _is_unlinked(self) -> bool:
        return self.features["linked"] < _HALF

    @property
    def _is_tabular(self) -> bool:
        return self.features["tabular"] > _HALF

    @property
    def has_dates_or_prices(self) -> bool:
        return max(self.features["dated"], self.features["priced"]) > _HALF

    @property
    def _is_rich(self) -> bool:
        """Its rows have headings, columns, or pictures with text."""
        has = self.features
        return max(has["headed"], has["tabular"], min(has["fields"], has["pictured"])) > _HALF

    @property
    def _is_beside_story(self) -> bool:
        """A list's page may have an introduction; a list in the margin of a text is not the page's list."""
        if self._is_paged or self._is_tabular:
            return False
        kind = "margin" if self._is_in_margin else "short" if len(self.region.rows) < _LONG_LIST else "long"
        return self.prose_beside > max(_STORY, _PROSE_BESIDE[kind] * self.region.size)

    @property
    def _is_data_grid(self) -> bool:
        """Rows of several values each, which are not labels beside their values."""
        has, rows = self.features, len(self.region.rows)
        has_data = self.has_dates_or_prices or (self._is_tabular and rows >= _MIN_ROWS)
        return rows > 1 and has["fields"] > _MOSTLY and not has["labelled"] and has_data

    @property
    def _is_lone_record(self) -> bool:
        is_short = self.region.size < _MAX_LONE_ROW
        return self.has_dates_or_prices and is_short and not (self._is_in_margin or self.prose_beside)

    @property
    def _is_plain_list(self) -> bool:
        """Bare links that are no menu, on a page with little else."""
        has, rows = self.features, len(self.region.rows)
        is_menu = has["all_links"] >= _HALF or (has["terse"] >= _HALF and rows < _MIN_TERSE_ROWS)
        return rows >= _MIN_ROWS and not is_menu and self.prose_beside < _PROSE_BESIDE["plain"] * self.region.size


@view
def rank_regions(page: Page) -> list[Candidate]:
    """The regions, the likeliest main list first."""
    candidates: list[Candidate] = []
    places: dict[Element, dict[str, float]] = {}
    best = 0.0
    for region in find_regions(page, lambda mass: mass * _MAX_FACTOR > best):  # noqa: B023  # it is to see `best` grow
        if region.mass * _MAX_FACTOR < best:
            continue
        container = region.containers[0]
        if container not in places:
            places[container] = place_features(region.outline, container)
        candidates.append(candidate_of(region, places[container]))
        best = max(best, candidates[-1].score * candidates[-1].is_list)
    return sorted(candidates, key=lambda candidate: -candidate.score)


def describe_regions(page: Page) -> str:
    """What repeats on the page, for someone who must name the rows."""
    seen = {}
    for region in (candidate.region for candidate in rank_regions(page) if len(candidate.region.rows) > 1):
        first = " ".join(region.outline.texts[region.start : region.rows[0].end]).strip()[:30]
        seen[region.selector] = f"{len(region.rows)} × '{region.selector}' (\"{first}\")"
    return f"What repeats: {', '.join(list(seen.values())[:3])}." if seen else "Nothing on the page repeats."


def candidate_of(region: Region, place: dict[str, float], *, is_dated: bool = False) -> Candidate:
    """Rows that are `is_dated` have their dates in headings over them."""
    features = row_features(region) | place | {"paged": _is_paged(region)} | ({"dated": 1.0} if is_dated else {})
    score = region.mass * exp(sum(weight * features[name] for name, weight in WEIGHTS.items()))
    return Candidate(region, features, score)


def row_features(region: Region) -> dict[str, float]:
    outline, rows = region.outline, region.rows
    sample = rows if len(rows) <= _SAMPLE else [rows[n * (len(rows) - 1) // (_SAMPLE - 1)] for n in range(_SAMPLE)]
    read = [_read(outline, row) for row in sample]
    features = {name: sum(row[name] for row, _ in read) / len(read) for name in read[0][0]}
    are_posts = min(features["dated"], features["headed"]) > _MOSTLY
    return features | {
        "linked": len({links for _, links in read if links}) / len(read),
        "labelled": features["labelled"] > _HALF,
        "bulky": not are_posts and _is_bulky(region),
        "few": max(0.0, 1 - log(len(rows), _NOT_FEW)),
    }


def _is_bulky(region: Region) -> bool:
    largest = max(region.outline.size(row.start, row.end) for row in region.rows)
    return largest > max(_BULKY_SHARE * region.size, _BULKY_ROW) or region.size / len(region.rows) > _BULKY_MEAN


def _read(outline: Outline, row: Node) -> tuple[dict[str, float], tuple[str, ...]]:
    """One row's features, and its links."""
    element, start, end = row
    end = min(end, start + _MAX_PIECES)
    texts = list(filter(None, outline.texts[start:end]))
    anchors = [anchor for anchor in dict.fromkeys(outline.anchors[start:end]) if anchor is not None]
    links = tuple(dict.fromkeys(filter(None, map(href_of, anchors or [element]))))
    size = outline.size(start, end)
    is_menu = len(links) >= _MENU_LINKS and outline.linked_size(start, end) > _MENU_SHARE * size
    features = _text_features(texts, size, is_menu=is_menu) | _markup_features(element, texts)
    return features | {"pictured": len(texts) < end - start}, links


def _text_features(texts: list[str], size: int, *, is_menu: bool) -> dict[str, float]:
    dates = sum(map(has_date, texts))
    priced = is_price(" ".join(text for text in texts if len(text) < _SHORT_TEXT))
    is_bare = not (dates or priced)
    return {
        "dated": size > _DATE_SIZE * dates and 0 < dates <= _MAX_DATES,
        "priced": priced and len(texts) > 1,
        "fields": len(texts) > 1,
        "terse": is_bare and size < _TERSE and len(texts) < _MIN_CELLS,
        "all_links": is_bare and is_menu,
    }


def has_date(text: str) -> bool:
    return len(text) < _MAX_DATE_TEXT and bool(_DIGIT.search(text) and written_dates(text))


def _markup_features(element: Element, texts: list[str]) -> dict[str, float]:
    is_table_row = element.tag == "tr" and bool(texts)
    return {
        "headed": next(element.iter(*HEADINGS), None) is not None,
        "tabular": is_table_row and min(len(element), len(texts)) >= _MIN_CELLS,
        "labelled": is_table_row and (ends_in_colon(texts[0]) or is_known_label(texts[0])),
    }


def place_features(outline: Outline, container: Element) -> dict[str, float]:
    """The nearest named ancestor counts most: a list in `div.content` in `div.has-menu` is content."""
    features = dict.fromkeys(("in_navigation", "in_aside", "in_main", "hidden"), 0.0)
    for distance, node in enumerate(_ancestors(container)):
        if place := _place_of(outline, node, is_container=not distance):
            is_far = features["in_main"] and distance > _NEAR
            features[place] = max(features[place], _FAR_WEIGHT if is_far else 1.0)
        if is_hidden(node):
            features["hidden"] = 1.0
    return features


def _place_of(outline: Outline, node: Element, *, is_container: bool) -> str | None:
    """The feature that this element gives to what it holds."""
    place = "in_navigation" if is_menu(node) else "in_aside" if is_named(node, "columns", "aside") else None
    if place and (is_container or node.tag in ("nav", "footer") or not _frames_page(outline, node)):
        return place
    if node.tag in ("aside", "header"):
        return "in_aside"
    return "in_main" if _is_main(node) else None


def _is_main(node: Element) -> bool:
    return node.tag == "main" or is_named(node, "columns", "main")


def _frames_page(outline: Outline, node: Element) -> bool:
    """A frame around the whole page may be named for something else that it holds."""
    return not _PLAINLY_ASIDE.search(landmark_of(node)) and outline.share_of(node) > _HALF


def _ancestors(container: Element) -> Iterator[Element]:
    return (node for node in (container, *container.iterancestors()) if node.tag not in ("body", "html"))


def _is_paged(region: Region) -> bool:
    after = [
        text.lower()
        for text in region.outline.texts[region.end : region.end + _PAGER_PIECES]
        if len(text) < _SHORT_TEXT
    ]
    return is_pager(after)
