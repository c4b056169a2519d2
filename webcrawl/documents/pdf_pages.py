"""What is drawn on a PDF's pages, as pdfminer reads it, within the limits."""

import logging
import math
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from io import BytesIO
from itertools import pairwise
from typing import Any, NamedTuple

from pdfminer import pdftypes
from pdfminer.ascii85 import ascii85decode, asciihexdecode
from pdfminer.lzw import LZWDecoder
from pdfminer.pdfdevice import PDFTextDevice
from pdfminer.pdfdocument import PDFDocument, PDFEncryptionError
from pdfminer.pdffont import PDFFont, PDFUnicodeNotDefined
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage
from pdfminer.pdfparser import PDFParser
from pdfminer.pdftypes import PDFStream, resolve1, stream_value
from pdfminer.runlength import rldecode
from pdfminer.utils import Matrix, Point, apply_matrix_pt

from webcrawl.documents import limits
from webcrawl.documents.limits import MIB, Budget, LimitError
from webcrawl.errors import PageError

UNKNOWN = "\ufffd"  # a glyph whose font does not say which character it is

_MIDDLE = 0.35  # of a character's size, above its baseline
_MAX_SLANT = 0.2  # of a quarter turn; text that slants more is a watermark or a seal
_MAX_THICKNESS = 3  # points, of a ruling
_QUARTERS = 4
_STREAM_COST = 256  # bytes that any stream counts for, so that empty ones cannot be drawn without end
_MAX_RUN = 64  # times, that run-length coding unpacks to

logging.getLogger("pdfminer").setLevel(logging.ERROR)  # it warns of every small flaw


class Char(NamedTuple):
    """Places are in points from the page's top left corner."""

    left: float
    right: float
    y: float  # of its middle
    size: float
    text: str


class Ruling(NamedTuple):
    at: float
    start: float
    end: float


@dataclass
class Drawing:
    width: float
    height: float
    chars: list[Char] = field(default_factory=list)
    across: list[Ruling] = field(default_factory=list)
    down: list[Ruling] = field(default_factory=list)
    pictured: float = 0  # the share of the page under pictures
    curves: int = 0
    links: list[str] = field(default_factory=list)


class Pdf:
    def __init__(self, body: bytes, budget: Budget) -> None:
        try:
            self._document = PDFDocument(_Parser(body, budget))
        except PDFEncryptionError as error:
            raise PageError("it is locked with a password") from error
        self._budget = budget
        self._resources = PDFResourceManager()

    def pages(self) -> Iterator[PDFPage]:
        return PDFPage.create_pages(self._document)

    def draw(self, page: PDFPage) -> Drawing:
        device = _Device(self._resources, self._budget)
        _Interpreter(self._resources, device).process_page(page)
        left, bottom, right, top = page.mediabox
        width, height = abs(right - left), abs(top - bottom)
        drawing = device.upright(*((height, width) if page.rotate in (90, 270) else (width, height)))
        drawing.links = list(_links(page))
        return drawing


def _links(page: PDFPage) -> Iterator[str]:
    for note in pdftypes.list_value(page.annots or []):
        action = pdftypes.dict_value(pdftypes.dict_value(note).get("A", {}))
        if isinstance(address := resolve1(action.get("URI")), bytes):
            yield address.decode(errors="replace")


class _Stream(PDFStream):
    """Measures what it unpacks to first, since pdfminer unpacks with no bound."""

    budget: Budget

    def decode(self) -> None:
        data = self.rawdata or b""
        if self.decipher:
            data = self.decipher(self.objid or 0, self.genno or 0, data, self.attrs)
        for name, _ in self.get_filters():
            data = _unpacked(name, data)
            if len(data) > limits.MAX_PDF_STREAM:
                raise LimitError(f"{limits.MAX_PDF_STREAM // MIB} MiB for one stream, unpacked")
        self.budget.unpack(len(data))
        super().decode()


def _unpacked(name: object, data: bytes) -> bytes:
    """Cut off soon after the limit."""
    enough = limits.MAX_PDF_STREAM + 1
    if name in pdftypes.LITERALS_FLATE_DECODE:
        return zlib.decompressobj(-zlib.MAX_WBITS).decompress(data[2:], enough)  # many have a wrong checksum
    if name in pdftypes.LITERALS_LZW_DECODE:
        unpacked = bytearray()
        for piece in LZWDecoder(BytesIO(data)).run():
            unpacked += piece
            if len(unpacked) >= enough:
                break
        return bytes(unpacked)
    if name in pdftypes.LITERALS_RUNLENGTH_DECODE:
        return bytes(enough) if len(data) * _MAX_RUN >= enough else rldecode(data)
    if name in pdftypes.LITERALS_ASCII85_DECODE:
        return ascii85decode(data)
    return asciihexdecode(data) if name in pdftypes.LITERALS_ASCIIHEX_DECODE else data


