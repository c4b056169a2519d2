"""Reading a JSON reply, and finding one's way in it."""

import json
import re
from collections.abc import Iterator
from typing import Any

from webcrawl.errors import PageError
from webcrawl.page import Page, view

Json = Any
Path = tuple[str, ...]

MAX_DEPTH = 8  # to which arrays and fields are looked for

_START = re.compile(r"\s*(?:[\w$.]{1,100}\s*\(\s*)?(?=[\[{])")  # JSONP too


class Number(str):
    """A number as the reply wrote it, so that 1.50 and a 20-digit id lose nothing."""

    __slots__ = ()


_decode = json.JSONDecoder(parse_int=Number, parse_float=Number, parse_constant=Number, strict=False).raw_decode


@view
def json_of(page: Page) -> Json:
    """The object or array that the page is, whatever type it claims; None for any other page."""
    return parse_json(page.text)


def parse_json(text: str) -> Json:
    start = _START.match(text)
    if not start:
        return None
    try:
        data, end = _decode(text, start.end())
    except ValueError:
        return None
    except RecursionError:
        raise PageError("its JSON nests too deep to be read") from None
    return None if text[end:].strip(" \r\n\t);") else data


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
