"""The header row of a list, in a table or made to look like one."""

from collections.abc import Iterator

from webcrawl.dom.grid import cells_of, lay_out
from webcrawl.dom.markup import href_of
from webcrawl.dom.visible import text_of
from webcrawl.parsing import Element
from webcrawl.text.dates import is_date
from webcrawl.text.labels import ends_in_colon
from webcrawl.wrappers.roles import named_role

_MAX_NAME = 40


def header_of(rows: list[Element]) -> dict[int, str]:
    """The name of each track. The header may be the first of `rows`, or stand before it."""
    width = max((len(_tracks(row)) for row in rows[:3] + rows[-1:]), default=0)
    if width < 2:
        return {}
    if len(rows) > 1 and _heads(rows[0], rows[1:4]):
        return _joined(rows[0]) if rows[0].tag == "tr" else _names(rows[0])
    for element in _before(rows[0]):
        names = _names(element)
        if len(_tracks(element)) == width and _are_names(names) and (element.tag == "tr" or _has_known_name(names)):
            return _joined(element) if element.tag == "tr" else names
    return {}


def _heads(first: Element, others: list[Element]) -> bool:
    names = _names(first)
    if not _are_names(names) or all(len(_tracks(first)) != len(_tracks(row)) for row in others):
        return False
    if first.tag == "tr" and all(cell.tag == "th" for cell in cells_of(first)):
        return True
    if any(map(href_of, first.iter("a"))) and not _has_known_name(names):
        return False
    below = [_names(row) for row in others]
    numeric = (track for track in names if all(any(map(str.isdigit, row.get(track, ""))) for row in below))
    plain_above = any(not any(map(str.isdigit, names[track])) for track in numeric)
    linked = all(row.find(".//a") is not None for row in others)
    return (plain_above and (first.tag == "tr" or _has_known_name(names))) or (linked and first.find(".//a") is None)


def _are_names(names: dict[int, str]) -> bool:
    texts = set(names.values())
    worded = sum(not text[0].isdigit() for text in texts)
    return worded > max(1, len(texts) / 2) and all(
        len(t) <= _MAX_NAME and not is_date(t) and not ends_in_colon(t) for t in texts
    )


def _has_known_name(names: dict[int, str]) -> bool:
    return any(named_role(name) for name in names.values() if len(name.encode()) <= 18)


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
    for _ in range(4):
        if node is None:
            return
        for _, previous in zip(range(3), node.itersiblings(preceding=True), strict=False):
            yield from (
                reversed(previous.findall(".//tr")[-2:])
                if previous.tag != "tr" and first.tag in ("tr", "tbody")
                else [previous]
            )
        node = node.getparent()
