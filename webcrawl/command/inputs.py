"""The pages behind a command's INPUT arguments: files, folders, WARC files and URLs."""

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from webcrawl.errors import InputError, PageError
from webcrawl.inputs.saved import Saved, Unreadable, read_file
from webcrawl.inputs.starts import read_start_url

_PAGE_ENDINGS = (
    ".html",
    ".htm",
    ".shtml",
    ".xhtml",
    ".asp",
    ".aspx",
    ".jsp",
    ".php",
    ".json",
    ".pdf",
    ".doc",
    ".docx",
    ".xls",
    ".xlsx",
    ".zip",
)
_ARCHIVE_ENDINGS = (".warc", ".warc.gz")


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
                if _is_archive(path):
                    from webcrawl.feeds.archive import read_archive

                    yield from read_archive(path)
                else:
                    yield read_file(path, self._saved_from)
            except PageError as error:
                yield Unreadable(str(path), str(error))
            except OSError as error:
                yield Unreadable(str(path), error.strerror or str(error))
        if self._urls:
            yield from _downloaded(self._urls)


def _is_archive(path: Path) -> bool:
    return path.name.lower().endswith((*_ARCHIVE_ENDINGS, ".gz"))


def _files(path: Path) -> list[Path]:
    if not path.exists():
        raise InputError(f"there is no file or folder '{path}'; a URL begins with http:// or https://")
    if not path.is_dir():
        return [path]
    found = (file for file in path.rglob("*") if file.name.lower().endswith(_PAGE_ENDINGS + _ARCHIVE_ENDINGS))
    if not (files := sorted(file for file in found if not file.is_dir())):
        raise InputError(f"the folder {path} has no file that ends in {', '.join(_PAGE_ENDINGS + _ARCHIVE_ENDINGS)}")
    return files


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
