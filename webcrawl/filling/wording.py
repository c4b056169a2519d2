"""What one page or row says as a notice: its title's kind, its day, and its clauses with their kinds and changes.

Which entities a clause is about is settled later, when the names on other pages are known.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from itertools import groupby
from typing import Any, NamedTuple

from webcrawl.dom.content import is_boilerplate
from webcrawl.dom.grid import lay_out
from webcrawl.dom.json_values import json_of
from webcrawl.dom.lines import Line, lines_in
from webcrawl.dom.visible import BLOCKS, text_of
from webcrawl.errors import PageError
from webcrawl.filling.corrections import Change, changes_in, changes_in_table
from webcrawl.filling.dating import Day, closing_day, day_of_page, day_of_row
from webcrawl.filling.stages import Act, acts_in
from webcrawl.news.headline import headline_of
from webcrawl.page import Page
from webcrawl.parsing import Element
from webcrawl.text.normalize import byte_size, fold, has_digit, plain_forms
from webcrawl.words import pattern

_MAX_LINE = 2000  # characters that are read
_MAX_TITLE = 200
_MAX_CELL = 300  # characters of a cell; a table with a longer one lays out the page
_TERSE = 30  # bytes of a text that is a status and no sentence
_OPENING = 2  # lines that may be the title, where no heading is
_LINK_SHARE = 0.5
_HEADINGS = ("h2", "h3", "h4", "h5", "h6", "caption")
_CLAUSE = re.compile(
    r".+?(?:[。;]|,(?! ?\d{3}\b)|\.(?<!\b[Nn]o\.)(?= [A-Z])"
    r"|(?=其[余他它])|(?= (?:but|while|whereas|except|and [Ll]ot) )|$)"
)
_SENTENCE_END = re.compile(r"[。;]|\. ")
_STRUCK = ".//del | .//s | .//strike | .//*[contains(@style, 'line-through')]"
_NUMBER_LINES = 8  # the first of a page, among which its document number stands
_MAX_NUMBER_LINE = 60  # characters
_NO_TITLE = re.compile(r"[\w-]{20,}|https?://\S+", re.ASCII)


class Clause(NamedTuple):
    """`line` numbers its paragraph or its table. In a table it is a cell, and has a `row` from 1 and a `column`."""

    text: str
    line: int
    act: Act | None = None
    changes: Sequence[Change] = ()
    row: int = 0
    column: int = 0
    leads: bool = False  # it speaks of the lines after it
    is_terse: bool = False  # its line or cell is a status, and no sentence


class Wording(NamedTuple):
    """`acts` are those of the title. Without `is_of_trade`, nothing shows that the page is a notice.

    `number` is the document's own. `spared` are the clauses that say what the notice leaves as it is.
    """

    title: str = ""
    acts: Sequence[Act] = ()
    day: Day | None = None
    closed: Day | None = None
    clauses: Sequence[Clause] = ()
    is_of_trade: bool = False
    number: str = ""
    spared: Sequence[str] = ()

    @classmethod
    def from_json(cls, fields: list[Any]) -> "Wording":
        title, acts, day, closed, clauses, *others = fields
        read = [
            Clause(text, line, act and Act(act), [Change(*change) for change in changes], *rest)
            for text, line, act, changes, *rest in clauses
        ]
        return cls(title, list(map(Act, acts)), day and Day(*day), closed and Day(*closed), read, *others)


def wording_of_row(fields: Mapping[str, str | None]) -> Wording:
    """Its title is its longest cell. A short one may give the kind."""
    cells = {label: plain_forms(text) for label, text in fields.items() if text and not _NO_TITLE.fullmatch(text)}
    title = max(cells.values(), key=byte_size, default="")[:_MAX_TITLE]
    telling = [title, *(text for text in cells.values() if byte_size(text) <= _TERSE)]
    acts = _acts_of_titles(telling)
    day = day_of_row({label: text for label, text in fields.items() if text})
    return Wording(title, acts, day, is_of_trade=_is_of_trade([*cells, *cells.values()]))


def wording_of_page(page: Page, *, has_row: bool = False) -> Wording:
    """A page with no word of trade may still be a notice, by its row or by its site's other pages."""
    if isinstance(data := json_of(page), dict):
        return wording_of_row(dict(_strings_in(data)))
    lines = lines_in(_with_struck_marked(page.tree), is_boilerplate)
    texts = [plain_forms(line.text[:_MAX_LINE]) for line in lines]
    is_of_trade = _is_of_trade([page.tree.findtext(".//title") or "", *texts])
    title = _title(page, texts)
    acts = _acts_of_titles([title])
    if not (is_of_trade or has_row or acts):
        return Wording()
    day, clauses = day_of_page(page, [*_in_header(page), *texts]), list(_clauses(lines, title))
    if _is_plain_offer(acts, clauses):
        return Wording(title, acts, day, is_of_trade=is_of_trade, number=_number([title, *texts]))
    spared = list(filter(_is_spared, _CLAUSE.findall("。".join(texts))))
    return Wording(title, acts, day, closing_day(page, texts), clauses, is_of_trade, _number([title, *texts]), spared)


