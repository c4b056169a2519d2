"""Word, RTF and Excel files, which anydoc parses on this machine."""

from html import escape
from io import BytesIO
from zipfile import ZipFile

import anydoc

from webcrawl.documents import limits
from webcrawl.documents.excel_dates import xls_with_known_dates, xlsx_with_known_dates
from webcrawl.documents.limits import MIB, Budget, LimitError
from webcrawl.documents.sheets import SheetCell, sheet_html
from webcrawl.documents.writing import cell_html, page_html, table_html
from webcrawl.errors import PageError

_WORKBOOKS = ("xls", "xlsx", "xlsb", "ods")
_ZIPPED = ("docx", "odt", "xlsx", "xlsb", "ods")


def read_office(body: bytes, kind: str, budget: Budget) -> str:
    if kind in _ZIPPED:
        _check_unpacked(body, budget)
    if kind == "xlsx":
        body = xlsx_with_known_dates(body)
    elif kind == "xls":
        body = xls_with_known_dates(body)
    try:
        document = anydoc.to_document(body)
    except anydoc.EncryptedError as error:
        raise PageError("it is locked with a password") from error
    except anydoc.ResourceLimitError as error:
        raise LimitError(f"its reader ({error})") from error
    except anydoc.UnsupportedError as error:
        raise PageError(f"this kind of {kind} file is not read ({error})") from error
    if kind in _WORKBOOKS:
        return page_html("".join(_sheet(block, budget) for block in document.blocks))
    blocks = [*document.blocks, *(block for note in document.notes for block in note.blocks)]
    return page_html(_blocks(blocks, budget))


def _check_unpacked(body: bytes, budget: Budget) -> None:
    members = ZipFile(BytesIO(body)).infolist()
    if sum(member.file_size for member in members if member.filename.endswith(".xml")) > limits.MAX_XML:
        raise LimitError(f"{limits.MAX_XML // MIB} MiB of text and tables, unpacked")
    budget.unpack(sum(member.file_size for member in members))


def _grid(table: anydoc.Table, budget: Budget) -> list[list[anydoc.CellSlot]]:
    grid = table.grid
    budget.add_cells(sum(map(len, grid)))
    return grid


def _sheet(block: anydoc.Block, budget: Budget) -> str:
    """A workbook's blocks are its sheets' names and their grids."""
    if (table := block.table) is None:
        return f"<h2>{_inlines(block.content or [])}</h2>"
    return sheet_html(
        SheetCell(row, column, text, cell.row_span, cell.col_span)
        for row, slots in enumerate(_grid(table, budget))
        for column, slot in enumerate(slots)
        if (cell := slot.cell) and (text := " ".join([_text(inner.content or []) for inner in cell.blocks]).strip())
    )


def _text(inlines: list[anydoc.Inline]) -> str:
    return "".join([inline.text or _text(inline.content or []) or " " for inline in inlines])


def _blocks(blocks: list[anydoc.Block], budget: Budget) -> str:
    return "".join([_block(block, budget) for block in blocks])


def _block(block: anydoc.Block, budget: Budget) -> str:
    kind = block.kind
    if kind in ("paragraph", "heading"):
        tag = "p" if kind == "paragraph" else f"h{block.level}"
        content = _inlines(block.content or [])
        return f"<{tag}>{content}</{tag}>" if content.strip() else ""
    if table := block.table:
        return table_html(_row(slots, budget) for slots in _grid(table, budget))
    if listing := block.list:
        return "".join(_blocks(item.blocks, budget) for item in listing.items)
    return f"<p>{escape(block.text)}</p>" if block.text else _blocks(block.blocks or [], budget)


def _row(slots: list[anydoc.CellSlot], budget: Budget) -> list[str]:
    cells = filter(None, [slot.cell for slot in slots])
    return [cell_html(_blocks(cell.blocks, budget), cell.row_span, cell.col_span) for cell in cells]


def _inlines(inlines: list[anydoc.Inline]) -> str:
    return "".join(map(_inline, inlines)).replace("</b><b>", "").replace("</del><del>", "")


def _inline(inline: anydoc.Inline) -> str:
    if text := inline.text:
        style, text = inline.style, escape(text)
        if style and style.strike:
            return f"<del>{text}</del>"
        return f"<b>{text}</b>" if style and style.bold else text
    if inline.kind == "checkbox":
        return "☑" if inline.checked else "□"
    content, target = _inlines(inline.content or []), inline.target
    if target and target.kind == "external":
        return f'<a href="{escape(target.value)}">{content}</a>'
    return "<br>" if inline.kind == "line_break" else content
