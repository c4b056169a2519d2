"""JavaScript's values, operators and built-in functions, as far as addresses are made with them."""

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, unquote

from tree_sitter import Node

MAX_TEXT = 10_000  # characters; a longer string is unknown

Value = Any  # a str, an int, a bool, None for null and undefined, a dict, a list, or a class of this package
Scope = dict[str, Value]

_INTEGER = re.compile(r"\s*-?\d{1,15}\s*")  # a longer one would be rounded
_MAX_INTEGER = 2**53
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|(.))", re.DOTALL)
_CONTROLS = {"n": "\n", "r": "\r", "t": "\t", "\n": ""}
_UNRESERVED, _RESERVED = "!*'()", ";/?:@&=+$,#"


@dataclass(frozen=True)
class Unknown:
    """`name` is how the script calls it, as in `layer.open`."""

    name: str = ""


UNKNOWN = Unknown()


@dataclass(frozen=True, eq=False)
class Function:
    node: Node
    scopes: tuple[Scope, ...]  # in which it was defined, the innermost first


def unescaped(source: str) -> str:
    return _ESCAPE.sub(lambda m: _CONTROLS.get(m[3], m[3]) if m[3] else chr(int(m[1] or m[2], 16)), source)


def as_text(value: Value) -> str | None:
    """None if it is unknown, or nothing that belongs in an address."""
    if isinstance(value, bool):
        return str(value).lower()
    return str(value) if isinstance(value, str | int) else None


def as_number(value: Value) -> int | None:
    is_whole = isinstance(value, int) or (isinstance(value, str) and _INTEGER.fullmatch(value))
    return int(value) if is_whole else None


def truth(value: Value) -> bool | None:
    return None if isinstance(value, Unknown) else value not in (None, "", 0)


def known(value: Value) -> Value:
    """For a result that is None where it could not be had."""
    is_too_large = (isinstance(value, str) and len(value) > MAX_TEXT) or (
        isinstance(value, int) and abs(value) > _MAX_INTEGER
    )
    return UNKNOWN if value is None or is_too_large else value


_ON_NUMBERS: dict[str, Callable[[int, int], Value]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "%": lambda one, other: one % other if one >= 0 < other else None,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def operate(sign: str, left: Value, right: Value) -> Value:
    if isinstance(left, Unknown) or isinstance(right, Unknown):
        return UNKNOWN
    if sign in ("==", "===", "!=", "!=="):
        return _are_equal(left, right, strictly=sign in ("===", "!==")) != sign.startswith("!")
    if sign == "+" and str in (type(left), type(right)):
        return known(joined([left, right]))
    one, other = as_number(left), as_number(right)
    return UNKNOWN if one is None or other is None or sign not in _ON_NUMBERS else known(_ON_NUMBERS[sign](one, other))


def _are_equal(left: Value, right: Value, *, strictly: bool) -> bool:
    if isinstance(left, list | dict):
        return left is right
    if type(left) is type(right) or strictly or None in (left, right):
        return type(left) is type(right) and bool(left == right)
    return as_number(left or 0) is not None and as_number(left or 0) == as_number(right or 0)


def joined(parts: list[Value], between: str = "") -> str | None:
    texts = [text for part in parts if (text := as_text(part)) is not None]
    return between.join(texts) if len(texts) == len(parts) else None


def _old_escape(text: str) -> str:
    return "".join(f"%u{ord(c):04X}" if c > "\xff" else quote(c, "@*+/", encoding="latin-1") for c in text)


_ON_TEXT: dict[str, Callable[..., Value]] = {
    "String": str,
    "Number": as_number,
    "parseInt": lambda text, base=10: as_number(text),
    "isNaN": lambda text: False if as_number(text) is not None else None,
    "encodeURIComponent": lambda text: quote(text, _UNRESERVED),
    "encodeURI": lambda text: quote(text, _UNRESERVED + _RESERVED),
    "decodeURIComponent": unquote,
    "escape": _old_escape,
    "$.trim": str.strip,
}
_METHODS: dict[str, Callable[..., Value]] = {
    "concat": lambda text, *more: joined([text, *more]),
    "charAt": lambda text, at: text[at : at + 1],
    "endsWith": lambda text, end: text.endswith(end),
    "includes": lambda text, part: part in text,
    "indexOf": lambda text, part: text.find(part),
    "lastIndexOf": lambda text, part: text.rfind(part),
    "replace": lambda text, old, new: (
        old.sub(lambda _: joined([new]), text) if isinstance(old, re.Pattern) else text.replace(old, joined([new]), 1)
    ),
    "replaceAll": lambda text, old, new: text.replace(old, joined([new])),
    "slice": lambda text, start, end=None: text[start:end],
    "split": lambda text, between: text.split(between),
    "startsWith": lambda text, start: text.startswith(start),
    "substr": lambda text, start, size=None: text[start:][:size],
    "substring": lambda text, start, end=MAX_TEXT: text[max(0, min(start, end)) : max(0, start, end)],
    "toLowerCase": str.lower,
    "toString": lambda text: text,
    "toUpperCase": str.upper,
    "trim": str.strip,
}


def is_built_in(name: str) -> bool:
    return name in _ON_TEXT


def call_built_in(name: str, arguments: list[Value]) -> Value:
    return _applied(_ON_TEXT[name], arguments[0], arguments[1:]) if arguments else UNKNOWN


def call_method(target: Value, name: str, arguments: list[Value]) -> Value:
    """Of a string, a number or an array."""
    if isinstance(target, list):
        between = as_text(arguments[0]) if arguments else ","
        return known(joined(target, between)) if name == "join" and between is not None else UNKNOWN
    return _applied(_METHODS[name], target, arguments) if name in _METHODS else UNKNOWN


def _is_plain(value: Value) -> bool:
    """In a replacement, `$&` would stand for the match."""
    return "$&" not in value if isinstance(value, str) else isinstance(value, int | re.Pattern)


def _applied(function: Callable[..., Value], subject: Value, arguments: list[Value]) -> Value:
    text = as_text(subject)
    if text is None or not all(map(_is_plain, arguments)):
        return UNKNOWN
    try:
        return known(function(text, *arguments))
    except (TypeError, ValueError):  # arguments that JavaScript would convert
        return UNKNOWN
