"""Many sites in one crawl, each with its own fault or quirk, over four nights."""

import time
from contextlib import ExitStack

import pytest

from demo.commands import crawl_command, run
from demo.server import NOT_FOUND, Reply, serve

ROADS = ["Harbour", "Orchard", "Mill", "Quarry", "Meadow", "Canal"]
CALM = ("ok", "nothing_new")
NIGHTS = (1, 2, 3, 4)
TERMS = "The council invites bids for the works. Papers can be had at the town hall, and bids must be sealed. " * 3


def framed(title, body):
    menu = '<nav><a href="/">Home</a></nav><img src="/logo.png">'
    return Reply(f'<html><head><title>{title}</title></head><body>{menu}<div class="main">{body}</div></body></html>')


def title(n):
    return f"Tender for resurfacing of {ROADS[n]} Road"


def notice(n, text=None, heading=None):
    heading = heading or title(n)
    return framed(heading, f"<h1>{heading}</h1><p>{text or f'{TERMS} Ask for the {ROADS[n]} papers.'}</p>")


def council(detail, night):
    def site(request):
        if request.path.startswith("/notice/"):
            n = int(request.path.removeprefix("/notice/"))
            return detail(n, night[0]) or notice(n)
        rows = "".join(f'<li><a href="/notice/{n}">{title(n)}</a><span>2026-06-30</span></li>' for n in range(6))
        pages = {"/list": framed("Tenders", f"<ul>{rows}</ul>"), "/": framed("Alby", f"<p>Welcome. {TERMS * 2}</p>")}
        return pages.get(request.path, NOT_FOUND)

    return site


def one(reply, nights=NIGHTS):
    return lambda n, night: reply if n == 0 and night in nights else None


def hang(n, night):
    time.sleep(1.5 * (night == 1))


# In words that no list of ours has
MISSING = framed("Virhe", "<h1>Hups</h1><p>Sivua ei löytynyt.</p>")
DEAD = {
    "soft 404": MISSING,
    "home": Reply(status=302, headers={"Location": "/"}),
    "list": Reply("<script>location = '/list'</script>"),
    "404": NOT_FOUND,
}
FALSE = {
    "empty": Reply(""),
    "blank": framed("Alby", ""),
    "garbled": Reply(b"<p>" + b"\xff\xfe\xfa" * 200 + b"</p>", content_type="text/html; charset=utf-8"),
    "firewall": Reply("<html><body><h2>Pyyntö estettiin</h2></body></html>"),
    "title alone": notice(0, "Published on 30 June 2026"),
    "placeholder": notice(0, "Loading, please wait…"),
    "another's notice": notice(1),
    "login": framed("Kirjaudu", '<form>Salasana <input type="password"></form>'),
}
WITHHELD = {
    "server error": Reply("Sorry", status=503),
    "slow down": framed("Alby", "<h2>Too many requests</h2>"),
    "maintenance": framed("Alby", "<h2>系统维护中</h2>"),
}
PRIVATE = {"403": Reply("Members only", status=403), "wall": notice(0, "Please log in to view the notice.")}
TRUE = {
    "updated": notice(0, "Updated: the loading bay is left out."),
    "marked as called off": framed("Alby", f"<h1>{title(0)} (cancelled)</h1>"),
    "short": notice(0, "See the town hall."),
    "called off": notice(0, "This tender is cancelled.", "Notice"),
    "attachment": framed("Alby", '<a href="/papers.pdf">Download</a>'),
    "scan": framed("Alby", '<img src="/scan.png">'),
    "titled otherwise": notice(0, TERMS * 2, "Invitation 12/2026"),
}
SITES = {
    **{name: one(reply, (2, 3, 4)) for name, reply in (DEAD | FALSE | TRUE).items()},
    **{f"first {name}": one(reply) for name, reply in (DEAD | TRUE).items()},
    **{name: one(reply) for name, reply in WITHHELD.items()},
    **{name: one(reply, (2, 3, 4)) for name, reply in PRIVATE.items()},
    "first 403": one(PRIVATE["403"]),
    "another's at first": lambda n, night: notice(0) if (n, night) == (5, 1) else None,
    "all for a night": lambda n, night: Reply(f"<p>Pyyntö estettiin, tunnus 7f{n}a3</p>") if night == 1 else None,
    "all soft": lambda n, night: MISSING,
    "all gone": lambda n, night: NOT_FOUND if night > 1 else None,
    "all brief": lambda n, night: notice(n, f"Ask for {ROADS[n]}.", "Alby"),
    "hanging": hang,
}


