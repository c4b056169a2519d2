import pytest

from webcrawl.text.quantities import read_quantity, read_unit, split_unit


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
