import gzip
import quopri
import zipfile
import zlib

import brotli
import pytest

from webcrawl.command.inputs import Inputs
from webcrawl.dom.visible import text_of
from webcrawl.inputs import unpacking
from webcrawl.inputs.saved import Saved, read_file

HTML = ('<meta charset="utf-8"><p>住宅用地</p>' + " " * 2000).encode()
URL = "http://a.example/list"
PACKED = {
    "gzip": gzip.compress(HTML),
    "deflate": zlib.compress(HTML),
    "br": brotli.compress(HTML),
    "zstd": unpacking.zstd.compress(HTML),
}


def read(folder, files):
    """The text of each page, or why it was not read."""
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content)
    found = Inputs([str(folder)], None)
    return [text_of(one.page.tree).strip() if isinstance(one, Saved) else one.reason for one in found]


def warc(body, headers="", content_type="text/html"):
    http = f"HTTP/1.1 200 OK\r\nContent-Type: {content_type}\r\n{headers}\r\n".encode() + body
    head = f"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: {URL}\r\nWARC-Date: 2026-06-01T00:00:00Z\r\nContent-Length: {len(http)}\r\n\r\n"
    return head.encode() + http + b"\r\n\r\n"


def mhtml():
    html = '<meta charset="gbk"><link rel="stylesheet" href="cid:css-1@x" /><link rel="stylesheet" href="a.css"><p>住宅用地</p><p class=a>x</p><p class=b>y</p>'
    parts = [
        ("text/html", URL, html.encode("gbk")),
        ("text/css", "cid:css-1@x", b".a{display:none}"),
        ("text/css", "http://a.example/a.css", b".b{display:none}"),
        ("text/html", "http://ads.example/", b"<p>Buy</p>"),
    ]
    top = 'From: <Saved by Blink>\nDate: Mon, 1 Jun 2026 10:00:00 -0000\nMIME-Version: 1.0\nContent-Type: multipart/related;\n\tboundary="B"\n\n'
    form = "--B\nContent-Type: {}\nContent-Transfer-Encoding: quoted-printable\nContent-Location: {}\n\n{}\n"
    body = "".join(form.format(kind, url, quopri.encodestring(content).decode()) for kind, url, content in parts)
    return f"{top}{body}--B--\n".replace("\n", "\r\n").encode()


def test_mhtml_has_its_address_its_date_and_its_style_sheets(tmp_path):
    assert read(tmp_path, {"a.mhtml": mhtml()}) == ["住宅用地"]
    (saved,) = Inputs([str(tmp_path)], None)
    assert (saved.page.url, saved.page.fetched.isoformat()) == (URL, "2026-06-01T10:00:00+00:00")


@pytest.mark.parametrize("coding", PACKED)
def test_a_warc_body_is_whole_or_named(coding, tmp_path, monkeypatch):
    body, header = PACKED[coding], f"Content-Encoding: {coding}\r\n"
    chunks = b"".join(b"%x\r\n%s\r\n" % (len(chunk), chunk) for chunk in (body[:9], body[9:], b""))
    records = [warc(body, header), warc(chunks, f"{header}Transfer-Encoding: Chunked\r\n"), warc(HTML, header)]
    found = read(tmp_path, {"a.warc": b"".join([*records, warc(body[:-6], header)])})
    assert found == [*["住宅用地"] * 3, f"its {coding} body is cut off or corrupt"]
    monkeypatch.setattr(unpacking, "MAX_PAGE_BYTES", 1000)
    assert "larger than the limit" in read(tmp_path, {"a.warc": records[0]})[0]


def test_wacz_without_its_pictures(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.wacz", "w") as package:
        records = (warc(b"\x89PNG", content_type="image/png"), warc(HTML))
        package.writestr("archive/data.warc.gz", b"".join(map(gzip.compress, records)))
    assert read(tmp_path, {}) == ["住宅用地"]


def test_a_folder_without_the_frames_of_its_pages(tmp_path):
    files = {"a.html": HTML, "a_files/ad.html": b"<p>Buy", "b.html.gz": PACKED["gzip"], "my_files/c.htm": b"<p>Mine"}
    assert read(tmp_path, files) == ["住宅用地", "住宅用地", "Mine"]


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.mht", mhtml()[:-40], "cut off"),
        ("a.html.gz", PACKED["gzip"][:-6], "cut off"),
        ("a.html", b"", "empty"),
        ("a.webarchive", b"bplist00\xd2\x01\x02", "not text"),
        ("a.wacz", b"PK\x03\x04", "not a whole WACZ"),
        ("a.warc", b"", "no page"),
        ("a.warc", warc(b"\x1f\x9d", "Content-Encoding: compress\r\n"), "cannot unpack"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_named(name, content, reason, tmp_path):
    (found,) = read(tmp_path, {name: content})
    assert reason in found


def test_a_gzipped_page_in_utf16(tmp_path):
    path = tmp_path / "A.HTM.GZ"
    path.write_bytes(gzip.compress("<p>出让公告</p>".encode("utf-16")))
    assert read_file(path).page.text == "<p>出让公告</p>"
