"""Chinese numerals, plain and in the capitals of contracts, as digits."""

import re
from decimal import Decimal

_DIGITS = {
    sign: value
    for signs in ("〇一二三四五六七八九", "零壹贰叁肆伍陆柒捌玖", "○壹貳參肆伍陸")
    for value, sign in enumerate(signs)
} | {"两": 2, "兩": 2, "叄": 3}
_SMALL = {"十": 10, "拾": 10, "百": 100, "佰": 100, "千": 1000, "仟": 1000}
_LARGE = {"万": 10**4, "萬": 10**4, "亿": 10**8, "億": 10**8}
_DIGIT, _SCALE = f"[{''.join(_DIGITS)}]", f"[{''.join(_LARGE)}]"
_RUN = re.compile(
    rf"(?<![\d.])((?:{_DIGIT}|[十拾])[{''.join([*_DIGITS, *_SMALL, *_LARGE])}]{{0,30}})"
    rf"(?:[点點]({_DIGIT}{{1,8}})({_SCALE})?)?"
    rf"(?:(?=[年月日元圆圓角分亩平公]|[美港欧]元)|(?<={_SCALE})(?=$|[至到整]))"
)


def with_digits(text: str) -> str:
    """二〇二六年三月 becomes 2026年3月, 壹亿叁仟万元 130000000元, and 一点五亿元 150000000元."""
    return text if text.isascii() else _RUN.sub(_in_digits, text)


def _in_digits(run: re.Match[str]) -> str:
    whole, fraction, scale = run.groups()
    if not fraction:
        is_year = run.string.startswith("年", run.end())  # Taiwan's 一百五年 is 105
        return str(whole_number(whole) if is_year else _as_spoken(whole))
    number = Decimal(f"{whole_number(whole)}.{_one_by_one(fraction)}") * _LARGE.get(scale, 1)
    return f"{number.normalize():f}"


def _as_spoken(signs: str) -> int:
    """A last digit just after 百, 千, 万 or 亿 is of the next place down: 三千五 is 3500."""
    place = (_SMALL | _LARGE).get(signs[-2:-1])
    if place and signs[-1] in _DIGITS:
        return whole_number(signs[:-1]) + _DIGITS[signs[-1]] * place // 10
    return whole_number(signs)


def _one_by_one(signs: str) -> str:
    return "".join(str(_DIGITS[sign]) for sign in signs)


def whole_number(signs: str) -> int:
    """Of digits, or of numerals: 115, 一一五 and 一百十五 are the same."""
    if signs.isdecimal():
        return int(signs)
    if all(sign in _DIGITS for sign in signs):
        return int(_one_by_one(signs))
    total = group = digit = 0
    for sign in signs:
        if sign in _DIGITS:
            digit = _DIGITS[sign]
        elif sign in _SMALL:
            group, digit = group + (digit or 1) * _SMALL[sign], 0
        else:
            below = total % _LARGE[sign] if total < _LARGE[sign] else 0
            total, group, digit = total - below + (below + group + digit) * _LARGE[sign], 0, 0
    return total + group + digit
