"""Names that must differ."""

from collections.abc import Container
from itertools import count


def free_name(stem: str, taken: Container[str]) -> str:
    """`stem`, with a number after it if that is needed to make it new."""
    return next(name for n in count(1) if (name := stem if n == 1 else f"{stem} {n}") not in taken)
