"""Learning which clues do not stay with their rows: tokens, clocks, positions and page numbers."""

from dataclasses import dataclass

from webcrawl.tracking.changes import MIN_ROWS, is_sweeping
from webcrawl.tracking.clues import Clues, PageClues, are_later_serials

_WITH_WITNESS = 2  # groups that are proof enough, where another clue stayed with each


@dataclass(frozen=True)
class Twins:
    """The clues of the rows that have the same cells, often just one: as they were, and as they are."""

    old: list[Clues]
    new: list[Clues]
    is_dated: bool
    has_others_link: bool  # one of them now has a link that another row had

    def values(self, name: str) -> tuple[set[str], set[str]]:
        return {c[name] for c in self.old if name in c}, {c[name] for c in self.new if name in c}

    def kept(self, name: str) -> bool:
        old, new = self.values(name)
        return not old.isdisjoint(new)

    def lost(self, name: str) -> bool:
        return all(self.values(name)) and not self.kept(name)


def volatile_clues(groups: list[Twins], page: PageClues) -> set[str]:
    return {name for name in page.values if _is_volatile(name, groups, page)}


def _is_volatile(name: str, groups: list[Twins], page: PageClues) -> bool:
    lost = [group for group in groups if group.lost(name)]
    if not lost:
        return False
    if name in page.positions and any(_was_displaced(name, group, page) for group in lost):
        return True
    witnessed = all(any(map(group.kept, page.distinct)) for group in lost)
    if witnessed and name in page.constant and sum(len(group.new) for group in lost) >= _WITH_WITNESS:
        return True
    if not (witnessed or page.is_weak(name)) and _may_be_posted_again(name, lost):
        return False
    return is_sweeping(len(lost), len(groups), _proof_needed(name in page.tokens, witnessed))


def _proof_needed(looks_like_token: bool, witnessed: bool) -> int:
    return 1 if looks_like_token else _WITH_WITNESS if witnessed else MIN_ROWS


def _was_displaced(name: str, group: Twins, page: PageClues) -> bool:
    """An id is never handed on to another row, and a position is."""
    return group.has_others_link or not group.values(name)[0].isdisjoint(page.values[name])


def _may_be_posted_again(name: str, lost: list[Twins]) -> bool:
    """A bulletin without dates may have the same titles every day, under new numbers."""
    old = [value for group in lost for value in group.values(name)[0]]
    new = [value for group in lost for value in group.values(name)[1]]
    return not any(group.is_dated for group in lost) and are_later_serials(old, new)
