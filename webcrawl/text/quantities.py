"""The one reader of numbers as people write them."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from webcrawl.text.normalize import plain_forms
from webcrawl.text.numerals import with_digits
from webcrawl.words import languages

__all__ = [
    "Quantity",
    "Unit",
    "find_quantities",
    "read_count",
    "read_quantity",
    "read_unit",
    "split_unit",
    "units_like",
]

_NUMBER = r"-?(?:\d{1,3}(?:[,， \xa0\u202f']\d{3}(?!\d)){1,5}|\d{1,18})(?:\.\d{1,18})?"
_EXPONENT = r"[⁻⁺]?[⁰¹²³⁴-⁹]{1,2}(?![⁰¹²³⁴-⁹])|\^[-+]?\d{1,2}(?!\d)"
_LOWERED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺", "0123456789-+", "^")
_IN_BRACKETS = re.compile(r"\s*[(（\[【]([^()（）\[\]]{1,24})[)）\]】]\s*$|\s*[/／,，]\s*([^/]{1,12})$")
_FILLERS = re.compile(r"^(?:单位:?|in |unit:? ?)|人民币[、,]? ?(?=.)|[、,] ?人民币|建筑(?=平)")
_COUNT = re.compile(
    r"(\d{1,3}(?:[,. \xa0\u202f]\d{3})+(?![\d.,]*\s?[kKmM万千w])|\d{1,12}(?:[.,]\d{1,3})?)"
    r" ?([kKmMw](?![a-zA-Z])|[万千亿])?"
)
_SCALES = {"k": 1e3, "千": 1e3, "w": 1e4, "万": 1e4, "m": 1e6, "亿": 1e8}
_COMPOUND_RATIOS = (12, 60)  # inches in a foot, minutes in an hour
_MAX_TEXT = 80  # characters of a text that is one quantity
_MAX_PREFIX = 12  # and before its first digit


def read_count(text: str) -> int | None:
    """The first whole number in a text: 1,997 and 1.997 are 1997, 2K is 2000, 1.2万 is 12000."""
    match = _COUNT.search(text)
    if not match:
        return None
    if match[2]:
        return round(float(re.sub(r"\s", "", match[1]).replace(",", ".")) * _SCALES[match[2].lower()])
    return int(re.sub(r"[.,]\d\d?$|\D", "", match[1]))


class Unit(NamedTuple):
    """`size` is in the dimension's first unit. A bare scale, as 万, has no dimension."""

    dimension: str
    size: float


class Quantity(NamedTuple):
    """`step` is the worth of its last digit."""

    number: float
    unit: Unit | None = None
    step: float = 1.0
    start: int = 0
    end: int = 0

    def to(self, unit: Unit) -> float:
        return float(f"{self.number * (self.unit or unit).size / unit.size:.12g}")


@lru_cache(maxsize=4096)
def read_unit(text: str) -> Unit | None:
    """A unit with its scale, as 万元 or "$ million"; or a rate of two, as 元/平方米."""
    text = _FILLERS.sub("", _plain(text).strip())
    above, slash, below = text.replace(" per ", "/").replace("每", "/").partition("/")
    if slash:
        return None if "/" in below else _rate(read_unit(above), read_unit(below))
    return _units().get(text) or _scaled_unit(text)


def _rate(above: Unit | None, below: Unit | None) -> Unit | None:
    if not (above and below):
        return None
    if below.dimension in ("time", "duration"):  # an hour's pay says nothing of a year's
        return above if below == _units()["year"] else Unit(f"{above.dimension}/{below}", above.size)
    return Unit(f"{above.dimension}/{below.dimension}", above.size / below.size)


def _scaled_unit(text: str) -> Unit | None:
    units = _units()
    for name, scale in units.items():
        rest = text.removeprefix(name) if text.startswith(name) else text.removesuffix(name)
        if not scale.dimension and rest != text and (unit := units.get(rest.strip())):
            return Unit(unit.dimension, unit.size * scale.size)
    return None


@lru_cache(maxsize=4096)
def split_unit(label: str) -> tuple[str, str | None]:
    """A label or header without the unit at its end, and that unit as it is written."""
    match = _IN_BRACKETS.search(label[-60:])
    written = match and (match[1] or match[2])
    if match and written and read_unit(written) and len(match[0]) < len(label):
        return label[: -len(match[0])], written.strip()
    return label, None


@lru_cache(maxsize=256)
def units_like(unit: Unit) -> list[Unit]:
    """The usual units of its dimension, in one of which a bare number may be."""
    same = list(dict.fromkeys(other for other in _units().values() if other.dimension == unit.dimension))
    scaled = [Unit(unit.dimension, size) for size in (1e4, 1e8)] if unit.dimension == "yuan" else []
    return list(dict.fromkeys([unit, *same[:3], *scaled]))


