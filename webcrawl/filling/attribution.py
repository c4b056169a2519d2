"""Which entities each clause of a notice is about, by the names that other pages have given."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from webcrawl.filling.corrections import Change
from webcrawl.filling.identity import Name, Names, is_code, is_part, name_of, shape_of
from webcrawl.filling.notices import Notice, Part
from webcrawl.filling.stages import AMENDMENTS
from webcrawl.filling.wording import Clause
from webcrawl.text.normalize import has_digit
from webcrawl.text.quantities import find_quantities
from webcrawl.words import pattern

_About = Iterator[tuple[Clause, list[Name], list[Name]]]  # each clause, the names in it, and those that it is about
_Told = list[tuple[Clause, list[Name], list[Name]]]


class Said:
    """The clauses that tell a kind or a change, by the entity that they are about; under None, if about none."""

    def __init__(self, notice: Notice, names: Names) -> None:
        self.clauses: defaultdict[Name | None, list[tuple[Part, Clause]]] = defaultdict(list)
        self.in_title = [name for part in notice.titled for name in names.in_text(part.wording.title)]
        self.in_text: dict[Name, None] = {}
        self._rows: defaultdict[Name | None, dict[object, str]] = defaultdict(dict)
        self._keeps_passages = notice.act in (*AMENDMENTS, None)
        for part in notice.parts:
            self._read(part, names)

    def about(self, name: Name | None) -> list[Clause]:
        return [clause for _, clause in self.clauses.get(name, ())]

    def changes_of(self, names: Iterable[Name | None]) -> list[tuple[Part, Change]]:
        own = (pair for name in names for pair in self.clauses.get(name, ()))
        return [(part, change) for part, clause in own for change in clause.changes]

    def passages_of(self, names: Iterable[Name | None]) -> list[str]:
        """Their part of each paragraph, and of each row of a table."""
        return [text for name in names for text in self._rows.get(name, {}).values()]

    def has_figures(self, name: Name) -> bool:
        """Whether an amount, or a word of change, is said of it."""
        passages = " ".join(self.passages_of([name]))
        return any(one.unit for one in find_quantities(passages)) or bool(pattern("stages", "altered").search(passages))

    def _keep(self, part: Part, about: _Told) -> None:
        """A cell is given with its header, and with the first of its row."""
        cells = {(clause.line, clause.row, clause.column): clause.text for clause, _, _ in about if clause.row}
        for clause, _, subjects in (told for told in about if not _only_heads(told[0], cells)):
            header, side = cells.get((clause.line, 1, clause.column), ""), cells.get((clause.line, clause.row, 0), "")
            text = clause.text if has_digit(header) else f"{header} {clause.text}"
            names: Sequence[Name | None] = subjects
            for name in names or [None]:
                key, rows = (part, clause.line, clause.row), self._rows[name]
                rows[key] = f"{rows.get(key, side if clause.column else '')} {text}"

    def _read(self, part: Part, names: Names) -> None:
        lead: Clause | None = None
        about = list(_about(part.wording.clauses, names))
        if self._keeps_passages:
            self._keep(part, about)
        for clause, named, subjects in about:
            self.in_text |= dict.fromkeys(named)
            if is_lead := _is_lead(clause, named):
                lead = clause._replace(changes=())
            elif lead and named:
                self._add(named, part, lead)
            if clause.act or clause.changes:
                self._add([] if is_lead else subjects, part, clause)

    def _add(self, names: Sequence[Name], part: Part, clause: Clause) -> None:
        for turn, name in enumerate(names or [None]):
            own = clause._replace(changes=[_share(change, turn, len(names)) for change in clause.changes])
            self.clauses[name].append((part, own))


def _only_heads(clause: Clause, cells: dict[tuple[int, int, int], str]) -> bool:
    """As a table's header or a lead-in does, which says nothing by itself."""
    is_header = clause.row == 1 and (clause.line, 2, 0) in cells
    return (is_header or clause.leads) and not has_digit(clause.text)


def _is_lead(clause: Clause, named: list[Name]) -> bool:
    """As "The following lots are withdrawn:", or the heading "Unsold"."""
    return clause.leads and clause.act is not None and not named and not clause.changes


