"""A row's handler and the page's script in, the row's request out."""

import pytest

from webcrawl.page import Page
from webcrawl.wrappers import infer_wrapper
from webcrawl.wrappers.handlers import with_handlers_read

PLACES = {11: "Harbour", 12: "Orchard", 13: "Quarry"}
LINK = '<a href="javascript:;" onclick="{}">TITLE</a>'
SHOW = LINK.format("show(ID)")


def openings(row, script="", more=""):
    rows = "".join(
        f"<li>{row} <span>2026-05-{n}</span></li>".replace("TITLE", f"Sale of land at {place} Road").replace(
            "ID", str(n)
        )
        for n, place in PLACES.items()
    )
    page = Page(f'<ul class="list">{rows}</ul>{more}<script>{script}</script>', "http://a.example/x/list")
    return [row.opening for row in with_handlers_read(page, infer_wrapper(page).apply(page)).rows]


@pytest.mark.parametrize(
    ("row", "script"),
    [
        (SHOW, "function show(id) { window.open('/n/' + id) }"),
        ('<a href="javascript:show(ID)">TITLE</a>', "var show = id => location = `/n/${id}`"),
        (SHOW, "var root = '/n', o = {root}; function show(id) { top.location.href = [o.root, id].join('/') }"),
        (SHOW, "function at(id) { return '../n/' + encodeURIComponent(id) } function show(i) { open(at(i)) }"),
        (SHOW, "var root = ''; $(function () { root = '/n/' }); function show(id) { location.assign(root + id) }"),
        (SHOW, "function show(id) { layer.open({type: 2, content: ['/n/' + id, 'no']}) }"),
        (SHOW, "function show(id) { if (!user()) { location = '/login'; return } open('/n/' + id) }"),
        (SHOW, "function show(id) { $.post('/hit', {id: id}, function () { open('/n/' + id) }) }"),
        (SHOW, "function show(id) { var w = window.open(); w.location = location.origin + '/n/' + id }"),
        (SHOW, "function show(id) { // open('/old/' + id)\n open('/n/{0}'.replace('{0}', id)) }"),
        (SHOW, "(function (w) { w.show = function (id) { var u = '/n'; u += '/' + id; w.open(u) } })(window)"),
        (SHOW, "function show(id) { var a = document.createElement('a'); a.href = '/n/' + id; a.click() }"),
        (
            LINK.format("Site.show('ID', 2)"),
            "Site = {show(i, k) { if (k == 1) open('/a/' + i); else open('/n/' + i) }}",
        ),
        (
            LINK.format("show(ID, 'b')"),
            "function show(i, k) { var u; switch (k) { case 'a': u = '/a/'; break; case 'b': u = '/n/'; break;"
            " default: u = '/z/' } open(u + i) }",
        ),
        (LINK.format("show('2026-ID')"), "function show(key) { open('/n/' + key.split('-')[1]) }"),
        ('<b data-row-id="ID" onclick="show(this)">TITLE</b>', "function show(e) { open('/n/' + e.dataset.rowId) }"),
        (
            '<input type="hidden" value="ID">' + LINK.format("show(this)"),
            "function show(e) { open('/n/' + $(e).closest('li').find('input').val()) }",
        ),
        ('<a data-id="ID">TITLE</a>', "$('.list').on('click', 'a', function () { open('/n/' + $(this).data('id')) })"),
        (
            '<b>TITLE</b> <a onclick="drop(ID)">Delete</a> <a onclick="show(ID)">View</a>',
            "function drop(id) { location = '/drop/' + id } function show(id) { open('/n/' + id) }",
        ),
    ],
)
def test_a_handler_gives_a_link(row, script):
    assert [one.link for one in openings(row, script)] == [f"http://a.example/n/{n}" for n in PLACES]


def test_an_argument_that_looks_like_an_address_may_be_only_part_of_one():
    found = openings(LINK.format("show('ID.html')"), "function show(name) { open('/n/' + name) }")
    assert found[0].link == "http://a.example/n/11.html"


@pytest.mark.parametrize(
    "script",
    [
        "function show(id) { $('#key').val(id); $('#f').attr('action', '/view').submit() }",
        "function show(id) { var f = document.forms[0]; f.action = '/view'; f.key.value = id; f.submit() }",
        "function post(url, data) { var f = document.createElement('form'); f.action = url; f.method = 'post';"
        " for (var k in data) { var e = document.createElement('input'); e.name = k; e.value = data[k];"
        " f.appendChild(e) } f.submit() } function show(id) { post('/view', {kind: 'a', key: id}) }",
    ],
)
def test_a_post_is_a_request_but_no_link(script):
    form = '<form id="f" method="post"><input name="kind" value="a"><input id="key" name="key"></form>'
    found = [(one.fetch.url, one.fetch.body, one.link) for one in openings(SHOW, script, form)]
    assert found == [("http://a.example/view", f"kind=a&key={n}", None) for n in PLACES]


@pytest.mark.parametrize(
    "script",
    [
        "",
        "function show(id) { open('/n/' + sign(id)) }",
        "function show(id) { open((isPhone() ? '/m/' : '/n/') + id) }",
        "function show(id) { if (kinds(id)) open('/m/' + id); else open('/n/' + id) }",
        "function at(id) { if (moved(id)) return '/m/' + id; return '/n/' + id } function show(i) { open(at(i)) }",
        "var root = '/old/'; $.get('/root', function (r) { root = r }); function show(id) { open(root + id) }",
        "function show(id) { location = '/login' }",
        "function show(id) { show(id + 1) }",
        "function show(id) { var a = [], b = []; while (a != b) { a = [a, a]; b = [b, b]; ''.concat(a) } }",
        "function show(id) { var s = 'x'; while (true) s += s; open(s) }",
    ],
)
def test_what_is_not_sure_is_no_link(script):
    assert {(one.fetch, one.handler) for one in openings(SHOW, script)} == {
        (None, "show(11)"),
        (None, "show(12)"),
        (None, "show(13)"),
    }


@pytest.mark.parametrize(
    "row",
    [
        "<b>TITLE</b>",
        "<b onclick=\"this.className = 'chosen'\">TITLE</b>",
        "<b>TITLE</b> <a onclick=\"location = '/drop/' + ID\">Delete</a>",
        '<a href="/n/ID" onclick="count(ID)">TITLE</a>',
    ],
)
def test_rows_that_no_script_opens(row):
    assert openings(row) == [None] * len(PLACES)
