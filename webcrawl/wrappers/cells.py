"""Cutting a row into cells: the runs of text that a template fills, each with its place in the row."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from webcrawl.dom.grid import lay_out
from webcrawl.dom.markup import FORMATTING, LINKING, href_of, step, step_of
from webcrawl.dom.visible import BLOCKS, UNSHOWN, text_of
from webcrawl.page import Page, view
from webcrawl.parsing import Element
from webcrawl.text.dates import find_dates, is_date
from webcrawl.text.labels import label_in, labelled_parts
from webcrawl.text.normalize import squeeze
from webcrawl.wrappers.listing import Role
from webcrawl.wrappers.roles import is_price, named_role

__all__ = ["Cell", "cells_in", "row_cells", "split_date", "split_labels"]

_UNREAD = UNSHOWN | {"button", "select", "textarea", "input"}
_MAX_DEPTH = 40
_PROSE = 60  # characters around an element, from which it is part of a sentence
_HEADING = re.compile(r"(?:^|[/+])h[1-6]")
_SEPARATORS = " |·•/,;，；、»›–—-\u200b\ufeff"
_CUT = re.compile(r"\s*(?:\.{2,}|…+|。{3})$")
_ALNUM = re.compile(r"[^\W_]|[$€£¥]")
_AMOUNT = re.compile(r"\.?\d[\d,.]*")
_DIGIT = re.compile(r"\d")


@dataclass(slots=True)
class Cell:
    """`track` is the table column or the child of the row that it stands in. A link without text is a cell too."""

    path: str
    text: str
    element: Element
    href: str | None = None
    track: int = 0
    label: str | None = None

    @property
    def in_heading(self) -> bool:
        return bool(_HEADING.search(self.path))


def row_cells(page: Page, nodes: Sequence[Element]) -> list[Cell]:
    """`cells_in`, with table rows laid out. Each row is read once, however many ask."""
    read, key = _read_so_far(page)[0], tuple(nodes)
    if key not in read:
        read[key] = cells_in(nodes, _tracks(page, nodes[0]))
    return read[key]


@view
def _read_so_far(page: Page) -> tuple[dict[tuple[Element, ...], list[Cell]], dict[Element, list[Element | None]]]:
    return {}, {}


def _tracks(page: Page, head: Element) -> list[Element | None] | None:
    if head.tag == "tbody" and len(head) == 1:
        head = head[0]
    tracks, parent = _read_so_far(page)[1], head.getparent()
    if head.tag != "tr" or parent is None:
        return None
    if head not in tracks:
        rows = parent.findall("tr")
        tracks.update(zip(rows, lay_out(rows), strict=True))
    return tracks[head]


def cells_in(nodes: Sequence[Element], tracks: Sequence[Element | None] | None = None) -> list[Cell]:
    """The cells of a row made of these siblings. `tracks` are the first one's table cells, by column."""
    first, cells = nodes[0], list[Cell]()
    href = href_of(first)
    if tracks is not None:
        for track, node in enumerate(tracks):
            if node is not None and (track == 0 or node is not tracks[track - 1]):
                count = len(cells)
                _read(node, f"{track}", href_of(node) or href, track, cells, 1)
                if len(cells) == count and (picture := node.find("img")) is not None:  # a status may be an icon
                    _add(cells, f"{track}", picture.get("alt", ""), node, None, track)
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
    parts = labelled_parts(cell.text) if len(cell.text) < 200 and not cell.label else []
    if len(parts) < 2:
        return [cell]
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


def _read(node: Element, path: str, href: str | None, track: int | None, cells: list[Cell], depth: int) -> None:
    count, children, run = len(cells), node[:], node.text or ""
    if children and (whole := text_of(node) if depth > _MAX_DEPTH else _one_value(node, children)):
        children, run = [], whole
    for place, child in enumerate(children):
        tag, keys = str(child.tag), child.keys()
        if tag in _UNREAD:
            pass
        elif (tag not in BLOCKS or tag == "br") and _runs_on(child, tag, run, node, path, href):
            run += " " if tag == "br" else text_of(child) if len(child) else child.text or ""
        else:
            if run and not run.isspace():
                _add(cells, path, run, node, href, track or 0)
            run, only = "", len(children) == 1
            formats = "class" not in keys and (
                tag in FORMATTING or (only and tag == "span" and node.tag in ("a", "td"))
            )
            own = path if formats else f"{path}/{step(tag, child.get('class')) if 'class' in keys else tag}"
            inner = href_of(child) or href if keys and not LINKING.isdisjoint(keys) else href
            _read(child, own, inner, place if track is None and not only else track, cells, depth + 1)
        run += child.tail or ""
    if run and not run.isspace():
        _add(cells, path, run, node, href, track or 0)
    if href and len(cells) == count and (not depth or node.tag == "a"):
        cells.append(Cell(path, "", node, href, track or 0))


