"""The one reader of numbers as people write them."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from webcrawl.text.digits import NUMBER, shows_decimal_comma, with_point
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
    "settle_decimal_comma",
    "split_unit",
    "units_like",
    "without_scale",
]

_EXPONENT = r"[⁻⁺]?[⁰¹²³⁴-⁹]{1,2}(?![⁰¹²³⁴-⁹])|\^[-+]?\d{1,2}(?!\d)"
_LOWERED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺", "0123456789-+", "^")
_IN_BRACKETS = re.compile(r"\s*[(（\[【]([^()（）\[\]]{1,24})[)）\]】]\s*$|\s*[/／,，]\s*([^/]{1,12})$")
_THOUSANDS = re.compile(r"(?<=[^\d,. ]) ?['’]?000s?$")  # as a header has £'000
_FILLERS = re.compile(r"^(?:单位:?|in |unit:? ?)|人民币[、,]? ?(?=.)|[、,] ?人民币|建筑(?=平)")
_COUNT = re.compile(
    r"(\d{1,3}(?:[,. \xa0\u202f]\d{3})+(?![\d.,]*\s?[kKmM万千w])|\d{1,12}(?:[.,]\d{1,3})?)"
    r" ?([kKmMw](?![a-zA-Z])|[万千亿])?"
)
_SCALES = {"k": 1e3, "千": 1e3, "w": 1e4, "万": 1e4, "m": 1e6, "亿": 1e8}
_MONEY_SCALES = {"m": "million", "mm": "million", "b": "billion"}  # only beside a currency
_BRACKETED = r"[(（\[【]([^()（）\[\]【】]{1,16})[)）\]】]"
_UNIT_AFTER, _UNIT_BEFORE = re.compile(f" ?{_BRACKETED}"), re.compile(rf"^({_BRACKETED}) ?(.+)")
_CURRENCY_ALONE = ("人民币", "rmb", "cny")  # in brackets, these say nothing of 元 or 万元
_TO = re.compile(r"(?: ?[(（][^()（）\d]{1,10}[)）]|以上|[起整])? ?(?:[-–—~～〜]{1,2}|[至到]|to|bis) ?")
_AND = re.compile(" and ")
_CODE_GOES_ON = re.compile(r"(?<=\d)-\d")
_MAX_RANGE_RATIO = 100  # of the ends of a range, if one takes its unit from the other
_COMPOUND_RATIOS = (12, 60)  # inches in a foot, minutes in an hour
_CENT = 0.01
_HAVE_CENTS = ("dollars", "euros", "sterling")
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
    """`step` is the worth of its last digit. Of a range, `number` is the low end and `high` the other."""

    number: float
    unit: Unit | None = None
    step: float = 1.0
    start: int = 0
    end: int = 0
    high: float | None = None

    def to(self, unit: Unit) -> float:
        return float(f"{self.number * (self.unit or unit).size / unit.size:.12g}")


@lru_cache(maxsize=4096)
def read_unit(text: str) -> Unit | None:
    """A unit with its scale, as 万元 or "$ million"; or a rate of two, as 元/平方米."""
    text = _THOUSANDS.sub("k", _FILLERS.sub("", _plain(text).strip()))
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


def without_scale(text: str) -> Unit | None:
    """The unit that is left of 万元 or "$ million"; 千米 and km stay as they are."""
    plain = _FILLERS.sub("", _plain(text).strip())
    scales = [name for name, unit in _units().items() if not unit.dimension and plain not in _units()]
    rests = (rest for name in scales for rest in (plain.removeprefix(name), plain.removesuffix(name)) if rest != plain)
    return next(filter(None, map(read_unit, sorted(rests, key=len))), read_unit(text))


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
    """The usual units of its dimension, in one of which a bare number may be. A price in cents says so."""
    if unit.dimension in _HAVE_CENTS:
        return list(dict.fromkeys([unit, Unit(unit.dimension, 1.0)]))
    same = list(dict.fromkeys(other for other in _units().values() if other.dimension == unit.dimension))
    scaled = [Unit(unit.dimension, size) for size in (1e4, 1e8)] if unit.dimension == "yuan" else []
    return list(dict.fromkeys([unit, *same[:3], *scaled]))


class _Amount(NamedTuple):
    """A number with the parts of its unit as they are written. `currency` stands before it, and `name` after."""

    digits: str
    number: float
    step: float
    start: int
    end: int
    currency: str
    scale: str
    name: str
    per: str
    high: float | None = None

    @property
    def unit(self) -> Unit | None:
        written = self.scale + (self.name or self.currency)
        return read_unit(f"{written}/{self.per}" if self.per else written) if written else None

    @property
    def worth(self) -> float:
        return self.number * (self.unit.size if self.unit else 1)


def settle_decimal_comma(texts: Iterable[str]) -> bool | None:
    """Whether the numbers of one page have decimal commas, if any tells. "Pages 12,13" and "section 2.1" do not."""
    votes = 0
    for text in texts:
        for amount in _amounts(text, None):
            shown = shows_decimal_comma(amount.digits)
            is_surely_number = amount.unit or amount.digits == text or {".", ","} <= set(amount.digits)
            if shown is not None and is_surely_number:
                votes += 1 if shown else -1
    return votes > 0 if votes else None


def find_quantities(text: str, decimal_comma: bool | None = None) -> list[Quantity]:
    """The numbers of a text that stand by themselves, each with its unit. 6 ft 5 in is one, and so is 5-8 km."""
    found: list[Quantity] = []
    for amount in _amounts(text, decimal_comma):
        adjoins = found and amount.start - found[-1].end < 2
        previous = found[-1].unit if adjoins else None
        is_minutes = amount.name == "m" and previous == _units()["h"]
        unit = _units()["min"] if is_minutes else amount.unit
        one = Quantity(amount.number, unit, amount.step, amount.start, amount.end, amount.high)
        if previous and (whole := _continued(found[-1], previous, one, amount)):
            found[-1] = whole
        else:
            found.append(one)
    return found


def _continued(larger: Quantity, unit: Unit, rest: Quantity, written: _Amount) -> Quantity | None:
    """The two as one, if they are. A lone digit after a scale is of the next place down: 1万2 is 12000."""
    if not unit.dimension and larger.end == rest.start and not written.scale:
        place = unit.size / 10 if len(written.digits) == 1 else 1
        number = larger.number * unit.size + rest.number * place
        scale = 1 if rest.unit else unit.size
        return Quantity(number / scale, rest.unit or unit, rest.step * place / scale, larger.start, rest.end)
    if _is_cents(unit, rest.unit):
        return larger._replace(number=round(larger.number + rest.number * _CENT, 2), step=_CENT, end=rest.end)
    if rest.unit and _goes_on(unit, rest.unit):
        return rest._replace(number=larger.to(rest.unit) + rest.number, start=larger.start)
    return None


def _is_cents(larger: Unit, smaller: Unit | None) -> bool:
    return larger.size == 1 and smaller == Unit("", _CENT)


def _amounts(text: str, decimal_comma: bool | None) -> Iterator[_Amount]:
    plain = text.translate(_NARROW).lower()
    text, at = plain if len(plain) == len(text) else text, 0
    while match := _quantity(_APART).search(text, at):
        low = _amount(match, decimal_comma)
        link = (_AND if text.endswith("between ", 0, low.start) else _TO).match(text, low.end)
        second = _quantity("").match(text, link.end()) if link else None
        high = _amount(second, decimal_comma) if second else None
        at = (high or low).end
        if not _CODE_GOES_ON.match(text, at):
            yield from _linked(low, high, text[low.end : high.start]) if high else [low]


def _linked(low: _Amount, high: _Amount, link: str) -> list[_Amount]:
    """What two amounts with a dash between them are: a range, two things, or a code such as 2019-81."""
    if not (low.unit or high.unit):
        return [] if link == "-" else [low]
    if len({unit.dimension.partition("/")[0] for unit in (low.unit, high.unit) if unit and unit.dimension}) > 1:
        return [low, high]
    return [_up_to(whole, high)] if (whole := _low_end(low, high)) else []


def _up_to(low: _Amount, high: _Amount) -> _Amount:
    top = high.worth / low.unit.size if low.unit and high.unit else high.number
    return low._replace(end=high.end, high=float(f"{top:.12g}"))


def _low_end(low: _Amount, high: _Amount) -> _Amount | None:
    """With what it leaves to the high end to say: 5-8万元 begins at 5万元, but 8000-1.2万元 at 8000元."""
    shares_scale = not (low.scale or low.name) and low.number <= high.number
    scale = high.scale if shares_scale else low.scale
    whole = low._replace(scale=scale, name=low.name or high.name, per=low.per or high.per)
    if whole.unit == low.unit:
        return whole
    return whole if whole.number <= 0 or whole.worth <= high.worth <= whole.worth * _MAX_RANGE_RATIO else None


def _amount(match: re.Match[str], decimal_comma: bool | None) -> _Amount:
    parts = match.groupdict("")
    scale, per = parts["scale"] or _MONEY_SCALES.get(parts["short"], ""), parts["per"] or parts["each"]
    amount = _Amount(parts["digits"], 0, 0, *match.span(), parts["currency"], scale, parts["name"], per)
    amount = _with_bracketed_unit(amount, match.string)
    if decimal_comma is None and amount.unit == _units()["eur"]:  # no price has a tenth of a cent
        decimal_comma = "." in amount.digits
    number, step = _number_and_step(with_point(amount.digits, decimal_comma), parts["exponent"], parts["power"])
    if cents := int(parts["jiao"] or 0) * 10 + int(parts["fen"] or parts["cents"] or 0):
        step = 0.01 / (amount.unit.size if amount.unit else 1)
        number = round(number + cents * step, 12)
    return amount._replace(number=number, step=step)


def _with_bracketed_unit(amount: _Amount, text: str) -> _Amount:
    """As 9800（元）, 128万（元） and $1.2 (million). After a unit of its own, a bracket is a remark."""
    match = None if amount.name else _UNIT_AFTER.match(text, amount.end)
    if not match or match[1] in _CURRENCY_ALONE or not (unit := read_unit(match[1])):
        return amount
    written = _FILLERS.sub("", _plain(match[1]).strip())
    if not unit.dimension:
        return amount._replace(end=match.end(), scale=written)
    repeats_scale = unit != without_scale(written)
    return amount._replace(end=match.end(), name=written, scale="" if repeats_scale else amount.scale)


def _number_and_step(digits: str, exponent: str, bare_power: str) -> tuple[float, float]:
    """A bare power, as 10⁴, has its base for its digits."""
    power = int((exponent or bare_power or "0").translate(_LOWERED))
    mantissa = digits.removesuffix("0") if bare_power else digits
    return float(f"{mantissa}e{power}"), 0.1 ** len(digits.partition(".")[2]) * 10.0**power


def _goes_on(larger: Unit, smaller: Unit) -> bool:
    """As 6 ft 5 in, 2 h 35 min and 1亿2000万元 do."""
    if not larger.dimension:
        return larger.size > smaller.size
    return larger.dimension == smaller.dimension and round(larger.size / smaller.size, 6) in _COMPOUND_RATIOS


@lru_cache(maxsize=16384)
def read_quantity(text: str, decimal_comma: bool | None = None) -> Quantity | None:
    """The quantity that the text is, with no more beside it than "about" or a remark in brackets."""
    text = with_digits(text) if len(text) <= _MAX_TEXT else ""
    if not _DIGIT.search(text, 0, _MAX_PREFIX):
        return None
    head = _AROUND.sub("", text)
    if (before := _UNIT_BEFORE.match(head)) and (read_unit(before[2]) or before[2] in _SPELLINGS):
        head = _AROUND.sub("", before[3]) + before[1]
    found = find_quantities(head, decimal_comma)
    is_whole = found and not found[0].start and _REMARK.fullmatch(head, found[0].end)
    return found[0] if is_whole else None


_DIGIT = re.compile(r"\d")
_CURRENCY_CODES = ("usd", "rmb", "cny", "eur", "gbp", "hkd", "aud", "cad", "jpy", "chf", "inr", "rs", "rs.")
_SPELLINGS = ("大写", "小写")
_NARROW = {code: code - 0xFEE0 for code in map(ord, "０１２３４５６７８９．％＄／－")} | str.maketrans("￥−", "¥-")
_AROUND = re.compile(r"^(?:约|共计?|人民币|approx\.? |about |ca?\. |~) ?|[整正。;；\s]+$")
_REMARK = re.compile(r"[整正]?(?:\s*[(（][^()（）]*[)）])?")
_APART = r"(?<![a-z\d.,/_$¥€£-])"  # from a code or another number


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
def _quantity(before: str) -> re.Pattern[str]:
    def either(names: list[str]) -> str:
        ends = (re.escape(name) + "(?![a-z])" * name[-1].isascii() for name in sorted(names, key=len, reverse=True))
        return "|".join(ends)

    units = _units()
    raised = [name.replace("2", "²").replace("3", "³") for name in units if name[-1] in "23"]
    names = either([*(name for name, unit in units.items() if unit.dimension), *raised, "㎡", "㎏", "h㎡", "k㎡"])
    signs = "|".join(re.escape(name) for name in units if name[-1] in "$¥€£₹" or name in _CURRENCY_CODES)
    scales = either([name for name, unit in units.items() if not unit.dimension])
    return re.compile(
        rf"{before}(?:每(?P<each>{names})约?)?(?:(?P<currency>{signs})\s?)?(?P<digits>-?{NUMBER})(?![.,/]?\d)"
        rf"(?: ?[×x*·] ?10(?P<exponent>{_EXPONENT})|(?<=10)(?<![\d.,]10)(?P<power>{_EXPONENT})|[.,][-–]+(?! ?\d))?"
        rf"(?:\s?(?:(?P<scale>{scales})|(?P<short>mm?|b)(?(currency)(?![a-z\d²³])|(?= ?(?:{signs})(?! ?\d)))))?"
        rf"(?:\s?(?P<name>{names}))?(?:(?<=[元圆圓])(?:零?(?P<jiao>\d)[角毛])?(?:零?(?P<fen>\d\d?)分(?!钟))?)?"
        r"(?:(?:(?<=\d[€$£])|(?<=\d [€$£]) (?=\d\d$))(?(currency)(?!))(?P<cents>\d\d)(?![.,]?\d| ?[€$£%]))?"
        rf"(?: ?(?:/|per |an? |每) ?(?:建筑)?(?P<per>{names}))?(?![a-z])"
    )
