"""Times each document format beside its library alone, or with `--limits` reads oversized files under a memory cap."""

import argparse
import subprocess
import sys
import time
import zlib
from collections.abc import Callable, Iterator
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import anydoc
from pdfminer.high_level import extract_text

from demo.sites.files import WRITERS, docx_file, pdf_file, xlsx_file, zip_file
from webcrawl.documents import read_document
from webcrawl.documents.limits import MIB

_REPEATS = 7
_MEMORY = 1536 * MIB
_SECONDS = 120
_READ_CAPPED = f"""
import resource, sys, time
resource.setrlimit(resource.RLIMIT_AS, ({_MEMORY}, {_MEMORY}))
from webcrawl.documents import read_document
document = read_document(sys.stdin.buffer.read())
child = resource.getrusage(resource.RUSAGE_CHILDREN)
own = next(int(line.split()[1]) for line in open("/proc/self/status") if line.startswith("VmHWM"))
seconds, peak = time.process_time() + child.ru_utime + child.ru_stime, max(own, child.ru_maxrss) // 1024
print(f"{{seconds:5.1f}} s {{peak:5}} MiB {{len(document.parts):4}} parts", *document.problems[:1])
"""


def parcels(count: int) -> list[list[str]]:
    header = ["地块编号", "位置", "面积（平方米）", "用途", "容积率", "起始价（万元）"]
    return [
        header,
        *([f"GT2026-{n}", f"滨江路{n}号", f"{n * 37}.5", "住宅", "≤2.5", str(n * 11)] for n in range(count)),
    ]


def cell_texts(body: bytes) -> list[str | None]:
    """The least that a user of anydoc does to get a table's text."""
    tables = [table for block in anydoc.to_document(body).blocks if (table := block.table)]
    cells = [cell for table in tables for row in table.grid for slot in row if (cell := slot.cell)]
    return [inline.text for cell in cells for block in cell.blocks for inline in block.content or []]


def pdf_text(body: bytes) -> str:
    return extract_text(BytesIO(body))


def milliseconds(read: Callable[[bytes], object], body: bytes) -> float:
    times = []
    for _ in range(_REPEATS):
        start = time.process_time()
        read(body)
        times.append(time.process_time() - start)
    return min(times) * 1000


def compare(files: dict[str, bytes]) -> None:
    for name, body in files.items():
        alone = milliseconds(pdf_text if body.startswith(b"%PDF") else cell_texts, body)
        ours = milliseconds(read_document, body)
        print(f"{name:24} library {alone:7.1f} ms   webcrawl {ours:7.1f} ms   {ours / alone:.2f}")


def bare_pdf(stream: bytes, filters: str = "/FlateDecode", pages: int = 1) -> bytes:
    kids = " ".join(f"{number + 4} 0 R" for number in range(pages))
    font = "/Resources<</Font<</F<</Subtype/Type1/BaseFont/Helvetica>>>>>>"
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]>>".encode(),
        f"<</Length {len(stream)}/Filter[{filters}]>>stream\n".encode() + stream + b"\nendstream",
        *[f"<</Type/Page/MediaBox[0 0 9000 9000]/Contents 3 0 R{font}>>".encode()] * pages,
    ]
    body, places = bytearray(b"%PDF-1.4\n"), []
    for number, content in enumerate(objects, 1):
        places.append(f"{len(body):010} 00000 n \n")
        body += b"%d 0 obj\n%s\nendobj\n" % (number, content)
    end = f"xref\n1 {len(places)}\n{''.join(places)}trailer\n<</Root 1 0 R>>\nstartxref\n{len(body)}\n%%EOF\n"
    return bytes(body) + end.encode()


def edited(package: bytes, name: str, old: bytes, new: bytes) -> bytes:
    with ZipFile(BytesIO(package)) as archive:
        members = {member: archive.read(member) for member in archive.namelist()}
    return zip_file({**members, name: members[name].replace(old, new, 1)})


def oversized_files() -> Iterator[tuple[str, bytes]]:
    word, book, sheet = docx_file(parcels(1)), xlsx_file(parcels(1)), "xl/worksheets/sheet1.xml"
    yield "zip of zips of zeros", zip_file(dict.fromkeys(map(str, range(400)), zip_file({"a": bytes(60 * MIB)})))
    yield "zip of 100,000 files", zip_file(dict.fromkeys(map(str, range(100_000)), b"<p>a"))
    for size in (7, 100):
        paragraphs = b"<w:body>" + b"<w:p><w:r><w:t>a</w:t></w:r></w:p>" * (size * MIB // 35)
        yield f"docx of {size} MiB", edited(word, "word/document.xml", b"<w:body>", paragraphs)
    yield "docx of empty tags", edited(word, "word/document.xml", b"<w:body>", b"<w:body>" + b"<w:p/>" * 5 * MIB)
    for cell in ("Z60000", "Z150000", "XFD1048576"):
        last = f'<row r="{cell.lstrip("XFDZ")}"><c r="{cell}"><v>1</v></c></row></sheetData>'.encode()
        yield f"xlsx with a cell at {cell}", edited(book, sheet, b"</sheetData>", last)
    yield "xlsx of 20,000 rows", xlsx_file(parcels(20_000))
    yield "xlsx of one long text repeated", xlsx_file([["x" * 32_000] * 10] * 10_000)
    yield "rtf of 60 MiB", b"{\\rtf1 " + b"a\\par " * 10 * MIB + b"}"
    yield "rtf of 1.4M runs", b"{\\rtf1 " + b"\\b a\\b0 a" * 700_000 + b"}"
    yield "PDF stream of 300 MiB", bare_pdf(zlib.compress(zlib.compress(bytes(300 * MIB), 1)), "/FlateDecode" * 2)
    yield "PDF of 5,000 pages", bare_pdf(zlib.compress(b"BT /F 9 Tf 99 4000 Td (a) Tj ET"), pages=5000)
    yield "PDF page of 3M letters", bare_pdf(zlib.compress(b"BT /F 9 Tf (" + b"a" * 3 * MIB + b") Tj ET"))
    grid = b"".join(b"0 %d m 9000 %d l %d 0 m %d 9000 l S\n" % ((n,) * 4) for n in range(0, 9000, 10))
    yield "PDF grid of 900 by 900", bare_pdf(zlib.compress(grid + b"BT /F 9 Tf 99 99 Td (a) Tj ET"))
    yield "PDF of 1,000 rows", pdf_file(parcels(1000))


def try_limits() -> None:
    for name, body in oversized_files():
        command = [sys.executable, "-c", _READ_CAPPED]
        done = subprocess.run(command, input=body, capture_output=True, timeout=_SECONDS, check=False)
        print(f"{name:32}", done.stdout.decode().strip() or f"FAILED {done.stderr.decode()[:200]}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--limits", action="store_true", help="needs Linux")
    parser.add_argument("files", nargs="*", type=Path, help="to time as well")
    arguments = parser.parse_args()
    if arguments.limits:
        try_limits()
        return
    formats = ("pdf", "docx", "xls", "xlsx")
    compare({f"{name}, {rows} rows": WRITERS[name](parcels(rows), "") for name in formats for rows in (20, 300)})
    compare({path.name: path.read_bytes() for path in arguments.files})


if __name__ == "__main__":
    main()
