"""The pagers that content management systems write by script. Each is known by its script, not its site."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from math import ceil
from urllib.parse import urlencode

from webcrawl.fetch import FORM_TYPE, Fetch
from webcrawl.page import Page, view
from webcrawl.paging.addresses import page_number, with_parameters
from webcrawl.paging.embedded import datastore_of, html_in_json, with_embedded_rows
from webcrawl.paging.pager import Pager
from webcrawl.paging.scripts import address_for, link_request, script_text
from webcrawl.urls import folder_of, without_query

_QUOTED = r"""\s*['"]([^'"]*)['"]\s*"""
_COUNT = r"""\s*['"]?(\d{1,9})['"]?\s*"""
_FROM_ZERO = re.compile(rf"createPageHTML\({_COUNT},{_COUNT},{_QUOTED},{_QUOTED}(?:,{_COUNT})?")
_FROM_ONE = re.compile(rf"createPageHTML\({_QUOTED},{_COUNT},{_COUNT},{_QUOTED},{_QUOTED}(?:,{_COUNT})?")
_TRS_NAME = re.compile(
    r"""([\w-]+)['"]?(?:\s*\+\s*['"])?_['"]\s*\+[^;\n]{1,40}?\+\s*['"]\.(?:['"]\s*\+\s*['"])?(s?html?)"""
)
_WIDGET = re.compile(
    r"(?:laypage(?:\.render)?|[pP]aginat(?:ion|or)|createPage|[pP]aging)\((?:\s*['\"][^'\"]*['\"]\s*,)?\s*\{"
)
_HANWEB_FIELDS = "col appid webid path columnid sourceContentType unitid webname permissiontype".split()
_WIDGET_OPTIONS = 800  # characters
_WIDGET_PAGE_SIZE = 10  # this and the next two are the defaults of those scripts
_HANWEB_PAGE_SIZE = 15
_HANWEB_GROUP_SIZE = 3
_EPOINT_FILES = 100  # later pages are not kept as files


@view
def system_pager(page: Page) -> Pager | None:
    readers: tuple[Callable[[Page], Pager | None], ...] = (_hanweb, _jpaas, _trs, _epoint)
    return next(filter(None, (read(page) for read in readers)), None)


def widget_pager(page: Page) -> Pager | None:
    """A pager that some library draws from a total, with a callback that may say where a page is."""
    call = _WIDGET.search(script_text(page))
    if not call:
        return None
    options = script_text(page)[call.end() : call.end() + _WIDGET_OPTIONS]
    rows, pages = (
        _count(options, "count", "total", "totalCount", "totalData"),
        _count(options, "pages", "pageCount", "totalPages?"),
    )
    current = _count(options, "curr", "current", "currentPage", "curPage", "pageNo") or page_number(page.url) or 1
    last = pages or _pages_for(rows, options)
    if current >= last:
        return Pager(None, rows, pages) if last else None
    address = address_for(options, current + 1)
    following = link_request(page, address) if address else None
    return Pager(following, rows, pages, None if following else "a script draws its pager")


def _pages_for(rows: int | None, options: str) -> int:
    return ceil((rows or 0) / (_count(options, "limit", "pageSize", "showData") or _WIDGET_PAGE_SIZE))


def _setting(text: str, name: str) -> str | None:
    match = re.search(rf"""\b{name}['"]?\s*[:=]\s*(?:parseInt\()?(?:'([^']*)'|"([^"]*)"|(\d+))""", text, re.IGNORECASE)
    return match[match.lastindex or 0] if match else None


def _count(text: str, *names: str) -> int | None:
    values = (_setting(text, name) or "" for name in names)
    return next((int(value) for value in values if value.isdecimal() and len(value) < 10), None)


def _trs(page: Page) -> Pager | None:
    """index.html, index_1.html, ...; and its namesake's list.shtml, list_2.shtml, ..."""
    script = script_text(page)
    if match := _FROM_ONE.search(script):
        pages, current, name, ending, rows = match.groups()[1:]
        more = int(current) < int(pages)
    elif match := _FROM_ZERO.search(script):
        pages, current, name, ending, rows = match.groups()
        more = int(current) + 1 < int(pages)
    elif (
        "countPage" in script
        and (pages := _count(script, "countPage"))
        and (current := _count(script, "currentPage")) is not None
    ):
        name, ending = _trs_file_name(script, page.url)
        rows, more = _count(script, "recordCount", "nRecordCount"), current + 1 < pages
    else:
        return None
    following = link_request(page, f"{name}_{int(current) + 1}.{ending}") if more else None
    return Pager(following, int(rows) if rows else None, int(pages) or None)


def _trs_file_name(script: str, url: str) -> tuple[str, str]:
    named = _TRS_NAME.search(script) or re.search(r"/([a-z]+)(?:_\d+)?\.(s?html?)$", url)
    return (named[1], named[2]) if named else ("index", "html")


def _hanweb(page: Page) -> Pager | None:
    """Each reply holds some pages' worth of records, and says nothing of where it stands; our memo does."""
    sent = page.request
    records = datastore_of(page)
    if sent and "records" in sent.memo:
        total = _tagged(page.text, "totalrecord") or sent.memo["total"]
        return _hanweb_after(sent, sent.memo["records"] + len(records or ()), total, more=bool(records))
    return _hanweb_start(page, records or [])


def _hanweb_start(page: Page, records: list[str]) -> Pager | None:
    script = script_text(page)
    proxy = re.search(r"""['"]([^'"\s]*dataproxy\.jsp)""", script)
    url = proxy and page.link(proxy[1])
    if not url:
        return None
    fields = {name: value for name in _HANWEB_FIELDS if (value := _setting(script, name)) is not None}
    per_page = _count(script, "perPage") or _HANWEB_PAGE_SIZE
    total = _count(script, "totalRecord") or _tagged(page.text, "totalrecord")
    memo = {
        "size": per_page * (_count(script, "groupSize") or _HANWEB_GROUP_SIZE),
        "from": page.url,
        "first": not records,
    }
    request = Fetch(
        with_parameters(url, {"perpage": per_page}), "POST", urlencode(fields), {"Content-Type": FORM_TYPE}, memo
    )
    return _hanweb_after(request, len(records), total, more=True)


def _hanweb_after(request: Fetch, read: int, total: int | None, *, more: bool) -> Pager:
    if not more or (total is not None and read >= total):
        return Pager(None, total)
    url = with_parameters(request.url, {"startrecord": read + 1, "endrecord": read + request.memo["size"]})
    memo = request.memo | {"records": read, "total": total, "first": not read}
    return Pager(Fetch(url, "POST", request.body, request.headers, memo), total)


def _tagged(text: str, tag: str) -> int | None:
    match = re.search(rf"<{tag}>\s*(\d{{1,9}})", text)
    return int(match[1]) if match else None


def _jpaas(page: Page) -> Pager | None:
    """The column's page has no rows; a script tag names the unit that builds them."""
    if page.request and "/page/build/unit" in page.url and html_in_json(page) is not None:
        return _jpaas_after(page, page.request)
    for script in page.tree.iterfind(".//script[@querydata]"):
        url = page.link(script.get("url") or "/api-gateway/jpaas-publish-server/front/page/build/unit")
        with suppress(ValueError, TypeError):
            query = dict(json.loads(script.get("querydata", "").replace("'", '"')))
            if url and "tagId" in query:
                return Pager(Fetch(with_parameters(url, query), memo={"first": True, "from": page.url}))
    return None


def _jpaas_after(page: Page, request: Fetch) -> Pager:
    pagers = (
        with_embedded_rows(page).tree.iterfind(".//*[@querydata]"),
        with_embedded_rows(page).tree.iterfind(".//*[@count]"),
    )
    said = " ".join(f"{name}='{value}'" for found in pagers for node in found for name, value in node.items())
    total, size, current = _count(said, "count"), _count(said, "rows"), _count(said, "pageno") or 1
    if not (total and size) or current * size >= total:
        return Pager(None, total)
    wanted = json.dumps({"pageNo": current + 1, "pageSize": size}, separators=(",", ":"))
    return Pager(
        Fetch(with_parameters(request.url, {"paramJson": wanted}), memo=request.memo | {"first": False}), total
    )


def _epoint(page: Page) -> Pager | None:
    """1.html, 2.html, ... in the category's folder."""
    call = re.search(r"\.pagination\(\s*\{[^}]{0,600}", script_text(page))
    size, total = (_count(call[0], "pageSize"), _count(call[0], "total")) if call else (None, None)
    if not (size and total and re.search(r"""['"]\.html|categoryNum""", script_text(page))):
        return None
    return _epoint_after(page, size, total)


def _epoint_after(page: Page, size: int, total: int) -> Pager:
    numbered = re.search(r"/(\d{1,4})\.html$", page.url)
    current = int(numbered[1]) if numbered else page_number(page.url) or 1
    category = _setting(script_text(page), "categoryNum") or without_query(page.url).split("/")[-2]
    if current >= ceil(total / size):
        return Pager(None, total)
    if current < _EPOINT_FILES and "pageIndex=" not in page.url:
        return Pager(link_request(page, f"{current + 1}.html"), total)
    folder = folder_of(page.url) + "/" if numbered else page.url
    return Pager(Fetch(with_parameters(folder, {"categoryNum": category, "pageIndex": current + 1})), total)
