"""Reading a page, a JSON reply or a list's row as snippets."""

import re
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from itertools import islice
from typing import NamedTuple
from zlib import crc32

from webcrawl.dom.content import is_boilerplate
from webcrawl.dom.conventions import day_first_of, decimal_comma_of
from webcrawl.dom.json_values import MAX_DEPTH, Json, json_of, opened
from webcrawl.dom.markup import step
from webcrawl.dom.visible import BLOCKS, UNSHOWN, is_hidden, text_of
from webcrawl.filling.attributes import Notation
from webcrawl.filling.cutting import Cutter
from webcrawl.filling.limits import check_cells, check_snippets
from webcrawl.filling.mending import is_prose, mended, runs_on
from webcrawl.filling.records import records_of
from webcrawl.filling.snippets import Setting, Snippet
from webcrawl.filling.spans import MAX_VALUE, Span
from webcrawl.filling.speakers import Speakers, signature_date
from webcrawl.page import Page
from webcrawl.parsing import Element
from webcrawl.tables import Table, find_tables
from webcrawl.tables.headers import LEVELS
from webcrawl.text.dates import settle_day_first
from webcrawl.text.labels import ends_in_colon, labelled_parts
from webcrawl.text.normalize import squeeze
from webcrawl.text.quantities import read_quantity, read_unit, settle_decimal_comma, split_unit
from webcrawl.words import pattern, words

_UNREAD = UNSHOWN | {"select", "textarea", "button"}
_ROLE = re.compile(r"[(（]([^\W\d]{1,12})[)）]\W*$")  # a label after its value, as in Ann Lee (Author)
_HEADING_RANKS = {"h1": 2, "h2": 1, "h3": 1}
_MAX_DEPTH = 400
_MAX_LABEL = 32  # characters of a text that may be the label of the next
_MAX_HEADING = 40  # characters
_NO_HEADING = re.compile(r"[:：，。；]|\.$|^[\W\d]+$")
_MAX_CELL_BLOCKS = 3  # of a cell that holds a value, and no part of a page
_NOTED = re.compile(r"[^\s:：,，、;；()（）]+")
_MAX_RUNS = 12  # of one line, that are snippets by themselves
_MAX_RUNS_IN_PROSE = 3


class _Line(NamedTuple):
    """A line that has been read, and the place of its first snippet."""

    text: str = ""
    setting: Setting = Setting()
    label: str = ""
    firm: bool = False
    start: int = 0

    def is_continued_by(self, text: str, setting: Setting) -> bool:
        return self.setting.path == setting.path and not setting.box and runs_on(self.text, text)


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
        return _in_notation(reader.finish(), Notation(day_first_of(page), decimal_comma_of(page)))
    return _in_notation(reader.finish(), Notation(day_first_of(page)))  # JSON's numbers have points in every language


def _in_notation(snippets: list[Snippet], notation: Notation) -> list[Snippet]:
    for snippet in snippets:
        snippet.notation = notation
    return snippets


def snippets_in_row(fields: Mapping[str, str | None], cutter: Cutter) -> list[Snippet]:
    reader = _Reader(cutter)
    for name, text in fields.items():
        reader.add(text or "", Setting(_below(0, name)), name, firm=True)
    texts = list(filter(None, fields.values()))
    return _in_notation(reader.finish(), Notation(settle_day_first(texts), settle_decimal_comma(texts)))


