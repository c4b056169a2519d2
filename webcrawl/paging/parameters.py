"""The parameters of a request, wherever they stand: in its query, body, path or headers, and in texts inside those."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from html import escape
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

from webcrawl.dom.json_values import MAX_DEPTH, Json, Number, Path, dumps, parse_json, whole_number
from webcrawl.fetch import VARIANT, Fetch
from webcrawl.paging.addresses import is_parameter, with_fields
from webcrawl.urls import without_fragment

_FORM = re.compile(r"[\w$.%\[\]-]+=[^&\s]*(?:&[\w$.%\[\]-]+=[^&\s]*)+")
_PART = re.compile(r'; name="(?P<name>[^"]*)"(?:\r?\n[^\r\n]+)*\r?\n\r?\n(?P<value>[^\r\n]*)')
_ELEMENT = re.compile(r"<(?:\w+:)?(?P<name>\w+)(?:\s[^<>]*)?(?<!/)>(?P<value>[^<]*)(?=</)")
_ARGUMENT = re.compile(r"\b(?P<name>\w+)\s*:\s*(?P<value>\d+)(?=[\s,)}])")  # as GraphQL writes one
_CLAUSE = re.compile(r"\s(?P<name>limit|offset|skip)\s+(?P<value>\d+)\b", re.IGNORECASE)  # as SQL and SPARQL do
_RANGE = re.compile(r"(?P<before>\[|items=|)(?P<start>\d+)(?P<between>-|, ?)(?P<end>\d+)(?P<after>\]?)")
_PAGE_SIZE = re.compile(r"[1-9]\d{0,2}0|[1-9]?5|12|16|24")


@dataclass(frozen=True)
class Parameter:
    """`path` begins with "body", "query", "headers" or "path". One that the request lacks has no `value`."""

    path: Path
    value: Json = None

    @property
    def name(self) -> str:
        return self.path[-1]

    @property
    def number(self) -> int | None:
        return whole_number(self.value)

    def is_for(self, *kinds: str) -> bool:
        return any(is_parameter(kind, self.name) for kind in kinds)

    def is_called(self, name: str) -> bool:
        return name in (self.name, ".".join(self.path[1:]))

    def is_beside(self, other: "Parameter") -> bool:
        return self.path[:-1] == other.path[:-1] and self.name != other.name


class _Holder(NamedTuple):
    """Something that has named members, and a way to write it again with one of them set."""

    members: dict[str, Json]
    put: Callable[[str, Json], Json]


def parameters_of(request: Fetch) -> list[Parameter]:
    return [one for place, text in _texts(request).items() if text for one in _inside(text, (place,))]


def parameters_in_path(request: Fetch, place: str | None) -> list[Parameter]:
    """The page and the size of /list/1/10. `place` is that of the page's segment, once the first page has shown it."""
    segments = dict(enumerate(urlsplit(request.url).path.split("/")))
    for at, segment in segments.items():
        is_page = str(at) == place if place else segment in ("0", "1")
        sizes = filter(_PAGE_SIZE.fullmatch, (segments.get(at + 1, ""), segments.get(at - 1, "")))
        if is_page and (size := next(sizes, None)):
            return [Parameter(("path", str(at), "page"), segment), Parameter(("path", str(at), "size"), size)]
    return []


def is_paging_header(name: str, value: str) -> bool:
    """Whether a request's header says which rows it asks for."""
    parameter = Parameter((_header_key(name),), value)
    if parameter.name == "range":
        return bool(_RANGE.fullmatch(value))
    return parameter.number is not None and parameter.is_for("page", "offset", "size")


def with_value(request: Fetch, parameter: Parameter, value: Json) -> Fetch:
    """The request with one parameter set, and all else as it was. A number that was sent as text stays text."""
    if isinstance(value, int | Number):
        value = str(value) if type(parameter.value) is str else Number(value)
    place = parameter.path[0]
    if place == "path":
        return _with_segment(request, int(parameter.path[1]), value)
    text = _set(_texts(request)[place], parameter.path, 1, value)
    if place == "headers":
        return _with_headers(request, text)
    if place == "body":
        return replace(request, body=text)
    return replace(request, url=f"{without_fragment(request.url).partition('?')[0]}?{text}")


