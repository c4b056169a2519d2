"""Where a command's -o or -O says to write."""

import argparse
from collections.abc import Collection
from pathlib import Path

from webcrawl.errors import InputError
from webcrawl.run.feeds import FORMATS, FeedPlan


def plan_output(options: argparse.Namespace, inputs: Collection[Path]) -> FeedPlan:
    """The feed that the options name, as Scrapy reads them: FILE, FILE:FORMAT or -:FORMAT."""
    given: str = options.overwrite or options.append or "-"
    name, _, form = given.rpartition(":")
    if form not in FORMATS:
        name, form = given, "jsonl" if given == "-" else Path(given).suffix.lstrip(".").lower()
    if form not in FORMATS or (name == "-" and form == "csv"):
        raise InputError(f"cannot write {given}: name a file that ends in .jsonl or .csv")
    path = None if name == "-" else Path(name)
    if path and path.exists() and any(path.samefile(file) for file in inputs if file.exists()):
        raise InputError(f"{path} is one of the inputs; write to another file")
    return FeedPlan(given, path, form, overwrite=bool(options.overwrite))
