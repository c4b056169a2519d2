import json

import numpy as np
import pytest

from demo.commands import WEBCRAWL, crawl_command, run
from demo.server import Reply
from webcrawl.errors import InputError
from webcrawl.expansion import METHODS, ListGraph, NameList, expand, lists_on
from webcrawl.expansion.thresholding import quality, similarity
from webcrawl.inputs.seeds import read_seeds_file
from webcrawl.page import Page

PAPER = ListGraph(
    NameList(names.split()) for names in ("Land1 Land2", "Land1 Land2 Land3", "Land3 Land4 Land5", "Land4 Land5")
)
DISTRICTS = ["宝山区", "武胜县", "青禾区", "临川县", "白鹭区", "云岭县"]


def numbers(*names):
    return np.array([PAPER.find(name) for name in names])


@pytest.mark.parametrize(("measure", "land3"), [("jaccard", 1 / 3), ("cosine", 0.5)])
def test_the_papers_worked_examples(measure, land3):
    seeds = numbers("Land1", "Land2")
    assert similarity(PAPER, numbers("Land3", "Land4"), seeds, measure).ravel() == pytest.approx([land3, land3, 0, 0])
    assert quality(PAPER, numbers("Land3", "Land4"), seeds, measure) == pytest.approx(0.5 * land3 / 2 + 0.5 * land3 / 4)


@pytest.mark.parametrize("method", METHODS)
def test_every_method_finds_the_narrow_class(method):
    lists = [
        DISTRICTS,
        DISTRICTS[:5],
        DISTRICTS[::-1][:5],
        [*DISTRICTS[:2], *DISTRICTS[3:]],
        ["宝山区", "首页", "新闻", "办事", "互动"],
    ]
    found = expand(ListGraph(map(NameList, lists)), ["宝山区", "武胜县"], method)
    assert sorted(one.name for one in found if one.member) == sorted(DISTRICTS)


@pytest.mark.parametrize(
    "html",
    [
        "<table><tr><th>Town</th><th>Size</th></tr><tr><td>Alby[1]</td><td>3</td></tr><tr><td>Brâ (old)</td><td>4</td></tr><tr><td>Cole*</td><td>5</td></tr></table>",
        "<ol><li>1. Alby</li><li><a href=b>Brâ</a>, a port</li><li>Cole<sup><a href=#n>[2]</a></sup></li></ol>",
        "<p><a href=a>Alby</a> | <a href=b>Brâ</a> | <a href=c>Cole</a></p>",
        "<div><ul><li>Alby</li><li>Brâ</li></ul><ul><li>Cole</li></ul></div>",
        "".join(f"<div><h3><a href={n}>Sale {n}</a></h3><span>Town: {name}</span></div>" for n, name in enumerate(["Alby", "Brâ", "Cole"])),
        json.dumps({"rows": [{"id": n, "town": name} for n, name in enumerate(["Alby", "Brâ", "Cole"])]}),
    ],
    ids=["column", "items", "links", "split", "cards", "json"],
)  # fmt: skip
def test_lists_in_any_markup(html):
    assert ("Alby", "Brâ", "Cole") in [one.names for one in lists_on(Page(html))]


def test_the_values_under_one_label_are_a_list_across_pages():
    pages = (
        Page(f"<table><tr><td>行政区：</td><td>{name}</td></tr></table>", f"http://a.example/{name}")
        for name in DISTRICTS
    )
    found = expand(ListGraph(one for page in pages for one in lists_on(page)), ["宝山区"])
    assert [one.name for one in found if one.member] == DISTRICTS


@pytest.mark.parametrize("names", [["C", "C++", "C#", "Go"], ["2026-01", "2026-02", "B0-1", "G1-12", "G11-2"]])
def test_short_names_and_codes(names):
    found = expand(ListGraph(lists_on(Page(f"<ul><li>{'<li>'.join(names)}</ul>"))), names[:2])
    assert [one.name for one in found if one.member] == names


def test_a_few_partial_lists_add_up():
    html = "".join(
        f"<p>{n}</p><p>{n}</p><ul><li>{'<li>'.join(DISTRICTS[:2] + more)}</ul>"
        for n, more in enumerate([["青禾区"], ["全部", *DISTRICTS[3:]]])
    )
    assert {one.name for one in expand(ListGraph(lists_on(Page(html))), DISTRICTS[:2]) if one.member} == set(DISTRICTS)


def test_names_match_whatever_their_spelling():
    graph = ListGraph([NameList(["São Paulo", "Lima", "Quito"])])
    assert [graph.find(name) for name in ("SAO  PAULO", "ｌｉｍａ", "Quito[3]", "Lim")] == [0, 1, 2, None]


@pytest.mark.parametrize("text", ["a,b\nx,y\nz,\n", "My sets\n\na;b\n\nx ;y\nz;\n", "\ufeffa\tb\nx\ty\nz\n"])
def test_a_file_of_seeds(text, tmp_path):
    (tmp_path / "s.csv").write_text(text, encoding="utf-8")
    assert read_seeds_file(tmp_path / "s.csv") == {"a": ["x", "z"], "b": ["y"]}


def test_a_set_without_seeds_is_refused(tmp_path):
    (tmp_path / "s.csv").write_text("a,b\nx,\ny,\n")
    with pytest.raises(InputError, match="column 2: 'b' has no seeds"):
        read_seeds_file(tmp_path / "s.csv")


def listing(names):
    rows = (
        f'<tr><td>{name}</td><td><a href="/n/{n}">{name}第{n}号国有土地使用权出让公告</a></td></tr>'
        for n, name in enumerate(names)
    )
    return Reply(f"<table><tr><th>行政区</th><th>标题</th></tr>{''.join(rows)}</table>")


def test_the_graph_grows_from_night_to_night_and_takes_new_seeds(nights, tmp_path):
    shown = DISTRICTS[:4]

    def notice(number):
        return Reply(f"<h1>{shown[number]}第{number}号国有土地使用权出让公告</h1><p>现以挂牌方式出让一宗土地。</p>")

    night = nights(lambda request: notice(int(request.path[3:])) if request.path.startswith("/n/") else listing(shown))
    first = night(0, expand="宝山区，武胜县,宝三区")
    assert ([e["name"] for e in first.of("entity")], first.exit) == (DISTRICTS[:4], 0)
    assert "the seed '宝三区' is in no list; the nearest names are 宝山区" in first.stderr
    shown.append("白鹭区")
    assert [(e["name"], e["urls"]) for e in night(24, expand="宝山区，武胜县,宝三区").of("entity")] == [
        ("白鹭区", [night.url])
    ]
    trial = run([*WEBCRAWL, "expand", str(tmp_path / "state"), "--expand", "临川县"])
    assert {e["name"] for e in trial.items if e["member"]} == set(DISTRICTS[:5])


def test_a_set_with_no_seed_in_any_list_fails_the_run_after_its_other_items(served):
    outcome = run(
        crawl_command(url=served(lambda request: listing(DISTRICTS)).url, expand="火星", types="record,entity")
    )
    assert (outcome.exit, len(outcome.of("record")), "none of its seeds" in outcome.stderr) == (1, 6, True)
