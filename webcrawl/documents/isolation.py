"""Reading a file in a process of its own, since native code that runs out of memory ends its process."""

import os
import pickle
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress

from webcrawl.documents import limits
from webcrawl.documents.limits import MIB, Budget, LimitError
from webcrawl.errors import PageError

Reader = Callable[[bytes, str, Budget], str]


def read_isolated(read: Reader, body: bytes, kind: str, budget: Budget) -> str:
    command = [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"]
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}  # under Scrapyd, we are in an egg
    request, start = pickle.dumps((read, body, kind, budget, limits.MAX_MEMORY)), time.monotonic()
    try:
        done = subprocess.run(
            command, input=request, capture_output=True, env=environment, timeout=limits.MAX_SECONDS, check=False
        )
    except subprocess.TimeoutExpired as error:
        raise LimitError(f"{limits.MAX_SECONDS} seconds of reading") from error
    finally:
        budget.started -= time.monotonic() - start
    if done.returncode:
        raise PageError(f"it is damaged, or over the limit of {limits.MAX_MEMORY // MIB:,} MiB of memory")
    html, problem, budget.cells, budget.text = pickle.loads(done.stdout)
    if problem:
        raise PageError(problem)
    return str(html)


def serve() -> None:
    read, body, kind, budget, memory = pickle.load(sys.stdin.buffer)
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError):  # a lower cap is set already
            resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
    try:
        html, problem = read(body, kind, budget), ""
    except PageError as error:
        html, problem = "", str(error)
    pickle.dump((html, problem, budget.cells, budget.text), sys.stdout.buffer)
