"""The pages behind a command's INPUT arguments: files, folders, WARC files and URLs."""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from webcrawl.errors import InputError, PageError
from webcrawl.inputs.saved import Saved, Unreadable, read_file
from webcrawl.inputs.starts import read_start_url
from webcrawl.inputs.unpacking import HEAD_BYTES, head_of

_ENDINGS = (
    ".html", ".htm", ".shtml", ".xhtml", ".asp", ".aspx", ".jsp", ".php", ".json", ".mhtml", ".mht", ".webarchive",
    ".pdf", ".doc", ".docx", ".xls", ".xlsx", ".zip", ".warc", ".wacz",
)  # fmt: skip
# Where "Webpage, complete" puts the frames and pictures of NAME.html, in the browser's language.
_PARTS_FOLDER = re.compile(r"(.+)(?:[_.]files|-Dateien|_fichiers|_archivos|_arquivos|_bestanden|_file|_pliki)")


class Inputs:
    """Checks the inputs when made, and reads them one page at a time."""

    def __init__(self, given: list[str], url: str | None) -> None:
        self._saved_from = url and read_start_url(url)
        self._urls = [read_start_url(text) for text in given if "://" in text]
        self.files = [file for text in given if "://" not in text for file in _files(Path(text))]

    @property
    def size(self) -> int:
        """About the bytes of the pages, if they are all in files that can be read twice; else 0."""
        if self._urls or not all(path.is_file() for path in self.files):
            return 0
        return sum(path.stat().st_size * (4 if path.suffix == ".gz" else 1) for path in self.files)

    def __iter__(self) -> Iterator[Saved | Unreadable]:
        for path in self.files:
            try:
                yield from _pages_in(path, self._saved_from)
            except PageError as error:
                yield Unreadable(str(path), str(error))
            except OSError as error:
                yield Unreadable(str(path), error.strerror or str(error))
        if self._urls:
            yield from _downloaded(self._urls)


def _pages_in(path: Path, url: str | None) -> Iterator[Saved | Unreadable]:
    is_wacz = path.suffix.lower() == ".wacz"
    if not (is_wacz or _is_warc(path)):
        yield read_file(path, url)
        return
    from webcrawl.feeds.archive import read_archive, read_wacz

    pages = read_wacz(path) if is_wacz else read_archive(path)
    if (first := next(pages, None)) is None:
        raise PageError("the archive has no page that was answered with HTTP 200")
    yield first
    yield from pages


def _is_warc(path: Path) -> bool:
    if path.name.lower().endswith((".warc", ".warc.gz")):
        return True
    if not path.is_file():  # a pipe can be read only once
        return False
    with path.open("rb") as file:
        return head_of(file.read(HEAD_BYTES)).startswith(b"WARC/")


def _files(path: Path) -> list[Path]:
    if not path.exists():
        raise InputError(f"there is no file or folder '{path}'; a URL begins with http:// or https://")
    if not path.is_dir():
        return [path]
    found = {file for file in path.rglob("*") if _is_named_as_page(file) and not file.is_dir()}
    if not found:
        raise InputError(f"the folder {path} has no file that ends in {', '.join(_ENDINGS)}, with or without .gz")
    stems = {file.with_suffix("") for file in found}
    return sorted(file for file in found if not _is_part_of_page(file, stems))


def _is_named_as_page(file: Path) -> bool:
    is_metadata = file.name.startswith("._")  # which macOS adds to each file in a zip file or on a stick
    return file.name.lower().removesuffix(".gz").endswith(_ENDINGS) and not is_metadata


def _is_part_of_page(file: Path, stems: set[Path]) -> bool:
    """`stems` are the saved pages, less their endings."""
    names = ((folder, _PARTS_FOLDER.fullmatch(folder.name)) for folder in file.parents)
    return any(name and folder.parent / name[1] in stems for folder, name in names)


def _downloaded(urls: list[str]) -> Iterator[Saved | Unreadable]:
    from webcrawl.feeds.archive import read_archive

    with TemporaryDirectory() as folder:
        listed, archive = Path(folder, "urls.txt"), Path(folder, "pages.warc")
        listed.write_text("\n".join(urls), encoding="utf-8")
        arguments = ["-a", f"urls_file={listed}", "-a", f"archive={archive}", "-a", "types=site"]
        command = [sys.executable, "-P", "-m", "webcrawl", "crawl", "download", *arguments]
        crawl = subprocess.run(command, capture_output=True, check=False)
        sites = [json.loads(line) for line in crawl.stdout.splitlines()]
        if not sites:
            raise InputError(f"the URLs could not be fetched: {crawl.stderr.decode(errors='replace')}")
        yield from (Saved(saved.page) if isinstance(saved, Saved) else saved for saved in read_archive(archive))
        yield from (Unreadable(site["url"], site["reason"]) for site in sites if not site["pages"])
