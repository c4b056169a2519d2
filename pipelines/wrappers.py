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
        for seen in self.trackers.lists.read(visit).rows:
            if not seen.is_before(self.arguments.since):
                topic = self.trackers.topics.judge(seen.row.text).topic
                record = Record(**visit.stamp(seen.id), fields=seen.row.fields, link=seen.row.address, topic=topic)
                yield Found(record, seen.record_fingerprint)
