"""A data table, as text."""

from dataclasses import dataclass, field

from webcrawl.parsing import Element


@dataclass
class Table:
    """`links` and `sections` run beside `rows`. A label-and-value table has no `header`; its `records` say it all.

    `notes` are the rows of one cell that head no section.
    """

    index: int
    caption: str | None
    header: list[str]
    rows: list[list[str]]
    records: list[dict[str, str]]
    links: list[list[str | None]]
    sections: list[str | None]
    notes: list[str]
    element: Element = field(repr=False, compare=False)

    def fields(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "element"}
