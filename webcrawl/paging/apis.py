"""Paging a JSON list: by number, by offset or by cursor, in the request's query, form or JSON body."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from urllib.parse import parse_qsl, urlsplit

from webcrawl.dom.json_values import Json, Number, Path, dumps, json_of, leaves, opened, parse_json, whole_number
from webcrawl.fetch import Fetch
from webcrawl.jsonlists.failures import outcome_of
from webcrawl.page import Page
from webcrawl.paging.addresses import is_parameter, with_fields, with_parameters
from webcrawl.paging.pager import Pager
from webcrawl.words import pattern
from webcrawl.wrappers.listing import Listing, Role

_ADDRESS = re.compile(r"https?://|(?:/[\w./-]*)?\?")
_MAX_OFFSET = 10**8  # a larger number is a time or an id
_SECOND_PAGE = 2
_PAGE_IN_PATH = re.compile(r"(?:/page/|/p|[_-]|/)(\d{1,4})(?=\.json$|/?$)")


@dataclass(frozen=True)
class _Parameter:
    """`path` leads through the query or the body, and on through any JSON in it."""

    in_body: bool
    path: Path
    value: Json

    @property
    def number(self) -> int | None:
        return whole_number(self.value)

    def is_for(self, *kinds: str) -> bool:
        return any(is_parameter(kind, self.path[-1]) for kind in kinds)


def find_json_pager(page: Page, listing: Listing | None, next: str | None = None) -> Pager:
    """`next` names the parameter that pages the list."""
    request, rows = _request_of(page), len(listing.rows) if listing else 0
    envelope, read = _envelope_of(page), request.memo.get("read", 0) + rows
    totals = _totals(envelope, read)
    if not (listing and rows) or _is_last(envelope, totals, read, rows):
        return totals
    parameters = _parameters_named(request, next)
    following = _by_cursor(page, request, parameters, envelope, next)
    if following is None and not _ends(envelope):
        following = _by_count(request, parameters, rows, totals, next) or _by_last_row(request, parameters, listing)
    if following:
        memo = following.memo | {"read": read, "outcome": outcome_of(page)}
        return replace(totals, next=replace(following, memo=memo))
    return replace(totals, stuck=_why_stuck(envelope, totals, read, parameters))


def _request_of(page: Page) -> Fetch:
    return page.request or Fetch(page.url)


def _envelope_of(page: Page) -> dict[Path, Json]:
    """What the reply says outside its arrays."""
    return {path: value for path, value in leaves(json_of(page)) if path and not isinstance(value, list)}


def _totals(envelope: dict[Path, Json], read: int) -> Pager:
    """A total below the rows that were read counts something else."""
    rows = _stated(envelope, "total_rows")
    return Pager(None, rows if rows and rows >= read else None, _stated(envelope, "total_pages"))


def _is_last(envelope: dict[Path, Json], totals: Pager, read: int, rows: int) -> bool:
    if (more := _has_more(envelope)) is not None:
        return not more
    may_count_this_page = read <= rows and _says(envelope, "total_rows", "count")
    return totals.total_rows == read and not may_count_this_page


def _why_stuck(envelope: dict[Path, Json], totals: Pager, read: int, parameters: list[_Parameter]) -> str | None:
    rows_remain = _has_more(envelope) or (totals.total_rows or 0) > read
    if rows_remain and not any(one.is_for("page", "offset", "cursor") for one in parameters):
        return "no parameter of the request is named like a page, an offset or a cursor"
    return None


def _named(envelope: dict[Path, Json], what: str) -> Iterator[tuple[Path, Json]]:
    for path, value in sorted(envelope.items(), key=lambda pair: (pair[0][-1].lower() == "count", len(pair[0]))):
        key = path[-2] if path[-1] in ("value", "href") and len(path) > 1 else path[-1]
        if pattern("json", what).fullmatch(key.lower()):
            yield path, value


def _says(envelope: dict[Path, Json], what: str, key: str) -> bool:
    return [path[-1].lower() for path, _ in _named(envelope, what)] == [key]


def _stated(envelope: dict[Path, Json], what: str) -> int | None:
    return next((number for _, value in _named(envelope, what) if (number := whole_number(value))), None)


def _has_more(envelope: dict[Path, Json]) -> bool | None:
    flags = [
        value is wanted
        for what, wanted in (("more", True), ("last", False))
        for _, value in _named(envelope, what)
        if isinstance(value, bool)
    ]
    return flags[0] if flags else None


def _ends(envelope: dict[Path, Json]) -> bool:
    """Whether the reply has a place for the next link or cursor, and leaves it empty."""
    values = [value for path, value in _named(envelope, "next") if path[-1].lower().startswith(("next", "end"))]
    return bool(values) and not any(values)


def _by_cursor(
    page: Page, request: Fetch, parameters: list[_Parameter], envelope: dict[Path, Json], name: str | None
) -> Fetch | None:
    for path, value in sorted(_named(envelope, "next"), key=lambda pair: "next" not in "".join(pair[0]).lower()):
        if not (value and isinstance(value, str)):
            continue
        if _ADDRESS.match(value) and not name and (url := page.link(value)):
            return replace(request, url=url)
        if parameter := _cursor_parameter(parameters, value, name) or _new_cursor(
            request, parameters, path, value, name
        ):
            return _with(request, parameter, value)
    return None


def _cursor_parameter(parameters: list[_Parameter], cursor: str, name: str | None) -> _Parameter | None:
    """The parameter that the user named takes any cursor but a number."""
    takes_any = name and whole_number(cursor) is None
    return next((one for one in parameters if takes_any or one.is_for("cursor")), None)


def _new_cursor(
    request: Fetch, parameters: list[_Parameter], path: Path, cursor: str, name: str | None
) -> _Parameter | None:
    """A first request may have no cursor yet. It is then called as in the reply: nextToken gives token."""
    if any(one.is_for("page", "offset") for one in parameters):
        return None
    key = name or re.sub(r"^(?:next|end)_?(.)", lambda match: match[1].lower(), path[-1])
    return _Parameter(bool(request.body), (key,), cursor)


def _by_count(request: Fetch, parameters: list[_Parameter], rows: int, totals: Pager, name: str | None) -> Fetch | None:
    counts = [(one, number) for one in parameters if (number := one.number) is not None]
    for one, number in sorted(counts, key=lambda pair: not pair[0].is_for("page")):
        if _is_offset(one, number, parameters):
            is_past_end = totals.total_rows and number + rows > totals.total_rows
            return None if is_past_end else _with(_with_ends_moved(request, counts, rows), one, number + rows)
        if name or _is_page_number(one):
            return _by_page_number(request, one, number, totals)
    if name:
        return _with(request, _Parameter(bool(request.body), (name,), Number()), _SECOND_PAGE)
    return _by_path(request, totals)


def _is_offset(parameter: _Parameter, number: int, parameters: list[_Parameter]) -> bool:
    beside_rn = parameter.path[-1] == "pn" and any(one.path[-1] == "rn" for one in parameters)  # there it counts rows
    return beside_rn or (parameter.is_for("offset") and number < _MAX_OFFSET)


def _with_ends_moved(request: Fetch, counts: list[tuple[_Parameter, int]], rows: int) -> Fetch:
    for parameter, number in counts:
        if parameter.is_for("end"):
            request = _with(request, parameter, number + rows)
    return request


def _by_page_number(request: Fetch, parameter: _Parameter, number: int, totals: Pager) -> Fetch | None:
    from_zero = request.memo.get("from_zero", number == 0)
    if totals.total_pages is not None and number + from_zero >= totals.total_pages:
        return None
    return replace(_with(request, parameter, number + 1), memo={"from_zero": from_zero})


def _by_path(request: Fetch, totals: Pager) -> Fetch | None:
    match = _PAGE_IN_PATH.search(request.url.partition("?")[0])
    if match and (totals.total_pages or 0) > int(match[1]):
        return replace(request, url=f"{request.url[: match.start(1)]}{int(match[1]) + 1}{request.url[match.end(1) :]}")
    return None


def _is_page_number(parameter: _Parameter) -> bool:
    is_total = pattern("json", "total_pages").fullmatch(parameter.path[-1].lower())
    return parameter.is_for("page") and not parameter.is_for("size") and not is_total


def _by_last_row(request: Fetch, parameters: list[_Parameter], listing: Listing) -> Fetch | None:
    """A cursor that the reply does not name is the id of its last row."""
    parameter = next((one for one in parameters if one.is_for("cursor")), None)
    if not (parameter and re.search("id|after", parameter.path[-1], re.IGNORECASE)):
        return None
    key = next((column.name for column in listing.columns if column.role is Role.CODE), None)
    value = key and listing.rows[-1].fields[key]
    return _with(request, parameter, value) if value else None


def _parameters_named(request: Fetch, name: str | None) -> list[_Parameter]:
    """All of them, if there is no name."""
    return [one for one in _parameters(request) if name in (None, one.path[-1], ".".join(one.path))]


def _parameters(request: Fetch) -> Iterator[_Parameter]:
    for in_body, data in ((True, _body(request)), (False, dict(parse_qsl(urlsplit(request.url).query, True)))):
        yield from (_Parameter(in_body, path, value) for path, value in leaves(data) if path)


def _body(request: Fetch) -> Json:
    data = parse_json(request.body)
    return dict(parse_qsl(request.body, keep_blank_values=True)) if data is None else data


def _with(request: Fetch, parameter: _Parameter, value: object) -> Fetch:
    """The request with one parameter changed, and all else as it was."""
    typed = Number(value) if isinstance(parameter.value, Number) and str(value).isdecimal() else str(value)
    if parameter.in_body and (data := parse_json(request.body)) is not None:
        return replace(request, body=dumps(_set(data, parameter.path, typed)))
    fields = dict(parse_qsl(request.body if parameter.in_body else urlsplit(request.url).query, True))
    name = parameter.path[0]
    changed = {name: _set(fields, parameter.path, typed)[name]}
    if parameter.in_body:
        return replace(request, body=with_fields(request.body, changed))
    return replace(request, url=with_parameters(request.url, changed))


def _set(data: Json, path: Path, value: str) -> Json:
    if not path:
        return value
    inner = opened(data)
    if not isinstance(inner, dict):
        return data
    changed = inner | {path[0]: _set(inner.get(path[0]), path[1:], value)}
    return changed if inner is data else dumps(changed)
