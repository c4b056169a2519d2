"""How pages are cut into entities and values. No rows are known, so the cutting alone decides."""

import pytest

from webcrawl.errors import PageError
from webcrawl.filling import Filler, Known
from webcrawl.filling.assigning import Claim, match
from webcrawl.page import Page

AWARD = ["项目名称", "招标人", "中标人", "中标金额(万元)", "工期(天)", "发布日期"]
LAND = ["宗地编号", "用途", "面积(公顷)", "成交价(万元)", "竞得人", "出让年限(年)"]
LOTS = ["Lot", "Guide price (£)", "Sold price (£)", "Buyer"]


def read(header, *bodies, rows=()):
    pages = [Page(body, f"http://a.example/{n}") for n, body in enumerate(bodies)]
    found = Filler(Known.of(header, rows)).fill(pages)
    return {entity.name: {name: one.value for name, one in entity.attributes.items()} for entity in found}


def lines(*texts):
    return "".join(f"<p>{text}</p>" for text in texts)


def table(*rows):
    return (
        "<table>"
        + "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row.split("|")) for row in rows)
        + "</table>"
    )


def column(found, name):
    return {entity: own.get(name) for entity, own in found.items()}


def test_a_notice_converted_from_pdf():
    page = lines(
        "远川路桥股份有限公司关于工程中标的公告",
        "2026 年 3 月 9 日，远川路桥股份有限公司（以下简称“公司”）收到白沙市水务投资有",
        "限公司发来的《中标通知书》，确定公司为白沙河 2 号泵站改建工程的中标单位，中标价为人民币",
        "12,500,000.00 元，工期 240 日历天。",
        "远川路桥股份有限公司董 事 会",
        "二〇二六年三月十一日",
    )
    assert read(AWARD, page) == {
        "白沙河2号泵站改建工程": {
            "招标人": "白沙市水务投资有限公司",
            "中标人": "远川路桥股份有限公司",
            "中标金额": 1250,
            "工期": 240,
            "发布日期": "2026-03-11",
        }
    }


@pytest.mark.parametrize(
    ("sentence", "winner"),
    [
        ("经评审，松岭建设有限公司被确定为中标人。", "松岭建设有限公司"),
        ("近日，本公司被确定为该项目的中标单位。", "远川路桥股份有限公司"),
        (
            "公司全资子公司松岭建设有限公司（以下简称“松岭建设”）参加了投标。近日，松岭建设收到中标通知书。",
            "松岭建设有限公司",
        ),
        ("经评审，确定公司与松岭建设有限公司组成的联合体为中标人。", "远川路桥股份有限公司"),
        ("经评审，本项目的中标人为松岭建设有限公司负责施工。", "松岭建设有限公司"),
    ],
)
def test_the_winner_in_a_sentence(sentence, winner):
    page = lines("远川路桥股份有限公司公告", "项目名称：白沙河泵站改建工程", sentence)
    assert read(AWARD, page) == {"白沙河泵站改建工程": {"中标人": winner}}


def test_an_agent_that_sends_the_letter_is_no_buyer():
    page = lines("项目名称：白沙河泵站改建工程", "近日，松岭建设有限公司收到正衡招标有限公司发来的中标通知书。")
    assert read(AWARD, page) == {"白沙河泵站改建工程": {"中标人": "松岭建设有限公司"}}


def test_a_byline_comes_before_a_signature():
    page = lines("时间：2026-03-12 来源：办公室", "项目名称：白沙河泵站改建工程", "白沙市水务局", "2026年3月10日")
    assert read(AWARD, page) == {"白沙河泵站改建工程": {"发布日期": "2026-03-12"}}


@pytest.mark.parametrize(
    "texts",
    [
        ["A-1号地块成交价为100万元；A-2号地块成交价为200万元，成交价合计300万元。"],
        ["A-1、A-2号地块已成交，成交价分别为100万元、200万元。"],
        ["松岭置业有限公司以100万元竞得A-1号地块、以200万元竞得A-2号地块，现予公示。"],
        ["松岭置业有限公司以100万元竞得A-1号地块，远川置业有限公司以200万元竞得A-2号地块。"],
        ["A-1号地块已出让。成交价为100万元。", "A-2号地块已出让。成交价为200万元。", "两宗地成交价合计300万元。"],
        ["一、A-1号地块", "成交价：100万元", "二、A-2号地块", "成交价：200万元"],
        ["地块编号：A-1", "地块编号：A-2", "成交价：东区01号地块100万元、东区02号地块200万元，合计300万元。"],
    ],
)
def test_each_parcel_gets_its_own_price(texts):
    assert column(read(LAND, lines(*texts)), "成交价") == {"A-1": 100, "A-2": 200}


