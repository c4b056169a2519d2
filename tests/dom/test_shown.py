import pytest

from webcrawl.dom.visible import text_of
from webcrawl.page import Page
from webcrawl.paging import find_pager

REST = "<p>" + "Other words of the page, which are always shown. " * 8 + "</p>"


def shown(html, css=""):
    return text_of(Page(f"<style>{css}</style>{html}").tree)


@pytest.mark.parametrize(
    "style",
    [
        "display: NONE",
        "visibility:hidden",
        "opacity:0",
        "font-size:0",
        "font:0/0 a",
        "color:transparent",
        "position:absolute;left:-9999px",
        "position:fixed;top:-100em",
        "display:inline-block;text-indent:-9999px",
        "display:inline-block;width:0;overflow:hidden",
        "position:absolute;clip:rect(0,0,0,0)",
        "clip-path:inset(50%)",
        "display:inline-block;transform:scale(0)",
    ],
)
def test_ways_to_hide(style):
    assert shown("4<b class=x>9</b>2", f".x{{{style}}}") == shown(f'4<b style="{style}">9</b>2') == "42"


@pytest.mark.parametrize(
    "style",
    [
        "opacity:0.5",
        "font-size:0.8em",
        "width:0;overflow:hidden",
        "left:-9999px",
        "color:transparent;background-clip:text",
    ],
)
def test_what_does_not_hide(style):
    assert shown(f'4<b style="{style}">9</b>2') == "492"


@pytest.mark.parametrize(
    ("css", "text"),
    [
        (".x{display:none} .y{display:inline}", "492"),
        (".y{display:inline} .x{display:none}", "42"),
        ("#n{display:inline} .x{display:none}", "492"),
        ("#n{display:inline} .x{display:none!important}", "42"),
        ("p > .x{display:none}", "42"),
        ("div .x{display:none}", "492"),
        ("i + b{display:none}", "42"),
        ("b:nth-child(2), :unknown{display:none}", "42"),
        ("[id=n]{display:none}", "42"),
        (r".md\:x{display:none}", "42"),
        (".x:hover, .x::after{display:none}", "492"),
        ("@media print{.x{display:none}}", "492"),
        ("@media (max-width:600px){.x{display:none}}", "492"),
        ("@media screen and (min-width:48em){.x{display:none}}", "42"),
        ("@media (width >= 600px){.x{display:none}}", "42"),
        ("@media not print{.x{display:none}}", "42"),
        ("@keyframes k{b{opacity:0}}", "492"),
        ("/* .x{display:none} */", "492"),
        ('@charset "x"; }} a{content:"{"} .x{display:none', "42"),
    ],
)
def test_the_cascade(css, text):
    assert shown('<p><i>4</i><b id=n class="x y md:x">9</b>2</p>', css) == text


def test_a_style_attribute_gives_way_only_to_an_important_rule():
    html = '4<b style="display:inline">9</b>2'
    assert (shown(html, "b{display:none}"), shown(html, "b{display:none!important}")) == ("492", "42")


def test_a_child_sets_an_inherited_value_back():
    assert shown("<ul><li>12</li></ul><b><i>3</i></b>", "ul,b{font-size:0} i{font-size:14px}") == "12 3"


def test_sheets_for_print_and_for_no_scripts_are_not_read():
    sheets = "<style media=print>b{display:none}</style><noscript><style>b{display:none}</style></noscript>"
    assert shown(f"{sheets}<p>4<b>9</b>2</p>") == "492"


