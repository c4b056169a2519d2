"""A `record` item for each row of a list."""

from collections.abc import Iterable
from typing import ClassVar

from webcrawl.items import Record
from webcrawl.page import Kind
from webcrawl.run.stage import Found, Stage
from webcrawl.tracking.visit import Visit


class WrapperStage(Stage):
    makes: ClassVar = {"record": {Kind.LIST}}

    def extract(self, visit: Visit) -> Iterable[Found]:
        rows = self.run.lists.read(visit).rows
        for seen, (topic, _) in zip(rows, self.run.topics_of([seen.row.text for seen in rows]), strict=True):
            if not seen.is_before(self.run.arguments.since):
                yield Found(
                    Record(**visit.stamp(seen.id), fields=seen.row.fields, link=seen.row.link, topic=topic),
                    seen.fingerprint,
                )
