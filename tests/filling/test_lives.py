"""English auctions and Chinese tenders, from the offer to the award."""

import warnings

import pytest

from webcrawl import api

LOTS = [
    "Lot",
    "Address",
    "Area (acres)",
    "Guide price (£)",
    "Sold price (£)",
    "Buyer",
    "Date listed",
    "Sale date",
    "Status",
]
TENDERS = [
    "项目编号",
    "采购人",
    "预算金额(万元)",
    "保证金(万元)",
    "中标金额(万元)",
    "中标人",
    "公告日期",
    "截止时间",
    "状态",
]
MILL, QUARRY = "Land at Mill Lane, Ashby", "Old Quarry, Fenton Road, Kirkby"


def table(*rows):
    return f"<table>{''.join('<tr>' + ''.join(f'<td>{cell}</td>' for cell in row) + '</tr>' for row in rows)}</table>"


def notice(title, day, body, label="Published"):
    body = body if body.startswith("<") else f"<p>{body}</p>"
    return f"<html lang=en-GB><title>{title}</title><h1>{title}</h1><p>{label}: 2026-{day}</p>{body}"


def catalogue(day="05-04", guide="£120,000", title="Land for sale by auction"):
    rows = [
        ["Lot", "Address", "Area", "Guide price"],
        [7, MILL, "12.36 acres", guide],
        [8, QUARRY, "3.25 acres", "£45,000"],
    ]
    terms = "<p>Lots may be withdrawn or sold prior. If a lot is unsold, offers are invited.</p>"
    return notice(title, day, table(*rows) + terms)


def tender(title, day, body):
    return notice(title, day, body, "发布时间")


def invitation(day="05-04", budget=860):
    lines = [
        "项目编号：HZ-2026-031",
        "采购人：海州市第一中学",
        f"预算金额：{budget}万元",
        "投标保证金：15万元",
        "投标截止时间：2026年6月1日",
    ]
    terms = ["投标人不足三家的，本项目废标。", "中标人应在中标后30日内签订合同。"]
    return tender("生态恢复工程招标公告", day, "".join(f"<p>{line}</p>" for line in lines + terms))


def fill(pages, header=LOTS, known=()):
    """The later pages come first, as a list gives them."""
    if isinstance(pages, list):
        pages = {f"http://a.example/{n}": html for n, html in reversed(list(enumerate(pages)))}
    return api.fill(pages, header, known)


def values(item):
    return {name: found["value"] for name, found in item["attributes"].items() if found}


def lots(*pages, **more):
    items = fill(list(pages), **more)
    assert sorted(item["entity"] for item in items) == ["7", "8"]
    return sorted(items, key=lambda item: item["entity"])


@pytest.mark.parametrize(
    "body",
    [
        "The guide price for Lot 7 has been reduced from £120,000 to £99,500. All other details are unchanged.",
        "Lot 7: the guide is now £99,500 (previously £120,000).",
        "Lot 7 – guide price £99,500 (was £120,000)",
        "The guide price of Lot 7 should read £99,500 and not £120,000 as printed.",
        "The guide price of Lot 7 was £120,000 and is now £99,500. Lot 8 is unaffected.",
        "Lot 7, listed on 4 May 2026, now has a guide price of £99,500, not £120,000.",
        "Please note the revised guide price for Lot 7: £99,500.",
        "The catalogue gave the guide price of Lot 7 as £120,000. The correct figure is £99,500.",
        "Lot 7 now carries a guide price of £99,500.",
        "The figure of the catalogue is changed from £120,000 to £99,500.",
        "<h3>Lot 7</h3><p>Previous guide price: £120,000</p><p>New guide price: £99,500</p>",
        table(["Lot", "Item", "Was", "Now"], [7, "Guide price", "£120,000", "£99,500"]),
        table(["Lot", "Previous guide (£)", "Revised guide (£)"], [7, "120,000", "99,500"]),
        table(["Lot", 7], ["Detail", "Guide price"], ["As published", "£120,000"], ["Should read", "£99,500"]),
        table(["Lot", "Address", "Guide price"], [7, MILL, "£99,500"]),
    ],
)
def test_a_correction_wins_however_it_is_worded(body):
    first, other = lots(catalogue(), notice("Addendum", "05-20", body))
    assert (values(first)["Guide price"], values(other)["Guide price"]) == (99_500, 45_000)
    assert (values(first)["Date listed"], first["stage"]) == ("2026-05-04", "offered")
    assert first["history"][1] == {
        "date": "2026-05-20",
        "kind": "correction",
        "url": "http://a.example/1",
        "changes": {"Guide price": {"old": 120_000, "new": 99_500}},
    }


