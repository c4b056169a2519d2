"""A page as numbers: its terms, its lead, and each link with the terms around it."""

import struct
from dataclasses import dataclass
from functools import lru_cache
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from webcrawl.dom.content import is_boilerplate
from webcrawl.dom.visible import UNSHOWN
from webcrawl.page import Page
from webcrawl.parsing import Element
from webcrawl.text.tokens import MARK, pieces_of, token_of
from webcrawl.urls import without_tokens

Ints = NDArray[np.int32]
Floats = NDArray[np.float32]

TERMS = 2**18  # terms are hashed to numbers below this; 0 is none
AROUND = 6  # terms on each side of a link
ANCHOR = 4  # terms of its own text
WIDTH = 2 * AROUND + ANCHOR
MAX_LINKS = 3000

_LINKS = frozenset({"a", "area", "frame"})
_LEAD = 100
_MAX_TERMS = 500  # the most frequent of a page
_MAX_TEXT = 200_000  # characters
_MAX_DEPTH = 400
_BOUNDARY = -1
_LONG_WORD = 30  # characters; a longer one is a run of Chinese, and will not come again


class Vocabulary(dict[str, bytes]):
    """The numbers of each word's terms, packed. It forgets when it grows large, and loses nothing by that but time."""

    def __init__(self) -> None:
        super().__init__()
        self.names: dict[int, str] = {}
        self._number = lru_cache(maxsize=TERMS)(self._number_of)

    def __missing__(self, word: str) -> bytes:
        if len(self) > TERMS:
            self.clear()
        packed = b"".join(map(self._number, pieces_of(word)))
        if len(word) < _LONG_WORD:
            self[word] = packed
        return packed

    def numbers(self, text: str) -> Ints:
        return np.frombuffer(b"".join(map(self.__getitem__, text.split())), np.int32)

    def _number_of(self, piece: str) -> bytes:
        if piece == MARK:
            return struct.pack("i", _BOUNDARY)
        if not (token := token_of(piece)):
            return b""
        number = crc32(token.encode()) % (TERMS - 1) + 1
        self.names[number] = min(self.names.get(number, piece), piece, key=len)
        return struct.pack("i", number)


@dataclass(frozen=True)
class Reading:
    """`terms` are distinct and in rising order, beside their `counts`. `contexts` has a row for each of `links`."""

    terms: Ints
    counts: Ints
    lead: Ints
    links: list[str]
    contexts: Ints


def read(page: Page, vocabulary: Vocabulary) -> Reading:
    parts: list[str] = []
    hrefs: list[str] = []
    margin: list[Element] = []
    _gather(page.tree, parts, hrefs, margin, _MAX_DEPTH)
    title = (page.tree.findtext(".//title") or "").replace(MARK, "")
    numbers = vocabulary.numbers(f"{title} {' '.join(parts)[:_MAX_TEXT]}" if MARK not in page.text else title)
    is_boundary = numbers == _BOUNDARY
    terms = numbers[~is_boundary]
    places = np.flatnonzero(is_boundary)
    edges = (places - np.arange(len(places)))[: len(places) // 2 * 2].reshape(-1, 2)
    hrefs += (anchor.get("href", "") for node in margin for anchor in node.iter("a"))
    firsts: dict[str, int] = {}
    for place, href in enumerate(hrefs[:MAX_LINKS]):
        if href and href[0] != "#" and (url := page.link(href)):
            firsts.setdefault(without_tokens(url), place)
    contexts = np.zeros((len(hrefs), WIDTH), np.int32)
    contexts[: len(edges)] = _windows(terms, edges)
    distinct, counts = np.unique(terms, return_counts=True)
    kept = np.sort(np.argsort(-counts, kind="stable")[:_MAX_TERMS])
    return Reading(
        distinct[kept],
        counts[kept].astype(np.int32),
        terms[:_LEAD].copy(),
        list(firsts),
        contexts[list(firsts.values())],
    )


def _gather(parent: Element, parts: list[str], hrefs: list[str], margin: list[Element], room: int) -> None:
    """The text with a MARK before and after each link. Menus are set aside: only their links count."""
    for node in parent:
        tag = node.tag
        if tag in _LINKS:
            hrefs.append(_target(node))
            parts += (MARK, _words_of(node), MARK)
        elif tag in UNSHOWN:
            pass
        elif len(node) and _is_margin(node, room):
            margin.append(node)
        else:
            parts.append(node.text or "")
            if len(node):
                _gather(node, parts, hrefs, margin, room - 1)
        if tail := node.tail:
            parts.append(tail)


def _target(link: Element) -> str:
    return link.get("src" if link.tag == "frame" else "href", "")


def _words_of(link: Element) -> str:
    return "" if link.tag != "a" else " ".join(map(str, link.itertext())) if len(link) else link.text or ""


def _is_margin(node: Element, room: int) -> bool:
    return not room or is_boilerplate(node)


def _windows(terms: Ints, edges: NDArray[np.int64]) -> Ints:
    padded = np.pad(terms, AROUND)
    starts, ends = edges[:, :1] + AROUND, edges[:, 1:] + AROUND
    own = starts + np.arange(ANCHOR)
    return np.hstack(
        [padded[starts - AROUND + np.arange(AROUND)], padded[ends + np.arange(AROUND)], padded[own] * (own < ends)]
    )
