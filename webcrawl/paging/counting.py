"""Paging by a number in the request: which parameter counts pages or rows, and what it may be next."""

import re
from collections.abc import Iterator
from dataclasses import replace

from webcrawl.dom.json_values import is_named, whole_number
from webcrawl.fetch import Fetch
from webcrawl.paging.addresses import is_parameter
from webcrawl.paging.envelope import key_of
from webcrawl.paging.exchange import Exchange
from webcrawl.paging.pager import AFTER_REPEAT
from webcrawl.paging.parameters import Parameter, with_value
from webcrawl.text.scoring import weighted_sum

WEIGHTS = {
    "named_as_page": 3.0,
    "named_as_offset": 2.5,
    "is_where_we_are": 1.0,  # 0 or 1 on a first page
    "beside_size": 1.0,
    "depth": -0.1,
    "vague_and_elsewhere": -3.0,  # from=100 on a first page
    "bounds_a_range": -5.0,  # from=0&to=900, with ten rows
    "is_time_or_id": -10.0,
}

_VAGUE = ("from", "start", "begin", "first")
_MAX_VAGUE = 1000  # a larger number under such a name is a year, a date or an amount
_MAX_OFFSET = 10**8
_PAGE_IN_PATH = re.compile(r"(?:/page/|/p|[_-]|/)(\d{1,4})(?=\.(?:json|xml)$|/?$)")

# What goes with each name in a request or a reply, where the first request leaves it out
_PARTNERS = {
    "$top": ["$skip"],
    "$limit": ["$offset", "$skip"],
    "_limit": ["_page", "_start"],
    "limit": ["offset", "skip"],
    "LIMIT": ["offset"],
    "take": ["skip"],
    "rows": ["start"],
    "size": ["from"],
    "page[size]": ["page[number]"],
    "page[limit]": ["page[offset]"],
    "pageSize": ["pageNum", "pageNo", "pageIndex", "pageNumber"],
    "maxResults": ["startAt"],
    "resultRecordCount": ["resultOffset"],
    "maximumRecords": ["startRecord"],
    "exceededTransferLimit": ["resultOffset"],
}
_USUAL = ("page", "offset", "start", "$offset")


def counter_of(exchange: Exchange) -> Parameter | None:
    """The parameter that has worked so far, or that the user named, or else the likeliest."""
    counts = [one for one in exchange.parameters if one.number is not None and exchange.may_use(one)]
    best = max(counts, key=lambda one: _score(exchange, one), default=None)
    return best if best and (exchange.name or exchange.way or _score(exchange, best) > 0) else None


def by_parameter(exchange: Exchange) -> Iterator[Fetch]:
    if counter := counter_of(exchange):
        yield from _counted_on(exchange, counter, counter.number or 0)
        yield from _in_step(exchange, counter)


def by_path(exchange: Exchange) -> Iterator[Fetch]:
    request = exchange.request
    match = _PAGE_IN_PATH.search(request.url.partition("?")[0])
    if match and not exchange.name and _has_page_after(exchange, match):
        url = f"{request.url[: match.start(1)]}{int(match[1]) + 1}{request.url[match.end(1) :]}"
        yield exchange.marked(replace(request, url=url), "path")


def by_new_parameter(exchange: Exchange) -> Iterator[Fetch]:
    """By one that the request lacks: as the user calls it, as the reply does, or as is usual."""
    names = [exchange.name] if exchange.name else [*_names_in_reply(exchange), *_partners(exchange), *_USUAL]
    for name in dict.fromkeys(names):
        if not any(one.is_called(name) for one in exchange.parameters):
            yield from _begun(exchange, exchange.parameter(name))


def _partners(exchange: Exchange) -> list[str]:
    known = [*(one.name for one in exchange.parameters), *map(key_of, exchange.envelope.values)]
    return [name for key in known for name in _PARTNERS.get(key, ())]


def _in_step(exchange: Exchange, counter: Parameter) -> Iterator[Fetch]:
    """Grids send both a page and an offset, and the server may read either."""
    kind = "page" if _is_offset(exchange, counter) else "offset"
    for other in _beside(exchange, counter, kind):
        if other.number is not None and (exchange.way or other.number <= 1):
            page, offset = (other, counter) if kind == "page" else (counter, other)
            request = with_value(exchange.request, page, (page.number or 0) + 1)
            yield exchange.marked(with_value(request, offset, (offset.number or 0) + exchange.rows), "both", counter)


