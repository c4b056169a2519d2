from dataclasses import replace
from datetime import timedelta

import pytest

from demo.sites.notices import framed
from webcrawl.fetch import Fetch
from webcrawl.page import Page
from webcrawl.wrappers import Wrapper, infer_wrapper
from webcrawl.wrappers.date_groups import date_groups, with_open_heading

DAYS = ["2026-06-28", "2026-06-25", "2026-06-24"]
LINK = '<a href="/n/{n}.html">Tender for resurfacing of road {n}</a>'
ITEM = f"<li>{LINK}</li>"
LAYOUTS = [
    ("<div>{}</div>", "<h3>{day}</h3><ul>{rows}</ul>", ITEM),
    ("<div>{}</div>", '<section id="{id}"><div><h2>{day}</h2></div><div><ol>{rows}</ol></div></section>', ITEM),
    ("<div>{}</div>", '<div class="day">{day}</div>{rows}', f'<div class="row">{LINK}<p>Ward {{n}}</p></div>'),
    ("<div>{}</div>", "<h2>{day}</h2>{rows}", f"<h4>{LINK}</h4><p>Bids for lot {{n}} are invited.</p>"),
    ("<div>{}</div>", "<h2>{day}</h2><dl>{rows}</dl>", f"<dt>{LINK}</dt><dd>Ward {{n}}</dd>"),
    ("<dl>{}</dl>", "<dt>{day}</dt>{rows}", f"<dd>{LINK}</dd>"),
    ("<ul>{}</ul>", "<li>{day}</li>{rows}", ITEM),
    ("<div>{}</div>", "<h3>{day} (showing 2 of 9 entries)</h3><ul>{rows}</ul>", ITEM),
    ("<div>{}</div>", "<p><b>{day}</b><br>{rows}</p>", f"{LINK}<br>"),
    ("<div>{}</div>", "<strong>{day}</strong>:<br>{rows}<br>", f"{LINK}<br>"),
    ("<div>{}</div>", "<h3>{day}</h3><p>{rows}</p>", f"{LINK}<br>"),
    ("<ul>{}</ul>", "<li><span>{day}</span><ul>{rows}</ul></li>", ITEM),
    ("<table>{}</table>", "<tr><td colspan=2>{day}</td></tr>{rows}", f"<tr><td>{LINK}</td><td>Ward {{n}}</td></tr>"),
    ("<table>{}</table>", "<tbody><tr><th colspan=2>{day}</tr>{rows}</tbody>", f"<tr><td>{LINK}<td>Ward {{n}}</tr>"),
    (
        "<div>{}</div>",
        "<h3>{day}</h3><table><tr><th>title<th>Ward</tr>{rows}</table>",
        f"<tr><td>{LINK}<td>W{{n}}</tr>",
    ),
]


def page(content):
    return Page(framed("Notices", content), "http://land.example/list")


def grouped(layout, sizes, days=DAYS):
    around, group, row = layout
    numbers = iter(range(sum(sizes)))
    groups = (
        group.format(day=day, id=name, rows="".join(row.format(n=next(numbers)) for _ in range(size)))
        for day, size, name in zip(days, sizes, "abc", strict=False)
    )
    return page(around.format("".join(groups)))


def read(shown, wrapper=None):
    rows = (wrapper or infer_wrapper(shown)).apply(shown).rows
    return [(row.fields["title"], row.fields.get("date") or row.fields.get("period")) for row in rows]


def expected(sizes, days=DAYS):
    dates = [day for day, size in zip(days, sizes, strict=False) for _ in range(size)]
    return [(f"Tender for resurfacing of road {n}", date) for n, date in enumerate(dates)]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("sizes", [(3, 1, 4), (1, 2, 1), (6, 6), (7,)])
def test_each_row_gets_the_date_over_it(layout, sizes):
    assert read(grouped(layout, sizes)) == expected(sizes)
    stored = Wrapper.from_json(infer_wrapper(grouped(layout, sizes)).to_json())
    assert read(grouped(layout, (1, 1, 1)), stored) == expected((1, 1, 1))


@pytest.mark.parametrize(
    "days",
    [
        ["June 2026", "May 2026"],
        ["2026年6月", "2026年5月"],
        ["Today", "Yesterday"],
        ["Sunday, 28 June 2026", "6月27日 星期六"],
    ],
)
def test_kinds_of_heading(days):
    assert read(grouped(LAYOUTS[0], (3, 4), days)) == expected((3, 4), days)


