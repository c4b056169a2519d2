"""`webcrawl expand`: new seeds on the lists that a crawl's state has gathered."""

import argparse
import sys
from contextlib import closing
from datetime import UTC, datetime

from webcrawl.command.output import plan_output
from webcrawl.errors import Exit, InputError
from webcrawl.inputs.arguments import Arguments
from webcrawl.items import timestamp, to_line
from webcrawl.state.database import State, check_folder
from webcrawl.tracking.sets import SetTracker
from webcrawl.tracking.summary import Summary

_ARGUMENTS = ("state", "expand", "expand_file", "expansion")


def run(options: argparse.Namespace) -> Exit:
    arguments = Arguments.of_options(options, _ARGUMENTS)
    if not arguments.sets:
        raise InputError("give the seeds, as --expand NAME,NAME or --expand-file FILE")
    check_folder(options.state)
    plan, summary = plan_output(options, []), Summary()
    with closing(State(options.state)) as state, state.trial():
        if not state.sets.has_lists():
            way_out = "a crawl gathers them only when it is given expand"
            raise InputError(f"the state in {options.state} has no lists; {way_out}")
        items = SetTracker(state.sets, summary).entities(
            arguments.sets, arguments.expansion, timestamp(datetime.now(UTC))
        )
        with closing(plan.open()) as feed:
            feed.write([to_line(vars(item)) for item in items])
    for line in summary.failures + summary.remarks:
        print(f"webcrawl: {line}", file=sys.stderr)
    return summary.exit
