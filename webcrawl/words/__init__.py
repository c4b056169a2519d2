"""The words of each language, kept as TOML files in this folder with a table for each language."""

import os
import re
import tomllib
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from webcrawl.errors import InputError

__all__ = ["languages", "pattern", "words"]


@cache
def languages(subject: str) -> dict[str, dict[str, Any]]:
    """The tables of `subject`.toml, by language, with those of the user's file of that name."""
    tables = tomllib.loads((files(__name__) / f"{subject}.toml").read_text(encoding="utf-8"))
    folder = os.environ.get("WEBCRAWL_WORDS")
    return (
        tables | {f"{name} (user)": table for name, table in _user_tables(Path(folder), subject).items()}
        if folder
        else tables
    )


def _user_tables(folder: Path, subject: str) -> dict[str, dict[str, Any]]:
    path = folder / f"{subject}.toml"
    if not folder.is_dir():
        raise InputError(f"WEBCRAWL_WORDS: there is no folder {folder}")
    try:
        tables = tomllib.loads(path.read_text(encoding="utf-8-sig")) if path.exists() else {}
        for name, table in tables.items():
            _check(name, table)
    except (OSError, ValueError, TypeError, re.error) as error:
        raise InputError(f"WEBCRAWL_WORDS: {path}: {error}") from None
    return tables


def _check(name: str, table: object) -> None:
    """Raise unless this is a table whose lists hold regular expressions."""
    if not isinstance(table, dict) or any(isinstance(entries, str) for entries in table.values()):
        raise ValueError(f"'{name}' must be a table of lists, as in [{name}] author = [\"word\"]")
    for entries in table.values():
        if isinstance(entries, list):
            for entry in entries:
                re.compile(entry)


@cache
def words(subject: str, key: str) -> tuple[str, ...]:
    """The list `key` of `subject`.toml, over all languages."""
    return tuple(dict.fromkeys(word for table in languages(subject).values() for word in table.get(key, ())))


@cache
def pattern(subject: str, key: str, form: str = "{}") -> re.Pattern[str]:
    """A list of regular expressions as one, set into `form`."""
    return re.compile(form.replace("{}", f"(?:{'|'.join(words(subject, key)) or '(?!)'})"))
