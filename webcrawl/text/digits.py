"""The marks between a number's digits: which of them groups, and which begins the fraction."""

import re

__all__ = ["NUMBER", "shows_decimal_comma", "with_point"]

_GAP = " \xa0\u2009\u202f'’"
NUMBER = (
    r"(?:\d{1,2}(?:,\d\d){1,6},\d{3}(?:\.\d{1,18})?"  # as in India
    rf"|\d{{1,3}}(?:[.{_GAP}]\d{{3}}){{1,5}},\d{{1,18}}"
    r"|[1-9]\d{0,2}(?:\.\d{3}){2,5}"
    rf"|(?:\d{{1,3}}(?:[,，{_GAP}]\d{{3}}(?!\d)){{1,5}}|\d{{1,18}})(?:\.\d{{1,18}})?"
    r"|\d{1,18},\d\d?|\d{1,3},\d{4,18}(?![万亿元]))"  # Chinese may group by fours
)
_EITHER = re.compile(r"-?[1-9]\d{0,2}[.,]\d{3}")


def shows_decimal_comma(digits: str) -> bool | None:
    """Whether this number is written with a decimal comma. 1234 does not tell, and nor do 1.234 and 1,234."""
    marks: list[str] = re.findall("[.,]", digits)
    if not marks or _EITHER.fullmatch(digits):
        return None
    last_mark_groups = marks.count(marks[-1]) > 1
    return (marks[-1] == ",") != last_mark_groups


def with_point(digits: str, decimal_comma: bool | None) -> str:
    """As Python writes it. `decimal_comma` counts only where the number itself does not tell."""
    shown = shows_decimal_comma(digits)
    mark = "," if (decimal_comma if shown is None else shown) else "."
    return re.sub(rf"[^\d{mark}-]", "", digits).replace(",", ".")
