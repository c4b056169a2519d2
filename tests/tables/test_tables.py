import pytest
from hypothesis import given
from hypothesis import strategies as st

from webcrawl.errors import PageError
from webcrawl.page import Page
from webcrawl.tables import find_tables, query_tables


def html(*rows, tag="td"):
    """Rows are markup, or texts parted by |."""
    lines = (
        row if row.startswith("<t") else "".join(f"<{tag}>{text}</{tag}>" for text in row.split("|")) for row in rows
    )
    return f"<table>{''.join(f'<tr>{line}</tr>' for line in lines)}</table>"


def one(*rows):
    (table,) = find_tables(Page(html(*rows), "http://land.example/"))
    return table


HEAD = "<th>Lot</th><th>Note</th>"


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ("0042", "0042"),
        ("N/A", "N/A"),
        ("3,75", "3,75"),
        ("dry<br>flat<p>clay</p>", "dry flat clay"),
        ('<i hidden>x</i>open<script>1</script><span style="DISPLAY: none">y</span> now', "open now"),
        ('90 m<sup>2</sup><sup>[3]</sup><sup><a href="#n1">a</a></sup>', "90 m²"),
        ("<p><span>宗</span><span>地</span><o:p></o:p></p>", "宗地"),
    ],
)
def test_a_cells_text(cell, text):
    assert one(HEAD, f"A|{cell}").rows == [["A", text]]


@pytest.mark.parametrize(("span", "width"), [("2px", 2), (" +2", 2), ("2.9", 2), ("0", 1), ("-2", 1), ("two", 1)])
def test_a_bad_span_is_read_as_a_browser_does(span, width):
    assert one("<th>a</th><th>b</th><th>c</th>", f'<td colspan="{span}">x</td><td>y</td>').rows[0].index("y") == width


def test_a_rowspan_ends_with_its_group_and_a_foot_comes_last():
    markup = "<table><tfoot><tr><td>Sum<td>3</tfoot><thead><tr><th>Use<th>Area</thead><tbody><tr><td rowspan=0>Homes<td>1<tr><td>2</tbody></table>"
    assert find_tables(Page(markup))[0].rows == [["Homes", "1"], ["Homes", "2"], ["Sum", "3"]]


def test_title_levels_sections_and_notes():
    table = one(
        "<td colspan=3>成交结果</td>", "<td rowspan=2>地 块</td><td colspan=2>容积率</td>", "下限|上限",
        "<td colspan=3>青禾区</td>", '<th><a href="/a">A</a></th><td>1.0</td><td>2.0</td>', "<td colspan=3>注：以合同为准</td>",
    )  # fmt: skip
    assert (table.caption, table.sections, table.notes) == ("成交结果", ["青禾区"], ["注：以合同为准"])
    assert table.records == [{"地块": "A", "容积率 / 下限": "1.0", "容积率 / 上限": "2.0"}]
    assert table.links == [["http://land.example/a", None, None]]


@pytest.mark.parametrize(
    ("rows", "header"),
    [
        (["地块编号|面积|用途|起始价", "A-1|120|住宅|300"], ["地块编号", "面积", "用途", "起始价"]),
        (["Fruit|Kilos", "Pear|12", "Plum|7"], ["Fruit", "Kilos"]),
        (["Town|2025|2026", "Ash|1|2"], ["Town", "2025", "2026"]),
        (["Pear|12|3", "Plum|7|4"], []),
    ],
)
def test_a_header_of_td(rows, header):
    assert one(*rows).header == header


@pytest.mark.parametrize(
    ("rows", "record"),
    [
        (["宗地编号：|A-1|面积(公顷)：|0.6400", "成交价格：||用途：|住宅"], {"宗地编号": "A-1", "面积(公顷)": "0.6400", "成交价格": "", "用途": "住宅"}),
        (["宗地编号|A-1", "土地用途|住宅"], {"宗地编号": "A-1", "土地用途": "住宅"}),
        (["<th>Seller</th><td>Ann</td>", "<th>Soil</th><td>Clay</td>"], {"Seller": "Ann", "Soil": "Clay"}),
        (["编号：|A-1", "约定容积率：|下限：|1|上限：|2|交地时间：|3月"], {"编号": "A-1", "约定容积率 / 下限": "1", "约定容积率 / 上限": "2", "交地时间": "3月"}),
        (["<td>编号</td><td colspan=2>A-1</td>", "<td rowspan=2>容积率</td><td>下限</td><td>1</td>", "上限|2"], {"编号": "A-1", "容积率 / 下限": "1", "容积率 / 上限": "2"}),
        (["编号：|A-1", "<td colspan=2>主要用途：</td>", "<td colspan=2>住宅用地</td>", "年限：|70年"], {"编号": "A-1", "主要用途": "住宅用地", "年限": "70年"}),
        (["编号：A-1|面积：12", "用途：住宅|年限：70年"], {"编号": "A-1", "面积": "12", "用途": "住宅", "年限": "70年"}),
    ],
)  # fmt: skip
def test_labels_and_values_give_one_record(rows, record):
    assert one(*rows).records == [record]