def _about(clauses: Sequence[Clause], names: Names) -> _About:
    """The last entity goes on into a table, a status or a change, but not into a paragraph of terms."""
    subjects: list[Name] = []
    for _, of_line in groupby(clauses, lambda clause: clause.line):
        line = list(of_line)
        found = list((_in_cells if line[0].row else _in_prose)(line, subjects if _goes_on(line) else [], names))
        yield from found
        if any(named for _, named, _ in found) or line[0].act or not _is_labelled(line):
            subjects = found[-1][2] if found else []


def _goes_on(line: list[Clause]) -> bool:
    return bool(line[0].row) or line[0].is_terse or any(clause.changes for clause in line)


def _is_labelled(line: list[Clause]) -> bool:
    """Such a line is one more of the last entity's."""
    return ":" in line[0].text


def _in_prose(clauses: list[Clause], subjects: list[Name], names: Names) -> _About:
    """Names add up until something is said of them, as in "G01, G02 and G03 are withdrawn"."""
    is_open = is_of_stranger = False
    for clause in clauses:
        is_listed = is_open and clause.text[:1].isdigit()
        if named := names.in_text(f"#{clause.text}" if is_listed else clause.text):
            subjects = list(dict.fromkeys(subjects + named)) if is_open else named
        is_open = bool(named) and not (clause.act or clause.changes) and clause.text.endswith(",")
        is_of_stranger = not named and (is_of_stranger or _has_name_like(clause.text, subjects))
        if not is_of_stranger:
            yield clause, named, subjects


def _has_name_like(text: str, names: list[Name]) -> bool:
    """One of digits alone has the shape of a day or an amount too."""
    shapes = [shape_of(name) for name in names if is_code(name) and not _is_bare(name)]
    return any(is_part(shape, shape_of(name_of(text))) for shape in shapes)


def _is_bare(name: Name) -> bool:
    return all(map(str.isdigit, name))


def _in_cells(cells: list[Clause], subjects: list[Name], names: Names) -> _About:
    """A cell is about the name in its row; or else in the last row with names, where several each have a column."""
    by_column: dict[int, list[Name]] = {}
    headers = {cell.column: cell.text for cell in cells if cell.row == 1}
    rows = [list(of_row) for _, of_row in groupby(cells, lambda cell: cell.row)]
    named = [_names_in_row(row, headers, names) for row in rows]
    shapes = _shapes_by_column(named)
    for row, found in zip(rows, named, strict=True):
        if found:
            by_column, subjects = found, next(iter(found.values()))
        elif any(_names_a_stranger(cell, headers, shapes) for cell in row):
            continue
        is_sideways = not found and len(set(map(tuple, by_column.values()))) > 1
        for cell in row:
            yield cell, found.get(cell.column, []), by_column.get(cell.column, []) if is_sideways else subjects


def _shapes_by_column(named: list[dict[int, list[Name]]]) -> set[tuple[int, Name]]:
    """A bare number has the shape of any other cell's, so it is left out."""
    firsts = ((column, own[0]) for found in named for column, own in found.items())
    return {(column, shape_of(name)) for column, name in firsts if not _is_bare(name)}


def _names_a_stranger(cell: Clause, headers: dict[int, str], shapes: set[tuple[int, Name]]) -> bool:
    """As an unsold lot whose offer was never read. Its fate is not that of the row above."""
    if cell.row == 1 or not has_digit(cell.text):
        return False
    return _is_for_names(headers.get(cell.column)) or (cell.column, shape_of(name_of(cell.text))) in shapes


def _is_for_names(label: str | None) -> bool:
    return bool(label) and name_of(f"{label} 1") == ("1",)


def _names_in_row(row: list[Clause], headers: dict[int, str], names: Names) -> dict[int, list[Name]]:
    found, is_row_of_names = {}, _is_for_names(row[0].text)
    for cell in row:
        is_for_names = is_row_of_names or _is_for_names(headers.get(cell.column))
        if named := names.in_text(cell.text, is_name_cell=is_for_names):
            found[cell.column] = named
    return found


def _share(change: Change, turn: int, count: int) -> Change:
    """Of as many new values as there are entities, each has its own."""
    old, new = (
        [text[one.start : one.end] for one in find_quantities(text)] if count > 1 else [] for text in change[1:3]
    )
    if len(new) != count or count <= 1:
        return change
    return change._replace(old=old[turn] if len(old) == count else "", new=new[turn])
