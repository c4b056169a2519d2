"""A pager's guesses at the next request, which are tried in turn until one brings other rows."""

from collections.abc import Iterable
from enum import Enum, auto

from webcrawl.paging.pager import AFTER_REPEAT, MAY_FILTER, Pager
from webcrawl.tracking.places import Place


class Miss(Enum):
    REPEAT = auto()  # mostly rows of the page before
    EMPTY = auto()
    ERROR = auto()


class Guesses:
    def __init__(self, pager: Pager, places: Iterable[Place | None]) -> None:
        self._pager, self._left = pager, list(filter(None, places))
        self._may_be_end = False

    @property
    def is_open(self) -> bool:
        """Whether anything is to be done about a miss."""
        return bool(self._left or self._pager.stuck)

    @property
    def are_invented(self) -> bool:
        return self._pager.is_invented

    @property
    def stuck(self) -> str | None:
        return None if self._may_be_end else self._pager.stuck

    def after(self, miss: Miss, tried: Place) -> Place | None:
        """An empty reply shows that the request was understood, so it is the end unless more was promised."""
        is_understood = miss is Miss.EMPTY and not tried.fetch.memo.get(MAY_FILTER)
        self._may_be_end = is_understood and not self._pager.has_more
        while self._left and not self._may_be_end:
            place = self._left.pop(0)
            if miss is Miss.REPEAT or not place.fetch.memo.get(AFTER_REPEAT):
                return place
        return None
