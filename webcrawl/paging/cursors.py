"""Paging by what a reply hands on: a link, a cursor, or a value of its last row."""

import re
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import parse_qsl, urlsplit

from webcrawl.dom.json_values import Json, Path, is_named, parse_json, whole_number
from webcrawl.fetch import Fetch
from webcrawl.paging.addresses import is_parameter, is_same_page, is_same_path, with_parameters
from webcrawl.paging.envelope import is_blank, key_of
from webcrawl.paging.exchange import Exchange
from webcrawl.paging.parameters import Parameter, with_value
from webcrawl.urls import without_query
from webcrawl.wrappers.listing import Role

_ADDRESS = re.compile(r"https?://|[\w./$()-]*\?|\.{1,2}/|[\w./-]+\.(?:json|xml)$")
_TEMPLATE = re.compile(r"\{[?&][^{}]*\}")
_GRAPHQL_CURSOR = re.compile(r"\bafter\s*:\s*\$(\w+)")
_PREFIX = re.compile(r"^(?:next|end)_?(.)", re.IGNORECASE)
_USUAL = ("cursor", "after", "pageToken", "page_token")
_OWN_NAMES = {  # where the reply's name for a cursor is not the request's
    "nextContinuationToken": "continuation-token",
    "lastEvaluatedKey": "ExclusiveStartKey",
    "next_token": "pagination_token",
}


def by_link(exchange: Exchange) -> Iterator[Fetch]:
    """By an address under a key that says "next", wherever that stands."""
    for path, url in _addresses(exchange):
        if any(is_named("onward", key) for key in path):
            yield exchange.marked(replace(exchange.request, url=url), "link")
            if exchange.request.body:
                headers = {
                    name: value for name, value in exchange.request.headers.items() if name.lower() != "content-type"
                }
                yield exchange.marked(Fetch(url, headers=headers), "link")
            return


def by_like_address(exchange: Exchange) -> Iterator[Fetch]:
    """By an address like the request's own, under a key that we do not know. The key must then stay the same."""
    for path, url in _addresses(exchange):
        is_like = is_same_path(url, exchange.request.url) and "?" in url
        if is_like and not any(is_named("not_onward", key) for key in path):
            yield exchange.marked(replace(exchange.request, url=url), "address", Parameter(path))


def by_cursor(exchange: Exchange) -> Iterator[Fetch]:
    """By a cursor for which the request has a parameter."""
    for path, cursor in _cursors(exchange)[:1]:
        names, known = _names_for(exchange, path), list(filter(exchange.may_use, exchange.parameters))
        takes_any = exchange.way or (exchange.name and whole_number(cursor) is None)
        fitting = (one for one in known if takes_any or one.name in names or one.is_for("cursor"))
        if parameter := max(fitting, key=lambda one: one.name in names, default=None):
            yield _with_cursor(exchange, parameter, cursor)


def by_new_cursor(exchange: Exchange) -> Iterator[Fetch]:
    """A first request may have no cursor yet. It is then mostly called as in the reply: nextToken gives token."""
    for path, cursor in _cursors(exchange)[:1]:
        names = [exchange.name] if exchange.name else [*_names_for(exchange, path), *_USUAL]
        yield from (_with_cursor(exchange, exchange.parameter(name), cursor) for name in names)


def by_last_row(exchange: Exchange) -> Iterator[Fetch]:
    """A cursor that the reply does not name is a value of its last row."""
    for parameter in exchange.parameters:
        is_after_row = parameter.is_for("cursor") and re.search("id|after", parameter.name, re.IGNORECASE)
        if is_after_row and exchange.may_use(parameter):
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


def _after_last_row(exchange: Exchange, parameter: Parameter) -> Iterator[Fetch]:
    fields = exchange.listing.rows[-1].fields
    if parameter.name == "search_after":
        value = parse_json(fields.get("sort") or "")
    else:
        value = _name_of_last_row(exchange)
        value = int(value) if value.isdecimal() and parameter.number is not None else value
    if value:
        yield exchange.marked(with_value(exchange.request, parameter, value), "row", parameter)


def _name_of_last_row(exchange: Exchange) -> str:
    codes = (column.name for column in exchange.listing.columns if column.role is Role.CODE)
    return next(filter(None, map(exchange.listing.rows[-1].fields.get, ("cursor", "id", *codes))), "")


def _addresses(exchange: Exchange) -> Iterator[tuple[Path, str]]:
    for path, value in exchange.envelope.values.items():
        url = exchange.page.link(_TEMPLATE.sub("", value)) if _is_address(exchange, path, value) else None
        if url and not is_same_page(url, exchange.request.url) and not is_named("picture", path[-1]):
            yield path, url


def _is_address(exchange: Exchange, path: Path, value: Json) -> bool:
    """A cursor in base 64 may begin with a slash too."""
    if type(value) is not str or not value:
        return False
    top = urlsplit(exchange.request.url).path.lstrip("/").partition("/")[0]
    return bool(_ADDRESS.match(value)) or is_named("link", path[-1]) or value.startswith(f"/{top}/")


def _cursors(exchange: Exchange) -> list[tuple[Path, Json]]:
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
    own = [name for theirs, name in _OWN_NAMES.items() if theirs.lower() == key.lower()]
    return [*_GRAPHQL_CURSOR.findall(exchange.request.body), stem, key, *own]


def _with_cursor(exchange: Exchange, parameter: Parameter, cursor: Json) -> Fetch:
    request = exchange.request
    if parameter.name == "resumptionToken":  # OAI-PMH allows nothing beside it but the verb
        verb: dict[str, object] = {
            name: value for name, value in parse_qsl(urlsplit(request.url).query) if name == "verb"
        }
        request = replace(request, url=with_parameters(without_query(request.url), verb)) if verb else request
    if parameter.number is not None and whole_number(cursor) is not None:
        cursor = int(cursor)
    return exchange.marked(with_value(request, parameter, cursor), "cursor", parameter)