class _Parser(PDFParser):
    def __init__(self, body: bytes, budget: Budget) -> None:
        super().__init__(BytesIO(body[body.index(b"%PDF-") :]))
        self._budget = budget

    def push(self, *entries: Any) -> None:
        for place, value in entries:
            if type(value) is PDFStream:
                value = _Stream(value.attrs, value.rawdata or b"", value.decipher)
                value.budget = self._budget
            super().push((place, value))


class _Interpreter(PDFPageInterpreter):
    device: "_Device"

    def execute(self, streams: Sequence[object]) -> None:
        self.device.count_content(sum(len(stream_value(stream).get_data()) + _STREAM_COST for stream in streams))
        super().execute(streams)

    def do_Do(self, xobjid_arg: Any) -> None:
        ctm = self.ctm
        super().do_Do(xobjid_arg)
        self.device.set_ctm(ctm)  # a form leaves its own behind


class _Device(PDFTextDevice):
    """Collects characters and straight lines, in the PDF's own coordinates."""

    def __init__(self, resources: PDFResourceManager, budget: Budget) -> None:
        super().__init__(resources)
        self._budget = budget
        self._chars: list[tuple[float, float, float, float, str, int]] = []  # middle, width, size, text, turn
        self._segments: list[tuple[Point, Point]] = []
        self._content = self._curves = 0
        self._pictured = 0.0

    def count_content(self, size: int) -> None:
        self._budget.check_time()
        self._content += size
        if self._content > limits.MAX_PAGE_CONTENT:
            raise LimitError(f"{limits.MAX_PAGE_CONTENT // MIB} MiB of drawing on a page")

    def render_char(
        self, matrix: Matrix, font: PDFFont, fontsize: float, scaling: float, rise: float, cid: int, *_: Any, **__: Any
    ) -> float:
        if len(self._chars) >= limits.MAX_PAGE_CHARACTERS:
            raise LimitError(f"{limits.MAX_PAGE_CHARACTERS:,} characters on a page")
        try:
            text = font.to_unichr(cid)
        except PDFUnicodeNotDefined:
            text = UNKNOWN
        advance = font.char_width(cid) * fontsize * scaling
        a, b, c, d = matrix[:4]
        turn = math.atan2(b, a) / math.tau * _QUARTERS
        if text and abs(turn - round(turn)) <= _MAX_SLANT:
            x, y = apply_matrix_pt(matrix, (advance / 2, _MIDDLE * fontsize))
            width, size = abs(advance) * math.hypot(a, b), abs(fontsize) * math.hypot(c, d)
            self._chars.append((x, y, width, size, text, round(turn) % _QUARTERS))
        return advance

    def render_image(self, name: str, stream: PDFStream) -> None:
        assert self.ctm
        a, b, c, d = self.ctm[:4]
        self._pictured += abs(a * d - b * c)

    def paint_path(self, graphicstate: Any, stroke: bool, fill: bool, evenodd: bool, path: Sequence[Any]) -> None:
        for points in self._outlines(path):
            xs, ys = zip(*points, strict=True)
            if stroke:
                self._segments += pairwise(points)
            else:  # Word draws a ruling as a thin filled box
                self._segments.append(((min(xs), min(ys)), (max(xs), max(ys))))

    def _outlines(self, path: Iterable[Any]) -> list[list[Point]]:
        assert self.ctm
        outlines: list[list[Point]] = []
        for operator, *numbers in path:
            if operator == "h":
                if outlines:
                    outlines[-1].append(outlines[-1][0])
                continue
            self._curves += operator not in "ml"
            if operator != "l" or not outlines:
                outlines.append([])
            outlines[-1].append(apply_matrix_pt(self.ctm, (numbers[-2], numbers[-1])))
        return [points for points in outlines if len(points) > 1]

    def upright(self, width: float, height: float) -> Drawing:
        """Turned so that most of its text reads from left to right."""
        turns = Counter(char[-1] for char in self._chars)
        turn = max(range(_QUARTERS), key=turns.__getitem__)
        matrix: Matrix = (
            (1, 0, 0, -1, 0, height),
            (0, 1, 1, 0, 0, 0),
            (-1, 0, 0, 1, width, 0),
            (0, -1, -1, 0, height, width),
        )[turn]
        drawing = Drawing(height, width) if turn % 2 else Drawing(width, height)
        drawing.pictured, drawing.curves = self._pictured / (width * height or 1), self._curves
        for x, y, advance, size, text, _ in self._chars:
            x, y = apply_matrix_pt(matrix, (x, y))
            drawing.chars.append(Char(x - advance / 2, x + advance / 2, y, size, text))
        for start, end in self._segments:
            _add_ruling(drawing, apply_matrix_pt(matrix, start), apply_matrix_pt(matrix, end))
        return drawing


def _add_ruling(drawing: Drawing, start: Point, end: Point) -> None:
    (left, right), (top, bottom) = sorted((start[0], end[0])), sorted((start[1], end[1]))
    if bottom - top <= min(_MAX_THICKNESS, right - left):
        drawing.across.append(Ruling((top + bottom) / 2, left, right))
    elif right - left <= _MAX_THICKNESS:
        drawing.down.append(Ruling((left + right) / 2, top, bottom))
