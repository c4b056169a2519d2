"""The stages of a crawl, on pages that no spider of ours has fetched."""

from dataclasses import dataclass, field
from importlib import import_module
from pkgutil import resolve_name

from webcrawl.dom.frames import with_inline_frames
from webcrawl.errors import WriteError, explain
from webcrawl.fetch import Fetch
from webcrawl.gates import gate_in_place_of_list
from webcrawl.inputs.arguments import Arguments
from webcrawl.inputs.saved import Saved, Unreadable
from webcrawl.items import timestamp
from webcrawl.jsonlists import as_notice
from webcrawl.jsonlists.notices import is_one_notice
from webcrawl.page import Kind, Page
from webcrawl.run.pipeline import Pipeline
from webcrawl.run.run import Run
from webcrawl.state.filling import StoredPage
from webcrawl.state.sets import StoredList
from webcrawl.tracking.visit import Visit


@dataclass
class Result:
    """What one page gave: lines for the feed, lines for the user, and what the stages keep for the run's end."""

    lines: list[bytes] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    lists: list[StoredList] = field(default_factory=list)
    pages: list[StoredPage] = field(default_factory=list)


class Extraction:
    """Every page is written whole, whatever other pages repeat. A host's pages share their wrappers."""

    def __init__(self, arguments: Arguments, kind: Kind | None = None) -> None:
        self.arguments, self._kind = arguments, kind
        self._run = run = Run(arguments, crawls=False)
        self.summary, self.state = run.summary, run.state
        order = import_module("webcrawl.settings").ITEM_PIPELINES_BASE
        stages = [resolve_name(name)(arguments, run.trackers) for name in sorted(order, key=order.get)]
        self._pipeline = Pipeline(stages, arguments.types, run.state.outbox, run.summary, repeats=True)
        self._nowhere = run.trackers.sites.open(Fetch("http://localhost/nowhere"))

    def add(self, saved: Saved | Unreadable, kind: Kind | None = None) -> Result:
        result = Result()
        if isinstance(saved, Unreadable):
            return Result(failures=[f"{saved.what}: {saved.reason}"])
        try:
            with self._run.transaction():
                self._process(saved, kind or self._kind or saved.kind, result)
                result.lines = self.state.outbox.take()
        except WriteError:
            raise
        except Exception as error:  # noqa: BLE001  # one bad page never ends a run
            result.failures.append(f"{saved.page.url}: {explain(error)}")
        return result

    def finish(self) -> list[bytes]:
        with self._run.transaction():
            self._pipeline.finish(self._nowhere, timestamp(self._run.clock()))
            return self.state.outbox.take()

    def hand_over(self, result: Result) -> None:
        """Move what the stages have kept into the result, for another extraction to finish with."""
        if self.arguments.sets or self.arguments.known:
            result.lists, result.pages = self.state.sets.take_lists(), self.state.filling.take_pages()

    def take_over(self, result: Result) -> None:
        self.state.sets.add_lists(self._nowhere.id, result.lists)
        for page in result.pages:
            self.state.filling.keep(self._nowhere.id, page)

    def close(self) -> None:
        self.state.close()

    def _process(self, saved: Saved, kind: Kind | None, result: Result) -> None:
        sites, lists = self._run.trackers.sites, self._run.trackers.lists
        site = sites.open(Fetch(saved.home))
        page = with_inline_frames(_opened(saved.page, kind))
        visit = Visit(page, site, kind or Kind.DETAIL, saved.parent, saved.run_number, saved.key)
        visit.crawled, visit.needs_kind = saved.kind is not None, kind is None
        try:
            self._pipeline.process(visit)
        finally:
            sites.drop(site)
        result.failures += (f"{skipped['url']}: {skipped['reason']}" for skipped in site.skipped)
        wants_rows = visit.kind is Kind.LIST and "record" in self.arguments.types and not site.skipped
        if wants_rows and not lists.read(visit).rows:
            why = lists.why_no_rows(visit, gate_in_place_of_list(visit.page))
            result.remarks.append(f"no records: {visit.page.url}: {why}")
        sites.save(site)


def _opened(page: Page, kind: Kind | None) -> Page:
    """JSON with a notice's HTML in it is that notice."""
    if kind is None:
        return as_notice(page) if is_one_notice(page) else page
    return as_notice(page) if kind in (Kind.DETAIL, Kind.ARTICLE) else page
