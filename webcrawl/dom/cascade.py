"""The CSS cascade, worked out only for the elements that some declaration may hide."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from lxml import etree

from webcrawl.dom.css import declarations_in, rules_in
from webcrawl.dom.hiding import MAY_HIDE, Style, Way, way_of
from webcrawl.dom.matching import ANY, Selector, keys_of, selectors_in, specificity_at
from webcrawl.dom.visible import BLOCKS, UNSHOWN
from webcrawl.parsing import Element

__all__ = ["Cascade"]

_STYLES = etree.XPath("//@style")
_WITH_HIDDEN = etree.XPath("//@hidden/..")
_CLASSES = etree.XPath("//@class")
_IDS = etree.XPath("//@id")

_INHERITED = {Way.INVISIBLE: "visibility", Way.NO_FONT_SIZE: "font-size", Way.NO_INK: "color"}
_OPEN_STATE = re.compile(r":(?:checked|target)|\[(?:open|aria-|data-)")
_RELATIVE_SIZE = re.compile(r"[\d.]+(?:em|ex|ch|%)|inherit|unset|smaller|larger")
_SHEET, _ATTRIBUTE = 0, 1


class Entry(NamedTuple):
    """One selector of a rule. `place` is the rule's in its sheet."""

    selector: Selector
    declarations: str
    place: int


class Sheet:
    """A sheet's rules. Most sheets hide nothing on most pages, so the others are only indexed on demand."""

    def __init__(self, css: str) -> None:
        self._rules = list(rules_in(css))
        self._declaring: dict[str, set[str]] = {}
        self.hiding = [
            entry
            for place, rule in enumerate(self._rules)
            if MAY_HIDE.search(rule.declarations)
            for entry in self._entries(place)
        ]

    @cached_property
    def by_key(self) -> dict[str, list[Entry]]:
        index = defaultdict(list)
        for place in range(len(self._rules)):
            for entry in self._entries(place):
                index[entry.selector.key].append(entry)
        return dict(index)

    @cached_property
    def by_name(self) -> dict[str, list[Entry]]:
        index = defaultdict(list)
        for entry in (entry for group in self.by_key.values() for entry in group):
            for name in entry.selector.names:
                index[name].append(entry)
        return dict(index)

    def keys_declaring(self, word: str) -> set[str]:
        if word not in self._declaring:
            places = (place for place, rule in enumerate(self._rules) if word in rule.declarations.lower())
            self._declaring[word] = {entry.selector.key for place in places for entry in self._entries(place)}
        return self._declaring[word]

    def _entries(self, place: int) -> Iterator[Entry]:
        selectors, declarations = self._rules[place]
        return (Entry(selector, declarations, place) for selector in selectors_in(selectors))


_sheet = lru_cache(maxsize=128)(Sheet)


