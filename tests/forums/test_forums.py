import json
from datetime import UTC, datetime

import pytest

from webcrawl.forums import find_boards, find_posts, find_threads, thread_key
from webcrawl.forums.indexes import lists_threads
from webcrawl.kinds import shows_posts
from webcrawl.page import Page

SAID = [
    ("ann", "Has anyone seen the plot by the old harbour?"),
    ("bo", "Yes."),
    ("cy", "It floods every spring, so be careful."),
    ("bo", "The new dyke should help with that."),
]
POST = '<div class="post"><div class="who"><a href="/member/{a}">{a}</a><p>Joined: 1 May 2019</p></div><p class="when">{d} March 2026</p><div class="text">{t}</div>{more}</div>'


def page(html):
    return Page(f"<h1>Harbour plot</h1>{html}", "http://talk.example/thread/7", datetime(2026, 3, 10, tzinfo=UTC))


def made(form=POST, said=SAID, more=""):
    return [form.format(a=author, t=text, d=day, more=more) for day, (author, text) in enumerate(said, 1)]


def read(html):
    return [(post.author, post.date[:10], post.text) for post in find_posts(page(html))]


EXPECTED = [(author, f"2026-03-0{day}", text) for day, (author, text) in enumerate(SAID, 1)]
OWN = '<section><span class="author">{a}</span> <time datetime="2026-03-0{d}">last week</time><div class="lead-content">{t}</div></section>'
ROWS = '<tr><td><b class="user">{a}</b></td><td>0{d}.03.2026</td></tr><tr class="b"><td colspan=2>{t}</td></tr>'


@pytest.mark.parametrize(
    "html",
    [
        "".join(made()),
        "".join(made(more='<div class="signature">Sent from my barge, somewhere on the river</div><a href="/reply">Reply</a>')),
        made(OWN)[0] + f"<div>{''.join(made()[1:])}</div>",
        f"<table>{''.join(made(ROWS))}</table>",
        f"<noscript>{''.join(made(POST.replace('{d} March 2026', '<time>{d} March 2026</time>')))}</noscript>" + made()[0],
        made()[0] + made()[1].removesuffix("</div>") + f'<div class="children">{made()[2]}</div></div>' + made()[3],
        made()[0] + made()[1].removesuffix("</div>") + made(OWN.replace('<span class="author">{a}</span>', '<a href="/member/{a}">{a}</a>'))[2] + "</div>" + made()[3],
        "".join(made(POST.replace("{d} March 2026", "{d}/3/2026"))),
    ],
    ids=["plain", "signed", "own opening", "sibling rows", "noscript", "nested", "nested in own markup", "day first"],
)  # fmt: skip
def test_posts_in_any_markup(html):
    assert read(html) == EXPECTED


def test_a_thread_of_one_post():
    assert read(made()[0]) == EXPECTED[:1]


def test_a_quotation_is_text_and_gives_no_author_or_date():
    quote = '<blockquote><a href="/member/dee">dee</a> wrote on 2 February 2026: dry land</blockquote>'
    said = [*SAID[:3], ("bo", f"{quote}Not any more.<p>Last edited by bo on 9 March 2026</p>")]
    assert read("".join(made(said=said)))[3] == (
        "bo",
        "2026-03-04",
        "dee wrote on 2 February 2026: dry land Not any more.",
    )


def test_posts_that_only_metadata_has():
    posts = [{"@type": "Comment", "author": {"name": a}, "datePublished": d, "text": t} for a, d, t in EXPECTED]
    data = posts[0] | {"@type": "DiscussionForumPosting", "comment": posts[1:]}
    assert read(f'<script type="application/ld+json">{json.dumps(data)}</script>') == EXPECTED


