"""How one template's cells are split and joined, which only a look at many rows can tell."""

from collections import Counter
from dataclasses import dataclass, field, replace

from webcrawl.text.dates import is_date
from webcrawl.text.labels import is_known_label
from webcrawl.wrappers.cells import Cell, split_date, split_labels
from webcrawl.wrappers.columns import Field, Slots, slots_of
from webcrawl.wrappers.listing import Role


@dataclass
class Cutting:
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
            cells = [part for cell in cells for part in (split_date(cell) if cell.path in self.dated else [cell])]
        return slots_of(cells)

    def learn_splits(self, rows: list[list[Cell]], header: dict[int, str]) -> None:
        free = [cell for cells in rows for cell in cells if cell.track not in header and not cell.label]
        paired = [cell for cell in free if (":" in cell.text or "：" in cell.text) and not cell.in_heading]
        labels = Counter(part.label for cell in paired for part in split_labels(cell))
        # "Notice: ..." may begin every title.
        titled = {part.label for cell in paired if cell.href for part in split_labels(cell) if len(part.text) > 12}
        self.labels = [
            name for name, n in labels.items() if name and name not in titled and n >= max(2, 0.4 * len(rows))
        ]
        texts = Counter(
            text for cells in rows for text in {c.text for c in cells[:-1] if c.track not in header and not c.label}
        )
        self.names = [text for text, n in texts.items() if n >= max(3, 0.9 * len(rows)) and is_known_label(text)]
        if not any(is_date(cell.text) for cell in rows[len(rows) // 2]):
            dated = Counter(cell.path for cell in free if len(split_date(cell)) > 1)
            self.dated = [path for path, count in dated.items() if count >= max(2, 0.8 * len(rows))]

    def learn_joins(self, rows: list[list[Cell]], header: dict[int, str], fields: list[Field]) -> bool:
        """`fields` are those of the rows as they are cut so far. The result is whether that changes."""
        tracks = Counter(one.cells[0].track for one in fields)
        apart = {
            one.cells[0].track for one in fields if one.label or (one.role in (Role.TITLE, Role.DATE) and one.core)
        }
        self.whole = [track for track in header if track not in apart]
        title = next((one.cells[0] for one in fields if one.role is Role.TITLE), None)
        self.title = title.path if title and title.href else None
        counts = [Counter(cell.path for cell in cells if _may_run(cell)) for cells in rows]
        often = {path for row in counts for path, count in row.items() if count > 2}
        varying = (path for path in sorted(often) if len({row[path] for row in counts} - {0}) > 1)
        self.runs = [path for path in varying if not (title and path == title.path) and path[:1] not in "<>"]
        shared = any(row[self.title or "-"] > 1 for row in counts)
        self.title = self.title if shared or not header else None
        return bool(self.runs or shared or any(tracks[track] for track in self.whole))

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


def _may_run(cell: Cell) -> bool:
    return bool(cell.text) and not cell.label and not is_date(cell.text)
