import json

import pytest
from playwright.sync_api import sync_playwright

from demo.commands import WEBCRAWL, run

EVIL = '</script><img src=x onerror="document.title=1"><!--'


def item(kind, key, day=2, /, **fields):
    return {
        "type": kind,
        "id": key,
        "url": "http://a.example/list",
        "fetched": f"2026-03-0{day}T02:00:00+00:00",
    } | fields


def site(key, day, status):
    return item("site", key, day, site=key, status=status, reason=f"why {status}", pages=1, new=day, written={})


def value(number, confidence):
    return {"value": number, "unit": "公顷", "text": "", "url": "http://a.example/1", "confidence": confidence}


ITEMS = [
    site("north", 1, "ok"), site("south", 1, "ok"), site("north", 3, "ok"), site("south", 3, "blocked"),
    item("record", "old", 1, fields={"title": "an old notice", "size": "9"}, link="http://a.example/old"),
    item("record", "evil", fields={"title": EVIL, "size": "10"}, link="javascript:document.title=1"),
    item("filled", "f", entity="A-1", named="编号", urls=[], records=[], attributes={"面积": value(4.2, 0.6), "代征": value(1, 0.99)}),
    item("article", "a", title="Trams", published=None, text="", subject="tram", subjects=[], related=[]),
    item("entity", "e", set="towns", name="Alby", score=1, rank=1, member=True, seed=True, urls=[]),
    item("page", "p", kind=None, title="Clay", topic="land/soil", confidence=0.9),
]  # fmt: skip


@pytest.fixture
def opened(chromium, tmp_path):
    """A function that opens the report of some items, with the requests that it made and its errors."""
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium)

        def open_report(items, **options):
            (tmp_path / "feed.jsonl").write_text("".join(json.dumps(one) + "\n" for one in items))
            assert (
                run([*WEBCRAWL, "report", str(tmp_path / "feed.jsonl"), "-O", str(tmp_path / "report.html")]).exit == 0
            )
            page, events = browser.new_page(**options), []
            for name in ("request", "pageerror", "console"):
                page.on(name, lambda event: events.append(event))
            page.goto((tmp_path / "report.html").as_uri())
            return page, events

        yield open_report


def column(page, section, number):
    return page.locator(f"#{section} td:nth-child({number})").all_inner_texts()


def test_what_needs_attention_comes_first_and_crawled_text_stays_text(opened):
    page, events = opened(ITEMS, locale="en-GB")
    assert page.locator("h2").all_inner_texts() == [
        "Sites",
        "Filled table",
        "Records",
        "Topics",
        "News by subject",
        "Sets",
    ]
    assert (column(page, "sites", 1), column(page, "sites", 3)[0], page.locator("#sites rect").count()) == (
        ["south", "north"],
        "why blocked",
        4,
    )
    assert (column(page, "records", 1), page.locator(".doubtful").all_inner_texts()) == (
        [f"{EVIL}New", "an old notice"],
        ["4.2"],
    )
    assert (page.title(), len(events), page.locator("img, a[href^=javascript]").count()) == ("webcrawl", 1, 0)


def test_it_sorts_and_filters_a_hundred_thousand_rows(opened):
    page, _ = opened(
        item("record", f"r{n}", fields={"title": f"notice {n}", "size": str(n * 7 % 100_000)}, link=None)
        for n in range(100_000)
    )
    page.click("#records th >> nth=1")
    page.click("#records th >> nth=1")
    assert (column(page, "records", 2)[:2], page.locator("tr").count()) == (["99999", "99998"], 9)
    page.fill("#records input", "ＮＯＴＩＣＥ 54321")
    assert "notice 54321New" in column(page, "records", 1) and page.locator("tr").count() == 3


def test_it_fits_a_phone_in_chinese(opened):
    page, _ = opened(ITEMS, locale="zh-CN", viewport={"width": 360, "height": 700})
    assert (page.inner_text(".verdict"), page.evaluate("document.documentElement.scrollWidth")) == (
        "需要处理：1 / 2 个站点",
        360,
    )