def _with_segment(request: Fetch, place: int, value: str) -> Fetch:
    parts = urlsplit(request.url)
    segments = parts.path.split("/")
    segments[place] = value
    return replace(request, url=parts._replace(path="/".join(segments)).geturl())


def _with_headers(request: Fetch, values: dict[str, str]) -> Fetch:
    headers = {name: values.get(_header_key(name), value) for name, value in request.headers.items()}
    return replace(request, headers=headers, memo=request.memo | {VARIANT: f" {dumps(values)}"})


def _header_key(name: str) -> str:
    return re.sub(r"^x-(?:pagination-)?", "", name.lower()).replace("-", "_")


def _texts(request: Fetch) -> dict[str, Json]:
    headers = {_header_key(name): value for name, value in request.headers.items() if is_paging_header(name, value)}
    return {"body": request.body, "query": without_fragment(request.url).partition("?")[2], "headers": headers}


def _inside(value: Json, path: Path) -> Iterator[Parameter]:
    holder = _holder_at(value, path) if len(path) <= MAX_DEPTH else None
    if holder is None or not (holder.members or len(path) == 1):
        yield Parameter(path, value)
        return
    for name, member in holder.members.items():
        yield from _inside(member, (*path, name))


def _set(old: Json, path: Path, depth: int, value: Json) -> Json:
    if depth == len(path):
        return value
    holder = _holder_at({} if old is None else old, path[:depth])
    return holder.put(path[depth], _set(holder.members.get(path[depth]), path, depth + 1, value)) if holder else old


def _holder_at(value: Json, path: Path) -> _Holder | None:
    if path[-1] == "range" and (span := _RANGE.fullmatch(value if isinstance(value, str) else dumps(value))):
        return _range_holder(span, is_text=isinstance(value, str))
    return _holder(value, is_whole=len(path) == 1)


def _range_holder(span: re.Match[str], *, is_text: bool) -> _Holder:
    def put(name: str, new: Json) -> Json:
        text = "".join((span.groupdict() | {name: str(new)}).values())
        return text if is_text else parse_json(text)

    return _Holder({"start": span["start"], "end": span["end"]}, put)


def _holder(value: Json, *, is_whole: bool) -> _Holder | None:
    if isinstance(value, dict):
        return _Holder(value, lambda name, new: value | {name: new})
    if isinstance(value, list) and any(isinstance(item, dict) for item in value):
        items = {str(place): item for place, item in enumerate(value)}
        return _Holder(items, lambda name, new: [new if place == name else item for place, item in items.items()])
    return _text_holder(value, is_whole=is_whole) if isinstance(value, str) else None


def _text_holder(text: str, *, is_whole: bool) -> _Holder | None:
    if inner := _holder(parse_json(text), is_whole=False):
        return _Holder(inner.members, lambda name, new: dumps(inner.put(name, new)))
    if text.startswith("--") and _PART.search(text):
        return _matches(text, _PART, str)
    if text.lstrip().startswith("<"):
        return _matches(text, _ELEMENT, escape)
    if _CLAUSE.search(text):
        return _clauses(text)
    if is_whole or _FORM.fullmatch(text):
        return _Holder(dict(parse_qsl(text, keep_blank_values=True)), lambda name, new: with_fields(text, {name: new}))
    return _matches(text, _ARGUMENT, str) if "{" in text else None


def _clauses(text: str) -> _Holder:
    """An OFFSET can be added after a LIMIT."""
    holder = _matches(text, _CLAUSE, str)

    def put(name: str, new: Json) -> Json:
        is_added = name == "offset" and not any(is_parameter("offset", known) for known in holder.members)
        return _CLAUSE.sub(rf"\g<0> offset {new}", text, count=1) if is_added else holder.put(name, new)

    return _Holder(holder.members, put)


def _matches(text: str, member: re.Pattern[str], written: Callable[[str], str]) -> _Holder:
    """Members can be changed in such a text, but none added."""
    found = {match["name"]: match for match in reversed(list(member.finditer(text)))}

    def put(name: str, new: Json) -> str:
        match = found.get(name)
        return f"{text[: match.start('value')]}{written(str(new))}{text[match.end('value') :]}" if match else text

    return _Holder({name: match["value"] for name, match in found.items()}, put)
