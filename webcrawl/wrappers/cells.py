"""Cutting a row into cells: the runs of text that a template fills, each with its place in the row."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from webcrawl.parsing import Element
from webcrawl.text.dates import find_dates, is_date
from webcrawl.text.visible import BLOCKS, UNSHOWN, is_hidden, squeeze, text_of
from webcrawl.wrappers.listing import Role
from webcrawl.wrappers.markup import FORMATTING, HEADINGS, href_of, step_of
from webcrawl.wrappers.roles import named_role

__all__ = ["Cell", "cells_in", "split_date", "split_labels"]

_UNREAD = UNSHOWN | {"button", "select", "textarea", "input"}
_MAX_DEPTH = 40
_PROSE = 80  # characters of an element's own text, from which its links are part of a sentence
_SEPARATORS = " |·•/,;，；、>»›–—-\u200b\ufeff"
_CUT = re.compile(r"\s*(?:\.{2,}|…+|。{3})$")
_LABEL = (
    r"(?:[\u4e00-\u9fff]{2,10}|[^\W\d_][^\W\d_.]{1,15}\.?(?: [^\W\d_]{1,12}\.?){0,2})(?: ?[(（][^()（）]{1,12}[)）])?"
)
_LABELLED = re.compile(rf"(?:^|(?<=[\s|;；,，]))({_LABEL}) ?(?:：|:(?!//))\s*")
_ONLY_LABEL = re.compile(rf"({_LABEL}) ?[:：]")
_ALNUM = re.compile(r"[^\W_]|[$€£¥]")
_DIGIT = re.compile(r"\d")


@dataclass(slots=True)
class Cell:
    """`lane` is the table column or the child of the row that it stands in. A link without text is a cell too."""

    path: str
    text: str
    element: Element
    href: str | None = None
    lane: int = 0
    label: str | None = None

    @property
    def in_heading(self) -> bool:
        return any(step[:2] in HEADINGS for step in self.path.split("/"))


def cells_in(nodes: Sequence[Element], lanes: Sequence[Element | None] | None = None) -> list[Cell]:
    """The cells of a row made of these siblings. `lanes` are the first one's table cells, by column."""
    first, cells = nodes[0], list[Cell]()
    href = href_of(first)
    if lanes is not None:
        for lane, node in enumerate(lanes):
            if node is not None and (lane == 0 or node is not lanes[lane - 1]):
                _read(node, f"{lane}", href_of(node) or href, lane, cells, 1)
    else:
        inline = first.tag not in BLOCKS
        if inline and (lead := _text_before(first)):
            _add(cells, "<", lead, first, None, -1)
        _read(first, "", href, None, cells, 0)
    for node in nodes:
        if node is not first and node.tag not in _UNREAD:
            _read(node, f"+{step_of(node)}", href_of(node), -1, cells, 1)
        if node.tail and not (node.tag == "br" and node is nodes[-1]):
            _add(cells, ">", node.tail, node, None, -1)
    return _with_labels(cells)


def split_labels(cell: Cell) -> list[Cell]:
    """A cell such as "Area: 12 ha  Use: homes" as a labelled cell for each pair, or else as it is."""
    text = cell.text
    found = list(_LABELLED.finditer(text)) if len(text) < 200 and (":" in text or "：" in text) else []
    if not found or cell.label:
        return [cell]
    ends = [*(match.start() for match in found[1:]), len(text)]
    parts = [
        (None, text[: found[0].start()]),
        *((m[1], text[m.end() : end]) for m, end in zip(found, ends, strict=True)),
    ]
    return [replace(cell, text=value, label=label) for label, part in parts if (value := part.strip(_SEPARATORS))]


def split_date(cell: Cell) -> list[Cell]:
    """A cell such as "Plot 7 for sale (2026-03-01)" as its date and the rest, or else as it is."""
    text = cell.text
    spans = find_dates(text) if len(text) < 200 and not cell.label and _DIGIT.search(text) and not is_date(text) else []
    for span in spans[::-1]:
        before, after = text[: span.start], text[span.end :]
        apart = not (before[-1:].isalnum() or after[:1].isalnum())
        if apart and (cell.href is None or not (_ALNUM.search(before) and _ALNUM.search(after))):
            parts = (
                before.rstrip(_SEPARATORS + "[(【（"),
                text[span.start : span.end],
                after.lstrip(_SEPARATORS + "])】）"),
            )
            return [replace(cell, text=part) for part in parts if part]
    return [cell]


def _text_before(first: Element) -> str | None:
    """What stands on its line before a row that is no block."""
    previous, parent = first.getprevious(), first.getparent()
    if previous is None:
        return None if parent is None else parent.text
    return previous.tail if previous.tag == "br" else None


