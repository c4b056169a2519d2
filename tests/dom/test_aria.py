import pytest

from webcrawl import api
from webcrawl.page import Page
from webcrawl.wrappers import infer_wrapper

LOTS = [["A-1", "Orchard", "120"], ["A-2", "Mill", "220"], ["A-3", "Quarry", "320"], ["A-4", "Kiln", "77"]]
NAMES = ["Lot", "Town", "Area"]


def row(cells, role, tag="div"):
    inside = "".join(f'<span role="{role}">{cell}</span>' for cell in cells)
    return f'<{tag} role="row" class="{role}" href="/n/{cells[0]}">{inside}</{tag}>'


def grid(role="table", cell="cell", tag="div", above=""):
    head, body = above + row(NAMES, "columnheader"), "".join(row(lot, cell, tag) for lot in LOTS)
    return f'<div role="{role}"><div role="rowgroup">{head}</div><div><div role="rowgroup">{body}</div></div></div>'


@pytest.mark.parametrize("html", [grid(), grid("grid", "gridcell"), grid("treegrid", "gridcell", "a")])
def test_roles_make_a_table_and_a_list(html):
    (table,) = api.tables(html)
    assert (table["header"], table["rows"]) == (NAMES, LOTS)
    listing = infer_wrapper(Page(html)).apply(Page(html))
    assert [one.fields for one in listing.rows] == [dict(zip(NAMES, lot, strict=True)) for lot in LOTS]


def test_spans():
    above = "<div role=row><b role=columnheader aria-colspan=2>Place</b><b role=columnheader>Size</b></div>"
    real = "<table><tr><th colspan=2>Place<th>Size<tr><th>Lot<th>Town<th>Area"
    real += "".join("<tr><td>" + "<td>".join(lot) for lot in LOTS)
    assert api.tables(grid(above=above))[0]["header"] == api.tables(real)[0]["header"]


def test_a_selector_names_the_tags_that_the_page_wrote():
    page = Page(grid())
    assert len(infer_wrapper(page, "div.cell").apply(page).rows) == len(LOTS)


@pytest.mark.parametrize(
    "cell",
    [
        '42<span style="color:#0000">99</span>00',
        '42<span style="color:hsl(0 0% 0% / 0%)">99</span>00',
        '42<span style="color:rgb(0,0,0)">00</span>',
        '42<span style="position:absolute;transform:translateX(-9999px)">99</span>00',
        '42<span style="display:inline-block;transform:translate(0,-9999px)">99</span>00',
        '<span style="font-size:0"><b style="font-size:12px">4200</b>99<i>9</i></span>',
        '<span style="font-size:0"><b style="font-size:1em">99</b></span>4200',
    ],
)
def test_false_digits(cell):
    assert api.tables(grid().replace("120", cell))[0]["rows"][0][2] == "4200"


def indexed(number, cells, columns):
    role = "gridcell" if number > 1 else "columnheader"
    inside = "".join(f"<div role={role} aria-colindex={n + 1}>{cells[n]}</div>" for n in columns if cells[n])
    return f"<div role=row aria-rowindex={number}>{inside}</div>"


@pytest.mark.parametrize("panes", [[(0, 1, 2)], [(2, 0, 1)], [(0,), (1, 2)], [(1,), (0,), (2,)]])
def test_indexes_place_the_cells(panes):
    lots = [*LOTS[:2], ["A-3", "", "320"], ["", "Kiln", "77"]]
    head = "".join(indexed(1, NAMES, pane) for pane in panes)
    bodies = ["".join(indexed(n, lot, pane) for n, lot in enumerate(lots, 2)) for pane in panes]
    html = "<div role=grid>" + "".join(f"<div role=rowgroup>{part}</div>" for part in (head, *bodies))
    (table,) = api.tables(html)
    assert (table["header"], sorted(table["rows"])) == (NAMES, sorted(lots))


def test_a_cell_that_spans_rows_leaves_no_gap():
    first = indexed(2, LOTS[0], range(3)).replace("aria-colindex=1", "aria-colindex=1 aria-rowspan=2")
    html = f"<div role=grid>{indexed(1, NAMES, range(3))}{first}{indexed(3, LOTS[1], (1, 2))}"
    assert api.tables(html)[0]["rows"] == [LOTS[0], ["A-1", "Mill", "220"]]


def test_indexes_that_contradict_each_other_are_ignored():
    html = grid().replace("<span", "<span aria-colindex=1").replace('role="row"', 'role="row" aria-rowindex=1')
    assert api.tables(html)[0]["rows"] == LOTS