@pytest.mark.parametrize(
    ("body", "changed"),
    [
        ("项目编号：HZ-2026-031，预算金额由860万元调整为790万元，投标保证金由15万元变更为12万元。", {"预算金额": 790, "保证金": 12}),
        ("HZ-2026-031原为860万元，现更正为790万元。", {"预算金额": 790}),
        ("HZ-2026-031的预算金额应为790万元（原为860万元）。", {"预算金额": 790}),
        ("<p>项目编号：HZ-2026-031</p><p>原内容：预算金额：860万元</p><p>现更正为：</p><p>预算金额：790万元</p>", {"预算金额": 790}),
        ("HZ-2026-031的投标截止时间由2026年6月1日延期至2026年6月15日。", {"截止时间": "2026-06-15"}),
        ("HZ-2026-031的采购人由“海州市第一中学”变更为“海州市教育局”。", {"采购人": "海州市教育局"}),
        ("HZ-2026-031的加价幅度由15万元调整为20万元。", {}),
        ("<p>项目编号：HZ-2026-031</p>" + table(["更正项", "更正前内容", "更正后内容"], ["预算金额", "860万元", "790万元"]), {"预算金额": 790}),
        (table(["", "项目编号", "预算金额(万元)", "保证金(万元)"], ["更正前", "HZ-2026-031", 860, 15], ["更正后", "HZ-2026-031", 790, 15]), {"预算金额": 790}),
    ],
)  # fmt: skip
def test_any_column_of_a_tender_may_be_corrected(body, changed):
    (before,), (after,) = (
        fill([invitation()], TENDERS),
        fill([invitation(), tender("更正公告", "05-20", body)], TENDERS),
    )
    assert values(after) == values(before) | changed


def test_one_sentence_corrects_several_lots():
    body = "The guide prices of Lots 7 and 8 are reduced to £99,500 and £40,000 respectively."
    assert [values(lot)["Guide price"] for lot in lots(catalogue(), notice("Addendum", "05-20", body))] == [
        99_500,
        40_000,
    ]


def test_corrections_of_one_day_follow_their_old_values():
    later, earlier = (f"Lot 7: guide price changed from £{a},000 to £{b},000." for a, b in ((110, 95), (120, 110)))
    first, _ = lots(catalogue(), notice("Addendum", "05-20", later), notice("Addendum", "05-20", earlier))
    assert [step["changes"]["Guide price"]["new"] for step in first["history"]] == [120_000, 110_000, 95_000]


@pytest.mark.parametrize(
    ("title", "body", "stages"),
    [
        ("Lot 7 withdrawn", "The seller has decided not to proceed.", "cancelled offered"),
        ("Lot 8", "This lot has been withdrawn.", "offered cancelled"),
        ("Auction update", "Lot 7 has been postponed and may be re-offered. Lot 8 is unaffected.", "suspended offered"),
        ("Notice to bidders", "Lots 7 and 8 have been withdrawn from the auction.", "cancelled cancelled"),
        ("Withdrawn and postponed lots", "Lot 7 is postponed, and Lot 8 is withdrawn.", "suspended cancelled"),
        ("Addendum", "<p>The following lots are withdrawn:</p><ul><li>Lot 8</li></ul>", "offered cancelled"),
        ("Auction results", "Lot 7 sold for £150,000, while Lot 8 did not reach its reserve.", "awarded failed"),
        ("Auction results", table(["Lot", "Result"], [7, "Sold for £150,000"], [8, "Unsold"]), "awarded failed"),
        ("Auction results", table(["Lot", 7, 8], ["Sold price", "-", "£50,000"], ["Result", "Withdrawn", "Sold"]), "cancelled awarded"),
        ("Auction results", "<h2>Sold</h2><p>Lot 8: £50,000</p><h2>Unsold</h2><p>Lot 7</p>", "failed awarded"),
        ("Auction results", "<h3>Lot 7</h3><p>Unsold</p><h3>Lot 8</h3><p>Sold</p>", "failed awarded"),
    ],
)  # fmt: skip
def test_each_lot_of_a_notice_has_its_own_stage(title, body, stages):
    found = lots(catalogue(), notice(title, "05-20", body))
    assert [lot["stage"] for lot in found] == [values(lot)["Status"] for lot in found] == stages.split()


