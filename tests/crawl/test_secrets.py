"""A secret in a request's URL or body reaches its host, and nothing else."""

import json
import sqlite3
import zlib
from contextlib import closing, suppress
from dataclasses import replace
from urllib.parse import quote

import pytest

from demo.commands import crawl_command, read_feed, run
from demo.server import Reply
from demo.sites.tokens import TOKEN, TokenApi, curl, notice
from tests.state.format1.crawls import CRAWLS
from webcrawl.fetch import Fetch
from webcrawl.inputs.secrets import secrets_in

FRESH = "Yp55fresHValue4021/q+Rs="
JWT = "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2lnbmF0dXJl"
URL = "https://example.test/api"


@pytest.mark.parametrize(
    ("url", "body", "secret"),
    [
        ("?page=1&access_token=a1%2Fb2c3", "", "b2c3"),
        ("?key=AIzaSy0123456789abcdef", "", "AIza"),
        (f"?x={JWT}", "", "eyJ"),
        (f"/{JWT}/list", "", "eyJ"),
        (";jsessionid=0A1B2C3D4E5F6A7B?page=1", "", "0A1B"),
        ("", "user%5Bpassword%5D=hunter&page=1", "hunter"),
        ("", '{"head": {"auth": {"apiKey": "k-1"}}, "page": 1}', "k-1"),
        ("", '{"password": 424242, "id": {id}}', "424242"),
        ("", "data=" + quote('{"token":"ab12cd34ef56gh78"}'), "ab12"),
        ("", '--b\r\nContent-Disposition: form-data; name="secret"\r\n\r\nopen up\r\n--b--', "open up"),
        ("", '{"h": "Bearer abcdef0123456789"}', "abcdef"),
    ],
)
def test_a_secret_is_masked_and_put_back_as_it_was(url, body, secret):
    typed = Fetch(URL + url, body=body)
    secrets = secrets_in(typed)
    masked = secrets.mask_request(typed)
    assert secret not in masked.url + masked.body + repr(secrets)
    assert (secrets.unmask(masked.url), secrets.unmask(masked.body)) == (typed.url, typed.body)


@pytest.mark.parametrize(
    "query",
    ["key=land", "key=%E5%9C%9F%E5%9C%B0", "sign=1", "pageToken=CAoQAA12345678", f"cursor={JWT}", "author=JohnSmith1980",
     "id=0a1b2c3d4e5f6a7b8c9d0e1f", "access_token=", "token={token}"],
)  # fmt: skip
def test_what_names_a_page_is_no_secret(query):
    assert not secrets_in(Fetch(f"{URL}?{query}"))


@pytest.mark.parametrize(
    "echo", ["77\\/x\\u002BLm\\u003d", "77%2fx%2bLm%3d", "77%252Fx%252BLm%253D", "77/x&#43;Lm&#x3D;"]
)
def test_an_echo_is_masked_in_any_spelling(echo):
    secrets = secrets_in(Fetch(f"{URL}?api_key={quote(TOKEN, safe='')}"))
    assert secrets.mask(f"<Zq81hT0kenValue{echo}>") == "<SECRET-api_key>"


def test_a_short_secret_is_masked_only_after_its_name():
    secrets = secrets_in(Fetch(f"{URL}?password=2026"))
    assert secrets.mask("In 2026: /next?password=2026") == "In 2026: /next?password=SECRET-password"


