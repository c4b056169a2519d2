"""`webcrawl extract`: the stages of a crawl, on saved pages."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import closing

from webcrawl.command.inputs import Inputs
from webcrawl.command.output import plan_output
from webcrawl.command.parallel import in_parallel, processes_for
from webcrawl.errors import Exit
from webcrawl.inputs.arguments import FOR_SAVED_PAGES, Arguments
from webcrawl.page import Kind
from webcrawl.run.extraction import Extraction, Result
from webcrawl.run.progress import Progress

_MAX_REMARKS = 20


def run(options: argparse.Namespace) -> Exit:
    arguments = Arguments.of_options(options, FOR_SAVED_PAGES)
    inputs = Inputs(options.inputs, options.url)
    plan = plan_output(options, inputs.files)
    kind = Kind(options.kind) if options.kind else Kind.LIST if arguments.rows else None
    remarks: list[str] = []
    with (
        closing(Extraction(arguments, kind)) as extraction,
        closing(plan.open()) as feed,
        closing(Progress(items_on_stdout=plan.path is None)) as progress,
    ):
        for result in _results(inputs, extraction, kind, progress):
            feed.write(result.lines)
            extraction.summary.failures += (f"not read: {failure}" for failure in result.failures)
            remarks += result.remarks[: _MAX_REMARKS - len(remarks)]
        feed.write(extraction.finish())
    print("\n  ".join([str(extraction.summary), *remarks]), file=sys.stderr)
    return extraction.summary.exit


def _results(inputs: Inputs, extraction: Extraction, kind: Kind | None, progress: Progress) -> Iterator[Result]:
    summary = extraction.summary
    if (count := processes_for(inputs)) > 1:
        for result in in_parallel(inputs, extraction.arguments, kind, count, summary.stats, progress.pages_done):
            extraction.take_over(result)
            yield result
    else:
        for saved in inputs:
            yield extraction.add(saved)
            progress.page_done(summary.written)
