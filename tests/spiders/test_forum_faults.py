"""Forums that lose posts and pages. Each test watches several at once, one for each way of going wrong."""

import re
import time
from dataclasses import replace

import pytest

from demo.commands import crawl_command, run
from demo.server import NOT_FOUND, Reply, Request
from demo.sites.forum import PER_PAGE, Forum
from demo.sites.plain import Faulty

EMPTY = Reply("<p>欢迎光临</p>")


@pytest.fixture
def watch(served, tmp_path):
    """For named sites, a function that gives one more night's status of each, and all texts that each has given."""

    def watch(sites, start="/board.php?f=2"):
        urls = {name: served(site).url for name, site in sites.items()}
        texts = {name: [] for name in sites}

        def night():
            starts = " ".join(url + ("/topic.php?t=4" if "start" in name else start) for name, url in urls.items())
            clock = {"WEBCRAWL_NOW": "2026-07-01T02:00:00+00:00"}
            outcome, statuses = run(crawl_command("forum", clock, urls=starts, state=tmp_path / "state")), {}
            for name, url in urls.items():
                texts[name] += (post["text"] for post in outcome.of("post") if post["url"].startswith(url + "/"))
                (statuses[name],) = (s["status"] for s in outcome.of("site") if s["url"].startswith(url + "/"))
            return statuses, {name: sorted(own) for name, own in texts.items()}

        return night

    return watch


def board(*numbers):
    """Topic 1 is pinned, and topic 4 has three pages."""
    forum = Forum(0)
    for number in (1, *[4] * 9, *numbers):
        forum.write(number)
    return forum


def texts_of(forum):
    return sorted(message.text for topic in forum.topics.values() for message in topic.messages)


def past_the_end(forum, answer):
    def fault(request):
        page = int(request.query().get("page", 1))
        is_past = request.path == "/topic.php" and (page - 1) * PER_PAGE >= len(forum.topics[4].messages)
        return answer(forum) if is_past else None

    return Faulty(forum, fault)


def without_numbers_and_times(forum):
    def site(request):
        reply = forum(request)
        return replace(reply, body=re.sub(r' id="p\d+"|(?<=quote=)\d+|(?<=p=)\d+| \d\d:\d\d', "", reply.body))

    return site


def test_each_new_post_of_a_shortened_thread_comes_once(watch):
    kinds = {  # the site, and how many posts it deletes and adds
        "404": (lambda f: past_the_end(f, lambda f: NOT_FOUND), 6, 2),
        "start, 404": (lambda f: past_the_end(f, lambda f: NOT_FOUND), 6, 2),
        "empty": (lambda f: f, 6, 2),
        "redirect": (lambda f: past_the_end(f, lambda f: Reply("", 302, headers={"Location": "/index.php"})), 6, 2),
        "last again": (lambda f: past_the_end(f, lambda f: f(Request("/topic.php?t=4&page=2"))), 6, 2),
        "slipped": (lambda f: f, 3, 4),
        "bare": (without_numbers_and_times, 3, 4),
    }
    forums = {name: board(7, 10) for name in kinds}
    night = watch({name: make(forums[name]) for name, (make, _, _) in kinds.items()})
    _, wanted = night()
    for name, (_, deleted, added) in kinds.items():
        del forums[name].topics[4].messages[1 : 1 + deleted]
        wanted[name] = sorted(wanted[name] + [forums[name].write(4).text for _ in range(added)])
    assert night() == (dict.fromkeys(kinds, "ok"), wanted)


def test_a_later_page_that_fails_once_leaves_no_post_behind(watch):
    faults = {
        f"{path} {reply.status}": (path, reply) for path in ("/board.php", "/topic.php") for reply in (NOT_FOUND, EMPTY)
    }
    others = range(7, 52, 3)
    sites = {name: Faulty(board(*others)) for name in faults}
    night = watch(sites)
    night()
    for name, (path, reply) in faults.items():
        for number in (4, *others):
            sites[name].site.write(number)
        sites[name].fault = lambda r, path=path, reply=reply: (
            reply if (r.path, r.query().get("page")) == (path, "3") else None
        )
    assert night()[0] == dict.fromkeys(faults, "incomplete")
    for site in sites.values():
        site.fault = lambda request: None
        for number in range(52, 64, 3):  # which pushes the unread threads a page down
            site.site.write(number)
    assert night() == (dict.fromkeys(faults, "ok"), {name: texts_of(site.site) for name, site in sites.items()})


def test_a_good_thread_tells_unreadable_threads_from_an_unreadable_forum(watch):
    some = Faulty(board(7, 10, 13, 16), lambda r: EMPTY if r.query().get("t") in ("7", "10", "13") else None)
    every = Faulty(board(7, 10, 13, 16))
    night = watch({"some": some, "every": every})
    night()
    every.fault = lambda request: EMPTY if request.path == "/topic.php" else None
    every.site.write(7)
    for _ in range(2):
        assert night()[0] == {"some": "nothing_new", "every": "layout_changed"}


def test_posts_that_slip_past_a_waiting_page_come(watch):
    site = Faulty(board(7, 10, *[4] * 6), lambda request: NOT_FOUND if request.query().get("page") == "3" else None)
    night, wanted = watch({"site": site}), texts_of(site.site)
    night()
    site.fault = lambda request: time.sleep(0.3) if request.path == "/board.php" else None  # the waiting page is first
    del site.site.topics[4].messages[1:3]
    assert night()[1] == {"site": wanted}
