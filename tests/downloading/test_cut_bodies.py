import gzip
import zlib

import brotli
import pytest
from scrapy.http import Response

from webcrawl.downloading.compression import CompressionMiddleware, zstd
from webcrawl.downloading.failures import Cause, FetchError
from webcrawl.downloading.truncation import check_whole
from webcrawl.fetch import Fetch
from webcrawl.page import Kind, Page
from webcrawl.state.sites import Memory
from webcrawl.tracking.site import Site

ROWS = "".join(f'<li><a href="/{n}">Notice {n * n}</a></li>' for n in range(30))
WHOLE = f"<html><body><div><ul>{ROWS}</ul></div><p>Alby Council</p></body></html>"
PACKERS = [
    (b"gzip", gzip.compress),
    (b"deflate", zlib.compress),
    (b"deflate", lambda body: zlib.compress(body, wbits=-15)),
    (b"br", brotli.compress),
    (b"zstd", zstd.compress),
]


def is_cut(text, *earlier, kind=Kind.LIST, length=False):
    site = Site(1, Fetch("http://localhost/"), "localhost", Memory())
    framing = {"headers": {"Content-Length": "1"}} if length else {"flags": ["partial"]}
    response = Response("http://localhost/", **framing)
    for page in earlier:
        check_whole(Page(page), response, site, kind)
    try:
        check_whole(Page(text), response, site, kind)
    except FetchError as error:
        return error.cause is Cause.TRANSIENT
    return False


def test_a_list_cut_anywhere_is_told_by_the_pages_before():
    assert all(is_cut(WHOLE[:end], WHOLE) for end in range(len("<html>"), WHOLE.index("</body>")))


@pytest.mark.parametrize(
    "text",
    [
        WHOLE[: WHOLE.index("href")],
        WHOLE[: WHOLE.index("tice")],
        '{"rows": [{"title": "a } b"}',
        'show({"rows": [{"title": "a',
        "<rss><channel><item><title>A</title></item>",
    ],
)
def test_a_first_page_may_show_by_itself_that_it_is_cut(text):
    assert is_cut(text)


@pytest.mark.parametrize(
    "text",
    [
        WHOLE + "<script>count()</script> 0.02 s",
        WHOLE.removesuffix("</p></body></html>"),
        f"<html><body><div><ul>{ROWS}</ul>",
        ROWS,
        '{"rows": ["[["]}',
        "<rss><channel></channel></rss>",
    ],
)
def test_a_site_may_omit_its_end_tags(text):
    assert not is_cut(text, text)


def test_a_notice_in_an_older_template_and_a_fragment_are_whole():
    assert not is_cut("<html><body><div>Sold</div>", WHOLE, kind=Kind.DETAIL)
    assert not is_cut(f"<html><body><div><ul>{ROWS}</ul>", WHOLE, length=True)
    assert not is_cut(ROWS, WHOLE)


@pytest.mark.parametrize(("encoding", "pack"), PACKERS)
@pytest.mark.parametrize("copies", [1, 300])
def test_a_compressed_body_must_reach_its_end(encoding, pack, copies):
    body = ROWS.encode() * copies
    packed = pack(body)
    assert CompressionMiddleware.decompress(packed, encoding, 0) == body
    with pytest.raises(FetchError, match=r"cut off|corrupt"):
        CompressionMiddleware.decompress(packed[: len(packed) * 2 // 3], encoding, 0)


def test_a_wrong_checksum_is_a_failure_but_a_missing_one_or_padding_is_not():
    packed = gzip.compress(WHOLE.encode())
    for harmless in (packed[:-8], packed + b"\r\n<!-- cached -->"):
        assert CompressionMiddleware.decompress(harmless, b"gzip", 0) == WHOLE.encode()
    with pytest.raises(FetchError, match="corrupt"):
        CompressionMiddleware.decompress(packed[:-8] + bytes(8), b"gzip", 0)