def test_a_post_and_its_detail_request_each_send_their_own_secret(served, tmp_path):
    def api(request):
        asked = json.loads(request.body or "{}")
        if request.path == "/detail" and request.query()["api_key"] == "detail-key":
            return Reply(json.dumps({"text": f"Parcel {request.query()['id']} is sold."}), 200, "application/json")
        if asked.get("head") != {"apiKey": TOKEN}:
            return Reply("no", 404)
        rows = [{"id": n, "title": f"Sale of parcel number {n}"} for n in range(101, 107)]
        page = rows[(asked["page"] - 1) * 3 : asked["page"] * 3]
        return Reply(json.dumps({"total": 6, "rows": page}), 200, "application/json")

    url, body = served(api).url, json.dumps({"head": {"apiKey": TOKEN}, "page": 1, "size": 3})
    (tmp_path / "curl.txt").write_text(
        f"curl {url}/list --json '{body}'\ncurl '{url}/detail?id={{id}}&api_key=detail-key'"
    )
    command = crawl_command(curl=tmp_path / "curl.txt", state=tmp_path / "state", archive=tmp_path / "pages.warc")
    outcome = run(command, tmp_path / "feed.jsonl")
    assert len([page for page in outcome.of("page") if page["record"]]) == 6, outcome.site
    assert TOKEN[:12].encode() not in everything_in(tmp_path)
    assert b"detail-key" not in everything_in(tmp_path)


def everything_in(folder):
    """The bytes of every file but the user's own, and of the state's compressed values."""
    data = b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.stem != "curl")
    with closing(sqlite3.connect(folder / "state" / "state.sqlite")) as db:
        for (table,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
            for value in (value for row in db.execute(f"SELECT * FROM {table}") for value in row):
                with suppress(zlib.error, TypeError):
                    data += zlib.decompress(value)
    return data


def crawl(folder, url, token, **arguments):
    (folder / "curl.txt").write_text(curl(url, token))
    settings = {"LOG_LEVEL": "DEBUG", "LOG_FILE": folder / "log"}
    command = crawl_command("lists", settings, curl=folder / "curl.txt", state=folder / "state", **arguments)
    return run(command, folder / "feed.jsonl")


def test_a_token_reaches_only_its_host_and_a_fresh_one_goes_on(served, tmp_path):
    other = served(notice)
    api = TokenApi(other.url)
    url = served(api).url
    first = crawl(tmp_path, url, TOKEN, archive=tmp_path / "pages.warc", max_pages=2)
    api.token = FRESH
    second = crawl(tmp_path, url, FRESH, archive=tmp_path / "pages.warc")
    assert (second.site["id"], second.site["status"]) == (first.site["id"], "ok"), second.site
    assert len(first.of("record") + second.of("record")) == 12
    assert len([page for page in first.of("page") + second.of("page") if page["record"]]) == 12
    assert any(request.path == "/3" for request in other.requests)
    written = everything_in(tmp_path) + (first.stderr + second.stderr + repr(other.requests)).encode()
    assert TOKEN[:12].encode() not in written
    assert FRESH[:12].encode() not in written


def test_an_error_does_not_quote_the_secret():
    outcome = run(crawl_command(url="htp://example.test/?api_key=abc123def456"))
    assert "api_key=SECRET" in outcome.stderr
    assert "abc123" not in outcome.stderr


@pytest.mark.parametrize("tokens", [(TOKEN, FRESH), (FRESH, FRESH)])
def test_a_state_of_0_1_0_loses_its_token_and_keeps_its_ids(tokens, tmp_path):
    saved, api = CRAWLS["token"], TokenApi()
    saved.restore(tmp_path)
    old = read_feed(tmp_path / "feed.jsonl")
    (tmp_path / "feed.jsonl").write_bytes(b"")
    assert TOKEN[:12].encode() in everything_in(tmp_path)

    def night(hour, token):
        api.token = token
        return replace(saved, files={"curl": curl("http://token.example", token)}).run(api, tmp_path, hour)

    for hour, token in zip((1, 24), tokens, strict=True):  # after a day the detail pages are checked again
        (item,) = night(hour, token).items
        assert (item["id"], item["status"]) == (old[-1]["id"], "nothing_new")
        assert token[:12].encode() not in everything_in(tmp_path)
        assert TOKEN[:12].encode() not in everything_in(tmp_path)
    api.rows += 1
    assert len(night(25, FRESH).of("record")) == 1
