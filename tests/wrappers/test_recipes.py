"""How a request follows from a row."""

import pytest

from webcrawl.wrappers import Column, Listing, Role, Row
from webcrawl.wrappers.recipes import filled, pattern_of, values_of

ROWS = [
    {"id": "101", "state": "1", "mode": "GP", "path": "a/b.html", "date": "2026-05-12 09:00"},
    {"id": "102", "state": "1", "mode": "GP", "path": "a/c.html", "date": "2026-05-12 10:00"},
]
LATER = {"id": '7"&', "state": "2", "mode": "PM", "path": "d/e.html", "date": "2026-06-01 08:00"}


def values(fields):
    row = Row(fields, None)
    return values_of(Listing([Column(name, Role.TEXT) for name in fields], [row]), row)


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["/v1/view?id=101&tab=1", "/v1/view?id=102&tab=1"], "/v1/view?id=7%22%26&tab=1"),
        (['{"key":"101","mode":"GP"}', '{"key":"102","mode":"GP"}'], '{"key":"7\\"&","mode":"PM"}'),
        (["/202605/t20260512_101", "/202605/t20260512_102"], "/202606/t20260601_7%22%26"),
        (["/files/a/b.html", "/files/a/c.html"], "/files/d/e.html"),
    ],
)
def test_a_pattern_serves_for_another_row(texts, expected):
    assert filled(pattern_of(texts, list(map(values, ROWS))), values(LATER)) == expected


def test_a_signature_follows_from_no_row():
    assert pattern_of(["/view?id=101&sign=fa", "/view?id=102&sign=0c"], list(map(values, ROWS))) is None
