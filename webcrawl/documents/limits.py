"""How much of a file is read. Whatever passes a limit is named among the document's problems."""

import time
from dataclasses import dataclass, field

from webcrawl.errors import PageError

MIB = 2**20

MAX_BYTES = 64 * MIB  # of a file or a member
MAX_UNPACKED = 256 * MIB  # of everything in one file
MAX_XML = 32 * MIB  # of the text and tables in a Word or Excel file
MAX_MEMORY = 1024 * MIB  # for reading a large Word or Excel file
MAX_MEMBERS = 500
MAX_NESTING = 3  # zips, one inside the other
MAX_CELLS = 500_000
MAX_TEXT = 20_000_000  # characters in sheets, where any number of cells can show one long text
MAX_PDF_PAGES = 1000
MAX_PDF_STREAM = 32 * MIB  # of a font or the like
MAX_PAGE_CONTENT = 4 * MIB  # of one PDF page's drawing instructions
MAX_PAGE_CHARACTERS = 50_000
MAX_PAGE_RULINGS = 1000  # in each direction
MAX_SECONDS = 60  # of CPU time


class LimitError(PageError):
    def __init__(self, limit: str) -> None:
        super().__init__(f"it is over the limit of {limit}")


@dataclass
class Budget:
    """What one file has used, with all its members."""

    unpacked: int = 0
    members: int = 0
    cells: int = 0
    text: int = 0
    started: float = field(default_factory=time.thread_time)

    def unpack(self, size: int) -> None:
        if self.unpacked + size > MAX_UNPACKED:
            raise LimitError(f"{MAX_UNPACKED // MIB} MiB unpacked")
        self.unpacked += size

    def add_cells(self, count: int) -> None:
        if self.cells + count > MAX_CELLS:
            raise LimitError(f"{MAX_CELLS:,} cells")
        self.cells += count

    def add_text(self, length: int) -> None:
        self.text += length
        if self.text > MAX_TEXT:
            raise LimitError(f"{MAX_TEXT:,} characters in cells")

    def check_time(self) -> None:
        if time.thread_time() - self.started > MAX_SECONDS:
            raise LimitError(f"{MAX_SECONDS} seconds of reading")