def test_a_result_adds_its_own_values_and_moves_no_other():
    rows = [
        ["Lot", "Address", "Area", "Sold price", "Buyer"],
        [7, "Mill Lane", "12.4 acres", "£150,000", "Harlow Farms Ltd"],
    ]
    result = notice("Auction results", "06-12", f"<p>The auction was held on 9 June 2026.</p>{table(*rows)}")
    first, _ = lots(catalogue(), result)
    assert values(first) == {
        "Address": MILL,
        "Area": 12.36,
        "Guide price": 120_000,
        "Sold price": 150_000,
        "Buyer": "Harlow Farms Ltd",
        "Date listed": "2026-05-04",
        "Sale date": "2026-06-09",
        "Status": "awarded",
    }
    assert (first["url"], first["confidence"] > 0.8) == ("http://a.example/0", True)


def test_a_tender_lives_through_every_stage_in_one_row():
    code = "<p>项目编号：HZ-2026-031</p>"
    pages = [
        invitation(),
        tender("关于暂停HZ-2026-031招标的公告", "05-10", "因故暂停，恢复时间另行通知。"),
        tender("恢复招标公告", "05-15", "此前暂停的HZ-2026-031项目，现恢复招标。"),
        tender("废标公告", "06-02", f"{code}<p>有效投标人不足三家。</p>"),
        invitation("06-02", budget=900),
        tender("中标公告", "07-01", f"{code}<p>中标人：海州远帆建设有限公司</p><p>中标金额：871.5万元</p>"),
        tender("中标结果更正公告", "07-03", f"{code}<p>中标金额由871.5万元更正为817.5万元。</p>"),
    ]
    stages = [values(item)["状态"] for count in range(len(pages)) for item in fill(pages[: count + 1], TENDERS)]
    assert stages == ["已公告", "已中止", "已公告", "未成交", "已公告", "已成交", "已成交"]
    (item,) = fill(pages, TENDERS)
    assert [values(item)[name] for name in ("预算金额", "中标金额", "公告日期")] == [900, 817.5, "2026-06-02"]


def test_the_same_number_is_another_lot_in_another_year_or_on_another_site():
    rows = [["Lot", "Address", "Area", "Guide price"], [7, "Paddock off Church Street, Holt", "1.5 acres", "£30,000"]]
    other = notice("Land for sale by auction", "11-20", table(*rows))
    pages = {
        "http://a.example/1": catalogue(),
        "http://a.example/2": other,
        "http://b.example/1": other.replace("Church Street, Holt", "Sea Road, Wells").replace("1.5 ", "8.75 "),
        "http://a.example/3": notice("Lot 7 withdrawn", "11-25", "It will not be in the auction."),
    }
    found = sorted((values(item)["Area"], item["stage"]) for item in fill(pages) if item["entity"] == "7")
    assert found == [(1.5, "cancelled"), (8.75, "offered"), (12.36, "offered")]


def test_a_page_that_is_no_notice_has_no_stage():
    book = "<h1>Cancelled</h1><p>Author: Ann Lee</p><p>Status: sold</p><p>A novel about an auction.</p>"
    (item,) = fill([book], ["Title", "Author", "Status"])
    assert (item["stage"], item["history"], values(item)["Status"]) == (None, [], "sold")


def test_a_typed_value_stands_and_the_other_on_the_page_is_told():
    correction = notice("Addendum", "05-20", "Lot 7: guide price changed from £120,000 to £99,500.")
    plain = lots(catalogue(), correction)
    with pytest.warns(UserWarning, match="'7' has Guide price 45000, which stands; '£99,500' is on http://a.example/1"):
        typed = lots(catalogue(), correction, known=[["Lot 7", None, None, 45000]])
    assert typed[0]["attributes"].pop("Guide price").items() >= {"value": 45_000, "url": None, "confidence": 1}.items()
    del plain[0]["attributes"]["Guide price"]
    assert [lot["attributes"] for lot in typed] == [lot["attributes"] for lot in plain]


