"""Progress on a terminal, and nothing under cron."""

import sys


class Progress:
    """A line that counts pages on standard error, unless that is no terminal or the items go to the same one."""

    def __init__(self, total: int | None = None, *, items_on_stdout: bool) -> None:
        self._bar = None
        if sys.stderr.isatty() and not (items_on_stdout and sys.stdout.isatty()):
            from tqdm import tqdm

            self._bar = tqdm(total=total, unit=" pages", leave=False)

    def page_done(self, items: int) -> None:
        if self._bar is not None:
            self._bar.set_postfix_str(f"{items:,} items", refresh=False)
            self._bar.update()

    def pages_done(self, count: int) -> None:
        if self._bar is not None:
            self._bar.update(count - self._bar.n)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
