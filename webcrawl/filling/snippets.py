"""A page as snippets: every text that could be a value, with its label and its place in the template."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple
from zlib import crc32

from webcrawl.dom.content import is_boilerplate
from webcrawl.dom.conventions import day_first_of, decimal_comma_of
from webcrawl.dom.json_values import MAX_DEPTH, Json, json_of, opened
from webcrawl.dom.markup import step
from webcrawl.dom.visible import BLOCKS, UNSHOWN, is_hidden, text_of
from webcrawl.filling.attributes import UNTOLD, Notation
from webcrawl.filling.limits import check_cells, check_snippets
from webcrawl.filling.spans import MAX_VALUE, Cutter
from webcrawl.page import Page
from webcrawl.parsing import Element
from webcrawl.tables import Table, find_tables
from webcrawl.text.dates import settle_day_first
from webcrawl.text.labels import ends_in_colon, is_known_label, labelled_parts
from webcrawl.text.normalize import squeeze
from webcrawl.text.quantities import read_quantity, read_unit, settle_decimal_comma, split_unit
from webcrawl.words import pattern

_UNREAD = UNSHOWN | {"select", "textarea", "button"}
_ROLE = re.compile(r"[(（]([^\W\d]{1,12})[)）]\W*$")  # a label after its value, as in Ann Lee (Author)
_HEADING_RANKS = {"h1": 2, "h2": 1, "h3": 1}
_MAX_DEPTH = 400
_MAX_LABEL = 32  # characters of a text that may be the label of the next
_MAX_RUNS = 12  # of one line, that are snippets by themselves
_MAX_RUNS_IN_PROSE = 3


class Setting(NamedTuple):
    """What all the text of one element shares. `box` numbers its table, and `names` are the nearest classes and ids."""

    path: int = 0
    names: str = ""
    heading: int = 0  # 3 in the title, 2 in an h1, 1 in a lesser heading
    aside: bool = False
    linked: bool = False
    box: int = 0

    @property
    def is_menu_entry(self) -> bool:
        return self.aside and self.linked


@dataclass(slots=True)
class Snippet:
    """A label is `firm` if a colon, a header or a sentence ties it to the text, and not if it merely comes before.

    `row` numbers the row or the record of a table, a list or a JSON reply, from 1.
    """

    text: str
    label: str
    firm: bool
    part: str
    setting: Setting
    ordinal: int = 0  # among the page's lines with the same path
    line: int = 0
    row: int = 0
    unit: str | None = None
    notation: Notation = UNTOLD


def snippets_of(page: Page, cutter: Cutter) -> list[Snippet]:
    reader = _Reader(cutter)
    if (data := json_of(page)) is not None:
        reader.read_json(data, Setting(), 0, "", MAX_DEPTH)
    else:
        check_cells(page)
        reader.tables = {table.element: table for table in find_tables(page, lambda error: None)}
        reader.add(" ".join((page.tree.findtext(".//title") or "").split()), Setting(1, heading=3))
        reader.read(page.tree, Setting(), _MAX_DEPTH)
        reader.end_line()
        return _in_notation(reader.snippets, Notation(day_first_of(page), decimal_comma_of(page)))
    return _in_notation(reader.snippets, Notation(day_first_of(page)))  # JSON's numbers have points in every language


def _in_notation(snippets: list[Snippet], notation: Notation) -> list[Snippet]:
    for snippet in snippets:
        snippet.notation = notation
    return snippets


def snippets_in_row(fields: Mapping[str, str | None], cutter: Cutter) -> list[Snippet]:
    reader = _Reader(cutter)
    for name, text in fields.items():
        reader.add(text or "", Setting(_below(0, name)), name, firm=True)
    texts = list(filter(None, fields.values()))
    return _in_notation(reader.snippets, Notation(settle_day_first(texts), settle_decimal_comma(texts)))


class _Reader:
    def __init__(self, cutter: Cutter) -> None:
        self.snippets: list[Snippet] = []
        self.tables: dict[Element, Table] = {}
        self._cut = cutter.cut
        self._runs: list[tuple[str, Setting]] = []
        self._before = ""
        self._paths: Counter[int] = Counter()
        self._inline: set[int] = set()
        self._lines = self._boxes = self._rows = 0

    def read(self, parent: Element, outer: Setting, room: int) -> None:
        for node in parent if room else parent.iterdescendants():
            if node.tag not in _UNREAD and (setting := self._enter(node, outer)):
                if room and len(node):
                    self.read(node, setting, room - 1)
                self._leave(node)
            self._add_run(node.tail, outer)

    def _enter(self, node: Element, outer: Setting) -> Setting | None:
        """None for an empty element."""
        tag = str(node.tag)
        if tag in BLOCKS and self._runs:
            self.end_line()
        if tag == "tr" and _follows_cells(node):
            self._before = ""  # the last cell of a row says nothing of the next row
        if node.text or len(node):
            setting = self._setting(node, tag, outer)
            self._add_run(node.text, setting)
            return setting
        if tag in ("td", "dd") and ends_in_colon(self._before):
            self._before = ""
        return None

    def _leave(self, node: Element) -> None:
        if self._runs and node.tag in BLOCKS:
            self.end_line()
        if node.tag == "dt":
            self._before = f"{self._before.rstrip(':：')}:"

    def _add_run(self, text: str | None, setting: Setting) -> None:
        if text and (self._runs or text.strip()):
            self._runs.append((text, setting))

    def read_json(self, data: Json, setting: Setting, row: int, key: str, room: int) -> None:
        if isinstance(data, str):
            self._read_string(data, setting, row, key)
        elif isinstance(data, dict) and room:
            for name, value in data.items():
                self.read_json(opened(value), setting._replace(path=_below(setting.path, name)), row, name, room - 1)
        elif isinstance(data, list) and room:
            self._boxes += 1
            inner = setting._replace(box=self._boxes)
            for value in data:
                self._rows += 1
                self.read_json(value, inner, self._rows if isinstance(value, dict) else row, key, room - 1)

    def _read_string(self, text: str, setting: Setting, row: int, key: str) -> None:
        if "</" in text:
            self.read(Page(text).tree, setting, _MAX_DEPTH)
            self.end_line()
        else:
            self.add(text.strip(), setting, key, firm=True, row=row)

    def end_line(self) -> None:
        line = squeeze("".join(text for text, _ in self._runs))
        runs = [(text, setting) for raw, setting in self._runs if (text := squeeze(raw))]
        self._runs = []
        label, firm = _as_label(self._before)
        if not runs or (runs[0][1].is_menu_entry and not firm):
            return
        self._lines += 1
        if len(runs) == 1:
            self.add(line, runs[0][1], label, firm=firm)
        else:
            self._add_runs_and_line(runs, line, label, firm)
        self._note_for_next(line, runs[0][1])

    def _add_runs_and_line(self, runs: list[tuple[str, Setting]], line: str, label: str, firm: bool) -> None:
        start, first = len(self.snippets), runs[0][1]
        self._add_runs(_with_units(runs)[: _MAX_RUNS if len(line) <= MAX_VALUE else _MAX_RUNS_IN_PROSE], label, firm)
        whole, given = len(self.snippets), {(s.text, s.label) for s in self.snippets[start:]}
        self.add(line, first._replace(path=first.path + 1), label, firm=firm, part="joined")
        self.snippets[whole:] = [s for s in self.snippets[whole:] if (s.text, s.label) not in given]

    def _note_for_next(self, line: str, setting: Setting) -> None:
        """A line may be the label of the next."""
        self._before = line if any(map(str.isalnum, line)) else self._before + line
        if not ends_in_colon(line):
            if len(labelled_parts(line[:_MAX_LABEL])) > 1:
                self._inline.add(setting.path)
        elif setting.path in self._inline and not setting.box:
            self._before = ""  # its like have their values on their own line, so this one has none

    def add(
        self, text: str, setting: Setting, label: str = "", *, firm: bool = False, row: int = 0, part: str = ""
    ) -> None:
        ordinal = self._paths[setting.path] = self._paths[setting.path] + 1
        for value, own, how in self._cut(text):
            name, unit = split_unit(own or label)
            cut = how or ("" if own and part != "joined" else part)
            self.snippets.append(Snippet(value, name, firm or bool(own), cut, setting, ordinal, self._lines, row, unit))
        check_snippets(len(self.snippets))

    def _add_runs(self, runs: list[tuple[str, Setting]], label: str, firm: bool) -> None:
        part = ""
        for (text, setting), after in zip(runs, [*(text for text, _ in runs[1:]), ""], strict=True):
            firm |= text[0] in ":："
            role = None if firm else _ROLE.match(after)
            self.add(text, setting, role[1] if role else label, firm=firm, part=part)
            if ends_in_colon(text) and len(text) > 1:
                (label, firm), part = _as_label(text), ""
            elif any(map(str.isalnum, text)):
                label, firm, part = (label, firm, "later") if firm and label else (*_as_label(text), "")

    def _setting(self, node: Element, tag: str, outer: Setting) -> Setting:
        path, names, heading, aside, linked, box = outer
        own = tag
        if node.keys():
            own, names = step(tag, node.get("class")), _names_with(node, names)
        if tag in BLOCKS:
            aside = aside or is_boilerplate(node) or is_hidden(node)
            heading = _HEADING_RANKS.get(tag, heading)
        if tag == "table":
            box = self._boxes = self._boxes + 1
        setting = Setting(
            path if tag == "tbody" else _below(path, own), names, heading, aside, linked or tag == "a", box
        )
        if table := self.tables.get(node):
            self._add_table(table, setting)
        return setting

    def _add_table(self, table: Table, setting: Setting) -> None:
        """Its cells once more, under the labels that only its grid can tell."""
        first, note = len(self.snippets), f"{self._before} {table.caption or ''}"
        popups = _popups_in(table)
        for record in _records(table):
            self._rows += 1
            for label, cell in record:
                text = popups.get(squeeze(cell), cell)
                self.add(text, setting._replace(path=_below(setting.path, label)), label, firm=True, row=self._rows)
        if match := pattern("labels", "unit_note").search(note.lower()):
            units = [
                word
                for word in note[match.end() - 1 :].strip(" )）").replace("、", "，").split("，")
                if read_unit(word)
            ]
            for snippet in self.snippets[first:] if units else ():
                snippet.unit = snippet.unit or "|".join(units)


def _with_units(runs: list[tuple[str, Setting]]) -> list[tuple[str, Setting]]:
    """A number in an element of its own keeps the unit that follows it, as in <b>9800</b>（元）."""
    joined = runs[:1]
    for text, setting in runs[1:]:
        number, own = joined[-1]
        if number[-1].isdigit() and read_unit(text.strip("()（）[]【】")) and read_quantity(number + text):
            joined[-1] = (number + text, own)
        else:
            joined.append((text, setting))
    return joined


def _below(path: int, name: str) -> int:
    """Unlike a string's hash, it is the same in every run."""
    return hash((path, crc32(name.encode("utf-8", "replace"))))