def test_projects_in_sentences_share_what_is_said_of_all():
    page = lines(
        "近日，公司中标白沙河泵站改建工程，中标价为600万元。",
        "近日，公司中标松岭隧道照明工程，中标价为400万元。",
        "上述工程的招标人均为白沙市交通局，工期均为90天。",
    )
    shared = {"招标人": "白沙市交通局", "工期": 90}
    assert read(AWARD, page) == {
        "白沙河泵站改建工程": {"中标金额": 600, **shared},
        "松岭隧道照明工程": {"中标金额": 400, **shared},
    }


def test_one_project_under_two_names_is_one_entity():
    page = lines(
        "近日，公司中标泵站改建一期工程，中标价为600万元。", "白沙河泵站改建一期工程的中标金额为600万元，特此公告。"
    )
    assert len(read(AWARD, page)) == 1


PARCELS = table("宗地编号|面积(公顷)", "A-1|1.5", "A-2|2.5", "A-3|3.5")


@pytest.mark.parametrize(
    "notes",
    [
        ["1.A-1地块用途为工业用地。", "2.A-2地块用途为住宅用地。", "3.A-3地块用途为住宅用地。"],
        ["注：A-1地块用途为工业用地；A-2、A-3地块用途为住宅用地。"],
        ["A-1、A-2、A-3地块的用途分别为工业用地、住宅用地、住宅用地。"],
        ["（一）A-1地块", "用途：工业用地", "（二）A-2地块", "用途：住宅用地", "（三）A-3地块", "用途：住宅用地"],
    ],
)
def test_notes_under_a_table(notes):
    found = read(LAND, PARCELS + lines(*notes))
    assert column(found, "用途") == {"A-1": "工业用地", "A-2": "住宅用地", "A-3": "住宅用地"}


@pytest.mark.parametrize(
    ("note", "name", "values"),
    [
        ("出让年限：50年", "出让年限", [50, 50, 50]),
        ("成交价：900万元", "成交价", [None, None, None]),
        ("三宗地的成交价均为300万元。", "成交价", [300, 300, 300]),
        ("A-1、A-2地块整体出让，成交价为900万元。", "成交价", [None, None, None]),
        ("A-2地块的出让年限为40年。", "出让年限", [None, 40, None]),
    ],
)
def test_a_period_is_shared_and_a_sum_is_not(note, name, values):
    assert list(column(read(LAND, PARCELS + lines(note)), name).values()) == values


def test_values_keep_the_order_of_their_names():
    claims = [Claim(value, entity, (0, entity), 1 + (value != entity)) for value in (0, 1) for entity in (0, 1)]
    assert all(one.value <= other.value for one in match(claims) for other in match(claims) if one.turn < other.turn)
    long = [Claim(value, entity, (0, entity), 1) for value in range(9) for entity in range(9)]
    assert [(claim.value, claim.entity) for claim in match(long)] == [(n, n) for n in range(9)]


def test_known_notices_of_one_parcel_do_not_fold_a_notice_of_two():
    def notice(*rows):
        title = "、".join(row.partition("|")[0] for row in rows) + "地块成交公示"
        return f"<title>{title}</title><h1>{title}</h1>" + table("地块编号|面积(公顷)|成交价(万元)", *rows)

    known = ["B-1|1.5|100", "B-2|2.5|200", "B-3|3.5|300"]
    pages = [*map(notice, known), notice("B-4|4.5|400", "B-5|5.5|500")]
    found = read(["宗地编号", "面积(公顷)", "成交价(万元)"], *pages, rows=[row.split("|") for row in known])
    assert column(found, "成交价") == {f"B-{n}": 100 * n for n in range(1, 6)}


BIDDERS = table(
    "名次|第一名|第二名|第三名",
    "中标候选人名称|松岭建设有限公司|远川建设有限公司|白沙建设有限公司",
    "中标价(元)|1000000|2000000|3000000",
    "质量|合格|合格|合格",
    "工期(天)|90|91|92",
    "业绩|无|无|无",
)


def test_an_entity_a_column():
    found = read(["中标候选人名称", "工期(天)"], BIDDERS)
    assert column(found, "工期") == {"松岭建设有限公司": 90, "远川建设有限公司": 91, "白沙建设有限公司": 92}


