"""`webcrawl export`: feeds as a spreadsheet."""

import argparse
import sys

from webcrawl.command.output import replacing
from webcrawl.errors import Exit, InputError
from webcrawl.feeds.reading import FeedReader
from webcrawl.reports.sheets import sheets_of
from webcrawl.reports.workbook import write_csv, write_xlsx


def run(options: argparse.Namespace) -> Exit:
    path, feeds = options.output, FeedReader(options.feeds)
    with replacing(path, (".xlsx", ".csv"), feeds.paths) as draft:
        if not (sheets := sheets_of(feeds.latest())):
            raise InputError("the feeds have no items")
        if path.suffix.lower() == ".xlsx":
            write_xlsx(draft, sheets)
        else:
            write_csv(draft, sheets[0])
    written = sheets if path.suffix.lower() == ".xlsx" else sheets[:1]
    rest = f"; a CSV file holds one sheet, so name an .xlsx file for {', '.join(s.name for s in sheets[1:])} too"
    counts = ", ".join(f"{len(sheet.rows):,} {sheet.name}" for sheet in written)
    print(f"webcrawl: {path}: rows: {counts}{rest * (len(written) < len(sheets))}", file=sys.stderr)
    return Exit.ATTENTION if feeds.bad_lines else Exit.OK
