"""What version 0.1.0 wrote keeps working: its states resume, its feeds export, and its items keep their ids."""

from datetime import date

import pytest
from openpyxl import load_workbook

from demo.commands import WEBCRAWL, Outcome, read_feed, run
from demo.sites.news import Story
from demo.sites.notices import make_notice
from tests.state.format1.crawls import ARCHIVE, ARCHIVED, CRAWLS


class Resumed:
    """A saved crawl: its site, what 0.1.0 delivered, and its next night."""

    def __init__(self, name, folder):
        self._crawl, self._folder, self._hour = CRAWLS[name], folder, 0
        self._crawl.restore(folder)
        self.site = self._crawl.make_site()
        self.old = Outcome(0, read_feed(folder / "feed.jsonl"), "")

    def night(self):
        self._hour += 1
        outcome = self._crawl.run(self.site, self._folder, self._hour)
        assert outcome.exit == 0, outcome.stderr
        return outcome


def ids(outcome, *types):
    return [item["id"] for item in outcome.items if item["type"] in types]


def cells(record):
    return {str(value) for value in record["fields"].values()}


@pytest.mark.parametrize("name", ["notices", "known", "api", "unlinked", "forum", "news"])
def test_a_state_resumes_and_delivers_nothing_again(name, tmp_path):
    resumed = Resumed(name, tmp_path)
    (item,) = resumed.night().items
    assert (item["id"], item["status"]) == (resumed.old.site["id"], "nothing_new")


@pytest.mark.parametrize(
    ("name", "column", "details"), [("notices", "title", 1), ("api", "title", 1), ("unlinked", "code", 0)]
)
def test_only_a_new_row_and_a_corrected_row_come(name, column, details, tmp_path):
    resumed = Resumed(name, tmp_path)
    corrected, added = resumed.site.notices[2], make_notice(15, date(2026, 7, 1))
    (before,) = (record for record in resumed.old.of("record") if getattr(corrected, column) in cells(record))

    resumed.site.notices.insert(0, added)
    night = resumed.night()
    (new,) = night.of("record")
    assert getattr(added, column) in cells(new)
    assert new["id"] not in ids(resumed.old, "record")
    assert list(new["fields"]) == list(before["fields"])
    assert [page["record"] for page in night.of("page") if page["record"]] == [new["id"]] * details

    corrected.title += "（更正）"
    corrected.price += 1
    (after,) = resumed.night().of("record")
    assert after["id"] == before["id"]
    assert cells(after) - cells(before) in ({corrected.title}, {str(corrected.price)})


def test_a_walk_that_broke_off_goes_on_with_nothing_doubled(tmp_path):
    resumed = Resumed("broken_off", tmp_path)
    both = Outcome(0, resumed.old.items + resumed.night().items, "")
    links = sorted(f"http://notices.example{notice.path}" for notice in resumed.site.notices)
    assert len(resumed.old.of("record")) < len(links)
    assert sorted(record["link"] for record in both.of("record")) == links
    assert sorted(page["url"] for page in both.of("page") if page["kind"] == "detail") == links
    assert [item.get("status") for item in resumed.night().items] == ["nothing_new"]


def test_a_new_page_is_filled_from_what_the_old_pages_taught(tmp_path):
    resumed = Resumed("known", tmp_path)
    (parcel,) = resumed.site.publish()
    (filled,) = resumed.night().of("filled")
    assert (filled["entity"], filled["attributes"]["成交价"]["value"]) == (parcel.code, parcel.price)


def test_only_a_new_post_and_an_edited_post_come(tmp_path):
    resumed = Resumed("forum", tmp_path)
    edited = resumed.site.topics[2].messages[-1]
    (before,) = (post for post in resumed.old.of("post") if post["text"] == edited.text)
    edited.text += "（已更正）"
    added = resumed.site.write(2)
    night = resumed.night()
    after, new = night.of("post")
    assert (after["id"], after["text"], new["text"]) == (before["id"], edited.text, added.text)
    assert new["id"] not in ids(resumed.old, "post")
    assert ids(night, "thread") == [before["thread"]] == [new["thread"]]


def test_only_a_new_story_comes(tmp_path):
    resumed = Resumed("news", tmp_path)
    resumed.site.stories.insert(0, Story(11))
    assert [article["title"] for article in resumed.night().of("article")] == [Story(11).title]


def test_a_focused_crawl_goes_on_with_its_topic_and_nothing_doubled(tmp_path):
    resumed = Resumed("focus", tmp_path)
    night = resumed.night()
    old, new = ({page["url"] for page in outcome.of("page")} for outcome in (resumed.old, night))
    assert (len(old), len(night.of("page")), len(new - old)) == (30, 30, 30)
    assert sum(resumed.site.topic_of(url) == "music" for url in new) > 18
    assert ids(night, "topic") == ids(resumed.old, "topic") != []


@pytest.mark.parametrize(
    ("name", "item_type", "field"),
    [("notices", "record", "link"), ("known", "filled", "entity"), ("forum", "post", "text"), ("news", "article", "title")],
)  # fmt: skip
def test_a_feed_exports(name, item_type, field, tmp_path):
    wanted = {item[field] for item in Resumed(name, tmp_path).old.of(item_type)}
    assert run([*WEBCRAWL, "export", str(tmp_path / "feed.jsonl"), "-O", str(tmp_path / "out.xlsx")]).exit == 0
    exported = {cell for sheet in load_workbook(tmp_path / "out.xlsx") for row in sheet.values for cell in row}
    assert wanted and wanted <= exported


def test_an_archive_extracts_with_the_ids_of_its_crawl(tmp_path):
    old, types = Resumed(ARCHIVED.name, tmp_path).old, ("page", "record", "table")
    extracted = run([*WEBCRAWL, "extract", str(ARCHIVE)])
    assert (extracted.exit, len(extracted.of("record"))) == (0, 14)
    assert ids(extracted, *types) == ids(old, *types)
