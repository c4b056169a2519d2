import random

import pytest

from webcrawl.errors import InputError
from webcrawl.filling import Known, read_rules
from webcrawl.filling.assigning import Pair, assign, solve
from webcrawl.filling.rules import Rule

COLUMNS = Known.of(["名称", "建筑面积(㎡)", "使用面积(公顷)", "日期", "用途"]).attributes


def test_the_shortcut_scores_as_the_whole_program_does():
    chance, solved = random.Random(1), 0
    for _ in range(150):
        worth = [float(chance.randrange(5)) for _ in range(8)]
        pairs = [
            Pair(s, a, worth[s], chance.uniform(-3, 3)) for s in range(8) for a in range(3) if chance.random() < 0.35
        ]
        rules = chance.sample([Rule(0, ">=", 1), Rule(2, "<", constant=3.0), Rule(1, "!=", 2)], chance.randrange(3))
        found = assign(pairs, rules)
        solved += found.solved
        assert sum(pair.score for pair in found.pairs) == pytest.approx(sum(pair.score for pair in solve(pairs, rules)))
    assert 10 < solved < 100


def test_a_rule_overrules_the_best_value_and_converts_units():
    pairs = [Pair("a", 1, 90.0, 5), Pair("b", 1, 120.0, 4), Pair("c", 2, 0.01, 6)]
    assert [pair.value for pair in assign(pairs, read_rules("建筑面积≥使用面积", COLUMNS)).pairs] == [120, 0.01]


def test_pages_that_agree_outweigh_one_that_does_not():
    assert {
        pair.value for pair in assign([Pair("a", 1, 7.0, 3), Pair("b", 1, 7.0, 3), Pair("c", 1, 9.0, 5)]).pairs
    } == {7}


def test_rules_may_be_chained_and_have_units():
    assert read_rules("０＜使用面积<=15亩；日期>2026/3/1", COLUMNS) == [
        Rule(2, ">", None, 0),
        Rule(2, "<=", None, 1),
        Rule(3, ">", None, "2026-03-01"),
    ]


@pytest.mark.parametrize(
    "rule", ["面积>3", "建筑面积", "建筑面积>3万元", "用途>3", "日期<建筑面积", "__import__('os')>1", "建筑面积>"]
)
def test_a_rule_that_cannot_be_read_is_named(rule):
    with pytest.raises(InputError) as error:
        read_rules(f"建筑面积>0; {rule}", COLUMNS)
    assert f"the rule '{rule}' cannot be read" in str(error.value)
