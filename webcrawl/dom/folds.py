"""Telling folded content, which a reader can open, from hidden text that no reader ever sees."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import islice, takewhile
from typing import NamedTuple

from lxml import etree

from webcrawl.dom.cascade import Cascade
from webcrawl.dom.hiding import Way
from webcrawl.dom.markup import HEADINGS, is_named
from webcrawl.dom.menus import in_menu, is_menu
from webcrawl.dom.visible import BLOCKS, text_of
from webcrawl.parsing import Element
from webcrawl.text.normalize import has_digit
from webcrawl.words import pattern

__all__ = ["Folds"]

# Hidden text is content if the weights of its features add up to more than 0.
WEIGHTS = {
    "is_the_page": 9.0,
    "is_card_of_facts": 5.0,
    "named_as_fold": 2.0,
    "has_control": 2.0,
    "has_open_state": 2.0,
    "awaits_script": 2.0,
    "under_tabs": 2.0,
    "paged_row": 2.0,
    "beside_opener": 1.0,
    "under_heading": 1.0,
    "holds_much": 1.0,
    "is_long": 2.0,
    "is_submenu": 1.0,
    "labels_for_screen_reader": 1.0,
    "among_shown_rows": -1.5,
    "named_as_overlay": -3.5,
    "in_share_box": -3.0,
    "is_number": -8.0,
}

_MOST = 0.5  # of the page's text
_LONG = 5000  # characters; a planted post or value is shorter
_MANY = 3  # paragraphs or rows
_MAX_LABEL = 30  # characters of a tab, a button or a heading for screen readers
_MIN_REMAINDER = 20  # characters of the rest of a sentence
_NEAR = 2  # elements, up or along

_BOXES = BLOCKS - {"br"}
_LABELS = HEADINGS | {"caption", "dfn", "label", "legend"}
_CLICKED = frozenset({"onclick", "aria-expanded", "data-toggle", "data-bs-toggle"})
_NUMBER = re.compile(r"[\d\W]*")
_LABELLED = re.compile(r"[^\W\d](?::\s|：)\s*\w")
_AWAITING = re.compile(r"cloak|data-aos|x-show|v-show")
_QUOTED_NAME = re.compile(r"""["']#?([\w:.-]+)["']""")
_POINTING = ("aria-controls", "data-target", "data-bs-target", "data-tab", "onclick", "onmouseover")
_TARGETS = [etree.XPath(path) for path in ("//a/@href[starts-with(., '#')]", *(f"//@{name}" for name in _POINTING))]
_SIZE = etree.XPath("string-length(normalize-space())")


class Rows(NamedTuple):
    """Like siblings: how many are shown, and the hidden ones that come after the last of those."""

    size: int
    shown: int
    trailing: frozenset[Element]


class Folds:
    def __init__(self, root: Element, cascade: Cascade, hidden: Mapping[Element, Way]) -> None:
        self._root = root
        self._cascade = cascade
        self._hidden = hidden
        self._rows: dict[Element, Rows] = {}

    def is_content(self, node: Element) -> bool:
        return sum(WEIGHTS[name] for name, holds in self.features(node).items() if holds) > 0

    def features(self, node: Element) -> dict[str, bool]:
        if node.tag in ("html", "body"):
            return {"is_the_page": True}
        if node.tag in ("td", "th"):  # a hidden column
            return {}
        text = text_of(node)
        features = {
            "is_number": bool(_NUMBER.fullmatch(text)),
            "named_as_fold": is_named(node, "content", "folds") or _has_fold_role(node),
            "named_as_overlay": is_named(node, "content", "overlays") or "dialog" in node.get("role", ""),
            "labels_for_screen_reader": self._is_label(node, text),
        }
        if next(node.iter(*_BOXES), None) is not None:
            return features | self._openers(node) | self._block_features(node)
        return features | self._openers(node) if len(text) >= _MIN_REMAINDER else _in_line(node, features)

    def _openers(self, node: Element) -> dict[str, bool]:
        return {
            "has_control": self._has_control(node),
            "has_open_state": self._cascade.has_open_state(node),
            "awaits_script": self._awaits_script(node),
            "beside_opener": any(map(_is_opener, _neighbours(node))),
        }

    def _block_features(self, node: Element) -> dict[str, bool]:
        rows, size = self._rows_of(node), _size(node)
        among_shown = rows.shown > 0 and (node.tag in ("tr", "li", "p") or len(node) > 0)
        return {
            "is_the_page": not among_shown and size > _MOST * self._page_size,
            "under_tabs": rows.shown <= 1 < rows.size and self._is_under_tabs(node, rows.size),
            "paged_row": node in rows.trailing and _are_paged(node, rows),
            "under_heading": _is_under_heading(node),
            "holds_much": _holds_much(node),
            "is_long": size > _LONG,
            "is_card_of_facts": _is_card_of_facts(node),
            "is_submenu": node.find(".//a") is not None and (is_menu(node) or in_menu(node)),
            "in_share_box": any(
                is_named(one, "content", "sharing") for one in (node, *islice(node.iterancestors(), 1))
            ),
            "among_shown_rows": among_shown,
        }

    def _is_under_tabs(self, node: Element, panes: int) -> bool:
        """Their strip has as many children, and is not their parent. A long list seldom has such a match."""
        parent = node.getparent()
        may_have_strip = self._child_counts[panes] > (parent is not None and len(parent) == panes)
        return may_have_strip and _follows_tab_strip(node, panes)

    def _is_label(self, node: Element, text: str) -> bool:
        is_spoken = self._hidden[node] in (Way.OFF_SCREEN, Way.CLIPPED)
        return is_spoken and node.tag in _LABELS and len(text) <= _MAX_LABEL and not has_digit(text)

    def _has_control(self, node: Element) -> bool:
        """Something outside it names its id. A post's link to itself opens nothing."""
        name = node.get("id")
        if not name:
            return False
        outside = (one for one in self._controls.get(name, ()) if one is not node and node not in one.iterancestors())
        return next(outside, None) is not None

    def _awaits_script(self, node: Element) -> bool:
        style = self._cascade.style_of(node)
        moves = any(style.get(name, "none") != "none" for name in ("transition", "animation", "animation-name"))
        fades_in = self._hidden[node] is not Way.UNDISPLAYED and (moves or is_named(node, "content", "animated"))
        return fades_in or bool(_AWAITING.search(" ".join(node.keys())))

    def _rows_of(self, node: Element) -> Rows:
        if node not in self._rows:
            for group in _like_groups(node):
                trailing = frozenset(takewhile(self._hidden.__contains__, reversed(group)))
                shown = sum(one not in self._hidden for one in group)
                self._rows.update(dict.fromkeys(group, Rows(len(group), shown, trailing)))
        return self._rows[node]

    @cached_property
    def _child_counts(self) -> Counter[int]:
        return Counter(map(len, self._root.iter()))

    @cached_property
    def _page_size(self) -> float:
        return _size(self._root)

    @cached_property
    def _controls(self) -> dict[str, list[Element]]:
        """By id, the elements and scripts that refer to it."""
        controls = defaultdict(list)
        for value in (value for find in _TARGETS for value in find(self._root)):
            for name in _QUOTED_NAME.findall(value) or value.replace("#", " ").split():
                controls[name].append(value.getparent())
        for script in self._root.iter("script"):
            for name in _QUOTED_NAME.findall(script.text or "") if "json" not in script.get("type", "") else ():
                controls[name].append(script)
        return controls


def _in_line(node: Element, features: dict[str, bool]) -> dict[str, bool]:
    """A few words in a line have no room to be a panel, whatever they are called."""
    return features | {"named_as_fold": is_named(node, "content", "spoilers")}


def _size(node: Element) -> float:
    return float(_SIZE(node)) - sum(map(_SIZE, node.iter("script", "style")))


def _has_fold_role(node: Element) -> bool:
    parent = node.getparent()
    in_switcher = parent is not None and (parent.tag == "details" or is_named(parent, "content", "switchers"))
    return in_switcher or node.get("role") in ("tabpanel", "region") or node.get("hidden") == "until-found"


def _like_groups(node: Element) -> list[list[Element]]:
    """Its siblings of its tag, parted by their children's tags. Classes would not do: a decoy has its own."""
    parent = node.getparent()
    groups = defaultdict(list)
    for one in [node] if parent is None else parent.iterchildren(str(node.tag)):
        shape = () if one.tag in ("p", "li") else tuple(dict.fromkeys(child.tag for child in one))
        groups[shape, None if len(one) or one.tag in ("p", "li") else one.get("class")].append(one)
    return list(groups.values())


def _neighbours(node: Element) -> Iterator[Element]:
    """What comes just before and after it; and after its parent, if it ends that."""
    before, after, parent = node.getprevious(), node.getnext(), node.getparent()
    if after is None and parent is not None:
        after = parent.getnext()
    return (one for one in (before, after) if one is not None)


def _is_opener(node: Element) -> bool:
    """A button such as "Read more", which leads to no other page."""
    if _SIZE(node) > _MAX_LABEL * _MANY:
        return False
    if any(link.get("href", "#").partition(":")[0][:1] not in "#j" for link in node.iter("a")):
        return False
    text = text_of(node).lower()
    return node.get("aria-expanded") is not None or (
        len(text) <= _MAX_LABEL and bool(pattern("content", "openers").search(text))
    )


def _is_under_heading(node: Element) -> bool:
    """All that follows a heading or a question, up to the next."""
    before, after = node.getprevious(), node.getnext()
    if before is None or (after is not None and (after.tag, after.get("class")) != (before.tag, before.get("class"))):
        return False
    is_heading = before.tag in HEADINGS - {"h1"} or before.tag in ("dt", "button", "summary")
    return is_heading or not _CLICKED.isdisjoint(before.keys()) or is_named(before, "content", "fold_titles")


def _follows_tab_strip(node: Element, panes: int) -> bool:
    """Just before the panes stands a strip with as many short labels."""
    holders = (node, *islice(node.iterancestors(), _NEAR))
    before = (one for holder in holders for one in islice(holder.itersiblings(preceding=True), panes))
    strips = (
        strip for one in before if _SIZE(one) <= panes * _MAX_LABEL for strip in one.iter() if len(strip) == panes
    )
    return node.tag not in ("tr", "p") and any(map(_is_tab_strip, strips))


def _is_tab_strip(strip: Element) -> bool:
    return strip.tag != "tr" and len({tab.tag for tab in strip}) == 1 and all(map(_SIZE, strip))


def _are_paged(node: Element, rows: Rows) -> bool:
    """A script shows a list's first rows and keeps back the rest: many, or some that a button brings."""
    if rows.size > 1 and not rows.shown:
        return True
    if len(rows.trailing) >= max(rows.shown, _MANY):
        return True
    after = (one for above in islice(node.iterancestors(), _MANY) for one in islice(above.itersiblings(), _NEAR))
    return rows.shown >= _MANY and any(map(_is_opener, after))


def _is_card_of_facts(node: Element) -> bool:
    """A pop-up with several labelled values, and no form to fill in."""
    if not is_named(node, "content", "popups") or next(node.iter("input", "textarea"), None) is not None:
        return False
    return len(_LABELLED.findall(text_of(node))) > 1


def _holds_much(node: Element) -> bool:
    """A story, a table or a list of its own."""
    parts = islice(node.iterdescendants("p", "li", "tr", "dd"), _MANY)
    return sum(1 for _ in parts) == _MANY or next(node.iter("h1", "main", "article"), None) is not None
