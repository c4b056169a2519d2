"""A snippet: a text that could be a value, with its label and its place in the template."""

from dataclasses import dataclass
from typing import NamedTuple

from webcrawl.filling.attributes import UNTOLD, Notation
from webcrawl.filling.spans import Scope


class Setting(NamedTuple):
    """What all the text of one element shares. `box` numbers its table, and `names` are the nearest classes and ids."""

    path: int = 0
    names: str = ""
    heading: int = 0  # 3 in the title, 2 in an h1, 1 in a lesser heading
    aside: bool = False
    linked: bool = False
    box: int = 0

    @property
    def is_menu_entry(self) -> bool:
        return self.aside and self.linked


@dataclass(slots=True)
class Snippet:
    """A label is `firm` if a colon, a header or a sentence ties it to the text, and not if it merely comes before.

    `row` numbers the row or the record of a table, a list or a JSON reply, from 1.
    """

    text: str
    label: str
    firm: bool
    part: str
    setting: Setting
    ordinal: int = 0  # among the page's lines with the same path
    line: int = 0
    row: int = 0
    unit: str | None = None
    notation: Notation = UNTOLD
    sentence: int = 0  # these three are as its Span has them
    clause: int = 0
    scope: Scope = Scope.UNTOLD
    section: str = ""  # the heading above it
    rank: int = 0  # of the bidder that it is about, from 1
