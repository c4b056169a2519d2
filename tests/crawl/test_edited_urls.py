"""A site whose URL is edited while its name stays keeps its ids and its history."""

from contextlib import closing

import pytest

from demo.commands import WEBCRAWL, crawl_command, run
from demo.server import Reply
from tests.state.format1.crawls import CRAWLS
from webcrawl.downloading.secrets import split_starts
from webcrawl.fetch import Fetch
from webcrawl.inputs.arguments import Arguments
from webcrawl.state.database import State
from webcrawl.tracking.sites import Sites


def write_sites(folder, rows):
    (folder / "sites.csv").write_text("name,url\n" + "".join(f"{name},{url}\n" for name, url in rows))
    return folder / "sites.csv"


@pytest.mark.parametrize(
    ("name", "spider", "path"), [("notices", "lists", "/list"), ("forum", "forum", "/index.php"), ("news", "news", "/")]
)
def test_on_a_new_host_nothing_comes_again_and_the_old_host_is_left(name, spider, path, served, tmp_path):
    site = CRAWLS[name].make_site()
    old, new = served(site), served(site)

    def night(server, **arguments):
        sites = write_sites(tmp_path, [("a", server.url + path)])
        return run(crawl_command(spider, urls_file=sites, state=tmp_path / "state", **arguments))

    first = night(old, max_pages=6)
    old.requests.clear()
    second = night(new)
    whole = run(crawl_command(spider, url=old.url + path)) if not old.requests else None
    assert whole, "the old host was asked"
    assert (second.site["id"], second.site["status"]) == (first.site["id"], "ok")
    both = [item["id"] for item in first.items + second.items if item["type"] != "site"]
    assert sorted(both) == sorted(item["id"] for item in whole.items if item["type"] != "site")


def opened(folder, *rows, spider="lists"):
    """The id of each row's `site` item."""
    arguments = Arguments.read({"urls_file": str(write_sites(folder, rows))}, frozenset({"urls_file"}))
    with closing(State(folder / "state")) as state, state.transaction():
        sites = Sites(state, arguments)
        starts = split_starts([Fetch(url) for _, url in rows], arguments)
        found = sites.open_all([start for start, _ in starts], spider)
        for site in found:
            sites.save(site)
        return [site.item("").id for site in found]


A, B, C, D = (f"http://example.test/{letter}" for letter in "abcd")


def test_the_url_counts_for_more_than_the_name(tmp_path):
    first = opened(tmp_path, ("x", A), ("y", B))
    assert opened(tmp_path, ("y", A), ("x", B)) == first
    assert opened(tmp_path, ("z", A), ("x", C)) == first
    kept, new = opened(tmp_path, ("w", A), ("z", D))
    assert kept == first[0]
    assert new not in first


def test_a_shared_name_finds_a_site_only_if_one_is_left(tmp_path):
    first = opened(tmp_path, ("x", A), ("x", B))
    assert opened(tmp_path, ("x", A), ("x", C)) == first
    assert not set(opened(tmp_path, ("x", D), ("x", D + "2"))) & set(first)


def test_a_name_is_adopted_and_belongs_to_one_spider(tmp_path):
    first = opened(tmp_path, ("", A))
    assert opened(tmp_path, ("x", A)) == first
    assert opened(tmp_path, ("x", B), spider="news") != first
    assert opened(tmp_path, ("x", C)) == first


def test_a_new_site_at_the_old_url_has_ids_of_its_own(tmp_path):
    opened(tmp_path, ("x", A))
    opened(tmp_path, ("x", B))
    assert len(set(opened(tmp_path, ("x", B), ("y", A)))) == 2


def test_the_state_shows_the_present_url_and_forgets_by_name(tmp_path):
    opened(tmp_path, ("x", A))
    opened(tmp_path, ("x", B))
    command = [*WEBCRAWL, "state", str(tmp_path / "state")]
    assert run(command, text=True).stdout.startswith(f"{B}  x\n")
    assert run([*command, "--forget", "x"], text=True).exit == 0
    assert run(command, text=True).stdout == ""


def test_sites_that_differ_only_in_their_secrets_stay_two(tmp_path):
    one, two, fresh = (f"{A}?api_key={value}" for value in ("first", "second", "third"))
    (first,) = opened(tmp_path, ("", one))
    both = opened(tmp_path, ("x", one), ("y", two))
    assert both[0] == first != both[1]
    assert opened(tmp_path, ("y", fresh), ("x", one)) == both[::-1]
    assert opened(tmp_path, ("", fresh)) == both[1:]


def test_an_edit_to_where_the_site_has_long_redirected_changes_no_id(served, tmp_path):
    new = served(CRAWLS["notices"].make_site())
    old = served(lambda request: Reply("", 301, headers={"Location": new.url + request.target}))
    for server in (old, new):
        sites = write_sites(tmp_path, [("a", f"{server.url}/list")])
        outcome = run(crawl_command(urls_file=sites, state=tmp_path / "state"))
    assert outcome.site["status"] == "nothing_new"
