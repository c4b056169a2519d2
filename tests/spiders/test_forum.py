import pytest

from demo.commands import WEBCRAWL, crawl_command, run
from demo.server import Reply, Request
from demo.sites.forum import Forum
from demo.sites.plain import Faulty


def posts(outcome):
    return sorted((post["author"], post["date"], post["text"]) for post in outcome.of("post"))


def expected(*messages):
    return sorted((message.author, message.when.isoformat(), message.text) for message in messages)


def topic_pages(requests):
    return [(int(r.query()["t"]), int(r.query().get("page", 1))) for r in requests if r.path == "/topic.php"]


@pytest.mark.parametrize(
    ("start", "topics"),
    [
        ("/index.php", range(1, 19)),
        ("/board.php?f=1", [n for n in range(1, 19) if n % 3 != 1 or n == 1]),
        ("/topic.php?t=4", [4]),
    ],
)
def test_it_walks_down_from_anywhere_and_follows_nothing_else(start, topics, served):
    forum = Forum()
    server = served(forum)
    outcome = run(crawl_command("forum", url=server.url + start))
    assert posts(outcome) == expected(*(message for n in topics for message in forum.topics[n].messages))
    assert sorted(topic_pages(server.requests)) == [
        (n, p) for n in topics for p in range(1, (len(forum.topics[n].messages) + 7) // 4)
    ]
    assert not [
        r.target
        for r in server.requests
        if any(word in r.target for word in ("sort", "print", "view", "re", "user", "login"))
    ]
    assert (outcome.exit, outcome.site["reason"]) == (0, None)
    if len(topics) > 1:
        rows = {(t["title"], t["author"], t["replies"]) for t in outcome.of("thread")}
        assert rows == {(t.title, t.messages[0].author, len(t.messages) - 1) for t in map(forum.topics.get, topics)}
        assert {post["thread"] for post in outcome.of("post")} == {thread["id"] for thread in outcome.of("thread")}


def test_a_night_reopens_only_what_moved_at_its_last_page(nights):
    forum = Forum(40)
    night = nights(forum, "/index.php", "forum")
    first = night(0)
    assert ([item["type"] for item in night(1).items], topic_pages(night.requests)) == (["site"], [])
    edited = forum.topics[2].messages[-1]
    edited.text += "（已更正）"
    new = [forum.write(2), forum.write(2), forum.write(2), forum.write(41)]
    later = night(2)
    assert (posts(later), sorted(topic_pages(night.requests))) == (expected(edited, *new), [(2, 2), (2, 3), (41, 1)])
    assert len({post["id"] for post in first.of("post")} & {post["id"] for post in later.of("post")}) == 1


def test_runs_that_break_off_catch_up(nights):
    forum = Forum(30)
    night = nights(forum, "/index.php", "forum")
    found = [post for hour in range(4) for post in posts(night(hour, max_pages=20))]
    assert sorted(found) == expected(*(message for topic in forum.topics.values() for message in topic.messages))


def test_a_members_forum(served, tmp_path):
    login = Reply('<title>登录</title><form><input type="password"></form>')
    url = (
        served(Faulty(Forum(3), lambda r: None if r.headers.get("cookie") == "auth=SECRET" else login)).url
        + "/index.php"
    )
    assert run(crawl_command("forum", url=url)).site["status"] == "blocked"
    (tmp_path / "c.txt").write_text(f"curl '{url}' -b 'auth=SECRET'")
    kept = tmp_path / "kept"
    outcome = run(
        crawl_command("forum", {"LOG_LEVEL": "DEBUG"}, curl=tmp_path / "c.txt", state=kept, archive=kept / "a.warc")
    )
    assert len(outcome.of("post")) == 11
    assert "SECRET" not in f"{outcome} {[file.read_bytes() for file in kept.iterdir()]}"


def test_extract_tells_the_kinds_and_takes_a_users_concept(tmp_path):
    for name, target in (("1.html", "/board.php?f=2"), ("2.html", "/topic.php?t=4")):
        (tmp_path / name).write_text(
            Forum()(Request(target)).body.replace("举报</a>", "举报</a><i>7 gillar</i>"), encoding="utf-8"
        )
    (tmp_path / "forum.toml").write_text('[sv]\nlikes = ["gillar"]\nconcepts = { likes = "count" }')
    outcome = run([*WEBCRAWL, "extract", str(tmp_path)], WEBCRAWL_WORDS=str(tmp_path))
    assert [page["kind"] for page in outcome.of("page")] == ["board", "thread"]
    assert [post["extra"] for post in outcome.of("post")] == [{"likes": 7}] * 4


@pytest.mark.parametrize(
    ("note", "status"), [("抱歉，请先登录后再查看本帖。", "blocked"), ("欢迎光临", "layout_changed")]
)
def test_threads_without_posts_raise_the_alarm_and_are_read_later(note, status, nights):
    forum = Forum(6)
    site = Faulty(forum, lambda request: Reply(f"<p>{note}</p>") if request.path == "/topic.php" else None)
    night = nights(site, "/index.php", "forum")
    assert night(0).site["status"] == status
    site.fault = lambda request: None
    assert len(night(24).of("post")) == forum.written


def test_a_start_on_a_later_page_reads_the_whole_thread(served):
    forum = Forum()
    outcome = run(crawl_command("forum", url=served(forum).url + "/topic.php?t=4&page=3"))
    assert posts(outcome) == expected(*forum.topics[4].messages)
