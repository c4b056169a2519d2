"""Every method reads a text in the same way."""

import json

import pytest

import webcrawl.api as api
from webcrawl.dom.content import content_of
from webcrawl.expansion.lists import lists_on
from webcrawl.filling.cutting import Cutter
from webcrawl.filling.reading import snippets_of
from webcrawl.focus.reading import Vocabulary, read
from webcrawl.page import Page

HEAD = "<meta charset=utf-8><title>Alby</title><style>.z9{display:none} i.q{font-size:0}</style>"
TOWNS = ["Orchard", "Mill", "Quarry", "Kiln", "Harbour", "Ferry"]
PROSE = "The council met on Monday and agreed to sell the land by the old harbour wall before the winter comes."

SPELLINGS = {
    "attribute": ("42<span hidden>99</span>00", "4200"),
    "inline style": ('42<span style="display:none"><i>9</i><i>9</i></span>00', "4200"),
    "sheet": ("42<b class=z9>99</b>0<i class=q>7</i>0", "4200"),
    "hidden field": ("42<span class=z9>99<input name=n></span>00", "4200"),
    "exponent": ("1×10<sup>4</sup>", "1×10⁴"),
    "unit": ("90 m<sup>2</sup>", "90 m²"),
    "footnote": ('310<sup><a href="#n1">[1]</a></sup>', "310"),
    "ruby": ("<ruby>防波<rp>(</rp><rt>ぼうは</rt><rp>)</rp></ruby>堤", "防波堤"),
}


def rows(template, text):
    return "".join(template.format(n=n, town=town, text=text) for n, town in enumerate(TOWNS, 1))


def table(text):
    row = '<tr><td><a href="/n/{n}">Land at {town} Road</a><td>2026-03-0{n}<td>{text}'
    return f"{HEAD}<table><tr><th>Title<th>Date<th>Area{rows(row, text)}</table>"


def board(text):
    row = (
        '<tr><td><a href="/thread-{n}.html">Selling {text} at {town} Road</a>'
        '<td><a href="/user/{n}">{town}</a><td>{n}<td>2026-03-0{n} 10:00'
    )
    return f"{HEAD}<table><tr><th>Topic<th>Author<th>Replies<th>Last post{rows(row, text)}</table>"


def thread(text):
    post = (
        '<div class=post><a class=author href="/user/{n}">{town}</a> <span class=date>2026-03-0{n} 10:00</span>'
        "<div class=content>The plot at {town} Road is {text} in all, or so I was told.</div></div>"
    )
    return HEAD + rows(post, text)


def story(text):
    return f"{HEAD}<article><h1>Land sold</h1>{rows(f'<p>{PROSE} {{town}} has {{text}} of it.</p>', text)}</article>"


def terms(text):
    vocabulary = Vocabulary()
    return [vocabulary.names[term] for term in read(Page(story(text)), vocabulary).lead]


METHODS = {
    "record": lambda text: [item["fields"] for item in api.records(table(text))],
    "table": lambda text: [item["rows"] for item in api.tables(table(text))],
    "thread": lambda text: [item["title"] for item in api.threads(board(text))],
    "post": lambda text: [item["text"] for item in api.posts(thread(text))],
    "article": lambda text: api.article(story(text))["text"],
    "page": lambda text: content_of(Page(story(text))),
    "filled": lambda text: [one.text for one in snippets_of(Page(f"{HEAD}<p>Area: {text}</p>"), Cutter([]))],
    "entity": lambda text: [one.names for one in lists_on(Page(HEAD + rows("<li>{town} {text} Farm</li>", text)))],
}


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("spelling", SPELLINGS)
def test_markup_reads_as_its_plain_text(method, spelling):
    markup, plain = SPELLINGS[spelling]
    found = METHODS[method](markup)
    assert found == METHODS[method](plain)
    assert plain in json.dumps(found, ensure_ascii=False)


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_topic_is_judged_by_the_same_text(spelling):
    markup, plain = SPELLINGS[spelling]
    assert terms(f"{markup} wheat<b class=z9> barley</b>") == terms(f"{plain} wheat") != terms(plain)


@pytest.mark.parametrize(
    ("cell", "area"),
    [("42<b class=z9>77</b>00", 4200), ("310<sup>a</sup>", 310)],
)
def test_a_filled_number(cell, area):
    (item,) = api.fill(f"{HEAD}<p>宗地编号：A-1</p><p>面积：{cell}平方米</p>", ["宗地编号", "面积(平方米)"])
    assert item["attributes"]["面积"]["value"] == area


@pytest.mark.parametrize("place", ['<div class=post><a class=author href="/user/1">', "<!--end-->"])
def test_a_decoy_post_is_no_post(place):
    decoy = (
        '<div class="post z9" id=p9><a class=author href="/user/9">Nobody</a> <span class=date>2026-03-09 10:00</span>'
        '<div class=content>A post that was planted for crawlers. <a href="#p9">#9</a></div></div>'
    )
    html = (thread("large") + "<!--end-->").replace(place, decoy + place)
    assert [post["author"] for post in api.posts(html)] == TOWNS
