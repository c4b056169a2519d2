"""Chinese numerals, plain and in the capitals of contracts, as digits."""

import re

_DIGITS = {
    sign: value for signs in ("〇一二三四五六七八九", "零壹贰叁肆伍陆柒捌玖", "○") for value, sign in enumerate(signs)
} | {"两": 2}
_SMALL = {"十": 10, "拾": 10, "百": 100, "佰": 100, "千": 1000, "仟": 1000}
_LARGE = {"万": 10**4, "亿": 10**8}
_RUN = re.compile(
    f"(?<![\\d.])[{''.join(_DIGITS)}十拾][{''.join([*_DIGITS, *_SMALL, *_LARGE])}]{{0,30}}(?=[年月日元圆亩平公])"
)


def with_digits(text: str) -> str:
    """二〇二六年三月 becomes 2026年3月, and 壹亿叁仟万元 130000000元."""
    return text if text.isascii() else _RUN.sub(lambda run: _number(run[0]), text)


def _number(signs: str) -> str:
    if all(sign in _DIGITS for sign in signs):
        return "".join(str(_DIGITS[sign]) for sign in signs)
    total = group = digit = 0
    for sign in signs:
        if sign in _DIGITS:
            digit = _DIGITS[sign]
        elif sign in _SMALL:
            group, digit = group + (digit or 1) * _SMALL[sign], 0
        else:
            below = total % _LARGE[sign] if total < _LARGE[sign] else 0
            total, group, digit = total - below + (below + group + digit) * _LARGE[sign], 0, 0
    return str(total + group + digit)
