"""Lists whose records or whose way on must be told from evidence, since no usual name gives them away."""

import json
import re
from base64 import b64decode, b64encode

import pytest

from tests.jsonlists.test_conventions import API, ROWS, crawl, more, ten, titles
from webcrawl.jsonlists import JsonWrapper, infer_json_wrapper
from webcrawl.page import Page

USERS = [
    {"id": n, "name": f"User {n}", "mail": f"{n}@land.example", "team": "a", "created": "2025-01-01"} for n in range(16)
]


def token(offset):
    return more(offset, b64encode(f"row:{offset + 10}".encode()).decode())


def offset_in(text):
    return int(b64decode(text)[4:]) if text else 0


def by_token(key, given):
    return {"rows": ten(offset := offset_in(given)), key: token(offset)}


def by_key(key, given):
    offset = 901 - given["id"] if given else 0
    return {"Items": ten(offset), key: more(offset, {"id": 891 - offset})}


def with_holes(asked, key, form):
    pages = [[], ten(0), [], [], [], ten(10), ten(20), []][0 if asked["lead"] else 1 :]
    place = len(asked.query.get("pageToken", ""))
    return {"rows": pages[place], key: form.format("x" * (place + 1)) if place + 1 < len(pages) else None}


def number_after(word, text):
    return int(found[1]) if (found := re.search(word + r"\W*(\d+)", text, re.IGNORECASE)) else 0


def datastore(asked):
    offset = offset_in(asked.json["query"].get("startCursor"))
    flag = more(offset, "NOT_FINISHED") or "NO_MORE_RESULTS"
    return {"batch": {"rows": ten(offset), "endCursor": token(offset), "moreResults": flag}}


def sru(asked):
    offset = max(asked["startRecord"] - 1, 0)
    return {"numberOfRecords": 25, "records": ten(offset), "nextRecordPosition": more(offset, offset + 11)}


def discourse(asked):
    onward = more(10 * asked["page"], f"/api?page={asked['page'] + 1}")
    topics = {"more_topics_url": onward, "topics": ten(10 * asked["page"])}
    return {"users": USERS, "topic_list": topics} if asked.path.endswith(".json") else None


def in_span(text):
    first, last = map(int, re.findall(r"\d+", text))
    return ROWS[first : last + 1]


def segment(asked, place):
    return int(asked.path.split("/")[place])


LISTS = {
    "empty pages with tokens": (lambda a: with_holes(a, "nextPageToken", "{}"),),
    "empty pages with links": (lambda a: with_holes(a, "@odata.nextLink", "/api?pageToken={}"),),
    "an empty first page": (lambda a: with_holes(a, "nextPageToken", "{}"), "?lead=1"),
    "links that count on for ever": (lambda a: {"rows": ten(a["o"]), "next": f"/api?o={a['o'] + 10}"},),
    "side-loaded users": (discourse, ".json"),
    "an unknown token": (lambda a: by_token("fortsetzung", a.query.get("fortsetzung")),),
    "the last row's key": (lambda a: by_key("bis", a.json.get("bis")), "", "{}"),
    "dynamo": (lambda a: by_key("LastEvaluatedKey", a.json.get("ExclusiveStartKey")), "", '{"TableName":"t"}'),
    "matrix": (lambda a: by_token("next_batch", a.query.get("since")),),
    "kubernetes": (lambda a: by_token("continue", a.query.get("continue")),),
    "notion": (lambda a: by_token("next_cursor", a.json.get("start_cursor")), "", '{"page_size":10}'),
    "datastore": (datastore, "", '{"query":{"kind":"lot"}}'),
    "sru": (sru,),
    "gbif": (lambda a: {"endOfRecords": not more(a["offset"], True), "rows": ten(a["offset"])},),
    "arcgis": (lambda a: {"features": ten(n := a["resultOffset"]), "exceededTransferLimit": more(n, True)},),
    "sparql": (lambda a: ten(number_after("offset", a.query["q"])), "?q=SELECT+*+{}+LIMIT+10+OFFSET+0"),
    "sql with a limit alone": (lambda a: ten(number_after("offset", a.body)), "", '{"sql":"select * from t limit 10"}'),
    "page in the path": (lambda a: ten(10 * segment(a, 2) - 10), "/1/10"),
    "offset in the path": (lambda a: ten(segment(a, 3)), "/10/0"),
    "page and offset": (lambda a: ten(a["start"]), "?page=1&start=0&limit=10"),
    "range": (lambda a: in_span(a.query["range"]), "?range=[0,9]"),
    "before": (lambda a: [row for row in ROWS if row["id"] < (a["before"] or 999)][:10], "?limit=10"),
    "until_id": (lambda a: [row for row in ROWS if row["id"] < a["until_id"]][:10], "?until_id=999"),
}


