"""Paging by what a reply hands on: a link, a cursor, or a value of its last row."""

import re
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import parse_qsl, urlsplit

from webcrawl.dom.json_values import Json, Path, is_named, leaves, parse_json, whole_number
from webcrawl.fetch import Fetch
from webcrawl.paging.addresses import is_parameter, is_same_page, is_same_path, with_parameters
from webcrawl.paging.envelope import is_blank, key_of
from webcrawl.paging.exchange import Exchange
from webcrawl.paging.pager import MAY_FILTER
from webcrawl.paging.parameters import Parameter, with_value
from webcrawl.text.dates import is_date
from webcrawl.urls import without_query
from webcrawl.wrappers.listing import Role

_ADDRESS = re.compile(r"https?://|[\w./$()-]*\?|\.{1,2}/|[\w./-]+\.(?:json|xml)$")
_TEMPLATE = re.compile(r"\{[?&][^{}]*\}")
_GRAPHQL_CURSOR = re.compile(r"\bafter\s*:\s*\$(\w+)")
_PREFIX = re.compile(r"^(?:next|end)_?(.)", re.IGNORECASE)
_USUAL = ("cursor", "after", "pageToken", "page_token")
_OWN_NAMES = {  # where the reply's name for a cursor is not the request's
    "nextcontinuationtoken": ["continuation-token"],
    "lastevaluatedkey": ["ExclusiveStartKey"],
    "next_token": ["pagination_token"],
    "next_cursor": ["start_cursor"],
    "nextcursor": ["startCursor"],
    "endcursor": ["startCursor"],
    "next_batch": ["since", "from"],
    "nextrecordposition": ["startRecord"],
}
_BOUNDS = {"rising": ("since_id", "after_id", "min_id"), "falling": ("before", "before_id", "max_id", "until_id")}
_OPAQUE = re.compile(r"(?=.*\d.*[A-Za-z].*[A-Z]|.*[A-Za-z].*\d.*[A-Za-z]|.*[a-z][A-Z].*=)[\w+/=~|-]{8,}", re.ASCII)
_MAX_TOKEN = 200  # characters, by which a token is judged
_MAX_UNKNOWN = 2  # tokens that are tried


def by_link(exchange: Exchange) -> Iterator[Fetch]:
    """By an address under a key that says "next", wherever that stands."""
    for path, url in _addresses(exchange):
        if any(is_named("onward", key) for key in path):
            if (as_data := _with_suffix(url, exchange.request.url)) != url:
                yield exchange.marked(replace(exchange.request, url=as_data), "link")
            yield exchange.marked(replace(exchange.request, url=url), "link")
            if exchange.request.body:
                headers = {
                    name: value for name, value in exchange.request.headers.items() if name.lower() != "content-type"
                }
                yield exchange.marked(Fetch(url, headers=headers), "link")
            return


def _with_suffix(url: str, asked: str) -> str:
    """The reply to /latest.json may lead on to /latest?page=1, which is the page for people."""
    path = without_query(asked)
    return url.replace(without_query(url), path, 1) if path == f"{without_query(url)}.json" else url


def by_like_address(exchange: Exchange) -> Iterator[Fetch]:
    """By an address like the request's own, under a key that we do not know. The key must then stay the same."""
    for path, url in _addresses(exchange):
        is_like = is_same_path(url, exchange.request.url) and "?" in url
        if is_like and not any(is_named("not_onward", key) for key in path):
            yield exchange.marked(replace(exchange.request, url=url), "address", Parameter(path))


def by_cursor(exchange: Exchange) -> Iterator[Fetch]:
    """By a cursor for which the request has a parameter."""
    for path, cursor in _cursors(exchange)[:1]:
        names, known = _names_for(exchange, path), _usable(exchange, cursor)
        takes_any = exchange.way or (exchange.name and whole_number(cursor) is None)
        fitting = (one for one in known if takes_any or one.name in names or one.is_for("cursor"))
        if parameter := max(fitting, key=lambda one: one.name in names, default=None):
            yield _with_cursor(exchange, parameter, path, cursor)


def _usable(exchange: Exchange, cursor: Json) -> list[Parameter]:
    if exchange.way and isinstance(cursor, dict):  # among the request's parameters, it counts as its members
        return [Parameter(tuple(exchange.way[1:]))] * (exchange.way[0] == "cursor")
    return list(filter(exchange.may_use, exchange.parameters))