@pytest.mark.parametrize(
    "bidders",
    [
        BIDDERS,
        table("排名|投标人名称|中标价(万元)|工期(天)", "2|远川建设有限公司|200|91", "1|松岭建设有限公司|100|90"),
        lines(
            "第一中标候选人：松岭建设有限公司，中标价：100万元，工期：90天",
            "第二中标候选人：远川建设有限公司，中标价：200万元，工期：91天",
        ),
        lines("第一中标候选人", "单位名称：松岭建设有限公司", "中标价：100万元", "工期：90天")
        + lines("第二中标候选人", "单位名称：远川建设有限公司", "中标价：200万元", "工期：91天"),
    ],
)
def test_the_first_candidate_wins(bidders):
    found = read(AWARD, lines("项目名称：白沙河泵站改建工程") + bidders)
    assert found == {"白沙河泵站改建工程": {"中标人": "松岭建设有限公司", "中标金额": 100, "工期": 90}}


def test_one_label_under_several_headings():
    def day(n):
        blocks = (("新房签约", 10 + n), ("上月二手房签约", 900 + n), ("二手房签约", 50 + n))
        tables = (
            f"<table><tr><td colspan=2>2026/3/{n}{name}<tr><td>套数：<td>{count}</table>" for name, count in blocks
        )
        return lines(f"日期：2026-03-0{n}") + "".join(tables)

    known = [[f"2026-03-0{n}", str(10 + n), str(50 + n)] for n in (1, 2)]
    found = read(["日期", "甲", "乙"], *map(day, (1, 2, 3)), rows=known)
    assert found["2026-03-03"] == {"甲": 13, "乙": 53}


def test_a_mere_name_takes_its_heading():
    page = lines(
        "项目名称：白沙河泵站改建工程",
        "1.采购人信息",
        "名称：白沙市水务局",
        "2.采购代理机构信息",
        "名称：正衡管理有限公司",
    )
    assert read(AWARD, page) == {"白沙河泵站改建工程": {"招标人": "白沙市水务局"}}


@pytest.mark.parametrize(
    "page",
    [
        lines("面积单位：亩 金额单位：万元", "成交一览") + table("宗地编号|面积|成交价", "A-1|30|100", "A-2|45|200"),
        "<table><tr><th rowspan=2>宗地编号<th colspan=2>土地（亩）<tr><th>面积<th>绿地<tr><td>A-1<td>30<td>1<tr><td>A-2<td>45<td>2</table>",
    ],
)
def test_units_above_the_labels(page):
    assert column(read(LAND, page), "面积") == {"A-1": pytest.approx(2), "A-2": pytest.approx(3)}


@pytest.mark.parametrize(
    "page",
    [
        lines(
            "Lot 7, guided at £90,000, was sold to Harker Estates Ltd for £101,000.",
            "Mrs J. Okafor bought Lot 8 for £64,500, against a guide price of £60,000.",
        ),
        lines(
            "Lots 7 and 8 were sold for £101,000 and £64,500 respectively.",
            "Lot 7 had a guide price of £90,000 and went to Harker Estates Ltd.",
            "Lot 8 had a guide price of £60,000 and went to Mrs J. Okafor.",
        ),
        "<h3>Lot 7: 4 Mill Lane</h3><p>Guide price: £90,000<p>Sold to Harker Estates Ltd for £101,000."
        "<h3>Lot 8: The Old Forge</h3><p>Guide price: £60,000<p>Sold to Mrs J. Okafor for £64,500.",
    ],
)
def test_english_lots(page):
    assert read(LOTS, page) == {
        "7": {"Guide price": 90_000, "Sold price": 101_000, "Buyer": "Harker Estates Ltd"},
        "8": {"Guide price": 60_000, "Sold price": 64_500, "Buyer": "Mrs J. Okafor"},
    }


@pytest.mark.parametrize("number", ["2026-G01", "临土2026-01", "白政储出[2026]5号", "2026拍-1号"])
def test_a_name_in_the_title(number):
    page = f"<h1>关于{number}地块挂牌出让的公告</h1>" + lines("面积：2公顷", "上一篇：关于2025-G99地块的公告")
    assert read(LAND, page) == {number: {"面积": 2}}


def test_projects_under_numbered_headings():
    page = lines(
        "中标情况如下：",
        "（一）白沙河泵站改建工程",
        "1、中标金额：600万元",
        "（二）松岭隧道照明工程",
        "1、中标金额：400万元",
    )
    assert column(read(AWARD, page), "中标金额") == {"白沙河泵站改建工程": 600, "松岭隧道照明工程": 400}


def test_lots_of_one_project_in_one_sentence():
    page = lines("近日，公司中标白沙铁路站前工程ZQSG-3标段、ZQSG-5标段，中标价分别为600万元、400万元。")
    assert list(column(read(AWARD, page), "中标金额").values()) == [600, 400]


