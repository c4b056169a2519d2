"""A story's body. Where one container plainly holds it, it is read from there; in doubt, trafilatura decides."""

import re
import warnings
from collections import defaultdict
from dataclasses import dataclass
from itertools import islice, takewhile

from lxml import etree

from webcrawl.dom.lines import Line, lines_in
from webcrawl.dom.markup import is_named, step_of
from webcrawl.page import Page, view
from webcrawl.parsing import Element
from webcrawl.words import pattern

_UNREAD = re.compile(r"<(script|style|svg)\b[^<]*+(?:<(?!/\1)[^<]*+)*+</\1>")  # it spends a third of its time on them
_MAX_TAGS = 40_000  # no story has more, and trafilatura's time grows faster than they do
_PARAGRAPH = 70  # bytes; a shorter line says nothing of where the story is
_SURE = 0.75  # of the page's prose, in the container
_ENOUGH = 400  # bytes


@dataclass(frozen=True)
class Body:
    """`share` is how much of the page's prose lies in the container, in like paragraphs."""

    container: Element | None
    text: str
    share: float = 1.0

    @property
    def is_sure(self) -> bool:
        return self.share >= _SURE and len(self.text.encode("utf-8", "replace")) >= _ENOUGH


@view
def own_body(page: Page) -> Body:
    """The container that is credited with the most long, unlinked lines, less its links and scraps."""
    lines = lines_in(page.tree, lambda node: node.tag in ("nav", "footer", "figcaption"))
    direct: defaultdict[Element, float] = defaultdict(float)
    for line in lines:
        direct[line.block] += _worth(line)
    credit: defaultdict[Element, float] = defaultdict(float)
    apart: dict[Element | None, bool] = {None: False}
    total = sum(worth for worth in direct.values() if worth > 0)
    holds = _sums({block: worth for block, worth in direct.items() if worth > 0})
    prose = 0.0
    for block, worth in direct.items():
        if worth > 0 and _is_apart(block, apart, holds, total):
            worth = -0.2 * worth
        prose += max(worth, 0)
        credit[block] = worth
    scores = _sums(credit)
    best = max(scores, key=lambda node: scores[node], default=None)
    if best is None or scores[best] <= 0:
        return Body(None, "", 0.0)
    gains = _sums({block: worth for block, worth in credit.items() if worth > 0})
    container = _narrowed(best, gains)
    kinds: defaultdict[object, float] = defaultdict(float)
    for block, worth in credit.items():
        if worth > 0 and container in (block, *islice(block.iterancestors(), 12)):
            kinds[_kind_of(block, container)] += worth
    return Body(container, text_from(container), max(kinds.values(), default=0) / prose)


def _kind_of(block: Element, container: Element) -> tuple[str, ...]:
    """The way from the container to a paragraph. That is the same for all of a story's, lists and quotations aside."""
    between = takewhile(lambda node: node is not container, block.iterancestors()) if block is not container else ()
    return tuple(step_of(node) for node in between if node.tag in ("div", "section", "article", "aside", "td"))


def library_body(page: Page) -> str:
    """Trafilatura's text, less the captions, teasers and notes that it lets through."""
    if page.text.count("<") > _MAX_TAGS:
        return ""
    with warnings.catch_warnings(action="ignore"):  # its downloader, which we do not use, misses a SOCKS library
        import trafilatura

    markup = etree.tostring(page.tree, method="html", encoding="unicode")
    text = trafilatura.extract(_UNREAD.sub("", markup), fast=True, include_comments=False) or ""
    plain = "".join(text_from(page.tree).split())
    kept = "\n".join(
        line for line in text.splitlines() if "".join(line.lstrip("-| ").split())[:20].partition("|")[0] in plain
    )
    return kept if 2 * len(kept) > len(text) else text


def text_from(container: Element) -> str:
    """The container's lines, less captions, teasers and buttons, and less the scraps before and after the story."""
    size = len("".join(map(str, container.itertext())))

    def is_extra(node: Element) -> bool:
        if node.tag in ("figcaption", "nav", "footer", "aside", "h1", "form", "header"):
            return node.tag == "figcaption" or _size(node) < size / 2
        if is_named(node, "news", "apart_class"):
            return _size(node) < size / 3 and node.find(".//blockquote") is None
        return (
            node.tag != "a"
            and is_named(node, "news", "caption_class")
            and _size(node) < min(400, size / 4)
            and node.tag != "blockquote"
        )

    notes = pattern("news", "notes")
    lines = [
        line
        for line in lines_in(container, is_extra)
        if not (len(line.text) < 200 and notes.fullmatch(line.text.lower()))
    ]
    lines = [
        line for line in lines if line.linked < 0.8 * len(line.text) or line.block.tag in ("td", "tr", "blockquote")
    ]
    kept = [
        n
        for n, line in enumerate(lines)
        if _worth(line) > 0 or (line.block.tag in ("p", "li", "tr") and not line.linked)
    ]
    return "\n".join(line.text for line in (lines[kept[0] : kept[-1] + 1] if kept else lines))


def _size(node: Element) -> int:
    return sum(len(str(text).strip()) for text in node.itertext())


def _worth(line: Line) -> float:
    size = len(line.text.encode("utf-8", "replace"))
    linked = line.linked / len(line.text)
    if linked > 0.6:
        return -0.5 * min(size, 100)
    return size * (1 - linked) if size >= _PARAGRAPH else 0.0 if line.block.tag in ("p", "tr") else -5.0


def _sums(own: dict[Element, float]) -> dict[Element, float]:
    """Each element's own value with those of its descendants."""
    by_parent: defaultdict[Element | None, float] = defaultdict(float)
    for node, value in own.items():
        by_parent[node.getparent()] += value
    sums = defaultdict(float, own)
    for parent, value in by_parent.items():
        for node in () if parent is None else (parent, *parent.iterancestors()):
            sums[node] += value
    return sums


def _is_apart(block: Element, known: dict[Element | None, bool], holds: dict[Element, float], total: float) -> bool:
    """In comments, a sidebar or the like. A frame around nearly everything may merely be named after one."""
    chain = []
    node: Element | None = block
    while node not in known and node is not None:
        chain.append(node)
        node = node.getparent()
    apart = known[node]
    for node in reversed(chain):
        named = node.tag == "aside" or (
            node.tag not in ("body", "html", "article") and is_named(node, "news", "apart_class")
        )
        frame = named and (
            node.find(".//h1") is not None or (holds[node] > 0.7 * total and "comment" not in step_of(node).lower())
        )
        apart = known[node] = apart or (named and not frame)
    return apart


def _narrowed(node: Element, gains: dict[Element, float]) -> Element:
    """Down to the child that has nearly all the prose, as long as there is one."""
    while True:
        child = max(node, key=lambda child: gains.get(child, 0.0), default=None)
        if child is None or child.tag in ("p", "blockquote", "ul", "ol"):
            return node
        share = gains.get(child, 0.0) / gains[node]
        alike = sum(
            gains.get(other, 0) > 0 and (other.tag == "p" or step_of(other) == step_of(child) != "div")
            for other in node
            if other is not child
        )
        if share < (0.95 if alike else 0.6 if is_named(child, "news", "body_class") else 0.75):
            return node
        node = child
