"""`webcrawl inspect`: what was inferred of a page, so that a wrong guess is quick to overrule."""

import argparse
import shlex
from collections.abc import Iterator
from itertools import islice

from webcrawl.command.inputs import Inputs
from webcrawl.errors import Exit, PageError
from webcrawl.gates import gate_in_place_of_list
from webcrawl.inputs.arguments import Arguments
from webcrawl.inputs.saved import Unreadable
from webcrawl.jsonlists import infer_json_wrapper, json_of
from webcrawl.kinds import kind_of
from webcrawl.page import Kind, Page
from webcrawl.paging import Pager, find_json_pager, find_pager, may_page_by_script, with_embedded_rows
from webcrawl.wrappers import Listing, find_regions, infer_wrapper
from webcrawl.wrappers.candidates import rank_regions
from webcrawl.wrappers.handlers import with_handlers_read

_CANDIDATES = 5
_MIN_CANDIDATE_ROWS = 3
_ROWS = 3
_WIDTH = 200


def run(options: argparse.Namespace) -> Exit:
    arguments, status = Arguments.of_options(options, ("rows", "next")), Exit.OK
    for saved in Inputs(options.inputs, options.url):
        try:
            if isinstance(saved, Unreadable):
                raise PageError(f"{saved.what}: {saved.reason}")
            lines = [saved.page.url, *_describe(saved.page, arguments)]
        except PageError as error:
            lines, status = [f"not read: {error}"], Exit.ATTENTION
        print("\n  ".join("".join(filter(str.isprintable, line)) for line in lines))
    return status


def _describe(page: Page, arguments: Arguments) -> Iterator[str]:
    shown = with_embedded_rows(page)
    is_json = json_of(shown) is not None
    yield _kind(page, is_json=is_json)
    wrapper = (infer_json_wrapper if is_json else infer_wrapper)(shown, arguments.rows)
    listing = wrapper.apply(shown) if wrapper else None
    listing = listing and with_handlers_read(shown, listing)
    yield from _rows(f"the list that a crawl takes{f' with rows={arguments.rows}' if arguments.rows else ''}", listing)
    if is_json:
        yield from _pager(find_json_pager(page, listing, arguments.next) if listing else Pager())
    else:
        yield from _other_lists(shown, listing)
        yield from _html_paging(page, arguments.next)


def _kind(page: Page, *, is_json: bool) -> str:
    kind = kind_of(page)
    gate = None if is_json or kind is not Kind.DETAIL else gate_in_place_of_list(page)
    return f"kind: {kind}" + (f"; it shows {gate}" if gate else "")


def _candidate_selectors(page: Page) -> list[str]:
    regions = (*(candidate.region for candidate in rank_regions(page)), *find_regions(page))
    selectors = dict.fromkeys(region.selector for region in regions if len(region.rows) >= _MIN_CANDIDATE_ROWS)
    return list(islice(selectors, _CANDIDATES))


def _other_lists(page: Page, taken: Listing | None) -> Iterator[str]:
    for selector in _candidate_selectors(page):
        other = wrapper.apply(page) if (wrapper := infer_wrapper(page, selector)) else None
        if other and taken and other.rows == taken.rows:
            yield f"rows={shlex.quote(selector)}: the same"
        elif other and other.rows:
            yield from _rows(f"rows={shlex.quote(selector)}", other)


def _html_paging(page: Page, selector: str | None) -> Iterator[str]:
    if page.rendered:
        yield "a browser rendered it; a crawl pages it by clicks or scrolling, or takes rows from the JSON behind it"
        return
    yield from _pager(pager := find_pager(page, selector))
    if not pager.next and (pager.stuck or may_page_by_script(page)):
        yield "a crawl tries its pager in a browser, if it has one"


def _rows(title: str, listing: Listing | None) -> Iterator[str]:
    yield f"{title}: {len(listing.rows)} rows" if listing else f"{title}: none"
    for row in listing.rows[:_ROWS] if listing else ():
        cells = " | ".join(f"{name}: {text}" for name, text in row.fields.items() if text)
        yield f"    {cells[:_WIDTH]}" + (f" -> {row.address}" if row.address else "")


def _pager(pager: Pager) -> Iterator[str]:
    fetch = pager.next
    yield (
        f"next page: {fetch.method} {fetch.url} {fetch.body[:_WIDTH]}".rstrip()
        if fetch
        else f"next page: {pager.stuck or 'none'}"
    )
    if totals := [
        f"{count:,} {name}" for name, count in (("rows", pager.total_rows), ("pages", pager.total_pages)) if count
    ]:
        yield f"the page states {' and '.join(totals)}"
