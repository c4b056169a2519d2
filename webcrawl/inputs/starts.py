"""Start URLs, as people type and save them."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from webcrawl.dom.selectors import compile_selector
from webcrawl.errors import InputError
from webcrawl.inputs.spreadsheets import Line, read_sheet, read_text
from webcrawl.text.normalize import fold
from webcrawl.urls import resolve
from webcrawl.words import pattern

_SCHEME = re.compile(r"https?[:：][/／]{2}", re.IGNORECASE)
_BARE_HOST = re.compile(r"(?:[a-z\d-]+\.)+[a-z]{2,}(?::\d+)?(?:[/?]\S*)?|\w{2,8}:/+\S+", re.IGNORECASE)


def read_start_url(text: str) -> str:
    typed = text.strip().strip("<>\"'“”")
    if not typed[:8].isascii():  # typed with a Chinese keyboard
        typed = unicodedata.normalize("NFKC", typed)
    if not _SCHEME.match(typed):
        raise InputError(f"'{text}' does not begin with http:// or https://")
    if len(_SCHEME.findall(re.sub(r"=\S*", "", typed))) > 1 and re.search(r"[\s,;，；]https?:", typed):
        raise InputError(f"'{text}' is more than one URL; give several as urls, parted by spaces")
    try:
        url = resolve(typed, typed)
    except ValueError:
        url = None
    if url is None:
        raise InputError(f"'{text}' is not a valid URL")
    return url


@dataclass(frozen=True)
class Choices:
    """What the user has said of one site: a name for its items to carry, and selectors that overrule inference."""

    name: str | None = None
    rows: str | None = None
    next: str | None = None


def read_urls_file(path: Path) -> dict[str, Choices]:
    """The URLs of a text file, one a line, or of a spreadsheet's column of URLs, each with its row's other cells."""
    lines = [line for line in _lines(path) if not line.cells[0].startswith("#")]
    column = url_column(path, lines)
    first = next(n for n, line in enumerate(lines) if looks_like_url(cell_at(line, column)))
    header = [fold(cell) for line in lines[:first][-1:] for cell in line.cells]
    places = {
        name: n
        for name in vars(Choices())
        for n, cell in enumerate(header)
        if n != column and pattern("sheets", name).fullmatch(cell)
    }
    urls: dict[str, Choices] = {}
    for line in lines[first:]:
        cell = cell_at(line, column) or next(filter(looks_like_url, line.cells), "")
        if cell and (looks_like_url(cell) or any(map(looks_like_url, line.cells)) or re.search(r"\w\.\w|/", cell)):
            given = {name: text for name, place in places.items() if (text := cell_at(line, place))}
            try:
                choices = Choices(
                    **{name: text if name == "name" else read_selector(text) for name, text in given.items()}
                )
                if urls.setdefault(read_start_url(cell), choices) != choices and given:
                    raise InputError(f"{cell} stands twice, with other cells beside it; keep one row")
            except InputError as error:
                raise InputError(f"{path}, line {line.number}: {error}") from None
    return urls


def read_selector(text: str) -> str:
    if not re.fullmatch(r"(?:\$\.)?[\w@-]+(?:\.[\w@-]+|\[(?:\w*|\*)\])*", text):  # a path into JSON
        compile_selector(text)
    return text


def url_column(path: Path, lines: list[Line]) -> int:
    counts = Counter(place for line in lines for place, cell in enumerate(line.cells) if looks_like_url(cell))
    if not counts:
        raise InputError(f"{path} has no URL; write each whole, as in https://example.org/list, and not only as a link")
    likely = [place for place, count in counts.items() if 2 * count > max(counts.values())]
    named = [
        place
        for place in likely
        if any(pattern("sheets", "url").fullmatch(fold(cell_at(line, place))) for line in lines[:10])
    ]
    if len(named or likely) > 1:
        raise InputError(f"{path} has several columns of URLs; head the one to crawl with 'url'")
    return (named or likely)[0]


def cell_at(line: Line, column: int) -> str:
    return line.cells[column] if column < len(line.cells) else ""


def _lines(path: Path) -> list[Line]:
    """In a plain list of URLs, a comma or a semicolon is part of its URL."""
    lines = read_sheet(path)
    if path.suffix.lower() in (".xlsx", ".xlsm", ".csv", ".tsv"):
        return lines
    plain = [Line(n, re.split(r"\s+#", text)[0].split()) for n, text in enumerate(read_text(path).splitlines(), 1)]
    plain = [line for line in plain if line.cells]
    listed = [line for line in plain if _SCHEME.search(" ".join(line.cells))]
    headed = any(
        len(line.cells) > 1 and any(pattern("sheets", "url").fullmatch(fold(c)) for c in line.cells)
        for line in lines[:5]
    )
    if headed or not all(any(map(_SCHEME.match, line.cells)) for line in listed):
        return lines
    return [
        Line(line.number, [word])
        for line in plain
        for word in (
            filter(_SCHEME.match, line.cells) if line in listed and line.cells[0][0] != "#" else [" ".join(line.cells)]
        )
    ]


def looks_like_url(cell: str) -> bool:
    return bool(_SCHEME.match(cell.lstrip("<\"'“")) or _BARE_HOST.fullmatch(cell))
