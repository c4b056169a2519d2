"""The seeds of sets, as people type and save them."""

import re
from pathlib import Path

from webcrawl.errors import InputError
from webcrawl.inputs.spreadsheets import from_header, read_sheet
from webcrawl.inputs.starts import cell_at

Seeds = dict[str, list[str]]


def read_seeds(text: str) -> Seeds:
    """The set is named by its seeds. One with a comma in it stands in quotation marks."""
    seeds = [seed.strip() for seed in map("".join, re.findall(r'\s*"([^"]+)"|([^,，、;；]+)', text)) if seed.strip()]
    if not seeds:
        raise InputError("give a few names, parted by commas")
    return {",".join(seeds): seeds}


def read_seeds_file(path: Path) -> Seeds:
    header, *rows = from_header(read_sheet(path))
    sets: Seeds = {}
    for column in range(max(len(line.cells) for line in (header, *rows))):
        name, seeds = cell_at(header, column), [seed for line in rows if (seed := cell_at(line, column))]
        if fault := _column_fault(name, seeds, sets):
            raise InputError(f"{path}, column {column + 1}: {fault}; give each set a column, with its name on top")
        if name:
            sets[name] = seeds
    return sets


def _column_fault(name: str, seeds: list[str], earlier: Seeds) -> str | None:
    if not name:
        return "has no header" if seeds else None
    if not seeds:
        return f"'{name}' has no seeds"
    return f"'{name}' stands twice" if name in earlier else None
