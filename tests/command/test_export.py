import csv
import json
from datetime import datetime

from openpyxl import load_workbook

from demo.commands import WEBCRAWL, crawl_command, run
from demo.sites.plain import PlainSite


def export(tmp_path, name="out.xlsx"):
    return run([*WEBCRAWL, "export", str(tmp_path / "feed.jsonl"), "-O", str(tmp_path / name)])


def rows_in(tmp_path, sheet=0):
    header, *rows = load_workbook(tmp_path / "out.xlsx").worksheets[sheet].values
    return [dict(zip(header, row, strict=True)) for row in rows]


def record(key, **fields):
    return (
        json.dumps(
            {
                "type": "record",
                "id": key,
                "url": "http://a.example/",
                "fetched": "2026-03-01T00:00:00+00:00",
                "fields": fields,
                "link": None,
            }
        )
        + "\n"
    )


def test_a_row_is_joined_with_its_detail_page(served, tmp_path):
    site = PlainSite()
    url, first = served(site).url, site.notices[0]
    run(crawl_command(url=f"{url}/list"), tmp_path / "feed.jsonl")
    assert export(tmp_path).exit == 0
    row = rows_in(tmp_path)[0]
    assert (row["title"], row["宗地编号"], row["面积(平方米)"], row["date"]) == (
        first.title,
        first.code,
        first.area,
        datetime(2026, 6, 30),
    )
    assert (row["link"], row["attachments"]) == (url + first.path, f"{url}/files/{first.number}.pdf")


def test_entities_come_first_with_their_list_rows(served, tmp_path):
    site = PlainSite()
    (tmp_path / "known.csv").write_text("宗地编号,面积(公顷)\n", encoding="utf-8")
    run(crawl_command(url=f"{served(site).url}/list", known=tmp_path / "known.csv"), tmp_path / "feed.jsonl")
    export(tmp_path)
    found = {(row["宗地编号"], row["面积(公顷)"], row["title"], row["attachments"][-4:]) for row in rows_in(tmp_path)}
    assert found == {(n.code, n.area / 10_000, n.title, ".pdf") for n in site.notices}


def test_cells_stay_what_they_were(tmp_path):
    lines = [
        record("a", lot="old"),
        record("a", lot="007", size="1,200.5", note="=1+1"),
        record("b", lot="12", late="x" * 40_000 + "\x07"),
    ]
    (tmp_path / "feed.jsonl").write_text("".join(lines))
    export(tmp_path)
    a, b = rows_in(tmp_path)
    assert (a["lot"], b["lot"], a["size"], a["note"], b["late"] + b["late (continued)"]) == (
        "007",
        "12",
        1200.5,
        "=1+1",
        "x" * 40_000,
    )
    assert load_workbook(tmp_path / "out.xlsx").active["C2"].data_type == "s"
    export(tmp_path, "out.csv")
    assert (
        (tmp_path / "out.csv")
        .read_bytes()
        .startswith(b'\xef\xbb\xbflot,size,note,late,link,source,attachments,fetched\r\n007,"1,200.5",\'=1+1')
    )


def test_a_torn_or_foreign_line_is_named_and_the_rest_is_written(tmp_path):
    (tmp_path / "feed.jsonl").write_text(
        record("a", lot="A") + record("c").replace("{}", "null") + record("b", lot="B")[:30]
    )
    outcome = export(tmp_path)
    assert (
        outcome.exit,
        len(rows_in(tmp_path)),
        "line 2: not an item" in outcome.stderr,
        "line 3: torn" in outcome.stderr,
    ) == (1, 1, True, True)


def test_a_last_zero_is_kept(tmp_path):
    lines = [
        record("a", month="2026.10", part="1.10", price="12.50"),
        record("b", month="2026.11", part="1.9", price="3"),
    ]
    (tmp_path / "feed.jsonl").write_text("".join(lines))
    export(tmp_path)
    month, part, price = load_workbook(tmp_path / "out.xlsx").active[2][:3]
    assert (month.value, part.value, price.value, price.number_format) == ("2026.10", "1.10", 12.5, "0.00")


def test_only_plain_decimals_become_numbers(tmp_path):
    texts = {"release": ["3.10", "3.20", "3.30"], "Preis": ["1.500", "2.750", "800"], "Fläche": ["1.234", "12", "7"]}
    numbers = {
        "fee": ["3.10", "3.20", "3.3"],
        "depth (m)": ["3.10", "3.20", "3.30"],
        "a": ["3.10", "3.05", "3.30"],
        "b": ["3.10", "17.25", "9.99"],
        "c": ["1.500", "0.125", "2.250"],
        "面积": ["1.500", "2.750", "3.125"],
    }
    columns = texts | numbers
    lines = [record(str(n), **{name: values[n] for name, values in columns.items()}) for n in range(3)]
    (tmp_path / "feed.jsonl").write_text("".join(lines), encoding="utf-8")
    export(tmp_path)
    written = {
        name: values for name, *values in load_workbook(tmp_path / "out.xlsx").active.iter_cols(values_only=True)
    }
    expected = texts | {name: list(map(float, values)) for name, values in numbers.items()}
    assert {name: written[name] for name in columns} == expected


def test_a_line_with_gone_withdraws_its_id(tmp_path):
    gone = {
        "type": "record",
        "id": "a",
        "url": "http://a.example/",
        "fetched": "2026-03-02T00:00:00+00:00",
        "gone": True,
    }
    lines = [json.dumps(gone) + "\n", json.dumps(gone | {"type": "site", "id": "s"}) + "\n"]
    (tmp_path / "feed.jsonl").write_text("".join([record("a", lot="Withdrawn"), record("b", lot="B"), *lines]))
    assert (export(tmp_path).exit, [row["lot"] for row in rows_in(tmp_path)]) == (0, ["B"])
    assert run([*WEBCRAWL, "report", str(tmp_path / "feed.jsonl"), "-O", str(tmp_path / "r.html")]).exit == 0
    assert "Withdrawn" not in (tmp_path / "r.html").read_text(encoding="utf-8")


def test_a_csv_feed_in_another_encoding_has_every_column(served, tmp_path):
    command = crawl_command(
        url=f"{served(PlainSite()).url}/list", types="record", settings={"FEED_EXPORT_ENCODING": "gbk"}
    )
    run([*command, "-o", str(tmp_path / "feed.csv")])
    first, *_, last = csv.DictReader((tmp_path / "feed.csv").read_text(encoding="gbk").splitlines())
    assert (first["fields.title"], last["status"]) == (PlainSite().notices[0].title, "ok")
