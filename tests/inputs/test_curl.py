import pytest

from webcrawl.inputs.curl import read_curl


@pytest.fixture
def request_of(tmp_path):
    def read(command):
        (tmp_path / "c.txt").write_bytes(f"curl {command}".encode())
        return read_curl(tmp_path / "c.txt").request

    return read


@pytest.mark.parametrize(
    "url",
    [
        r"'http://a.example/?f\[k\]=%E4%BD%8F&p=1'",
        r"$'http://a.example/?f\\[k\\]=%E4%BD%8F&p=1'",
        "'http://a.example/?f[k]=%E4%BD%8F&p=1' --globoff",
        r'^"http://a.example/?f^\[k^\]=^%^E4^%^BD^%^8F^&p=1^"',
        r'"http://a.example/?f^\[k^\]=^%^E4^%^BD^%^8F^&p=1" --compressed',
        r'"http://a.example/?f\[k\]="%"E4"%"BD"%"8F&p=1"',
    ],
)
def test_a_url_as_each_browser_spells_it(url, request_of):
    assert request_of(url).url == "http://a.example/?f[k]=%E4%BD%8F&p=1"


@pytest.mark.parametrize(
    ("spelled", "body"),
    [
        (r'''"{""q"":"""",""n"":""a^b""}"''', '{"q":"","n":"a^b"}'),
        (r'''"{""q"":""5"%" \$ it's C:\\""}"''', """{"q":"5% $ it's C:\\"}"""),
        (r'''"^{^\^"q^\^":^\^"^\^",^\^"n^\^":^\^"^住^^^\^"^}"''', '{"q":"","n":"住^"}'),
        (r'''^"^{^\^"q^\^":^\^"a^\^\^\^"b^\^"^}^"''', r'{"q":"a\"b"}'),
        ('^"a^\r\n\r\nb^"', "a\nb"),
        (r'''"{\"q\":\"\",\"v\":\"\$x\"}"''', '{"q":"","v":"$x"}'),
        ("""'{"q":"^","n":""}'""", '{"q":"^","n":""}'),
        (r"$'\ud83d\ude00 \u0021\041 caf\xe9 \xe4\xbd\x8f 宅 \\n \d'", r"😀 !! café 住 宅 \n \d"),
        ('""', ""),
    ],
)
def test_a_body_as_each_browser_spells_it(spelled, body, request_of):
    request = request_of(f'"http://a.example/" --data-raw {spelled} --compressed')
    assert (request.method, request.body) == ("POST", body)


def test_a_multipart_body_from_cmd_gets_its_line_ends(request_of):
    command = '^"http://a.example/^" ^\n -H ^"content-type: multipart/form-data; boundary=X^" ^\n --data-raw ^"--X^\n\na: b^\n\n^\n\n1^\n\n--X--^\n\n^"'
    assert request_of(command).body == "--X\r\na: b\r\n\r\n1\r\n--X--\r\n"