class _Reader:
    def __init__(self, cutter: Cutter) -> None:
        self.snippets: list[Snippet] = []
        self.tables: dict[Element, Table] = {}
        self._cut, self._is_label = cutter.cut, cutter.is_label
        self._runs: list[tuple[str, Setting]] = []
        self._before = ""
        self._paths: Counter[int] = Counter()
        self._inline: set[int] = set()
        self._lines = self._boxes = self._rows = 0
        self._last = _Line()
        self._section = self._unit_note = ""
        self._is_in_grid = False  # in a small cell that has others beside it
        self._speakers = Speakers()

    def finish(self) -> list[Snippet]:
        """With the full names that only the whole page tells."""
        for snippet in self.snippets:
            if snippet.label and not snippet.text.isascii():
                snippet.text = self._speakers.in_full(snippet.text)
        return [snippet for snippet in self.snippets if snippet.text]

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
        if tag in ("td", "th", "table"):
            self._is_in_grid = _is_one_of_cells(node)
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
        if node.tag in ("tr", "table"):
            self._is_in_grid = False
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
        last, setting = self._last, runs[0][1]
        if last.is_continued_by(line, setting):
            del self.snippets[last.start :]
            self._last = last._replace(text=last.text + line)
            self.add(self._last.text, setting, last.label, firm=last.firm)
        else:
            self._add_line(_Line(line, setting, label, firm, len(self.snippets)), runs)
        if date := signature_date(line, "" if firm else last.text):
            self._append(Span(date, words("prose", "signed")[0], "signed"), setting)
        self._note_for_next(self._last.text, setting)

    def _add_line(self, line: _Line, runs: list[tuple[str, Setting]]) -> None:
        """A paragraph is read whole, since a word processor's runs part its words."""
        self._lines, self._last = self._lines + 1, line
        if len(line.text) <= _MAX_HEADING and not (line.setting.aside or line.setting.linked):
            self._note_heading(line)
        if len(runs) == 2 and self._is_bare_label(runs[0][0]) and not _is_unit_or_colon(runs[1][0]):
            self.add(*runs[0])
            self.add(*runs[1], runs[0][0], firm=True)
        elif len(runs) == 1 or (len(line.text) > _MAX_HEADING and is_prose(line.text)):
            self.add(line.text, line.setting, line.label, firm=line.firm)
        else:
            self._add_runs_and_line(runs, line.text, line.label, line.firm)

    def _is_bare_label(self, text: str) -> bool:
        """Its own element sets it off from its value, as a colon would."""
        return text.isascii() and not ends_in_colon(text) and self._is_label(text)

    def _note_heading(self, line: _Line) -> None:
        """A short line by itself heads what follows. So does a note of units, until the next table."""
        text, heading = line.text, line.setting.heading
        if pattern("labels", "unit_note").match(text.lower()):
            self._unit_note = text
        elif heading >= _HEADING_RANKS["h1"] or pattern("prose", "titles", "{}$").search(text):
            self._section = ""  # a title is about the whole page
        elif heading or not (self._is_in_grid or line.firm or _NO_HEADING.search(text)):
            self._section = text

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
        self._paths[setting.path] += 1
        if not text.isascii():
            text = self._speakers.note(mended(text))
        spans = self._cut(text, self._speakers.short_names)
        for span in spans:
            is_needless = _is_guess(span) if firm and label else _is_scrap(span)
            if not (is_needless or (span.part in ("typed", "role") and _is_of_other_page(spans, setting, label))):
                self._append(span, setting, label, firm, row, part)
        check_snippets(len(self.snippets))

    def _append(
        self, span: Span, setting: Setting, label: str = "", firm: bool = False, row: int = 0, part: str = ""
    ) -> None:
        """`label` and `firm` are those of the whole line, and hold for a span that has no label of its own."""
        is_typed = span.part == "typed"
        name, unit = _split_levels(span.label or ("" if is_typed else label))
        cut = span.part or ("" if span.label and part != "joined" else part)
        is_firm, ordinal = (firm or bool(span.label)) and not is_typed, self._paths[setting.path]
        snippet = Snippet(span.text, name, is_firm, cut, setting, ordinal, self._lines, row, unit)
        snippet.sentence, snippet.clause, snippet.scope = span.sentence, span.clause, span.scope
        snippet.section = self._section
        self.snippets.append(snippet)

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
        first, note = len(self.snippets), " ".join((self._unit_note, self._before, table.caption or "", *table.notes))
        self._section, self._unit_note = table.caption or self._section, ""
        popups = _popups_in(table)
        for record in records_of(table, self._is_label):
            self._rows += 1
            for label, cell in record:
                text = popups.get(squeeze(cell), cell)
                self.add(text, setting._replace(path=_below(setting.path, label)), label, firm=True, row=self._rows)
        if units := _units_in(note):
            for snippet in self.snippets[first:]:
                snippet.unit = snippet.unit or units


def _units_in(note: str) -> str:
    """Those that a note such as 单位：亩、万元 names, parted by |."""
    if not (match := pattern("labels", "unit_note").search(note.lower())):
        return ""
    noted = note[match.end() - 1 :]
    return "|".join(dict.fromkeys(word for word in (noted.strip(" )）"), *_NOTED.findall(noted)) if read_unit(word)))


@lru_cache(maxsize=4096)
def _split_levels(label: str) -> tuple[str, str | None]:
    """The label without its unit, which any level of a header may have. A mere "name" adds nothing below."""
    first, *lower = label.split(LEVELS)
    levels = [split_unit(first), *(("", level) if read_unit(level) else split_unit(level) for level in lower)]
    names, units = (list(filter(None, side)) for side in zip(*levels, strict=True))
    if names[1:] and pattern("prose", "name_labels").fullmatch(names[-1].lower()):
        names.pop()
    if not units and label.lower() in words("prose", "unit_labels"):
        return label, label
    return LEVELS.join(names), units[-1] if units else None


def _is_one_of_cells(cell: Element) -> bool:
    has_neighbour = cell.getnext() is not None or cell.getprevious() is not None
    return has_neighbour and cell.tag != "table" and len(cell) <= _MAX_CELL_BLOCKS


def _is_unit_or_colon(text: str) -> bool:
    return text[0] in ":：(（"


def _is_guess(span: Span) -> bool:
    """Its label comes from its kind alone, and yields to that of its line."""
    return span.part == "typed" and bool(span.label)


def _is_scrap(span: Span) -> bool:
    """A clause of a Chinese sentence that has no label. What the sentence mentions is offered by itself."""
    return bool(span.sentence) and not span.label and span.part.startswith("piece") and not span.text.isascii()


def _is_of_other_page(spans: list[Span], setting: Setting, label: str) -> bool:
    """As a link to the next notice is."""
    return setting.linked or any(map(pattern("prose", "elsewhere").fullmatch, (label, spans[0].label)))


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
    if len(text) > _MAX_LABEL or pattern("prose", "lead_ins", "{}[:：]$").search(text):
        return "", False
    return text.strip(" :："), ends_in_colon(text)


def _popups_in(table: Table) -> dict[str, str]:
    """The text of each cell that hides a block beside what it shows, and that text without the block.

    Such a block is no value under the cell's header. It is read by its own lines, as an aside.
    """
    blocks = filter(is_hidden, table.element.iter("div"))
    cells = {cell for block in blocks for cell in islice(block.iterancestors("td"), 1)}
    return {text_of(cell): shown for cell in cells if (shown := text_of(cell, is_hidden))}
