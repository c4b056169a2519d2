"""The general types of text: which a text is of, and which a column holds."""

from functools import lru_cache

from webcrawl.filling.attributes import Attribute, Holds, day_in
from webcrawl.text.normalize import fold
from webcrawl.text.quantities import read_quantity
from webcrawl.words import pattern

ORGANISATION, CODE = "organisation", "code"
_KINDS = (ORGANISATION, "project", "use", CODE, "place")  # the first that fits a column is its kind
_MOST = 0.6  # of a column's known cells
_SOME = 0.3  # of them, that bear out what its name says
_SHORT_NAME, _UNSURE = 8, 0.5  # so few characters may be of any kind, as 顺达物流 is short for a company
_MAX_TEXT = 120  # characters


def kind_of_column(attribute: Attribute) -> str | None:
    """By its name, unless its known cells say otherwise."""
    if attribute.holds is not Holds.TEXT:
        return None
    name = fold(attribute.name).replace("_", " ")
    named = [kind for kind in _KINDS if pattern("values", f"{kind}_columns").search(name)]
    return _kind_shown(attribute.examples, named) if len(attribute.examples) > 1 else next(iter(named), None)


def _kind_shown(cells: list[str], named: list[str]) -> str | None:
    borne_out = [kind for kind in named if strictness_of(kind, cells) >= _SOME]
    shown = [kind for kind in _KINDS if kind != CODE and strictness_of(kind, cells) >= _MOST]  # much has a digit
    return next(iter(borne_out + shown), None)


def strictness_of(kind: str | None, cells: list[str]) -> float:
    """The share of a column's known cells that are of its kind. One odd cell alone says nothing."""
    return sum(kind in kinds_of(cell) for cell in cells) / len(cells) if len(cells) > 1 else 1.0


def misfit_of(text: str, kind: str) -> float:
    """How surely, from 0 to 1, a text that does not show this kind is not of it."""
    if kinds_of(text) or is_prose(text):
        return 1
    if kind == ORGANISATION and pattern("values", "person").search(_plain(text)):
        return 0
    return _UNSURE if len(text) <= _SHORT_NAME else 1


@lru_cache(maxsize=16384)
def kinds_of(text: str) -> frozenset[str]:
    if len(text) > _MAX_TEXT or is_prose(text):
        return frozenset()
    plain = _plain(text)
    kinds = {kind for kind in _KINDS if pattern("values", kind).search(plain)}
    return frozenset(kinds - {CODE} if CODE in kinds and _is_day_or_amount(text) else kinds)


@lru_cache(maxsize=16384)
def is_prose(text: str) -> bool:
    return bool(pattern("values", "prose").search(_unspaced(text)))


def is_outcome_or_trail(text: str) -> bool:
    plain = _plain(text)
    return bool(pattern("values", "outcomes").fullmatch(plain) or pattern("values", "trails").search(plain))


def _is_day_or_amount(text: str) -> bool:
    quantity = read_quantity(text)
    return bool(day_in(text) or (quantity and quantity.unit))


def _plain(text: str) -> str:
    return _unspaced(text).lower()


def _unspaced(text: str) -> str:
    """A PDF's text has spaces anywhere, and they mean nothing in Chinese."""
    is_chinese = any("\u4e00" <= sign <= "\u9fff" for sign in text)
    return text.replace(" ", "") if is_chinese else text
