"""The paper's bipartite graph: names on one side, and the lists that hold them on the other."""

from array import array
from collections.abc import Iterable
from difflib import get_close_matches
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from webcrawl.expansion.lists import NameList
from webcrawl.expansion.names import key_of

Array = NDArray[Any]

_MIN_SIMILARITY = 0.5  # of a name that is suggested for another
_SPARSE = 20  # sorting is quicker than counting if less than one column in so many is reached


class ListGraph:
    """Names and lists are numbered as they come. Lists of the same names count once, so a menu has one vote."""

    def __init__(self, lists: Iterable[NameList]) -> None:
        self.numbers: dict[str, int] = {}
        self.names: list[str] = []
        self.urls: list[str] = []
        self._entries, self._ends, self._linked = array("i"), array("i", [0]), array("i")
        self._headers, self._header_numbers = array("i"), {"": 0}
        self._spellings: dict[str, int] = {}
        self._seen: dict[int, int] = {}
        pools: dict[str, tuple[NameList, set[int]]] = {}
        for one in lists:
            numbers = list(map(self._number, one.names))
            self._linked.extend(compress(numbers, one.linked))
            if one.pool:
                pools.setdefault(one.pool, (one, set()))[1].update(numbers)
            else:
                self._add(one, set(numbers))
        for one, pooled in pools.values():
            self._add(one, pooled)
        ones = np.ones(len(self._entries), np.float32)
        self.by_list = csr_array((ones, self._entries, self._ends), shape=(len(self.urls), len(self.names)))
        self.by_name = self.by_list.T.tocsr()
        self.sizes: Array = np.diff(self.by_list.indptr)
        self.degrees: Array = np.diff(self.by_name.indptr)
        self.headers: Array = np.array(self._headers, np.int32)  # the same number for the same header; 0 for none
        self.is_linked: Array = np.bincount(np.array(self._linked, np.int32), minlength=len(self.names)) > 0
        del self._spellings, self._seen, self._linked

    def find(self, name: str) -> int | None:
        number = self.numbers.get(key_of(name))
        return number if number is not None and self.degrees[number] else None

    def nearest(self, name: str) -> list[str]:
        key = key_of(name)
        ends = 2 if key.isascii() else 1
        alike = [
            other for other in self.numbers if other[:ends] == key[:ends] or other[-2:] == key[-2:] or key in other
        ]
        return [
            self.names[self.numbers[other]]
            for other in get_close_matches(key, alike, cutoff=_MIN_SIMILARITY)
            if other != key
        ]

    def lists_of(self, name: int) -> Array:
        return np.asarray(self.by_name.indices[self.by_name.indptr[name] : self.by_name.indptr[name + 1]])

    def up(self, names: Array, values: Array) -> tuple[Array, Array]:
        """The lists that hold any of these names, each with the sum of its names' values."""
        return _spread(self.by_name, names, values)

    def down(self, lists: Array, values: Array) -> tuple[Array, Array]:
        """The same from lists to names."""
        return _spread(self.by_list, lists, values)

    def _number(self, name: str) -> int:
        if (number := self._spellings.get(name)) is not None:
            return number
        number = self._spellings[name] = self.numbers.setdefault(key_of(name), len(self.names))
        if number == len(self.names):
            self.names.append(name)
        elif self.names[number].isupper():  # capitals are a page's style, and seldom the name's
            self.names[number] = name
        return number

    def _add(self, one: NameList, numbers: set[int]) -> None:
        entries = sorted(numbers)
        if len(entries) < 2:
            return
        header = self._header_numbers.setdefault(key_of(one.header), len(self._header_numbers))
        place = self._seen.setdefault(hash(tuple(entries)), len(self.urls))
        if place < len(self.urls):
            self._headers[place] = self._headers[place] or header
        else:
            self._entries.extend(entries)
            self._ends.append(len(self._entries))
            self._headers.append(header)
            self.urls.append(one.url)


def _spread(matrix: Any, rows: Array, values: Array) -> tuple[Array, Array]:
    """It reads only these rows, so a query costs what its neighbourhood holds."""
    starts = matrix.indptr[rows]
    counts = matrix.indptr[rows + 1] - starts
    places = np.repeat(starts - np.cumsum(counts) + counts, counts) + np.arange(counts.sum())
    columns, weights = matrix.indices[places], np.repeat(values, counts)
    if len(columns) < matrix.shape[1] / _SPARSE:
        reached, inverse = np.unique(columns, return_inverse=True)
        return reached, np.bincount(inverse, weights, len(reached))
    sums = np.bincount(columns, weights)
    reached = np.flatnonzero(sums > 0)
    return reached, sums[reached]


def values_at(keys: Array, values: Array, wanted: Array) -> Array:
    """Of a sparse vector with rising `keys`; 0 where it has none."""
    places = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
    return np.where(keys[places] == wanted, values[places], 0.0)
