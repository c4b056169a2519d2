from webcrawl.dom.styles import hiding_rules, imported_sheets, linked_sheets
from webcrawl.dom.visible import text_of
from webcrawl.inputs.saved import read_file
from webcrawl.page import Page

URL = "http://www.example.org/a/"
HTML = '<link rel=stylesheet href="site.css?v=1"><p>4<b class=x>9</b>2</p>'


def test_only_the_sites_own_sheets_for_a_screen_are_wanted():
    html = """<link rel=stylesheet href=a.css><link rel=stylesheet href=//static.example.org/b.css media=screen>
    <link rel=stylesheet href=p.css media=print><link rel="alternate stylesheet" href=dark.css>
    <link rel=stylesheet href=//example.net/c.css><style>@import "d.css";</style>"""
    assert linked_sheets(Page(html, URL)) == [f"{URL}a.css", "http://static.example.org/b.css", f"{URL}d.css"]


def test_imports():
    css = '@import url(a.css); @import url("../b.css") screen; @import "p.css" print; p{color:red}'
    assert imported_sheets(hiding_rules(css), URL) == [f"{URL}a.css", "http://www.example.org/b.css"]


def test_a_sheet_is_cut_down_to_what_hides_or_shows():
    css = ".a{border:0} .x{margin:0;display:none !important} @media print{.y{display:none}} .z{display:block}"
    assert hiding_rules(css) == ".x{display:none!important}\n.z{display:block}"


def test_sheets_may_come_after_the_page_was_read_and_may_import_each_other():
    page = Page(HTML, URL)
    assert text_of(page.tree) == "492"
    page.use_style_sheets(
        {f"{URL}site.css?v=1": '@import "b.css";', f"{URL}b.css": '@import "b.css"; .x{display:none}'}
    )
    assert text_of(page.tree) == "42"


def test_sheets_saved_beside_a_page_are_read(tmp_path):
    (tmp_path / "a.html").write_text(HTML)
    assert text_of(read_file(tmp_path / "a.html").page.tree) == "492"
    (tmp_path / "site.css").write_text('@import "more.css";')
    (tmp_path / "more.css").write_text(".x{display:none}")
    assert [text_of(read_file(tmp_path / "a.html", url).page.tree) for url in (None, URL)] == ["42", "42"]
