"""Which of a table's first rows are its header, and the names that they give."""

import re
from itertools import groupby

from webcrawl.tables.cells import Cell, Line

LEVELS = " / "

_MAX_LEVELS = 5
_MAX_NAME = 80
_VALUE = re.compile(r"[^\w]{0,3}\d[\d\s.,:/–-]*\S{0,4}")
_YEAR = re.compile(r"(?:19|20)\d\d年?")
_LETTER_SPACED = re.compile(r"(?:[\u4e00-\u9fff] )+[\u4e00-\u9fff](?![\u4e00-\u9fff])")


def is_value(text: str) -> bool:
    """A number, a date or an amount, as against a name."""
    return bool(_VALUE.fullmatch(text))


def name_of(text: str) -> str:
    """A header's or label's text without its colon, and without the spaces that stretch 面 积 across its cell."""
    spaced = _LETTER_SPACED.match(text)
    return (spaced[0].replace(" ", "") + text[spaced.end() :] if spaced else text).rstrip(" :：")


def is_banner(line: Line) -> bool:
    """A row of one cell across the table: a title, a section's heading or a note."""
    filled = line.filled
    if len(filled) != 1 or len(line.cells) < 2:
        return False
    only = filled[0]
    alone = all(cell is only or cell.element is None for cell in line.cells)
    return (alone and (only is line.cells[1] or only.is_th)) or line.cells.count(only) > max(2, 0.8 * len(line.cells))


def marked_depth(lines: list[Line]) -> int:
    """How many rows the markup calls a header."""
    depth = 0
    for line in lines[: min(_MAX_LEVELS, len(lines) - 1)]:
        marked = line.in_head if lines[0].in_head else _is_marked(line, lines[-1])
        if (
            not marked
            or (depth and is_banner(line))
            or (depth and not line.in_head and not _refines(lines[depth - 1], line))
        ):
            break
        depth += 1
    return _with_subheaders(lines, depth)


def guessed_depth(lines: list[Line]) -> int:
    """How many rows of `td` are a header all the same."""
    if len(lines) < 2:
        return 0
    first, texts = lines[0], [cell.text for cell in lines[0].cells]
    body = [line for line in lines[1:12] if not is_banner(line) and [cell.text for cell in line.cells] != texts]
    names = first.filled
    if not body or len(names) < min(2, len(first.cells)) or any(len(cell.text) > _MAX_NAME for cell in names):
        return 0
    if _with_subheaders(lines, 1) > 1 and not any(is_value(cell.text) for cell in names):
        return _with_subheaders(lines, 1)
    if _looks_apart(first, body) or (len(names) >= len(first.distinct) - 1 and _reads_apart(first, body)):
        return _with_subheaders(lines, 1)
    return 0


def names_of(lines: list[Line]) -> list[str]:
    columns = zip(*(line.cells for line in lines), strict=True)
    levels = (groupby(name_of(cell.text) for cell in column if cell.text) for column in columns)
    return [LEVELS.join(name for name, _ in names) for names in levels]


def _is_marked(line: Line, last: Line) -> bool:
    filled = line.filled
    share = sum(cell.is_th for cell in filled) / len(filled)
    return share == 1 or (share > 0.5 and share > sum(cell.is_th for cell in last.filled) / len(last.filled) + 0.2)


def _refines(above: Line, line: Line) -> bool:
    """A further row of `th` is a level of the header unless it is a row of data set in bold."""
    if len(above.distinct) < len(above.cells) or any(cell in above.cells for cell in line.cells):
        return True
    first, *others = (is_value(cell.text) and not _YEAR.fullmatch(cell.text) for cell in line.filled)
    return first or not any(others)


def _with_subheaders(lines: list[Line], depth: int) -> int:
    """Take in the rows that only divide the wide cells above them."""
    while 0 < depth < min(_MAX_LEVELS, len(lines) - 1):
        above, line = lines[depth - 1].cells, lines[depth].cells
        own = [(cell, over) for cell, over in zip(line, above, strict=True) if cell is not over and cell.text]
        divides = len(own) > 1 and all(above.count(over) > line.count(cell) for cell, over in own)
        beside = any(cell is over or not cell.text for cell, over in zip(line, above, strict=True))
        worded = not any(is_value(cell.text) and not _YEAR.fullmatch(cell.text) for cell, _ in own)
        if not (divides and worded and (beside or all(cell.stands_out for cell, _ in own))):
            break
        depth += 1
    return depth


def _looks_apart(first: Line, body: list[Line]) -> bool:
    if all(cell.stands_out for cell in first.filled):
        return not all(cell.stands_out for line in body for cell in line.filled)
    return len(body) > 1 and _look(first) not in map(_look, body) and not any(is_value(c.text) for c in first.filled)


def _look(line: Line) -> list[str | None]:
    nodes = (line.element, line.filled[-1].element)
    return [node.get(name) for node in nodes if node is not None for name in ("class", "bgcolor")]


def _reads_apart(first: Line, body: list[Line]) -> bool:
    """Names stand over values; or, where all is words, nothing speaks against them."""
    texts = [cell.text for cell in first.filled]
    years = sum(bool(_YEAR.fullmatch(text)) for text in texts)
    if len(set(texts)) < len(texts) - 1 or sum(map(is_value, texts)) > (years if years > 1 else 0):
        return False
    columns = [(cell, [line.cells[n] for line in body]) for n, cell in enumerate(first.cells) if cell.text]
    if any(cell.text in (other.text for other in below if other is not cell) for cell, below in columns):
        return False
    if any(_has_link(cell) and all(map(_has_link, below)) for cell, below in columns):
        return False
    numeric = [cell for cell, below in columns if all(_has_digit(other) for other in below if other.text)]
    return years > 1 or (any(not _has_digit(cell) for cell in numeric) if numeric else max(map(len, texts)) < 30)


def _has_digit(cell: Cell) -> bool:
    return any(map(str.isdigit, cell.text))


def _has_link(cell: Cell) -> bool:
    return cell.element is not None and cell.element.find(".//a[@href]") is not None
