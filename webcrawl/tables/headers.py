"""Which of a table's first rows are its header, and the names that they give."""

import re
from collections.abc import Sequence
from itertools import groupby

from webcrawl.tables.cells import Cell, Line
from webcrawl.text.normalize import has_digit

LEVELS = " / "

_MAX_LEVELS = 5
_MAX_NAME = 80
_MAX_PLAIN_NAME = 29  # characters, where nothing but their brevity speaks for names
_SAMPLE = 11  # rows under the first
_BANNER_SHARE = 0.8  # of the columns
_MIN_TH_SHARE = 0.5
_MIN_TH_LEAD = 0.2  # over the share of `th` in the last row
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
    return (alone and (only is line.cells[1] or only.is_th)) or line.cells.count(only) > max(
        2, _BANNER_SHARE * len(line.cells)
    )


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
    body = _body_sample(lines)
    if not body or not _could_be_header(lines[0]):
        return 0
    first, depth = lines[0], _with_subheaders(lines, 1)
    has_subheaders = depth > 1 and not _has_value(first)
    names_columns = len(first.filled) >= len(first.distinct) - 1
    return (
        depth
        if has_subheaders or _differs_in_style(first, body) or (names_columns and _differs_in_content(first, body))
        else 0
    )


def _body_sample(lines: list[Line]) -> list[Line]:
    """The rows under the first, less banners and its repeats."""
    texts = [cell.text for line in lines[:1] for cell in line.cells]
    return [line for line in lines[1 : 1 + _SAMPLE] if not is_banner(line) and [c.text for c in line.cells] != texts]


def _could_be_header(line: Line) -> bool:
    names = line.filled
    return len(names) >= min(2, len(line.cells)) and all(len(cell.text) <= _MAX_NAME for cell in names)


def _has_value(line: Line) -> bool:
    return any(is_value(cell.text) for cell in line.filled)


def _is_datum(cell: Cell) -> bool:
    """A value other than a year, which may name a column."""
    return is_value(cell.text) and not _YEAR.fullmatch(cell.text)


def names_of(lines: list[Line]) -> list[str]:
    columns = zip(*(line.cells for line in lines), strict=True)
    levels = (groupby(name_of(cell.text) for cell in column if cell.text) for column in columns)
    return [LEVELS.join(name for name, _ in names) for names in levels]


def _is_marked(line: Line, last: Line) -> bool:
    filled = line.filled
    share = sum(cell.is_th for cell in filled) / len(filled)
    return share == 1 or (
        share > _MIN_TH_SHARE and share > sum(cell.is_th for cell in last.filled) / len(last.filled) + _MIN_TH_LEAD
    )


def _refines(above: Line, line: Line) -> bool:
    """A further row of `th` is a level of the header unless it is a row of data set in bold."""
    if len(above.distinct) < len(above.cells) or any(cell in above.cells for cell in line.cells):
        return True
    first, *others = map(_is_datum, line.filled)
    return first or not any(others)


def _with_subheaders(lines: list[Line], depth: int) -> int:
    """Take in the rows that only divide the wide cells above them."""
    while 0 < depth < min(_MAX_LEVELS, len(lines) - 1) and _is_subheader(lines[depth].cells, lines[depth - 1].cells):
        depth += 1
    return depth


def _is_subheader(line: Sequence[Cell], above: Sequence[Cell]) -> bool:
    own = [(cell, over) for cell, over in zip(line, above, strict=True) if cell is not over and cell.text]
    divides = len(own) > 1 and all(above.count(over) > line.count(cell) for cell, over in own)
    return divides and _are_subheadings([cell for cell, _ in own], fill_row=len(own) == len(line))


def _are_subheadings(cells: list[Cell], *, fill_row: bool) -> bool:
    """Words that fill their row could be data, unless they stand out."""
    return not any(map(_is_datum, cells)) and (not fill_row or all(cell.stands_out for cell in cells))


def _differs_in_style(first: Line, body: list[Line]) -> bool:
    if all(cell.stands_out for cell in first.filled):
        return not all(cell.stands_out for line in body for cell in line.filled)
    return len(body) > 1 and _style(first) not in map(_style, body) and not _has_value(first)


def _style(line: Line) -> list[str | None]:
    nodes = (line.element, line.filled[-1].element)
    return [node.get(name) for node in nodes if node is not None for name in ("class", "bgcolor")]


def _differs_in_content(first: Line, body: list[Line]) -> bool:
    """Names stand over values; or, where all is words, nothing speaks against them."""
    texts = [cell.text for cell in first.filled]
    years = sum(bool(_YEAR.fullmatch(text)) for text in texts)
    has_repeats = len(set(texts)) < len(texts) - 1
    if has_repeats or sum(map(is_value, texts)) > (years if years > 1 else 0):
        return False
    columns = _columns(first, body)
    if any(_is_like_its_column(cell, below) for cell, below in columns):
        return False
    return years > 1 or _name_their_columns(columns)


def _columns(first: Line, body: list[Line]) -> list[tuple[Cell, list[Cell]]]:
    return [(cell, [line.cells[n] for line in body]) for n, cell in enumerate(first.cells) if cell.text]


def _is_like_its_column(cell: Cell, below: list[Cell]) -> bool:
    recurs = any(other is not cell and other.text == cell.text for other in below)
    return recurs or (_has_link(cell) and all(map(_has_link, below)))


def _name_their_columns(columns: list[tuple[Cell, list[Cell]]]) -> bool:
    """A word stands over numbers; or no column has numbers, and all the first cells are short."""
    over_numbers = [cell for cell, below in columns if all(_has_digit(other) for other in below if other.text)]
    if over_numbers:
        return not all(map(_has_digit, over_numbers))
    return all(len(cell.text) <= _MAX_PLAIN_NAME for cell, _ in columns)


def _has_digit(cell: Cell) -> bool:
    return has_digit(cell.text)


def _has_link(cell: Cell) -> bool:
    return cell.element is not None and cell.element.find(".//a[@href]") is not None