def _with_struck_marked(tree: Element) -> Element:
    """A copy in which struck-out text stands between ⟦ and ⟧, if there is any."""
    if not tree.xpath(_STRUCK):
        return tree
    tree = deepcopy(tree)
    for struck in tree.xpath(_STRUCK):
        if struck.tag not in BLOCKS and (text := text_of(struck)):
            struck[:], struck.text = [], f"⟦{text}⟧"
    return tree


def _number(texts: Sequence[str]) -> str:
    short = (fold(text) for text in texts[:_NUMBER_LINES] if len(text) <= _MAX_NUMBER_LINE)
    return next((found[0] for found in map(pattern("stages", "document_number").search, short) if found), "")


def _is_spared(clause: str) -> bool:
    return bool(pattern("stages", "unaffected").search(fold(clause)))


def _is_plain_offer(acts: Sequence[Act], clauses: Sequence[Clause]) -> bool:
    """Its clauses are only terms, and need not be kept."""
    has_status = any(clause.is_terse and clause.act not in (None, Act.OFFER) for clause in clauses)
    return Act.OFFER in acts[:1] and not has_status and not any(clause.changes for clause in clauses)


def _in_header(page: Page) -> list[str]:
    """The lines of the headline's own header, which has the byline though it looks like boilerplate."""
    headline = headline_of(page).element
    header = None if headline is None else next(filter(is_boilerplate, headline.iterancestors()), None)
    return [] if header is None else [plain_forms(line.text) for line in lines_in(header, lambda node: False)]