def test_a_known_row_does_not_freeze_its_stage_but_a_correction_sets_it():
    known = [[7, MILL, 12.36, 120_000, None, None, "2026-05-04", None, "offered"], [8, *[None] * 7, "Postponed"]]
    with warnings.catch_warnings(action="error"):
        found = lots(catalogue(), notice("Lot 7 withdrawn", "05-20", "It is not in the auction."), known=known)
    assert [(lot["stage"], values(lot)["Status"]) for lot in found] == [
        ("cancelled", "cancelled"),
        ("suspended", "Postponed"),
    ]


def test_a_typed_row_that_fits_no_entity_or_several_is_named():
    other = catalogue().replace(MILL, "Sea Road, Wells").replace("12.36", "8.75").replace("120,", "70,")
    with pytest.warns(UserWarning, match="the known row") as told:
        found = fill({"http://a.example/": catalogue(), "http://b.example/": other}, known=[[7, None, 5], [9, None, 5]])
    assert [str(one.message)[14:32] for one in told] == ["'9' matches no pag", "'7' fits entities "]
    assert 5 not in [values(item)["Area"] for item in found]


def test_a_price_under_its_columns_own_name_outweighs_the_title():
    page = tender("生态恢复工程招标公告", "06-02", table(["项目编号", "HZ-2026-031"], ["中标金额", "845.2万元"]))
    (item,) = fill([page], TENDERS)
    assert (item["stage"], values(item)["中标金额"]) == ("awarded", 845.2)


PARCELS = ["宗地编号", "位置", "面积(平方米)", "用途", "容积率", "起始价(万元)", "状态"]


def parcels_offer(title="柏川市第二批土地拍卖出让公告", day="03-24", numbers=("G01", "G02", "G03", "G04"), document=12):
    rows = [[code, f"北门街{n}号", f"{16_000 + n * 700}平方米", "住宅用地", "1.0<容积率≤2.0", f"{4800 + n * 110}万元"] for n, code in enumerate(numbers)]  # fmt: skip
    body = table(["宗地编号", "位置", "面积", "用途", "容积率", "起始价"], *rows)
    return tender(title, day, f"<p>柏自然告字〔2026〕{document}号</p>{body}")


def parcels(*pages):
    return sorted(fill([parcels_offer(), *pages], PARCELS), key=lambda item: item["entity"])


def doubtful(item):
    return {name for name, found in item["attributes"].items() if found and found["confidence"] < 0.8}


@pytest.mark.parametrize(
    ("title", "body"),
    [
        ("恢复出让公告", "G01号地块中止事由已消除，即日起恢复挂牌，起始价调整为4500万元，其他条件不变。"),
        ("恢复出让公告", "G01号地块即日起恢复挂牌，起始价4500万元。"),
        ("更正公告", "由于规划变化，G01号地块起始价调整为4500万元。"),
        ("更正公告", "由我局挂牌的G01号地块起始价调整为4500万元。"),
        ("补充公告", "G01号地块起始价下调300万元，调整后为4500万元。"),
        ("补充公告", "G01号地块起始价下调300万元。"),
        ("更正公告", "G01号地块起始价：<s>4800万元</s>4500万元"),
        ("更正公告", table(["宗地编号", "项目", "误", "正"], ["G01", "起始价", "4800万元", "4500万元"])),
    ],
)
def test_a_parcels_new_price_is_read(title, body):
    first, second, *_ = parcels(tender(title, "04-20", body))
    assert (values(first)["起始价"], values(second)["起始价"]) == (4500, 4910)
    assert doubtful(first) == doubtful(parcels()[0])