def by_new_cursor(exchange: Exchange) -> Iterator[Fetch]:
    """A first request may have no cursor yet. It is then mostly called as in the reply: nextToken gives token."""
    for path, cursor in _cursors(exchange):
        yield from (_with_cursor(exchange, one, path, cursor) for one in _new_parameters(exchange, path))


def _new_parameters(exchange: Exchange, path: Path) -> list[Parameter]:
    """A body that is one object, such as {query: {}}, may take the cursor inside that."""
    if exchange.name:
        return [exchange.parameter(exchange.name)]
    names, body = _names_for(exchange, path), parse_json(exchange.request.body)
    inner = [key for key in body if isinstance(body[key], dict)] if isinstance(body, dict) and len(body) == 1 else []
    nested = [Parameter(("body", key, name)) for key in inner for name in names]
    return [*map(exchange.parameter, names), *nested, *map(exchange.parameter, _USUAL)]


def by_last_row(exchange: Exchange) -> Iterator[Fetch]:
    """A cursor that the reply does not name is a value of its last row."""
    for parameter in exchange.parameters:
        is_after_row = parameter.is_for("cursor") and re.search("id|after", parameter.name, re.IGNORECASE)
        is_bound = parameter.name.endswith("_id") and parameter.name in _bounds(exchange)
        has_worked = exchange.way and exchange.way[0] == "row"
        if (is_after_row or is_bound or has_worked) and exchange.may_use(parameter):
            yield from _after_last_row(exchange, parameter)


def by_new_last_row(exchange: Exchange) -> Iterator[Fetch]:
    if exchange.name:
        names = [exchange.name] * is_parameter("cursor", exchange.name)
    elif "sort" in exchange.listing.rows[-1].fields and exchange.request.body:
        names = ["search_after"]
    else:
        names = [*_GRAPHQL_CURSOR.findall(exchange.request.body), "starting_after", "after"]
    for name in names:
        yield from _after_last_row(exchange, exchange.parameter(name))
    for bound in map(exchange.parameter, _bounds(exchange)):
        if bound.value is None and exchange.may_use(bound):
            yield from _after_last_row(exchange, bound, **{MAY_FILTER: True})


def _bounds(exchange: Exchange) -> tuple[str, ...]:
    """The names for a bound past which the ids would go on as they run on this page."""
    first, last = (exchange.listing.rows[place].fields.get("id") or "" for place in (0, -1))
    if first == last or not (first + last).isdecimal():
        return ()
    return _BOUNDS["rising" if (len(first), first) < (len(last), last) else "falling"]


def _after_last_row(exchange: Exchange, parameter: Parameter, **memo: object) -> Iterator[Fetch]:
    fields = exchange.listing.rows[-1].fields
    if parameter.name == "search_after":
        value = parse_json(fields.get("sort") or "")
    else:
        value = _name_of_last_row(exchange)
        value = int(value) if value.isdecimal() and parameter.number is not None else value
    if value:
        yield exchange.marked(with_value(exchange.request, parameter, value), "row", parameter, **memo)


def _name_of_last_row(exchange: Exchange) -> str:
    codes = (column.name for column in exchange.listing.columns if column.role is Role.CODE)
    return next(filter(None, map(exchange.listing.rows[-1].fields.get, ("cursor", "id", *codes))), "")


def _addresses(exchange: Exchange) -> Iterator[tuple[Path, str]]:
    for path, value in exchange.envelope.values.items():
        url = exchange.page.link(_TEMPLATE.sub("", value)) if _is_address(exchange, path, value) else None
        is_picture = is_named("picture", path[-1].lower().replace("topic", ""))
        if url and not is_same_page(url, exchange.request.url) and not is_picture:
            yield path, url


def _is_address(exchange: Exchange, path: Path, value: Json) -> bool:
    """A cursor in base 64 may begin with a slash too."""
    if type(value) is not str or not value:
        return False
    top = urlsplit(exchange.request.url).path.lstrip("/").partition("/")[0]
    return bool(_ADDRESS.match(value)) or is_named("link", path[-1]) or value.startswith(f"/{top}/")


def _cursors(exchange: Exchange) -> list[tuple[Path, Json]]:
    """The one that the reply names as such, or else what may be one. Once one has worked, it keeps its place."""
    if path := tuple(exchange.request.memo.get("cursor_at", ())):
        value = (exchange.envelope.beside_records() | exchange.envelope.values).get(path)
        return [] if is_blank(value) else [(path, value)]
    return _named_cursors(exchange)[:1] or _unknown_cursors(exchange)[:_MAX_UNKNOWN]