def _strings_in(data: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """Those of a reply, and of the objects right under it."""
    for fields in (data, *(value for value in data.values() if isinstance(value, dict))):
        yield from ((key, value) for key, value in fields.items() if isinstance(value, str))


def _is_of_trade(texts: Sequence[str]) -> bool:
    return bool(pattern("stages", "trade").search("\n".join(texts).lower()))


def _acts_of_titles(titles: Sequence[str]) -> list[Act]:
    found = {act for title in titles for act in acts_in(title, is_title=True)}
    return [act for act in Act if act in found]


def _title(page: Page, lines: Sequence[str]) -> str:
    """Its headline; or an opening line that tells the kind, where the headline is the site's name or there is none."""
    headline = plain_forms(headline_of(page).text or "")
    opening = (line for line in lines[:_OPENING] if len(line) <= _MAX_TITLE and not re.search(r"[。,:]|\.$", line))
    return next((text for text in (headline, *opening) if acts_in(text, is_title=True)), headline)


def _clauses(lines: Sequence[Line], title: str) -> Iterator[Clause]:
    grids: dict[Element | None, list[list[str]]] = {None: []}
    number = 0
    for table, own in groupby(lines, lambda line: next(line.block.iterancestors("table"), None)):
        is_new = table not in grids
        if table is not None and is_new:
            grids[table] = _grid(table)
        if not grids[table]:
            for text, block in _paragraphs(list(own), title):
                number += 1
                yield from _in_paragraph(text, number, is_heading=block.tag in _HEADINGS)
        elif is_new:
            number += 1
            yield from _in_table(grids[table], number)


def _paragraphs(lines: Sequence[Line], title: str) -> list[tuple[str, Element]]:
    """Without the title, and links to other notices."""
    shown = (line for line in lines if line.linked <= _LINK_SHARE * len(line.text) or line.block.tag in _HEADINGS)
    paragraphs: list[tuple[str, Element]] = []
    for line in shown:
        text, block = plain_forms(line.text[:_MAX_LINE]), line.block
        while paragraphs and _goes_on(paragraphs[-1][0], text):
            before, block = paragraphs.pop()
            text = f"{before} {text}"
        paragraphs += [(text, block)] * (text != title)
    return paragraphs


def _goes_on(before: str, text: str) -> bool:
    """Whether two lines state one change: "Now reads:" and its value, or the old value and the new."""
    if before.endswith(":"):
        return bool(changes_in(f"{before} 0"))
    if not (":" in before and pattern("stages", "old_header").match(fold(before))) or changes_in(before):
        return False
    return bool(pattern("stages", "new_header").match(fold(text)) and changes_in(f"{before} {text}"))


def _in_paragraph(text: str, number: int, *, is_heading: bool) -> Iterator[Clause]:
    changes = changes_in(text)
    for match in _CLAUSE.finditer(text):
        words = match[0].strip()
        own = [change for stretch, change in changes if match.start() <= stretch.start < match.end()]
        if own or not _is_spared(words):
            leads = is_heading or words.endswith(":") or bool(pattern("stages", "lead_in").search(fold(words)))
            act = None if _is_conditional(text, match.start()) else _act_of(words)
            yield Clause(words, number, act, own, leads=leads, is_terse=byte_size(text) <= _TERSE)


def _is_conditional(text: str, at: int) -> bool:
    """Whether the sentence around this place is."""
    sentence = _SENTENCE_END.split(text[:at])[-1] + _SENTENCE_END.split(text[at:])[0]
    return bool(pattern("stages", "condition").search(fold(sentence)))


def _in_table(grid: list[list[str]], number: int) -> Iterator[Clause]:
    changes = changes_in_table(grid)
    for row, cells in enumerate(grid):
        for column, text in enumerate(cells):
            own = [changes[row, column]] if (row, column) in changes else _in_cell(grid, row, column)
            is_header = not row and len(grid) > 1 and not has_digit("".join(cells))
            if text:
                act = None if is_header or _is_conditional(text, 0) else _act_of(text)
                yield Clause(text, number, act, own, row + 1, column, is_terse=byte_size(text) <= _TERSE)


def _in_cell(grid: list[list[str]], row: int, column: int) -> list[Change]:
    text = grid[row][column]
    if text.replace(".", "").isdigit():
        return []
    return [change for _, change in changes_in(text, f"{grid[row][column - 1] if column else ''} {grid[0][column]}")]


def _act_of(text: str) -> Act | None:
    aside = pattern("stages", "aside").search(text := fold(text))
    return next(iter(acts_in(text[: aside.start()] if aside else text)), None)


def _grid(table: Element) -> list[list[str]]:
    """The texts of its cells, in full rows; none if it lays out the page."""
    if table.find(".//table") is not None:
        return []
    with suppress(PageError):
        rows = [["" if c is None else plain_forms(text_of(c)) for c in row] for row in lay_out(table.iter("tr"))]
        width = max(map(len, rows), default=0)
        if width > 1 and all(len(text) <= _MAX_CELL for row in rows for text in row):
            return [row + [""] * (width - len(row)) for row in rows]
    return []
