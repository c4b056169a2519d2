"""How surely a place is that of the page's own list, however few rows it has: named features and one score.

Mass finds a full list. A list of one row or none has no mass, and must outrank a menu or a box by where it stands.
"""

import re
from math import log

from webcrawl.dom.markup import href_of
from webcrawl.page import Page
from webcrawl.urls import link_shape
from webcrawl.wrappers.regions import Region
from webcrawl.wrappers.signposts import is_pager, signposts_of

# Each feature lies between 0 and 1. A standing is their weighted sum.
WEIGHTS = {
    "under_heading": 2.0,  # the first list after the page's heading or breadcrumbs
    "above_heading": -1.5,
    "pager_follows": 2.0,
    "total_agrees": 2.0,
    "total_disagrees": -3.0,  # it has more rows than the page says there are
    "captioned": -1.2,  # a heading of its own, which is not the page's
    "called_aside": -3.0,  # "Most read", "相关链接"
    "called_latest": -1.5,  # a page's own list may be called so too
    "has_more": -1.0,  # a link to the whole of which it is a sample
    "in_margin": -3.0,
    "hidden": -2.0,
    # Of rows.
    "dated": 1.5,  # or priced
    "tabular": 1.0,
    "rich": 1.0,  # no dates, but headings, or pictures with text
    "long": 1.0,
    "heavy": 2.0,  # more text than a box holds
    "to_sections": -2.0,  # bare links to sections, not to documents
    "page_numbers": -7.0,  # the rows are a pager's
    "pinned": -2.0,  # a longer list follows, with links of the same kind
    # Of a place without rows.
    "note": 2.5,
    "bare_header": 2.5,
    "mount": 2.0,
    "placeholder": 1.0,  # "Loading" also ends a full list that scrolls on
    "in_main": 0.5,
    "empty_container": 0.5,
    "bare_pager": 1.0,
}
SECURE = 3.0  # a list with this standing is not challenged
ABSURD = -2.5  # bare links that stand lower are a menu, even with no challenger
LEAD = 1.25  # by which a challenger must stand higher
CREDIBLE = 1.0  # the least standing of a challenger
ALONE = 3.0  # the least standing of a short list that displaces no other

_LONG = 20  # rows
_MAX_BOX = 4000  # bytes
_DOCUMENT = re.compile(r"\d{4}|\d\.\w{3,5}(?:$|[?#])|id=\d|(?:[^\W_]+[-_]){3}|\.(?:pdf|docx?|xlsx?)$", re.IGNORECASE)
_SECTION = re.compile(r"/(?:index|list|default)\.\w+$", re.IGNORECASE)
_MAX_SECTION_NAME = 40  # bytes


def standing_of_rows(page: Page, region: Region, has: dict[str, float], rival: Region | None = None) -> float:
    """`has` holds the features of the region's rows and of its container. `rival` is the list that it challenges."""
    dated = max(has["dated"], has["priced"])
    features = signposts_of(page).features(region.start, region.end, len(region.rows)) | {
        "in_margin": max(has["in_aside"], has["in_navigation"]),
        "hidden": has["hidden"],
        "dated": dated,
        "tabular": has["tabular"],
        "rich": (1 - dated) * max(has["headed"], min(has["fields"], has["pictured"])),
        "heavy": region.size > _MAX_BOX,
        "long": min(1.0, log(len(region.rows), _LONG)),
        "to_sections": (1 - max(dated, has["tabular"])) * _share_of_sections(region),
        "page_numbers": has["terse"]
        * is_pager([text.lower() for text in region.outline.texts[region.start : region.end]]),
        "pinned": rival is not None and _is_pinned_over(region, rival),
    }
    return _score(features)


def standing_of_vacancy(page: Page, place: int, kind: str, width: int, in_main: float) -> float:
    """Of a vacancy of this `kind` that has `width` pieces of text."""
    return _score(signposts_of(page).features(place, place + width, 0) | {kind: 1.0, "in_main": in_main})


def _score(features: dict[str, float]) -> float:
    return sum(WEIGHTS[name] * value for name, value in features.items())


def _is_pinned_over(region: Region, rival: Region) -> bool:
    return region.end <= rival.start and not _link_shapes(region).isdisjoint(_link_shapes(rival))


def _link_shapes(region: Region) -> set[str]:
    anchors = set(region.outline.anchors[region.start : region.end])
    return {link_shape(href) for anchor in anchors if anchor is not None and (href := href_of(anchor))}


def _share_of_sections(region: Region) -> float:
    outline, rows = region.outline, region.rows[:_LONG]
    short = (row for row in rows if outline.size(row.start, row.end) <= _MAX_SECTION_NAME)
    anchors = (anchor for row in short if (anchor := outline.anchors[row.end - 1]) is not None)
    links = (href_of(anchor) or "" for anchor in anchors)
    return sum(bool(_SECTION.search(link)) or not _DOCUMENT.search(link) for link in links) / len(rows)
