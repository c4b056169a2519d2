"""The stages of a crawl, on pages that no spider of ours has fetched."""

from dataclasses import dataclass, field
from importlib import import_module
from pkgutil import resolve_name
from typing import Any

from webcrawl.errors import WriteError, explain
from webcrawl.fetch import Fetch
from webcrawl.gates import gate_in_place_of_list
from webcrawl.inputs.arguments import Arguments
from webcrawl.inputs.saved import Saved, Unreadable
from webcrawl.page import Kind
from webcrawl.run.run import Run
from webcrawl.run.stage import Stage
from webcrawl.tracking.visit import Visit

_GATHERED = ("name_lists", "fill_pages")  # the tables that stages keep for the run's end


@dataclass
class Result:
    """What one page gave: lines for the feed, and lines for the user."""

    lines: list[bytes] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    gathered: dict[str, list[dict[str, Any]]] = field(default_factory=dict)


class Extraction:
    """Every page is written whole, whatever other pages repeat. A host's pages share their wrappers."""

    def __init__(self, arguments: Arguments, kind: Kind | None = None) -> None:
        self.run = Run(arguments, repeats=True)
        order = import_module("webcrawl.settings").ITEM_PIPELINES
        pipelines = (resolve_name(name) for name in sorted(order, key=order.get))
        self.run.stages = [pipeline(self.run) for pipeline in pipelines if issubclass(pipeline, Stage)]
        self._kind = kind
        self._nowhere = self.run.site(Fetch("http://localhost/"))

    def add(self, saved: Saved | Unreadable, kind: Kind | None = None) -> Result:
        result = Result()
        if isinstance(saved, Unreadable):
            return Result(failures=[f"{saved.what}: {saved.reason}"])
        try:
            with self.run.transaction():
                self._process(saved, kind or self._kind or saved.kind, result)
                result.lines = self.run.outbox.take()
        except WriteError:
            raise
        except Exception as error:  # noqa: BLE001  # one bad page never ends a run
            result.failures.append(f"{saved.page.url}: {explain(error)}")
        return result

    def finish(self) -> list[bytes]:
        with self.run.transaction():
            self.run.finish(self._nowhere)
            return self.run.outbox.take()

    def hand_over(self, result: Result) -> None:
        """Move what the stages have kept into the result, for another extraction to finish with."""
        for table in _GATHERED if self.run.arguments.sets or self.run.arguments.known else ():
            rows = self.run.state.db.execute(f"DELETE FROM {table} RETURNING *")
            names = [column[0] for column in rows.description]
            result.gathered[table] = [dict(zip(names, row, strict=True)) for row in rows]

    def take_over(self, result: Result) -> None:
        for table, rows in result.gathered.items():
            for row in rows:
                row |= {"site": self._nowhere.id} | ({"id": None} if "id" in row else {})
                self.run.state.db.execute(
                    f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * len(row))})", list(row.values())
                )

    def close(self) -> None:
        self.run.state.close()

    def _process(self, saved: Saved, kind: Kind | None, result: Result) -> None:
        site = self.run.site(Fetch(saved.home))
        visit = Visit(
            saved.page, site, kind or Kind.DETAIL, saved.parent, saved.walk, saved.key, saved.kind is not None
        )
        try:
            visit.kind = kind or self.run.kind_of(visit)
            self.run.process(visit)
        finally:
            del self.run.sites[site.id]
        result.failures += (f"{skipped['url']}: {skipped['reason']}" for skipped in site.skipped)
        wants_rows = visit.kind is Kind.LIST and "record" in self.run.arguments.types and not site.skipped
        if wants_rows and not self.run.lists.read(visit).rows:
            why = self.run.lists.why_no_rows(visit, gate_in_place_of_list(visit.page))
            result.remarks.append(f"no records: {visit.page.url}: {why}")
        site.save(self.run.state.db)
