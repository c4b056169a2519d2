"""From scores to the probability that a value is right."""

from collections.abc import Iterable
from math import exp, log

from webcrawl.filling.model import MAX_LOGIT, fitted

_GUESS = 0.6  # the chance that a guess at a range's end, or at a bare number's unit, is right
_MOST = 0.999  # no page is beyond doubt
_DIGITS = 3


def confidence_of(own: Iterable[float], rivals: Iterable[float], *, is_guess: bool = False) -> float:
    """Of a value with the scores `own`, as against those of the other values and none. It serves for a name too."""
    logit = fitted()["confidence_slope"] * log_odds(own, rivals)
    chance = 1 / (1 + exp(min(-logit, MAX_LOGIT)))
    return round(min(chance, _MOST) * (_GUESS if is_guess else 1), _DIGITS)


def log_odds(own: Iterable[float], rivals: Iterable[float]) -> float:
    """As the local model has them, before calibration."""
    odds, against = (sum(exp(min(score, MAX_LOGIT)) for score in scores) for scores in (own, rivals))
    return log(odds / (1 + against)) if odds else -MAX_LOGIT
