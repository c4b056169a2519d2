import csv

import pytest

from demo.commands import WEBCRAWL, crawl_command, run
from demo.sites.apis import APIS
from demo.sites.parcels import HEADER, LAYOUTS, ParcelSite, share_right
from webcrawl.errors import InputError
from webcrawl.filling import Filler, Known
from webcrawl.inputs.known import read_known
from webcrawl.page import Page


def pages_of(site, host):
    return [Page(site.html(n), f"http://{host}.example/{n}") for n in range(len(site.pages))]


def values(entities):
    return [(e.name, {name: filled.value for name, filled in e.attributes.items()}) for e in entities]


def written(items):
    return [(item["entity"], {name: v["value"] for name, v in item["attributes"].items() if v}) for item in items]


def saved(folder, rows):
    with (folder / "known.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return folder / "known.csv"


@pytest.mark.parametrize("layout", LAYOUTS)
def test_rows_known_for_one_site_fill_every_layout(layout):
    first, other = ParcelSite("result"), ParcelSite(layout)
    found = Filler(Known.of(HEADER, first.known())).fill(pages_of(first, "a") + pages_of(other, "b"))
    assert share_right(first.truth() | other.truth(), values(found)) == 1


@pytest.mark.parametrize("layout", ["announcement", "header row", "prose"])
def test_a_header_alone_will_do(layout):
    site = ParcelSite(layout)
    assert share_right(site.truth(), values(Filler(Known.of(HEADER)).fill(pages_of(site, "a")))) == 1


def notice(number, host="a", **cells):
    return Page("".join(f"<p>{label}：{text}</p>" for label, text in cells.items()), f"http://{host}.example/{number}")


def test_pages_are_one_entity_only_if_their_values_agree():
    pages = [
        notice(1, 项目名称="住宅", 面积="2公顷"),
        notice(2, 项目名称="住宅", 面积="3公顷"),
        notice(3, "b", 项目名称="住宅", 土地面积="45亩", 成交价="1.5亿元"),
    ]
    found = Filler(Known.of(["项目名称", "面积(公顷)", "成交价(万元)"])).fill(pages)
    assert values(found) == [("住宅", {"面积": 2}), ("住宅", {"面积": 3, "成交价": 15_000})]
    assert (found[1].urls, found[1].attributes["成交价"].text) == ([pages[1].url, pages[2].url], "1.5亿元")


def test_a_price_by_the_square_metre_is_left_empty_and_named():
    filler = Filler(Known.of(["编号", "面积(公顷)", "起始价(万元)"]))
    assert values(filler.fill([notice(1, 编号="A-1", 面积="2公顷", 起始价="5500元/建筑平方米", 保证金="300万元")])) == [
        ("A-1", {"面积": 2})
    ]
    assert filler.misfits_ == {"起始价": "5500元/建筑平方米"}


def test_two_values_that_are_as_likely_halve_the_confidence():
    (entity,) = Filler(Known.of(["编号", "面积(公顷)"])).fill(
        [Page("<p>编号：A-1</p><p>面积：2公顷</p><p>面积：3公顷</p>")]
    )
    assert entity.attributes["面积"].confidence == pytest.approx(0.5, abs=0.1)


def test_a_nightly_crawl_fills_new_notices_without_the_known_pages(nights, tmp_path):
    site = ParcelSite("result", 6)
    night, known = nights(site), saved(tmp_path, [HEADER, *site.known(), ["2019-99", "", "", "1"]])
    first = night(0, known=known)
    assert (share_right(site.truth(), written(first.of("filled"))), first.exit) == (1, 0)
    assert "the known row '2019-99' matches no page" in first.stderr
    (parcel,) = site.publish()
    assert written(night(2, known=known).of("filled")) == [(parcel.code, site.truth()[parcel.code])]
    assert [request.path for request in night.requests if "sale" in request.path] == ["/sale/6.html"]


def test_a_json_row_and_its_detail_are_one_entity(served, tmp_path):
    site = APIS["landchina"]()
    (tmp_path / "curl.txt").write_text(site.curl(served(site).url), encoding="utf-8")
    rows = [[n.code, n.area / 10_000, n.price, n.day] for n in site.notices]
    known = saved(tmp_path, [["宗地编号", "面积(公顷)", "起始价(万元)", "发布日期"], *rows[:3]])
    found = written(run(crawl_command(curl=tmp_path / "curl.txt", known=known, types="filled")).of("filled"))
    assert sorted([name, own["面积"], own["起始价"], own["发布日期"][:10]] for name, own in found) == sorted(
        [*row[:3], str(row[3])] for row in rows
    )


def test_with_expand_only_the_members_are_filled(tmp_path):
    for n, name in enumerate(["Alby", "Brae", "Cole", "Zed"]):
        (tmp_path / f"{n}.html").write_text(f"<h1>{name}</h1><p>Area: {n + 1} ha</p>")
    (tmp_path / "all.html").write_text("<ul><li>Alby</li><li>Brae</li><li>Cole</li></ul>")
    known = saved(tmp_path, [["town", "area (ha)"], ["Alby", 1]])
    found = run(
        [*WEBCRAWL, "extract", str(tmp_path), "--known", str(known), "--expand", "Alby,Brae", "--types", "filled"]
    )
    assert written(found.items) == [("Alby", {"area": 1}), ("Brae", {"area": 2}), ("Cole", {"area": 3})]


@pytest.mark.parametrize(
    "text",
    [
        "编号,面积(公顷),日期\nA-1,0.64,2026-03-01\nA-2,1234.5,2026-03-02\n",
        "\ufeff我的地块\n\n编号;面积（公顷）;日期\nA-1;0,64;2026/3/1\n;;\nA-2 ;1.234,5;2026年3月2日\n",
        "编号,面积(公顷),日期\nA-1,6.4E-01,46082\nA-2,1\xa0234.5,46083\n合计,1235.14,\n",
        '编号,面积,日期\nA-1,0.64公顷,2026-03-01\nA-2,"12,345,000㎡",2026-03-02\n',
    ],
)
def test_known_as_people_save_it(text, tmp_path):
    (tmp_path / "k.csv").write_text(text, encoding="utf-8")
    _, area, day = read_known(tmp_path / "k.csv").attributes
    assert (area.name, area.unit, area.numbers, day.holds.value) == ("面积", "公顷", [0.64, 1234.5], "date")


def test_a_unit_that_does_not_fit_its_column_is_named():
    with pytest.raises(InputError, match="'3万元' has a unit that does not fit in the column 面积"):
        Known.of(["编号", "面积(公顷)"], [["A-1", "3万元"]])


def filled(html):
    return values(Filler(Known.of(["地块编号", "面积(公顷)", "起始价(万元)", "竞得人", "成交日期"])).fill([Page(html)]))


@pytest.mark.parametrize(
    ("line", "found"),
    [
        ("起始价：3千万元", 3000), ("起始价：1亿2000万元", 12_000), ("起始价：人民币壹亿叁仟万元整", 13_000), ("起始价：１２，３４５万元", 12_345),
        ("起始价：12 345万元", 12_345), ("起始价：每亩150万元", None), ("起始价：1.2亿港元", None), ("起始价：300万元至500万元", 300),
        ("5、竞 得 人：顺达物流", "顺达物流"), ("竞得人：</p><p>示例市自然资源局", None), ("成交日期：二〇二六年三月十二日", "2026-03-12"),
    ],
)  # fmt: skip
def test_values_as_notices_write_them(line, found):
    ((name, own),) = filled(f"<p>地块编号：2026-7（A）</p><p>面积：2公顷</p><p>{line}</p>")
    assert (name, own.pop("面积"), next(iter(own.values()), None)) == ("2026-7（A）", 2, found)


def test_two_parcels_in_one_paragraph():
    found = filled(
        "<p>地块编号：P-1，土地面积30000平方米，起始价5000万元。地块编号：P-2，土地面积20000平方米，起始价3000万元。</p>"
    )
    assert found == [("P-1", {"面积": 3, "起始价": 5000}), ("P-2", {"面积": 2, "起始价": 3000})]


def test_like_rows_stay_apart_and_a_total_is_no_parcel():
    rows = "".join(f"<tr><td>{name}<td>{area}" for name, area in [("G1-12", 4), ("G11-2", 4), ("合计", 8)])
    assert filled(f"<table><tr><th>地块编号<th>面积(公顷){rows}</table>") == [
        ("G1-12", {"面积": 4}),
        ("G11-2", {"面积": 4}),
    ]
