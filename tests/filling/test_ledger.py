"""One table over several nights: sites' constants, typed values, ids, and what the export shows."""

import csv
import json

import pytest

from demo.commands import crawl_command, run
from demo.sites.exchange import HEADER, Exchange
from webcrawl.feeds.reading import last_forms
from webcrawl.reports.sheets import sheets_of


def write(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)


def test_two_cities_with_the_same_numbers_keep_their_own_lives(served, tmp_path):
    sites = {"海州市": Exchange(), "云岭市": Exchange("学院路", 30117)}
    rows = [[f"{city}交易中心", f"{served(site).url}/list", city] for city, site in sites.items()]
    write(tmp_path / "sites.csv", [["name", "url", "城市"], *rows])
    write(tmp_path / "known.csv", [HEADER])
    command = crawl_command(
        urls_file=tmp_path / "sites.csv", known=tmp_path / "known.csv", state=tmp_path / "state", types="filled"
    )
    first = run(command).of("filled")
    sites["海州市"].published = 4
    write(tmp_path / "known.csv", [HEADER, ["2026-G02", "云岭市", "", "1.5", *[""] * 5]])
    night = run(command)

    assert "the known row '2026-G02' has 面积 1.5, which stands; '10039' is on" in night.stderr
    feed = list(last_forms(json.loads(json.dumps(first + night.of("filled")))))
    assert (len(night.of("filled")), {item["id"] for item in feed}) == (3, {item["id"] for item in first})
    filled, history = sheets_of(feed)
    columns = ("site", "宗地编号", "城市", "面积(公顷)", "起始价(万元)", "成交价(万元)", "状态", "stage")
    assert sorted([row[name] for name in columns] for row in filled.rows) == [
        ["云岭市交易中心", "2026-G01", "云岭市", 3.0117, 18290, None, "已公告", "offered"],
        ["云岭市交易中心", "2026-G02", "云岭市", 1.5, 1500, None, "已公告", "offered"],
        ["海州市交易中心", "2026-G01", "海州市", 4.233, 17000, 20100, "已成交", "awarded"],
        ["海州市交易中心", "2026-G02", "海州市", pytest.approx(1.411), 1500, None, "已中止", "suspended"],
    ]
    (correction,) = (row for row in history.rows if row["kind"] == "correction")
    assert correction["changes"] == ["起始价: 18290 → 17000"]
