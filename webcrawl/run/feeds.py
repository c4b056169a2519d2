"""The local feeds that we write ourselves, so as to know what is in them: JSON lines and CSV."""

import csv
import json
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, BinaryIO

from webcrawl.errors import WriteError

LINE_FORMATS = ("jsonl", "jsonlines", "jl")
FORMATS = (*LINE_FORMATS, "csv")

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_NUMBER = re.compile(r"[+-]?\d[\d,.]*%?|-+")


def as_text(value: str) -> str:
    """The cell in a form that a spreadsheet shows, and does not run."""
    return f"'{value}" if _FORMULA.match(value) and not _NUMBER.fullmatch(value) else value


@contextmanager
def writing(what: object) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise WriteError(f"cannot write {what}: {error.strerror or error}") from error


def open_for_writing(path: Path, *, overwrite: bool = False) -> BinaryIO:
    """The file, unbuffered: what a failed write did not store is not tried again when the file is closed."""
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        return path.open("wb" if overwrite else "ab", buffering=0)


def write_whole(file: BinaryIO, data: bytes) -> None:
    rest = memoryview(data)
    while rest:
        rest = rest[os.write(file.fileno(), rest) :]


class LineFeed:
    """JSON lines, in a file or, without a path, on standard output."""

    def __init__(self, path: Path | None, *, overwrite: bool = False) -> None:
        self.path = path
        self._file = open_for_writing(path, overwrite=overwrite) if path else sys.stdout.buffer

    def write(self, lines: list[bytes]) -> None:
        with writing(self.path or "to standard output"):
            write_whole(self._file, b"".join(lines))

    def close(self) -> None:
        if self.path:
            with writing(self.path):
                self._file.close()


class CsvFeed:
    """A column for each field of any item. The file is written at the end, when all its columns are known."""

    def __init__(self, path: Path, *, overwrite: bool = False) -> None:
        self.path = path
        open_for_writing(path, overwrite=overwrite).close()
        self._rows = TemporaryFile("w+", encoding="utf-8")  # noqa: SIM115
        self._columns: dict[str, None] = {}
        csv.field_size_limit(2**31 - 1)
        try:
            with path.open(encoding="utf-8-sig", newline="") as file:
                for row in csv.DictReader(file, restkey="more"):
                    self._add(row)
        except (UnicodeDecodeError, csv.Error) as error:
            raise WriteError(f"cannot add to {path}, which is not CSV in UTF-8; name a new file") from error

    def write(self, lines: list[bytes]) -> None:
        with writing(self.path):
            for line in lines:
                self._add(dict(_cells(json.loads(line))))

    def close(self) -> None:
        draft = self.path.with_name(f"{self.path.name}.part")
        with writing(self.path), self._rows:
            self._rows.seek(0)
            with draft.open("w", encoding="utf-8-sig", newline="") as file:  # Excel needs the mark to read UTF-8
                writer = csv.DictWriter(file, self._columns)
                writer.writeheader()
                writer.writerows(map(json.loads, self._rows))
            draft.replace(self.path)

    def _add(self, row: dict[str, str]) -> None:
        self._columns.update(dict.fromkeys(row))
        self._rows.write(json.dumps(row) + "\n")


Feed = LineFeed | CsvFeed


@dataclass(frozen=True)
class FeedPlan:
    """A feed as the user named it in `uri`. It has a `path` if it is a local file, and is `plain` if we write it."""

    uri: str = "stdout:"
    path: Path | None = None
    format: str = "jsonl"
    overwrite: bool = False
    plain: bool = True

    def open(self) -> Feed:
        if self.path and self.format == "csv":
            return CsvFeed(self.path, overwrite=self.overwrite)
        return LineFeed(self.path, overwrite=self.overwrite)


def _cells(item: dict[str, Any]) -> Iterator[tuple[str, str]]:
    fields = {f"fields.{name}": value for name, value in item.pop("fields", {}).items()}
    for name, value in (item | fields).items():
        text = "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        yield name, as_text(text)
