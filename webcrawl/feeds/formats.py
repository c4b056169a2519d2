"""The local feeds that we write ourselves, so as to know what is in them: JSON lines and CSV."""

import codecs
import csv
import json
import mmap
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from webcrawl.errors import WriteError, writing
from webcrawl.feeds.appending import AppendFile

LINE_FORMATS = ("jsonl", "jsonlines", "jl")
FORMATS = (*LINE_FORMATS, "csv")

_MAX_FIELD = 2**31 - 1  # the most that the csv module takes on every platform
_LINE_START = b'{"type": "'
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_NUMBER = re.compile(r"[+-]?\d[\d,.]*%?|-+")


def cell_text(value: object) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def as_text(value: str) -> str:
    """The cell in a form that a spreadsheet shows, and does not run."""
    return f"'{value}" if _FORMULA.match(value) and not _NUMBER.fullmatch(value) else value


class LineFeed:
    """JSON lines, in a file or, without a path, on standard output."""

    def __init__(self, path: Path | None, *, overwrite: bool = False) -> None:
        if path and not overwrite:
            mend_last_line(path)
        self.file = AppendFile(path, overwrite=overwrite)

    def write(self, lines: list[bytes]) -> None:
        self.file.write(b"".join(lines))

    def close(self) -> None:
        self.file.close()


def mend_last_line(path: Path) -> None:
    """Cut off a line of ours that a killed run left torn. Any other last line without an end is given one."""
    with writing(path):
        if not (path.is_file() and path.stat().st_size):
            return
        with path.open("r+b") as file:
            with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
                start = content.rfind(b"\n") + 1
                last = content[start:]
            if last and last[: len(_LINE_START)] == _LINE_START[: len(last)] and item_in(last) is None:
                file.truncate(start)
            elif last:
                file.seek(0, os.SEEK_END)
                file.write(b"\n")


def item_in(line: bytes) -> dict[str, Any] | None:
    try:
        item = json.loads(line)
    except ValueError:
        return None
    return item if isinstance(item, dict) else None


class CsvFeed:
    """A column for each field of any item. The file is written at the end, when all its columns are known."""

    def __init__(self, path: Path, *, overwrite: bool = False, encoding: str = "utf-8") -> None:
        self.path = path
        self._encoding = "utf-8-sig" if encoding == "utf-8" else encoding  # Excel needs the mark to read UTF-8
        AppendFile(path, overwrite=overwrite).close()
        self._rows = TemporaryFile("w+", encoding="utf-8")  # noqa: SIM115
        self._columns: dict[str, None] = {}
        csv.field_size_limit(_MAX_FIELD)
        try:
            with path.open(encoding=self._encoding, newline="") as file:
                if self._encoding != "utf-8-sig" and _is_marked_as_utf_8(path):
                    raise UnicodeError
                for row in csv.DictReader(file, restkey="more"):
                    self._add(row)
        except (UnicodeError, csv.Error) as error:
            raise WriteError(
                f"cannot add to {path}, which is not CSV in {encoding.upper()}; name a new file"
            ) from error

    def write(self, lines: list[bytes]) -> None:
        with writing(self.path):
            for line in lines:
                self._add(dict(_cells(json.loads(line))))

    def close(self) -> None:
        draft = self.path.with_name(f"{self.path.name}.part")
        with writing(self.path), self._rows:
            self._rows.seek(0)
            with draft.open("w", encoding=self._encoding, errors="xmlcharrefreplace", newline="") as file:
                writer = csv.DictWriter(file, self._columns)
                writer.writeheader()
                writer.writerows(map(json.loads, self._rows))
            draft.replace(self.path)

    def _add(self, row: dict[str, str]) -> None:
        self._columns.update(dict.fromkeys(row))
        self._rows.write(json.dumps(row) + "\n")


def _is_marked_as_utf_8(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(codecs.BOM_UTF8)) == codecs.BOM_UTF8


Feed = LineFeed | CsvFeed


@dataclass(frozen=True)
class FeedPlan:
    """A feed as the user named it in `uri`. It has a `path` if it is a local file, and is `plain` if we write it."""

    uri: str = "stdout:"
    path: Path | None = None
    format: str = "jsonl"
    overwrite: bool = False
    plain: bool = True
    encoding: str = "utf-8"

    def open(self) -> Feed:
        if self.path and self.format == "csv":
            return CsvFeed(self.path, overwrite=self.overwrite, encoding=self.encoding)
        return LineFeed(self.path, overwrite=self.overwrite)


def _cells(item: dict[str, Any]) -> Iterator[tuple[str, str]]:
    fields = {f"fields.{name}": value for name, value in item.pop("fields", {}).items()}
    for name, value in (item | fields).items():
        yield name, as_text(cell_text(value))
