"""The paper's integer program, which gives each attribute of an entity one value at most.

A pair's score is log P(attribute) - log P(none), so leaving an attribute empty scores 0 and is always allowed. Then
pairs that score less can be dropped, and if each attribute's best value breaks no constraint, that is the optimum.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from itertools import product
from typing import NamedTuple

from webcrawl.filling.rules import Rule, Value


class Pair(NamedTuple):
    """The offer to give a snippet's value to an attribute."""

    snippet: Hashable
    attribute: int
    value: Value
    score: float


class Assignment(NamedTuple):
    pairs: list[Pair]
    solved: bool = False  # by the solver


def assign(pairs: Sequence[Pair], rules: Sequence[Rule] = ()) -> Assignment:
    own = [rule for rule in rules if rule.right is None]
    pairs = [p for p in pairs if p.score > 0 and all(r.allows(p.value) for r in own if r.left == p.attribute)]
    sums: defaultdict[tuple[int, Value], float] = defaultdict(float)
    for pair in pairs:
        sums[pair.attribute, pair.value] += pair.score
    best = dict(sorted(sums, key=sums.__getitem__))
    chosen = [pair for pair in pairs if best[pair.attribute] == pair.value]
    between = (r for r in rules if r.right is not None and r.left in best and r.right in best)
    if len({p.snippet for p in chosen}) == len(chosen) and all(
        r.allows(best[r.left], best[r.right or 0]) for r in between
    ):
        return Assignment(chosen)
    return Assignment(solve(pairs, rules), solved=True)


def solve(pairs: Sequence[Pair], rules: Sequence[Rule] = ()) -> list[Pair]:
    """The whole program. A rule forbids each two values that break it, so it binds only if both sides are filled."""
    import pulp

    program = pulp.LpProblem("filling", pulp.LpMaximize)
    x = [program.add_variable(f"x{n}", cat="Binary") for n in range(len(pairs))]
    by_snippet, by_value = defaultdict(list), defaultdict(list)
    for pair, variable in zip(pairs, x, strict=True):
        by_snippet[pair.snippet].append(variable)
        by_value[pair.attribute, pair.value].append(variable)
    program += pulp.lpSum(pair.score * variable for pair, variable in zip(pairs, x, strict=True))
    for variables in by_snippet.values():
        program += pulp.lpSum(variables) <= 1
    z: defaultdict[int, dict[Value, pulp.LpVariable]] = defaultdict(dict)
    for n, ((attribute, value), variables) in enumerate(by_value.items()):
        given = z[attribute][value] = program.add_variable(f"z{n}", cat="Binary")
        program += given <= pulp.lpSum(variables)
        program.extend(given >= variable for variable in variables)
    program.extend(pulp.lpSum(values.values()) <= 1 for values in z.values())
    for rule in rules:
        if rule.right is None:
            program.extend(given <= 0 for value, given in z[rule.left].items() if not rule.allows(value))
        else:
            both = product(z[rule.left].items(), z[rule.right].items())
            program.extend(one + other <= 1 for (a, one), (b, other) in both if not rule.allows(a, b))
    program.solve(pulp.HiGHS(msg=False, gapRel=0, gapAbs=0, threads=1))
    return [pair for pair, variable in zip(pairs, x, strict=True) if (variable.value() or 0) > 0.5]
