"""`webcrawl extract`: the stages of a crawl, on saved pages."""

import argparse
import sys
from importlib import import_module
from pkgutil import resolve_name

from webcrawl.command.inputs import Inputs
from webcrawl.command.output import plan_output
from webcrawl.errors import Exit, WriteError, explain
from webcrawl.fetch import Fetch
from webcrawl.gates import gate_in_place_of_list
from webcrawl.page import Kind
from webcrawl.run.arguments import FOR_STAGES, Arguments
from webcrawl.run.feeds import Feed
from webcrawl.run.progress import Progress
from webcrawl.run.run import Run
from webcrawl.run.saved import Saved, Unreadable
from webcrawl.run.stage import Stage
from webcrawl.run.visit import Visit
from webcrawl.urls import host_of

_ARGUMENTS = ("types", "rows", "next", "since", *FOR_STAGES)
_MAX_REMARKS = 20


def run(options: argparse.Namespace) -> Exit:
    given = {name: value for name in _ARGUMENTS if (value := getattr(options, name)) is not None}
    arguments = Arguments.read(given, _ARGUMENTS)
    inputs = Inputs(options.inputs, options.url)
    plan = plan_output(options, inputs.files)
    kind = Kind(options.kind) if options.kind else Kind.LIST if arguments.rows else None
    extraction = Extraction(arguments, kind, plan.open())
    progress = Progress(items_on_stdout=plan.path is None)
    try:
        for saved in inputs:
            extraction.add(saved)
            progress.page_done(extraction.run.written)
        extraction.finish()
    finally:
        progress.close()
        extraction.close()
    print(extraction.summary(), file=sys.stderr)
    return Exit.ATTENTION if extraction.failures or extraction.run.failures else Exit.OK


class Extraction:
    """Every page is written whole, whatever other pages repeat. A host's pages share their wrappers."""

    def __init__(self, arguments: Arguments, kind: Kind | None, feed: Feed) -> None:
        self.run = Run(arguments, repeats=True)
        order = import_module("webcrawl.settings").ITEM_PIPELINES
        pipelines = (resolve_name(name) for name in sorted(order, key=order.get))
        self.run.stages = [pipeline(self.run) for pipeline in pipelines if issubclass(pipeline, Stage)]
        self.failures: list[str] = []
        self._remarks: list[str] = []
        self._kind = kind
        self._feed = feed

    def add(self, saved: Saved | Unreadable) -> None:
        if isinstance(saved, Unreadable):
            self.failures.append(f"{saved.what}: {saved.reason}")
            return
        try:
            with self.run.transaction():
                self._process(saved)
        except WriteError:
            raise
        except Exception as error:  # noqa: BLE001  # one bad page never ends a run
            self.failures.append(f"{saved.page.url}: {explain(error)}")
        self._deliver()

    def finish(self) -> None:
        with self.run.transaction():
            self.run.finish(self.run.site(Fetch("http://localhost/")))
        self._deliver()

    def _deliver(self) -> None:
        while batch := self.run.outbox.after(0):
            self._feed.write([line for _, line in batch])
            with self.run.transaction():
                self.run.outbox.clear(batch[-1][0])

    def close(self) -> None:
        self._feed.close()
        self.run.state.close()

    def summary(self) -> str:
        lines = [*(f"not read: {failure}" for failure in self.failures), *self._remarks]
        return "\n  ".join([self.run.summary(), *lines])

    def _process(self, saved: Saved) -> None:
        page = saved.page
        # Saved files have no host, so those of one folder stand for one site.
        place = f"http://{host}/" if (host := host_of(page.url)) else page.url.rpartition("/")[0]
        site = self.run.site(Fetch(saved.site or place))
        visit = Visit(
            page,
            site,
            self._kind or saved.kind or Kind.DETAIL,
            saved.parent,
            saved.walk,
            saved.key,
            saved.kind is not None,
        )
        if not (self._kind or saved.kind):
            visit.kind = self.run.kind_of(visit)
        self.run.process(visit)
        self.failures += (f"{skipped['url']}: {skipped['reason']}" for skipped in site.skipped)
        if not site.skipped and visit.kind is Kind.LIST and "record" in self.run.arguments.types:
            self._remark_on(visit)
        site.save(self.run.state.db)
        del self.run.sites[site.id]

    def _remark_on(self, visit: Visit) -> None:
        if len(self._remarks) < _MAX_REMARKS and not self.run.lists.read(visit).rows:
            why = self.run.lists.why_no_rows(visit, gate_in_place_of_list(visit.page))
            self._remarks.append(f"no records: {visit.page.url}: {why}")
