"""`webcrawl tables`: the data tables of pages, or the part of them in which a keyword stands."""

import argparse
import csv
import io
import sys
import unicodedata
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from typing import Any

from webcrawl.command.inputs import Inputs
from webcrawl.command.output import plan_output
from webcrawl.dom.frames import with_inline_frames
from webcrawl.errors import Exit, InputError, PageError
from webcrawl.feeds.appending import AppendFile
from webcrawl.feeds.formats import LineFeed, as_text
from webcrawl.fetch import Fetch
from webcrawl.inputs.saved import Saved, Unreadable
from webcrawl.items import TableItem, digest, timestamp, to_line
from webcrawl.jsonlists import as_notice
from webcrawl.page import Page
from webcrawl.tables import Table, find_tables, query_tables
from webcrawl.tables.names import names_of
from webcrawl.urls import without_tokens

_MAX_WIDTH = 40  # of a column on a terminal


def run(options: argparse.Namespace) -> Exit:
    if (options.take and options.find is None) or (options.find is not None and not options.find.strip()):
        raise InputError("say which keyword to look for, as in --find 面积 --take column")
    inputs = Inputs(options.inputs, options.url)
    plan = plan_output(options, inputs.files)
    failures: list[str] = []
    found = 0
    with closing(
        AppendFile(plan.path, overwrite=plan.overwrite)
        if plan.format == "csv"
        else LineFeed(plan.path, overwrite=plan.overwrite).file
    ) as file:
        for found, (saved, table) in enumerate(_tables(inputs, options, failures), 1):  # noqa: B007
            if plan.format == "csv":  # Excel needs the mark to read UTF-8
                file.write((("\r\n" if file.size else "\ufeff") + _as_csv(table)).encode("utf-8", "replace"))
            elif plan.uri == "-" and sys.stdout.isatty():
                print(_for_terminal(saved.page, table))
            else:
                file.write(_as_line(saved, table))
    for failure in failures:
        print(f"webcrawl: not read: {failure}", file=sys.stderr)
    if not found:
        print(
            f"webcrawl: no table has '{options.find}'" if options.find else "webcrawl: no data table", file=sys.stderr
        )
    return Exit.ATTENTION if failures else Exit.OK


def _tables(inputs: Inputs, options: argparse.Namespace, failures: list[str]) -> Iterator[tuple[Saved, Table]]:
    for saved in _with_parts(inputs):
        if isinstance(saved, Unreadable):
            failures.append(f"{saved.what}: {saved.reason}")
            continue
        page, errors = saved.page, list[PageError]()
        try:
            tables = (
                query_tables(page, options.find, options.take or "row", errors.append)
                if options.find
                else find_tables(page, errors.append)
            )
            yield from ((saved, table) for table in tables)
        except PageError as error:
            errors.append(error)
        failures += (f"{page.url}: {error}" for error in errors)


def _with_parts(inputs: Inputs) -> Iterator[Saved | Unreadable]:
    """Also what an archive holds, and what of a document could not be read."""
    for saved in inputs:
        if isinstance(saved, Unreadable):
            yield saved
            continue
        page = saved.page
        yield from (Unreadable(page.url, problem) for problem in page.problems)
        yield replace(saved, page=with_inline_frames(as_notice(page)))
        key = saved.key or (page.request or Fetch(page.url)).key
        yield from (replace(saved, page=part, key=f"{key}#{part.url.partition('#')[2]}") for part in page.parts)


def _as_line(saved: Saved, table: Table) -> bytes:
    """A table, or a part of it, has the id that `extract` gives the whole."""
    page = saved.page
    whole = find_tables(page, lambda error: None)
    names = {one.element: name for one, name in zip(whole, names_of(whole), strict=True)}
    name = names.get(table.element) or f"layout {table.index}"
    own = digest(without_tokens(saved.home), "table", saved.key or (page.request or Fetch(page.url)).key, name)
    fields: dict[str, Any] = table.fields()
    return to_line(vars(TableItem(id=own, url=page.url, fetched=timestamp(page.fetched), **fields)))


def _lines(table: Table) -> list[list[str]]:
    """The header and the rows; the sections, if any, are a first column."""
    lines = [table.header, *table.rows]
    if any(table.sections):
        lines = [line and [name or "", *line] for line, name in zip(lines, ["section", *table.sections], strict=True)]
    return [line for line in lines if line]


def _as_csv(table: Table) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(as_text, line) for line in _lines(table))
    return text.getvalue()


def _for_terminal(page: Page, table: Table) -> str:
    lines = [[_wrapped(text) for text in line] for line in _lines(table)]
    widths = [max(_width(part) for cell in column for part in cell) for column in zip(*lines, strict=True)]
    shown = ["".join(_wrapped(f"{page.url}, table {table.index}: {table.caption or ''}".rstrip(": ")))]
    for number, line in enumerate(lines):
        for level in range(max(map(len, line))):
            parts = ("".join(cell[level : level + 1]) for cell in line)
            shown.append(
                " │ ".join(part + " " * (w - _width(part)) for part, w in zip(parts, widths, strict=True)).rstrip()
            )
        if table.header and not number:
            shown.append("─┼─".join("─" * width for width in widths))
    return "\n".join([*shown, *("".join(_wrapped(note)) for note in table.notes), ""])


def _wrapped(text: str) -> list[str]:
    """In lines that fit a column, and without the control characters that a terminal would obey."""
    parts = [""]
    for sign in filter(str.isprintable, text):
        if _width(parts[-1] + sign) > _MAX_WIDTH:
            parts.append("")
        parts[-1] += sign
    return parts


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(sign) in "WF" else not unicodedata.combining(sign) for sign in text)
