"""The lines outside a PDF's ruled tables, as paragraphs, headings and tables without rulings."""

import re
from collections.abc import Iterator
from html import escape
from itertools import groupby, pairwise

from webcrawl.documents.pdf_lines import Line, Span, joint
from webcrawl.documents.writing import CHINESE, cell_html, has_values, table_html

_MIN_COLUMNS = 3  # two may be a label and its value, or a page in two columns
_MAX_CELL = 40  # characters
# Shares of a character's size
_HEADING = 1.15  # against the body's
_SAME_SIZE = 0.1
_MAX_LEADING = 2.4
_RAGGED = 1.5  # that a full line may end before the margin

_LABELLED = re.compile(r"[^\d\s:：，。,]{2,12}[:：]")
_NUMBERED = re.compile(r"[(（]?[\d一二三四五六七八九十]{1,3}(?:[、)）]|[.．](?!\d))")
_FIRST_WORD = re.compile(f"[^\\s{CHINESE}]*")
_NUMBER_END = re.compile(f"[{CHINESE}][\\d,.]*\\d[,.]?$")


def prose_html(lines: list[Line], body_size: float, margin: float) -> str:
    """`margin` is where a full line ends."""
    runs = [(is_row, list(run)) for is_row, run in groupby(lines, _is_row)]
    html = []
    for number, (is_row, run) in enumerate(runs):
        neighbours = [line for _, other in runs[number + 1 : number + 2] for line in other[:1]]
        table = _unruled_table(run, neighbours) if is_row else None
        html.append(table or "".join(_paragraph(group, body_size) for group in _paragraphs(run, margin)))
    return "".join(html)


def _is_row(line: Line) -> bool:
    spans = line.spans
    return len(spans) >= _MIN_COLUMNS and not any(len(s.text) > _MAX_CELL or _LABELLED.match(s.text) for s in spans)


def _unruled_table(lines: list[Line], following: list[Line]) -> str | None:
    """Only where it is beyond doubt: clear gaps run down between the columns, and no cell wraps."""
    columns = _columns([span for line in lines for span in line.spans])
    rows = [{_column_of(span, columns): span.text for span in line.spans} for line in lines]
    wraps = any(_is_wrapped_cell(line, lines[-1], columns) for line in following)
    if wraps or not _fill_columns(rows, lines, len(columns)):
        return None
    return table_html([cell_html(escape(row.get(number, ""))) for number in range(len(columns))] for row in rows)


def _fill_columns(rows: list[dict[int, str]], lines: list[Line], width: int) -> bool:
    is_aligned = all(len(row) == len(line.spans) for row, line in zip(rows, lines, strict=True))
    is_whole = len(rows[0]) == width and all(0 in row for row in rows)
    return is_aligned and is_whole and len(rows) > 1 and has_values(rows[-1].values())


def _columns(spans: list[Span]) -> list[Span]:
    columns: list[Span] = []
    for span in sorted(spans):
        if columns and span.left <= columns[-1].right:
            columns[-1] = columns[-1]._replace(right=max(span.right, columns[-1].right))
        else:
            columns.append(span)
    return columns


def _column_of(span: Span, columns: list[Span]) -> int:
    return sum(column.right < span.left for column in columns)


def _is_wrapped_cell(line: Line, above: Line, columns: list[Span]) -> bool:
    in_columns = all(any(c.left <= span.left and span.right <= c.right for c in columns) for span in line.spans)
    return in_columns and line.y - above.y < _MAX_LEADING * line.size and not _LABELLED.match(line.text)


def _paragraphs(lines: list[Line], margin: float) -> Iterator[list[Line]]:
    paragraph = lines[:1]
    for line, following in pairwise(lines):
        if not _wraps(line, following, margin):
            yield paragraph
            paragraph = []
        paragraph.append(following)
    yield paragraph


def _wraps(line: Line, following: Line, margin: float) -> bool:
    text = following.text
    word = _FIRST_WORD.match(text)
    word_width = (following.right - following.left) * (word.end() if word else 0) / len(text)
    signs = {
        "is_full": line.right + word_width + _RAGGED * line.size > margin,
        "same_size": abs(line.size - following.size) < _SAME_SIZE * line.size,
        "is_near": following.y - line.y < _MAX_LEADING * line.size,
        "starts_nothing": not (_NUMBERED.match(text) or (_LABELLED.match(text) and _LABELLED.match(line.text))),
        "not_indented": following.left < line.left + line.size or bool(_NUMBERED.match(line.text)),
        "no_columns": not _is_row(line),
    }
    return all(signs.values())


def _paragraph(lines: list[Line], body_size: float) -> str:
    text = lines[0].text
    for line, following in pairwise(lines):
        is_cut_number = not line.ends_in_space and _NUMBER_END.search(line.text) and following.text[0].isdigit()
        text += ("" if is_cut_number else joint(line, following, is_full=True)) + following.text
    tag = "h1" if lines[0].size > _HEADING * body_size else "p"
    return f"<{tag}>{escape(text)}</{tag}>"
