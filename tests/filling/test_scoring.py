"""Which of a page's texts is a column's value, and how sure that is."""

import pytest

from webcrawl.filling import Filler, Known
from webcrawl.page import Page

SURE = 0.8
LAND = ["宗地编号", "坐落", "面积(公顷)", "起始价(万元)", "成交价(万元)", "竞得人"]
LAND_ROWS = [
    ["LC-17", "青禾区滨江路以东", "2.1", "8000", "9100", "白鹭城市建设有限公司"],
    ["LC-18", "高新区学院路北侧", "3.4", "1100", "1200", "东港机械有限公司"],
    ["LC-19", "五峰镇双河村", "0.9", "2500", "2750", "云岭物流有限公司"],
]
AWARDS = ["项目名称", "招标人", "中标人", "中标金额(万元)", "发布日期"]


def lines(*texts):
    return "".join(f"<p>{text}</p>" for text in texts)


def fill(header, rows, *bodies):
    pages = [Page(body, f"http://land.example/{n}") for n, body in enumerate(bodies)]
    return Filler(Known.of(header, rows)).fill(pages)


def values(entity, least=0.0):
    return {name: filled.value for name, filled in entity.attributes.items() if filled.confidence >= least}


@pytest.fixture(params=[[], LAND_ROWS], ids=["header", "rows of another site"])
def parcel(request):
    def read(*texts, rest=""):
        (entity,) = fill(LAND, request.param, lines("宗地编号：QH-01", "面积：12500平方米", *texts) + rest)
        return {name: value for name, value in values(entity).items() if (name, value) != ("面积", 1.25)}

    return read


@pytest.mark.parametrize(
    "line",
    [
        "竞得人：流拍", "竞得人：无人报价", "按照价高者得原则确定竞得人。", "竞得人应当在30日内签订合同。",
        "竞得人：按照价高者得的原则确定", "竞买保证金：1600万元", "原起始价：9000万元", "竞得人地址：青禾置业大厦",
        "当前位置：首页 > 土地市场", "当前位置：青禾区", "联系地址：青禾区市府路1号", "出让人：青禾区自然资源局",
    ],
)  # fmt: skip
def test_what_is_no_value(parcel, line):
    assert parcel(line) == {}


@pytest.mark.parametrize(
    ("line", "found"),
    [
        ("竞得人：王建国", {"竞得人": "王建国"}),
        ("竞得人：青禾县双河镇敬老之家", {"竞得人": "青禾县双河镇敬老之家"}),
        ("竞得单位名称：青禾置业有限公司", {"竞得人": "青禾置业有限公司"}),
        ("本次挂牌出让起始价：8200万元", {"起始价": 8200}),
        ("网挂起始价：8200万元", {"起始价": 8200}),
        ("成交总额：8600万元", {"成交价": 8600}),
    ],
)
def test_labels_and_values_that_no_list_has(parcel, line, found):
    assert parcel(line) == found


def test_an_aside_about_another_sale_gives_nothing(parcel):
    aside = f"<aside><h3>上月之最</h3>{lines('面积：9公顷', '成交价：7700万元')}</aside>"
    assert parcel("起始价：900万元", rest=aside) == {"起始价": 900}


def test_labels_of_other_things_are_evidence_against():
    others = ["第二中标候选人：绿水建设有限公司", "代理机构：公明咨询有限公司", "开标日期：2026-05-01"]
    table = "<table><tr><td>标段(包)名称:<td>青山大道改造工程<tr><td>中标价(元):<td>8458000</table>"
    (entity,) = fill(AWARDS, [], table + lines(*others))
    assert (entity.name, values(entity)) == ("青山大道改造工程", {"中标金额": 845.8})


def test_a_column_may_ask_for_the_second_candidate():
    page = lines("项目名称：青山大道改造工程", "第一中标候选人：白云建设有限公司", "第二中标候选人：绿水建设有限公司")
    (entity,) = fill(["项目名称", "中标人", "第二候选人"], [], page)
    assert values(entity) == {"中标人": "白云建设有限公司", "第二候选人": "绿水建设有限公司"}


def test_a_label_is_learned_from_the_kind_of_value_that_a_site_has_under_it():
    firms = ["青禾置业有限公司", "远帆开发集团", "临川精密制造有限公司", "恒泰实业有限公司"]
    pages = [
        lines(f"宗地编号：QH-0{n}", f"面积：{n + 1}公顷", f"拿地方：{firm}", "监督方：青禾区纪律检查委员会")
        for n, firm in enumerate(firms)
    ]
    assert [values(entity).get("竞得人") for entity in fill(LAND, LAND_ROWS, *pages)] == firms


def test_the_sites_own_telephone_is_no_entitys():
    rows = [["Harbour Dental", "12 Quay Street", "01632 960411"], ["Elm Surgery", "87 Elm Road", "01632 960528"]]
    pages = [
        f"<h1>{name}</h1><dl><dt>Address</dt><dd>{street}</dd>{phone and f'<dt>Phone</dt><dd>{phone}</dd>'}</dl>"
        "<div><p>Is this entry wrong? Phone: 01632 960100</p></div>"
        for name, street, phone in [*rows, ["Hilltop Practice", "140 Beacon Road", ""]]
    ]
    assert values(fill(["Name", "Address", "Phone"], rows, *pages)[-1]) == {"Address": "140 Beacon Road"}


def test_a_value_that_all_pages_have_counts_if_it_has_its_label():
    pages = [lines(f"宗地编号：QH-0{n}", f"面积：{n + 1}公顷", "竞得人：青禾置业有限公司") for n in range(4)]
    assert {values(entity, SURE).get("竞得人") for entity in fill(LAND, LAND_ROWS, *pages)} == {"青禾置业有限公司"}


def test_a_row_that_corrects_one_value_teaches_nothing():
    pages = [lines(f"宗地编号：QH-0{n}", f"起始价：{n}500万元", f"保证金：{n}00万元") for n in (1, 2)]
    before, after = (fill(LAND, rows, *pages)[1] for rows in ([], [["QH-01", "", "", "100"]]))
    assert values(before, SURE) == values(after, SURE) == {"起始价": 2500}


def test_known_values_that_lie_close_do_not_shut_out_another():
    rows = [[f"LC-{n}", "", "2", f"100{n}"] for n in range(3)]
    (entity,) = fill(LAND, rows, lines("宗地编号：QH-01", "起始价：9000万元"))
    assert values(entity, SURE) == {"起始价": 9000}


def test_a_name_has_a_confidence_too():
    labelled, headed = (
        fill(["Name", "Price"], [], name + lines("Price: 12"))[0].confidence
        for name in ("<p>Name: Oak Table</p>", "<h1>Oak Table</h1>")
    )
    assert labelled > max(SURE, headed)


def test_a_day_names_a_known_row_however_it_is_written():
    pages = [lines(f"日期：2026/3/{n}", f"甲类：{n}07", f"乙类：{n}93") for n in (1, 2, 3)]
    entities = fill(["日期", "签约量"], [["2026-03-01", "193"], ["2026-03-02", "293"]], *pages)
    assert values(entities[-1], SURE) == {"签约量": 393}
