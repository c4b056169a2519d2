"""BINGO!'s classifier: a linear SVM at each node of a topic tree, on the terms of most mutual information.

The paper has hundreds of negative examples. We have five bookmarks, so the negatives are the crawled pages least like
them, and the SVM's confidence is joined with a page's likeness to the bookmarks, which ties it to the topic.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from scipy.sparse import vstack
from sklearn.svm import LinearSVC

from webcrawl.focus.method import Method, is_under
from webcrawl.focus.reading import TERMS, Floats, Reading
from webcrawl.focus.vectors import Array, Matrix, cosines, idf_of, rows_of, sigmoid, unit

FEATURES = 2000  # that each node's SVM sees
ON_TOPIC = 0.4  # the least confidence for a label
_LONE_LIKENESS = 0.1  # of two pages on one topic, where a single bookmark cannot tell
_NAMED = 1.5  # what a page's logit gains if its lead has the topic's name
_NEGATIVE = 0.25  # a page of less confidence may be a negative example
_TOP_TERMS = 30
_ARCHETYPE_WEIGHT = 0.5  # as an example, where a bookmark's is 1

# A page's prior logit is linear in the logarithm of its likeness to the bookmarks, as a share of theirs to each other.
_PRIOR_SLOPE, _PRIOR_BIAS = 3.5, -0.7
_MAX_USUAL_LIKENESS = 0.35  # bookmarks from one template are more alike than their topic is
_LIKENESS_SMOOTHING = 0.01
_MANY_BOOKMARKS = 3  # of which the nearest can be left out
_NEGATIVE_PRIOR = -3  # at most, for a page that is given as no example
# The weights in a page's logit: of its prior, and of the regressions on its text and on its lead.
_PRIOR, _TEXT, _LEAD = 0.6, 9, 6


@dataclass
class Sample:
    """Pages as unit vectors of their whole text and of their lead, which says what a page is."""

    text: Matrix
    lead: Matrix


class Space:
    """The pages to learn from, and what all topics share of them."""

    def __init__(self, readings: Sequence[Reading]) -> None:
        text, lead = (
            rows_of([r.terms for r in readings], [r.counts for r in readings]),
            rows_of([r.lead for r in readings]),
        )
        self._idf = idf_of(text), idf_of(lead)
        self.pages = Sample(unit(text, self._idf[0]), unit(lead, self._idf[1]))
        self.lead_cosines = cosines(self.pages.lead)
        self.inverses = [
            np.linalg.inv(k + np.eye(len(readings), dtype=np.float32))
            for k in (cosines(self.pages.text), self.lead_cosines)
        ]

    def sample(self, reading: Reading) -> Sample:
        return Sample(
            unit(rows_of([reading.terms], [reading.counts]), self._idf[0]), unit(rows_of([reading.lead]), self._idf[1])
        )


@dataclass
class Topic:
    """A node of the tree. Its examples are rows of a Space."""

    name: str
    words: Array  # the terms of its name
    method: Method
    top_terms_: Array = field(default_factory=lambda: np.zeros(0, np.int32))  # by their weight in its SVM

    def fit(self, space: Space, bookmarks: list[int], archetypes: list[int], against: list[int]) -> Self:
        """`against` are the user's negatives and the bookmarks of other topics. `confidence_` is that of each row."""
        pages, method = space.pages, self.method
        self._leads, self._name = pages.lead[bookmarks], np.zeros(TERMS, np.float32)
        self._name[self.words] = 1
        likeness = self._likeness(space.lead_cosines[:, bookmarks])
        own = space.lead_cosines[np.ix_(bookmarks, bookmarks)][~np.eye(len(bookmarks), dtype=bool)].reshape(
            len(bookmarks), -1
        )
        self._usual = self._likeness(own).mean() if len(bookmarks) > 1 else _LONE_LIKENESS
        prior = self._prior(likeness, pages)
        prior[against] = np.minimum(prior[against], _NEGATIVE_PRIOR)
        logit = _PRIOR * prior + self._self_train(space, sigmoid(prior), bookmarks)
        negatives = np.union1d(np.flatnonzero(sigmoid(logit) < _NEGATIVE), against).astype(int)
        self._fit_svm(
            pages, [*bookmarks, *archetypes], np.setdiff1d(negatives, [*bookmarks, *archetypes]), len(bookmarks)
        )
        self.margin_ = self._margin(pages)
        self.confidence_ = sigmoid(method.likeness * logit + method.svm * self.margin_)
        self.confidence_[bookmarks], self.confidence_[against] = 1.0, 0.0
        return self

    def confidence(self, page: Sample) -> float:
        """Of a page that was not learned from."""
        logit = (
            _PRIOR * self._prior(self._likeness((self._leads @ dense(page.lead))[None, :]), page)
            + page.text @ self._text
            + page.lead @ self._lead
        )
        return float(sigmoid(self.method.likeness * logit + self.method.svm * self._margin(page))[0])

    def _likeness(self, cosines: Array) -> Array:
        """The mean cosine to the bookmarks but the nearest, so that one odd bookmark draws nothing after it."""
        if cosines.shape[1] < _MANY_BOOKMARKS:
            return np.asarray(cosines.mean(axis=1) + _LIKENESS_SMOOTHING)
        return np.asarray((cosines.sum(axis=1) - cosines.max(axis=1)) / (cosines.shape[1] - 1) + _LIKENESS_SMOOTHING)

    def _prior(self, likeness: Array, pages: Sample) -> Array:
        named = pages.lead @ self._name > 0
        relative = likeness / min(self._usual, _MAX_USUAL_LIKENESS)
        return np.asarray(_PRIOR_SLOPE * np.log(relative) + _PRIOR_BIAS + _NAMED * self.method.name * named)

    def _self_train(self, space: Space, guesses: Array, bookmarks: list[int]) -> Array:
        """Each page's guess as all the others predict it, by ridge regression on the text and on the lead."""
        guesses[bookmarks] = 1.0
        centred = (guesses - guesses.mean()).astype(np.float32)
        duals = [inverse @ centred for inverse in space.inverses]
        self._text, self._lead = _TEXT * (duals[0] @ space.pages.text), _LEAD * (duals[1] @ space.pages.lead)
        text, lead = (centred - dual / np.diag(inverse) for dual, inverse in zip(duals, space.inverses, strict=True))
        return np.asarray(_TEXT * text + _LEAD * lead)

    def _fit_svm(self, pages: Sample, positives: list[int], negatives: Array, bookmarks: int) -> None:
        self._svm, self._bias = np.zeros(TERMS, np.float32), 0.0
        both = unit(pages.text + pages.lead)
        if not len(negatives):
            return
        good, bad = both[positives], both[negatives]
        chosen = most_informative(good, bad)
        rows = vstack([good, bad]).tocsc()[:, chosen].tocsr()
        rows.indices, rows.indptr = rows.indices.astype(np.int32), rows.indptr.astype(np.int32)
        labels = np.arange(rows.shape[0]) < len(positives)
        weights = np.where((np.arange(len(labels)) >= bookmarks) & labels, _ARCHETYPE_WEIGHT, 1.0)
        svm = LinearSVC(C=1.0, class_weight="balanced", dual=True, tol=1e-2, random_state=0).fit(rows, labels, weights)
        self._svm[chosen], self._bias = svm.coef_[0], float(svm.intercept_[0])
        self.top_terms_ = chosen[np.argsort(-svm.coef_[0])[:_TOP_TERMS]]

    def _margin(self, pages: Sample) -> Array:
        return np.asarray(unit(pages.text + pages.lead) @ self._svm + self._bias)


