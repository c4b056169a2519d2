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

__all__ = ["OUTSIDE", "Cell", "cells_in", "row_cells", "split_date", "split_labels"]

_UNREAD = UNSHOWN | {"button", "select", "textarea", "input"}
_MAX_DEPTH = 40
_PROSE = 60  # characters around an element, from which it is part of a sentence
_MAX_SPLIT = 200  # characters of a cell that may hold several values
_MAX_WORD = 12  # characters of a label without a colon, or of a part of a price
_MAX_SIGN = 3  # characters of a currency, or of a mark between two values
_MIN_CUT = 12  # characters of a Chinese title that may have been cut without dots
_MAX_DATE_PARTS = 3
_MAX_DATE_PART = 10  # characters
_DATE_LENGTHS = range(5, 21)
OUTSIDE = -1  # the track of what stands beside a row's first element
_DOTS = ".…。"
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
    is_title: bool = False  # though it reads as a date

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
    if tracks is not None:
        _read_tracks(tracks, href_of(first), cells)
    else:
        _add(cells, "<", _text_before(first), first, None, OUTSIDE)
        _read(first, "", href_of(first), None, cells, 0)
    for node in nodes:
        if node is not first and node.tag not in _UNREAD:
            _read(node, f"+{step_of(node)}", href_of(node), OUTSIDE, cells, 1)
        if not (node.tag == "br" and node is nodes[-1]):
            _add(cells, ">", node.tail, node, None, OUTSIDE)
    return _with_labels(cells)


def _read_tracks(tracks: Sequence[Element | None], href: str | None, cells: list[Cell]) -> None:
    for track, node in enumerate(tracks):
        if node is not None and (track == 0 or node is not tracks[track - 1]):
            count = len(cells)
            _read(node, f"{track}", href_of(node) or href, track, cells, 1)
            if len(cells) == count and (picture := node.find("img")) is not None:  # a status may be an icon
                _add(cells, f"{track}", picture.get("alt"), node, None, track)


def split_labels(cell: Cell) -> list[Cell]:
    """A cell such as "Area: 12 ha  Use: homes" as a labelled cell for each pair, or else as it is."""
    parts = labelled_parts(cell.text) if len(cell.text) < _MAX_SPLIT and not cell.label else []
    if len(parts) < 2:
        return [cell]
    return [replace(cell, text=value, label=label) for label, part in parts if (value := part.strip(_SEPARATORS))]


def split_date(cell: Cell) -> list[Cell]:
    """A cell such as "Plot 7 for sale (2026-03-01)" as its date and the rest, or else as it is."""
    text = cell.text
    if len(text) >= _MAX_SPLIT or cell.label or not _DIGIT.search(text) or is_date(text):
        return [cell]
    for span in find_dates(text)[::-1]:
        before, after = text[: span.start], text[span.end :]
        if _stands_apart(before, after, linked=cell.href is not None):
            parts = (
                before.rstrip(_SEPARATORS + "[(【（"),
                text[span.start : span.end],
                after.lstrip(_SEPARATORS + "])】）"),
            )
            return [replace(cell, text=part) for part in parts if part]
    return [cell]


def _stands_apart(before: str, after: str, *, linked: bool) -> bool:
    """Whether a date between these is no part of a word, nor of the middle of a link's title."""
    in_title = linked and _ALNUM.search(before) and _ALNUM.search(after)
    return not (before[-1:].isalnum() or after[:1].isalnum() or in_title)


def _text_before(first: Element) -> str | None:
    """What stands on its line before a row that is no block."""
    if first.tag in BLOCKS:
        return None
    previous, parent = first.getprevious(), first.getparent()
    if previous is None:
        return None if parent is None else parent.text
    return previous.tail if previous.tag == "br" else None


