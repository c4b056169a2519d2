"""Whole walks, in process, through lists that each follow one convention."""

import json
import re
from dataclasses import dataclass
from datetime import UTC, date, datetime
from urllib.parse import parse_qsl, urlsplit

import pytest

from tests.spiders.simulation import ListsSpider, WrapperStage
from webcrawl.downloading.credentials import Credentials
from webcrawl.downloading.failures import Cause, FetchError
from webcrawl.fetch import Fetch
from webcrawl.inputs.arguments import Arguments
from webcrawl.inputs.starts import Choices, read_selector
from webcrawl.page import Page, paging_headers
from webcrawl.run.pipeline import Pipeline
from webcrawl.run.run import Run
from webcrawl.tracking.visit import Visit

API = "http://land.example/api"
NOW = datetime(2026, 7, 1, tzinfo=UTC)
ROWS = [{"id": 900 - n, "title": f"Plot {n} on Mill Road", "created": 1782576000 - 86400 * n} for n in range(25)]


@dataclass
class Asked:
    query: dict
    body: str
    path: str
    headers: dict

    def __getitem__(self, name):
        return int(self.query.get(name, 0))

    @property
    def json(self):
        return json.loads(self.body)

    def find(self, before):
        found = re.search(before + r"(\d+)", self.body)
        return int(found[1]) if found else 0


def crawl(answer, query="", body="", next=None, since=None, headers=None, state=None):
    """The titles and the site's status. An answer is a body, or one with its headers, or None for HTTP 400."""
    arguments = Arguments(types=frozenset({"record"}), since=since, state=state)
    run = Run(arguments, lambda: NOW)
    pipeline = Pipeline([WrapperStage(arguments, run.trackers)], arguments.types, run.state.outbox, run.summary)
    spider, sites = ListsSpider(arguments, run.trackers), run.trackers.sites
    spider.wants = pipeline.serves
    spider.prepare()
    sites.begin_run(run.now)
    start, _ = Credentials.split_from(Fetch(API + query, "POST" if body else "GET", body, headers or {}))
    site = sites.open(start, "lists")
    site.choices = Choices(next=next and read_selector(next))
    sites.save(site)
    tasks = list(spider.begin(site))
    for task in tasks:
        assert len(tasks) < 25
        fetch = task.fetch
        address = urlsplit(fetch.url)
        reply = answer(Asked(dict(parse_qsl(address.query)), fetch.body, address.path, fetch.headers))
        with run.transaction(site):
            if reply is None:
                tasks += spider.failed(task, site, FetchError(Cause.GONE, "HTTP 400")).tasks
                continue
            visit = Visit(page_of(reply, fetch), site, task.kind, None, spider.run_number, fetch.key)
            tasks += spider.follow(visit, task).tasks
            pipeline.process(visit)
    return [json.loads(item)["fields"]["title"] for item in run.state.outbox.take()], sites.close(site, "").status


def page_of(reply, fetch):
    body, headers = reply if isinstance(reply, tuple) else (reply, {})
    text = body if isinstance(body, str) else json.dumps(body)
    return Page(text, fetch.url, NOW, request=fetch, headers=paging_headers(headers.items()))


def titles(count=25):
    return [row["title"] for row in ROWS[:count]]


def ten(offset):
    return ROWS[offset : offset + 10]


def more(offset, value):
    return value if offset + 10 < len(ROWS) else None


def link(asked):
    return more(asked["o"], f"/api?o={asked['o'] + 10}")


def xml(offset):
    return "".join(f'<n:lot id="{row["id"]}"><n:title>{row["title"]}</n:title></n:lot>' for row in ten(offset))


def oai(asked):
    offset = asked["resumptionToken"]
    token = (
        f'<resumptionToken completeListSize="25" cursor="{offset}">{more(offset, offset + 10) or ""}</resumptionToken>'
    )
    is_refused = offset and "metadataPrefix" in asked.query
    return None if is_refused else f'<OAI-PMH xmlns:n="urn:n"><ListRecords>{xml(offset)}{token}</ListRecords></OAI-PMH>'


def after_id(last):
    offset = 901 - last if last else 0
    return {"data": ten(offset), "has_more": bool(more(offset, True))}


def search_after(asked):
    rows = after_id(asked.json.get("search_after", [0])[0])["data"]
    return {"hits": {"total": 25, "hits": [row | {"sort": [row["id"]]} for row in rows]}}


def graphql(asked):
    offset = int(asked.json["variables"].get("at", "c0")[1:])
    info = {"endCursor": f"c{offset + 10}", "hasNextPage": bool(more(offset, True))}
    return {"data": {"lots": {"nodes": ten(offset), "pageInfo": info}}}


def filtered(asked):
    return {"rows": ten(asked["start"]) if asked["from"] == 2020 else [], "total": 25}


