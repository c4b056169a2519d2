import json
from datetime import date

import pytest
from scrapy.http import Request, Response

from tests.jsonlists.test_conventions import API, NOW
from webcrawl.downloading.conditional import Validators
from webcrawl.downloading.responses import page_in
from webcrawl.feeds.archive import Archive, read_archive
from webcrawl.fetch import Fetch
from webcrawl.inputs.arguments import Arguments
from webcrawl.inputs.saved import Saved
from webcrawl.jsonlists import JsonWrapper, infer_json_wrapper, json_of
from webcrawl.page import Kind, Page
from webcrawl.run.run import Run
from webcrawl.state.frontier import Task
from webcrawl.text.epochs import epoch_day

ROWS = [{"id": "7", "title": "Plot A"}, {"id": "9", "title": "Plot B"}]
ARRAY, CELLS = json.dumps(ROWS), [["7", "Plot A"], ["9", "Plot B"]]
SCHEMA = [{"name": name, "type": "text", "length": 9, "alias": name, "shown": True} for name in ROWS[0]]


def rows_of(text):
    page = Page.decode(text.encode(), API, "application/octet-stream" if text[0] != "<" else "text/xml")
    return JsonWrapper.from_json(infer_json_wrapper(page).to_json()).apply(page).rows


@pytest.mark.parametrize(
    "text",
    [
        f")]}}',\n{ARRAY}",
        f"while(1);{ARRAY}",
        f'for (;;);{{"rows":{ARRAY}}}',
        f"try{{cb({ARRAY})}}catch(e){{}}",
        f"var lots = {ARRAY};",
        f'window["lots"]={ARRAY}',
        f"var total = 2;\nwindow.lots = {ARRAY};\nvar kind = 'a';",
        "\n".join(map(json.dumps, ROWS)),
        json.dumps({"data": {f"lot{row['id']}": row for row in ROWS}}),
        json.dumps({"columns": ["id", "title"], "rows": CELLS}),
        json.dumps({"meta": {"view": {"columns": SCHEMA}}, "data": CELLS}),
        json.dumps([["id", "title"], *CELLS]),
        json.dumps({"spalten": SCHEMA, "zeilen": ROWS}),
        '<lots><lot id="7" title="Plot A"/><lot id="9" title="Plot B"/></lots>',
        '<r xmlns="urn:a" xmlns:b="urn:b"><x id="7"><b:title>Plot A</b:title></x><x id="9"><b:title>Plot B</b:title></x></r>',
    ],
)
def test_records_in_any_wrapping(text):
    assert [row.fields for row in rows_of(text)] == ROWS


@pytest.mark.parametrize(
    "text",
    [
        f'cb({{"rows":{ARRAY}',
        f'var lots = {{"rows":{ARRAY}',
        "<lots><lot id='7'/><lot id='9'/>",
        '<?xml version="1.0"?><html><body><p>A</p><p>B</p></body></html>',
        "<ul><li>A</li><li>B</li></ul>",
        f"The reply was {ARRAY}",
    ],
)
def test_cut_data_and_markup_are_no_data(text):
    assert json_of(Page(text)) is None


def test_a_schema_is_not_the_rows_of_an_empty_list():
    assert infer_json_wrapper(Page(json.dumps({"fields": SCHEMA, "features": []}))) is None


def test_a_feed_of_one_entry_with_html_entities():
    links = '<link rel="enclosure" href="a.pdf"/><link href="n?a=1&b=2"/>'
    entry = f'<entry><title type="html">A&nbsp;&amp; B</title>{links}</entry>'
    (row,) = rows_of(f'<feed xmlns="http://www.w3.org/2005/Atom" xml:base="http://land.example/x/">{entry}</feed>')
    assert (row.fields["title"], row.link) == ("A\xa0& B", "http://land.example/x/n?a=1&b=2")


def test_a_lone_element_on_a_later_page_is_a_record():
    wrapper = infer_json_wrapper(first := Page('<lots><lot id="1" title="A"/><lot id="2" title="B"/></lots>'))
    wrapper.apply(first)
    assert [row.fields for row in wrapper.apply(Page('<lots><lot id="7" title="Plot A"/></lots>')).rows] == ROWS[:1]


def test_a_released_wrapper_keeps_its_numbered_columns():
    wrapper = JsonWrapper.from_json('[["rows"], [["0", "code"], ["1", "title"]], null, {}]')
    page = Page(json.dumps({"columns": ["id", "title"], "rows": CELLS}))
    assert wrapper.apply(page).rows[0].fields == {"0": "7", "1": "Plot A"}


@pytest.mark.parametrize(
    ("text", "context", "day"),
    [("1782576000", "Plot", 27), ("1782576000000", "地块", 28), ("/Date(1782576000000+0900)/", "Plot", 28)],
)
def test_the_day_of_an_epoch(text, context, day):
    assert epoch_day(text, context) == date(2026, 6, day)


def test_paging_headers_outlast_a_304_and_an_archive(tmp_path):
    run, request = Run(Arguments(), lambda: NOW), Request(API)
    run.trackers.sites.begin_run(run.now)
    site = run.trackers.sites.open(Fetch(API), "lists")
    validators, task = Validators(run.state.validators), Task(site.id, Kind.LIST, Fetch(API))
    headers = {"ETag": "1", "Link": ["<a>; rel=prev", "<b>; rel=next"], "Set-Cookie": "a=b", "X-Total-Count": "9"}
    validators.note(task, Response(API, 200, headers, b"[]", request=request), keep_body=True)
    page = page_in(validators.kept(task, Response(API, 304, request=request)), task.fetch, NOW)
    archive = Archive(tmp_path / "pages.warc", run.state.files)
    archive.add(Saved(page, API, Kind.LIST), b"[]")
    archive.close()
    (saved,) = read_archive(tmp_path / "pages.warc")
    assert saved.page.headers == {"link": "<a>; rel=prev, <b>; rel=next", "x-total-count": "9"}
