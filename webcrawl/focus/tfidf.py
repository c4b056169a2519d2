"""The weights of TF-IDF, for one term or, given NumPy's `log`, for an array of them."""

import math
from collections.abc import Callable
from typing import Any

Log = Callable[[Any], Any]


def sublinear_tf(count: Any, log: Log = math.log) -> Any:
    return 1 + log(count)


def idf(documents: int, having: Any, log: Log = math.log) -> Any:
    """0 for a term that every document has. One more document, with every term, keeps it finite."""
    return log((documents + 1) / (having + 1))


def positive_idf(documents: int, having: Any, log: Log = math.log) -> Any:
    """By which a term that every document has still counts."""
    return 1 + idf(documents, having, log)
