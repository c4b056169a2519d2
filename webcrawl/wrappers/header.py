"""The header row of a list, in a table or made to look like one."""

from collections.abc import Iterator
from itertools import islice

from webcrawl.dom.grid import cells_of, lay_out
from webcrawl.dom.markup import href_of
from webcrawl.dom.visible import text_of
from webcrawl.parsing import Element
from webcrawl.text.dates import is_date
from webcrawl.text.labels import ends_in_colon
from webcrawl.text.normalize import has_digit
from webcrawl.wrappers.roles import named_role

_MAX_NAME = 40
_MAX_KNOWN_NAME = 18  # bytes
_SAMPLE = 3  # rows
_LEVELS_UP = 4
_SIBLINGS_BACK = 3


def header_of(rows: list[Element]) -> dict[int, str]:
    """The name of each track. The header may be the first of `rows`, or stand before it."""
    width = max((len(_tracks(row)) for row in rows[:_SAMPLE] + rows[-1:]), default=0)
    if width < 2:
        return {}
    if len(rows) > 1 and _heads(rows[0], rows[1 : 1 + _SAMPLE]):
        return _header_names(rows[0])
    return next((_header_names(element) for element in _before(rows[0]) if _could_head(element, width)), {})


def _header_names(row: Element) -> dict[int, str]:
    return _joined(row) if row.tag == "tr" else _names(row)


def _could_head(element: Element, width: int) -> bool:
    if len(_tracks(element)) != width:
        return False
    names = _names(element)
    return _are_names(names) and (element.tag == "tr" or _has_known_name(names))


def _heads(first: Element, others: list[Element]) -> bool:
    names = _names(first)
    if not _are_names(names) or all(len(_tracks(first)) != len(_tracks(row)) for row in others):
        return False
    if _is_marked(first):
        return True
    is_known = _has_known_name(names)
    if any(map(href_of, first.iter("a"))) and not is_known:
        return False
    return ((first.tag == "tr" or is_known) and _has_word_over_numbers(names, others)) or _alone_lacks_link(
        first, others
    )


def _is_marked(row: Element) -> bool:
    return row.tag == "tr" and all(cell.tag == "th" for cell in cells_of(row))


def _has_word_over_numbers(names: dict[int, str], rows: list[Element]) -> bool:
    below = [_names(row) for row in rows]
    numeric = (track for track in names if all(has_digit(row.get(track, "")) for row in below))
    return any(not has_digit(names[track]) for track in numeric)


def _alone_lacks_link(first: Element, others: list[Element]) -> bool:
    return first.find(".//a") is None and all(row.find(".//a") is not None for row in others)


def _are_names(names: dict[int, str]) -> bool:
    texts = set(names.values())
    worded = sum(not text[0].isdigit() for text in texts)
    return worded > max(1, len(texts) / 2) and all(
        len(t) <= _MAX_NAME and not is_date(t) and not ends_in_colon(t) for t in texts
    )


def _has_known_name(names: dict[int, str]) -> bool:
    return any(named_role(name) for name in names.values() if len(name.encode()) <= _MAX_KNOWN_NAME)


def _tracks(row: Element) -> list[Element | None]:
    if row.tag == "tbody" and len(row):
        row = row[0]
    if row.tag == "tr":
        return lay_out([row])[0]
    while len(row) == 1:
        row = row[0]
    return list(row)


def _names(row: Element) -> dict[int, str]:
    return {track: text for track, cell in enumerate(_tracks(row)) if cell is not None and (text := text_of(cell))}


def _joined(row: Element) -> dict[int, str]:
    """The names of a header of one or two levels."""
    below = row.getnext()
    if below is None or not any(cell.get("rowspan") for cell in cells_of(row)):
        return _names(row)
    levels = zip(*lay_out([row, below]), strict=False)
    names = (" ".join(text_of(cell) for cell in dict.fromkeys(track) if cell is not None).strip() for track in levels)
    return {track: name for track, name in enumerate(names) if name}


def _before(first: Element) -> Iterator[Element]:
    """What stands just above the first row: its earlier siblings, and the ends of its containers' earlier siblings."""
    node: Element | None = first
    for _ in range(_LEVELS_UP):
        if node is None:
            return
        for previous in islice(node.itersiblings(preceding=True), _SIBLINGS_BACK):
            yield from (
                reversed(previous.findall(".//tr")[-2:])
                if previous.tag != "tr" and first.tag in ("tr", "tbody")
                else [previous]
            )
        node = node.getparent()
