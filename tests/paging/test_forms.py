import pytest

from webcrawl.page import Page
from webcrawl.paging import find_pager

NEXT = '<input type="submit" name="go" value="Next page">'
OTHER = '<form action="/search"><input name="q" value="x"></form>'


def sent(html):
    return find_pager(Page(html, "http://land.example/list")).next


@pytest.mark.parametrize(
    ("fields", "body"),
    [
        ("<select name=a><option disabled>Choose<option>1</select>", "a=1&"),
        ("<select name=a><option disabled selected>Choose<option>1</select>", ""),
        ("<select name=a><optgroup disabled><option>0</optgroup><option> New\n town </select>", "a=New+town&"),
        ("<select name=a><option selected>1<option selected>2</select>", "a=2&"),
        ("<select name=a multiple><option selected>1<option selected>2</select>", "a=1&a=2&"),
        ("<select name=a size=3><option>1</select>", ""),
        ("<fieldset disabled><legend><input name=a value=1></legend><input name=b></fieldset>", "a=1&"),
        ("<input type=radio name=a value=1 checked><input type=radio name=a value=2 checked>", "a=2&"),
        ("<textarea name=a>\nx\ny</textarea>", "a=x%0D%0Ay&"),
        ("<input type=hidden name=_charset_>", "_charset_=UTF-8&"),
        ("<input name=a form=elsewhere>", ""),
        ("<template><input name=a></template><noscript><input name=b></noscript>", ""),
        ("<div hidden><input name=a value=1></div>", "a=1&"),
    ],
)
def test_the_fields_that_a_browser_sends(fields, body):
    assert sent(f'<form method="post">{fields}{NEXT}</form>').body == f"{body}go=Next+page"


@pytest.mark.parametrize(
    "html",
    [
        f"<div><form method=post><input name=a value=1></div><input name=b value=2>{NEXT}</form><input name=c>",
        f"<table><tr><td><form method=post><input name=a value=1><td><input name=b value=2>{NEXT}</form></table>",
        f"<form method=post><input name=a value=1><form action=/inner><input name=b value=2>{NEXT}</form>",
        "<input name=a value=1 form=f><form id=f method=post><input name=b value=2></form>"
        '<button form=f name=go value="Next page">Next page</button>',
        '<form action=/x><input name=a value=1><input name=b value=2><button name=go value="Next page" '
        "formaction=/list formmethod=post>Next page</button></form>",
    ],
)
def test_a_form_has_the_fields_that_a_browser_gives_it(html):
    fetch = sent(OTHER + html)
    assert (fetch.url, fetch.body) == ("http://land.example/list", "a=1&b=2&go=Next+page")


def test_a_form_may_name_its_encoding():
    assert sent(f"<form method=post accept-charset=gbk><input name=a value=地>{NEXT}</form>").body[:8] == "a=%B5%D8"
