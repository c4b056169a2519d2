"""A PDF as one page: its text and tables in reading order, without what repeats in the margins."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from html import escape
from itertools import groupby
from operator import attrgetter
from statistics import median

from webcrawl.documents import limits
from webcrawl.documents.limits import Budget, LimitError
from webcrawl.documents.pdf_breaks import join
from webcrawl.documents.pdf_grids import Grid, find_grids
from webcrawl.documents.pdf_lines import Line, lines_of
from webcrawl.documents.pdf_pages import UNKNOWN, Drawing, Pdf
from webcrawl.documents.pdf_prose import prose_html
from webcrawl.documents.writing import page_html
from webcrawl.errors import PageError

# Shares of a page's height or width
_MARGIN = 0.08  # which only headers and footers enter
_NEAR_MARGIN = 0.16  # which the text may enter too
_MIN_TEXT_WIDTH = 0.7
_SCAN = 0.3  # of its area, under pictures

_FEW_CHARACTERS = 50  # such as a scanner's stamp
_MANY_CURVES = 200  # of text that is drawn as outlines
_MAX_UNKNOWN = 0.02  # the share of the characters, which may be bullets
_PAGE_OF = r"第\s*\d+\s*页|共\s*\d+\s*页|\bpage\s*\d+(?:\s*(?:of|/)\s*\d+)?|\s\d{1,3}/\d{1,3}$"
_PAGE_NUMBER = re.compile(rf"^[-–—\s]*\d{{1,3}}(?:\s*(?:/|of)\s*\d+)?[-–—\s]*$|{_PAGE_OF}", re.IGNORECASE)
_CONTINUED = re.compile(r"[(（]?(?:续上?表\s*\d*|[接续][上下]页|(?:table \d+ )?\(?continued)[)）]?", re.IGNORECASE)


@dataclass
class _Page:
    width: float
    height: float
    blocks: list[Line | Grid]
    links: list[str]

    def is_within(self, line: Line, share: float) -> bool:
        return min(line.y, self.height - line.y) < share * self.height


def read_pdf(body: bytes, budget: Budget) -> tuple[str, list[str]]:
    """The HTML, and what could not be read."""
    pdf, pages = Pdf(body, budget), list[_Page]()
    unread: dict[str, list[int]] = defaultdict(list)
    problems = []
    for number, source in enumerate(pdf.pages(), 1):
        try:
            _check_limits(number, budget)
        except LimitError as error:
            problems.append(f"the pages from {number:,} on are not read: {error}")
            break
        try:
            drawing = pdf.draw(source)
            pages.append(_page(drawing, budget))
            flaw = _flaw(drawing)
        except PageError as error:
            flaw = str(error)
        except Exception as error:  # noqa: BLE001  # pdfminer does not say what a damaged page raises
            flaw = f"it is damaged ({type(error).__name__})"
        if flaw:
            unread[flaw].append(number)
    return _html(pages), [f"{_named(numbers)} cannot be read: {flaw}" for flaw, numbers in unread.items()] + problems


def _check_limits(number: int, budget: Budget) -> None:
    budget.check_time()
    if number > limits.MAX_PDF_PAGES:
        raise LimitError(f"{limits.MAX_PDF_PAGES:,} pages")


def _named(numbers: list[int]) -> str:
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    named = ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
    return f"pages {named}" if numbers[1:] else f"page {named}"


def _flaw(drawing: Drawing) -> str | None:
    chars = drawing.chars
    if len(chars) < _FEW_CHARACTERS and (drawing.pictured > _SCAN or drawing.curves > _MANY_CURVES):
        return "it is scanned, and text in pictures is not read"
    if sum(char.text == UNKNOWN for char in chars) > _MAX_UNKNOWN * len(chars):
        return "a font does not say which characters it shows"
    return None


def _page(drawing: Drawing, budget: Budget) -> _Page:
    grids, chars = find_grids(drawing, budget)
    blocks: list[Line | Grid] = [*grids, *lines_of(chars)]
    return _Page(drawing.width, drawing.height, sorted(blocks, key=attrgetter("y")), drawing.links)


def _html(pages: list[_Page]) -> str:
    blocks = _flow(pages)
    size, margin = _body_size_and_margin(_lines(blocks), pages)
    html = []
    for _, group in groupby(blocks, type):
        run = list(group)
        html += [block.html() for block in run if isinstance(block, Grid)]
        html.append(prose_html(_lines(run), size, margin))
    html += [f'<a href="{escape(link)}"></a>' for page in pages for link in page.links]
    return page_html("".join(html))


def _lines(blocks: list[Line | Grid]) -> list[Line]:
    return [block for block in blocks if isinstance(block, Line)]


def _body_size_and_margin(lines: list[Line], pages: list[_Page]) -> tuple[float, float]:
    """The size of most text, and where a full line ends on the narrowest page."""
    size = median([line.size for line in lines for _ in line.text] or [0])
    width = min((page.width for page in pages), default=0)
    return size, max([_MIN_TEXT_WIDTH * width, *(line.right for line in lines if line.right < width)])


def _flow(pages: list[_Page]) -> list[Line | Grid]:
    """The pages' blocks as one sequence. A header or footer is kept once, at the end."""
    running = _running_lines(pages)
    flow: list[Line | Grid] = []
    in_margins: dict[str, Line] = {}
    for page in pages:
        blocks: list[Line | Grid] = []
        for block in page.blocks:
            if isinstance(block, Line) and _is_in_margin(block, page, running):
                in_margins.setdefault(_without_number(block), block)
            else:
                blocks.append(block)
        _add_page(flow, blocks, running, in_margins)
    shown = {line.text for line in _lines(flow)}
    return flow + [line for text, line in in_margins.items() if text and line.text not in shown]


def _without_number(line: Line) -> str:
    return _PAGE_NUMBER.sub("", line.text).strip(" /,，")


def _running_lines(pages: list[_Page]) -> set[str]:
    """The texts that stand near the top or bottom of most pages."""
    counts = Counter(
        text
        for page in pages
        for text in {_without_number(line) for line in _lines(page.blocks) if page.is_within(line, _NEAR_MARGIN)}
    )
    return {text for text, count in counts.items() if count > 1 and 2 * count >= len(pages)}


def _is_in_margin(line: Line, page: _Page, running: set[str]) -> bool:
    text = _without_number(line)
    if text:
        return text in running and page.is_within(line, _MARGIN)
    return page.is_within(line, _NEAR_MARGIN) and (line is page.blocks[0] or line is page.blocks[-1])


def _add_page(flow: list[Line | Grid], blocks: list[Line | Grid], running: set[str], dropped: dict[str, Line]) -> None:
    """A table goes on past the lines that repeat at each break."""

    def is_content(block: Line | Grid) -> bool:
        return isinstance(block, Grid) or not (_without_number(block) in running or _CONTINUED.fullmatch(block.text))

    last = next((index for index in reversed(range(len(flow))) if is_content(flow[index])), None)
    first = next((index for index, block in enumerate(blocks) if is_content(block)), None)
    if last is not None and first is not None and _joined(flow[last], blocks[first]):
        between = [*flow[last + 1 :], *blocks[:first]]
        dropped.update({_without_number(line): line for line in _lines(between)})
        flow[last + 1 :] = blocks[first + 1 :]
    else:
        flow += blocks


def _joined(table: Line | Grid, rest: Line | Grid) -> bool:
    return isinstance(table, Grid) and isinstance(rest, Grid) and join(table, rest)
