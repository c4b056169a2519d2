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
_MAX_NESTING = 12  # elements between a container and its paragraphs
_MAX_CAPTION = 400  # characters
_MAX_NOTE = 200
_TEASER = 0.8  # of a line, in links
_APART = -0.2  # what prose in comments or a sidebar is worth
_FRAME = 0.7  # of the page's prose
# The share of an element's prose that a child needs in order to be the container in its place.
_NARROW, _NARROW_IF_NAMED, _NARROW_AMONG_LIKE = 0.75, 0.6, 0.95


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
    credit = _credits(lines_in(page.tree, lambda node: node.tag in ("nav", "footer", "figcaption")))
    scores = _sums(credit)
    best = max(scores, key=scores.__getitem__, default=None)
    if best is None or scores[best] <= 0:
        return Body(None, "", 0.0)
    prose = _positive(credit)
    container = _narrowed(best, _sums(prose))
    kinds: defaultdict[object, float] = defaultdict(float)
    for block, worth in prose.items():
        if container in (block, *islice(block.iterancestors(), _MAX_NESTING)):
            kinds[_kind_of(block, container)] += worth
    return Body(container, text_from(container), max(kinds.values(), default=0) / sum(prose.values()))


def _credits(lines: list[Line]) -> dict[Element, float]:
    """What each block's own lines are worth. Prose that stands apart from the story counts against its container."""
    direct: defaultdict[Element, float] = defaultdict(float)
    for line in lines:
        direct[line.block] += _worth(line)
    prose = _positive(direct)
    holds, total = _sums(prose), sum(prose.values())
    apart: dict[Element | None, bool] = {None: False}
    return direct | {block: _APART * worth for block, worth in prose.items() if _is_apart(block, apart, holds, total)}


def _positive(worths: dict[Element, float]) -> dict[Element, float]:
    return {block: worth for block, worth in worths.items() if worth > 0}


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
    lines = [line for line in lines_in(container, lambda node: _is_extra(node, size)) if not _is_scrap(line)]
    kept = [n for n, line in enumerate(lines) if _is_story(line)]
    return "\n".join(line.text for line in (lines[kept[0] : kept[-1] + 1] if kept else lines))


def _is_extra(node: Element, whole: int) -> bool:
    """Whatever its name, an element with much of the `whole` text is the story."""
    if node.tag in ("figcaption", "nav", "footer", "aside", "h1", "form", "header"):
        return node.tag == "figcaption" or _size(node) < whole / 2
    if is_named(node, "news", "apart_class"):
        return _size(node) < whole / 3 and node.find(".//blockquote") is None
    is_caption = node.tag not in ("a", "blockquote") and is_named(node, "news", "caption_class")
    return is_caption and _size(node) < min(_MAX_CAPTION, whole / 4)


def _is_scrap(line: Line) -> bool:
    is_note = len(line.text) < _MAX_NOTE and pattern("news", "notes").fullmatch(line.text.lower())
    is_teaser = line.linked >= _TEASER * len(line.text) and line.block.tag not in ("td", "tr", "blockquote")
    return bool(is_note or is_teaser)


def _is_story(line: Line) -> bool:
    return _worth(line) > 0 or (line.block.tag in ("p", "li", "tr") and not line.linked)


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
    """In comments, a sidebar or the like."""
    chain = []
    node: Element | None = block
    while node not in known and node is not None:
        chain.append(node)
        node = node.getparent()
    apart = known[node]
    for node in reversed(chain):
        apart = known[node] = apart or (_is_named_apart(node) and not _is_frame(node, holds[node] / total))
    return apart


def _is_named_apart(node: Element) -> bool:
    return node.tag == "aside" or (
        node.tag not in ("body", "html", "article") and is_named(node, "news", "apart_class")
    )


def _is_frame(node: Element, share: float) -> bool:
    """A frame around nearly everything may merely be named after a sidebar."""
    return node.find(".//h1") is not None or (share > _FRAME and "comment" not in step_of(node).lower())


def _narrowed(node: Element, gains: dict[Element, float]) -> Element:
    """Down to the child that has nearly all the prose, as long as there is one."""
    while True:
        child = max(node, key=lambda child: gains.get(child, 0.0), default=None)
        if child is None or child.tag in ("p", "blockquote", "ul", "ol"):
            return node
        if gains.get(child, 0.0) / gains[node] < _share_needed(child, node, gains):
            return node
        node = child


def _share_needed(child: Element, parent: Element, gains: dict[Element, float]) -> float:
    """Nearly all, if the prose beside it is set like itself or like its own paragraphs: the story may begin there."""
    steps = {step_of(one) for one in (child, *child) if one in gains} - {"div"}
    others = (other for other in parent if other is not child and other in gains)
    if any(other.tag == "p" or step_of(other) in steps for other in others):
        return _NARROW_AMONG_LIKE
    return _NARROW_IF_NAMED if is_named(child, "news", "body_class") else _NARROW