def _runs_on(child: Element, tag: str, before: str, parent: Element, path: str, href: str | None) -> bool:
    """Whether an inline child is part of the text around it, such as a highlighted word, and no value of its own."""
    before, after = before.strip(), (child.tail or "").strip()
    if tag == "img" or (len(before) > 3 and len(before) + len(after) > _PROSE):
        return True
    if tag in ("a", "time", "br") or not (href or before or after):
        return False
    plain = (tag in FORMATTING or tag == "span") and not child.get("class")
    sides = bool(before and _ALNUM.search(before)) + bool(after and _ALNUM.search(after))
    in_title = href and (
        sides == 2 or (plain and tag in ("em", "mark", "font")) or (after and _in_headline(parent, path))
    )
    if not (in_title or (plain and sides and tag != "span") or _is_highlight(child)):
        return False
    return next(child.iter("a", "div", "p"), None) is None and not is_date(text_of(child))


def _in_headline(node: Element, path: str) -> bool:
    """All that a link in a heading says is one title, if the link has words of its own."""
    return node.tag == "a" and bool(_HEADING.search(path))


def _is_highlight(child: Element) -> bool:
    marks = f"{child.get('class', '')} {child.get('style', '')}".lower()
    return "highlight" in marks or "keyword" in marks or ("color" in marks and not child.get("class"))


def _one_value(node: Element, children: list[Element]) -> str | None:
    """The text of a link with each word in an element of its own, or of a date that is set in parts."""
    if len(children) > 3:
        return (
            text_of(node)
            if node.tag == "a" and all(c.tag == "span" and " " not in (c.text or "").strip() for c in children)
            else None
        )
    for child in children:
        if not 0 < len(child.text or "") <= 10 or len(child) or child.tag == "a":
            return None
    parts = [text for part in node.itertext() if (text := str(part).strip())]
    text = " ".join(parts)
    spans = find_dates(text) if len(parts) > 1 and 5 <= len(text) <= 20 else []
    return text if spans and spans[0].end - spans[0].start == len(text) else None


def _add(cells: list[Cell], path: str, text: str, node: Element, href: str | None, track: int) -> None:
    if text and _ALNUM.search(text):
        text = squeeze(text)
        cells.append(
            Cell(path, _uncut(text, node) if href or text[-1] in ".…。" else _trimmed(text), node, href, track)
        )


def _trimmed(text: str) -> str:
    """Without the signs that part it from its neighbours. A minus belongs to its number."""
    kept = text.strip(_SEPARATORS).removeprefix(">> ").rstrip(" >")
    return f"-{kept}" if kept[:1].isdigit() and f"-{kept}" in text else kept


def _uncut(text: str, node: Element) -> str:
    """The whole of a text that is cut short, where a tooltip has it."""
    stem = _CUT.sub("", text) if text[-1] in ".…。" else text
    if stem == text and (len(text) < 12 or text.isascii()):
        return text
    for tip in _tooltips(node, inner=stem != text):
        # It may be a card of several lines, each with its label.
        whole = squeeze(tip[max(0, tip.find(stem[:8])) :].partition("\n")[0] if "\n" in tip.strip() else tip)
        if len(whole) <= len(stem) or not whole.startswith(stem[:-1] if stem != text else stem):
            continue
        # Without dots, a longer tooltip is more often the text with remarks.
        if stem != text or (whole[len(stem)].isalnum() and "\n" not in tip):
            return whole
    return text


def _tooltips(node: Element, *, inner: bool) -> Iterator[str]:
    holder: Element | None = node
    for _ in range(3):
        if holder is None:
            return
        if tip := holder.get("title"):
            yield tip
        holder = holder.getparent()
    yield from (tip for part in node.iterdescendants() if inner and (tip := part.get("title") or part.get("alt")))


def _value_named_by(cell: Cell, near: list[Cell]) -> Cell | None:
    """The number or date beside a word such as "Views", in the same small box."""
    box = (cell.element, cell.element.getparent())
    values = [other for other in near if other.text[:1].isdigit() and not other.label and other.track == cell.track]
    return next((other for other in values if other.element in box or other.element.getparent() in box), None)


def _ends_price(before: Cell, cell: Cell) -> bool:
    """A price may have its currency, its number and its cents in elements of their own."""
    one, other = before.text, cell.text
    if not (one and other) or before.track != cell.track:
        return False
    if _AMOUNT.fullmatch(other):
        return is_price(f"{one}1") and (other[0] == "." or (len(one) < 4 and not _DIGIT.search(one)))
    return (
        len(other) < 4
        and not _DIGIT.search(other)
        and bool(_AMOUNT.fullmatch(one))
        and is_price(f"1{other}" if other in "万元亿元" else f"1 {other}")
    )


def _with_labels(cells: list[Cell]) -> list[Cell]:
    """A label that stands before its value becomes the value's `label`."""
    kept: list[Cell] = []
    label = None
    for place, cell in enumerate(cells):
        names = len(cell.text) < 13 and cell.text.isalpha() and named_role(cell.text) in (Role.COUNTER, Role.DATE)
        if names and (value := _value_named_by(cell, cells[max(place - 1, 0) : place + 2])) is not None:
            value.label = cell.text
        elif kept and len(cell.text) < 12 and len(kept[-1].text) < 12 and _ends_price(kept[-1], cell):
            kept[-1].text += f" {cell.text}" if cell.text.isascii() and cell.text.isalpha() else cell.text
        elif named := label_in(cell.text):
            label = named
        else:
            if label and cell.text:
                cell.label, label = label, None
            kept.append(cell)
    return kept
