"""How one template's cells are split and joined, which only a look at many rows can tell."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from webcrawl.text.dates import is_date
from webcrawl.text.labels import is_known_label
from webcrawl.wrappers.cells import Cell, split_date, split_labels
from webcrawl.wrappers.columns import Field, Slots, slots_of
from webcrawl.wrappers.listing import Role

# The shares of the rows in which something must recur to be the template's.
_LABEL_SHARE = 0.4
_NAME_SHARE = 0.9
_DATED_SHARE = 0.8
_MIN_NAMED_ROWS = 3
_MAX_LINKED_VALUE = 12  # characters; a longer text in a link is a title
_MIN_RUN = 3  # cells of one path in a row


@dataclass
class Segmentation:
    labels: list[str] = field(default_factory=list)  # that recur before a value in one text
    names: list[str] = field(default_factory=list)  # labels without a colon, in cells of their own
    dated: list[str] = field(default_factory=list)  # paths whose text has a date in it, among other things
    whole: list[int] = field(default_factory=list)  # tracks under a header that are one value each
    runs: list[str] = field(default_factory=list)  # paths that come any number of times, as tags and paragraphs do
    title: str | None = None  # the title's path, which a category's link may share

    def slots(self, cells: list[Cell]) -> Slots:
        if self.names:
            cells = self._named(cells)
        if self.title:
            cells = self._title_apart(cells)
        if self.whole or self.runs:
            cells = self._joined(cells)
        if self.labels:
            cells = [part for cell in cells for part in self._unlabelled(cell)]
        if self.dated:
            cells = self._dates_apart(cells)
        return slots_of(cells)

    def learn_splits(self, rows: list[list[Cell]], header: dict[int, str]) -> None:
        unnamed = [cell for cells in rows for cell in cells if _is_unnamed(cell, header)]
        self.labels = _recurring_labels(unnamed, len(rows))
        self.names = _recurring_names(rows, header)
        if not any(is_date(cell.text) for cell in rows[len(rows) // 2]):
            self.dated = _paths_with_dates(unnamed, len(rows))

    def learn_joins(self, rows: list[list[Cell]], header: dict[int, str], fields: list[Field]) -> bool:
        """`fields` are those of the rows as they are cut so far. The result is whether that changes."""
        title = next((one.cells[0] for one in fields if one.role is Role.TITLE), None)
        counts = _path_counts(rows)
        self.whole = _whole_tracks(header, fields)
        self.runs = _run_paths(counts, title)
        shares_path = self._learn_title(title, counts, header)
        return bool(self.runs) or shares_path or any(one.cells[0].track in self.whole for one in fields)

    def _learn_title(self, title: Cell | None, counts: list[Counter[str]], header: dict[int, str]) -> bool:
        """The result is whether another cell has the title's path."""
        path = title.path if title and title.href else None
        shares_path = any(row[path or "-"] > 1 for row in counts)
        self.title = path if shares_path or not header else None
        return shares_path

    def _dates_apart(self, cells: list[Cell]) -> list[Cell]:
        return [part for cell in cells for part in (split_date(cell) if cell.path in self.dated else [cell])]

    def _named(self, cells: list[Cell]) -> list[Cell]:
        pairs = zip([None, *cells], cells, strict=False)
        labelled = (
            replace(cell, label=before.text) if before and before.text in self.names else cell for before, cell in pairs
        )
        return [cell for cell in labelled if cell.text not in self.names]

    def _title_apart(self, cells: list[Cell]) -> list[Cell]:
        rivals = [cell for cell in cells if cell.path == self.title and cell.text and not is_date(cell.text)]
        if len(rivals) < 2:
            return cells
        rivals.remove(max(rivals, key=lambda cell: len(cell.text)))
        return [replace(cell, path=f"{cell.path}/~.") if cell in rivals else cell for cell in cells]

    def _joined(self, cells: list[Cell]) -> list[Cell]:
        kept: list[Cell] = []
        firsts: dict[str, Cell] = {}
        for cell in cells:
            whole = cell.track in self.whole
            path = str(cell.track) if whole else cell.path
            if not (whole or (path in self.runs and _may_run(cell))):
                kept.append(cell)
            elif first := firsts.get(path):
                first.text = f"{first.text}{', ' if cell.href and not whole else ' '}{cell.text}".strip()
                first.href = first.href or cell.href
            else:
                kept.append(firsts.setdefault(path, Cell(path, cell.text, cell.element, cell.href, cell.track)))
        return kept

    def _unlabelled(self, cell: Cell) -> list[Cell]:
        parts = split_labels(cell)
        return parts if any(part.label in self.labels for part in parts) else [cell]


def _is_unnamed(cell: Cell, header: dict[int, str]) -> bool:
    return cell.track not in header and not cell.label


def _recurring_labels(cells: list[Cell], rows: int) -> list[str]:
    parts = [(cell, part) for cell in filter(_may_hold_label, cells) for part in split_labels(cell)]
    # "Notice: ..." may begin every title.
    titled = {part.label for cell, part in parts if cell.href and len(part.text) > _MAX_LINKED_VALUE}
    return _recurring((part.label for _, part in parts if part.label and part.label not in titled), _LABEL_SHARE * rows)


def _may_hold_label(cell: Cell) -> bool:
    return (":" in cell.text or "：" in cell.text) and not cell.in_heading


def _recurring_names(rows: list[list[Cell]], header: dict[int, str]) -> list[str]:
    texts = (text for cells in rows for text in {cell.text for cell in cells[:-1] if _is_unnamed(cell, header)})
    return list(filter(is_known_label, _recurring(texts, max(_MIN_NAMED_ROWS, _NAME_SHARE * len(rows)))))


def _paths_with_dates(cells: list[Cell], rows: int) -> list[str]:
    return _recurring((cell.path for cell in cells if len(split_date(cell)) > 1), _DATED_SHARE * rows)


def _recurring(texts: Iterable[str], least: float) -> list[str]:
    return [text for text, count in Counter(texts).items() if count > 1 and count >= least]


def _whole_tracks(header: dict[int, str], fields: list[Field]) -> list[int]:
    apart = {one.cells[0].track for one in fields if one.label or (one.role in (Role.TITLE, Role.DATE) and one.core)}
    return [track for track in header if track not in apart]


def _path_counts(rows: list[list[Cell]]) -> list[Counter[str]]:
    return [Counter(cell.path for cell in cells if _may_run(cell)) for cells in rows]


def _run_paths(counts: list[Counter[str]], title: Cell | None) -> list[str]:
    """The paths that come often in a row, and not equally often in all."""
    often = {path for row in counts for path, count in row.items() if count >= _MIN_RUN}
    often -= {title.path} if title else set()
    return [path for path in sorted(often) if path[:1] not in "<>" and len({row[path] for row in counts} - {0}) > 1]


def _may_run(cell: Cell) -> bool:
    return bool(cell.text) and not cell.label and not is_date(cell.text)