@pytest.mark.parametrize(
    ("html", "css"),
    [
        ('<div class="tab-pane x">Kept words</div>', ""),
        ("<div role=tabpanel class=x>Kept words</div>", ""),
        ('<a href="#two">Two</a><div id=two class=x>Kept words</div>', ""),
        ("<div id=two class=x>Kept words</div><script>$('#two').show()</script>", ""),
        ("<div class=x>Kept words</div>", ".x.on{display:block}"),
        ("<div class=f>Kept words</div>", ".f{opacity:0;transition:opacity 1s}"),
        ('<div class="popover x">Use: Kept words<br>Area: 12</div>', ""),
        (f"<div><p>{'a ' * 4000}</div><div class=x><p>Kept words {'b ' * 3000}</div>", ""),
        ("<div v-cloak class=x>Kept words</div>", ""),
        ("<ul><li>A<li>B</ul><div><div><b>First</b></div><div class=x><b>Kept words</b></div></div>", ""),
        ("<dl><dt>Why?</dt><dd class=x>Kept words</dd></dl>", ""),
        ("<p>It began <span class=x>Kept words, and many more.</span><button>Read more</button></p>", ""),
        ('<p>It was <span class="spoiler x">Kept words</span></p>', ""),
        ("<ul><li class=x>One<li class=x>Kept words</ul>", ""),
        ("<ul><li>A<li>B<li>C<li class=x>Kept words</ul><button>展开</button>", ""),
        ("<div class=x><p>Kept words<p>Two<p>Three</div>", ""),
        ("<h2 class=f>Kept words</h2>", ".f{position:absolute;left:-9999px}"),
        (f"<div class=x>Kept words {'and more ' * 99}</div>", ""),
        ("<p>Kept words</p>", "body{display:none}"),
    ],
)
def test_folded_content_is_content(html, css):
    assert "Kept words" in shown(REST + html, f".x{{display:none}} {css}")


@pytest.mark.parametrize(
    "html",
    [
        "<div class=x>Planted</div>",
        "<h2>Lot 7</h2><p class=x>Planted</p><p>Area: 12</p>",
        "<ul><li>A<li class=x>Planted<li>B</ul>",
        "<ul><li>A<li>B<li>C<li class=x>Planted</ul><a href=/2>Next</a>",
        "<table><tr><td>A<td class=x>Planted<tr><td>B<td class=x>Planted</table>",
        "<div><p>A<p>B<p>C</div><div class=x><p>Planted<p>B<p>C</div>",
        '<div class="modal x"><p>Planted<p>B<p>C</div>',
        "<div class=share><ul class=x><li>Planted<li>B<li>C</ul></div>",
        '<p>4<span class="more x">77</span>2</p>',
    ],
)
def test_what_no_reader_can_open_is_not(html):
    text = shown(f"<section>{REST}</section>{html}", ".x{display:none}")
    assert "Planted" not in text
    assert "77" not in text


@pytest.mark.parametrize(
    "html",
    [
        '<a href="?page=2" style="display:none">下一页</a>',
        '<div style="display:none"><a href="?page=2">Next page</a></div>',
        '<a href="?page=2"><span style="position:absolute;left:-9999px">Next page</span></a>',
        '<a href="?page=2"><i class=icon></i><span hidden>Next</span></a>',
    ],
)
def test_a_pager_is_followed_though_its_words_are_hidden(html):
    assert find_pager(Page(REST + html, "http://localhost/list")).next.url == "http://localhost/list?page=2"


def test_hidden_fields_and_scripts_stay():
    tree = Page(f"{REST}<div hidden>Planted<input name=n value=2><script>go(2)</script></div>").tree
    assert (tree.find(".//input").get("value"), tree.findtext(".//script")) == ("2", "go(2)")
    assert "Planted" not in "".join(tree.itertext())


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<b>10</b><sup>-3</sup>", "10⁻³"),
        ('m<span style="vertical-align:super">2</span>', "m²"),
        ("310<sup>a</sup>", "310"),
        ("310<sup>*</sup>", "310"),
        ('310<a href="#n"><sup>2</sup></a>', "310"),
        ("<p>310<sup>2</sup> on 9 m<sup>2</sup></p><p><sup>2</sup> Guessed</p>", "310 on 9 m² 2 Guessed"),
        ("$19<sup>99</sup>", "$19.99"),
        ("21<sup>st</sup> CO<sub>2</sub>", "21st CO2"),
    ],
)
def test_superscripts(html, text):
    assert shown(html) == text
