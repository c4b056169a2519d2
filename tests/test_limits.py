"""Pages at and past the limits, under a cap on memory and on CPU time."""

import cProfile
import gzip
import resource
import subprocess

import pytest

from benchmarks.shapes import SHAPES, WORK
from demo.commands import WEBCRAWL, crawl_command, environment, read_feed
from demo.server import Reply


def capped(command, feed):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31))
        resource.setrlimit(resource.RLIMIT_CPU, (120, 120))

    done = subprocess.run([*command, "-O", feed], env=environment(), preexec_fn=cap, capture_output=True, text=True)
    return done.returncode, done.stderr, read_feed(feed)


@pytest.mark.parametrize(("shape", "kind"), [("table rows", "record"), ("list items", "record"), ("posts", "post")])
def test_a_long_page_is_read_whole(shape, kind, tmp_path):
    (tmp_path / "a.html").write_text(SHAPES[shape][0](2000), encoding="utf-8")
    status, _, items = capped(
        [*WEBCRAWL, "extract", tmp_path / "a.html", "--url", "http://a.example/thread/1"], tmp_path / "feed.jsonl"
    )
    assert (status, sum(item["type"] == kind for item in items)) == (0, 2000)


@pytest.mark.parametrize("shape", ["hidden rows", "rows that are alike"])
def test_twice_the_rows_take_twice_the_work(shape):
    def calls(rows):
        with cProfile.Profile() as profile:
            WORK["all stages"](SHAPES[shape][0](rows))
        return sum(entry.callcount for entry in profile.getstats())

    calls(100)  # patterns are compiled on first use
    assert calls(800) < 2.4 * calls(400)


@pytest.mark.parametrize(
    "html",
    ["<font>x " * 5000 + "the end", "<p>x</p></body></html><p>the end</p>", "<div>" * 2000 + "the end"],
    ids=["font", "after", "deep"],
)
def test_nothing_is_cut_short_in_silence(html, tmp_path):
    (tmp_path / "a.html").write_text(html)
    status, _, items = capped([*WEBCRAWL, "extract", tmp_path / "a.html", "--as", "detail"], tmp_path / "feed.jsonl")
    assert (status, items[0]["text"][-7:]) == (0, "the end")


def test_what_is_past_a_limit_is_refused_by_name(served, tmp_path):
    replies = {
        "/packed": Reply(gzip.compress(b" " * 200_000_000), headers={"Content-Encoding": "gzip"}),
        "/map.xml.gz": Reply(gzip.compress(b" " * 200_000_000), content_type="application/gzip"),
        "/deep": Reply("<div>" * 50_000),
        "/circle": Reply("", 302, headers={"Location": "/circle"}),
    }
    url = served(lambda request: replies.get(request.path, Reply("", 404))).url
    status, _, sites = capped(crawl_command(urls=" ".join(url + path for path in replies)), tmp_path / "feed.jsonl")
    expected = ("larger than", "larger than", "nest deeper", "redirections")
    assert (status, [words in site["reason"] for words, site in zip(expected, sites, strict=True)]) == (1, [True] * 4)
