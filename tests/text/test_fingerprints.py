import pytest

from webcrawl.text.fingerprints import same_text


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
