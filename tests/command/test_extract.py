import pytest

from demo.commands import WEBCRAWL, crawl_command, run
from demo.server import Request
from demo.sites.notices import make_notices, notice_page
from demo.sites.pagers import PAGERS
from demo.sites.plain import PlainSite

SITE = PlainSite(make_notices(11))


def extract(*arguments):
    return run([*WEBCRAWL, "extract", *map(str, arguments)])


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "1.html").write_bytes(SITE(Request("/list")).content)
    (tmp_path / "2.HTM").write_bytes(SITE(Request("/list?page=2")).content.decode().encode("gbk"))
    (tmp_path / "notice.html").write_text(notice_page(SITE.notices[0]), encoding="utf-8")
    (tmp_path / "logo.png").write_bytes(b"\x89PNG\0")
    return tmp_path


def test_a_folder_with_each_kind_detected_and_a_last_page_of_one_row(folder):
    outcome = extract(folder, "--url", "http://land.example/list")
    assert [page["kind"] for page in outcome.of("page")] == ["list", "list", "detail"]
    assert [record["link"] for record in outcome.of("record")] == [f"http://land.example{n.path}" for n in SITE.notices]
    assert outcome.exit == 0


def test_the_address_that_a_browser_noted_resolves_the_links(tmp_path):
    noted = b"<!-- saved from url=(0024)http://land.example/list -->"
    (tmp_path / "list.html").write_bytes(noted + SITE(Request("/list")).content)
    assert extract(tmp_path / "list.html").of("page")[0]["next"] == "http://land.example/list?page=2"


def test_a_page_with_no_list_is_explained_and_is_no_failure(folder):
    outcome = extract(folder / "notice.html", "--as", "list")
    assert (outcome.exit, outcome.of("record")) == (0, [])
    assert "no list was found" in outcome.stderr


def test_a_bad_file_is_named_and_the_others_are_read(folder):
    (folder / "0.html").write_text("<div>" * 3000)
    outcome = extract(folder / "logo.png", folder, "--types", "record")
    assert (outcome.exit, len(outcome.of("record"))) == (1, 11)
    assert "logo.png: it is not text" in outcome.stderr
    assert "0.html: its elements nest deeper" in outcome.stderr


def test_a_missing_input_leaves_the_feed_alone(folder):
    (folder / "feed.jsonl").write_text("kept\n")
    outcome = extract(folder / "nothing.html", "-O", folder / "feed.jsonl")
    assert (outcome.exit, (folder / "feed.jsonl").read_text()) == (2, "kept\n")


def test_urls(served):
    url = served(SITE).url
    outcome = extract(f"{url}/list", f"{url}/gone")
    assert (outcome.exit, len(outcome.of("record"))) == (1, 10)
    assert f"{url}/gone: HTTP 404" in outcome.stderr


@pytest.mark.parametrize(("pager", "name"), [("landchina", "pages.warc.gz"), ("hanweb", "pages.warc")])
def test_an_archive_gives_the_items_of_its_crawl(pager, name, served, tmp_path):
    site = PAGERS[pager]()
    crawled = run(crawl_command(url=served(site).url + site.start, archive=tmp_path / name))
    assert len(crawled.of("record")) == 47
    assert extract(tmp_path / name).items == crawled.items[:-1]


@pytest.mark.parametrize("name", ["pages.warc.gz", "pages.warc"])
def test_an_archive_that_is_cut_off_gives_its_whole_pages_and_says_so(name, served, tmp_path):
    archive = tmp_path / name
    run(crawl_command(url=served(SITE).url + "/list", archive=archive))
    archive.write_bytes(archive.read_bytes()[:-200])
    outcome = extract(archive)
    assert (outcome.exit, len(outcome.of("page"))) == (1, 12)
    assert "ends in the middle" in outcome.stderr
