"""Extraction on several cores. Each process reads all the input, and takes the sites that it comes to first."""

import heapq
import os
import pickle
import signal
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from webcrawl.command.inputs import Inputs
from webcrawl.errors import WriteError
from webcrawl.inputs.arguments import Arguments
from webcrawl.inputs.saved import Saved
from webcrawl.items import digest
from webcrawl.page import Kind
from webcrawl.run.extraction import Extraction, Result

_BYTES_A_PROCESS = 2_000_000  # of input; less does not pay for starting one
_MAX_PROCESSES = 8


def processes_for(inputs: Inputs) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _MAX_PROCESSES, inputs.size // _BYTES_A_PROCESS) or 1


def in_parallel(
    inputs: Inputs,
    arguments: Arguments,
    kind: Kind | None,
    count: int,
    stats: Counter[str],
    tick: Callable[[int], None],
) -> Iterator[Result]:
    """The results in the order of the input. They wait in temporary files, which only our own processes write."""
    import multiprocessing  # slow to import, and a small job has no use for it

    with TemporaryDirectory(ignore_cleanup_errors=True) as name:  # Windows cannot delete a file that is still open
        folder, done = Path(name), multiprocessing.Value("q", 0)
        spools = [folder / f"results-{number}" for number in range(count)]
        workers = [
            multiprocessing.Process(target=_work, args=(inputs, arguments, kind, spool, done), daemon=True)
            for spool in spools
        ]
        for worker in workers:
            worker.start()
        for worker in workers:
            while worker.exitcode is None:
                worker.join(0.2)
                tick(done.value)
            if worker.exitcode:
                raise WriteError(
                    f"a process of the extraction ended with status {worker.exitcode}; is the memory or the disk full?"
                )
        for _, result in heapq.merge(*map(_read, spools), key=lambda entry: entry[0]):
            if isinstance(result, Result):
                yield result
            else:
                stats.update(result)


def _work(inputs: Inputs, arguments: Arguments, kind: Kind | None, spool: Path, done: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    owned: dict[str, bool] = {}
    with closing(Extraction(arguments, kind)) as extraction, spool.open("wb") as file:
        for place, saved in enumerate(inputs):
            home = saved.home if isinstance(saved, Saved) else ""
            if home not in owned:
                owned[home] = _claim(spool.with_name(digest(home)))
            if owned[home]:
                result = extraction.add(saved)
                extraction.hand_over(result)
                pickle.dump((place, result), file)
                done.value += 1
        pickle.dump((float("inf"), extraction.summary.stats), file)


def _claim(path: Path) -> bool:
    with suppress(FileExistsError):
        path.touch(exist_ok=False)
        return True
    return False


def _read(spool: Path) -> Iterator[tuple[float, Result | Counter[str]]]:
    with spool.open("rb") as file:
        while file.peek(1):
            yield pickle.load(file)