def _read(node: Element, path: str, href: str | None, track: int | None, cells: list[Cell], depth: int) -> None:
    """`track` is None until an element with several children is reached, each of which is then a track."""
    count, own_track = len(cells), track or 0
    if not len(node):
        _add(cells, path, node.text, node, href, own_track)
    elif whole := text_of(node) if depth > _MAX_DEPTH else _one_value(node):
        _add(cells, path, whole, node, href, own_track)
    else:
        _read_children(node, path, href, track, cells, depth)
    if href and len(cells) == count and (not depth or node.tag == "a"):
        cells.append(Cell(path, "", node, href, own_track))


def _read_children(
    node: Element, path: str, href: str | None, track: int | None, cells: list[Cell], depth: int
) -> None:
    run, own_track, only = node.text or "", track or 0, len(node) == 1
    parts_tracks = track is None and not only
    for place, child in enumerate(node):
        if (text := _text_in_run(child, run, node, path, href)) is None:
            _add(cells, path, run, node, href, own_track)
            run, inner_track = "", place if parts_tracks else track
            _read(child, _path_to(child, node, path, only=only), _link_of(child, href), inner_track, cells, depth + 1)
        else:
            run += text
        run += child.tail or ""
    _add(cells, path, run, node, href, own_track)


def _path_to(child: Element, parent: Element, path: str, *, only: bool) -> str:
    """An element that only formats its text is no step."""
    tag = str(child.tag)
    if (classes := child.get("class")) is not None:
        return f"{path}/{step(tag, classes)}"
    formats = tag in FORMATTING or (only and tag == "span" and parent.tag in ("a", "td"))
    return path if formats else f"{path}/{tag}"


def _link_of(child: Element, outer: str | None) -> str | None:
    return outer if LINKING.isdisjoint(child.keys()) else href_of(child) or outer


def _text_in_run(child: Element, before: str, parent: Element, path: str, href: str | None) -> str | None:
    """What a child adds to the text around it; None if it is a value of its own."""
    tag = child.tag
    if tag in _UNREAD:
        return ""
    if tag in BLOCKS and tag != "br":
        return None
    before, after = before.strip(), (child.tail or "").strip()
    if not (tag == "img" or _is_prose(before, after) or _is_stressed(child, before, after, parent, path, href)):
        return None
    return " " if tag == "br" else _inline_text(child)


def _inline_text(node: Element) -> str:
    return text_of(node) if len(node) else node.text or ""


def _is_prose(before: str, after: str) -> bool:
    return len(before) > _MAX_SIGN and len(before) + len(after) > _PROSE


def _is_stressed(child: Element, before: str, after: str, parent: Element, path: str, href: str | None) -> bool:
    """Whether an inline child is a stressed or highlighted word of the text around it."""
    if child.tag in ("a", "time", "br") or not (href or before or after):
        return False
    sides = bool(_ALNUM.search(before)) + bool(_ALNUM.search(after))
    is_in_title = href and _is_in_title(child, sides, in_headline=bool(after) and _in_headline(parent, path))
    return bool(is_in_title or _is_marked_word(child, sides)) and _is_only_words(child)


def _is_in_title(child: Element, sides: int, *, in_headline: bool) -> bool:
    """`sides` counts those on which it has words beside it."""
    return sides == 2 or in_headline or (child.tag in ("em", "mark", "font") and not child.get("class"))


def _is_marked_word(child: Element, sides: int) -> bool:
    return (sides > 0 and child.tag in FORMATTING and not child.get("class")) or _is_highlight(child)


def _is_only_words(child: Element) -> bool:
    return next(child.iter("a", "div", "p"), None) is None and not is_date(text_of(child))


def _in_headline(node: Element, path: str) -> bool:
    """All that a link in a heading says is one title, if the link has words of its own."""
    return node.tag == "a" and bool(_HEADING.search(path))


def _is_highlight(child: Element) -> bool:
    marks = f"{child.get('class', '')} {child.get('style', '')}".lower()
    return "highlight" in marks or "keyword" in marks or ("color" in marks and not child.get("class"))