@pytest.mark.parametrize(
    "body",
    [
        "The guide price of Lot 7 has been reduced by £20,500.",
        "The guide price of Lot 7 has been reduced by £20,500 to £99,500.",
        "Lot 7: with effect from Monday the guide price is reduced to £99,500.",
        "Lot 7, guide price: for £120,000 read £99,500.",
        "<h3>Lot 7</h3><p>Instead of: £120,000</p><p>Read: £99,500</p>",
        "<p>Lot 7</p>" + table(["Field", "Instead of", "Read"], ["Guide price", "£120,000", "£99,500"]),
        table(["Lot", "For", "Read"], [7, "£120,000", "£99,500"]),
        "Lot 7: guide price <del>£120,000</del> <ins>£99,500</ins>",
        "Lot 7: guide price £99,500 <span style='text-decoration: line-through'>£120,000</span>",
        table(["Lot", "Guide price"], [7, "<s>£120,000</s> £99,500"]),
    ],
)
def test_a_lots_new_price_is_read(body):
    first, other = lots(catalogue(), notice("Corrigendum", "05-20", body))
    assert (values(first)["Guide price"], values(other)["Guide price"]) == (99_500, 45_000)
    assert "Guide price" not in doubtful(first) | doubtful(other)


def test_a_price_struck_out_in_the_offer_itself_is_not_taken():
    first, _ = lots(catalogue(guide="<del>£120,000</del> £99,500"))
    assert values(first)["Guide price"] == 99_500


@pytest.mark.parametrize(
    ("title", "body", "columns"),
    [
        ("更正公告", "G01号地块起始价下浮10%。", {"起始价"}),
        ("更正公告", "G01号地块起始价有误，另行公告。", {"起始价"}),
        ("更正公告", "G01号地块所载4800万元系笔误，以4500万元为准。", {"起始价"}),
        ("更正公告", "G01号地块起始价每平方米增加200元。", {"起始价"}),
        ("更正公告", "G01号地块起始价按4500万元执行其余不变。", {"起始价"}),
        ("更正公告", "G01号地块用途按商业用地执行。", {"用途"}),
        ("更正公告", "G01号地块起始价不作调整。", set()),
        ("更正公告", "G01号地块用途为住宅用地，位置：北门街0号，报名地点改在二楼。", set()),
        ("更正公告", "G01号地块的用途有误，详见附件。", {"用途"}),
        ("中止出让公告", "G01号地块中止出让，起始价拟按4500万元执行。", {"起始价"}),
        ("更正公告", table(["宗地编号", "甲", "乙"], ["G01", "4800万元", "4500万元"]), {"起始价"}),
        ("更正公告", "G01号地块（面积16000平方米，合24亩，容积率大于1.0且不大于2.0，起始价4800万元）的报名地点改在二楼。", set()),
        ("补充公告", "G01号地块保证金由4800万元调整为2400万元，起始价不变。", set()),
        ("补充公告", "G01号地块起始价仍为4800万元，加价幅度调整为50万元。", set()),
        ("中止出让公告", "因规划调整，位于北门街0号的G01号地块（住宅用地，起始价4800万元）中止出让。", set()),
    ],
)  # fmt: skip
def test_a_parcels_value_is_doubtful_after_a_change_that_was_not_read(title, body, columns):
    before, after = parcels(), parcels(tender(title, "04-20", body))
    assert [doubtful(new) - doubtful(old) for old, new in zip(before, after, strict=True)] == [columns, *[set()] * 3]


@pytest.mark.parametrize(
    ("body", "is_doubtful"),
    [
        ("Lot 7: the £120,000 in the catalogue gives way to £99,500.", True),
        ("The guide price of Lot 7 is under review.", True),
        ("The guide price of Lot 7 has been halved.", True),
        ("Lot 7: the guide price of £120,000 was wrong.", True),
        ("<h3>Lot 7</h3><p>The guide price has not changed.</p><p>The deposit is £9,000.</p>", False),
        ("The guide price of Lot 7 is reduced by 10%.", True),
        ("<p>Lot 7</p>" + table(["Field", "First issue", "Second issue"], ["Figure", "£120,000", "£99,500"]), True),
        ("Lot 7 (guide price £120,000, or £9,700 an acre) may be viewed on 12 May 2026.", False),
        ("The guide price of Lot 7 remains £120,000. The deposit is £60,000.", False),
        (table(["Lot", "Guide price", "Viewing"], [7, "£120,000", "12 May 2026"], [8, "£45,000", "By appointment"]), False),
    ],
)  # fmt: skip
def test_a_lots_price_is_doubtful_after_a_change_that_was_not_read(body, is_doubtful):
    found = lots(catalogue(), notice("Addendum", "05-20", body))
    assert ["Guide price" in doubtful(lot) for lot in found] == [is_doubtful, False]