def _unknown_cursors(exchange: Exchange) -> list[tuple[Path, Json]]:
    """By a hint in the name; or by the value, if it stands beside the records and they look like one page of many."""
    beside = exchange.envelope.beside_records()
    in_body = {path: value for path, value in exchange.envelope.values.items() if path[0] != "headers"}
    hinted = [pair for pair in (beside | in_body).items() if _is_hinted(exchange, *pair)]
    return hinted or [pair for pair in beside.items() if _looks_like_cursor(exchange, *pair)]


def _is_hinted(exchange: Exchange, path: Path, value: Json) -> bool:
    if not is_named("cursor_hint", key_of(path)) or any(is_named("backward", key) for key in path):
        return False
    if isinstance(value, dict):
        return _names_last_row(exchange, value) or (bool(value) and key_of(path).lower() in _OWN_NAMES)
    return _is_token(exchange, path, value) and not is_named("not_cursor", key_of(path))


def _looks_like_cursor(exchange: Exchange, path: Path, value: Json) -> bool:
    if any(is_named(kind, key_of(path)) for kind in ("not_cursor", "backward")):
        return False
    if isinstance(value, dict):
        return _names_last_row(exchange, value)
    may_be_cut = (exchange.rows and exchange.is_round) or exchange.says_more
    return may_be_cut and _is_token(exchange, path, value) and bool(_OPAQUE.fullmatch(value[:_MAX_TOKEN]))


def _is_token(exchange: Exchange, path: Path, value: Json) -> bool:
    """A word that is no date, flag or address, and no echo of the request."""
    if type(value) is not str or is_blank(value) or " " in value or value.lower() == "true":
        return False
    is_echo = value in exchange.request.url or value in exchange.request.body
    return not (is_echo or is_date(value) or _is_address(exchange, path, value))


def _names_last_row(exchange: Exchange, value: dict[str, Json]) -> bool:
    """Whether the object is a part of the last row, as its key is."""
    last = exchange.listing.rows[-1].fields if exchange.rows > 1 else {}
    parts = {".".join(path): part for path, part in leaves(value)}
    is_part = len(parts) < len(last) and all(part and last.get(name) == part for name, part in parts.items())
    return is_part and any(exchange.listing.rows[0].fields[name] != last[name] for name in parts)


def _named_cursors(exchange: Exchange) -> list[tuple[Path, Json]]:
    """Those under a key that says "next" come first."""
    values = exchange.envelope.values
    found = [
        (path, value)
        for path, value in values.items()
        if _is_cursor(path, value) and not is_blank(value) and not _is_address(exchange, path, value)
    ]
    return sorted(found, key=lambda pair: not any(is_named("onward", key) for key in pair[0]))


def _is_cursor(path: Path, value: Json) -> bool:
    name = key_of(path)
    if not isinstance(value, str | list) or any(is_named("backward", key) for key in path):
        return False
    if path[-1].startswith("resumptionToken."):  # its attributes only count
        return False
    if len(path) > 1 and is_named("next", key_of(path[:-1])):
        return Parameter((name,)).is_for("cursor", "offset", "page") and not is_parameter("size", name)
    return is_named("next", name) or (name == "offset" and whole_number(value) is None)


def _names_for(exchange: Exchange, path: Path) -> list[str]:
    key = key_of(path)
    stem = _PREFIX.sub(lambda match: match[1].lower(), key)
    own = _OWN_NAMES.get(key.lower(), [])
    return [*_GRAPHQL_CURSOR.findall(exchange.request.body), stem, key, *own]


def _with_cursor(exchange: Exchange, parameter: Parameter, path: Path, cursor: Json) -> Fetch:
    request = exchange.request
    if parameter.name == "resumptionToken":  # OAI-PMH allows nothing beside it but the verb
        verb: dict[str, object] = {
            name: value for name, value in parse_qsl(urlsplit(request.url).query) if name == "verb"
        }
        request = replace(request, url=with_parameters(without_query(request.url), verb)) if verb else request
    if parameter.number is not None and whole_number(cursor) is not None:
        cursor = int(cursor)
    return exchange.marked(with_value(request, parameter, cursor), "cursor", parameter, cursor_at=list(path))
