"""The one reader of tokens. Chinese needs no dictionary: each pair of neighbouring characters is a token."""

import re
from functools import cache

from webcrawl.words import words

__all__ = ["has_chinese", "little_words", "tokens_of"]

_CHINESE = "\u3040-\u30ff\u3400-\u9fff"
_RUN = re.compile(f"[{_CHINESE}]{{2,}}")
_WORD = re.compile(rf"[^\W\d_{_CHINESE}]{{2,30}}")


def has_chinese(text: str) -> bool:
    return bool(_RUN.search(text))


@cache
def little_words(kind: str) -> frozenset[str]:
    """A list of words/grammar.toml."""
    return frozenset(" ".join(words("grammar", kind)).split())


def tokens_of(text: str) -> list[str]:
    """The words in lower case and without a plural's s, less the little ones; then the pairs of Chinese characters."""
    stop = little_words("stop")
    found = [
        word[:-1] if word[-1] == "s" and len(word) > 3 else word
        for word in _WORD.findall(text.lower())
        if word not in stop
    ]
    if not text.isascii():
        found += [run[n : n + 2] for run in _RUN.findall(text) for n in range(len(run) - 1)]
    return found
