"""Where a command's -o or -O says to write."""

import argparse
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from webcrawl.errors import InputError, writing
from webcrawl.feeds.formats import FORMATS, FeedPlan


def plan_output(options: argparse.Namespace, inputs: Collection[Path]) -> FeedPlan:
    """The feed that the options name, as Scrapy reads them: FILE, FILE:FORMAT or -:FORMAT."""
    given: str = options.overwrite or options.append or "-"
    name, _, form = given.rpartition(":")
    if form not in FORMATS:
        name, form = given, "jsonl" if given == "-" else Path(given).suffix.lstrip(".").lower()
    if form not in FORMATS or (name == "-" and form == "csv"):
        raise InputError(f"cannot write {given}: name a file that ends in .jsonl or .csv")
    path = None if name == "-" else Path(name)
    if path:
        _check_apart(path, inputs)
    return FeedPlan(given, path, form, overwrite=bool(options.overwrite))


@contextmanager
def replacing(path: Path, endings: tuple[str, ...], inputs: Collection[Path]) -> Iterator[Path]:
    """A draft to write to, which takes the file's place only when it is whole."""
    if path.suffix.lower() not in endings:
        raise InputError(f"cannot write {path}: name a file that ends in {' or '.join(endings)}")
    _check_apart(path, inputs)
    draft = path.with_name(f"{path.name}.part")
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def _check_apart(path: Path, inputs: Collection[Path]) -> None:
    if path.exists() and any(path.samefile(file) for file in inputs if file.exists()):
        raise InputError(f"{path} is one of the inputs; write to another file")
