"""The score of a candidate, from its named features and a table of weights."""

from collections.abc import Mapping


def weighted_sum(weights: Mapping[str, float], features: Mapping[str, float]) -> float:
    """Added in the order of `features` and without `sum`, whose rounding differs between versions of Python."""
    total = 0.0
    for name, value in features.items():
        if value:
            total += weights[name] * value
    return total