def test_a_record_for_each_parcel():
    parcels = [(f"宗地编号：|A-{n}", f"面积：|{n}00") for n in (1, 2)]
    apart, together = find_tables(Page(html(*parcels[0]) + html(*parcels[1]))), one(*parcels[0], *parcels[1])
    assert (
        [table.records[0] for table in apart]
        == together.records
        == [{"宗地编号": f"A-{n}", "面积": f"{n}00"} for n in (1, 2)]
    )


INNER = html("<th>Day</th><th>High</th>", "Wed|17", "Thu|16")


def test_layout_is_no_table_and_a_nested_table_is_its_own():
    menu = html("<a href=/a>Home</a>|<a href=/b>News</a>", "<a href=/c>Maps</a>|<a href=/d>Help</a>")
    form = html("User:|<input>", "Password:|<input>")
    tables = find_tables(Page(html(f"Logo|{menu}", f"{form}|{html(HEAD, f'West|{INNER}')}")))
    assert [table.rows for table in tables] == [[["West", "Day High Wed 17 Thu 16"]], [["Wed", "17"], ["Thu", "16"]]]


@pytest.mark.parametrize(
    ("keyword", "take", "header", "rows"),
    [
        ("ｗＥＤ", "row", ["Day", "High"], [["Wed", "17"]]),
        ("high", "column", ["High"], [["17"], ["16"]]),
        ("thu", "table", ["Day", "High"], [["Wed", "17"], ["Thu", "16"]]),
    ],
)
def test_a_query_answers_from_the_innermost_table(keyword, take, header, rows):
    (found,) = query_tables(Page(html(HEAD, f"West|{INNER}")), keyword, take)
    assert (found.header, found.rows) == (header, rows)


def test_a_huge_table_is_refused_and_the_others_come_out():
    page, refusals = Page(html("<td colspan=1000 rowspan=9999>x</td>" * 50, *["a"] * 500) + INNER), []
    assert [table.header for table in find_tables(page, refusals.append)] == [["Day", "High"]]
    assert "limit of 2,000,000 cells" in str(refusals[0])
    with pytest.raises(PageError):
        find_tables(page)


CELLS = st.builds(
    "<{0} colspan={1} rowspan={2}>{3}</{0}>".format,
    st.sampled_from(["td", "th"]),
    st.integers(0, 3),
    st.integers(0, 3),
    st.sampled_from(["", "面积：", "下限", "12", "x"]),
)


@given(st.lists(st.lists(CELLS, min_size=1, max_size=5).map("".join), max_size=6))
def test_any_spans_give_a_rectangle(rows):
    for table in find_tables(Page(html(*rows))) + query_tables(Page(html(*rows)), "x", "column"):
        assert len({len(line) for line in [*table.rows, *table.links, table.header] if line}) == 1


def test_a_raised_number_does_not_join_the_one_before():
    assert one(HEAD, "10<sup>4</sup>|12 m<sup>2</sup>").rows == [["10⁴", "12 m²"]]


def test_three_levels_of_plain_cells_over_one_row():
    table = one(
        "<td rowspan=3>编号</td><td colspan=3>规划指标</td>",
        "<td colspan=2>容积率</td><td rowspan=2>限高</td>",
        "下限|上限",
        "A-1|1.0|2.5|24",
    )
    assert table.records == [
        {"编号": "A-1", "规划指标 / 容积率 / 下限": "1.0", "规划指标 / 容积率 / 上限": "2.5", "规划指标 / 限高": "24"}
    ]


def test_a_label_over_a_row_of_labels_and_a_row_of_values():
    table = one(
        "编号：|A-1|用途：|住宅",
        "<td rowspan=2>规划指标：</td><td>容积率</td><td>密度</td><td>绿地率</td>",
        "2.5|30%|35%",
        "面积：|12|年限：|70",
    )
    assert (table.records[0]["规划指标 / 密度"], table.records[0]["年限"]) == ("30%", "70")


def test_a_table_inside_a_value_is_no_label():
    outer = find_tables(Page(html("编号：|A-1|用途：|住宅", f"容积率：|{html('下限：|1.0|上限：|2.5')}|面积：|12")))[0]
    assert (outer.records[0]["容积率"], outer.records[0]["面积"]) == ("下限： 1.0 上限： 2.5", "12")


def test_a_plain_header_may_repeat_and_stand_under_a_note_of_units():
    table = one("||单位：公顷", "地区|住宅|工业", "东区|12|30", "地区|住宅|工业", "西区|7|11")
    assert (table.caption, table.header, len(table.rows)) == ("单位：公顷", ["地区", "住宅", "工业"], 2)


def test_a_header_in_a_table_of_its_own():
    (table,) = find_tables(Page(f"<div>{html('Lot|Area', tag='th')}</div><div>{html('A|12', 'B|7')}</div>"))
    assert table.records == [{"Lot": "A", "Area": "12"}, {"Lot": "B", "Area": "7"}]