def _read(node: Element, path: str, href: str | None, lane: int | None, cells: list[Cell], depth: int) -> None:
    count = len(cells)
    if not len(node) or depth > _MAX_DEPTH or _is_date_in_parts(node) or _is_spelled_out(node):
        _add(cells, path, text_of(node), node, href, lane or 0)
    else:
        run = node.text or ""
        prose = len(run.strip()) + sum(len((child.tail or "").strip()) for child in node) > _PROSE
        for place, child in enumerate(node):
            if child.tag in _UNREAD or is_hidden(child):
                pass
            elif _runs_on(child, run, prose, href is not None) or (node.tag == "a" and _in_headline(child, path)):
                run += " " if child.tag == "br" else text_of(child) if len(child) else child.text or ""
            else:
                _add(cells, path, run, node, href, lane or 0)
                run = ""
                formats = child.tag in FORMATTING or (
                    child.tag == "span" and len(node) == 1 and node.tag in ("a", "td")
                )
                own = path if formats and not child.get("class") else f"{path}/{step_of(child)}"
                inner = lane if lane is not None else None if len(node) == 1 else place
                _read(child, own, href_of(child) or href if child.keys() else href, inner, cells, depth + 1)
            run += child.tail or ""
        _add(cells, path, run, node, href, lane or 0)
    if href and len(cells) == count and (node.tag == "a" or not depth):
        cells.append(Cell(path, "", node, href, lane or 0))


def _runs_on(child: Element, before: str, prose: bool, linked: bool) -> bool:
    """Whether a child is part of the text around it, such as a highlighted word, and no value of its own."""
    tag = child.tag
    if tag in BLOCKS:
        return prose and tag == "br"
    if tag == "img":
        return True
    if len(child) and next(child.iter("a", *BLOCKS), None) is not None:
        return prose and tag == "a"
    if prose and len(before.strip()) > 3:
        return True
    if tag == "a" or tag == "time":
        return False
    after = (child.tail or "").strip()
    plain = (tag in FORMATTING or tag == "span") and not child.get("class")
    emphasis = plain and linked and tag in ("em", "mark", "font")
    inside = bool(_ALNUM.search(before)) + bool(_ALNUM.search(after))
    if not (emphasis or (inside == 2 and linked) or (plain and inside and tag != "span") or _is_highlight(child)):
        return False
    return not is_date(text_of(child))


def _in_headline(child: Element, path: str) -> bool:
    """All that a link in a heading says is one title, if the link has words of its own."""
    headed = any(step[:2] in HEADINGS for step in path.split("/"))
    return headed and child.tag not in BLOCKS and bool((child.tail or "").strip()) and not is_date(text_of(child))


def _is_highlight(child: Element) -> bool:
    marks = f"{child.get('class', '')} {child.get('style', '')}".lower()
    return "highlight" in marks or "keyword" in marks or ("color" in marks and not child.get("class"))


def _is_spelled_out(node: Element) -> bool:
    """A link with each of its words in an element of its own."""
    return node.tag == "a" and len(node) > 3 and all(c.tag == "span" and " " not in (c.text or "").strip() for c in node)


def _is_date_in_parts(node: Element) -> bool:
    """A calendar leaf, whose day, month and year stand in elements of their own."""
    if not 2 <= len(node) <= 3 or any(len(child) or len(child.text or "") > 10 for child in node):
        return False
    text = squeeze(" ".join(map(str, node.itertext())))
    spans = find_dates(text) if 5 <= len(text) <= 20 else []
    return bool(spans) and spans[0].end - spans[0].start == len(text) and not any(c.tag == "a" for c in node)


def _add(cells: list[Cell], path: str, text: str, node: Element, href: str | None, lane: int) -> None:
    if text and _ALNUM.search(text):
        text = squeeze(text)
        cells.append(Cell(path, _uncut(text, node) if href or _CUT.search(text) else _trimmed(text), node, href, lane))


def _trimmed(text: str) -> str:
    """Without the signs that part it from its neighbours. A minus belongs to its number."""
    kept = text.strip(_SEPARATORS)
    return f"-{kept}" if kept[:1].isdigit() and f"-{kept}" in text else kept


def _uncut(text: str, node: Element) -> str:
    """The whole of a text that is cut short, where a tooltip has it."""
    stem = _CUT.sub("", text)
    for tip in _tooltips(node):
        whole = squeeze(tip)
        if len(whole) <= len(stem) or not whole.startswith(stem[:-1] if stem != text else stem):
            continue
        # Without dots, a longer tooltip is more often the text with remarks.
        if stem != text or (len(stem) >= 12 and not stem.isascii() and whole[len(stem)].isalnum() and "\n" not in tip):
            return whole
    return text


def _tooltips(node: Element) -> Iterator[str]:
    holder: Element | None = node
    for _ in range(3):
        if holder is None:
            return
        if tip := holder.get("title"):
            yield tip
        holder = holder.getparent()
    yield from (tip for inner in node.iterdescendants() if (tip := inner.get("title") or inner.get("alt")))


def _value_named_by(cell: Cell, near: list[Cell]) -> Cell | None:
    """The number or date beside a word such as "Views", in the same small box."""
    if not 1 < len(cell.text) < 13 or not cell.text.isalpha() or named_role(cell.text) not in (Role.COUNTER, Role.DATE):
        return None
    box = (cell.element, cell.element.getparent())
    values = [other for other in near if other.text[:1].isdigit() and not other.label and other.lane == cell.lane]
    return next((other for other in values if other.element in box or other.element.getparent() in box), None)


def _with_labels(cells: list[Cell]) -> list[Cell]:
    """A label that stands before its value becomes the value's `label`."""
    kept: list[Cell] = []
    label = None
    for place, cell in enumerate(cells):
        if (value := _value_named_by(cell, cells[max(place - 1, 0) : place + 2])) is not None:
            value.label = cell.text
        elif cell.text.endswith((":", "：")) and (match := _ONLY_LABEL.fullmatch(cell.text)):
            label = match[1]
        else:
            if label and cell.text:
                cell.label, label = label, None
            kept.append(cell)
    return kept
