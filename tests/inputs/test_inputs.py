import pytest
from openpyxl import Workbook

from webcrawl.errors import InputError
from webcrawl.fetch import Fetch
from webcrawl.inputs.curl import read_curl
from webcrawl.inputs.known import read_known
from webcrawl.inputs.starts import read_urls_file
from webcrawl.inputs.topics import read_topics

URLS = ["http://a.example/list?k=1,2", "https://b.example/"]


def saved(folder, name, content):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / name


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", f"\ufeff# land\r\n\r\n {URLS[0]}  # north\r\n{URLS[1]}\r\n# http://off.example/\n"),
        ("a.txt", f"青禾区 {URLS[0]}\n临川县 {URLS[1]}".encode("utf-16")),
        ("a.csv", f'监测站点\n名称,网址\n青禾区,"{URLS[0]}"\n,\n临川县,{URLS[1]}\n'.encode("gbk")),
        ("a.csv", f"name;URL;home\nNorth;{URLS[0]};http://h.example/\nSouth;{URLS[1]};http://i.example/\n"),
        ("a.csv", "\n".join(URLS)),
    ],
)
def test_start_urls_as_people_save_them(name, content, tmp_path):
    assert list(read_urls_file(saved(tmp_path, name, content))) == URLS


def test_start_urls_in_a_workbook(tmp_path):
    book = Workbook()
    for row in (["Sites"], [], ["name", "url"], ["North", URLS[0]], [7, URLS[1]]):
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    assert list(read_urls_file(tmp_path / "a.xlsx")) == URLS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("name\nNorth", "has no URL"),
        (f"{URLS[1]}\nwww.c.example/list", "line 2"),
        (b"\xd0\xcf\x11\xe0", "old .xls"),
    ],
)
def test_a_file_of_start_urls_that_cannot_be_used(content, message, tmp_path):
    with pytest.raises(InputError, match=message):
        read_urls_file(saved(tmp_path, "a.txt", content))


@pytest.mark.parametrize(
    "command",
    [
        """curl 'http://a.example/api' \\\r\n -H 'content-type: text/json' -H 'sec-ch-ua: "x"' \\\n -b 'a=1' --data-raw $'{"q":"\\u5730\\'s"}' ;""",
        """# list\ncurl ^"http://a.example/api^" ^\n -H ^"Content-Type: text/json^" -H ^"Cookie: a=1^" ^\n --data-raw ^"^{^\\^"q^\\^":^\\^"地's^\\^"^}^\"""",
    ],
)
def test_a_request_copied_for_bash_or_cmd(command, tmp_path):
    expected = Fetch("http://a.example/api", "POST", """{"q":"地's"}""", {"Content-Type": "text/json", "Cookie": "a=1"})
    assert read_curl(saved(tmp_path, "c.txt", command)).request == expected


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("fetch('x')", "no curl commands"),
        ("curl http://a.example/ -d @secrets", "names a file"),
        ("curl 'http://a", "quotation"),
    ],
)
def test_a_request_that_cannot_be_used(command, message, tmp_path):
    with pytest.raises(InputError, match=message):
        read_curl(saved(tmp_path, "c.txt", command))


@pytest.mark.parametrize(
    "content",
    [
        f"Bookmarks\nURL;Topic\n{URLS[0]};Land / Soil\n{URLS[1]};\nhttp://c.example/;OTHERS",
        f'<!DOCTYPE NETSCAPE-Bookmark-file-1><DL><p><DT><H3 PERSONAL_TOOLBAR_FOLDER="true">Bar</H3><DL><p><DT><H3>Land</H3><DL><p><DT><H3>Soil</H3><DL><p>'
        f'<DT><A HREF="{URLS[0]}">a</A><DT><A HREF="javascript:x()">b</A><DT><A HREF="{URLS[1]}">c</A></DL><p></DL><p>'
        '<DT><H3>others</H3><DL><p><DT><A HREF="http://c.example/">d</A></DL></DL></DL>',
    ],
)
def test_topics_from_a_sheet_or_a_browser(content, tmp_path):
    assert read_topics(saved(tmp_path, "topics", content)) == {"Land/Soil": URLS, "others": ["http://c.example/"]}


def test_utf_8_that_could_also_be_gbk(tmp_path):
    (tmp_path / "a.csv").write_text("topic,url\nTuë Dôné-Beçfübö,http://a.example/\n", encoding="utf-8")
    assert list(read_topics(tmp_path / "a.csv")) == ["Tuë Dôné-Beçfübö"]


def test_a_code_fence_is_no_row(tmp_path):
    assert read_known(saved(tmp_path, "k.csv", "```csv\nlot,area\nA1,7\n```\n")).rows == [["A1", "7"]]


def test_a_known_row_may_end_after_its_last_value(tmp_path):
    assert read_known(saved(tmp_path, "k.csv", "lot,area,price\nA1,7\n")).rows == [["A1", "7", ""]]
