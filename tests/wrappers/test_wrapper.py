import pytest

from demo.sites.notices import framed, make_notices, notice_page
from webcrawl.page import Page
from webcrawl.wrappers import Wrapper, infer_wrapper, is_list_page

NAMES = ["Harbour", "Meadow", "Orchard", "Quarry", "Station", "Willow"]
EXPECTED = [
    ({"title": f"{name} Road plot for sale", "date": f"2026-03-0{n + 1}"}, f"/n/{n}") for n, name in enumerate(NAMES)
]


def rows(form, count=6):
    values = (
        {"n": n, "name": name, "t": f"{name} Road plot for sale", "d": f"2026-03-0{n + 1}"}
        for n, name in enumerate(NAMES)
    )
    return [form.format(**value) for value in values][:count]


def page(content):
    return Page(framed("Notices", content), "http://land.example/list")


def read(content, wrapper=None):
    listing = (wrapper or infer_wrapper(page(content))).apply(page(content))
    return [(row.fields, row.link and row.link.removeprefix("http://land.example")) for row in listing.rows]


ITEM = '<li><a href="/n/{n}">{t}</a><span>{d}</span></li>'


@pytest.mark.parametrize(
    ("around", "row"),
    [
        ("<ul>{}</ul>", ITEM),
        ("<ul>{}</ul>", '<li><a href="/n/{n}">{t}</a><span>{d}'),
        ("<dl>{}</dl>", '<dt><a href="/n/{n}">{t}</a></dt><dd>{d}</dd>'),
        ("<div>{}</div>", '<a href="/n/{n}">{t}</a> {d}<br>'),
        ("<div>{}</div>", '{d} <a href="/n/{n}">{t}</a><br>'),
        ("<div>{}</div>", '<span>{d}</span><a href="/n/{n}">{t}</a><br>'),
        ("<div>{}</div>", '<a href="/n/{n}"><h3>{t}</h3><p>{d}</p></a>'),
        ("<div>{}</div>", '<table><tr><td><a href="/n/{n}">{t}</a></td><td>{d}</td></tr></table>'),
        ("<table>{}</table>", '<tr><td><a href="/n/{n}">{t}</a></td></tr><tr><td>{d}</td></tr><tr><td></td></tr>'),
        ("<table>{}</table>", '<tbody id="t{n}"><tr><th><a href="/n/{n}">{t}</a></th><td>{d}</td></tr></tbody>'),
        ("<table>{}</table>", "<tr onclick=\"window.open('/n/{n}')\"><td>{t}</td><td>{d}</td></tr>"),
        ("<ul>{}</ul>", '<li><a href="/n/{n}">{t} ({d})</a></li>'),
        ("<ul>{}</ul>", '<li><a href="/n/{n}" title="{t}">{name} Ro...</a> {d}</li>'),
        ("<ul>{}</ul>", '<li><a href="/n/{n}">{name} <em>Road</em> plot for sale</a><i>{d}</i></li>'),
        ("<ul>{}</ul>", '<li id="ad3f9c2{n}e1"><h3>{t}</h3><time>{d}</time><a href="/n/{n}">Read more</a></li>'),
    ],
)
def test_rows_in_any_markup(around, row):
    assert read(around.format("".join(rows(row)))) == EXPECTED


def test_rows_in_blocks():
    items = rows(ITEM)
    assert read("".join(f'<ul class="block">{"".join(items[n : n + 2])}</ul>' for n in (0, 2, 4))) == EXPECTED


def test_rows_pinned_in_a_block_above():
    headline, *items = rows('<div class="top"><h2><a href="/n/{n}">{t}</a></h2><i>{d}</i></div>')[:1] + rows(ITEM)[1:]
    assert read(f'{headline}<ul class="pins">{items[0]}</ul><ul>{"".join(items[1:])}</ul>') == EXPECTED


@pytest.mark.parametrize(
    ("cell", "fields"),
    [
        ("<p>>1.{n}</p>", {"text": ">1.0"}),
        ("<p><em>¥</em><i>1{n}</i><small>.90</small></p>", {"price": "¥10.90"}),
        ("<p><b>2{n}</b><span>2026-06</span></p>", {"date": "20 2026-06"}),
        ("<p><span>土地用途</span><span>{name}</span></p>", {"土地用途": "Harbour"}),
    ],
)
def test_a_value_is_kept_whole(cell, fields):
    items = rows(f'<li><h3><a href="/n/{{n}}" title="标题：{{t}}\n点击：7">{{name}} Ro...</a></h3>{cell}</li>')
    assert read(f"<ul>{''.join(items)}</ul>")[0][0] == {"title": EXPECTED[0][0]["title"]} | fields