def _has_page_after(exchange: Exchange, match: re.Match[str]) -> bool:
    if exchange.total_pages:
        return exchange.total_pages > int(match[1])
    return exchange.way == ["path"] or match[0].startswith("/page/") or (match[1] == "1" and exchange.says_more)


def _names_in_reply(exchange: Exchange) -> Iterator[str]:
    for path, value in exchange.envelope.values.items():
        name = key_of(path)
        is_place = is_parameter("offset", name) or _is_page_name(name)
        if is_place and whole_number(value) in (0, 1) and not is_named("next", name):
            yield name


def _begun(exchange: Exchange, parameter: Parameter) -> Iterator[Fetch]:
    """Pages may count from 0 or from 1. Unless the reply says which, the answer to 1 does."""
    if parameter.is_for("offset"):
        yield _at_offset(exchange, parameter, 0)
    elif (current := exchange.envelope.number("page")) == 1 and _is_page_name(parameter.name):
        yield from _at_page(exchange, parameter, current)
    else:
        yield from _counted_on(exchange, parameter, 0)


def _counted_on(exchange: Exchange, parameter: Parameter, number: int) -> Iterator[Fetch]:
    """The name says whether it counts rows or pages, but the other is tried too where that may be wrong."""
    total = exchange.total_rows
    offsets = [] if total and number + exchange.rows > total else [_at_offset(exchange, parameter, number)]
    pages = list(_at_page(exchange, parameter, number))
    if _is_offset(exchange, parameter):
        yield from offsets + (pages if exchange.way or exchange.says_more else [])
    else:
        yield from pages + (offsets if exchange.way or not _is_called_page(parameter) else [])


def _is_called_page(parameter: Parameter) -> bool:
    return parameter.is_for("page") and parameter.path[0] != "path"


def _at_page(exchange: Exchange, parameter: Parameter, number: int) -> Iterator[Fetch]:
    def page(following: int, **memo: bool) -> Fetch:
        return exchange.marked(with_value(exchange.request, parameter, following), "page", parameter, **memo)

    from_zero = exchange.request.memo.get("from_zero", number == 0)
    if not exchange.total_pages or number + from_zero < exchange.total_pages:
        yield page(number + 1, from_zero=from_zero)
        if number == 0:  # which may be another name for page 1
            yield page(number + 2, from_zero=False, **{AFTER_REPEAT: True})


def _at_offset(exchange: Exchange, parameter: Parameter, number: int) -> Fetch:
    request = with_value(exchange.request, parameter, number + exchange.rows)
    for end, last in _ends_beside(exchange, parameter):
        request = with_value(request, end, last + exchange.rows)
    return exchange.marked(request, "offset", parameter)


def _ends_beside(exchange: Exchange, parameter: Parameter) -> list[tuple[Parameter, int]]:
    ends = _beside(exchange, parameter, "end")
    return [(end, end.number) for end in ends if end.number is not None and end.number < _MAX_OFFSET]


def _beside(exchange: Exchange, parameter: Parameter, kind: str) -> list[Parameter]:
    return [one for one in exchange.parameters if one.is_beside(parameter) and one.is_for(kind)]


def _spans_other_rows(exchange: Exchange, parameter: Parameter, number: int) -> bool:
    return any(abs(last - number - exchange.rows) > 1 for _, last in _ends_beside(exchange, parameter))


def _score(exchange: Exchange, parameter: Parameter) -> float:
    number, is_vague = parameter.number or 0, parameter.name.lower() in _VAGUE
    is_offset, is_page = _is_offset(exchange, parameter), _is_page_name(parameter.name)
    if not (is_offset or is_page):
        return 0.0
    before = exchange.read - exchange.rows
    is_here = number - (before if is_offset else before // max(exchange.rows, 1)) in (0, 1)
    features = {
        "named_as_offset" if is_offset else "named_as_page": 1,
        "is_where_we_are": is_here,
        "beside_size": bool(_beside(exchange, parameter, "size")),
        "depth": len(parameter.path),
        "vague_and_elsewhere": is_vague and not is_here,
        "bounds_a_range": is_vague and _spans_other_rows(exchange, parameter, number),
        "is_time_or_id": not is_here and number > (_MAX_VAGUE if is_vague else _MAX_OFFSET),
    }
    return weighted_sum(WEIGHTS, features)


def _is_offset(exchange: Exchange, parameter: Parameter) -> bool:
    beside_rn = parameter.name == "pn" and any(one.name == "rn" for one in exchange.parameters)  # there it counts rows
    return beside_rn or parameter.is_for("offset")


def _is_page_name(name: str) -> bool:
    return is_parameter("page", name) and not is_parameter("size", name) and not is_named("total_pages", name)
