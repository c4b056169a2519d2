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
_MAX_TEXT = 120  # characters


def kind_of_column(attribute: Attribute) -> str | None:
    """By its name, unless its known cells say otherwise."""
    if attribute.holds is not Holds.TEXT:
        return None
    name = fold(attribute.name).replace("_", " ")
    named = [kind for kind in _KINDS if pattern("values", f"{kind}_columns").search(name)]
    if len(attribute.examples) <= 1:
        return next(iter(named), None)
    shares = {kind: share_of(kind, attribute.examples) for kind in _KINDS}
    borne_out = [kind for kind in named if shares[kind] >= _SOME]
    shown = [kind for kind in _KINDS if shares[kind] >= _MOST and kind != CODE]  # much else has a digit
    return next(iter(borne_out + shown), None)


def share_of(kind: str, texts: list[str]) -> float:
    return sum(kind in kinds_of(text) for text in texts) / len(texts)


@lru_cache(maxsize=16384)
def kinds_of(text: str) -> frozenset[str]:
    if len(text) > _MAX_TEXT or is_prose(text):
        return frozenset()
    plain = _plain(text)
    kinds = {kind for kind in _KINDS if pattern("values", kind).search(plain)}
    return frozenset(kinds - {CODE} if CODE in kinds and _is_day_or_amount(text) else kinds)


def is_person(text: str) -> bool:
    return bool(pattern("values", "person").search(_plain(text))) and not is_prose(text)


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
