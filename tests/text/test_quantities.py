import pytest

from webcrawl.text.quantities import find_quantities, read_quantity, read_unit, split_unit, units_like


@pytest.mark.parametrize(
    ("text", "unit", "number"),
    [
        ("42330平方米", "公顷", 4.233), ("约15亩", "ha", 1), ("1.2万㎡", "公顷", 1.2), ("49.32hm²", "公顷", 49.32),
        ("￥56.980000 万元（人民币）", "元", 569_800), ("３.５亿元", "万元", 35_000), ("3750万元/公顷", "元/平方米", 3750),
        ("5500元/建筑平方米", "元/㎡", 5500), ("$1.2 million", "$", 1_200_000), ("£3m", "gbp", 3e6), ("1,250 sq ft", "sqft", 1250),
        ("6 ft 5 in (1.96 m)", "in", 77), ("205 lbs.", "lb", 205), ("2h 35m", "min", 155), ("$9 per year", "$", 9), ("A$400,000", "aud", 400_000), ("2 acres", "m2", 8093.7128448),
    ],
)  # fmt: skip
def test_quantities_convert(text, unit, number):
    quantity = read_quantity(text)
    assert (quantity.unit.dimension, quantity.to(read_unit(unit))) == (read_unit(unit).dimension, pytest.approx(number))


@pytest.mark.parametrize("text", ["2019-81", "A12", "大于1并且小于2", "6-5", "1.2.3", ""])
def test_other_texts_are_none(text):
    assert read_quantity(text) is None


def test_the_unit_of_a_label():
    labels = ("面积(公顷)", "挂牌起始价（人民币、万元）", "Area [ha]", "面积/亩", "Price (MSRP)")
    assert list(map(split_unit, labels)) == [
        ("面积", "公顷"),
        ("挂牌起始价", "人民币、万元"),
        ("Area", "ha"),
        ("面积", "亩"),
        ("Price (MSRP)", None),
    ]


@pytest.mark.parametrize(
    ("text", "unit", "number"),
    [
        ("9800（元）", "万元", 0.98), ("128.5 (万元)", "元", 1_285_000), ("128万（元）", "万元", 128), ("128万（万元）", "万元", 128),
        ("（万元）12", "元", 120_000), ("$1.2 (million)", "$", 1.2e6), ("500 [m²]", "m2", 500), ("15亩（公顷）", "ha", 1),
        ("100万-200万元", "万元", 100), ("100-200万元", "万元", 100), ("100万元至200万元", "万元", 100), ("8000～1.2万元", "元", 8000),
        ("5000万—1亿元", "万元", 5000), ("€5-8 million", "eur", 5e6), ("$5m - $8m", "$", 5e6), ("£50-60k", "gbp", 50_000),
        ("$500,000 to 1 million", "$", 500_000), ("5万元（含）-10万元", "万元", 5),
        ("-200万元", "万元", -200), ("−5 €", "eur", -5),
        ("14 000,12 EUR", "eur", 14_000.12), ("1.127,54\xa0€", "eur", 1127.54), ("CHF 1’049.95", "chf", 1049.95),
        ("₹12,34,567.50", "inr", 1_234_567.5), ("1.234.567 €", "eur", 1_234_567), ("12,5 ha", "ha", 12.5), ("0,125 ha", "ha", 0.125),
        ("1.250,- €", "eur", 1250), ("1.250 €", "eur", 1250), ("€1,250", "eur", 1250), ("1,2 Mio. €", "eur", 1.2e6),
        ("玖拾万陆仟陆佰陆拾伍圆壹角捌分", "元", 906_665.18), ("人民币壹佰万元零伍分", "元", 1_000_000.05), ("3元5角", "元", 3.5),
        ("貳萬參仟圓整", "元", 23_000), ("一点五亿元", "元", 1.5e8), ("壹佰万元整（¥1,000,000.00）", "元", 1e6),
        ("5m EUR", "eur", 5e6), ("$2.5B", "$", 2.5e9), ("£2bn", "gbp", 2e9), ("1.5×10⁴平方米", "m2", 15_000),
    ],
)  # fmt: skip
def test_brackets_ranges_marks_and_words(text, unit, number):
    quantity = read_quantity(text)
    assert (quantity.unit.dimension, quantity.to(read_unit(unit))) == (read_unit(unit).dimension, number)


@pytest.mark.parametrize("text", ["500-1.2亿元", "2019-81-3万元", "1,2345万元"])
def test_a_range_whose_low_end_is_unclear_gives_no_number(text):
    assert find_quantities(text) == []


@pytest.mark.parametrize(
    ("text", "unit", "number"),
    [
        ("50 cents", "eur", 0.5), ("99¢", "$", 0.99), ("50 euro cents", "eur", 0.5), ("75 pence", "gbp", 0.75),
        ("12€50", "eur", 12.5), ("12 € 05", "eur", 12.05), ("12 euros 50 cents", "eur", 12.5), ("1万2", "万元", 1.2),
        ("3千5元", "元", 3500), ("1万2千5", "元", 12_500), ("1万2000", "元", 12_000), ("1亿2", "万元", 12_000),
        ("一万二元", "元", 12_000), ("一万零二元", "元", 10_002), ("二十五元", "元", 25),
    ],
)  # fmt: skip
def test_the_small_part_of_an_amount(text, unit, number):
    assert read_quantity(text).to(read_unit(unit)) == pytest.approx(number)


def test_two_prices_are_not_euros_and_cents():
    assert [one.number for one in find_quantities("12 € 50 €")] == [12, 50]


def test_a_bare_price_is_not_in_cents():
    assert units_like(read_unit("eur")) == [read_unit("eur")]
