"""The words of each language, kept as TOML files in this folder with a table for each language."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

__all__ = ["languages", "pattern", "words"]


@cache
def languages(subject: str) -> dict[str, dict[str, Any]]:
    """The tables of `subject`.toml, by language."""
    return tomllib.loads((files(__name__) / f"{subject}.toml").read_text(encoding="utf-8"))


@cache
def words(subject: str, key: str) -> tuple[str, ...]:
    """The list `key` of `subject`.toml, over all languages."""
    return tuple(dict.fromkeys(word for table in languages(subject).values() for word in table.get(key, ())))


@cache
def pattern(subject: str, key: str, form: str = "{}") -> re.Pattern[str]:
    """A list of regular expressions as one, set into `form`."""
    return re.compile(form.replace("{}", f"(?:{'|'.join(words(subject, key))})"))