@pytest.fixture(scope="module")
def watched(tmp_path_factory):
    """For each site and night: its `site` item, its detail pages, and how many of those were asked for."""
    state, night, seen = tmp_path_factory.mktemp("state"), [0], {name: [] for name in SITES}
    with ExitStack() as stack:
        servers = {name: stack.enter_context(serve(council(detail, night))) for name, detail in SITES.items()}
        urls = " ".join(f"{server.url}/list" for server in servers.values())
        for night[0] in NIGHTS:
            settings = {
                "WEBCRAWL_NOW": f"2026-07-0{night[0]}T02:00:00+00:00",
                "DOWNLOAD_TIMEOUT": 1 if night[0] == 1 else 60,
            }
            outcome = run(crawl_command("lists", settings, urls=urls, state=state, render="never"))
            for name, server in servers.items():
                seen[name].append(share_of(server, outcome))
                server.requests.clear()
    return seen


def share_of(server, outcome):
    items = [item for item in outcome.items if item["url"].startswith(f"{server.url}/")]
    (site,) = (item for item in items if item["type"] == "site")
    asked = sum(request.path.startswith("/notice") for request in server.requests)
    return site, [item for item in items if item.get("kind") == "detail"], asked


def alarms(nights):
    return [site["status"] not in CALM for site, _, _ in nights]


def delivered(nights):
    return [len(pages) for _, pages, _ in nights]


@pytest.mark.parametrize("name", DEAD)
def test_one_dead_link_is_skipped_with_no_alarm(watched, name):
    later, first = watched[name], watched[f"first {name}"]
    assert (delivered(later), delivered(first)) == ([6, 0, 0, 0], [5, 0, 0, 0])
    assert not any(alarms(later) + alarms(first))
    assert [skipped["url"][-9:] for skipped in later[1][0]["skipped"]] == ["/notice/0"]


@pytest.mark.parametrize("name", FALSE)
def test_a_false_page_replaces_nothing_and_is_an_alarm_if_it_lasts(watched, name):
    assert (delivered(watched[name]), alarms(watched[name])) == ([6, 0, 0, 0], [False, False, True, True])


@pytest.mark.parametrize("name", WITHHELD)
def test_a_notice_that_was_never_read_is_an_alarm_every_night(watched, name):
    for site, _, _ in watched[name]:
        assert (site["status"], [page["url"][-9:] for page in site["skipped"]]) == ("incomplete", ["/notice/0"])


@pytest.mark.parametrize("name", [*PRIVATE, "first 403"])
def test_one_page_for_members_is_a_mere_skip(watched, name):
    assert (delivered(watched[name])[1:], any(alarms(watched[name]))) == ([0, 0, 0], False)


@pytest.mark.parametrize("name", TRUE)
def test_an_unusual_notice_comes(watched, name):
    later, first = watched[name], watched[f"first {name}"]
    assert (delivered(later), delivered(first)) == ([6, 1, 0, 0], [6, 0, 0, 0])
    assert not any(alarms(later) + alarms(first))


@pytest.mark.parametrize(
    ("name", "pages", "alarmed"),
    [
        ("all for a night", [0, 6, 0, 0], [True, False, False, False]),
        ("another's at first", [5, 1, 0, 0], [True, False, False, False]),
        ("all soft", [0, 0, 0, 0], [True, True, True, True]),
        ("all gone", [6, 0, 0, 0], [False, True, True, True]),
        ("all brief", [6, 0, 0, 0], [False, False, False, False]),
        ("hanging", [0, 6, 0, 0], [True, False, False, False]),
    ],
)
def test_a_site_whose_pages_are_all_alike(watched, name, pages, alarmed):
    assert (delivered(watched[name]), alarms(watched[name])) == (pages, alarmed)


def test_a_host_that_hangs_is_left(watched):
    site, _, asked = watched["hanging"][0]
    assert ("3 pages in a row timed out" in site["reason"], asked <= 6) == (True, True)


def test_a_news_site_whose_stories_are_all_false_is_not_ok(nights):
    night = nights(council(lambda n, night: MISSING, [1]), spider="news")
    outcomes = [night(hour, render="never") for hour in (0, 24)]
    assert [(outcome.site["status"], outcome.of("article")) for outcome in outcomes] == [("incomplete", [])] * 2
