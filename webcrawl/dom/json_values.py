"""Reading a JSON or XML reply, and finding one's way in it."""

import json
import re
from collections.abc import Iterator
from typing import Any

from webcrawl.dom.xml_values import parse_xml
from webcrawl.errors import PageError
from webcrawl.page import Page, view
from webcrawl.words import pattern

Json = Any
Path = tuple[str, ...]

MAX_DEPTH = 8  # to which arrays and fields are looked for

_START = re.compile(r"\s*(?:[\w$.]{1,100}\s*\(\s*)?(?=[\[{])")  # JSONP too
_MAX_SCRIPT = 300  # characters of script before or after the data
_MAX_VARIABLES = 50
_AFTER_SCRIPT = re.compile(
    r"""(?:[(;>]|\*/|&&|\)\]\}'?,?|\(\s*(?:"[^"]*"|'[^']*'|\d+)\s*,)\s*(?=\{\s*"|\[\s*[\[\]{])"""
)
_ASSIGNMENT = re.compile(r"""(?<![\w$])([\w$]++)(?:["']\])?\s*+=(?!=)\s*""")


class Number(str):
    """A number as the reply wrote it, so that 1.50 and a 20-digit id lose nothing."""

    __slots__ = ()


_decode = json.JSONDecoder(parse_int=Number, parse_float=Number, parse_constant=Number, strict=False).raw_decode


@view
def json_of(page: Page) -> Json:
    """The object or array that the page is, whatever type it claims; None for any other page."""
    text = page.text
    if text.lstrip().startswith("<"):
        return parse_xml(text, page.content_type)
    readings = (read(text) for read in (parse_json, _in_lines, _in_call, _in_variables))
    return next((data for data in readings if data is not None), None)


def parse_json(text: str) -> Json:
    start = _START.match(text)
    if not start:
        return None
    data, end = _value_at(text, start.end())
    return None if text[end:].strip(" \r\n\t);") else data


def _value_at(text: str, start: int) -> tuple[Json, int]:
    try:
        return _decode(text, start)
    except ValueError:
        return None, start
    except RecursionError:
        raise PageError("its JSON nests too deep to be read") from None


def _in_lines(text: str) -> Json:
    """JSON lines."""
    records = [parse_json(line) for line in text.split("\n") if line.strip()] if text.startswith('{"') else []
    return records if records and all(records) else None


def _in_call(text: str) -> Json:
    """After a guard such as while(1); or in a callback, with a little script around it."""
    script = _AFTER_SCRIPT.search(text, 0, _MAX_SCRIPT)
    if not script or '":' in text[: script.start()]:
        return None
    data, end = _value_at(text, script.end())
    return data if len(text[end:].strip()) <= _MAX_SCRIPT and '":' not in text[end:] else None


def _in_variables(text: str) -> Json:
    """A script that only assigns data: the value of its one variable, or an object of them all."""
    variables, end = {}, 0
    for _ in range(_MAX_VARIABLES):
        assignment = _ASSIGNMENT.search(text, end, end + _MAX_SCRIPT)
        if not assignment or re.search(r'":|<\w', text[end : assignment.start()]):
            break
        value, end = _value_at(text, assignment.end())
        if value is not None:
            variables[assignment[1]] = value
    if len(text[end:].strip()) > _MAX_SCRIPT or not any(isinstance(one, dict | list) for one in variables.values()):
        return None
    return variables if len(variables) > 1 else variables.popitem()[1]


def is_named(kind: str, key: str) -> bool:
    """Whether a key, less its namespace, is among those of this kind in words/json.toml."""
    return bool(pattern("json", kind).fullmatch(key.lower().rpartition(":")[2]))


def opened(value: Json) -> Json:
    """The value, or the JSON that it holds as a string, as ASP.NET's and some others' replies do."""
    inner = parse_json(value) if type(value) is str and value[:2] in ('{"', "[{", "[]") else None
    return value if inner is None else inner


def at(data: Json, path: Path) -> Json:
    for key in path:
        if isinstance(data, list):
            data = data[int(key)] if key.isdecimal() and int(key) < len(data) else None
        else:
            data = opened(data.get(key)) if isinstance(data, dict) else None
    return data


def leaves(data: Json, path: Path = ()) -> Iterator[tuple[Path, Json]]:
    """Every value that is no object, an array being one value."""
    if isinstance(data, dict) and data and len(path) < MAX_DEPTH:
        for key, value in data.items():
            yield from leaves(opened(value), (*path, key))
    else:
        yield path, data


def whole_number(value: Json) -> int | None:
    text = str(value)
    return int(text) if text.isascii() and text.isdecimal() and len(text) < 19 else None


def dumps(value: Json) -> str:
    """The value as JSON, with its numbers as they were written."""
    if isinstance(value, dict):
        return "{" + ",".join(f"{dumps(key)}:{dumps(inner)}" for key, inner in value.items()) + "}"
    if isinstance(value, list):
        return f"[{','.join(map(dumps, value))}]"
    return str(value) if isinstance(value, Number) else json.dumps(value, ensure_ascii=False)
