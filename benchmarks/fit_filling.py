"""Fit webcrawl/filling/weights.toml, and score it on sites that it was not fitted on.

Each FOLDER has a folder for each task (see filling_tasks.py). Our own sample sites are added. The weights are drawn
toward PRIOR, since the sites are few. Each task is then filled with weights that were fitted without its sites, and the
confidence is calibrated on those answers.
"""

import argparse
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit

from benchmarks.filling_tasks import Answer, Gold, Task, judge, labelled_task, parcel_task
from webcrawl.filling import Filler, model
from webcrawl.filling.attributes import NAME
from webcrawl.filling.filler import Source
from webcrawl.filling.naming import Naming
from webcrawl.filling.snippets import Snippet
from webcrawl.filling.templates import Floats, Template
from webcrawl.urls import host_of

PRIOR = {
    "typed": 2, "unit": 1.5, "density": 3, "shape": 3, "length": 0.8, "words": 3, "seen": 1.5, "form": 3,
    "misform": -2, "kind": 1.5, "other_kind": -3, "prose": -5,
    "label": 5.5, "label_like": 3.5, "rival": -2, "contrary": -3,
    "bias": -5, "aside": -1.5, "far": -1.5, "crowded": -1.5, "piece": -1, "number": -0.5, "later": -1, "loose": -3,
    "joined": -0.5, "implied": -1, "is_label": -5, "repeated": 0.3,
    "firm_label": 2, "stated_kind": 2, "firm_like": 1, "firm_other": -2,
    "cut_number": -2.5, "classes": 3, "self_named": 3,
    "constant": -3, "constant_label": -1, "beside": -6, "of_another": -6, "site_kind": 2.5, "site_wide": -12,
    "taught": 7, "off_template": -4, "voted": 3, "heading": 5, "impossible": -50,
}  # fmt: skip
PULL = 1.5
SURE = 0.8
BANDS = (0, 0.5, 0.8, 0.9, 0.97, 1)
# These must do by themselves, on kinds of page that the data lack: a label of the attribute's own, however unlike the
# known values a site's are, and the signs that a labelled value is another's.
_NO_WEAKER = (
    "label",
    "label_like",
    "firm_label",
    "stated_kind",
    "length",
    "contrary",
    "prose",
    "beside",
    "of_another",
    "site_wide",
)
_WITHOUT = 0.15  # the weight of a case with its value taken out
_UNLISTED = 0.3  # and of one without the word lists
_TASK_WEIGHT, _TASK_DAMPING = 10, 0.75  # a case weighs less the more of them its task has
_HOPELESS = -13  # a score by PRIOR, below which a wrong candidate is left out
_MAX_LOGIT = 60
_ITERATIONS = 60
_KNOWN_PARCELS = 4
_PRIOR = np.array([PRIOR[name] for name in model.FEATURES], float)


class Case(NamedTuple):
    """The candidates for one attribute of one entity."""

    site: str
    features: Floats
    right: Floats
    weight: float = 1.0


class Result(NamedTuple):
    task: Task
    answers: list[Answer]
    wanted: int


def use(weights: Floats) -> None:
    """In place of the shipped ones, and with no calibration."""
    model.weights()[:] = weights
    model.fitted().update(confidence_slope=1.0)


def judged(task: Task, filler: Filler, sources: list[Source]) -> Iterator[Case]:
    filler.fit(sources)
    for source in (source for source in sources if source.url in task.gold):
        template = filler.templates[source.site]
        contexts, features = filler.contexts(source, template)
        for context in contexts:
            snippets = [source.snippets[n] for n in context.own]
            gold = _gold_for(task.gold[source.url], snippets, len(contexts))
            if gold is None or gold.is_known:
                continue
            for column in gold.texts:
                right = [_is_right(filler, gold, snippet, column, template) for snippet in snippets]
                yield _case(host_of(source.url), features[context.own, column], np.array(right, float))


def _case(site: str, features: Floats, right: Floats) -> Case:
    kept = (features[:, model.IMPOSSIBLE] == 0) & ((right > 0) | (features @ _PRIOR > _HOPELESS))
    return Case(site, features[kept], right[kept])


def _gold_for(golds: list[Gold], snippets: list[Snippet], contexts: int) -> Gold | None:
    """That of the one entity that a context is about."""
    if len(golds) == contexts == 1:
        return golds[0]
    named = [g for g in golds if NAME in g.texts and any(g.accepts(NAME, s.text, None) for s in snippets)]
    return named[0] if len(named) == 1 and contexts > 1 else None


def _is_right(filler: Filler, gold: Gold, snippet: Snippet, column: int, template: Template) -> bool:
    reading = filler.model.reading(snippet, column, template)
    return bool(reading and gold.accepts(column, snippet.text, reading.value))


def cases_of(task: Task) -> Iterator[Case]:
    """With the word lists, and without them, which teaches what a label is worth that they lack."""
    filler, unlisted = Filler(task.known), Filler(task.known)
    unlisted.model.naming = Naming(task.known.attributes, with_lists=False)
    sources = [filler.source(page) for page in task.pages]
    yield from _weighed(list(judged(task, filler, sources)), _TASK_WEIGHT)
    yield from _weighed(list(judged(task, unlisted, sources)), _UNLISTED * _TASK_WEIGHT)


