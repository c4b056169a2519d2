"""The ways in which dates are written. What they mean on a given day is for dates.py."""

import re
from calendar import monthrange
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from functools import lru_cache
from typing import NamedTuple

from webcrawl.text.numerals import whole_number
from webcrawl.text.times import time_at
from webcrawl.words import languages, words

Reading = tuple[int | None, int, int]  # year, month, day


class Written(NamedTuple):
    """A date has `readings`, the likelier first; or lies `before` now; or is the last `weekday`."""

    start: int
    end: int
    readings: tuple[Reading, ...] = ()
    day_first: bool | None = None  # of the first reading, where only the order tells day from month
    before: timedelta | None = None
    weekday: int = 0
    zone: int = 0
    time: str = ""
    next_day: bool = False  # its time is the midnight at its end


def _numbered(key: str) -> dict[str, int]:
    tables = languages("dates").values()
    return {word: n for table in tables for n, entry in enumerate(table.get(key, ())) for word in entry.split()}


def _any(choices: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(choices, key=len, reverse=True)))


_TABLES = languages("dates").values()
_MONTHS, _WEEKDAYS, _UNITS = _numbered("months"), _numbered("weekdays"), _numbered("units")
_SECONDS = (1, 60, 3600, 86400, 7 * 86400, 30 * 86400, 365 * 86400)
_AMOUNTS = {word: n for table in _TABLES for word, n in table.get("numbers", {}).items()}
_DAYS = {word: (n, table.get("zone", 0)) for table in _TABLES for word, n in table.get("days", {}).items()}
_ZONES = {word: table.get("zone", 0) for table in _TABLES for word in table.get("ago_after", ())}
_ERAS = {word: year for table in _TABLES for word, year in table.get("eras", {}).items()}
_ERA_INITIALS = {letter: era for table in _TABLES for letter, era in table.get("era_initials", {}).items()}
_NARROW = str.maketrans("０１２３４５６７８９ｒｈ－／．：\xa0\u202f\u3000", "0123456789rh-/.:   ")
_PLAIN_NUMERALS = str.maketrans({"元": "一", "廿": "二十", "卅": "三十", "o": "〇", "ο": "〇", "0": "〇"})
_HAN_NUMBERS = "一二三四五六七八九十"

