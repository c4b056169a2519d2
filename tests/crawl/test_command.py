import csv
import json
import os
import pty
import subprocess
import sys
import termios
from pathlib import Path

import pytest

from demo.commands import crawl_command, environment, read_feed, run
from demo.sites.notices import make_notices
from demo.sites.plain import PlainSite

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"max_page": 3}, "there is no argument 'max_page'; did you mean 'max_pages'?"),
        ({"max_pages": "ten"}, "max_pages: 'ten' is not a whole number above 0"),
        ({"types": "records"}, "types: there is no item type 'records'; did you mean 'record'?"),
        ({"rows": "li[["}, "rows: "),
        ({"urls_file": "missing.txt"}, "urls_file: "),
        ({"urls": "ftp://127.0.0.1/"}, "urls: "),
    ],
)
def test_a_wrong_argument_is_refused_by_name_before_anything_is_touched(arguments, message, served, tmp_path):
    server, feed = served(PlainSite()), tmp_path / "feed.jsonl"
    feed.write_text("kept\n")
    outcome = run([*crawl_command(url=server.url, **arguments), "-O", str(feed)])
    assert (outcome.exit, server.requests, feed.read_text()) == (2, [], "kept\n")
    assert outcome.stderr.startswith(f"webcrawl: {message}")
    assert len(outcome.stderr.splitlines()) == 1


def test_a_crawl_needs_somewhere_to_start():
    outcome = run(crawl_command())
    assert (outcome.exit, outcome.stderr) == (
        2,
        "webcrawl: say where to start: -a url=URL, or urls, urls_file or curl\n",
    )


def test_scrapy_crawl_appends_or_overwrites(served, tmp_path):
    feed = tmp_path / "feed.jsonl"
    command = [sys.executable, "-m", "scrapy", *crawl_command(url=served(PlainSite(make_notices(3))).url + "/list")[3:]]
    counts = []
    for flag in ("-o", "-o", "-O"):
        subprocess.run([*command, flag, feed], cwd=ROOT, env=environment(), check=True)
        counts.append(len(read_feed(feed)))
    assert counts == [11, 22, 11]
    assert "挂牌出让公告" in feed.read_text(encoding="utf-8")


def test_feeds_in_other_formats(served, tmp_path):
    site = PlainSite(make_notices(3))
    site.notices[0].title = '=HYPERLINK("x") 的使用权挂牌出让公告'
    feeds = ["-o", str(tmp_path / "feed.csv"), "-o", str(tmp_path / "feed.json")]
    assert run([*crawl_command(url=served(site).url + "/list", types="record"), *feeds]).exit == 0
    with (tmp_path / "feed.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert (rows[0]["fields.title"], rows[-1]["status"]) == (f"'{site.notices[0].title}", "ok")
    items = json.loads((tmp_path / "feed.json").read_text(encoding="utf-8"))
    assert [item["type"] for item in items] == ["record", "record", "record", "site"]


def test_the_users_own_pipeline_gets_the_items(served, tmp_path):
    (tmp_path / "mine.py").write_text(
        "from scrapy.exceptions import DropItem\n"
        "class OnlyOdd:\n"
        "    async def process_item(self, item):\n"
        "        if item.type == 'record':\n"
        "            if item.link.endswith('2.html'):\n"
        "                raise DropItem('even')\n"
        "            item.fields['seen'] = 'yes'\n"
        "        return item\n"
    )
    pipelines = json.dumps({"mine.OnlyOdd": 900})
    command = crawl_command(
        url=served(PlainSite(make_notices(3))).url + "/list", settings={"ITEM_PIPELINES": pipelines}
    )
    records = run(command, PYTHONPATH=str(tmp_path)).of("record")
    assert [(record["link"][-6:], record["fields"]["seen"]) for record in records] == [
        ("3.html", "yes"),
        ("1.html", "yes"),
    ]


def test_a_terminal_sees_progress(served, tmp_path):
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 100))
    command = [*crawl_command(url=served(PlainSite(make_notices(3))).url + "/list"), "-o", tmp_path / "feed.jsonl"]
    subprocess.run(command, env=environment(), stderr=terminal, check=True)
    assert " pages/s" in os.read(screen, 10_000).decode()