def _weighed(found: list[Case], total: float) -> Iterator[Case]:
    off_template, label = map(model.FEATURES.index, ("off_template", "label"))
    for case in (case for case in found if len(case.right)):
        weight = total / len(found) ** _TASK_DAMPING
        yield case._replace(weight=weight)
        # The same page without its value teaches when to leave an attribute empty.
        rest = (case.right == 0) & (case.features[:, label] == 0)
        if case.right.any() and rest.any() and not case.features[:, off_template].any():
            yield Case(case.site, case.features[rest], case.right[rest], _WITHOUT * weight)


def fit(cases: list[Case]) -> Floats:
    """The likeliest weights, if each case picks one candidate or none."""
    table, right = np.concatenate([c.features for c in cases]), np.concatenate([c.right for c in cases])
    owner = np.repeat(np.arange(len(cases)), [len(case.right) for case in cases])
    worth, is_empty = np.array([case.weight for case in cases]), np.bincount(owner, right) == 0

    def loss(weights: Floats) -> tuple[float, Floats]:
        odds = np.exp(np.clip(table @ weights, -_MAX_LOGIT, _MAX_LOGIT))
        whole, good = 1 + np.bincount(owner, odds), is_empty + np.bincount(owner, odds * right)
        slope = (worth[owner] * odds * (1 / whole[owner] - right / good[owner])) @ table
        return worth @ np.log(whole / good) + PULL * ((weights - _PRIOR) ** 2).sum(), slope + 2 * PULL * (
            weights - _PRIOR
        )

    limits = (weight * (name in _NO_WEAKER) for name, weight in zip(model.FEATURES, _PRIOR, strict=True))
    signs = [(limit, None) if weight > 0 else (None, limit) for limit, weight in zip(limits, _PRIOR, strict=True)]
    return np.asarray(minimize(loss, _PRIOR, jac=True, bounds=signs, options={"maxiter": _ITERATIONS}).x).round(1)


def left_out(tasks: list[Task], cases: list[Case]) -> Iterator[Result]:
    for sites in dict.fromkeys(task.sites for task in tasks):
        use(fit([case for case in cases if case.site not in sites]))
        for task in (task for task in tasks if task.sites == sites):
            yield Result(task, *judge(task, Filler(task.known).fill(task.pages)))


def calibration(results: list[Result]) -> float:
    """The slope that fits best. A task counts less than in proportion to its answers, as in the fit."""
    rows = [
        (logit(max(one.confidence, 1e-3)), one.is_right, len(result.answers) ** -_TASK_DAMPING)
        for result in results
        for one in result.answers
        if one.confidence is not None
    ]
    odds, right, worth = np.array(rows, float).T

    def loss(slope: Floats) -> float:
        return float(worth @ np.logaddexp(0, (1 - 2 * right) * slope[0] * odds))

    return round(float(minimize(loss, [1.0]).x[0]), 2)


def calibrated(result: Result, results: list[Result]) -> Result:
    """By the answers of the other sites."""
    slope = calibration([other for other in results if other.task.sites.isdisjoint(result.task.sites)])
    answers = [
        one._replace(confidence=one.confidence and expit(slope * logit(one.confidence))) for one in result.answers
    ]
    return result._replace(answers=answers)


def figures(result: Result) -> tuple[float, float, float]:
    """F1; the share of sure values that are right; and the share of right values that are sure."""
    values = [one for one in result.answers if not one.is_name]
    sure = [one.is_right for one in values if (one.confidence or 0) >= SURE]
    f1 = 2 * sum(one.is_right for one in result.answers) / (len(result.answers) + result.wanted)
    return f1, sum(sure) / len(sure) if sure else 1.0, sum(sure) / max(1, sum(one.is_right for one in values))


def report(results: list[Result]) -> None:
    groups = defaultdict(list)
    for result in results:
        for group in (result.task.data, f"{result.task.data} {result.task.name.partition('-')[0]}"):
            groups[group].append(figures(result))
    for group, rows in sorted(groups.items()):
        print("{}: f1 {:.3f}, sure and right {:.3f}, right and sure {:.3f}".format(group, *np.mean(rows, axis=0)))
    report_calibration([one for result in results for one in result.answers if one.confidence is not None])


def report_calibration(answers: list[Answer]) -> None:
    for kind, is_name in (("values", False), ("names", True)):
        for low, high in pairwise(BANDS):
            if band := [one[:2] for one in answers if one.is_name == is_name and low <= (one.confidence or 0) < high]:
                confidence, right = np.mean(np.array(band, float), axis=0)
                print(f"{len(band)} {kind} from {low} to {high}: confidence {confidence:.3f}, right {right:.3f}")


def save(table: dict[str, float]) -> None:
    path = Path(model.__file__).with_name("weights.toml")
    text = path.read_text(encoding="utf-8")
    for name, weight in table.items():
        text = re.sub(rf"(?m)^{name} = \S+", f"{name} = {weight + 0.0}", text)
    path.write_text(text, encoding="utf-8")


def main(folders: list[Path]) -> None:
    tasks = [labelled_task(path) for folder in folders for path in sorted(folder.iterdir()) if path.is_dir()]
    use(_PRIOR)  # for the contexts and the votes, which must owe nothing to a site that is left out
    cases = list(chain.from_iterable(map(cases_of, [*tasks, parcel_task(_KNOWN_PARCELS), parcel_task(0)])))
    results = list(left_out(tasks, cases))
    report([calibrated(result, results) for result in results])
    names = (*model.FEATURES, "confidence_slope")
    save(dict(zip(names, [*fit(cases).tolist(), calibration(results)], strict=True)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+", metavar="FOLDER")
    main(parser.parse_args().folders)