def test_labels_of_two_levels_down_the_side():
    page = (
        "<table><tr><td colspan=2>中标候选人<td>松岭建设有限公司<td>远川建设有限公司<tr><td colspan=2>工期<td>90天<td>91天"
        "<tr><td rowspan=2>项目经理<td>姓名<td>张三<td>李四<tr><td>证书编号<td>A1<td>A2</table>"
    )
    assert column(read(["中标候选人", "项目经理"], page), "项目经理") == {
        "松岭建设有限公司": "张三",
        "远川建设有限公司": "李四",
    }


@pytest.mark.parametrize(
    "figures",
    [
        lambda homes, shops: table("类型|套数|面积", f"住宅|7|{homes}", f"商业|8|{shops}"),
        lambda homes, shops: table("住宅套数：|7", f"面积：|{homes}", "商业套数：|8", f"面积：|{shops}"),
    ],
)
def test_one_label_in_several_rows(figures):
    days = [(1, 500, 600), (2, 700, 400), (3, 450, 650)]
    pages = [lines(f"日期：2026-03-0{n}") + figures(homes, shops) for n, homes, shops in days]
    known = [[f"2026-03-0{n}", str(homes), str(shops)] for n, homes, shops in days[:2]]
    assert read(["日期", "甲", "乙"], *pages, rows=known)["2026-03-03"] == {"甲": 450, "乙": 650}


def test_hundreds_of_parcels_in_sentences():
    page = lines(*(f"A-{n}号地块已出让，成交价为{n}万元。" for n in range(1, 151)))
    assert column(read(LAND, page), "成交价") == {f"A-{n}": n for n in range(1, 151)}


def test_too_many_names_in_sentences_are_refused(monkeypatch):
    monkeypatch.setattr("webcrawl.filling.limits.MAX_NAMES", 2)
    with pytest.raises(PageError, match="more than the limit of 2 entities"):
        Filler(Known.of(LAND)).source(Page(lines("A-1、A-2、A-3地块已出让。")))


def test_a_place_may_begin_as_a_sentence_does():
    page = table("宗地编号|位置", "A-1|为民街东侧", "A-2|将军路北侧")
    assert column(read(["宗地编号", "位置"], page), "位置") == {"A-1": "为民街东侧", "A-2": "将军路北侧"}


def test_a_label_with_brackets_inside():
    page = lines("标段(包)名称：白沙河泵站改建工程", "中标（成交）金额（元）：4500000")
    assert read(AWARD, page) == {"白沙河泵站改建工程": {"中标金额": 450}}


def test_a_house_number_is_no_lot_and_an_initial_needs_no_point():
    page = lines(
        "Lot 9, Mill Lane, sold to Harker Ltd for £120,000.", "Lot 10, 14 Station Road, sold to Mr J Smith for £85,500."
    )
    assert column(read(LOTS, page), "Buyer") == {"9": "Harker Ltd", "10": "Mr J Smith"}


def test_an_offer_in_plain_sentences():
    page = lines(
        "我局现挂牌出让石土2026-13号地块。该地块坐落于解放街南段，规划为商业用地，容积率在1.5至3.0之间，以2870万元起拍。"
    )
    assert read(["宗地编号", "位置", "用途", "容积率", "起始价(万元)"], page) == {
        "石土2026-13": {"位置": "解放街南段", "用途": "商业用地", "容积率": 3, "起始价": 2870}
    }


@pytest.mark.parametrize(
    ("sentence", "prices"),
    [("以底价2870万元竞得", {"起始价": 2870, "成交价": 2870}), ("以2870万元竞得", {"成交价": 2870})],
)
def test_a_sum_has_only_the_roles_that_its_sentence_gives(sentence, prices):
    page = lines(f"A-13号地块由自然人周建平{sentence}。")
    assert read(["宗地编号", "起始价(万元)", "成交价(万元)", "竞得人"], page) == {"A-13": prices | {"竞得人": "周建平"}}


def test_a_consortium_after_a_label_is_not_its_last_member():
    page = lines("地块编号：A-11", "竞得人：澜溪置业有限公司、华岳建设有限公司", "成交价：6100万元")
    assert column(read(LAND, page), "竞得人") == {"A-11": "澜溪置业有限公司、华岳建设有限公司"}


