"""From a file's bytes to its pages, through any zips around them."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from io import BytesIO
from pathlib import PurePosixPath
from zipfile import ZipFile, ZipInfo

from webcrawl.documents import limits
from webcrawl.documents.formats import format_of, ole_format, package_format
from webcrawl.documents.limits import MIB, Budget, LimitError
from webcrawl.documents.packages import LOCKED, unpack
from webcrawl.errors import PageError

_DOCUMENT_TYPES = {"pdf": "pdf", "word": "doc", "excel": "xls", "spreadsheet": "xls", "xls": "xls", "/zip": "zip"}
_DOWNLOAD_TYPES = ("octet-stream", "download")
_EXTENSIONS = {"sheet_xml": "xls", "word_xml": "doc", "ole": "doc", "locked": "docx"}
_OFFICE = ("doc", "docx", "rtf", "xls", "xlsx")
_REFUSALS = {
    "locked": LOCKED,
    "image": "it is a picture, and text in pictures is not read",
    **dict.fromkeys((None, "ole", "json"), "it is damaged, or of a format that is not read"),
}
_SYSTEM_FILES = ("__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini", "~$")
_UTF8_NAME = 0x800  # a flag of a zip's member


@dataclass(frozen=True)
class Part:
    name: str  # the path of a zip's member; empty for a plain file
    html: str


@dataclass(frozen=True)
class Document:
    extension: str  # without the dot
    parts: list[Part]
    problems: list[str]  # a sentence for each thing that was not read


def read_document(body: bytes, content_type: str = "") -> Document | None:
    """None for an ordinary page, JSON or an image. Never raises: what cannot be read is in `problems`."""
    if not is_document(body, content_type):
        return None
    declared = _declared(content_type)
    reader = _Reader(content_type)
    kind = reader.read(body, "", depth=0)
    extension = (declared or "html") if kind in (None, "html") else _EXTENSIONS.get(str(kind), str(kind))
    return Document(extension, reader.parts, reader.problems)


def is_document(body: bytes, content_type: str = "") -> bool:
    return _is_document(format_of(body), _sent_as(content_type), is_declared=bool(_declared(content_type)))


def _sent_as(content_type: str) -> str:
    return content_type.partition(";")[0].lower()


def _declared(content_type: str) -> str | None:
    return next((extension for word, extension in _DOCUMENT_TYPES.items() if word in _sent_as(content_type)), None)


def _is_document(kind: str | None, sent_as: str, *, is_declared: bool) -> bool:
    if kind == "html":
        return is_declared or any(word in sent_as for word in _DOWNLOAD_TYPES)
    return is_declared if kind is None else kind not in ("image", "json")


class _Reader:
    def __init__(self, content_type: str) -> None:
        self.parts: list[Part] = []
        self.problems: list[str] = []
        self._content_type = content_type
        self._budget = Budget()

    def read(self, body: bytes, name: str, depth: int) -> str | None:
        """Returns the format, as far as it could be told."""
        kind = format_of(body)
        with self._noting_failure(name):
            _check_size(len(body))
            if kind == "ole":
                kind = ole_format(body)
            elif kind == "zip":
                kind = package_format(ZipFile(BytesIO(body)))
            if kind == "zip":
                self._read_members(ZipFile(BytesIO(body)), name, depth)
            else:
                self._read_file(body, kind, name)
        return kind

    def _read_file(self, body: bytes, kind: str | None, name: str) -> None:
        html, problems = self._convert(body, kind)
        if html:
            self.parts.append(Part(name, html))
        elif not problems:
            problems = ["it has no text: it is empty, or holds only pictures"]
        for problem in problems:
            self._note(name, problem)

    def _convert(self, body: bytes, kind: str | None) -> tuple[str, list[str]]:
        """Each library is imported when its format is first met."""
        if kind == "pdf":
            from webcrawl.documents.pdf import read_pdf

            return read_pdf(body, self._budget)
        from webcrawl.documents import markup, office

        if kind in _OFFICE:
            return office.read_office(body, kind, self._budget), []
        if kind == "word_xml":
            return office.read_office(markup.as_docx(body), "docx", self._budget), []
        if kind == "sheet_xml":
            return markup.read_xml_spreadsheet(body, self._budget), []
        if kind == "mht":
            return markup.read_mhtml(body), []
        if kind == "html":
            return markup.read_html(body, self._content_type), []
        raise PageError(_REFUSALS.get(kind, f"{kind} files are not read"))

    def _read_members(self, archive: ZipFile, name: str, depth: int) -> None:
        if depth >= limits.MAX_NESTING:
            raise LimitError(f"{limits.MAX_NESTING} zips, one inside the other")
        members = [(path, member) for member in archive.infolist() if (path := _path_of(member))]
        if not members:
            raise PageError("the zip is empty")
        for number, (path, member) in enumerate(members):
            try:
                self._count_member()
            except LimitError as error:
                raise PageError(f"its last {len(members) - number:,} files are not read: {error}") from error
            full_name = f"{name}/{path}" if name else path
            with self._noting_failure(full_name):
                self.read(self._unpack(archive, member), full_name, depth + 1)

    def _count_member(self) -> None:
        self._budget.check_time()
        self._budget.members += 1
        if self._budget.members > limits.MAX_MEMBERS:
            raise LimitError(f"{limits.MAX_MEMBERS} files")

    def _unpack(self, archive: ZipFile, member: ZipInfo) -> bytes:
        _check_size(member.file_size)
        self._budget.unpack(member.file_size)
        return unpack(archive, member)

    @contextmanager
    def _noting_failure(self, name: str) -> Iterator[None]:
        try:
            yield
        except PageError as error:
            self._note(name, str(error))
        except Exception as error:  # noqa: BLE001  # no library says all that a damaged file raises
            self._note(name, f"the document cannot be read: it is damaged or cut off ({type(error).__name__})")

    def _note(self, name: str, problem: str) -> None:
        self.problems.append(f"{name}: {problem}" if name else problem)


def _check_size(size: int) -> None:
    if size > limits.MAX_BYTES:
        raise LimitError(f"{limits.MAX_BYTES // MIB} MiB")


def _path_of(member: ZipInfo) -> str | None:
    """None for a folder, and for what an operating system left behind."""
    path = member.filename if member.flag_bits & _UTF8_NAME else _decoded(member.orig_filename.encode("cp437"))
    path = path.replace("\\", "/")
    steps = [step for step in PurePosixPath(path).parts if step.strip("/.")]
    is_content = not path.endswith("/") and not any(step.startswith(_SYSTEM_FILES) for step in steps)
    return "/".join(steps) or "unnamed" if is_content else None


def _decoded(name: bytes) -> str:
    """macOS writes UTF-8 without saying so, and Chinese Windows writes GBK."""
    for encoding in ("utf-8", "gb18030"):
        with suppress(UnicodeDecodeError):
            return name.decode(encoding)
    return name.decode("cp437")
