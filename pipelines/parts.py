"""The pages within a page: an archive's members, and the notices that a JSON list has in its rows."""

from collections.abc import Iterator
from dataclasses import replace

from webcrawl.page import Kind
from webcrawl.run.stage import Stage
from webcrawl.tracking.lists import notices_in_rows
from webcrawl.tracking.visit import Visit


class PartsStage(Stage):
    """It names what could not be read of a page, and hands on each part as a page of its own."""

    def hand_on(self, visit: Visit) -> Iterator[Visit]:
        page = visit.page
        for problem in page.problems:
            visit.site.skip(page.url, problem)
        yield visit
        for part in page.parts:
            yield replace(
                visit,
                page=replace(part, request=page.request),
                key=f"{visit.key}#{part.url.partition('#')[2]}",
                body=b"",
            )
        if visit.kind is Kind.LIST and self.arguments.types & {"page", "table", "filled"}:
            for seen, notice in notices_in_rows(visit, self.trackers.lists.read(visit)):
                if not seen.is_before(self.arguments.since):
                    yield replace(visit, page=notice, kind=Kind.DETAIL, parent=seen.id, key=f"row {seen.id}", body=b"")