_WORD = r"[^\W\d_]{3,12}"
_END = r"(?![\d%]|[-/.,]\d)"
_NUMBER_START = re.compile(r"(?<![0-9])(?<![0-9][-/.,:])(?<![$€£¥#_=])[0-9]")
_YEAR_FIRST = re.compile(
    r"((?:19|20)\d\d|1[0-2]\d|\d\d(?=年)) ?(?:[年년] ?(\d\d?) ?[月월] ?(\d\d?)(?!\d)(?: ?[日号일])?"
    r"|([-/.]) ?(\d\d?) ?\4 ?(\d\d?)(?=\d\d:\d\d|(?!\d|\4\d)))"
)
_YEAR_LAST = re.compile(rf"(\d\d?)([-/.]) ?(\d\d?)\2 ?((?:19|20)?\d\d){_END}")
_NO_YEAR = re.compile(r"(\d\d?) ?月 ?(\d\d?) ?[日号]|(\d\d?)[-/](\d\d?)(?= \d\d?:\d\d)")
_SHORT_YEAR = r"(?<=-)\d\d|['’]\d\d|(?<=[a-z] )\d\d(?=,? \d\d?:\d\d|$)"
_YEAR_AFTER = rf"(?:\.?,?[ /-]{{0,2}}(?:de )?((?:19|20)\d\d|{_SHORT_YEAR})(?![\d:]))?"
_YEAR_AFTER_TIME = re.compile(r"(?: [A-Z]{3,4})? ((?:19|20)\d\d)(?![\w:/-]|[.,]\d)")  # Sat Mar 21 20:39:33 CST 2026
_DAY_MONTH = re.compile(rf"(\d\d?)(?:st|nd|rd|th|er|º)?\.?[ /-]?(?:of |de )?({_WORD})\b{_YEAR_AFTER}")
_MONTH_BEFORE = re.compile(rf"\b({_WORD})\.?[ /-]?$")
_DAY_AFTER = re.compile(rf"(\d\d?)(?:st|nd|rd|th)?(?![\w:]|[.,]\d\d?\b){_YEAR_AFTER}")
_HAN = re.compile(r"([一二][〇○零oο0{0}]{3})年([{0}元]{1,2})月([{0}廿卅]{1,3})日".replace("{0}", _HAN_NUMBERS))
_COUNT = rf"(\d{{1,3}}|[〇○零{_HAN_NUMBERS}百元廿卅]{{1,5}})"
_IN_ERA = re.compile(rf"({_any(_ERAS)}) ?{_COUNT} ?[年/.-] ?{_COUNT} ?[月/.-] ?{_COUNT}(?!\d)(?: ?[日号])?")
_BY_INITIAL = re.compile(
    rf"(?<![a-z\d._/-])({_any(_ERA_INITIALS)})\.?(\d\d?|元)[年/.](\d\d?)[月/.](\d\d?)(?![a-z]){_END}日?"
)
# Only as a whole text: 20260303, [03-03], and a calendar leaf's two parts.
_BARE = re.compile(
    r"[\[(【（]?(?:(?P<y1>20\d\d)(?P<m1>\d\d)(?P<d1>\d\d)|(?P<m2>\d\d)[-/](?P<d2>\d\d)(?: (?P<y2>20\d\d))?"
    r"|(?P<d3>\d\d?) (?P<y3>20\d\d)[-/.年](?P<m3>\d\d?)月?"
    r"|(?P<y4>20\d\d)[-/. ](?P<m4>\d\d?)[-/. ](?P<d4>\d\d?))[\])】）]?"
)
_AMOUNT = rf"(\d{{1,4}}|{_any(_AMOUNTS)}) ?({_any(_UNITS)})\.?"
_AGO_BEFORE, _AGO_AFTER = _any(words("dates", "ago_before")), _any(words("dates", "ago_after"))
_SMALLER = r"(?:,? (?:and )?\d\d? [a-z]{3,8})?"  # "1 year, 2 months ago"
_AGO = re.compile(rf"(?<![a-z\d])(?:(?:{_AGO_BEFORE}) {_AMOUNT}(?!\w)|{_AMOUNT}{_SMALLER} ?({_AGO_AFTER})(?![a-z]))")
_AGO_HINT = re.compile(f"{_AGO_BEFORE}|{_AGO_AFTER}")
_DAY_WORD = re.compile(rf"(?<![a-z])(?:{_any([*_DAYS, *_WEEKDAYS])})(?![a-z])")
_TIME_HINT = re.compile("[:h时時点點]")
_MAX_AGO = 100 * _SECONDS[-1]
_CENTURY_PIVOT = 70  # a two-digit year from here on is of the 1900s
_BEFORE_MINGUO = 1911  # a three-digit year is counted as in Taiwan
_ALSO_WORDS = ("ago", "set", "out", "sie", "gen", "mag")  # months' names that need a year to count
# In characters.
_SHORT = 120
_MAX_UNTIMED = 30  # of a text in which a day's word needs no time
_AROUND_DAY_WORD = 12
# What every date has: a number with more beside it, or else a short text with a word of time.
_ANY_SIGN = re.compile(rf"\d[^\d,]|\D\d|\d{{8}}|年.+日|^(?=.{{0,40}}$).*?(?:{_AGO_HINT.pattern}|{_any(_DAYS)})")


def written_dates(text: str) -> tuple[Written, ...]:
    return _cached(text) if len(text) <= _SHORT else _scan(text)


