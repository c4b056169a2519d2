"""Each spider for two nights, the solver and an export. .ci/bounds runs this with the oldest and newest libraries."""

import pytest
from openpyxl import load_workbook

from demo.commands import WEBCRAWL, crawl_command, run
from demo.sites.forum import Forum
from demo.sites.news import NewsSite
from demo.sites.parcels import HEADER, ParcelSite
from demo.sites.web import TopicWeb


def test_a_table_is_filled_and_exported(served, tmp_path):
    site, feed, known = ParcelSite("result", 6), tmp_path / "feed.jsonl", tmp_path / "known.csv"
    known.write_text("\n".join(map(",".join, [HEADER, *site.known()])), encoding="utf-8")
    command = crawl_command(url=f"{served(site).url}/list", known=known, state=tmp_path / "state")
    first, second = run(command, feed), run(command, feed)
    assert (first.site["status"], len(first.of("filled")), second.site["status"]) == ("ok", 6, "nothing_new")

    assert run([*WEBCRAWL, "export", str(feed), "-O", str(tmp_path / "parcels.xlsx")]).exit == 0
    cells = {cell for sheet in load_workbook(tmp_path / "parcels.xlsx") for row in sheet.values for cell in row}
    assert cells >= {item["entity"] for item in first.of("filled")}


@pytest.mark.parametrize(
    ("spider", "site", "start", "wanted"), [("forum", Forum, "/index.php", "post"), ("news", NewsSite, "/", "article")]
)
def test_a_second_night_has_nothing_new(spider, site, start, wanted, nights):
    night = nights(site(), start, spider)
    first, second = night(), night(24)
    assert first.of(wanted)
    assert (first.site["status"], second.site["status"]) == ("ok", "nothing_new")


def test_a_focused_crawl_learns_its_topics(served, tmp_path):
    web, topics = TopicWeb(), ["land/auctions", "land/soil"]
    server = served(web)
    rows = [f"{topic},{url}" for topic in topics for url in web.bookmarks(server.url, topic)]
    (tmp_path / "topics.csv").write_text("\n".join(["topic,url", *rows]), encoding="utf-8")
    outcome = run(crawl_command("focus", topics=tmp_path / "topics.csv", max_pages=40, types="page,topic"))
    assert outcome.exit == 0
    assert {topic["topic"] for topic in outcome.of("topic") if topic["pages"]} >= set(topics)
