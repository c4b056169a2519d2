"""The manual's examples run, against sample sites in place of example.org."""

import re
import shlex
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from demo.commands import NO_WAITING, WEBCRAWL, run
from demo.server import NOT_FOUND, Reply
from demo.sites.apis import APIS
from demo.sites.forum import Forum
from demo.sites.news import NewsSite
from demo.sites.notices import make_notices, notice_page
from demo.sites.plain import PlainSite
from demo.sites.web import TopicWeb

ROOT = Path(__file__).parent.parent
PAGES = {path.name: path for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}


def blocks(name, language):
    return re.findall(rf"```{language}\n(.*?)```", PAGES[name].read_text("utf-8"), re.DOTALL)


EXAMPLES = [code for name in PAGES for code in blocks(name, "python") if "(Spider)" not in code]
COMMANDS = {
    name: [line for block in blocks(name, "sh") for line in block.splitlines() if line.startswith("webcrawl ")]
    for name in PAGES
}
SETTINGS = [word for name, value in NO_WAITING.items() for word in ("-s", f"{name}={value}")]


@pytest.fixture
def example_org(served, tmp_path, monkeypatch):
    """Its address. The folder has the files that the manual names."""
    notices, forum, news, web, api = (
        PlainSite(make_notices(12)),
        Forum(4),
        NewsSite(4),
        TopicWeb(60, has_calendar=False),
        APIS["landchina"](),
    )

    def site(request):
        if request.path.startswith("/bbs/"):
            return forum(
                replace(
                    request,
                    target=request.target[4:].replace("/", "/index.php")
                    if request.path == "/bbs/"
                    else request.target[4:],
                )
            )
        if request.path == "/notices/":
            return Reply(
                str(notices(replace(request, target="/list")).body).replace("青禾区", "宝山区").replace("下一页", "")
                + FILTERS
            )
        return next((reply for one in (notices, web, news) if (reply := one(request)) is not NOT_FOUND), NOT_FOUND)

    url, first = served(site).url, notices.notices[0]
    files = {
        "sites.csv": f"name,url\nnorth,{url}/list\n",
        "known.csv": f"宗地编号,面积(公顷),起始价(万元),成交价(万元)\n{first.code},{first.area / 10_000},{first.price},\n",
        "topics.csv": "topic,url\n" + "".join(f"land,{one}\n" for one in web.bookmarks(url, "land/auctions")),
        "seeds.csv": "districts\n宝山区\n武胜县\n",
        "request.txt": api.curl(served(api).url),
        "page.html": notice_page(first),
        "saved-pages/a.html": notice_page(first) + FILTERS,
    }
    (tmp_path / "saved-pages").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    return url


FILTERS = "<nav><ul><li>宝山区<li>武胜县<li>临川县</ul><h4>用途</h4><h4>不限</h4><ul><li>住宅用地<li>工业用地<li>商服用地</ul></nav>"


@pytest.mark.parametrize("code", EXAMPLES, ids=range(len(EXAMPLES)))
def test_each_python_example_holds(code):
    assert "assert " in code
    exec(code, {})


@pytest.mark.parametrize("name", [name for name in PAGES if COMMANDS[name]])
def test_each_pages_commands_run_in_order(name, example_org):
    earlier = (
        []
        if " crawl " in COMMANDS[name][0]
        else ["webcrawl crawl lists -a url=https://example.org/notices/ -a state=state -o feed.jsonl"]
    )
    for line in earlier + COMMANDS[name]:
        words = shlex.split(line.replace("https://example.org", example_org), comments=True)[1:]
        outcome = run([*WEBCRAWL, *words, *SETTINGS * (words[0] == "crawl")], text=True)
        assert outcome.exit == 0, f"{line}\n{outcome.stderr}"


def test_the_add_on(example_org, tmp_path):
    (code,) = (code for code in blocks("python.md", "python") if "(Spider)" in code)
    (tmp_path / "mine.py").write_text(code.replace("https://example.org", example_org), encoding="utf-8")
    items = run(
        [sys.executable, "-m", "scrapy", "runspider", "mine.py", "-s", 'WEBCRAWL_ARGUMENTS={"known": "known.csv"}'],
        tmp_path / "feed.jsonl",
    ).items
    types = [item.get("type") for item in items]
    assert [types.count(name) for name in (None, "record", "table", "filled")] == [10, 10, 10, 10]


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_to_files(name):
    targets = re.findall(r"\]\((?!http)([^)#]+)", PAGES[name].read_text("utf-8"))
    assert [target for target in targets if not (PAGES[name].parent / target).exists()] == []
