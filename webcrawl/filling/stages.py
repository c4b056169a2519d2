"""The kinds of notice in the life of a parcel or a tender, their words, and the stages to which they lead."""

import re
from collections.abc import Sequence
from enum import Enum, StrEnum
from functools import lru_cache

from webcrawl.filling.attributes import Attribute
from webcrawl.text.normalize import fold
from webcrawl.words import languages, pattern


class Stage(StrEnum):
    OFFERED = "offered"
    SUSPENDED = "suspended"
    CANCELLED = "cancelled"
    FAILED = "failed"
    AWARDED = "awarded"


class Act(StrEnum):
    """What a notice does. Where the words of several stand together, the first here counts."""

    REOFFER = "reoffer"
    RESUMPTION = "resumption"
    CANCELLATION = "cancellation"
    SUSPENSION = "suspension"
    FAILURE = "failure"
    CORRECTION = "correction"
    AWARD = "award"
    RESULT = "result"  # an award or a failure
    OFFER = "offer"


class Role(Enum):
    """What a column has to do with an entity's life."""

    ANNOUNCED = "announced_column"
    STATUS = "status_column"
    OUTCOME = "outcome_column"
    ASKING = "asking_column"


STAGE_AFTER = {
    Act.OFFER: Stage.OFFERED,
    Act.RESUMPTION: Stage.OFFERED,
    Act.SUSPENSION: Stage.SUSPENDED,
    Act.CANCELLATION: Stage.CANCELLED,
    Act.FAILURE: Stage.FAILED,
    Act.AWARD: Stage.AWARDED,
}
TURNS = frozenset({Act.SUSPENSION, Act.RESUMPTION, Act.CANCELLATION})
AMENDMENTS = TURNS | {Act.CORRECTION}  # they name an entity, and do not describe it


@lru_cache(maxsize=16384)
def acts_in(text: str, *, is_title: bool = False) -> tuple[Act, ...]:
    """Those whose words the text has, the one that counts first."""
    text = fold(text).strip(" 。.,;:")
    forms = ("{}", "{}_title") if is_title else ("{}",)
    return tuple(act for act in Act if any(pattern("stages", form.format(act)).search(text) for form in forms))


def role_of(attribute: Attribute) -> Role | None:
    name = fold(attribute.name).replace("_", " ")
    return next((role for role in Role if pattern("stages", role.value).fullmatch(name)), None)


def is_sheet_of_trade(attributes: Sequence[Attribute]) -> bool:
    """Whether the table is of things that have such lives. A book's page may speak of an auction too."""
    has_prices = any(role_of(attribute) in (Role.ASKING, Role.OUTCOME) for attribute in attributes)
    return has_prices or any(pattern("stages", "sheet").search(fold(attribute.name)) for attribute in attributes)


def stage_named(text: str) -> Stage | None:
    """The stage that a cell of the status column means."""
    for table in languages("stages").values():
        if stage := dict(zip(table.get("stages", ()), Stage, strict=False)).get(fold(text)):
            return stage
    return next((STAGE_AFTER[act] for act in acts_in(text, is_title=True) if act in STAGE_AFTER), None)


def word_for(stage: Stage, column: Attribute) -> str:
    """As the user's own cells have it, or else in the language of the column's header."""
    if own := next((cell for cell in column.examples if stage_named(cell) is stage), None):
        return own
    for table in reversed(languages("stages").values()):
        if any(re.fullmatch(header, fold(column.name)) for header in table.get(Role.STATUS.value, ())):
            return str(dict(zip(Stage, table.get("stages", ()), strict=False)).get(stage, stage.value))
    return stage.value
