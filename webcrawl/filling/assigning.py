"""The paper's integer program, which gives each attribute of an entity one value at most.

A pair's score is log P(attribute) - log P(none), so leaving an attribute empty scores 0 and is always allowed. Then
pairs that score less can be dropped, and if each attribute's best value breaks no constraint, that is the optimum.
"""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from itertools import combinations, product
from typing import TYPE_CHECKING, NamedTuple

from webcrawl.filling.rules import Rule, Value

if TYPE_CHECKING:
    import pulp

    _ValueVariables = defaultdict[int, dict[Value, pulp.LpVariable]]  # by attribute and value

_MAX_CLAIMS = 64  # for the solver, whose constraints grow with their square


class Pair(NamedTuple):
    """The offer to give a snippet's value to an attribute."""

    snippet: Hashable
    attribute: int
    value: Value
    score: float


class Assignment(NamedTuple):
    pairs: list[Pair]
    solved: bool = False  # by the solver


class Claim(NamedTuple):
    """An entity's claim on the value at a place of a line. `turn` orders the names of that line."""

    value: int
    entity: int
    turn: tuple[int, int]
    score: float


def match(claims: Sequence[Claim]) -> list[Claim]:
    """The best claims that can all hold. Where each value has one claimant, there is nothing to decide."""
    if len({claim.value for claim in claims}) == len(claims):
        return list(claims)
    return _in_turn(claims) if len(claims) > _MAX_CLAIMS else _solve_claims(claims)


def _solve_claims(claims: Sequence[Claim]) -> list[Claim]:
    import pulp

    program = pulp.LpProblem("matching", pulp.LpMaximize)
    taken = {claim: program.add_variable(f"x{n}", cat="Binary") for n, claim in enumerate(claims)}
    program += pulp.lpSum(claim.score * variable for claim, variable in taken.items())
    program.extend(taken[one] + taken[other] <= 1 for one, other in combinations(taken, 2) if _clash(one, other))
    program.solve(pulp.HiGHS(msg=False, gapRel=0, gapAbs=0, threads=1))
    return [claim for claim, variable in taken.items() if round(variable.value() or 0)]


def _clash(one: Claim, other: Claim) -> bool:
    """They are on one value, or by one mention of a name, or would cross."""
    return one.value == other.value or one.turn == other.turn or (one.value < other.value) != (one.turn < other.turn)


def _in_turn(claims: Sequence[Claim]) -> list[Claim]:
    """Each value goes to the first name that is still free, which is the optimum for two long lists."""
    chosen: list[Claim] = []
    for claim in sorted(claims, key=lambda claim: (claim.value, claim.turn)):
        if not (chosen and _clash(chosen[-1], claim)):
            chosen.append(claim)
    return chosen


def assign(pairs: Sequence[Pair], rules: Sequence[Rule] = ()) -> Assignment:
    pairs = [pair for pair in pairs if pair.score > 0 and _is_allowed(pair, rules)]
    best = _best_values(pairs)
    chosen = [pair for pair in pairs if best[pair.attribute] == pair.value]
    uses_each_snippet_once = len({pair.snippet for pair in chosen}) == len(chosen)
    if uses_each_snippet_once and _are_compatible(best, rules):
        return Assignment(chosen)
    return Assignment(solve(pairs, rules), solved=True)


def _is_allowed(pair: Pair, rules: Sequence[Rule]) -> bool:
    """By the rules that compare its attribute with a constant."""
    return all(rule.allows(pair.value) for rule in rules if rule.right is None and rule.left == pair.attribute)


def _best_values(pairs: Sequence[Pair]) -> dict[int, Value]:
    sums: defaultdict[tuple[int, Value], float] = defaultdict(float)
    for pair in pairs:
        sums[pair.attribute, pair.value] += pair.score
    return dict(sorted(sums, key=sums.__getitem__))


def _are_compatible(values: dict[int, Value], rules: Sequence[Rule]) -> bool:
    """By the rules that compare two attributes."""
    return all(
        rule.allows(values[rule.left], values[rule.right])
        for rule in rules
        if rule.right is not None and rule.left in values and rule.right in values
    )


def solve(pairs: Sequence[Pair], rules: Sequence[Rule] = ()) -> list[Pair]:
    """The whole program. A rule forbids each two values that break it, so it binds only if both sides are filled."""
    import pulp

    program = pulp.LpProblem("filling", pulp.LpMaximize)
    taken = [program.add_variable(f"x{n}", cat="Binary") for n in range(len(pairs))]
    by_snippet, by_value = defaultdict(list), defaultdict(list)
    for pair, variable in zip(pairs, taken, strict=True):
        by_snippet[pair.snippet].append(variable)
        by_value[pair.attribute, pair.value].append(variable)
    program += pulp.lpSum(pair.score * variable for pair, variable in zip(pairs, taken, strict=True))
    for variables in by_snippet.values():
        program += pulp.lpSum(variables) <= 1
    given = _add_value_variables(program, by_value)
    for rule in rules:
        for constraint in _constraints_of(rule, given):
            program += constraint
    program.solve(pulp.HiGHS(msg=False, gapRel=0, gapAbs=0, threads=1))
    return [pair for pair, variable in zip(pairs, taken, strict=True) if round(variable.value() or 0)]


def _add_value_variables(
    program: "pulp.LpProblem", by_value: "Mapping[tuple[int, Value], list[pulp.LpVariable]]"
) -> "_ValueVariables":
    """An attribute has a value if any pair that offers it is taken, and has one value at most."""
    import pulp

    given: _ValueVariables = defaultdict(dict)
    for n, ((attribute, value), variables) in enumerate(by_value.items()):
        has_value = given[attribute][value] = program.add_variable(f"z{n}", cat="Binary")
        program += has_value <= pulp.lpSum(variables)
        for variable in variables:
            program += has_value >= variable
    for values in given.values():
        program += pulp.lpSum(values.values()) <= 1
    return given


def _constraints_of(rule: Rule, given: "_ValueVariables") -> "list[pulp.LpConstraint]":
    if rule.right is None:
        return [variable <= 0 for value, variable in given[rule.left].items() if not rule.allows(value)]
    both = product(given[rule.left].items(), given[rule.right].items())
    return [one + other <= 1 for (left, one), (right, other) in both if not rule.allows(left, right)]
