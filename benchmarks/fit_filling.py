"""Fit webcrawl/filling/weights.toml, and score it on kinds of site that it was not fitted on.

FOLDER has a folder for each task, named KIND-DOMAIN-SITE, with pages.warc.gz, known.csv and gold.jsonl.
Our own sample sites are added as one more domain. The weights are drawn toward PRIOR, since the tasks are few.
"""

import argparse
import csv
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from benchmarks.harness import pages_in
from demo.commands import read_feed
from demo.sites.parcels import HEADER, ParcelSite
from webcrawl.filling import Filler, Known, model
from webcrawl.filling.attributes import key_of
from webcrawl.filling.snippets import Snippet
from webcrawl.filling.templates import Floats
from webcrawl.page import Page

PRIOR = {
    "typed": 2, "unit": 1.5, "density": 3, "shape": 3, "length": 0.8, "words": 3, "seen": 1.5, "form": 3,
    "misform": -2.5, "label": 5.5, "label_like": 4.5, "rival": -2, "bias": -5, "aside": -1.5,
    "far": -1.5, "crowded": -1.5, "piece": -1, "number": -0.5, "later": -1, "loose": -4, "joined": -0.5,
     "is_label": -5, "firm_label": 2, "firm_like": 1, "firm_other": -2, "classes": 3,
    "self_named": 2,
    "constant": -3,
    "taught": 7, "off_template": -4, "voted": 3, "heading": 5, "impossible": -50,
}  # fmt: skip
PULL = 1.5
_AT_LEAST = ("label", "firm_label", "length")
_WITHOUT = 0.3  # the weight of a case with its value taken out
_TASK_WEIGHT, _TASK_DAMPING = 10, 0.75  # a case weighs less the more of them its task has
_MAX_LOGIT = 60
_ITERATIONS = 60
_KNOWN_PARCELS = 4
FITTED_LAYOUTS = ("result", "announcement", "header row", "sideways")

# For a page's URL, a context's snippets and an attribute: which snippets are right, or None if that is not known.
Judge = Callable[[Filler, str, list[Snippet], int], list[bool] | None]
Case = tuple[Floats, Floats, float]  # the features of the candidates, which of them are right, and its weight


@dataclass
class Task:
    domain: str
    known: Known
    pages: list[Page]
    judge: Judge


def labelled_task(folder: Path) -> Task:
    header, *rows = csv.reader((folder / "known.csv").read_text(encoding="utf-8").splitlines())
    gold = {row["url"]: row["attributes"] | {header[0]: [row["entity"]]} for row in read_feed(folder / "gold.jsonl")}

    def judge(filler: Filler, url: str, snippets: list[Snippet], attribute: int) -> list[bool] | None:
        texts = gold.get(url, {}).get(header[attribute])
        return None if texts is None else [key_of(snippet.text) in map(key_of, texts) for snippet in snippets]

    return Task(folder.name.split("-")[1], Known.of(header, rows), pages_in([folder / "pages.warc.gz"]), judge)


def parcel_task(known_rows: int) -> Task:
    sites = {f"s{n}.example": ParcelSite(layout) for n, layout in enumerate(FITTED_LAYOUTS)}
    pages = [Page(site.html(n), f"http://{host}/{n}") for host, site in sites.items() for n in range(len(site.pages))]

    def judge(filler: Filler, url: str, snippets: list[Snippet], attribute: int) -> list[bool] | None:
        truth, values = sites[url.split("/")[2]].truth(), filler.model.values[attribute]
        codes = {snippet.text for snippet in snippets} & truth.keys()
        if len(codes) != 1:
            return None
        code = codes.pop()
        true = truth[code].get(values.attribute.name) if attribute else code
        wanted = None if true is None else values.read(str(true), values.attribute.unit)
        return [wanted is not None and values.read(snippet.text, snippet.unit) == wanted for snippet in snippets]

    return Task("parcels", Known.of(HEADER, sites["s0.example"].known(known_rows)), pages, judge)


def judged(task: Task) -> Iterator[tuple[Floats, Floats]]:
    """For each context and attribute whose value is known: its possible candidates, and which are right."""
    filler = Filler(task.known)
    sources = [filler.source(page) for page in task.pages]
    filler.fit(sources)
    for source in sources:
        template = filler.templates[source.site]
        contexts, features = filler.contexts(source, template)
        for own in (context.own for context in contexts):
            for attribute in range(features.shape[1]):
                right = task.judge(filler, source.url, [source.snippets[n] for n in own], attribute)
                if right is not None:
                    table = features[own, attribute]
                    possible = table[:, model.IMPOSSIBLE] == 0
                    yield table[possible], np.array(right, float)[possible]


def cases_of(task: Task) -> Iterator[Case]:
    found = list(judged(task))
    weight = _TASK_WEIGHT / len(found) ** _TASK_DAMPING
    for table, right in found:
        if len(table):
            yield table, right, weight
        # The same page without its value teaches when to leave an attribute empty.
        if 0 < right.sum() < len(table) and not table[:, model.FEATURES.index("off_template")].any():
            rest = (right == 0) & (table[:, model.FEATURES.index("label")] == 0)
            yield from [(table[rest], right[rest], _WITHOUT * weight)] * int(rest.any())


def fit(cases: list[Case]) -> Floats:
    prior = np.array([PRIOR[name] for name in model.FEATURES], float)

    def loss(weights: Floats) -> tuple[float, Floats]:
        total, slope = PULL * ((weights - prior) ** 2).sum(), 2 * PULL * (weights - prior)
        for table, right, weight in cases:
            odds = np.exp(np.clip(table @ weights, -_MAX_LOGIT, _MAX_LOGIT))
            whole, good = 1 + odds.sum(), odds @ right if right.any() else 1.0
            total += weight * np.log(whole / good)
            slope += weight * ((odds / whole - odds * right / good) @ table)
        return total, slope

    # A label of the attribute's own must do by itself, however unlike the known values a site's are.
    signs = [
        (weight, None) if name in _AT_LEAST else (0, None) if weight > 0 else (None, 0)
        for name, weight in zip(model.FEATURES, prior, strict=True)
    ]
    return np.asarray(minimize(loss, prior, jac=True, bounds=signs, options={"maxiter": _ITERATIONS}).x)


def accuracy(cases: list[Case], weights: Floats) -> float:
    hits = (
        right[scores.argmax()] if scores.max() > 0 else not right.any()
        for table, right, _ in cases
        for scores in [table @ weights]
    )
    return float(np.average(list(hits), weights=[weight for _, _, weight in cases]))


def main(folder: Path) -> None:
    tasks = [
        *map(labelled_task, sorted(path for path in folder.iterdir() if path.is_dir())),
        parcel_task(_KNOWN_PARCELS),
        parcel_task(0),
    ]
    cases: dict[str, list[Case]] = {}
    for task in tasks:
        cases.setdefault(task.domain, []).extend(cases_of(task))
    prior, weights = fit([]), fit(list(chain.from_iterable(cases.values())))
    for domain, own in cases.items():
        apart = fit([case for other, theirs in cases.items() if other != domain for case in theirs])
        shares = (f"{accuracy(own, one):.3f}" for one in (prior, apart, weights))
        print("{}: prior {}; left out {}; fitted {}".format(domain, *shares))
    save(weights)


def save(weights: Floats) -> None:
    path = Path(model.__file__).with_name("weights.toml")
    text = path.read_text(encoding="utf-8")
    for name, weight in zip(model.FEATURES, weights, strict=True):
        text = re.sub(rf"(?m)^{name} = \S+", f"{name} = {weight:.1f}", text)
    path.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    main(parser.parse_args().folder)