def _scan(text: str) -> tuple[Written, ...]:
    lower = text.lower() if text.isascii() else text.replace("İ", "I").lower().translate(_NARROW)
    if not _ANY_SIGN.search(lower):
        return ()
    if bare := _bare(lower):
        return (bare,)
    found: list[Written] = []
    for written in sorted(
        [*_absolute(lower), *_times_ago(lower), *_day_words(lower)], key=lambda written: written.start
    ):
        if not found or written.start >= found[-1].end:
            found.append(_with_time(written, lower, text))
    return tuple(found)


_cached = lru_cache(maxsize=8192)(_scan)


def _bare(text: str) -> Written | None:
    match = _BARE.fullmatch(text) if len(text) <= 12 else None
    if not match:
        return None
    parts = {name[0]: int(value) for name, value in match.groupdict().items() if value}
    return _written(0, len(text), (parts.get("y"), parts["m"], parts["d"]))


def _absolute(text: str) -> Iterator[Written]:
    end = 0
    for start in _NUMBER_START.finditer(text):
        if start.start() >= end and (written := _numeric(text, start.start()) or _named(text, start.start())):
            end = written.end
            yield written
    if not text.isascii():
        yield from filter(None, _in_numerals_or_eras(text))
    if not text.isascii() or text[:1] in _ERA_INITIALS:
        yield from _by_era_initials(text)


def _by_era_initials(text: str) -> Iterator[Written]:
    """As R8.5.25. Beside English words, that is a release."""
    for match in _BY_INITIAL.finditer(text):
        era, first, last = _ERA_INITIALS[match[1]]
        reading = (_ERAS[era] + _han_number(match[2]), int(match[3]), int(match[4]))
        is_release = text.isascii() and any(map(str.isalpha, text[match.end() :]))
        if _is_day(*reading) and first <= date(*reading) <= last and not is_release:
            yield Written(*match.span(), (reading,))


def _in_numerals_or_eras(text: str) -> Iterator[Written | None]:
    for match in _HAN.finditer(text) if "年" in text else ():
        year = _han_number(match[1].replace("十", "〇"))
        yield _written(*match.span(), (year, _han_number(match[2]), _han_number(match[3])))
    for match in _IN_ERA.finditer(text):
        year, month, day = map(_han_number, match.groups()[1:])
        yield _written(*match.span(), (_ERAS[match[1]] + year, month, day))


def _numeric(text: str, start: int) -> Written | None:
    if start and "a" <= text[start - 1] <= "z":  # part of a code
        return None
    if match := _YEAR_FIRST.match(text, start):
        return _year_first(match)
    if match := _YEAR_LAST.match(text, start):
        return _three_numbers(match)
    if match := _NO_YEAR.match(text, start):
        return _written(*match.span(), (None, int(match[1] or match[3]), int(match[2] or match[4])))
    return None


def _year_first(match: re.Match[str]) -> Written | None:
    """As 2026-05-25 or Taiwan's 115/05/25; but 115.5.2 is a version number."""
    is_version = match[4] == "." and len(match[1]) == len("115") and len(match[0]) < len("115.05.25")
    if is_version and match.string.isascii():
        return None
    return _written(*match.span(), (_year(match[1]), int(match[2] or match[5]), int(match[3] or match[6])))


def _three_numbers(match: re.Match[str]) -> Written | None:
    """As 03/04/2026, 03.04.26 or 26-04-03; but 3.4.26 is a version number."""
    first, sign, second, last = match.groups()
    if len(last) == 2:
        if sign == "." and len(match[0]) < len("dd.mm.yy"):
            return None
        could_be_year = int(first) > (31 if match.string.isascii() else 12)  # Chinese never puts the day first
        if sign == "-" and could_be_year:
            return _written(*match.span(), (_year(first), int(second), int(last)))
    return _either_order(match.span(), int(first), int(second), _year(last), dotted=sign == ".")


