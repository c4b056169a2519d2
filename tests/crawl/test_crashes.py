import random
import sqlite3
import subprocess
import threading
from contextlib import closing

import pytest

from demo.commands import crawl_command, environment, read_feed, run
from demo.kills import Killer, contents
from demo.sites.notices import make_notices
from demo.sites.pagers import PAGERS
from demo.sites.plain import Faulty, PlainSite


@pytest.mark.parametrize(("seed", "pager"), list(enumerate(["next link", "landchina", "hanweb"])))
def test_killed_crawls_leave_the_feed_of_an_undisturbed_one(seed, pager, served, tmp_path):
    site = PAGERS[pager](make_notices(90))
    killer = Killer(site, random.Random(seed))
    url = served(killer).url + site.start
    run(crawl_command(url=url), tmp_path / "calm.jsonl")
    assert killer.crawl(crawl_command(url=url, state=tmp_path / "state"), tmp_path / "feed.jsonl", kills=4) >= 3
    assert contents(tmp_path / "feed.jsonl") == contents(tmp_path / "calm.jsonl")


def test_what_a_full_disk_did_not_take_comes_with_the_next_run(served, tmp_path):
    command = crawl_command(url=served(PlainSite()).url + "/list", state=tmp_path / "state")
    failed = run([*command, "-o", "/dev/full:jsonl"])
    assert (failed.exit, failed.stderr) == (3, "webcrawl: cannot write /dev/full: No space left on device\n")
    assert len(run(command, tmp_path / "feed.jsonl").of("record")) == 47


def test_a_second_run_leaves_at_once(served, tmp_path):
    arrived, go_on = threading.Event(), threading.Event()
    site = Faulty(PlainSite(), lambda r: (arrived.set(), go_on.wait(60), None)[2] if "page=2" in r.target else None)
    command, feed = crawl_command(url=served(site).url + "/list", state=tmp_path / "state"), tmp_path / "feed.jsonl"
    with subprocess.Popen([*command, "-o", feed], env=environment()) as first:
        arrived.wait(60)
        second = run([*command, "-O", str(feed)])
        go_on.set()
    assert (first.returncode, second.exit, len(read_feed(feed))) == (0, 4, 47 * 3 + 5 + 1)
    assert "another run is using the state" in second.stderr


def test_overwriting_delivered_items_is_refused_but_dated_feeds_work(served, tmp_path):
    site = PlainSite(make_notices(5)[1:])
    command, feed = crawl_command(url=served(site).url + "/list", state=tmp_path / "state"), tmp_path / "feed.jsonl"
    assert run([*command, "-O", str(feed)]).exit == 0
    before, site.notices = feed.read_bytes(), make_notices(5)
    refused = run([*command, "-O", str(feed)])
    assert (refused.exit, feed.read_bytes(), "use -o, or a dated name" in refused.stderr) == (2, before, True)
    assert run([*command, "-O", f"{tmp_path}/night-%(time)s.jsonl"]).exit == 0
    assert [item["type"] for item in read_feed(next(tmp_path.glob("night-*")))] == ["record", "page", "table", "site"]


def test_a_state_from_a_newer_release_is_left_untouched(served, tmp_path):
    command = crawl_command(url=served(PlainSite(make_notices(3))).url + "/list", state=tmp_path)
    run(command)
    with closing(sqlite3.connect(tmp_path / "state.sqlite")) as db:
        db.execute("PRAGMA user_version = 999")
    before, outcome = (tmp_path / "state.sqlite").read_bytes(), run(command)
    assert (outcome.exit, "newer webcrawl" in outcome.stderr, (tmp_path / "state.sqlite").read_bytes()) == (
        2,
        True,
        before,
    )
