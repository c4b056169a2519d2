"""The parameters of a request, wherever they stand: in its query or body, and in the JSON or forms inside those."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from html import escape
from typing import NamedTuple
from urllib.parse import parse_qsl

from webcrawl.dom.json_values import MAX_DEPTH, Json, Number, Path, dumps, parse_json, whole_number
from webcrawl.fetch import Fetch
from webcrawl.paging.addresses import is_parameter, with_fields
from webcrawl.urls import without_fragment

_FORM = re.compile(r"[\w$.%\[\]-]+=[^&\s]*(?:&[\w$.%\[\]-]+=[^&\s]*)+")
_PART = re.compile(r'; name="(?P<name>[^"]*)"(?:\r?\n[^\r\n]+)*\r?\n\r?\n(?P<value>[^\r\n]*)')
_ELEMENT = re.compile(r"<(?:\w+:)?(?P<name>\w+)(?:\s[^<>]*)?(?<!/)>(?P<value>[^<]*)(?=</)")
_ARGUMENT = re.compile(r"\b(?P<name>\w+)\s*:\s*(?P<value>\d+)(?=[\s,)}])")  # as GraphQL writes one


@dataclass(frozen=True)
class Parameter:
    """`path` begins with "body" or "query". One that the request lacks has no `value`."""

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


def with_value(request: Fetch, parameter: Parameter, value: Json) -> Fetch:
    """The request with one parameter set, and all else as it was. A number that was sent as text stays text."""
    if isinstance(value, int | Number):
        value = str(value) if type(parameter.value) is str else Number(value)
    place = parameter.path[0]
    text = _set(_texts(request)[place], parameter.path, 1, value)
    if place == "body":
        return replace(request, body=text)
    return replace(request, url=f"{without_fragment(request.url).partition('?')[0]}?{text}")


def _texts(request: Fetch) -> dict[str, str]:
    return {"body": request.body, "query": without_fragment(request.url).partition("?")[2]}


def _inside(value: Json, path: Path) -> Iterator[Parameter]:
    holder = _holder(value, is_whole=len(path) == 1) if len(path) <= MAX_DEPTH else None
    if holder is None or not (holder.members or len(path) == 1):
        yield Parameter(path, value)
        return
    for name, member in holder.members.items():
        yield from _inside(member, (*path, name))


def _set(old: Json, path: Path, depth: int, value: Json) -> Json:
    if depth == len(path):
        return value
    holder = _holder({} if old is None else old, is_whole=depth == 1)
    return holder.put(path[depth], _set(holder.members.get(path[depth]), path, depth + 1, value)) if holder else old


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
    if is_whole or _FORM.fullmatch(text):
        return _Holder(dict(parse_qsl(text, keep_blank_values=True)), lambda name, new: with_fields(text, {name: new}))
    return _matches(text, _ARGUMENT, str) if "{" in text else None


def _matches(text: str, member: re.Pattern[str], written: Callable[[str], str]) -> _Holder:
    """Members can be changed in such a text, but none added."""
    found = {match["name"]: match for match in reversed(list(member.finditer(text)))}

    def put(name: str, new: Json) -> str:
        match = found.get(name)
        return f"{text[: match.start('value')]}{written(str(new))}{text[match.end('value') :]}" if match else text

    return _Holder({name: match["value"] for name, match in found.items()}, put)
