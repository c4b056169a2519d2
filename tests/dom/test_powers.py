"""What is raised stays apart from the number before it."""

import pytest

from webcrawl.text.normalize import fold
from webcrawl.text.quantities import read_quantity


@pytest.mark.parametrize(
    ("written", "plain"),
    [("1.5×10⁴平方米", "15000平方米"), ("2 x 10^3 kg", "2000 kg"), ("5×10⁻³", "0.005"), ("10⁴ m²", "10000 m2")],
)
def test_a_power_of_ten_is_read(written, plain):
    assert read_quantity(written)[:2] == read_quantity(plain)[:2]


@pytest.mark.parametrize("text", ["10⁴", "310①", "①5", "1½"])
def test_folding_joins_no_mark_to_a_number(text):
    assert fold(text) == text


def test_folding_still_flattens_units_and_wide_digits():
    assert fold("９０ M²") == "90 m2"
