"""Which part of a post's record is what its author wrote."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from webcrawl.dom.markup import step_of
from webcrawl.dom.visible import text_of
from webcrawl.forums.ontology import could_be_name, has_class, leads_to, says
from webcrawl.parsing import Element
from webcrawl.text.dates import is_date
from webcrawl.text.labels import labelled_parts
from webcrawl.text.normalize import byte_size, has_digit, squeeze
from webcrawl.words import pattern
from webcrawl.wrappers.cells import Cell, cells_in, split_labels

# The share of a cell's text that counts as written by the post's author.
WRITTEN_SHARES = {"long": 1.0, "long_link": 0.5, "short": 0.5, "short_link_or_number": 0.1}
# An element's score is its share of the written text, times its purity, times these factors.
FACTORS = {
    "content_class": 1.25,
    "paragraph": 0.9,  # one paragraph is seldom all of every post
}
DEPTH_BONUS = 1e-4  # of two elements that hold the same, the inner one wins

# In bytes.
_MAX_BOILERPLATE = 60  # the most that one cell counts against an element, as a name or a date does
_CELL_COST = 4
_PURITY_CAP = 200  # more written text does not excuse more boilerplate
_SMOOTHING = 5
_SHORT = 25  # a shorter text may as well be a rank or a place
_INLINE = frozenset(
    {"a", "b", "i", "em", "strong", "u", "br", "li", "ul", "h1", "h2", "h3", "h4", "tr", "tbody", "table"}
)
_MAX_LABELLED_LINE = 80  # characters
_MAX_NOTE = 150
_SIGNATURE_AFTER_RULE = re.compile(r" (?:_{8,}|-{12,}) (?!.*(?:_{8}|-{12})).{1,300}$")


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
                signed or (has_keys and has_class("signature", element)),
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
        len(text) < _MAX_LABELLED_LINE
        and (":" in text or "：" in text)
        and any(label and says("author", label) for label, _ in labelled_parts(text))
    )


def _byline_parts(cell: Cell) -> list[Cell]:
    return split_labels(cell) if names_author(cell.text) else [cell]


@dataclass(slots=True)
class _Weight:
    written: float = 0.0  # text that only this post has
    boilerplate: float = 0.0  # its template's text, names and dates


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
    for record, choice in zip(records, choices, strict=True):
        record.body = _element_at(best, choice)
    return best


def _element_at(path: str, scored: dict[str, tuple[float, Element]]) -> Element | None:
    """The element at the path; else the best one with the tag and class of the path's last step."""
    if path in scored:
        return scored[path][1]
    ending = path.rpartition("/")[2]
    alike = [found for other, found in scored.items() if "." in ending and other.endswith(ending)]
    return max(alike, key=lambda found: found[0])[1] if alike else None


def _scored(record: Record, seen: Counter[tuple[str, str]]) -> dict[str, tuple[float, Element]]:
    """The best element at each path of the record, with its score."""
    weights: defaultdict[Element, _Weight] = defaultdict(_Weight)
    total, byline = 0.0, _byline_cells(record)
    for place, cell in enumerate(record.cells):
        written, boilerplate = (0.0, _MAX_BOILERPLATE) if place in byline else _weigh(record, cell, seen)
        total += written
        for node in record.around(cell.element):
            weight = weights[node]
            weight.written += written
            weight.boilerplate += boilerplate
    scored: dict[str, tuple[float, Element]] = {}
    for node, weight in weights.items():
        if node.tag in _INLINE or _is_quote(node):
            continue
        path = record.path_of(node)
        score = _body_score(node, weight, total) + DEPTH_BONUS * path.count("/")
        if score > scored.get(path, (0.0,))[0]:
            scored[path] = (score, node)
    return scored


def _byline_cells(record: Record) -> tuple[int | None, int | None]:
    """The places of the first author's name and of the first date, outside quotations."""
    cells = [(place, cell) for place, cell in enumerate(record.cells) if not record.lies_in(cell.element)[0]]
    names = (place for place, cell in cells if _is_authors_name(cell))
    dates = (place for place, cell in cells if is_date(cell.text))
    return next(names, None), next(dates, None)


def _is_authors_name(cell: Cell) -> bool:
    return (leads_to("author", cell.href) or says("author", cell.label or "")) and could_be_name(cell.text)


def _weigh(record: Record, cell: Cell, seen: Counter[tuple[str, str]]) -> tuple[float, float]:
    """How much of the cell is written text, and how much is boilerplate. A quotation is never boilerplate."""
    size = byte_size(cell.text)
    in_quote, in_signature = record.lies_in(cell.element)
    is_repeated = seen[cell.path, cell.text] > 1 and not in_quote
    written = 0.0 if in_signature or is_repeated else size * _written_share(cell, size)
    return written, 0.0 if written or in_quote else min(size, _MAX_BOILERPLATE) + _CELL_COST


def _body_score(node: Element, weight: _Weight, total: float) -> float:
    written = min(weight.written, _PURITY_CAP)
    purity = (written + _SMOOTHING) / (written + weight.boilerplate + _SMOOTHING)
    score = (weight.written + 1) / (total + 1) * purity
    if has_class("content", node) or node.get("itemprop") in ("text", "commentText"):
        score *= FACTORS["content_class"]
    return score * FACTORS["paragraph"] if node.tag == "p" else score


def _written_share(cell: Cell, size: int) -> float:
    """A labelled value counts as a link does."""
    is_link = bool(cell.href or cell.label)
    if size >= _SHORT:
        return WRITTEN_SHARES["long_link" if is_link else "long"]
    if cell.element.tag == "a" and not cell.href:
        return 0.0  # a button
    return WRITTEN_SHARES["short_link_or_number" if is_link or has_digit(cell.text) else "short"]


def _is_quote(node: Element) -> bool:
    """Some forums put every post into a `blockquote`, and say so in its class."""
    if node.tag == "blockquote":
        return has_class("quote", node) or not has_class("content", node)
    return bool(node.keys()) and has_class("quote", node)


def text_in(body: Element, *left_out: set[Element]) -> str:
    """The body's text with its quotations, and without signatures, edit notes and buttons."""

    def is_extra(node: Element) -> bool:
        return any(node in nodes for nodes in left_out) or _is_control(node) or _is_signature_or_note(node)

    text = text_of(body, is_extra)
    note = pattern("forum", "edit_note", r"(?i)^{}(?<![a-z])|{}$")
    return _SIGNATURE_AFTER_RULE.sub("", squeeze(note.sub("", text)))


def _is_control(node: Element) -> bool:
    if node.tag in ("button", "select", "textarea"):
        return True
    return not len(node) and bool(pattern("forum", "buttons").fullmatch((node.text or "").strip().lower()))


def _is_signature_or_note(node: Element) -> bool:
    if not node.keys():
        return False
    if has_class("signature", node):
        return True
    return has_class("extras", node) and len(text_of(node)) < _MAX_NOTE and not _is_quote(node)
