"""TF-IDF vectors of hashed terms."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from webcrawl.focus.reading import TERMS, Floats, Ints
from webcrawl.focus.tfidf import positive_idf, sublinear_tf

Matrix = Any  # a csr_array; SciPy has no types
Array = NDArray[Any]

_MIN_COMMON, _COMMON_ONE_IN = 8, 25  # a term is common if more rows have it than both say
_MAX_LOGIT = 30


def rows_of(terms: Sequence[Ints], counts: Sequence[Ints] | None = None) -> Matrix:
    """A row for each page, of 1 + ln(count)."""
    flat = np.concatenate(terms)
    data = np.ones(len(flat), np.float32) if counts is None else np.concatenate(counts).astype(np.float32)
    matrix = csr_array((data, flat, np.cumsum([0, *map(len, terms)], dtype=np.int32)), shape=(len(terms), TERMS))
    matrix.sum_duplicates()
    matrix.data = sublinear_tf(matrix.data, np.log)
    return matrix


def rows_from_table(table: Array) -> Matrix:
    """A row for each row of a table of terms, in which 0 is none."""
    present = table != 0
    data = np.ones(present.sum(), np.float32)
    starts = np.concatenate([[0], np.cumsum(present.sum(axis=1))]).astype(np.int32)
    return csr_array((data, table[present].astype(np.int32), starts), shape=(len(table), TERMS))


def idf_of(matrix: Matrix) -> Floats:
    having = np.bincount(matrix.indices, minlength=TERMS).astype(np.float32)
    return np.asarray(positive_idf(matrix.shape[0], having, np.log), np.float32)


def unit(matrix: Matrix, idf: Floats | None = None) -> Matrix:
    """Each row weighted by `idf`, at length 1."""
    data = matrix.data if idf is None else matrix.data * idf[matrix.indices]
    sizes = np.diff(matrix.indptr)
    squares = np.add.reduceat(np.append(data * data, np.float32(0)), matrix.indptr[:-1])
    return csr_array(
        (data / np.repeat(np.sqrt(squares + 1e-12), sizes), matrix.indices, matrix.indptr), shape=matrix.shape
    )


def cosines(matrix: Matrix) -> Array:
    """Of all pairs of unit rows. Terms that many rows share are multiplied as a dense block, which is far quicker."""
    used, columns, having = np.unique(matrix.indices, return_inverse=True, return_counts=True)
    narrow = csr_array((matrix.data, columns, matrix.indptr), shape=(matrix.shape[0], len(used))).tocsc()
    common = having > max(_MIN_COMMON, matrix.shape[0] / _COMMON_ONE_IN)
    dense, rare = narrow[:, common].toarray(), narrow[:, ~common]
    return np.asarray(dense @ dense.T + (rare @ rare.T).toarray())


def sigmoid(values: Array) -> Array:
    return np.asarray(1 / (1 + np.exp(-np.clip(values, -_MAX_LOGIT, _MAX_LOGIT))))