def _one_value(node: Element) -> str | None:
    """The text of a link with each word in an element of its own, or of a date that is set in parts."""
    if len(node) > _MAX_DATE_PARTS:
        return text_of(node) if node.tag == "a" and all(map(_is_one_word, node)) else None
    return _date_in_parts(node) if all(map(_may_be_date_part, node)) else None


def _is_one_word(node: Element) -> bool:
    return node.tag == "span" and " " not in (node.text or "").strip()


def _may_be_date_part(node: Element) -> bool:
    return 0 < len(node.text or "") <= _MAX_DATE_PART and not len(node) and node.tag != "a"


def _date_in_parts(node: Element) -> str | None:
    parts = [text for part in node.itertext() if (text := str(part).strip())]
    text = " ".join(parts)
    spans = find_dates(text) if len(parts) > 1 and len(text) in _DATE_LENGTHS else []
    return text if spans and spans[0].end - spans[0].start == len(text) else None


def _add(cells: list[Cell], path: str, text: str | None, node: Element, href: str | None, track: int) -> None:
    if text and _ALNUM.search(text):
        text = squeeze(text)
        cells.append(Cell(path, _uncut(text, node) if href or text[-1] in _DOTS else _trimmed(text), node, href, track))


def _trimmed(text: str) -> str:
    """Without the signs that part it from its neighbours. A minus belongs to its number."""
    kept = text.strip(_SEPARATORS).removeprefix(">> ").rstrip(" >")
    return f"-{kept}" if kept[:1].isdigit() and f"-{kept}" in text else kept


def _uncut(text: str, node: Element) -> str:
    """The whole of a text that is cut short, where a tooltip has it."""
    stem = _CUT.sub("", text) if text[-1] in _DOTS else text
    has_dots = stem != text
    if not has_dots and (len(text) < _MIN_CUT or text.isascii()):
        return text
    wholes = (_continued(stem, tip, has_dots=has_dots) for tip in _tooltips(node, inner=has_dots))
    return next(filter(None, wholes), text)


def _continued(stem: str, tip: str, *, has_dots: bool) -> str | None:
    # It may be a card of several lines, each with its label.
    whole = squeeze(tip[max(0, tip.find(stem[:8])) :].partition("\n")[0] if "\n" in tip.strip() else tip)
    if len(whole) <= len(stem) or not whole.startswith(stem[:-1] if has_dots else stem):
        return None
    # Without dots, a longer tooltip is more often the text with remarks.
    return whole if has_dots or (whole[len(stem)].isalnum() and "\n" not in tip) else None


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
    if not (0 < len(one) < _MAX_WORD and 0 < len(other) < _MAX_WORD) or before.track != cell.track:
        return False
    if _AMOUNT.fullmatch(other):
        return is_price(f"{one}1") and (other[0] == "." or _may_be_currency(one))
    spaced = other if other in "万元亿元" else f" {other}"
    return _may_be_currency(other) and bool(_AMOUNT.fullmatch(one)) and is_price(f"1{spaced}")


def _may_be_currency(text: str) -> bool:
    return len(text) <= _MAX_SIGN and not _DIGIT.search(text)


def _names_number(text: str) -> bool:
    return len(text) <= _MAX_WORD and text.isalpha() and named_role(text) in (Role.COUNTER, Role.DATE)


def _after_amount(text: str) -> str:
    return f" {text}" if text.isascii() and text.isalpha() else text


def _with_labels(cells: list[Cell]) -> list[Cell]:
    """A label that stands before its value becomes the value's `label`."""
    kept: list[Cell] = []
    label = None
    for place, cell in enumerate(cells):
        if (
            _names_number(cell.text)
            and (value := _value_named_by(cell, cells[max(place - 1, 0) : place + 2])) is not None
        ):
            value.label = cell.text
        elif kept and _ends_price(kept[-1], cell):
            kept[-1].text += _after_amount(cell.text)
        elif named := label_in(cell.text):
            label = named
        else:
            if label and cell.text:
                cell.label, label = label, None
            kept.append(cell)
    return kept