def most_informative(good: Matrix, bad: Matrix) -> Array:
    """The terms of greatest P(term, class) log2(P(term, class) / (P(term) P(class))), for either class."""
    terms, columns = np.unique(np.concatenate([good.indices, bad.indices]), return_inverse=True)
    having = np.array([np.bincount(part, minlength=len(terms)) for part in (columns[: good.nnz], columns[good.nnz :])])
    sizes = np.array([[good.shape[0]], [bad.shape[0]]])
    joint = having / sizes.sum()
    information = joint * np.log2(np.maximum(having, 1e-9) * sizes.sum() / (having.sum(axis=0) * sizes))
    return np.asarray(terms[np.argsort(-information.max(axis=0), kind="stable")[:FEATURES]])


def dense(row: Matrix) -> Floats:
    vector = np.zeros(TERMS, np.float32)
    vector[row.indices] = row.data
    return vector


def classify(confidences: dict[str, float]) -> tuple[str | None, float]:
    """From the root down, into the surest child while one is sure. A child's confidence vouches for its parent."""

    def subtree_confidence(name: str) -> float:
        return max(value for other, value in confidences.items() if is_under(other, name))

    label, confidence = None, 0.0
    while children := [name for name in confidences if name.rpartition("/")[0] == (label or "")]:
        best = max(children, key=subtree_confidence)
        if subtree_confidence(best) <= ON_TOPIC:
            return label, confidence if label else subtree_confidence(best)
        label, confidence = best, subtree_confidence(best)
    return label, confidence