def test_intruders_are_left_out_and_a_missing_cell_is_null():
    items = rows(ITEM)
    items[2] = items[2].replace("<span>2026-03-03</span>", "")
    items[3:3] = [
        '<li><a href="http://ads.example/win">Win a holiday in the sun</a></li>',
        '<li><a href="?p=2">More</a></li>',
    ]
    assert read(f"<ul>{''.join(items)}</ul>") == [
        (f | {"date": None} if link == "/n/2" else f, link) for f, link in EXPECTED
    ]


def test_the_title_is_not_the_category_that_some_rows_have():
    items = rows(ITEM)
    for n in (0, 3, 4):
        items[n] = items[n].replace("<li>", '<li><a href="/homes">Homes</a>')
    assert [(f["title"], link) for f, link in read(f"<ul>{''.join(items)}</ul>")] == [
        (f["title"], link) for f, link in EXPECTED
    ]


@pytest.mark.parametrize(
    ("header", "row", "around"),
    [
        ("<tr><th>Name</th><th>Note</th><th>Date</th></tr>", "<tr><td>{t}</td><td></td><td>{d}</td></tr>", "<table>{}{}</table>"),
        ("<tr><td>Name</td><td>Note</td><td>Date</td></tr>", "<tr><td>{t}</td><td></td><td>{d}</td></tr>", "<table>{}{}</table>"),
        ("<tr><td>Name</td><td>Note</td><td>Date</td></tr>", "<tr><td>{t}</td><td></td><td>{d}</td></tr>", '<table class="top">{}</table><table>{}</table>'),
        ("<p><b>Name</b><b>Note</b><b>Date</b></p>", "<li><p>{t}</p><p></p><p>{d}</p></li>", "{}<ul>{}</ul>"),
    ],
)  # fmt: skip
def test_a_header_names_the_columns_and_is_no_row(header, row, around):
    found = read(around.format(header, "".join(rows(row))))
    assert found == [({"Name": f["title"], "Note": None, "Date": f["date"]}, None) for f, _ in EXPECTED]


def test_labels_name_columns_in_any_order():
    items = rows(
        '<li><a href="/n/{n}">{t}</a><p>面积：1{n}00㎡ 用途：住宅</p><p><b>Buyer:</b> <span>{name} Ltd</span></p></li>'
    )
    items[1] = items[1].replace("面积：1100㎡ ", "")
    assert read(f"<ul>{''.join(items)}</ul>")[1][0] == {
        "title": "Meadow Road plot for sale", "面积": None, "用途": "住宅", "Buyer": "Meadow Ltd",
    }  # fmt: skip


def test_a_cell_that_spans_rows_is_in_each():
    cells = rows("<td>P-{n}</td><td>1{n}0</td><td>{d}</td>")
    body = "".join(f"<tr>{'' if n % 2 else f'<td rowspan=2>{NAMES[n]}</td>'}{row}</tr>" for n, row in enumerate(cells))
    found = read(
        f"<table><tr><th>Town</th><th>Plot</th><th>Area</th><th>Date</th></tr>{body}<tr><td>合计<td><td>750<td></table>"
    )
    assert [(f["Town"], f["Plot"]) for f, _ in found] == [(NAMES[n - n % 2], f"P-{n}") for n in range(6)]


def test_tags_are_one_column():
    tags = (
        "".join(f'<a href="/tag/{tag}">{tag}</a>' for tag in ("red", "big", "old", "dry")[: n % 4 + 1])
        for n in range(6)
    )
    items = (
        row.replace("</li>", f'<p class="tags">{more}</p></li>') for row, more in zip(rows(ITEM), tags, strict=True)
    )
    assert read(f"<ul>{''.join(items)}</ul>")[2][0] == EXPECTED[2][0] | {"text": "red, big, old"}


def test_a_stored_wrapper_reads_a_page_of_one_row_and_knows_a_stranger():
    wrapper = Wrapper.from_json(infer_wrapper(page(f'<ul class="all">{"".join(rows(ITEM))}</ul>')).to_json())
    assert read(f'<ul class="all">{rows(ITEM)[0]}</ul>', wrapper) == EXPECTED[:1]
    assert read('<ul class="all"></ul>', wrapper) == []
    assert (
        wrapper.apply(page('<ul class="all"><li><b>Ann</b><p><a href="/n/9">Her latest plot</a></p></li></ul>')) is None
    )
    assert wrapper.apply(page("<p>Closed for the holidays.</p>")) is None


STORY = (
    "<h1>Harbour plot sold</h1>"
    + "<p>The plot by the harbour was sold on Tuesday after a long auction, at which four builders bid against each other until late in the evening.</p>"
    * 9
)


@pytest.mark.parametrize(
    "html",
    [
        "",
        framed("About", "<p>We manage land.</p>"),
        notice_page(make_notices(1)[0]),
        framed("Story", f'{STORY}<div class="related"><ul>{"".join(rows(ITEM))}</ul></div>'),
    ],
)
def test_a_page_without_a_list(html):
    assert (infer_wrapper(Page(html)), is_list_page(Page(html))) == (None, False)
