"""Telling a file's format by its bytes."""

import re
from io import BytesIO
from zipfile import ZipFile

HEAD = 2048  # bytes that are looked at

_SIGNATURES = {
    "zip": rb"PK(?:\x03\x04|\x05\x06)",
    "ole": rb"\xd0\xcf\x11\xe0",
    "pdf": rb"[^<{\[]{0,1024}?%PDF-\d",  # a script may print something before the file
    "rtf": rb"\s*\{\\rtf",
    "rar": rb"Rar!\x1a\x07",
    "7z": rb"7z\xbc\xaf",
    "dwg": rb"AC10\d\d\0",
    "image": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|BM.{4}\0{4}|RIFF.{4}WEBP",
    "mht": rb"(?i:(?=.*multipart/related)(?:[\w-]+:[^\n]*\n(?:[ \t][^\n]*\n)*)*?mime-version:)",
    "sheet_xml": rb"[^<]{0,8}(?:<[?!][^>]*>\s*)*<(?:ss:)?Workbook\s[^>]*office:spreadsheet",
    "word_xml": rb"[^<]{0,8}(?:<[?!][^>]*>\s*)*<(?:w:wordDocument|pkg:package)\s",
    "html": rb"(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\0]*<",
    "json": rb"(?:\xef\xbb\xbf)?\s*[{\[]",
}
_PATTERNS = {name: re.compile(signature, re.DOTALL) for name, signature in _SIGNATURES.items()}
_PACKAGES = {
    "word/document.xml": "docx",
    "word/document2.xml": "docx",
    "xl/workbook.xml": "xlsx",
    "xl/workbook.bin": "xlsb",
    "ppt/presentation.xml": "pptx",
    "OFD.xml": "ofd",
    "META-INF/manifest.xml": "odf",
}
_OLE_STREAMS = {"WordDocument": "doc", "Workbook": "xls", "Book": "xls", "EncryptedPackage": "locked"}


def format_of(body: bytes) -> str | None:
    head = body[:HEAD]
    return next((name for name, pattern in _PATTERNS.items() if pattern.match(head)), None)


def package_format(archive: ZipFile) -> str:
    """Many formats are a zip with a member of a set name."""
    names = set(archive.namelist())
    return next((extension for name, extension in _PACKAGES.items() if name in names), "zip")


def ole_format(body: bytes) -> str:
    """Old Office files, WPS's, and new ones under a password are all OLE containers."""
    from olefile import OleFileIO

    with OleFileIO(BytesIO(body)) as container:
        return next((extension for name, extension in _OLE_STREAMS.items() if container.exists(name)), "ole")
