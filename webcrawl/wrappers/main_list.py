"""Which of a page's regions is its main list: named features and one score."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from math import exp, log

from webcrawl.dom.markup import HEADINGS, href_of, is_named, landmark_of
from webcrawl.dom.outline import Node, Outline
from webcrawl.dom.visible import is_hidden
from webcrawl.page import Page, view
from webcrawl.parsing import Element
from webcrawl.text.date_forms import written_dates
from webcrawl.text.labels import ends_in_colon, is_known_label
from webcrawl.words import pattern
from webcrawl.wrappers.regions import Region, find_regions
from webcrawl.wrappers.roles import is_price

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
_MOST = exp(4.0)  # that features make of a mass, in all but the rarest list
_SAMPLE = 8
_TERSE = 22  # bytes
_PROSE = 100  # bytes in one piece
_STORY = 1000  # bytes of prose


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
    def _room_for_prose(self) -> float:
        """A list's page may have an introduction; a list in the margin of a text is not the page's list."""
        aside = self.features["in_aside"] or self.features["in_navigation"]
        return self.region.size * (1 if aside else 3 if len(self.region.rows) < 8 else 6)

    @property
    def is_list(self) -> bool:
        """Whether these could be records at all, as against a menu, a text's paragraphs or a form."""
        has, rows = self.features, len(self.region.rows)
        telling = max(has["dated"], has["priced"]) > 0.5
        if not (has["paged"] or has["tabular"] > 0.5) and self.prose_beside > max(_STORY, self._room_for_prose):
            return False
        if has["linked"] < 0.5:
            return (
                rows >= 2
                and has["fields"] > 0.7
                and not has["labelled"]
                and (telling or (has["tabular"] > 0.5 and rows > 2))
            )
        if rows == 1:
            return (
                telling
                and self.region.size < 400
                and not (has["in_navigation"] or has["in_aside"] or self.prose_beside)
            )
        if telling or has["paged"]:
            return True
        rich = max(has["headed"], has["tabular"], min(has["fields"], has["pictured"])) > 0.5
        if has["in_navigation"] or has["in_aside"]:
            return rich and rows >= 8 and not has["all_links"]
        plain = rows >= 3 and has["all_links"] < 0.5 and (has["terse"] < 0.5 or rows >= 15)
        return rich or (plain and self.prose_beside < 2 * self.region.size)


@view
def rank_regions(page: Page) -> list[Candidate]:
    """The regions, the likeliest main list first."""
    candidates: list[Candidate] = []
    places: dict[Element, dict[str, float]] = {}
    best = 0.0
    for region in find_regions(page, lambda mass: mass * _MOST > best):  # noqa: B023  # it is to see `best` grow
        if region.mass * _MOST < best:
            continue
        container = region.containers[0]
        if container not in places:
            places[container] = _place_features(region.outline, container)
        features = _row_features(region) | places[container] | {"paged": _is_paged(region)}
        score = region.mass * exp(sum(weight * features[name] for name, weight in WEIGHTS.items()))
        candidates.append(Candidate(region, features, score))
        best = max(best, score * candidates[-1].is_list)
    return sorted(candidates, key=lambda candidate: -candidate.score)


def main_list(page: Page) -> Candidate | None:
    return next((candidate for candidate in rank_regions(page) if candidate.is_list), None)


def describe_regions(page: Page) -> str:
    """What repeats on the page, for someone who must name the rows."""
    seen = {}
    for region in (candidate.region for candidate in rank_regions(page) if len(candidate.region.rows) > 1):
        first = " ".join(region.outline.texts[region.start : region.rows[0].end]).strip()[:30]
        seen[region.selector] = f"{len(region.rows)} × '{region.selector}' (\"{first}\")"
    return f"What repeats: {', '.join(list(seen.values())[:3])}." if seen else "Nothing on the page repeats."