def _either_order(span: tuple[int, int], first: int, second: int, year: int | None, *, dotted: bool) -> Written | None:
    """Between dots the day comes first wherever it can. Otherwise both orders stand, the month first."""
    by_day_first = {True: (year, second, first), False: (year, first, second)}
    if first == second:
        return _written(*span, by_day_first[True])
    orders = [order for order in (dotted, not dotted) if _is_day(*by_day_first[order])]
    if not orders:
        return None
    kept = orders[:1] if dotted else orders
    return Written(*span, tuple(by_day_first[order] for order in kept), orders[0])


def _named(text: str, start: int) -> Written | None:
    """A date with its month's name. In "12 May 3, 2020", the reading that has a year wins."""
    before = _MONTH_BEFORE.search(text, max(0, start - 14), start)
    if before and before[1] in _MONTHS and (day := _DAY_AFTER.match(text, start)):
        return _written(before.start(), day.end(), (_year(day[2]), _MONTHS[before[1]] + 1, int(day[1])))
    match = _DAY_MONTH.match(text, start)
    if not match or match[2] not in _MONTHS:
        return None
    if not match[3]:
        following = _DAY_AFTER.match(text, match.end() + 1)
        if (following and following[2]) or match[2] in _ALSO_WORDS:
            return None
    return _written(*match.span(), (_year(match[3]), _MONTHS[match[2]] + 1, int(match[1])))


def _times_ago(text: str) -> Iterator[Written]:
    for match in _AGO.finditer(text) if _AGO_HINT.search(text) else ():
        amount, unit = match[1] or match[3], match[2] or match[4]
        seconds = (_AMOUNTS.get(amount) or int(amount)) * _SECONDS[_UNITS[unit]]
        deadline = text[max(0, match.start() - 1) : match.start()] == "月"  # 3月5日前 is "by 5 March"
        if seconds <= _MAX_AGO and not deadline:
            yield Written(*match.span(), before=timedelta(seconds=seconds), zone=_ZONES.get(match[5], 0))


def _day_words(text: str) -> Iterator[Written]:
    """A weekday with a time; and "today" or "yesterday", with a time or by itself."""
    if len(text) >= _MAX_UNTIMED and not _TIME_HINT.search(text):
        return
    for match in _DAY_WORD.finditer(text):
        timed = time_at(text, text, match.end())
        if match[0] in _WEEKDAYS:
            if timed:
                yield Written(*match.span(), weekday=_WEEKDAYS[match[0]])
        elif timed or _stands_alone(match):
            days, zone = _DAYS[match[0]]
            yield Written(*match.span(), before=timedelta(days), zone=zone)


def _stands_alone(word: re.Match[str]) -> bool:
    """In a sentence, "today" is only a word."""
    before, after = word.string[: word.start()], word.string[word.end() :]
    return len(before) + len(after) <= _AROUND_DAY_WORD and not any(map(str.isalnum, before[-1:] + after[:3]))


def _with_time(written: Written, lower: str, text: str) -> Written:
    time = time_at(lower, text, written.end)
    if not time:
        return written
    timed = written._replace(end=time.end, time=time.iso, next_day=time.next_day)
    is_yearless = written.readings and written.readings[0][0] is None
    if is_yearless and (year := _YEAR_AFTER_TIME.match(text, time.end)):
        reading = (int(year[1]), *written.readings[0][1:])
        return timed._replace(end=year.end(), readings=(reading,)) if _is_day(*reading) else timed
    return timed


def _written(start: int, end: int, reading: Reading) -> Written | None:
    return Written(start, end, (reading,)) if _is_day(*reading) else None


def _is_day(year: int | None, month: int, day: int) -> bool:
    return 1 <= month <= 12 and day >= 1 and (day <= 28 or day <= monthrange(year or 2000, month)[1])


def _year(digits: str | None) -> int | None:
    if not digits:
        return None
    digits = digits.lstrip("'’")
    year = int(digits)
    added_by_length = {2: 1900 if year >= _CENTURY_PIVOT else 2000, 3: _BEFORE_MINGUO}
    return year + added_by_length.get(len(digits), 0)


def _han_number(text: str) -> int:
    return whole_number(text if text.isdecimal() else text.translate(_PLAIN_NUMERALS))