class Cascade:
    """Ask before the tree is changed: selectors count siblings."""

    def __init__(self, root: Element, sheets: Sequence[str]) -> None:
        self._root = root
        self._sheets = [_sheet(css) for css in sheets]
        self._styles: dict[Element, Style] = {}
        self._with_names: dict[frozenset[str], list[Entry]] = {}

    def hidden(self) -> dict[Element, Way]:
        """The elements that hide all their text, and how."""
        return {node: way for node, way in self._ways.items() if not self._is_undone_inside(node, way)}

    def with_unsized_text(self) -> list[Element]:
        """The elements whose own text has no font size, beside or around a child that sets one."""
        boxes = (node for node, way in self._ways.items() if way is Way.NO_FONT_SIZE)
        pending = [node for node in boxes if self._is_set_back_inside(node, Way.NO_FONT_SIZE)]
        unsized = []
        while pending:
            unsized.append(node := pending.pop())
            if node.tag not in BLOCKS:  # a block's children may have their size from a sheet that we lack
                pending += (
                    one for one in node if one.tag not in UNSHOWN and not self._sets_back(one, Way.NO_FONT_SIZE)
                )
        return unsized

    @cached_property
    def _ways(self) -> dict[Element, Way]:
        suspects = filter(_matters, dict.fromkeys(self._suspects()))
        return {node: way for node in suspects if (way := way_of(self.style_of(node)))}

    def style_of(self, element: Element) -> Style:
        """The element's own cascaded values: by importance, then origin, specificity and order."""
        if element not in self._styles:
            declared = sorted(
                (one.important, rank, name, one.value)
                for rank, text in self._applying(element)
                for name, one in declarations_in(text).items()
            )
            display = "none" if "hidden" in element.attrib else "block" if element.tag in BLOCKS else "inline"
            self._styles[element] = {"display": display} | {name: value for _, _, name, value in declared}
        return self._styles[element]

    def has_open_state(self, element: Element) -> bool:
        """Whether the sheets would show it given one more class or state, as `.pane.on` does for `.pane`."""
        entries = [entry for _, entry in self._entries_for(element)]
        closed = [
            entry.selector.names
            for entry in entries
            if entry.selector.names and MAY_HIDE.search(entry.declarations) and specificity_at(entry.selector, element)
        ]
        style = self.style_of(element)
        return any(
            _adds_state(entry.selector, names) and way_of({**style, **_values(entry)}) is None
            for names in closed
            for entry in self._entries_with(names)
        )

    def _suspects(self) -> Iterator[Element]:
        yield from _WITH_HIDDEN(self._root)
        yield from (style.getparent() for style in _STYLES(self._root) if MAY_HIDE.search(style))
        for entry in (entry for sheet in self._sheets for entry in sheet.hiding):
            if self._may_match(entry.selector):
                nodes = self._with_key(entry.selector.key)
                yield from (node for node in nodes if specificity_at(entry.selector, node) is not None)

    def _applying(self, element: Element) -> Iterator[tuple[tuple[int, ...], str]]:
        for number, entry in self._entries_for(element):
            if (specificity := specificity_at(entry.selector, element)) is not None:
                yield (_SHEET, *specificity, number, entry.place), entry.declarations
        if style := element.get("style"):
            yield (_ATTRIBUTE,), style

    def _entries_for(self, element: Element) -> Iterator[tuple[int, Entry]]:
        keys = keys_of(element) if self._sheets else []
        for number, sheet in enumerate(self._sheets):
            for entry in (entry for key in keys for entry in sheet.by_key.get(key, ())):
                if self._may_match(entry.selector) and declarations_in(entry.declarations):
                    yield number, entry

    def _entries_with(self, names: frozenset[str]) -> list[Entry]:
        if names not in self._with_names:
            entries = (entry for sheet in self._sheets for entry in sheet.by_name.get(min(names), ()))
            self._with_names[names] = [entry for entry in entries if names <= entry.selector.names]
        return self._with_names[names]

    def _may_match(self, selector: Selector) -> bool:
        return not selector.names or selector.names <= self._named.keys()

    def _with_key(self, key: str) -> Sequence[Element]:
        return self._named[key] if key[0] in ".#" else list(self._root.iter(etree.Element if key == ANY else key))

    @cached_property
    def _named(self) -> dict[str, list[Element]]:
        index = defaultdict(list)
        for sign, values in ((".", _CLASSES(self._root)), ("#", _IDS(self._root))):
            for value in values:
                for name in value.split():
                    index[sign + name].append(value.getparent())
        return dict(index)

    def _may_set(self, element: Element, name: str) -> bool:
        """Whether a declaration that may apply speaks of the property, or of its shorthand."""
        word, keys = name.partition("-")[0], keys_of(element)
        return word in element.get("style", "").lower() or any(
            not sheet.keys_declaring(word).isdisjoint(keys) for sheet in self._sheets
        )

    def _is_undone_inside(self, element: Element, way: Way) -> bool:
        """A child can set an inherited property back, as those of a box with no font size always do."""
        if way not in _INHERITED or not len(element):
            return False
        if way is not Way.INVISIBLE and (element.tag in BLOCKS and not (element.text or "").strip()):
            return True  # the sheet that sets it back may be one that we lack
        return self._is_set_back_inside(element, way)

    def _is_set_back_inside(self, element: Element, way: Way) -> bool:
        return any(self._sets_back(node, way) for node in element.iterdescendants())

    def _sets_back(self, element: Element, way: Way) -> bool:
        """Any multiple of no size is no size."""
        name = _INHERITED[way]
        style = self.style_of(element) if self._may_set(element, name) else {}
        return name in style and way_of(style) is not way and not _RELATIVE_SIZE.fullmatch(style[name])


def _matters(element: Element) -> bool:
    """An empty cell still takes a column."""
    return bool(len(element) or (element.text or "").strip()) or element.tag in ("td", "th")


def _values(entry: Entry) -> Style:
    return {name: one.value for name, one in declarations_in(entry.declarations).items()}


def _adds_state(selector: Selector, closed: frozenset[str]) -> bool:
    return selector.names > closed or bool(_OPEN_STATE.search(selector.text))
