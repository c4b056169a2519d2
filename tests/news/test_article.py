import pytest

from demo.server import Request
from demo.sites.news import NewsSite, Story
from webcrawl.news import find_article
from webcrawl.news.article import StoryWrapper
from webcrawl.page import Page
from webcrawl.subjects import Evidence, rank_subjects, subject_genes

TEXT = [
    f"The council voted on Monday, for the {n}th time this year, to let the Quillfern Bridge carry trams as well as cyclists."
    for n in range(4, 9)
]


def article(under="", head="", after=""):
    body = "".join(f"<p>{text}</p>" for text in TEXT)
    figure = "<figure><img><figcaption>The bridge as it was seen from the old harbour on a foggy morning last year.</figcaption></figure>"
    html = f"<head><title>Trams get the Quillfern Bridge | Town Crier</title>{head}</head><h1>Town Crier</h1><h2>Trams get the Quillfern Bridge</h2><p>{under}</p><div>{figure}{body}</div>{after}<p>© 2019</p>"
    return find_article(Page(html, "http://crier.example/trams"))


def test_the_story_without_what_is_around_it():
    comments = f'<div class="comments">{"<p>I have said for years that no tram will ever cross that bridge, and nobody at the council listens.</p>" * 9}</div>'
    links = "".join(f'<li><a href="/{n}">Ferry timetable changes, part {n}</a></li>' for n in range(2))
    found = article(after=f"<div><h3>Related stories</h3><ul>{links}</ul></div>{comments}")
    assert (found.title, found.text.splitlines(), found.published) == ("Trams get the Quillfern Bridge", TEXT, None)
    assert found.related[1] == {"title": "Ferry timetable changes, part 1", "link": "http://crier.example/1"}


@pytest.mark.parametrize(
    "under",
    ["2026年3月3日", "2026.3.3 来源：本站", "二〇二六年三月三日", "Updated 5 March 2026, first run March 3, 2026"],
)
def test_the_date_under_the_headline(under):
    assert article(under).published == "2026-03-03"


def test_metadata_gives_the_date_unless_it_is_only_that_of_a_rebuild():
    head = '<meta property="article:published_time" content="2026-03-03T08:00:00+01:00">'
    assert (article(head=head).published, article("2024-01-05", head).published) == (
        "2026-03-03T08:00:00+01:00",
        "2024-01-05",
    )


def test_a_wrapper_that_has_learned_a_site_gives_the_same():
    wrapper = StoryWrapper()
    pages = [NewsSite()(Request(Story(n).path)).body for n in (1, 2, 3)]
    assert [find_article(Page(html), wrapper) for html in pages] == [find_article(Page(html)) for html in pages]
    assert (wrapper.path[-1], wrapper.agreed) == ("div.text", 2)


def test_a_word_coined_today_can_be_the_subject():
    assert rank_subjects(Evidence("Trams get the Quillfern Bridge", " ".join(TEXT)))[0] == "Quillfern Bridge"
    body = "年轻人爱上云撸树。云撸树是指在线认养树木，参与云撸树的人已过百万，林场说云撸树带来了收入。"
    assert rank_subjects(Evidence("年轻人为何迷上云撸树", body))[0] == "云撸树"


# The three examples of Cai, Wang and Yin, with some of each one's related titles.
@pytest.mark.parametrize(
    ("headline", "titles", "genes"),
    [
        ("外经贸部公布对进口己内酰胺反倾销调查初裁决定", ["反倾销产业损害调查与裁决规定", "应诉反倾销,企业应当做什么?", "入世首年 国外对我反倾销明显减少"], ["反倾销"]),
        ("QFII托管人呼之欲出,相关预审工作正在积极推进", ["关于商业银行申请从事QFII托管业务的通知", "QFII最可能相中八只股票", "央行将在近期发布通知, 明确 QFII 托管人审批程序"], ["QFII", "QFII托管", "QFII托管人"]),
        ("国务院发展中心: 完善公司治理是国企改革核心", ["深圳国企改革引发外商投资潮", "吴邦国强调: 努力做好国企改革发展各项工作", "天津动员上市公司治理大检查"], ["国企改革", "公司治理"]),
    ],
)  # fmt: skip
def test_the_papers_examples(headline, titles, genes):
    assert [gene for gene, _ in subject_genes(headline, titles)][: len(genes)] == genes


def test_a_story_of_one_paragraph():
    text = "记者从市交通局获悉，云岭隧道将于下月一日起通车，届时两区之间的车程缩短到十分钟。"
    html = f'<div class="top">设为首页 加入收藏 今天是星期一</div><h1>云岭隧道下月通车</h1><div>2026-03-01 来源：本网</div><div class="text"><p>{text}</p></div><div>版权所有 示例新闻网</div>'
    assert find_article(Page(html)).text == text