CONVENTIONS = {
    "hal": (lambda a: {"_embedded": {"lots": ten(a["o"])}, "_links": {"next": {"href": link(a)}}},),
    "salesforce": (lambda a: {"done": not link(a), "nextRecordsUrl": link(a), "records": ten(a["o"])},),
    "fhir": (lambda a: {"link": [{"relation": "next", "url": link(a)}], "entry": ten(a["o"])},),
    "unknown key": (lambda a: {"weiter": link(a), "rows": ten(a["o"])},),
    "link header": (lambda a: (ten(a["o"]), {"Link": f"</api?o=0>; rel=first, <{link(a) or ''}>; rel=next"}),),
    "link before page": (lambda a: {"next": link(a), "rows": ten(a["o"])}, "?page=1"),
    "content range": (lambda a: (ten(a["offset"]), {"Content-Range": "0-9/25"}),),
    "total in header": (lambda a: (ten(10 * max(a["page"] - 1, 0)), {"X-Total-Count": "25"}),),
    "cursor in header": (
        lambda a: (ten(a["cursor"]), {"X-Next-Cursor": str(more(a["cursor"], a["cursor"] + 10) or "")}),
    ),
    "socrata": (lambda a: ten(a["$offset"]), "?$limit=10"),
    "unknown parameters are refused": (
        lambda a: None if set(a.query) - {"start"} else {"count": 25, "rows": ten(a["start"])},
    ),
    "mediawiki": (lambda a: {"rc": ten(n := a["rccontinue"]), "continue": more(n, {"rccontinue": str(n + 10)})},),
    "stripe": (lambda a: after_id(a["starting_after"]),),
    "search after": (search_after, "", '{"size":10}'),
    "cursor of another name": (lambda a: {"rows": ten(a["after"]), "next": more(a["after"], str(a["after"] + 10))},),
    "graphql variable": (graphql, "", '{"query":"query($at:String){lots(first:10,after:$at){id}}","variables":{}}'),
    "graphql argument": (lambda a: {"lots": ten(a.find("skip: "))}, "", '{"query":"{lots(first: 10, skip: 0){id}}"}'),
    "json in a form": (lambda a: {"rows": ten(10 * a.find("page%22%3A") - 10)}, "", "q=%7B%22page%22%3A1%7D"),
    "soap": (lambda a: f'<r xmlns:n="urn:n">{xml(10 * a.find("No>") - 10)}</r>', "", "<q><pageNo>1</pageNo></q>"),
    "oai": (oai, "?verb=ListRecords&metadataPrefix=dc"),
    "year named from": (filtered, "?from=2020&size=10"),
    "offset that counts pages": (lambda a: {"total": 25, "rows": ten(10 * a["offset"])}, "?offset=0"),
    "0 and 1 are one page": (lambda a: {"rows": ten(10 * max(a["page"] - 1, 0))}, "?page=0"),
    "total of one page": (lambda a: {"total": len(rows := ten(10 * a["page"] - 10)), "rows": rows}, "?page=1"),
    "envelope in an array": (lambda a: [{"page": a["page"] or 1, "pages": 3}, ten(10 * max(a["page"] - 1, 0))],),
    "named, from 0": (lambda a: ten(10 * a["page"]), "", "", "page"),
    "named, from 1": (lambda a: ten(10 * max(a["page"] - 1, 0)), "", "", "page"),
    "named offset": (lambda a: ten(a["$skip"]), "", "", "$skip"),
    "named offset, by an unknown word": (lambda a: ten(a["ab"]), "", "", "ab"),
}


@pytest.mark.parametrize("name", CONVENTIONS)
def test_every_record_comes_once(name):
    assert crawl(*CONVENTIONS[name]) == (titles(), "ok")


@pytest.mark.parametrize(
    ("reply", "query", "status"),
    [
        ({"rows": ten(0)}, "", "ok"),
        ({"rows": ten(0)}, "?limit=50", "ok"),
        ({"rows": ten(0), "total": 10}, "?limit=10", "ok"),
        ({"rows": ten(0)}, "?limit=10", "incomplete"),
        ({"rows": ten(0), "total": 11}, "", "incomplete"),
        ({"rows": ten(0), "hasMore": True}, "?page=1", "incomplete"),
        ({"rows": ten(0), "nextToken": "abc"}, "", "incomplete"),
        ((ten(0), {"x-ms-continuation": "abc"}), "", "incomplete"),
    ],
)
def test_a_server_that_ignores_every_guess(reply, query, status):
    assert crawl(lambda asked: reply, query) == (titles(10), status)


def test_a_full_page_is_whole_if_the_next_is_empty():
    assert crawl(lambda asked: ROWS[:10][asked["offset"] :], "?limit=10") == (titles(10), "ok")


def test_page_1_is_not_skipped_because_it_fails():
    _, status = crawl(lambda a: None if a["page"] == 1 else {"rows": ten(10 * a["page"])}, "?page=0")
    assert status == "incomplete"


def test_since_reads_epoch_dates():
    assert crawl(lambda a: ten(a["offset"]), "?offset=0", since=date(2026, 6, 25)) == (titles(3), "ok")