@pytest.mark.parametrize(
    "counts",
    [
        "<i>{r} replies</i> <i>{v}K views</i>",
        "<p>Aufrufe: {v}.000</p><p>Antworten: {r}</p>",
        "<p>{v}000</p><p>{r}</p>",
        "<p>{r}/0.{v}万</p>",
    ],
)
def test_a_boards_rows_with_a_pinned_one_in_its_own_box(counts):
    row = (
        '<li><h3><a href="/thread/{v}">Plot number {v} by the river</a></h3><a href="/u/a{v}">a{v}</a>'
        + counts
        + '<div class="lastpost"><a href="/u/z">zed</a> 3 hours ago</div></li>'
    )
    rows = [row.format(v=v, r=v * v % 7) for v in range(1, 6)]
    threads = find_threads(
        page(f'<div><ul class="pinned">{rows[0]}</ul></div><div class="all"><ul>{"".join(rows[1:])}</ul></div>')
    )
    assert [(t.author, t.replies, t.views, t.last_poster, t.updated) for t in threads] == [
        (f"a{v}", v * v % 7, 1000 * v, "zed", "2026-03-09") for v in range(1, 6)
    ]


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("/viewtopic.php?f=2&t=5", "/viewtopic.php?t=5&start=20#p9", True),
        ("/thread-77-1-3.html", "/forum.php?mod=viewthread&tid=77&extra=page%3D3", True),
        ("/threads/old-name.41/", "/threads/new-name.41/page-2", True),
        ("/index.php?topic=9.0", "/index.php?topic=9.15", True),
        ("/view-84-1.html", "/view-84-2.html", False),
        ("/read?board=1&id=5", "/read?board=2&id=5", False),
    ],
)
def test_one_thread_under_two_urls(one, other, same):
    assert (thread_key(f"http://talk.example{one}") == thread_key(f"http://talk.example{other}")) == same


def test_a_byline_in_one_cell():
    said = [("李四", "这块地靠近地铁，起始价不算高。"), ("王五", "顶"), ("赵六", "容积率太高了，住着不舒服。")]
    form = "<tr><td>{d}楼 作者：{a} 时间：2026-03-0{d} 10:00</td></tr><tr><td>{t}</td></tr>"
    assert read(f"<table>{''.join(made(form, said))}</table>") == [
        (a, f"2026-03-0{d}", t) for d, (a, t) in enumerate(said, 1)
    ]


@pytest.mark.parametrize("replies", [0, 1, 3])
def test_an_opening_post_in_plain_paragraphs(replies):
    opening = '<div class="topic"><div class="meta"><a href="/member/{a}">{a}</a> <span>{d} March 2026</span></div><p>{t}</p></div>'
    assert read(made(opening)[0] + f"<div>{''.join(made()[1 : 1 + replies])}</div>") == EXPECTED[: 1 + replies]


def test_a_lone_post_without_a_telling_class():
    form = '<table class="box"><tr><td><a href="/member/{a}">{a}</a></td><td><div class="hd">{d} March 2026</div><div class="t_f">{t}</div></td></tr></table>'
    assert read(made(form)[0]) == EXPECTED[:1]


@pytest.mark.parametrize("count", [1, 2, 3])
def test_buttons_are_no_part_of_a_short_post(count):
    form = (
        '<div id="post_{d}000"><table><tr><td class="pls"><div class="authi"><a href="home.php?mod=space&uid={d}">{a}</a></div></td><td class="plc">'
        '<div class="pi"><em>发表于 2026-3-{d} 10:00</em> <a href="forum.php?authorid={d}">只看该作者</a></div><div class="pct"><table><tr><td class="t_f" id="postmessage_{d}000">{t}</td></tr></table></div>'
        '<div class="po"><a href="#">回复</a> <a href="#">支持</a> <a href="#">反对</a> <a href="#">使用道具</a> <a href="#">举报</a></div></td></tr></table></div>'
    )
    said = [("李四", "出让吗"), ("王五", "顶"), ("赵六", "顶")][:count]
    assert [text for _, _, text in read("".join(made(form, said)))] == [text for _, text in said]


def test_an_index_without_a_header_is_no_board():
    rows = "".join(
        f'<tr><td><a href="/forum-{n}-1.html">{name}</a><p>这里讨论{name}</p></td><td>{n + 5} / {n + 21}</td>'
        f'<td><a href="/thread-{n}0-1-1.html">关于{name}的第{n}个问题请教大家</a><p>2026-03-0{n} 10:00 <a href="/space-uid-{n}.html">用户{n}号</a></p></td></tr>'
        for n, name in enumerate(["土地市场", "城市规划", "拍卖实录", "站务"], 1)
    )
    index = Page(f"<table>{rows}</table>", "http://talk.example/forum.php")
    assert (lists_threads(index), shows_posts(index), len(find_boards(index))) == (False, False, 4)
