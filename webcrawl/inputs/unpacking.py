"""Compressed pages, unpacked up to a limit."""

import re
import sys
import zlib
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Callable
from contextlib import suppress
from gzip import GzipFile
from io import BufferedIOBase, BytesIO

import brotli

from webcrawl.errors import PageError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

MAX_PAGE_BYTES = 64 * 1024 * 1024
HEAD_BYTES = 1024  # by which a file's kind is told

_GZIP = b"\x1f\x8b"
_GZIP_WINDOW = zlib.MAX_WBITS + 16
_MARKUP_OR_JSON = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:<[?!A-Za-z]|[\[{]\s*[\"\[\]{}])")
_FEED = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*|<!--[^>]*>\s*)*<(?:rss|feed|rdf:RDF|urlset|sitemapindex)\b"
)


class CorruptError(PageError):
    """A compressed body ends too soon, or is not what it is said to be."""


def read_limited(stream: BufferedIOBase) -> bytes:
    return _within_limit(stream.read(MAX_PAGE_BYTES + 1))


def _within_limit(body: bytes) -> bytes:
    if len(body) > MAX_PAGE_BYTES:
        raise PageError(f"it is larger than the limit of {MAX_PAGE_BYTES // 2**20} MiB")
    return body


def head_of(body: bytes) -> bytes:
    """Its first bytes; if it is gzip, those of its content."""
    if body.startswith(_GZIP):
        with suppress(zlib.error):
            return zlib.decompressobj(_GZIP_WINDOW).decompress(body, HEAD_BYTES)
    return body[:HEAD_BYTES]


def as_page(body: bytes, content_type: str = "") -> tuple[bytes, str]:
    """The body and its type. Gzipped text is unpacked, and a feed is one whatever its name or its header says."""
    head = head_of(body)
    is_text = b"\0" not in head or head.startswith((BOM_UTF16_LE, BOM_UTF16_BE))
    if body.startswith(_GZIP) and is_text:
        body, content_type = decoded(body, "gzip"), ""
    is_named_as_text = re.search("text|xml", content_type, re.IGNORECASE)
    return body, "text/xml" if _FEED.match(head) and not is_named_as_text else content_type


def decoded(body: bytes, content_encoding: str) -> bytes:
    """Some archives keep the header over a body that they have already decoded."""
    for coding in reversed(content_encoding.lower().replace(",", " ").split()):
        if not body or coding == "identity" or _MARKUP_OR_JSON.match(body):
            continue
        if coding not in _DECODERS:
            raise PageError(f"its body is compressed as '{coding}', which we cannot unpack")
        try:
            body = _DECODERS[coding](body)
        except (EOFError, OSError, zlib.error, brotli.error, zstd.ZstdError):
            raise CorruptError(f"its {coding} body is cut off or corrupt") from None
    return body


def _from_gzip(body: bytes) -> bytes:
    return read_limited(GzipFile(fileobj=BytesIO(body)))


def _from_deflate(body: bytes) -> bytes:
    has_header = body.startswith(b"x")
    stream = zlib.decompressobj(zlib.MAX_WBITS if has_header else -zlib.MAX_WBITS)
    content = _within_limit(stream.decompress(body, MAX_PAGE_BYTES + 1))
    if not stream.eof:
        raise EOFError
    return content


def _from_brotli(body: bytes) -> bytes:
    stream = brotli.Decompressor()
    content = _within_limit(stream.process(body, output_buffer_limit=MAX_PAGE_BYTES + 1))
    if not stream.is_finished():
        raise EOFError
    return content


_DECODERS: dict[str, Callable[[bytes], bytes]] = {
    "gzip": _from_gzip,
    "x-gzip": _from_gzip,
    "deflate": _from_deflate,
    "br": _from_brotli,
    "zstd": lambda body: read_limited(zstd.ZstdFile(BytesIO(body))),
}
