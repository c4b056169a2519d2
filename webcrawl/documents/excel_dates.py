"""Giving dates in Chinese Excel's built-in formats a format that anydoc knows.

A workbook names a built-in format, such as 2026年5月12日, only by its number. anydoc shows such a date as 46154.
"""

import re
import struct
from io import BytesIO
from zipfile import ZipFile

from olefile import OleFileIO

from webcrawl.documents.packages import unpack

_DATE, _TIME = 14, 21
# ECMA-376 part 1, 18.8.30, for zh-cn
_KNOWN_FORMAT = {
    **dict.fromkeys((27, 28, 29, 30, 31, 36, 50, 51, 52, 53, 54, 57, 58), _DATE),
    **dict.fromkeys((32, 33, 34, 35, 55, 56), _TIME),
}
_STYLES = "xl/styles.xml"
_STYLE_FORMAT = re.compile(rb'(<(?:\w+:)?xf\s[^>]*?numFmtId=")(\d+)')
_DEFINED_FORMAT = re.compile(rb'<(?:\w+:)?numFmt\s[^>]*?numFmtId="(\d+)')
_RECORD = struct.Struct("<HH")  # type and length
_NUMBER = struct.Struct("<H")
_XF, _FORMAT, _EOF, _FILEPASS = 0xE0, 0x41E, 0x0A, 0x2F  # types of record, from [MS-XLS]


def xlsx_with_known_dates(body: bytes) -> bytes:
    package = ZipFile(BytesIO(body))
    if _STYLES not in package.namelist():
        return body
    styles = unpack(package, package.getinfo(_STYLES))
    defined = set(map(int, _DEFINED_FORMAT.findall(styles)))
    known = {old: new for old, new in _KNOWN_FORMAT.items() if old not in defined}
    mended = _STYLE_FORMAT.sub(lambda match: b"%s%d" % (match[1], known.get(int(match[2]), int(match[2]))), styles)
    if mended == styles:
        return body
    with ZipFile(file := BytesIO(), "w") as copy:
        for member in package.infolist():
            copy.writestr(member.filename, mended if member.filename == _STYLES else unpack(package, member))
    return file.getvalue()


def xls_with_known_dates(body: bytes) -> bytes:
    with OleFileIO(file := BytesIO(body)) as container:
        name = "Workbook" if container.exists("Workbook") else "Book"
        stream = container.openstream(name).read()
        if (mended := _with_known_formats(stream)) != stream:
            container.write_stream(name, mended)
        return file.getvalue()


def _with_known_formats(stream: bytes) -> bytes:
    mended, known, start = bytearray(stream), dict(_KNOWN_FORMAT), 0
    while start + _RECORD.size <= len(stream):
        kind, length = _RECORD.unpack_from(stream, start)
        start += _RECORD.size
        if kind in (_EOF, _FILEPASS):
            break
        if kind == _FORMAT:
            known.pop(_NUMBER.unpack_from(stream, start)[0], None)
        elif kind == _XF:
            place = start + _NUMBER.size  # after the font's number
            (number,) = _NUMBER.unpack_from(stream, place)
            _NUMBER.pack_into(mended, place, known.get(number, number))
        start += length
    return bytes(mended)
