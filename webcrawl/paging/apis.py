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

    def is_for(self, kind: str) -> bool:
        return is_parameter(kind, self.path[-1])


def find_json_pager(page: Page, listing: Listing | None, next: str | None = None) -> Pager:
    """`next` names the parameter that pages the list."""
    request, rows = page.request or Fetch(page.url), len(listing.rows) if listing else 0
    said = {path: value for path, value in leaves(json_of(page)) if path and not isinstance(value, list)}
    totals = Pager(None, _stated(said, "total_rows"), _stated(said, "total_pages"))
    read = request.memo.get("read", 0) + rows
    if totals.total_rows is not None and totals.total_rows < read:  # it counts something else
        totals = replace(totals, total_rows=None)
    more = _has_more(said)
    if more is False or not rows:
        return totals
    parameters = [one for one in _parameters(request) if next in (None, one.path[-1], ".".join(one.path))]
    following = _by_cursor(page, request, parameters, said, next)
    if following is None and not _ends(said):
        following = _by_count(request, parameters, rows, totals, next) or _by_last_row(request, parameters, listing)
    # `count` may be that of this page alone.
    if not more and totals.total_rows == read and (read > rows or not _says(said, "total_rows", "count")):
        return totals
    if following:
        return replace(
            totals, next=replace(following, memo=following.memo | {"read": read, "outcome": outcome_of(page)})
        )
    unpaged = not parameters or not any(one.is_for(kind) for one in parameters for kind in ("page", "offset", "cursor"))
    if unpaged and (more or (totals.total_rows or 0) > read):
        return replace(totals, stuck="no parameter of the request is named like a page, an offset or a cursor")
    return totals


def _named(said: dict[Path, Json], what: str) -> Iterator[tuple[Path, Json]]:
    for path, value in sorted(said.items(), key=lambda pair: (pair[0][-1].lower() == "count", len(pair[0]))):
        key = path[-2] if path[-1] in ("value", "href") and len(path) > 1 else path[-1]
        if pattern("json", what).fullmatch(key.lower()):
            yield path, value


def _says(said: dict[Path, Json], what: str, key: str) -> bool:
    return [path[-1].lower() for path, _ in _named(said, what)] == [key]


def _stated(said: dict[Path, Json], what: str) -> int | None:
    return next((number for _, value in _named(said, what) if (number := whole_number(value))), None)


def _has_more(said: dict[Path, Json]) -> bool | None:
    flags = [
        value is wanted
        for what, wanted in (("more", True), ("last", False))
        for _, value in _named(said, what)
        if isinstance(value, bool)
    ]
    return flags[0] if flags else None


def _ends(said: dict[Path, Json]) -> bool:
    """Whether the reply has a place for the next link or cursor, and leaves it empty."""
    values = [value for path, value in _named(said, "next") if path[-1].lower().startswith(("next", "end"))]
    return bool(values) and not any(values)


def _by_cursor(
    page: Page, request: Fetch, parameters: list[_Parameter], said: dict[Path, Json], name: str | None
) -> Fetch | None:
    for path, value in sorted(_named(said, "next"), key=lambda pair: "next" not in "".join(pair[0]).lower()):
        if not (value and isinstance(value, str)):
            continue
        if _ADDRESS.match(value) and not name and (url := page.link(value)):
            return replace(request, url=url)
        taker = next(
            (one for one in parameters if one.is_for("cursor") or (name and whole_number(value) is None)), None
        )
        if taker is None and not any(one.is_for("page") or one.is_for("offset") for one in parameters):
            key = name or re.sub(r"^(?:next|end)_?(.)", lambda match: match[1].lower(), path[-1])
            taker = _Parameter(bool(request.body), (key,), value)
        if taker:
            return _with(request, taker, value)
    return None


def _by_count(request: Fetch, parameters: list[_Parameter], rows: int, totals: Pager, name: str | None) -> Fetch | None:
    counts = [(one, number) for one in parameters if (number := one.number) is not None]
    for one, number in sorted(counts, key=lambda pair: not pair[0].is_for("page")):
        beside_rn = one.path[-1] == "pn" and any(other.path[-1] == "rn" for other in parameters)  # there it counts rows
        if beside_rn or (one.is_for("offset") and number < 10**8):
            for end, last in ((other, n) for other, n in counts if other.is_for("end")):
                request = _with(request, end, last + rows)
            return (
                None if totals.total_rows and number + rows > totals.total_rows else _with(request, one, number + rows)
            )
        if name or (one.is_for("page") and not one.is_for("size") and not _is_total(one)):
            from_zero = request.memo.get("from_zero", number == 0)
            if totals.total_pages is not None and number + from_zero >= totals.total_pages:
                return None
            return replace(_with(request, one, number + 1), memo={"from_zero": from_zero})
    if name:
        return _with(request, _Parameter(bool(request.body), (name,), Number()), 2)
    match = _PAGE_IN_PATH.search(request.url.partition("?")[0])
    if match and (totals.total_pages or 0) > int(match[1]):
        return replace(request, url=f"{request.url[: match.start(1)]}{int(match[1]) + 1}{request.url[match.end(1) :]}")
    return None


def _is_total(parameter: _Parameter) -> bool:
    return bool(pattern("json", "total_pages").fullmatch(parameter.path[-1].lower()))


def _by_last_row(request: Fetch, parameters: list[_Parameter], listing: Listing | None) -> Fetch | None:
    """A cursor that the reply does not name is the id of its last row."""
    taker = next((one for one in parameters if one.is_for("cursor")), None)
    key = listing and next((column.name for column in listing.columns if column.role is Role.CODE), None)
    value = listing and key and listing.rows[-1].fields[key]
    return (
        _with(request, taker, value)
        if taker and value and re.search("id|after", taker.path[-1], re.IGNORECASE)
        else None
    )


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
