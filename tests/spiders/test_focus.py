import threading
from collections import Counter
from io import BytesIO

import pytest
from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

from demo.commands import WEBCRAWL, crawl_command, run
from demo.server import Reply
from demo.sites.forum import Forum
from demo.sites.news import NewsSite
from demo.sites.plain import Faulty, PlainSite
from demo.sites.web import WORDS, TopicWeb

WEB = TopicWeb()


def topics_file(folder, topics):
    (folder / "topics.csv").write_text(
        "topic,url\n" + "".join(f"{name},{url}\n" for name, urls in topics.items() for url in urls), encoding="utf-8"
    )
    return folder / "topics.csv"


def test_a_tree_of_topics_gets_the_budget_and_the_labels(served, tmp_path):
    url, wanted = served(WEB).url, ["land/auctions", "land/soil"]
    topics = topics_file(
        tmp_path, {name: WEB.bookmarks(url, name) for name in wanted} | {"others": WEB.bookmarks(url, "chess", 2)}
    )
    outcome = run(crawl_command("focus", {"LOG_LEVEL": "INFO"}, topics=topics, max_pages=120), tmp_path / "feed.jsonl")
    pages = outcome.of("page")
    true = Counter(WEB.topic_of(page["url"]) for page in pages)
    assert (outcome.exit, len(pages), min(true[name] for name in wanted) > 40, true[None] < 10) == (0, 120, True, True)
    labelled = [(page["topic"], WEB.topic_of(page["url"])) for page in pages if WEB.topic_of(page["url"])]
    assert sum(label == (topic if topic in wanted else None) for label, topic in labelled) > 0.95 * len(labelled)
    assert all(bool(page["text"]) == bool(page["topic"]) for page in pages)
    assert "'focus/archetypes': 0" not in outcome.stderr and "'focus/retrains'" in outcome.stderr
    soil = next(item for item in outcome.of("topic") if item["topic"] == "land/soil")
    assert set(soil["terms"][:3]) < set(WORDS["land/soil"].split())
    found = run([*WEBCRAWL, "search", str(tmp_path / "feed.jsonl"), "--query", "排水 Clay", "--topic", "land"]).items
    assert (
        {result["topic"] for result in found[:5]},
        "clay" in found[0]["snippet"] or "排水" in found[0]["snippet"],
    ) == ({"land/soil"}, True)


def test_one_bookmark_will_do_and_a_dead_one_is_named(served):
    url = served(WEB).url
    outcome = run(crawl_command("focus", urls=f"{url}/gone {WEB.bookmarks(url, 'music')[0]}", max_pages=40))
    assert sum(WEB.topic_of(page["url"]) == "music" for page in outcome.of("page")) > 20
    assert f"down: {url}/gone: HTTP 404" in outcome.stderr


def test_a_night_goes_on_where_the_last_ended(served, tmp_path):
    command = crawl_command(
        "focus", urls=" ".join(WEB.bookmarks(served(WEB).url, "music")), max_pages=30, state=tmp_path
    )
    first, second = ({page["url"] for page in run(command).of("page")} for _ in range(2))
    assert (len(first), len(second - first), sum(WEB.topic_of(url) == "music" for url in second - first) > 18) == (
        30,
        30,
        True,
    )


def test_a_trap_is_crawled_when_nothing_else_is_left(served):
    assert len(run(crawl_command("focus", url=f"{served(WEB).url}/calendar?month=1", max_pages=25)).of("page")) == 25


def test_a_host_that_hangs_does_not_stall_the_others(served):
    web, go_on, count = TopicWeb(), threading.Event(), Counter()

    def quick(request):
        count.update(["quick"])
        if count["quick"] > 40:
            go_on.set()

    def slow(request):
        count.update(["waited in vain"] * (request.path.startswith("/p/") and not go_on.wait(40)))

    web.host_for = (served(Faulty(web, quick)).url, served(Faulty(web, slow)).url)
    run(crawl_command("focus", urls=" ".join(web.bookmarks("", "music", 10)[::2]), max_pages=60))
    assert (go_on.is_set(), count["waited in vain"]) == (True, 0)


def pdf_of(text):
    writer, stream, file = PdfWriter(), DecodedStreamObject(), BytesIO()
    page, name = writer.add_blank_page(600, 600), NameObject
    font = DictionaryObject({name("/Subtype"): name("/Type1"), name("/BaseFont"): name("/Helvetica")})
    page[name("/Resources")] = DictionaryObject({name("/Font"): DictionaryObject({name("/F"): font})})
    stream.set_data(f"BT /F 9 Tf ({text}) Tj ET".encode())
    page.replace_contents(stream)
    writer.write(file)
    return file.getvalue()


def test_documents_are_read(served):
    pdf = Reply(pdf_of("auction parcel bid deposit"), content_type="application/pdf")
    url = served(
        Faulty(WEB, lambda r: pdf if r.path == "/a.pdf" else Reply(b"%PDF-1.4 torn") if r.path == "/b.pdf" else None)
    ).url
    outcome = run(crawl_command("focus", urls=f"{url}/a.pdf {url}/b.pdf {url}/p/96.docx"))
    assert [("auction" in page["text"], page["topic"]) for page in outcome.of("page")] == [(True, "topic")] * 2
    assert "the document cannot be read" in outcome.stderr


@pytest.mark.parametrize(
    ("spider", "site", "start", "word", "kind"),
    [
        ("lists", PlainSite(), "/list", "仓储", "record"),
        ("forum", Forum(), "/index.php", "滨江路", "thread"),
        ("news", NewsSite(), "/", "共享菜园", "article"),
    ],
)
def test_topics_steer_the_other_spiders(spider, site, start, word, kind, served, tmp_path):
    bookmark = served(lambda request: Reply(f"<p>{word}。关于{word}，再谈{word}。</p>")).url
    outcome = run(
        crawl_command(spider, url=served(site).url + start, topics=topics_file(tmp_path, {"mine": [bookmark]}))
    )
    titled = [(item["topic"], word in item.get("fields", item)["title"]) for item in outcome.of(kind)]
    assert set(titled) == {("mine", True), (None, False)}
    opened = [word in page["title"] for page in outcome.of("page") if page["kind"] in ("detail", "thread", "article")]
    assert opened == sorted(opened, reverse=True)
