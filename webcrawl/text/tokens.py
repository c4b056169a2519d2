"""The one reader of tokens. Chinese needs no dictionary: each pair of neighbouring characters is a token."""

import re
from functools import cache
from operator import add

from webcrawl.words import words

_CHINESE = "\u3040-\u30ff\u3400-\u9fff"
_RUN = re.compile(f"[{_CHINESE}]{{2,}}")
MARK = "\x01"
_PIECE = re.compile(rf"[^\W\d_{_CHINESE}]{{2,30}}|{_RUN.pattern}|{MARK}")


def has_chinese(text: str) -> bool:
    return bool(_RUN.search(text))


@cache
def grammar_words(kind: str) -> frozenset[str]:
    """A list of words/grammar.toml."""
    return frozenset(" ".join(words("grammar", kind)).split())


def tokens_of(text: str) -> list[str]:
    """In order: the words in lower case, less stop words and a plural's s, and the pairs of Chinese characters."""
    return [token for word in pieces_of(text) if (token := token_of(word))]


def pieces_of(text: str) -> list[str]:
    """What `token_of` makes tokens of. MARK is a piece too."""
    found: list[str] = _PIECE.findall(text.lower())
    if text.isascii() or not _RUN.search(text):
        return found
    return [pair for piece in found for pair in (map(add, piece, piece[1:]) if _RUN.match(piece) else (piece,))]


def token_of(piece: str) -> str | None:
    return None if piece in grammar_words("stop") else piece[:-1] if piece[-1] == "s" and len(piece) > 3 else piece