def find_quantities(text: str) -> list[Quantity]:
    """The numbers of a text that stand by themselves, each with its unit. 6 ft 5 in is one."""
    found: list[Quantity] = []
    plain = text.translate(_NARROW).lower()
    for match in _quantity().finditer(plain if len(plain) == len(text) else text):
        adjoins = found and match.start() - found[-1].end < 2
        previous = found[-1].unit if adjoins else None
        digits, unit = match["digits"], _unit_in(match, previous)
        number, step = _number_and_step(digits, match["exponent"] or match["power"], is_bare=bool(match["power"]))
        one = Quantity(number, unit, step, match.start(), match.end())
        if previous and unit and _goes_on(previous, unit):
            larger = found.pop()
            one = one._replace(number=larger.to(unit) + number, start=larger.start)
        found.append(one)
    return found


def _number_and_step(digits: str, exponent: str | None, *, is_bare: bool) -> tuple[float, float]:
    """A bare power, as 10⁴, has its base for its digits."""
    power = int((exponent or "0").translate(_LOWERED))
    mantissa = re.sub(r"[^\d.-]", "", digits.removesuffix("0") if is_bare else digits)
    return float(f"{mantissa}e{power}"), 0.1 ** len(digits.partition(".")[2]) * 10.0**power


def _unit_in(match: re.Match[str], previous: Unit | None) -> Unit | None:
    """After a currency's sign, m is a million; after hours, it is minutes."""
    each, currency, *_, scale, name, per = match.groups("")
    if name == "m" and currency:
        scale, name = "million", ""
    elif name == "m" and previous == _units()["h"]:
        scale, name = "", "min"
    written, divisor = scale + (name or currency), per or each
    if not written:
        return None
    return read_unit(f"{written}/{divisor}" if divisor else written)


def _goes_on(larger: Unit, smaller: Unit) -> bool:
    """As 6 ft 5 in, 2 h 35 min and 1亿2000万元 do."""
    if not larger.dimension:
        return larger.size > smaller.size
    return larger.dimension == smaller.dimension and round(larger.size / smaller.size, 6) in _COMPOUND_RATIOS


@lru_cache(maxsize=16384)
def read_quantity(text: str) -> Quantity | None:
    """The quantity that the text is, with no more beside it than "about" or a remark in brackets."""
    text = with_digits(text) if len(text) <= _MAX_TEXT else ""
    if not _DIGIT.search(text, 0, _MAX_PREFIX):
        return None
    head = _AROUND.sub("", text)
    found = find_quantities(head)
    return found[0] if len(found) == 1 and found[0].end - found[0].start == len(head) else None


_DIGIT = re.compile(r"\d")
_CURRENCY_CODES = ("usd", "rmb", "cny", "eur", "gbp", "hkd", "aud", "cad", "jpy")
_NARROW = {code: code - 0xFEE0 for code in map(ord, "０１２３４５６７８９．％＄／－")} | {ord("￥"): ord("¥")}
_AROUND = re.compile(r"^(?:约|共计?|人民币|approx\.? |about |ca?\. |~) ?|\s*[(（][^()（）]*[)）]\s*$|[整。;；\s]+$")


def _plain(text: str) -> str:
    return plain_forms(text).lower()


@cache
def _units() -> dict[str, Unit]:
    entries = ((name, entry) for table in languages("units").values() for name, some in table.items() for entry in some)
    return {
        name: Unit("" if dimension == "scales" else dimension, float(size))
        for dimension, entry in entries
        for size, _, names in [entry.partition(" ")]
        for name in names.split("|")
    }


@cache
def _quantity() -> re.Pattern[str]:
    def either(names: list[str]) -> str:
        ends = (re.escape(name) + "(?![a-z])" * name[-1].isascii() for name in sorted(names, key=len, reverse=True))
        return "|".join(ends)

    units = _units()
    raised = [name.replace("2", "²").replace("3", "³") for name in units if name[-1] in "23"]
    names = either([*(name for name, unit in units.items() if unit.dimension), *raised, "㎡", "㎏", "h㎡", "k㎡"])
    signs = "|".join(re.escape(name) for name in units if name[-1] in "$¥€£" or name in _CURRENCY_CODES)
    scales = either([name for name, unit in units.items() if not unit.dimension])
    return re.compile(
        rf"(?<![a-z\d.,/_$¥€£-])(?:每({names})约?)?(?:({signs}) ?)?(?P<digits>{_NUMBER})(?![.,/-]?\d)"
        rf"(?: ?[×x*·] ?10(?P<exponent>{_EXPONENT})|(?<=10)(?<![\d.,]10)(?P<power>{_EXPONENT}))?"
        rf"(?: ?({scales}))?(?: ?({names}))?(?: ?(?:/|per |an? |每) ?(?:建筑)?({names}))?(?![a-z])"
    )