def test_a_row_keeps_its_own_date_under_a_month():
    layout = (*LAYOUTS[0][:2], f"<li>{LINK}<span>2026-06-1{{n}}</span></li>")
    shown = grouped(layout, (3, 2), ["June 2026", "May 2026"])
    assert infer_wrapper(shown).apply(shown).rows[4].fields == {"title": expected((5,))[4][0], "date": "2026-06-14"}


def test_days_of_one_row_do_not_hide_the_rows_of_fuller_days():
    layout = ("<div>{}</div>", "<div><h3>{day}</h3><ul>{rows}</ul></div>", ITEM)
    assert infer_wrapper(grouped(layout, (1, 1, 1))).apply(grouped(layout, (3, 1, 4))) is None


def test_a_group_runs_over_to_the_next_page():
    first = grouped(LAYOUTS[0], (3, 4))
    wrapper = infer_wrapper(first)
    request = with_open_heading(first, Fetch("http://land.example/list?page=2"), wrapper.last_heading(first))
    second = page(f"<div><ul>{ITEM.format(n=0)}</ul><h3>{DAYS[2]}</h3><ul>{ITEM.format(n=1)}</ul></div>")
    assert read(replace(second, request=request), wrapper) == expected((1, 1), DAYS[1:])
    next_night = replace(second, request=request, fetched=first.fetched + timedelta(1))
    assert read(next_night, wrapper) == expected((1, 1), [None, DAYS[2]])


def test_a_row_with_only_its_year_heads_nothing():
    rows = [f"<tr><td>{1938 + n}<td>{LINK.format(n=n)}<td>Ward {n}</tr>" for n in range(8)]
    rows[2] = "<tr><td>1940</tr>"
    assert "period" not in [column.name for column in infer_wrapper(page(f"<table>{''.join(rows)}</table>")).columns]


def test_the_attachments_of_a_dated_row_are_no_rows():
    files = "".join(f'<li><a href="/f/{{n}}{part}.pdf">Drawings, part {part}</a></li>' for part in (1, 2))
    row = f"<div><h3>{LINK}</h3><p>Bids for lot {{n}} are invited.</p><div>{DAYS[0]}</div><ul>{files}</ul></div>"
    assert read(page("".join(row.format(n=n) for n in range(6)))) == expected((6,))


@pytest.mark.parametrize("title", ["3月15日停水公告", "3 March minutes", "Agenda 3 March 2026", "3 March 2026"])
@pytest.mark.parametrize(
    "row", ["<li>{}<span>2026-03-20</span></li>", '<tr><td><a href="/c">Roads</a><td>{}<td>2026-03-20</tr>']
)
def test_a_title_may_read_as_a_date(title, row):
    links = [*(LINK.format(n=n) for n in range(5)), f'<a href="/n/9.html">{title}</a>']
    shown = page(("<ul>{}</ul>" if "<li>" in row else "<table>{}</table>").format("".join(map(row.format, links))))
    assert read(shown) == [*expected((5,), ["2026-03-20"]), (title, "2026-03-20")]


def test_a_pager_does_not_make_a_list_of_two_links_beside_a_story():
    story = ("<p>" + "The council voted on Monday to rebuild the old harbour wall. " * 2 + "</p>") * 15
    assert infer_wrapper(page(f"{story}<ul>{ITEM.format(n=1)}{ITEM.format(n=2)}</ul><b>1</b><b>2</b>")) is None


@pytest.mark.parametrize("heading", ["Notices published on {day}: 3 new", "{day} 本日发布的公告 共3条"])
@pytest.mark.parametrize("sizes", [(3, 1, 4), (1, 2, 1), (6, 6)])
def test_a_date_among_words_that_recur(heading, sizes):
    assert read(grouped(("<div>{}</div>", f"<h3>{heading}</h3><ul>{{rows}}</ul>", ITEM), sizes)) == expected(sizes)


def test_the_day_of_a_whole_page_heads_no_groups():
    assert date_groups(grouped(LAYOUTS[0], [3, 3], ["Open tenders, last updated 2026-06-28"] * 2)) == []


def test_titles_with_a_date_head_no_groups():
    titles = ["Budget hearing of 2026-06-28", "Harbour committee, 2026-06-25", "School board meets 2026-06-24"]
    assert date_groups(grouped(LAYOUTS[0], [2, 2, 2], titles)) == []
