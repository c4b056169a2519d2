"""Start URLs, as people type and save them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from webcrawl.dom.selectors import compile_selector
from webcrawl.errors import InputError
from webcrawl.inputs.spreadsheets import Line, read_sheets, read_text
from webcrawl.inputs.tls import Tls, read_tls
from webcrawl.text.normalize import fold
from webcrawl.urls import resolve
from webcrawl.words import pattern

_SCHEME = re.compile(r"https?[:：][/／]{2}", re.IGNORECASE)
_BARE_HOST = re.compile(r"(?:[a-z\d-]+\.)+[a-z]{2,}(?::\d+)?(?:[/?]\S*)?|\w{2,8}:/+\S+", re.IGNORECASE)
_SHEET_SUFFIXES = (".csv", ".tsv")
_HEADER_LINES = 10  # of a sheet, among which its header is looked for
_TEXT_HEADER_LINES = 5  # the same for a text file


def read_start_url(text: str) -> str:
    typed = text.strip().strip("<>\"'“”")
    if not typed[: len("https://")].isascii():  # typed with a Chinese keyboard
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
    render: str | None = None
    curl: str | None = None  # the file of its copied request, under which `urls_file` has it in place of a URL
    tls: Tls | None = None
    cells: tuple[tuple[str, str], ...] = field(default=(), compare=False)  # its other columns, each with its header


def read_urls_file(path: Path) -> dict[str, Choices]:
    """The URLs of a text file, one a line, or of each sheet's column of URLs, each with its row's other cells."""
    urls: dict[str, Choices] = {}
    for sheet in sheets_of_urls(path):
        lines = [line for line in _lines(path, sheet) if not line.cells[0].startswith("#")]
        _add_sites(urls, path, lines)
    return urls


def _add_sites(urls: dict[str, Choices], path: Path, lines: list[Line]) -> None:
    header, rows, column = _header_and_rows(path, lines)
    places = _choice_columns(header, column)
    others = {n: name for n, name in enumerate(header.cells) if name and n not in (column, *places.values())}
    for line in rows:
        try:
            if "curl" in places and (name := cell_at(line, places["curl"])):
                _add_request(urls, path.parent / name, line, column, _choices(line, places, path.parent, others))
            elif cell := _url_cell(line, column):
                _add_site(urls, cell, _choices(line, places, path.parent, others))
        except InputError as error:
            raise InputError(f"{path}, {line.where}: {error}") from None


def _header_and_rows(path: Path, lines: list[Line]) -> tuple[Line, list[Line], int]:
    """Also the column of URLs. A sheet with a column of copied requests need not have one."""
    if (place := _header_with_requests(lines)) is not None:
        header, rows = lines[place], lines[place + 1 :]
        with_urls = {place for line in rows for place, cell in enumerate(line.cells) if _SCHEME.match(cell)}
        return header, rows, min(_headed([header], "url") or with_urls, default=max(len(line.cells) for line in lines))
    column = url_column(path, lines)
    first = next(n for n, line in enumerate(lines) if looks_like_url(cell_at(line, column)))
    return lines[first - 1] if first else Line(0, []), lines[first:], column


def _header_with_requests(lines: list[Line]) -> int | None:
    return next((place for place, line in enumerate(lines[:_HEADER_LINES]) if _headed([line], "curl")), None)


def _add_request(urls: dict[str, Choices], file: Path, line: Line, column: int, choices: Choices) -> None:
    if cell_at(line, column):
        raise InputError("it has both a URL and a curl file; keep one")
    if urls.setdefault(str(file), replace(choices, curl=str(file))).name != choices.name:
        raise InputError(f"{file.name} stands twice; keep one row")


def sheets_of_urls(path: Path) -> list[list[Line]]:
    """The sheets that have URLs, with links spelled out; or else the first."""
    sheets = [_with_links(path, lines) for lines in read_sheets(path, links=True)]
    return [lines for lines in sheets if _columns_of_urls(lines) or _header_with_requests(lines) is not None] or sheets[
        :1
    ]


def _with_links(path: Path, lines: list[Line]) -> list[Line]:
    """A link takes the place of its text. Under the header of names the text is kept, and the link gets a column."""
    width = max(len(line.cells) for line in lines)
    of_urls, of_names = _headed(lines, "url"), _headed(lines, "name")
    spelled = []
    for line in lines:
        cells = line.cells + [""] * (width + 1 - len(line.cells)) if line.links else line.cells
        for place, link in _meant_links(path, line, of_urls):
            keeps_name = place in of_names and not looks_like_url(cells[place])
            cells[min(of_urls, default=width) if keeps_name else place] = link
        spelled.append(line._replace(cells=cells))
    return spelled


def _headed(lines: list[Line], name: str) -> set[int]:
    """The columns that have this header. A link that reads "link" is none."""
    top = (
        (place, cell)
        for line in lines[:_HEADER_LINES]
        for place, cell in enumerate(line.cells)
        if place not in line.links
    )
    return {place for place, cell in top if _is_header(name, cell)}


def _meant_links(path: Path, line: Line, url_places: set[int]) -> Iterator[tuple[int, str]]:
    """A URL that is written out comes before its cell's link, and before those of its row's other columns."""
    written = {place for place, cell in enumerate(line.cells) if _SCHEME.match(cell)}
    places = (line.links.keys() & url_places) or (set() if written else line.links.keys())
    for place in sorted(places - written):
        if (link := line.links[place]) is None:
            raise InputError(f"{path}, {line.where}: we cannot work out the formula's link; write the URL itself")
        if looks_like_url(link):
            yield place, link


def _choice_columns(header: Line, url_place: int) -> dict[str, int]:
    """The column of each field of Choices that the header names."""
    return {
        name: place
        for name in vars(Choices())
        if name != "cells"
        for place, cell in enumerate(header.cells)
        if place != url_place and _is_header(name, cell)
    }


def _is_header(name: str, cell: str) -> bool:
    return bool(pattern("sheets", name).fullmatch(fold(cell)))


def _url_cell(line: Line, column: int) -> str | None:
    """The cell that is meant as a URL, well written or not. A remark or a heading between the rows has none."""
    cell, urls = cell_at(line, column), list(filter(looks_like_url, line.cells))
    if urls:
        return cell or urls[0]
    return cell if re.search(r"\w\.\w|/", cell) else None


def _choices(line: Line, places: dict[str, int], folder: Path, others: dict[int, str]) -> Choices:
    given = {name: text for name, place in places.items() if (text := cell_at(line, place))}
    readers: dict[str, Callable[[str], Any]] = {
        "rows": read_selector,
        "next": read_selector,
        "tls": partial(read_tls, folder=folder),
    }
    cells = tuple((name, text) for place, name in others.items() if (text := cell_at(line, place)))
    return Choices(cells=cells, **{name: readers.get(name, str)(text) for name, text in given.items()})


def _add_site(urls: dict[str, Choices], cell: str, choices: Choices) -> None:
    earlier = urls.setdefault(read_start_url(cell), choices)
    if choices not in (earlier, Choices()):
        raise InputError(f"{cell} stands twice, with other cells beside it; keep one row")


def read_selector(text: str) -> str:
    if not re.fullmatch(r"(?:\$\.)?[\w@$-]+(?:[.:][\w@$-]+|\[(?:\w*|\*)\])*", text):  # a path into JSON, or a parameter
        compile_selector(text)
    return text


def url_column(path: Path, lines: list[Line]) -> int:
    likely = _columns_of_urls(lines)
    if not likely:
        raise InputError(f"{path} has no URL; write each whole, as in https://example.org/list")
    named = _headed(lines, "url").intersection(likely)
    column, *others = named or likely
    if others:
        raise InputError(f"{path} has several columns of URLs; head the one to crawl with 'url'")
    return column


def _columns_of_urls(lines: list[Line]) -> list[int]:
    """Those with over half as many URLs as the fullest."""
    counts = Counter(place for line in lines for place, cell in enumerate(line.cells) if looks_like_url(cell))
    return [place for place, count in counts.items() if count > max(counts.values()) / 2]


def cell_at(line: Line, column: int) -> str:
    return line.cells[column] if column < len(line.cells) else ""


def _lines(path: Path, sheet: list[Line]) -> list[Line]:
    """In a plain list of URLs, a comma or a semicolon is part of its URL."""
    if sheet[0].sheet or path.suffix.lower() in _SHEET_SUFFIXES or _has_url_header(sheet):
        return sheet
    plain = _words_by_line(path)
    if any(map(_has_url_inside_word, plain)):
        return sheet
    return [Line(line.number, [entry]) for line in plain for entry in _entries(line)]


def _has_url_header(lines: list[Line]) -> bool:
    wide = (line for line in lines[:_TEXT_HEADER_LINES] if len(line.cells) > 1)
    return any(_is_header("url", cell) for line in wide for cell in line.cells)


def _words_by_line(path: Path) -> list[Line]:
    """Without the comments that end lines."""
    lines = (Line(n, re.split(r"\s+#", text)[0].split()) for n, text in enumerate(read_text(path).splitlines(), 1))
    return [line for line in lines if line.cells]


def _has_url_inside_word(line: Line) -> bool:
    """As in name,https://example.org, where something other than a space separates the cells."""
    return any(map(_SCHEME.search, line.cells)) and not any(map(_SCHEME.match, line.cells))


def _entries(line: Line) -> list[str]:
    """Each URL of a line. A comment, or a line without any, stays whole."""
    urls = list(filter(_SCHEME.match, line.cells))
    return urls if urls and not line.cells[0].startswith("#") else [" ".join(line.cells)]


def looks_like_url(cell: str) -> bool:
    return bool(_SCHEME.match(cell.lstrip("<\"'“")) or _BARE_HOST.fullmatch(cell))