@pytest.mark.parametrize("name", LISTS)
def test_every_record_comes_once(name):
    assert crawl(*LISTS[name]) == (titles(), "ok")


@pytest.mark.parametrize(
    ("answer", "headers"),
    [
        (lambda a: ten(10 * int(a.headers["X-Page"]) - 10), {"X-Page": "1", "X-Page-Size": "10"}),
        (lambda a: in_span(a.headers["Range"]), {"Range": "items=0-9"}),
    ],
)
def test_a_page_in_a_header(answer, headers):
    assert crawl(answer, headers=headers) == (titles(), "ok")


@pytest.mark.parametrize(
    ("beside", "query", "status"),
    [
        ({"zeiger": "b2ZmOjEw"}, "", "incomplete"),
        ({"zeiger": {"id": ROWS[9]["id"]}}, "", "incomplete"),
        (
            {"requestId": "b2ZmOjEw", "etag": "a1b2c3d4e5", "stand": "2026-06-01T10:00:00Z", "art": "Flurstueck"},
            "",
            "ok",
        ),
        ({"office": {"id": 5, "title": "Land office"}}, "", "ok"),
        ({}, "/2026/10", "ok"),
    ],
)
def test_what_stands_beside_a_list_that_cannot_be_paged(beside, query, status):
    assert crawl(lambda asked: {"rows": ten(0)} | beside, query) == (titles(10), status)


def test_empty_pages_without_end():
    def answer(asked):
        given = asked.query.get("pageToken", "")
        return {"rows": [] if given else ten(0), "nextPageToken": given + "x"}

    assert crawl(answer) == (titles(10), "incomplete")


def test_no_rows_before_an_id_prove_no_end():
    assert crawl(lambda a: [] if a["before"] else ten(0), "?limit=10") == (titles(10), "incomplete")


@pytest.mark.parametrize(("step", "status"), [(10, "incomplete"), (0, "ok")])
def test_rows_that_stay_while_another_array_changes(step, status):
    def answer(asked):
        return {"rows": ten(0), "neu": [{"t": row["title"]} for row in ten(step * (asked["page"] - 1))]}

    assert crawl(answer, "?page=1") == (titles(10), status)


def fields_of(data, url=API, rows=None):
    page = Page(json.dumps(data), url)
    return [row.fields for row in JsonWrapper.from_json(infer_json_wrapper(page, rows).to_json()).apply(page).rows]


PLAIN = [{"id": str(n), "label": f"Plot {n}", "place": "Mill Road"} for n in range(12)]


@pytest.mark.parametrize(
    ("lots", "url"),
    [
        (PLAIN, f"{API}/lots.json"),
        (PLAIN, f"{API}?include=users"),
        ([lot | {"user_id": "1"} for lot in PLAIN], API),
        ([lot | {"title": "Sale", "date": "2026-06-01"} for lot in PLAIN], API),
    ],
)
def test_side_loaded_records_are_not_the_list(lots, url):
    assert fields_of({"users": USERS, "lots": lots}, url) == lots


DAYS = {"2026-06-01": PLAIN[:2], "2026-06-02": [], "2026-06-03": PLAIN[2:]}


@pytest.mark.parametrize(
    ("data", "column", "rows"),
    [
        ({"count": 12, "lots": DAYS}, "group", None),
        (DAYS, "group", None),
        ({"days": [{"day": day, "count": len(lots), "sales": lots} for day, lots in DAYS.items()]}, "day", None),
        ([{"day": day, "sales": lots} for day, lots in DAYS.items()], "day", "[*].sales[*]"),
    ],
)
def test_records_in_groups(data, column, rows):
    assert fields_of(data, rows=rows) == [lot | {column: day} for day, lots in DAYS.items() for lot in lots]


@pytest.mark.parametrize("own", [{"title": "Sale"}, {"id": "7"}])
def test_a_record_with_parts_is_no_group(own):
    assert len(fields_of([own | {"date": "2026-06-01", "items": PLAIN[:2]}] * 3)) == 3


@pytest.mark.parametrize(("columns", "added"), [(["title", "created"], 12), (["title"], 3)])
def test_positions_and_scores_do_not_renew_old_rows(columns, added, tmp_path):
    def night(rows):
        shown = [
            {"id": place, "_score": len(rows) / 7} | {name: row[name] for name in columns}
            for place, row in enumerate(rows, 1)
        ]
        return crawl(lambda a: shown[a["offset"] :][:10], "?offset=0", state=tmp_path)[0]

    assert night(ROWS[added:]) == titles()[added:]
    assert night(ROWS) == titles(added)
