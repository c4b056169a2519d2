"""Word, RTF and Excel files, which anydoc parses on this machine."""

from html import escape

import anydoc

from webcrawl.documents.excel_dates import xls_with_known_dates, xlsx_with_known_dates
from webcrawl.documents.isolation import read_isolated
from webcrawl.documents.limits import MIB, Budget, LimitError
from webcrawl.documents.packages import LOCKED, check_package
from webcrawl.documents.sheets import SheetCell, sheet_html
from webcrawl.documents.writing import cell_html, page_html, table_html
from webcrawl.errors import PageError

_WITH_KNOWN_DATES = {"xls": xls_with_known_dates, "xlsx": xlsx_with_known_dates}
# Bytes, unpacked, up to which a file is read in this process. One of its own costs a tenth of a second.
_SMALL = {"xls": MIB // 8, "xlsx": MIB // 4, "doc": MIB // 2, "rtf": MIB, "docx": 2 * MIB}


def read_office(body: bytes, kind: str, budget: Budget) -> str:
    size = check_package(body, budget) if kind in ("docx", "xlsx") else len(body)
    if kind == "rtf" and _has_open_groups(body):
        raise PageError("it is cut off")
    return _read(body, kind, budget) if size <= _SMALL[kind] else read_isolated(_read, body, kind, budget)


def _read(body: bytes, kind: str, budget: Budget) -> str:
    if kind in _WITH_KNOWN_DATES:
        return _workbook(_parse(_WITH_KNOWN_DATES[kind](body), kind), budget)
    document = _parse(body, kind)
    blocks = [*document.blocks, *(block for note in document.notes for block in note.blocks)]
    return page_html(_blocks(blocks, budget))


def _parse(body: bytes, kind: str) -> anydoc.Document:
    try:
        return anydoc.to_document(body)
    except anydoc.EncryptedError as error:
        raise PageError(LOCKED) from error
    except anydoc.ResourceLimitError as error:
        raise LimitError(f"its reader ({error})") from error
    except anydoc.UnsupportedError as error:
        raise PageError(f"this kind of {kind} file is not read ({error})") from error


def _has_open_groups(rtf: bytes) -> bool:
    rtf = rtf.replace(b"\\\\", b"")
    return rtf.count(b"{") - rtf.count(b"\\{") > rtf.count(b"}") - rtf.count(b"\\}")


def _grid(table: anydoc.Table, budget: Budget) -> list[list[anydoc.CellSlot]]:
    grid = table.grid
    budget.add_cells(sum(map(len, grid)))
    return grid


def _workbook(document: anydoc.Document, budget: Budget) -> str:
    return page_html("".join(_sheet(block, budget) for block in document.blocks))


def _sheet(block: anydoc.Block, budget: Budget) -> str:
    """A workbook's blocks are its sheets' names and their grids."""
    if (table := block.table) is None:
        return f"<h2>{_inlines(block.content or [])}</h2>"
    cells = []
    for row, slots in enumerate(_grid(table, budget)):
        for column, slot in enumerate(slots):
            if (cell := slot.cell) and (text := _cell_text(cell)):
                budget.add_text(len(text))
                cells.append(SheetCell(row, column, text, cell.row_span, cell.col_span))
    return sheet_html(cells)


def _cell_text(cell: anydoc.Cell) -> str:
    text = ""
    for block in cell.blocks:
        for inline in block.content or ():
            text += inline.text or "".join([inner.text or " " for inner in inline.content or ()]) or " "
    return text.strip()


def _blocks(blocks: list[anydoc.Block], budget: Budget) -> str:
    return "".join([_block(block, budget) for block in blocks])


def _block(block: anydoc.Block, budget: Budget) -> str:
    kind = block.kind
    if kind in ("paragraph", "heading"):
        return _paragraph(block, "p" if kind == "paragraph" else f"h{block.level}")
    if table := block.table:
        return table_html(_row(slots, budget) for slots in _grid(table, budget))
    if listing := block.list:
        return "".join(_blocks(item.blocks, budget) for item in listing.items)
    return f"<p>{escape(block.text)}</p>" if block.text else _blocks(block.blocks or [], budget)


def _paragraph(block: anydoc.Block, tag: str) -> str:
    content = _inlines(block.content or [])
    return f"<{tag}>{content}</{tag}>" if content.strip() else ""


def _row(slots: list[anydoc.CellSlot], budget: Budget) -> list[str]:
    cells = filter(None, [slot.cell for slot in slots])
    return [cell_html(_blocks(cell.blocks, budget), cell.row_span, cell.col_span) for cell in cells]


def _inlines(inlines: list[anydoc.Inline]) -> str:
    return "".join(map(_inline, inlines)).replace("</b><b>", "")


def _styled(text: str, style: anydoc.Style | None) -> str:
    if style and style.strike:
        return ""  # a price that is struck out would run into the one that replaces it
    return f"<b>{text}</b>" if style and style.bold else text


def _inline(inline: anydoc.Inline) -> str:
    if text := inline.text:
        return _styled(escape(text), inline.style)
    if inline.kind == "checkbox":
        return "☑" if inline.checked else "□"
    content, target = _inlines(inline.content or []), inline.target
    if target and target.kind == "external":
        return f'<a href="{escape(target.value)}">{content}</a>'
    return "<br>" if inline.kind == "line_break" else content