def _row_features(region: Region) -> dict[str, float]:
    outline, rows = region.outline, region.rows
    sample = rows if len(rows) <= _SAMPLE else [rows[n * (len(rows) - 1) // (_SAMPLE - 1)] for n in range(_SAMPLE)]
    read = [_read(outline, row) for row in sample]
    features = {name: sum(row[name] for row, _ in read) / len(read) for name in read[0][0]}
    largest = max(outline.size(row.start, row.end) for row in rows)
    posts = min(features["dated"], features["headed"]) > 0.7
    return features | {
        "linked": len({links for _, links in read if links}) / len(read),
        "labelled": features["labelled"] > 0.5,
        "bulky": not posts and (largest > max(0.6 * region.size, 600) or region.size / len(rows) > 5000),
        "few": max(0.0, 1 - log(len(rows), 6)),
    }


def _read(outline: Outline, row: Node) -> tuple[dict[str, float], tuple[str, ...]]:
    element, start, end = row
    end = min(end, start + 60)
    pieces = outline.texts[start:end]
    texts = [text for text in pieces if text]
    anchors = [anchor for anchor in dict.fromkeys(outline.anchors[start:end]) if anchor is not None]
    links = tuple(dict.fromkeys(filter(None, map(href_of, anchors or [element]))))
    size, linked = outline.size(start, end), outline.linked_size(start, end)
    numeric = [text for text in texts if len(text) < 70 and not text.isalpha()]
    dates = sum(1 for text in numeric if _DIGIT.search(text) and written_dates(text))
    priced = is_price(" ".join(text for text in texts if len(text) < 30))
    worded = size > 14 * dates
    return {
        "dated": worded and 0 < dates <= 4,
        "priced": priced and len(texts) > 1,
        "pictured": len(texts) < len(pieces),
        "headed": element.tag in HEADINGS or next(element.iter(*HEADINGS), None) is not None,
        "fields": len(texts) > 1,
        "tabular": element.tag == "tr" and len(element) >= 3 and len(texts) >= 3,
        "terse": size < _TERSE and len(texts) < 3 and not (dates or priced),
        "all_links": len(links) > 3 and linked > 0.85 * size and not (dates or priced),
        "labelled": element.tag == "tr" and bool(texts) and (ends_in_colon(texts[0]) or is_known_label(texts[0])),
    }, links


def _place_features(outline: Outline, container: Element) -> dict[str, float]:
    """The nearest named ancestor counts most: a list in `div.content` in `div.has-menu` is content."""
    features = dict.fromkeys(("in_navigation", "in_aside", "in_main", "hidden"), 0.0)
    for distance, node in enumerate(_ancestors(container)):
        share = 0.4 if features["in_main"] and distance > 3 else 1.0
        navigation, aside = (is_named(node, "columns", kind) for kind in ("navigation", "aside"))
        # A frame around the whole page may be named for something else that it holds.
        if (
            (navigation or aside)
            and distance
            and not _PLAINLY_ASIDE.search(landmark_of(node))
            and outline.share_of(node) > 0.5
        ):
            navigation = aside = False
        if node.tag in ("nav", "footer") or navigation:
            features["in_navigation"] = max(features["in_navigation"], share)
        elif node.tag in ("aside", "header") or aside:
            features["in_aside"] = max(features["in_aside"], share)
        elif node.tag == "main" or is_named(node, "columns", "main"):
            features["in_main"] = 1.0
        if is_hidden(node):
            features["hidden"] = 1.0
    return features


def _ancestors(container: Element) -> Iterator[Element]:
    return (node for node in (container, *container.iterancestors()) if node.tag not in ("body", "html"))


def _is_paged(region: Region) -> bool:
    after = [text.lower() for text in region.outline.texts[region.end : region.end + 14] if len(text) < 30]
    numbers = [int(text) for text in after if text.isdecimal()]
    counts = len(numbers) > 1 and numbers[1] == numbers[0] + 1
    return counts or any(pattern("paging", "beside_pager").search(text) for text in after)
