"""Each method on HTML strings, in a line. The results are a feed's items, as dicts."""

import json
import re
import warnings
from collections.abc import Iterable, Mapping
from contextlib import closing
from typing import Any

from webcrawl.errors import PageError
from webcrawl.inputs.arguments import FOR_SAVED_PAGES, Arguments
from webcrawl.inputs.saved import Saved
from webcrawl.inputs.starts import read_start_url
from webcrawl.page import Kind, Page
from webcrawl.run.extraction import Extraction

__all__ = ["article", "expand", "extract", "fill", "posts", "records", "tables", "threads"]

Pages = str | Iterable[str] | Mapping[str, str]  # one page; several of one site; or each under its URL
Items = list[dict[str, Any]]

_SITE = "http://localhost/"


def extract(pages: Pages, url: str = _SITE, kind: str | None = None, **arguments: object) -> Items:
    """As `webcrawl extract`, with its options as arguments. Without `kind`, each page's is detected."""
    typed = {
        name: ",".join(value) if isinstance(value, list | tuple | set) else value for name, value in arguments.items()
    }
    return _run(pages, url, kind, Arguments.read(typed, FOR_SAVED_PAGES))


def records(pages: Pages, url: str = _SITE, **arguments: object) -> Items:
    return extract(pages, url, Kind.LIST, types="record", **arguments)


def tables(pages: Pages, url: str = _SITE) -> Items:
    return extract(pages, url, Kind.DETAIL, types="table")


def threads(pages: Pages, url: str = _SITE) -> Items:
    return extract(pages, url, Kind.BOARD, types="thread")


def posts(pages: Pages, url: str = _SITE) -> Items:
    return extract(pages, url, Kind.THREAD, types="post")


def article(html: str, url: str = _SITE) -> dict[str, Any]:
    return extract(html, url, Kind.ARTICLE, types="article")[0]


def expand(pages: Pages, seeds: Iterable[str]) -> Items:
    """The members of the seeds' set, and the runners-up."""
    seeds = [seeds] if isinstance(seeds, str) else list(seeds)
    return _run(pages, _SITE, None, Arguments(types=frozenset({"entity"}), expand={",".join(seeds): seeds}))


def fill(pages: Pages, header: Iterable[str], known: Iterable[Iterable[object]] = (), rules: str = "") -> Items:
    """`header` and `known` are the columns and the rows of the table that is to be filled."""
    from webcrawl.filling import Known

    if isinstance(header, str) or isinstance(known, str):
        raise TypeError(
            "give header as a list of names, and known as a list of rows; for a file, use extract(known=FILE)"
        )
    table = Known.of(list(header), [["" if cell is None else str(cell) for cell in row] for row in known])
    return _run(pages, _SITE, None, Arguments(types=frozenset({"filled"}), known=table, rules=rules))


def _run(pages: Pages, url: str, kind: str | None, arguments: Arguments) -> Items:
    """A page that cannot be read raises PageError. What the command would remark is a warning."""
    if isinstance(pages, bytes) or (isinstance(pages, str) and re.fullmatch(r"https?://\S+", pages)):
        raise TypeError("give a page's HTML as text, and not its bytes or its URL")
    url = read_start_url(url)
    several = [pages] if isinstance(pages, str) else pages
    named = several.items() if isinstance(several, Mapping) else ((url, html) for html in several)
    lines: list[bytes] = []
    with closing(Extraction(arguments, Kind(kind) if kind else None)) as extraction:
        for place, (address, html) in enumerate(named):
            result = extraction.add(
                Saved(Page(html, read_start_url(address)), key=f"{address} {place}" * (place > 0 and address == url))
            )
            if result.failures:
                raise PageError(result.failures[0])
            lines += result.lines
        lines += extraction.finish()
    for remark in extraction.summary.failures + extraction.summary.remarks:
        warnings.warn(remark, stacklevel=3)
    return list(map(json.loads, lines))