def test_headings_with_spaced_codes_part_the_parcels():
    page = lines(
        "（一）临江市 P（2026）045 号地块",
        "用地面积 6.8 万平方米，成交总价 15.2 亿元。",
        "（二）海州市海政储出〔2026〕33 号地块",
        "用地面积 32,100 平方米，成交价款为 88,000 万元。",
    )
    assert column(read(LAND, page), "成交价") == {"P（2026）045号": 152000, "海政储出〔2026〕33号": 88000}


def test_a_known_row_teaches_from_each_of_its_notices():
    def notice(lot, *pairs):
        return lines(f"Docket: {lot}", *pairs)

    pages = [
        notice("EC/15", "Valuation: £1,200,000", "Levy: £4,000", "Acreage: 12", "Frontage: 85"),
        notice("EC/15", "Outturn: £1,134,500"),
        notice("EC/16", "Valuation: £88,000", "Levy: £500", "Acreage: 3", "Frontage: 40", "Outturn: £91,000"),
    ]
    header = ["Lot", "Guide price (£)", "Deposit (£)", "Area", "Width", "Sold price (£)"]
    found = read(header, *pages, rows=[["EC/15", "1200000", "4000", "12", "85", "1134500"]])
    assert (found["EC/16"]["Guide price"], found["EC/16"]["Sold price"]) == (88000, 91000)


PLOTS = ["Lot", "Location", "Use", "Area (acres)", "Guide price (£)"]
MILL = {"Location": "14 Mill Lane, Ashby", "Use": "grazing", "Area": 3.5, "Guide price": 85000}


@pytest.mark.parametrize(
    "page",
    [
        lines(
            "Lot A/7, 14 Mill Lane, Ashby, is 3.5 acres of grazing land. Bidding starts at £85,000.",
            "Lot A/8, 2 Fen Road, Holt, extends to about 2 acres. Bidding starts at £60,000.",
        ),
        table(
            "|Lot A/7|Lot A/8",
            "Situated at|14 Mill Lane, Ashby|2 Fen Road, Holt",
            "Zoning|grazing|retail",
            "Acres|3.5|2",
            "Upset price (£'000)|85|60",
        ),
        lines(
            "Lot: A/7",
            "<b>Situation</b> 14 Mill Lane, Ashby",
            "<b>Zoning</b> grazing",
            "<b>Extent</b> 3.5 acres",
            "<b>Opening bid</b> £85,000",
        ),
    ],
    ids=["sentences", "columns", "bold labels"],
)
def test_a_lot_in_english(page):
    assert read(PLOTS, page)["A/7"] == MILL


@pytest.mark.parametrize("header", ["Sold on", "Date of sale"])
def test_an_accepted_bid(header):
    page = lines("The highest bid for lot 3, £1.25 million, came from Oak & Ash Ltd and was accepted on 9 June 2026.")
    assert read([*LOTS, header], page) == {"3": {"Sold price": 1250000, "Buyer": "Oak & Ash Ltd", header: "2026-06-09"}}


def test_labels_that_are_built_like_the_listed_ones():
    page = table(
        "标的号|规划性质|用地规模(亩)|落槌价(万元)|摘牌单位",
        "Y-7|商业用地|45|13100|华府置业有限公司",
        "Y-8|住宅用地|30|900|松岭建设有限公司",
    )
    assert read(LAND, page)["Y-7"] == {"用途": "商业用地", "面积": 3, "成交价": 13100, "竞得人": "华府置业有限公司"}


@pytest.mark.parametrize("label", ["地块编号", "地块代号"])
def test_one_sold_row_among_unsold_ones_keeps_its_values(label):
    page = "<h1>成交结果</h1>" + table(
        f"{label}|竞得人|成交价(万元)", "Y-6|流拍|—", "Y-7|华府置业有限公司|13100", "Y-8|流拍|—"
    )
    assert read(LAND, page) == {"Y-7": {"成交价": 13100, "竞得人": "华府置业有限公司"}}


def test_a_footers_address_is_no_parcels_place():
    page = lines("宗地编号：Y-7", "成交价：900万元") + "<footer>地址：临江市人民路8号</footer>"
    assert read(["宗地编号", "位置", "成交价(万元)"], page) == {"Y-7": {"成交价": 900}}


def test_a_label_after_its_number():
    assert read(["宗地编号", "位置"], lines("（一）宗地编号：Y-7", "（二）四至：文昌路以东")) == {
        "Y-7": {"位置": "文昌路以东"}
    }


def test_a_range_around_its_label_under_another_label():
    page = lines("宗地编号：Y-7", "规划指标：1＜容积率≤2.8，建筑密度≤25%")
    assert read(["宗地编号", "容积率"], page) == {"Y-7": {"容积率": 2.8}}
