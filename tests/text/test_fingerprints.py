from datetime import UTC, datetime

import pytest

from webcrawl.text.fingerprints import fingerprint, same_fingerprint, same_text


@pytest.mark.parametrize(
    ("old", "new", "same"),
    [
        ("发布时间：2026-01-08 浏览次数：9", "发布时间：2026-01-08 浏览次数：10", True),
        ("9 views", "1,204 views", True),
        ("3 hours ago", "2026-01-08", True),
        ("面积：9", "面积：10", False),
        ("2026-01-08 浏览：9", "2026-01-09 浏览：9", False),
    ],
)
def test_what_is_a_change(old, new, same):
    assert same_text(old, new) == same


@pytest.mark.parametrize(
    ("line", "same"),
    [
        ("今天是：2026年7月{}日 星期三", True),
        ("Today is Wednesday, {} July 2026", True),
        ("Server time: 10:1{}:07", True),
        ("当前时间：2026-07-0{0} 10:1{0}:07", True),
        ("{} days left", True),
        ("距报名截止还有{}天3小时", True),
        ("截止时间：2026年7月{}日", False),
        ("Delivery within {} days", False),
    ],
)
def test_clocks_and_countdowns_in_a_notice_are_no_change(line, same):
    old, new = (fingerprint(f"Plot 7\n{line.format(n)}\nFor sale", datetime(2027, 1, n, tzinfo=UTC)) for n in (2, 3))
    assert same_fingerprint(old, new) == same
