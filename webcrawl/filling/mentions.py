"""The things that a sentence mentions, found by their kind, and the labels that the words around them give."""

import re
from collections.abc import Iterable, Iterator
from enum import StrEnum
from functools import cache
from typing import NamedTuple

from webcrawl.text.dates import find_dates
from webcrawl.text.quantities import Quantity, find_quantities, read_quantity, read_unit
from webcrawl.words import pattern, words

_MIN_OWN_WORDS = 4  # characters of a project's name that are neither common words nor its owner's name
_MAX_BEFORE = 120  # characters of the words before a mention
_FIRST_SIGN = 0xE000  # of the private characters that stand for mentions
_CHARACTERS = {"party": r"[\u4e00-\u9fffA-Za-z()（）]", "project": r"[^，。；：！？,;:“”\"《》【】|\s]"}
_IN_WORDS = re.compile(
    r"[〇○零一二]{2}[〇○零一二三四五六七八九]{2}年[一二三四五六七八九十]{1,2}月[一二三四五六七八九十]{1,3}日"
)
_IN_CAPITALS = re.compile(
    r"[壹贰叁肆伍陆柒捌玖拾][零壹贰叁肆伍陆柒捌玖拾佰仟百千万亿]+[元圆](?:[零壹贰叁肆伍陆柒捌玖角分]+)?整?"
)
_DIGIT = re.compile(r"\d")
_SLOT = re.compile(r"<([a-z]+)>")


class Kind(StrEnum):
    PARTY = "party"
    AGENT = "agent"
    PROJECT = "project"
    CODE = "code"
    PLACE = "place"
    MONEY = "money"
    AREA = "area"
    TIME = "time"
    AMOUNT = "amount"
    DATE = "date"


AMOUNTS = frozenset({Kind.MONEY, Kind.AREA, Kind.TIME, Kind.AMOUNT})

_SIGNS = {kind: chr(_FIRST_SIGN + n) for n, kind in enumerate(Kind)}
_SAMPLE_UNITS = {Kind.AREA: "ha", Kind.TIME: "天"}
_CURRENCY = re.compile(r"[$£€¥￥元圆]|\b[A-Z]{3}|(?i:pound|dollar|euro)")


class Mention(NamedTuple):
    start: int
    end: int
    kind: Kind


def mentions_in(text: str, short_names: Iterable[str] = ()) -> list[Mention]:
    """In the order of the text. Of two that overlap, the one of the kind that is sought first stands."""
    parties = list(parties_in(text))
    dates = list(_dates(text))
    places = [Mention(start, end, Kind.PLACE) for start, end in _named(text, "places", "project")]
    sought = [
        *(place for place in places if text[place.start].isascii()),  # its capitals would make it a party
        *_projects(text, [party for party in parties if not text[party.start : party.end].isascii()]),
        *dates,
        *_amounts(text),
        *(Mention(*match.span(), Kind.CODE) for match in _names("codes").finditer(text)),
        *parties,
        *places,
        *(Mention(*match.span(), Kind.PARTY) for name in short_names for match in re.finditer(re.escape(name), text)),
        *(Mention(*match.span(), Kind.PARTY) for match in pattern("prose", "ourselves").finditer(text)),
    ]
    taken, found = bytearray(len(text)), []
    for mention in sought:
        if not any(taken[mention.start : mention.end]):
            taken[mention.start : mention.end] = b"\1" * (mention.end - mention.start)
            found.append(mention)
    return sorted(found)


def roles_in(text: str, mentions: list[Mention]) -> Iterator[tuple[Mention, str]]:
    """Each mention with each label that the words around it give it."""
    outline, places = _outline(text, mentions)
    for mention, place in zip(mentions, places, strict=True):
        for label, before, after in _roles().get(mention.kind, ()):
            if after.match(outline, place + 1) and before.search(outline, max(0, place - _MAX_BEFORE), place):
                yield mention, label


def parties_in(text: str) -> Iterator[Mention]:
    for start, end in _named(text, "parties", "party"):
        yield Mention(start, end, Kind.AGENT if pattern("prose", "agents").search(text, start, end) else Kind.PARTY)


def _projects(text: str, parties: list[Mention]) -> Iterator[Mention]:
    """A name that ends inside a party's, as at the 工程 of 某工程公司, is none."""
    for start, end in () if text.isascii() else _named(text, "projects", "project"):
        inside = [party for party in parties if party.start < end and start < party.end]
        own = text[max([start, *(party.end for party in inside[:1])]) : end]
        is_cut_short = any(party.end >= end for party in inside)
        if not is_cut_short and len(pattern("prose", "common").sub("", own)) >= _MIN_OWN_WORDS:
            yield Mention(start, end, Kind.PROJECT)


def _named(text: str, key: str, kind: str) -> Iterator[tuple[int, int]]:
    """The names in the runs of text between the words that no name has."""
    blanked = _stops(kind).sub(lambda stop: "|" * len(stop[0]), text)
    return (match.span() for match in _names(key).finditer(blanked))


def _dates(text: str) -> Iterator[Mention]:
    yield from (Mention(*match.span(), Kind.DATE) for match in _IN_WORDS.finditer(text))
    if _DIGIT.search(text):
        yield from (Mention(date.start, date.end, Kind.DATE) for date in find_dates(text) if date.day)


def _amounts(text: str) -> Iterator[Mention]:
    for match in _IN_CAPITALS.finditer(text):
        if read_quantity(match[0]):
            yield Mention(*match.span(), Kind.MONEY)
    for quantity in find_quantities(text) if _DIGIT.search(text) else ():
        if quantity.unit and quantity.unit.dimension:
            yield Mention(quantity.start, quantity.end, _kind_of(quantity, text[quantity.start : quantity.end]))


def _kind_of(quantity: Quantity, text: str) -> Kind:
    for kind, name in _SAMPLE_UNITS.items():
        if (unit := read_unit(name)) and quantity.unit and unit.dimension == quantity.unit.dimension:
            return kind
    return Kind.MONEY if _CURRENCY.search(text) else Kind.AMOUNT


def _outline(text: str, mentions: list[Mention]) -> tuple[str, list[int]]:
    """The text with one sign for each mention, and the places of those signs."""
    outline, places, at = "", [], 0
    for mention in mentions:
        outline += text[at : mention.start]
        places.append(len(outline))
        outline, at = outline + _SIGNS[mention.kind], mention.end
    return outline + text[at:], places


@cache
def _stops(kind: str) -> re.Pattern[str]:
    return re.compile("|".join((*words("prose", "stops"), *words("prose", f"{kind}_stops"))))


@cache
def _names(key: str) -> re.Pattern[str]:
    parts = _CHARACTERS | {name: pattern("prose", name).pattern for name in ("bracketed", "plain")}
    return re.compile(_filled_in(pattern("prose", key).pattern, parts))


@cache
def _roles() -> dict[Kind, list[tuple[str, re.Pattern[str], re.Pattern[str]]]]:
    """By kind: each label, with what stands before such a mention and what after."""
    roles: dict[Kind, list[tuple[str, re.Pattern[str], re.Pattern[str]]]] = {}
    for entry in words("prose", "roles"):
        label, _, around = entry.partition("=")
        before, kind, after = _SLOT.split(_filled_in(around, {str(kind): sign for kind, sign in _SIGNS.items()}))
        roles.setdefault(Kind(kind), []).append((label, re.compile(f"{before}$"), re.compile(after)))
    return roles


def _filled_in(form: str, parts: dict[str, str]) -> str:
    for name, part in parts.items():
        form = form.replace(f"{{{name}}}", part)
    return form
