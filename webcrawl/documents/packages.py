"""Checking the zip that a docx or xlsx is, since anydoc passes over a damaged part in silence."""

import re
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from webcrawl.documents import limits
from webcrawl.documents.limits import MIB, Budget, LimitError
from webcrawl.errors import PageError

LOCKED = "it is locked with a password"

_ENCRYPTED = 0x1  # a flag of a zip's member
_CONTENT = re.compile(r"word/document\d*\.xml|xl/(?:sharedStrings|worksheets/[^/]+)\.xml")
_END = re.compile(rb"(?:</(?:\w+:)?(?:document|worksheet|sst)\s*>|<(?:\w+:)?sst\b[^<]*/>)\s*$")
_TAIL = 400  # bytes
_SHEET = re.compile(rb"<(?:\w+:)?sheet\s")
_SHEET_PART = re.compile(r"xl/\w*sheets/[^/]+\.xml")


def unpack(archive: ZipFile, member: ZipInfo) -> bytes:
    """No more than the size that it states."""
    if member.flag_bits & _ENCRYPTED:
        raise PageError(LOCKED)
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # zipfile unpacks the others with no bound
        raise PageError("it is packed by a method other than Deflate, which is not read")
    with archive.open(member) as stream:
        return stream.read(member.file_size + 1)


def check_package(body: bytes, budget: Budget) -> int:
    """Returns the size of its XML."""
    package = ZipFile(BytesIO(body))
    members = package.infolist()
    size = sum(member.file_size for member in members if member.filename.endswith(".xml"))
    if size > limits.MAX_XML:
        raise LimitError(f"{limits.MAX_XML // MIB} MiB of text and tables, unpacked")
    budget.unpack(sum(member.file_size for member in members))
    for member in members:
        if _CONTENT.fullmatch(member.filename) and not _END.search(unpack(package, member)[-_TAIL:]):
            raise BadZipFile(f"{member.filename} is cut off")
    if _lacks_sheet(package):
        raise BadZipFile("a sheet is missing")
    return size


def _lacks_sheet(package: ZipFile) -> bool:
    names = package.namelist()
    if "xl/workbook.xml" not in names:
        return False
    listed = _SHEET.findall(unpack(package, package.getinfo("xl/workbook.xml")))
    return 0 < len(list(filter(_SHEET_PART.fullmatch, names))) < len(listed)
