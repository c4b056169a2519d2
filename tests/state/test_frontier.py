import pytest

from webcrawl.fetch import Fetch
from webcrawl.page import Kind
from webcrawl.state.database import State
from webcrawl.state.frontier import Task


class Timer:
    now = 0.0

    def __call__(self):
        return self.now


@pytest.fixture
def timer():
    return Timer()


@pytest.fixture
def frontier(timer):
    state = State()
    state.sites.open("a", "http://a/")
    return state.frontier(timer=timer)


def tasks(*urls):
    return [Task(1, Kind.DETAIL, Fetch(url)) for url in urls]


def drain(frontier):
    urls = []
    while task := frontier.take():
        frontier.release(task)
        urls.append(task.fetch.url)
    return urls


def test_hosts_take_turns(frontier):
    frontier.add(tasks("http://a/1", "http://a/2", "http://a/3", "http://b/1"))
    assert drain(frontier) == ["http://a/1", "http://b/1", "http://a/2", "http://a/3"]
    assert not frontier.has_work()


def test_a_busy_host_gets_nothing_more(frontier):
    frontier.add(tasks("http://a/1", "http://a/2", "http://b/1", "http://b/2"))
    frontier.take()
    assert drain(frontier) == ["http://b/1", "http://b/2"]
    assert frontier.has_work()


def test_requests_that_differ_only_in_tokens_are_one(frontier):
    bodies = ["__VIEWSTATE=x&page=1", "__VIEWSTATE=y&page=1", "__VIEWSTATE=y&page=2"]
    frontier.add(Task(1, Kind.LIST, Fetch("http://a/", "POST", body)) for body in bodies)
    frontier.add(tasks("http://a/n?PHPSESSID=1", "http://a/n?PHPSESSID=2"))
    assert drain(frontier) == ["http://a/", "http://a/", "http://a/n?PHPSESSID=1"]


def test_a_retry_waits_while_other_tasks_go(frontier, timer):
    frontier.add(tasks("http://a/1", "http://a/2"))
    first = frontier.take()
    frontier.release(first)
    frontier.retry(first, 5)
    assert (drain(frontier), frontier.wait()) == (["http://a/2"], 5)
    timer.now = 5
    assert (frontier.take(), first.attempts) == (first, 2)


def test_a_paused_host_waits_and_a_closed_one_is_left(frontier, timer):
    frontier.add(tasks("http://a/1", "http://b/1"))
    frontier.pause("a", 10)
    frontier.close("b")
    assert drain(frontier) == []
    timer.now = 10
    assert (drain(frontier), frontier.has_work()) == (["http://a/1"], False)