def _follows_cells(row: Element) -> bool:
    above = row.getprevious()
    return above is not None and len(above) > 1


def _names_with(node: Element, outer: str) -> str:
    named = f"{node.get('class', '')} {node.get('id', '')} {node.get('itemprop', '')}".strip()
    return f"{named}|{outer.partition('|')[0]}" if named else outer


def _as_label(text: str) -> tuple[str, bool]:
    if len(text) > _MAX_LABEL:
        return "", False
    return text.strip(" :："), ends_in_colon(text)


def _popups_in(table: Table) -> dict[str, str]:
    """The text of each cell that hides a block beside what it shows, and that text without the block.

    Such a block is no value under the cell's header. It is read by its own lines, as an aside.
    """
    blocks = filter(is_hidden, table.element.iter("div"))
    cells = {cell for block in blocks for cell in islice(block.iterancestors("td"), 1)}
    return {text_of(cell): shown for cell in cells if (shown := text_of(cell, is_hidden))}


def _records(table: Table) -> Iterator[list[tuple[str, str]]]:
    """By rows; or by columns, where the labels stand down the side."""
    lines = [table.header, *table.rows] if table.header else table.rows
    if _has_labels_down(lines) and not _holds_pairs(table):
        return ([(line[0].rstrip(":："), line[n]) for line in lines] for n in range(1, len(lines[0])))
    return (list(record.items()) for record in table.records)


def _has_labels_down(lines: Sequence[Sequence[str]]) -> bool:
    down, across = (sum(map(is_known_label, texts)) / len(texts) for texts in ([line[0] for line in lines], lines[0]))
    return len(lines[0]) > 2 and len(lines) > 2 and down > max(0.5, across)


def _holds_pairs(table: Table) -> bool:
    """Label, value, label, value."""
    has_second_labels = any(is_known_label(row[2]) for row in table.rows if len(row) > 2)
    return bool(table.records) and not table.header and has_second_labels