def test_a_later_notice_settles_a_doubtful_value():
    unread = notice("Addendum", "05-20", "The guide price of Lot 7 is under review.")
    first, _ = lots(catalogue(), unread, notice("Addendum", "05-25", "Lot 7: the guide price is now £99,500."))
    assert (values(first)["Guide price"], "Guide price" in doubtful(first)) == (99_500, False)


@pytest.mark.parametrize(
    ("body", "suspended"),
    [
        ("我局2026年3月24日发布的《柏川市第二批土地拍卖出让公告》所列地块全部中止出让。", "G01 G02 G03 G04"),
        ("柏自然告字[2026]12号公告所列地块全部中止出让。", "G01 G02 G03 G04"),
        ("除G02号地块外，《柏川市第二批土地拍卖出让公告》所列地块全部中止出让。", "G01 G03 G04"),
        ("《柏川市第二批土地拍卖出让公告》中的部分地块中止出让。", ""),
        ("《柏川市第二批土地拍卖出让公告》中的G77号地块中止出让。", ""),
        ("《柏川市第二批土地拍卖出让公告》中的G02号地块中止出让。", "G02"),
        ("G01至G03号地块中止出让。", "G01 G02 G03"),
        ("G02号地块至G04号地块中止出让。", "G02 G03 G04"),
    ],
)
@pytest.mark.parametrize("title", ["关于第二批拍卖出让公告中止的公告", "通告"])
def test_a_notice_may_cite_an_offer_or_a_run_of_its_parcels(title, body, suspended):
    other = parcels_offer("柏川市第三批土地拍卖出让公告", "03-25", ("G05", "G06"), document=13)
    found = parcels(other, tender(title, "04-20", body))
    assert [item["entity"] for item in found if item["stage"] != "offered"] == suspended.split()


def test_a_parcel_may_stay_suspended_in_a_resumption():
    found = parcels(tender("恢复出让公告", "05-15", "G01号地块即日起恢复出让。G02号地块继续中止。"))
    assert [item["stage"] for item in found[:2]] == ["offered", "suspended"]


@pytest.mark.parametrize(
    ("title", "body", "stages"),
    [
        ("Procurement discontinued", "The council has decided to abandon Lot 7. No contract will be awarded.", "cancelled offered"),
        ("Notice to bidders", "The seller has decided to withdraw Lot 8.", "offered cancelled"),
        ("Notice to bidders", "The seller has decided to postpone Lot 8.", "offered suspended"),
        ("Sale postponed", "All lots in “Land for sale by auction” are postponed.", "suspended suspended"),
        ("Sale postponed", "All lots in “Land for sale by auction” are postponed, except Lot 8.", "suspended offered"),
        ("Lots reinstated", "Lot 7 is reinstated. Lot 8 remains postponed.", "offered suspended"),
        ("Notice to bidders", "Lots 7-8 are withdrawn.", "cancelled cancelled"),
        ("Auction postponed", "We have postponed Lot 7 to 8 June 2026.", "suspended offered"),
    ],
)  # fmt: skip
def test_more_ways_to_call_a_lot_off(title, body, stages):
    assert [lot["stage"] for lot in lots(catalogue(), notice(title, "05-20", body))] == stages.split()


def test_the_fate_of_an_unknown_tender_is_not_its_neighbours():
    notice = tender("变更公告", "05-20", "HZ-2026-031项目暂停；HZ-2026-007项目因计划调整，现予以终止。")
    (item,) = fill([invitation(), notice], TENDERS)
    assert item["stage"] == "suspended"


@pytest.mark.parametrize(
    "body", ["Lot 7 will not now be offered and is postponed to June.", "Lot 7 has been held over until the summer."]
)
def test_a_lot_is_put_off(body):
    seven, eight = lots(catalogue(), notice("Addendum", "05-10", body))
    assert (seven["stage"], eight["stage"]) == ("suspended", "offered")


def test_a_tender_is_put_off_and_a_measure_put_right():
    put_off = tender("变更公告", "05-20", "HZ-2026-031项目因故延期招标。")
    put_right = tender("更正公告", "05-21", "HZ-2026-031项目预算金额860万元有误，以审定的845万元为准。")
    (item,) = fill([invitation(), put_off, put_right], TENDERS)
    assert (item["stage"], values(item)["预算金额"]) == ("suspended", 845)
