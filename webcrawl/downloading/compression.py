"""Decompression that notices a stream which is cut or corrupt. Scrapy's own hands on whatever part it could read."""

import sys
import zlib
from collections.abc import Callable

import brotli

from webcrawl.downloading.failures import Cause, FetchError
from webcrawl.downloading.internals import Decompression

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_ERRORS = (EOFError, OSError, zlib.error, brotli.error, zstd.ZstdError)
_GZIP, _ZLIB, _RAW = zlib.MAX_WBITS + 16, zlib.MAX_WBITS, -zlib.MAX_WBITS


class CompressionMiddleware(Decompression):
    @classmethod
    def decompress(cls, body: bytes, encoding: bytes, max_size: int) -> bytes:
        if not body:  # as that of a 304
            return body
        try:
            decoded = super().decompress(body, encoding, max_size)
            # Some servers flush the whole page, and never end the stream.
            if _REACHES_END[encoding](body, len(decoded) + 1) or decoded.rstrip().lower().endswith(b"</html>"):
                return decoded
        except _ERRORS as error:
            raise FetchError(Cause.TRANSIENT, f"its {encoding.decode()} body is corrupt") from error
        raise FetchError(Cause.TRANSIENT, f"its {encoding.decode()} body was cut off")


def _zlib_ends(body: bytes, limit: int, window: int = _GZIP) -> bool:
    stream = zlib.decompressobj(window)
    stream.decompress(body, limit)
    return stream.eof


def _deflate_ends(body: bytes, limit: int) -> bool:
    try:
        return _zlib_ends(body, limit, _ZLIB)
    except zlib.error:  # some servers send it without its header
        return _zlib_ends(body, limit, _RAW)


def _brotli_ends(body: bytes, limit: int) -> bool:
    stream = brotli.Decompressor()
    stream.process(body, output_buffer_limit=limit)
    return bool(stream.is_finished())


def _zstd_ends(body: bytes, limit: int) -> bool:
    stream = zstd.ZstdDecompressor()
    stream.decompress(body, limit)
    return bool(stream.eof)


# Each takes the body, and the most bytes to make of it.
_REACHES_END: dict[bytes, Callable[[bytes, int], bool]] = {
    b"gzip": _zlib_ends,
    b"x-gzip": _zlib_ends,
    b"deflate": _deflate_ends,
    b"br": _brotli_ends,
    b"zstd": _zstd_ends,
}
