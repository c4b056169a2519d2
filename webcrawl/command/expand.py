"""`webcrawl expand`: new seeds on the lists that a crawl's state has gathered."""

import argparse
import sys
from contextlib import closing

from webcrawl.command.output import plan_output
from webcrawl.errors import Exit, InputError
from webcrawl.inputs.arguments import Arguments
from webcrawl.items import to_line
from webcrawl.run.run import Run
from webcrawl.state.database import check_folder
from webcrawl.tracking.sets import entities

_ARGUMENTS = ("state", "expand", "expand_file", "expansion")


def run(options: argparse.Namespace) -> Exit:
    arguments = Arguments.of_options(options, _ARGUMENTS)
    if not arguments.sets:
        raise InputError("give the seeds, as --expand NAME,NAME or --expand-file FILE")
    check_folder(options.state)
    plan, trial = plan_output(options, []), Run(arguments)
    with closing(trial.state):
        if trial.state.db.execute("SELECT 1 FROM name_lists").fetchone() is None:
            raise InputError(
                f"the state in {options.state} has no lists; a crawl gathers them only when it is given expand"
            )
        trial.state.db.execute("BEGIN")  # never committed: a trial leaves the state as it was
        with closing(plan.open()) as feed:
            feed.write([to_line(vars(item)) for item in entities(trial)])
    for line in trial.failures + trial.remarks:
        print(f"webcrawl: {line}", file=sys.stderr)
    return trial.exit
