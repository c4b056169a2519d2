"""A style sheet as the rules that bear on whether text is seen, on a desktop screen.

Tokenising a whole sheet costs many times what reading its page does. So the sheet is only cut at its braces, and
tinycss2 reads the few rules that turn out to concern the page.
"""

import operator
import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

import tinycss2
from tinycss2.ast import Declaration

__all__ = ["Rule", "applies_on_screen", "declarations_in", "imports_in", "pixels", "rules_in"]

_SCREEN_PIXELS = {"width": 1366, "height": 768}
_SCREEN_TRAITS = {
    "orientation": "landscape",
    "hover": "hover",
    "any-hover": "hover",
    "pointer": "fine",
    "any-pointer": "fine",
    "prefers-color-scheme": "light",
    "prefers-reduced-motion": "no-preference",
}
_PIXELS_PER_UNIT = {"": 1, "px": 1, "pt": 4 / 3, "em": 16, "rem": 16, "%": 1, "vw": 13.66, "vh": 7.68}
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq}
_PREFIXES = {"min-": ">=", "max-": "<=", None: "="}

_PROPERTY = (
    r"display|visibility|opacity|font(?:-size)?|color|position|left|right|top|margin-(?:left|top)|text-indent|"
    r"(?:max-)?(?:width|height)|overflow(?:-[xy])?|clip(?:-path)?|transform|padding(?:-top|-bottom)?|float|"
    r"transition|animation(?:-name)?|(?:-webkit-)?background-clip"
)
_READ_PROPERTY = re.compile(_PROPERTY)
_STRING = r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""
_COMMENT = re.compile(rf"({_STRING}|url\([^)\"']*+\))|/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)
_UP_TO_BRACE = re.compile(rf"""((?:[^{{}}"'\\]++|{_STRING}|\\.?|["'])*+)([{{}}]|\Z)""", re.DOTALL)
_STATEMENTS = re.compile(rf"""\s*(?:@(?:{_STRING}|\([^()]*+\)|[^;])*+;\s*)*+""")
_IMPORT = re.compile(rf"""@import(?:{_STRING}|\([^()]*+\)|[^;{{}}])*+""", re.IGNORECASE)
_AT_RULE = re.compile(r"@([\w-]*)(.*)", re.DOTALL)
_LENGTH = re.compile(r"([-+]?(?:\d+\.?\d*|\.\d+))([a-z%]*)")
_MEDIA_TERM = re.compile(r"\([^()]*\)|[a-z-]+")
_MEDIA_SIZE = re.compile(r"(?:([\d.]+[a-z]*)([<>]=?))?(min-|max-)?(?:device-)?(width|height)(?:(:|[<>]?=|[<>])(.+))?")


class Rule(NamedTuple):
    """Both parts as the sheet spells them."""

    selectors: str
    declarations: str


class Declared(NamedTuple):
    value: str
    important: bool


def rules_in(css: str) -> Iterator[Rule]:
    """The style rules in their order, less those for other media. Rules nested in another are not read."""
    blocks: list[tuple[str, bool]] = []  # those that are open: the prelude, and whether what is in it applies
    for text, brace in _UP_TO_BRACE.findall(_without_comments(css)):
        if brace == "{":
            prelude = (_STATEMENTS.sub("", text, count=1) if "@" in text else text).strip()
            outer, applies = blocks[-1] if blocks else ("@", True)
            blocks.append((prelude, applies and outer.startswith("@") and _holds(prelude)))
        elif blocks:
            prelude, applies = blocks.pop()
            if applies and not prelude.startswith("@"):
                yield Rule(prelude, text)


@lru_cache(maxsize=256)
def imports_in(css: str) -> tuple[str, ...]:
    """The hrefs of the `@import` rules that apply on a screen."""
    head = _without_comments(css).partition("{")[0] if "@import" in css.lower() else ""
    return tuple(filter(None, map(_imported, _IMPORT.findall(head))))


@lru_cache(maxsize=16384)
def declarations_in(text: str) -> Mapping[str, Declared]:
    """The properties of a rule or a `style` attribute that can hide or show text, in lower case."""
    found: dict[str, Declared] = {}
    for one in tinycss2.parse_blocks_contents(text, skip_comments=True, skip_whitespace=True):
        if isinstance(one, Declaration) and _READ_PROPERTY.fullmatch(one.lower_name):
            name, value = one.lower_name, tinycss2.serialize(one.value).strip().lower()
            if name == "font":
                name, value = "font-size", _size_in_font(value)
            if one.important or not (name in found and found[name].important):
                found[name] = Declared(value, one.important)
    return found


@lru_cache(maxsize=1024)
def applies_on_screen(media: str) -> bool:
    """Whether a list of media queries holds. What we cannot tell of a screen does not hold."""
    return not media.strip() or any(map(_query_holds, media.lower().split(",")))


def pixels(value: str | None) -> float | None:
    """A length or a bare number; None for a keyword or a calculation."""
    match = _LENGTH.fullmatch(value or "")
    return float(match[1]) * _PIXELS_PER_UNIT[match[2]] if match and match[2] in _PIXELS_PER_UNIT else None


def _without_comments(css: str) -> str:
    return _COMMENT.sub(r"\1", css) if "/*" in css or "<!--" in css else css


def _imported(statement: str) -> str | None:
    prelude = getattr(tinycss2.parse_one_rule(statement), "prelude", ())
    tokens = [token for token in prelude if token.type != "whitespace"]
    conditions = (token.serialize() for token in tokens[1:])
    if not (tokens and applies_on_screen(" ".join(one for one in conditions if not one.startswith("layer")))):
        return None
    inside = getattr(tokens[0], "arguments", tokens[:1])  # url("…") is a function, and url(…) one token
    return next((str(token.value) for token in inside if token.type in ("url", "string")), None)


def _size_in_font(shorthand: str) -> str:
    sizes = (word.partition("/")[0] for word in shorthand.split())
    return next((size for size in sizes if pixels(size) == 0), "medium")


def _holds(prelude: str) -> bool:
    if not (at_rule := _AT_RULE.match(prelude)):
        return True
    name, condition = at_rule[1].lower(), at_rule[2].strip()
    if name == "media":
        return applies_on_screen(condition)
    return name == "layer" or (name == "supports" and not condition.lower().startswith("not"))


def _query_holds(query: str) -> bool:
    terms = [term for term in _MEDIA_TERM.findall(query) if term not in ("only", "and")]
    negated = terms[:1] == ["not"]
    return bool(terms) and all(map(_term_holds, terms[negated:])) != negated


def _term_holds(term: str) -> bool:
    feature = "".join(term.strip("()").split())
    if not (size := _MEDIA_SIZE.fullmatch(feature)):
        name, _, value = feature.partition(":")
        return term in ("all", "screen") or _SCREEN_TRAITS.get(name) == value
    low, low_sign, prefix, side, sign, high = size.groups()
    screen = _SCREEN_PIXELS[side]
    above = not low or _compares(pixels(low), low_sign, screen)
    return above and (not high or _compares(screen, _PREFIXES[prefix] if sign == ":" else sign, pixels(high)))


def _compares(left: float | None, sign: str, right: float | None) -> bool:
    return left is not None and right is not None and _COMPARISONS[sign](left, right)
