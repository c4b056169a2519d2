import pytest

from demo.commands import crawl_command, run
from demo.server import Reply
from demo.sites.apis import APIS
from demo.sites.notices import make_notices
from demo.sites.plain import PlainSite
from webcrawl.errors import InputError
from webcrawl.inputs.arguments import Arguments


def read(tmp_path, sheet):
    (tmp_path / "sites.csv").write_text(sheet, encoding="utf-8")
    (tmp_path / "a.txt").write_text("curl 'https://a.example/api' --data-raw 'kind=1'")
    (tmp_path / "b.txt").write_text("curl 'https://a.example/api' --data-raw 'kind=2'")
    return Arguments.read({"urls_file": tmp_path / "sites.csv"}, ["urls_file"])


def test_urls_and_copied_requests_in_one_crawl_each_under_its_name(served, tmp_path):
    api = APIS["landchina"](make_notices(3))
    (tmp_path / "request.txt").write_text(api.curl(served(api).url), encoding="utf-8")
    plain = served(PlainSite(make_notices(2))).url
    shell = served(lambda request: Reply('<div id="app"></div><script src="/app.js"></script>')).url
    sheet = f"name,url,curl,render\nJSON,,request.txt,\nplain,{plain}/list,,\nshell,{shell},,Never\n"
    (tmp_path / "sites.csv").write_text(sheet, encoding="utf-8")
    outcome = run(crawl_command(urls_file=tmp_path / "sites.csv"))
    told = {site["site"]: (site["status"], site["written"].get("record"), site["pages"]) for site in outcome.of("site")}
    assert told == {"JSON": ("ok", 3, 4), "plain": ("ok", 2, 3), "shell": ("needs_browser", None, 1)}


def test_a_sheet_of_requests_alone_to_one_address(tmp_path):
    arguments = read(tmp_path, "Exchanges\n\nname;cURL\noffers;a.txt\nresults;b.txt\n")
    assert arguments.start_urls == []
    assert [arguments.choices_for(curl.request).name for curl in arguments.curls] == ["offers", "results"]


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        ("url,curl\nhttps://a.example/,a.txt\n", "line 2: it has both"),
        ("name,curl\nx,missing.txt\n", "column curl: cannot read"),
        ("name,curl\nx,a.txt\ny,a.txt\n", "line 3: a.txt stands twice"),
        ("url,render\nhttps://a.example/,alway\nhttps://b.example/,\n", "did you mean 'always'"),
    ],
)
def test_what_is_refused(sheet, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, sheet)
