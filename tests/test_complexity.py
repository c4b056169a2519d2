"""Functions stay simple, by radon's cyclomatic complexity, which counts `and`, `or` and comprehensions too."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import pytest
from radon.complexity import cc_visit
from radon.visitors import Function

ROOT = Path(__file__).parent.parent
FOLDERS = ("webcrawl", "spiders", "pipelines", "settings")
SIMPLE = 10
LIMIT = 20
MAX_SHARE_NOT_SIMPLE = 0.05


def functions_in(blocks: Iterable[object]) -> Iterator[Function]:
    """Radon lists methods beside their classes, and inner functions only inside their outer ones."""
    for block in blocks:
        if isinstance(block, Function):
            yield block
            yield from functions_in(block.closures)


@pytest.fixture(scope="module")
def complexities() -> dict[str, int]:
    found = {}
    for folder in FOLDERS:
        paths = sorted((ROOT / folder).rglob("*.py"))
        assert paths, f"{folder}/ has no source"
        for path in paths:
            for function in functions_in(cc_visit(path.read_text(encoding="utf-8"))):
                found[f"{path.relative_to(ROOT)}:{function.lineno} {function.fullname}"] = function.complexity
    return found


def over(limit: int, complexities: dict[str, int]) -> list[str]:
    return [f"{name}: {complexity}" for name, complexity in complexities.items() if complexity > limit]


def test_few_functions_are_complex(complexities):
    found = over(SIMPLE, complexities)
    assert len(found) < MAX_SHARE_NOT_SIMPLE * len(complexities), "\n".join([f"of {len(complexities)}:", *found])


def test_no_function_is_past_the_limit(complexities):
    assert over(LIMIT, complexities) == []
