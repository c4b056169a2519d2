"""How a language and region write days and fractions, by the Unicode CLDR."""

import re
from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # Babel is slow to import, and most pages never ask
    from babel import Locale

__all__ = ["puts_day_first", "writes_decimal_comma"]

_TAG = re.compile(r"\s*([a-z]{2,3})(?:[-_][a-z]{4})?(?:[-_]([a-z]{2}))?(?![a-z])")
_SOLD_WORLDWIDE = frozenset("ai am cc co fm gg io la ly me sh so to tv ws".split())  # they tell no country


@lru_cache(maxsize=256)
def puts_day_first(tag: str, domain: str = "") -> bool | None:
    """`domain` is a host's last label. Themes say en-US by default, so a country's domain may contradict it."""
    language, region = _parts(tag)
    is_country = len(domain) == 2 and domain.isalpha() and domain not in _SOLD_WORLDWIDE
    country = {"uk": "gb"}.get(domain, domain) if is_country else ""
    regions = [region, country] if (language, region) == ("en", "us") else [region or country]
    orders = {_day_first_in(language, one) for one in regions if one} or {_day_first_in(language, "")}
    return orders.pop() if len(orders) == 1 else None


@lru_cache(maxsize=256)
def writes_decimal_comma(tag: str) -> bool | None:
    language, region = _parts(tag)
    if language == "en":  # in CLDR, English follows its region; on the web it seldom does
        return False
    from babel.numbers import get_decimal_symbol

    locale = _locale(language, region) if language else None
    return get_decimal_symbol(locale) == "," if locale else None


def _parts(tag: str) -> tuple[str, str]:
    match = _TAG.match(tag.lower())
    return (match[1], match[2] or "") if match else ("", "")


def _day_first_in(language: str, region: str) -> bool | None:
    """Where numeric dates begin with the year, only a long form that begins with the day tells."""
    if language in ("", "en") and not region:
        return None
    locale = _locale(language or "und", region)
    if locale is None or (locale.language == "en" and locale.territory != region.upper()):
        return None
    short, long = (re.findall("[dMy]", locale.date_formats[width].pattern)[0] for width in ("short", "long"))
    return short == "d" if short != "y" else long == "d" or None


def _locale(language: str, region: str) -> "Locale | None":
    """A region that CLDR lacks for this language leaves the language."""
    from babel import Locale, UnknownLocaleError

    for name in (f"{language}_{region}".rstrip("_"), language):
        try:
            return Locale.parse(name) if name != "und" else None
        except (UnknownLocaleError, ValueError):
            continue
    return None
