"""Which part of a post's record is what its author wrote."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from webcrawl.dom.markup import step_of
from webcrawl.dom.visible import text_of
from webcrawl.forums.ontology import could_be_name, is_marked, leads_to, says
from webcrawl.parsing import Element
from webcrawl.text.dates import is_date
from webcrawl.text.labels import labelled_parts
from webcrawl.text.normalize import squeeze
from webcrawl.words import pattern
from webcrawl.wrappers.cells import Cell, cells_in, split_labels

_SHORT = 25  # bytes; a shorter text may as well be a rank or a place
_INLINE = frozenset(
    {"a", "b", "i", "em", "strong", "u", "br", "li", "ul", "h1", "h2", "h3", "h4", "tr", "tbody", "table"}
)
_RULE = re.compile(r" (?:_{8,}|-{12,}) (?!.*(?:_{8}|-{12})).{1,300}$")


class Record:
    """The siblings that make up one post, with the place of each element inside them."""

    def __init__(self, nodes: list[Element]) -> None:
        self.nodes = nodes
        self.cells = [part for cell in cells_in(nodes) if cell.text or cell.href for part in _byline_parts(cell)]
        self.body: Element | None = None
        self._asides: dict[Element, tuple[bool, bool]] = {}
        self._paths = {node: f"+{step_of(node)}" if place else "" for place, node in enumerate(nodes)}

    def path_of(self, element: Element) -> str:
        if element not in self._paths:
            parent = element.getparent()
            if parent is None:
                return ""
            step = step_of(element)
            own = f"{element.tag!s}{parent.index(element)}" if element.tag == "td" or step == "tr" else step
            self._paths[element] = f"{self.path_of(parent)}/{own}"
        return self._paths[element]

    def lies_in(self, element: Element) -> tuple[bool, bool]:
        """Whether the element is inside a quotation, and inside a signature."""
        if element not in self._asides:
            parent = None if element in self.nodes else element.getparent()
            quoted, signed = (False, False) if parent is None else self.lies_in(parent)
            has_keys = bool(element.keys())
            self._asides[element] = (
                quoted or _is_quote(element),
                signed or (has_keys and is_marked("signature", element)),
            )
        return self._asides[element]

    def around(self, element: Element) -> Iterator[Element]:
        """The element and its ancestors within the record."""
        node: Element | None = element
        while node is not None:
            yield node
            node = None if node in self.nodes else node.getparent()


def names_author(text: str) -> bool:
    """Whether a short line has an author's label, as in "2楼 作者：李四 时间：…"."""
    return (
        len(text) < 80
        and (":" in text or "：" in text)
        and any(label and says("author", label) for label, _ in labelled_parts(text))
    )


def _byline_parts(cell: Cell) -> list[Cell]:
    return split_labels(cell) if names_author(cell.text) else [cell]


@dataclass(slots=True)
class _Weight:
    written: float = 0.0  # text that only this post has
    other: float = 0.0  # its template's text, names and dates


def find_bodies(records: list[Record]) -> str | None:
    """Give each record its body: the element at the path that holds most of what is written and least else."""
    seen = Counter(key for record in records for key in {(cell.path, cell.text) for cell in record.cells})
    scores: defaultdict[str, float] = defaultdict(float)
    choices: list[dict[str, tuple[float, Element]]] = []
    for record in records:
        choices.append(_scored(record, seen))
        for path, (score, _) in choices[-1].items():
            scores[path] += score
    if not scores:
        return None
    best = max(scores, key=lambda path: scores[path])
    ending = best.rpartition("/")[2]
    for record, choice in zip(records, choices, strict=True):
        alike = [found for path, found in choice.items() if "." in ending and path.endswith(ending)]
        found = choice.get(best) or max(alike, key=lambda found: found[0], default=None)
        record.body = found[1] if found else None
    return best


def _scored(record: Record, seen: Counter[tuple[str, str]]) -> dict[str, tuple[float, Element]]:
    weights: defaultdict[Element, _Weight] = defaultdict(_Weight)
    total, named, dated = 0.0, False, False
    for cell in record.cells:
        size = len(cell.text.encode("utf-8", "replace"))
        quoted, signed = record.lies_in(cell.element)
        is_author = leads_to("author", cell.href) or says("author", cell.label or "")
        is_name = not (named or quoted) and is_author and could_be_name(cell.text)
        is_day = not (dated or quoted) and is_date(cell.text)
        named, dated = named or is_name, dated or is_day
        aside = signed or is_name or is_day
        written = 0.0 if aside or (seen[cell.path, cell.text] > 1 and not quoted) else _written(cell, size)
        other = 0.0 if written or quoted else 60 if is_name or is_day else min(size, 60) + 4
        total += written
        for node in record.around(cell.element):
            weight = weights[node]
            weight.written += written
            weight.other += other
    scored: dict[str, tuple[float, Element]] = {}
    for node, weight in weights.items():
        if node.tag in _INLINE or _is_quote(node):
            continue
        path = record.path_of(node)
        purity = (min(weight.written, 200) + 5) / (min(weight.written, 200) + weight.other + 5)
        marked = 1.25 if is_marked("content", node) or node.get("itemprop") in ("text", "commentText") else 1.0
        # Of two that hold the same, the inner one; but a paragraph is seldom all of every post.
        score = (weight.written + 1) / (total + 1) * purity * marked * (
            0.9 if node.tag == "p" else 1
        ) + 1e-4 * path.count("/")
        if score > scored.get(path, (0.0,))[0]:
            scored[path] = (score, node)
    return scored


def _written(cell: Cell, size: int) -> float:
    if cell.element.tag == "a" and not cell.href and size < _SHORT:
        return 0.0  # a button
    if size >= _SHORT:
        return size * (0.5 if cell.href or cell.label else 1.0)
    return size * (0.1 if cell.href or cell.label or any(map(str.isdigit, cell.text)) else 0.5)


def _is_quote(node: Element) -> bool:
    """Some forums put every post into a `blockquote`, and say so in its class."""
    if node.tag == "blockquote":
        return is_marked("quote", node) or not is_marked("content", node)
    return bool(node.keys()) and is_marked("quote", node)


def text_in(body: Element, *left_out: set[Element]) -> str:
    """The body's text with its quotations, and without signatures, edit notes and buttons."""

    def is_extra(node: Element) -> bool:
        if any(node in nodes for nodes in left_out) or node.tag in ("button", "select", "textarea"):
            return True
        if not len(node) and pattern("forum", "buttons").fullmatch((node.text or "").strip().lower()):
            return True
        if not node.keys():
            return False
        return is_marked("signature", node) or (
            is_marked("extras", node) and len(text_of(node)) < 150 and not _is_quote(node)
        )

    text = text_of(body, is_extra)
    note = pattern("forum", "edit_note", r"(?i)^{}(?<![a-z])|{}$")
    return _RULE.sub("", squeeze(note.sub("", text)))
