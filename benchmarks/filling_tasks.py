"""Tasks of filling with their answers, and the judging of a filled table.

A task's folder has pages.warc.gz, known.csv and gold.jsonl. A line of gold is an entity on a page: `url`, and
`attributes` with the accepted texts of each; perhaps also `values` for numbers and dates, `names`, and `known`.
"""

import csv
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from math import isclose
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.harness import pages_in
from demo.commands import read_feed
from demo.sites.parcels import HEADER, ParcelSite
from webcrawl.filling import Known
from webcrawl.filling.attributes import ISO_DAY, NAME, Holds, key_of
from webcrawl.filling.merging import Entity
from webcrawl.filling.rules import Value
from webcrawl.page import Page
from webcrawl.urls import host_of

FITTED_LAYOUTS = ("result", "announcement", "header row", "sideways")
_TOLERANCE = 1e-6


@dataclass
class Gold:
    """One entity on a page. A column in neither table is not judged, and one with an empty list has no value."""

    texts: dict[int, list[str]]
    values: dict[int, list[Value]]
    is_known: bool = False
    is_name_scored: bool = True

    def accepts(self, column: int, text: str, value: Value | None) -> bool:
        if column not in self.values:
            return key_of(text) in map(key_of, self.texts[column])
        if isinstance(value, str):
            return value[:ISO_DAY] in self.values[column]
        numbers = (wanted for wanted in self.values[column] if not isinstance(wanted, str))
        return value is not None and any(isclose(value, wanted, rel_tol=_TOLERANCE) for wanted in numbers)


@dataclass
class Task:
    data: str  # the name of its data set
    name: str
    known: Known
    pages: list[Page]
    gold: dict[str, list[Gold]]  # by URL

    @property
    def sites(self) -> frozenset[str]:
        """Those whose pages are judged."""
        return frozenset(map(host_of, self.gold))


class Answer(NamedTuple):
    confidence: float | None
    is_right: bool
    is_name: bool


def labelled_task(folder: Path) -> Task:
    header, *rows = csv.reader((folder / "known.csv").read_text(encoding="utf-8").splitlines())
    known, gold = Known.of(header, rows), defaultdict(list)
    for line in read_feed(folder / "gold.jsonl"):
        gold[line["url"]].append(_gold_of(line, known))
    return Task(folder.parent.name, folder.name, known, pages_in([folder / "pages.warc.gz"]), dict(gold))


def _gold_of(line: dict[str, Any], known: Known) -> Gold:
    columns = {attribute.name: column for column, attribute in enumerate(known.attributes)}
    texts, values = (
        {columns[name]: accepted for name, accepted in line.get(key, {}).items() if name in columns}
        for key in ("attributes", "values")
    )
    if names := line.get("names", [line["entity"]]):
        texts[NAME] = names
    return Gold(texts, values, line.get("known", False), "names" in line)


def parcel_task(known_rows: int) -> Task:
    sites = {f"s{n}.example": ParcelSite(layout) for n, layout in enumerate(FITTED_LAYOUTS)}
    known = Known.of(HEADER, sites["s0.example"].known(known_rows))
    pages, gold = [], {}
    for host, site in sites.items():
        truth = site.truth()
        for number, parcels in enumerate(site.pages):
            pages.append(Page(site.html(number), f"http://{host}/{number}"))
            gold[pages[-1].url] = [_parcel_gold(parcel.code, truth[parcel.code], known) for parcel in parcels]
    return Task("own", f"parcels-{known_rows}", known, pages, gold)


def _parcel_gold(code: str, truth: dict[str, Any], known: Known) -> Gold:
    cells = {n: [truth[a.name]] if truth.get(a.name) else [] for n, a in enumerate(known.attributes)} | {NAME: [code]}
    typed: dict[int, list[Any]] = {n: cell for n, cell in cells.items() if known.attributes[n].holds is not Holds.TEXT}
    return Gold({n: list(map(str, cell)) for n, cell in cells.items()}, typed)


def judge(task: Task, entities: list[Entity]) -> tuple[list[Answer], int]:
    """The answers that the gold speaks of, and how many values it has."""
    by_url = defaultdict(list)
    for entity in entities:
        for url in entity.urls:
            by_url[url].append(entity)
    answers = [one for url, golds in task.gold.items() for one in _page_answers(task, golds, by_url[url])]
    scored = (gold for golds in task.gold.values() for gold in golds if not gold.is_known)
    return answers, sum(bool(gold.texts[column]) for gold in scored for column in _scored(gold))


def _scored(gold: Gold) -> list[int]:
    return [column for column in gold.texts if column != NAME or gold.is_name_scored]


def _page_answers(task: Task, golds: list[Gold], entities: list[Entity]) -> Iterator[Answer]:
    """Entities are paired with the gold by name, and then by right values. All values of one left over are wrong."""
    judged = {(g, e): _answers(task, gold, one) for g, gold in enumerate(golds) for e, one in enumerate(entities)}
    paired: dict[int, int] = {}
    for g, e in sorted(judged, key=lambda pair: _fit_of(judged[pair]), reverse=True):
        if g not in paired.values() and e not in paired:
            paired[e] = g
            yield from () if golds[g].is_known else judged[g, e]
    for e in set(range(len(entities))) - paired.keys():
        yield from (answer._replace(is_right=False) for answer in judged[0, e])


def _fit_of(answers: list[Answer]) -> tuple[bool, int]:
    return any(one.is_name and one.is_right for one in answers), sum(one.is_right for one in answers)


def _answers(task: Task, gold: Gold, entity: Entity) -> list[Answer]:
    answers = []
    for column in _scored(gold):
        if column == NAME and entity.name:
            answers.append(Answer(entity.confidence, gold.accepts(NAME, entity.name, None), True))
        elif filled := entity.attributes.get(task.known.attributes[column].name):
            answers.append(Answer(filled.confidence, gold.accepts(column, filled.text, filled.value), False))
    return answers
